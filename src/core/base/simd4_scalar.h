// Four floats in plain C: the twin that every other rpb_f4 must match.
#pragma once

#include "core/base/compiler.h"

#include <math.h>
#include <string.h>

typedef struct rpb_f4 {
    float lane[4];
} rpb_f4;

// Loads and stores need no alignment, and keep every bit.
RPB_INLINE rpb_f4 rpb_f4_load(const void *from)
{
    rpb_f4 v;
    memcpy(&v, from, sizeof v);
    return v;
}

RPB_INLINE void rpb_f4_store(void *to, rpb_f4 v)
{
    memcpy(to, &v, sizeof v);
}

RPB_INLINE rpb_f4 rpb_f4_set(float x, float y, float z, float w)
{
    return (rpb_f4){{x, y, z, w}};
}

RPB_INLINE rpb_f4 rpb_f4_narrow(double x, double y, double z, double w)
{
    return rpb_f4_set((float)x, (float)y, (float)z, (float)w);
}

RPB_INLINE rpb_f4 rpb_f4_splat(float value)
{
    return rpb_f4_set(value, value, value, value);
}

// Read four unsigned integers, of 8 bits and of 16.
RPB_INLINE rpb_f4 rpb_f4_from_bytes(const uint8_t *from)
{
    return rpb_f4_set(from[0], from[1], from[2], from[3]);
}

RPB_INLINE rpb_f4 rpb_f4_from_shorts(const void *from)
{
    uint16_t shorts[4];
    memcpy(shorts, from, sizeof shorts);
    return rpb_f4_set(shorts[0], shorts[1], shorts[2], shorts[3]);
}

// The first lane of each, and then the second of each.
RPB_INLINE rpb_f4 rpb_f4_interleave(rpb_f4 a, rpb_f4 b)
{
    return rpb_f4_set(a.lane[0], b.lane[0], a.lane[1], b.lane[1]);
}

// Adds to each lane, taken as an integer.
RPB_INLINE rpb_f4 rpb_f4_add_word(rpb_f4 v, uint32_t word)
{
    uint32_t words[4];
    rpb_f4_store(words, v);
    for (int i = 0; i < 4; i++)
        words[i] += word;
    return rpb_f4_load(words);
}

RPB_INLINE float rpb_f4_x(rpb_f4 v)
{
    return v.lane[0];
}

RPB_INLINE rpb_f4 rpb_f4_yzx(rpb_f4 v)
{
    return rpb_f4_set(v.lane[1], v.lane[2], v.lane[0], v.lane[3]);
}

RPB_INLINE rpb_f4 rpb_f4_zxy(rpb_f4 v)
{
    return rpb_f4_set(v.lane[2], v.lane[0], v.lane[1], v.lane[3]);
}

RPB_INLINE rpb_f4 rpb_f4_xxxx(rpb_f4 v)
{
    return rpb_f4_splat(v.lane[0]);
}

RPB_INLINE rpb_f4 rpb_f4_yyyy(rpb_f4 v)
{
    return rpb_f4_splat(v.lane[1]);
}

RPB_INLINE rpb_f4 rpb_f4_zzzz(rpb_f4 v)
{
    return rpb_f4_splat(v.lane[2]);
}

RPB_INLINE rpb_f4 rpb_f4_wwww(rpb_f4 v)
{
    return rpb_f4_splat(v.lane[3]);
}

RPB_INLINE rpb_f4 rpb_f4_pick(rpb_f4 v, const uint32_t lanes[4])
{
    return rpb_f4_set(v.lane[lanes[0]], v.lane[lanes[1]], v.lane[lanes[2]], v.lane[lanes[3]]);
}

// The rows of a 3 x 3 matrix, from its columns. The fourth lanes repeat the third.
RPB_INLINE void rpb_f4_transpose(const rpb_f4 columns[3], rpb_f4 rows[3])
{
    for (int i = 0; i < 3; i++)
        rows[i] = rpb_f4_set(columns[0].lane[i], columns[1].lane[i], columns[2].lane[i],
                             columns[2].lane[i]);
}

// The same for a 4 x 4 matrix.
RPB_INLINE void rpb_f4_transpose4(const rpb_f4 columns[4], rpb_f4 rows[4])
{
    for (int i = 0; i < 4; i++)
        rows[i] = rpb_f4_set(columns[0].lane[i], columns[1].lane[i], columns[2].lane[i],
                             columns[3].lane[i]);
}

