// Numbers from binary data, whatever its alignment and the processor's byte order.
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

// Little-endian.
static inline uint32_t rpb_load_u32(const char *at)
{
    const uint8_t *bytes = (const uint8_t *)at;
    return bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

static inline uint64_t rpb_load_u64(const char *at)
{
    return rpb_load_u32(at) | (uint64_t)rpb_load_u32(at + 4) << 32;
}

// An unsigned integer of 1 to 8 bytes.
static inline uint64_t rpb_load_bits(const char *at, size_t size, bool big_endian)
{
    if (size == 4 && !big_endian) return rpb_load_u32(at);
    uint64_t bits = 0;
    for (size_t i = 0; i < size; i++)
        bits = bits << 8 | (uint8_t)at[big_endian ? i : size - 1 - i];
    return bits;
}

// What the bits of a two's complement integer of 1 to 8 bytes stand for.
static inline int64_t rpb_signed_from_bits(uint64_t bits, size_t size)
{
    uint64_t sign = UINT64_C(0x80) << (8 * (size - 1) & 63);
    return (int64_t)((bits ^ sign) - sign);
}

static inline float rpb_float_from_bits(uint32_t bits)
{
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

// Little-endian.
static inline float rpb_load_float(const char *at)
{
    return rpb_float_from_bits(rpb_load_u32(at));
}
