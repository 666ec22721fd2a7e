// Checks UTF-8, by RFC 3629.
#include "io/text/utf8.h"

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

size_t rpb_utf8_length(const char *at, const char *end)
{
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    uint32_t code = (uint8_t)*at;
    if (code < 0x80) return 1;
    size_t length = code < 0xE0 ? 2 : code < 0xF0 ? 3 : 4;
    if (code < 0xC0 || code > 0xF7 || length > (size_t)(end - at)) return 0;
    code &= 0x7Fu >> length;
    for (size_t i = 1; i < length; i++) {
        if (((uint8_t)at[i] & 0xC0) != 0x80) return 0;
        code = code << 6 | ((uint8_t)at[i] & 0x3Fu);
    }
    bool is_surrogate = code >> 11 == 0xD800 >> 11;
    return code < smallest[length] || code > 0x10FFFF || is_surrogate ? 0 : length;
}

size_t rpb_utf8_repair(const char *text, size_t size, char *out)
{
    size_t used = 0;
    for (const char *at = text, *end = text + size; at < end;) {
        size_t length = rpb_utf8_length(at, end), written = length ? length : RPB_REPLACEMENT_SIZE;
        if (out) memcpy(out + used, length ? at : RPB_REPLACEMENT, written);
        used += written;
        at += length ? length : 1;
    }
    return used;
}