RPB_INLINE rpb_f4 rpb_f4_add(rpb_f4 a, rpb_f4 b)
{
    for (int i = 0; i < 4; i++)
        a.lane[i] = a.lane[i] + b.lane[i];
    return a;
}

RPB_INLINE rpb_f4 rpb_f4_sub(rpb_f4 a, rpb_f4 b)
{
    for (int i = 0; i < 4; i++)
        a.lane[i] = a.lane[i] - b.lane[i];
    return a;
}

RPB_INLINE rpb_f4 rpb_f4_mul(rpb_f4 a, rpb_f4 b)
{
    for (int i = 0; i < 4; i++)
        a.lane[i] = a.lane[i] * b.lane[i];
    return a;
}

RPB_INLINE rpb_f4 rpb_f4_div(rpb_f4 a, rpb_f4 b)
{
    for (int i = 0; i < 4; i++)
        a.lane[i] = a.lane[i] / b.lane[i];
    return a;
}

RPB_INLINE rpb_f4 rpb_f4_sqrt(rpb_f4 a)
{
    for (int i = 0; i < 4; i++)
        a.lane[i] = sqrtf(a.lane[i]);
    return a;
}

// Min and max give `b` if either is NaN. The box tests depend on it.
RPB_INLINE rpb_f4 rpb_f4_min(rpb_f4 a, rpb_f4 b)
{
    for (int i = 0; i < 4; i++)
        a.lane[i] = a.lane[i] < b.lane[i] ? a.lane[i] : b.lane[i];
    return a;
}

RPB_INLINE rpb_f4 rpb_f4_max(rpb_f4 a, rpb_f4 b)
{
    for (int i = 0; i < 4; i++)
        a.lane[i] = a.lane[i] > b.lane[i] ? a.lane[i] : b.lane[i];
    return a;
}

RPB_INLINE rpb_f4 rpb_f4_abs(rpb_f4 a)
{
    for (int i = 0; i < 4; i++)
        a.lane[i] = fabsf(a.lane[i]);
    return a;
}

RPB_INLINE rpb_f4 rpb_f4_if_less(rpb_f4 a, rpb_f4 b, rpb_f4 then, rpb_f4 otherwise)
{
    for (int i = 0; i < 4; i++)
        a.lane[i] = a.lane[i] < b.lane[i] ? then.lane[i] : otherwise.lane[i];
    return a;
}

// `a`, which must not be negative, with the sign of `b`.
RPB_INLINE rpb_f4 rpb_f4_with_sign(rpb_f4 a, rpb_f4 b)
{
    for (int i = 0; i < 4; i++)
        a.lane[i] = copysignf(a.lane[i], b.lane[i]);
    return a;
}

// Every lane must be within the range of int32_t.
RPB_INLINE void rpb_f4_truncate(int32_t to[4], rpb_f4 v)
{
    for (int i = 0; i < 4; i++)
        to[i] = (int32_t)v.lane[i];
}

// Comparisons give a bit for each lane, which is clear if either side is NaN.
RPB_INLINE uint32_t rpb_f4_less(rpb_f4 a, rpb_f4 b)
{
    uint32_t bits = 0;
    for (int i = 0; i < 4; i++)
        bits |= (uint32_t)(a.lane[i] < b.lane[i]) << i;
    return bits;
}

RPB_INLINE uint32_t rpb_f4_at_most(rpb_f4 a, rpb_f4 b)
{
    uint32_t bits = 0;
    for (int i = 0; i < 4; i++)
        bits |= (uint32_t)(a.lane[i] <= b.lane[i]) << i;
    return bits;
}

// One bit of each lane, taken as an integer; 31 is the sign.
RPB_INLINE uint32_t rpb_f4_bit(rpb_f4 v, int position)
{
    uint32_t words[4];
    rpb_f4_store(words, v);
    uint32_t bits = 0;
    for (int i = 0; i < 4; i++)
        bits |= (uint32_t)(words[i] >> position & 1) << i;
    return bits;
}

// Whether each lane, taken as an integer, has any of these bits.
RPB_INLINE uint32_t rpb_f4_has_any(rpb_f4 v, uint32_t mask)
{
    uint32_t words[4];
    rpb_f4_store(words, v);
    uint32_t bits = 0;
    for (int i = 0; i < 4; i++)
        bits |= (uint32_t)((words[i] & mask) != 0) << i;
    return bits;
}
