// Byte-order marks, UTF-16 and the repair of text that is not UTF-8.
#include "io/encoding.h"

#include <string.h>

rpb_encoding rpb_encoding_of(const char *data, size_t size)
{
    if (size >= 3 && memcmp(data, "\xEF\xBB\xBF", 3) == 0) return (rpb_encoding){3, 1, false};
    if (size >= 2 && memcmp(data, "\xFF\xFE", 2) == 0) return (rpb_encoding){2, 2, false};
    if (size >= 2 && memcmp(data, "\xFE\xFF", 2) == 0) return (rpb_encoding){2, 2, true};
    if (size >= 4 && data[0] && !data[1] && data[2] && !data[3]) return (rpb_encoding){0, 2, false};
    if (size >= 4 && !data[0] && data[1] && !data[2] && data[3]) return (rpb_encoding){0, 2, true};
    return (rpb_encoding){0, 1, false};
}

// Writes a character at `out + used`, unless `out` is NULL, and returns its length.
static size_t put_utf8(uint32_t code, char *out, size_t used)
{
    static const uint8_t leads[] = {0, 0x00, 0xC0, 0xE0, 0xF0};
    size_t length = code < 0x80 ? 1 : code < 0x800 ? 2 : code < 0x10000 ? 3 : 4;
    if (!out) return length;
    for (size_t i = length - 1; i > 0; i--, code >>= 6)
        out[used + i] = (char)(0x80 | (code & 0x3F));
    out[used] = (char)(leads[length] | code);
    return length;
}

static uint32_t utf16_unit(const char *at, bool big_endian)
{
    return (uint32_t)(uint8_t)at[!big_endian] << 8 | (uint8_t)at[big_endian];
}

// Returns the size in UTF-8. With a NULL `out`, it only measures.
static size_t convert_utf16(rpb_bytes text, bool big_endian, char *out)
{
    size_t used = 0;
    for (size_t i = 0; i < text.size; i += 2) {
        uint32_t code = utf16_unit(text.data + i, big_endian);
        if (code >> 11 == 0xD800 >> 11) {
            uint32_t low = i + 2 < text.size ? utf16_unit(text.data + i + 2, big_endian) : 0;
            bool paired = code < 0xDC00 && low >> 10 == 0xDC00 >> 10;
            code = paired ? 0x10000 + ((code & 0x3FF) << 10 | (low & 0x3FF)) : 0xFFFD;
            if (paired) i += 2;
        }
        used += put_utf8(code, out, used);
    }
    return used;
}

bool rpb_text_is_utf32(rpb_bytes text)
{
    return text.size >= 4 &&
           (memcmp(text.data, "\xFF\xFE\0\0", 4) == 0 || memcmp(text.data, "\0\0\xFE\xFF", 4) == 0);
}

rpb_status rpb_text_decode(const rpb_reader *reader, rpb_bytes *text)
{
    if (text->size == 0) return RPB_OK;
    if (rpb_text_is_utf32(*text))
        return rpb_fail_format(reader, "the text is UTF-32; save it as UTF-8");
    rpb_encoding encoding = rpb_encoding_of(text->data, text->size);
    text->data += encoding.mark_size;
    text->size -= encoding.mark_size;
    if (encoding.unit_size == 1) return RPB_OK;
    if (text->size % 2) return rpb_fail_format(reader, "UTF-16 text ends inside a character");

    rpb_bytes utf8;
    RPB_TRY(rpb_bytes_allocate(reader, convert_utf16(*text, encoding.big_endian, NULL), &utf8));
    convert_utf16(*text, encoding.big_endian, utf8.block);
    rpb_bytes_release(reader, text);
    *text = utf8;
    return RPB_OK;
}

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
    for (size_t i = 0; i < size;) {
        size_t length = rpb_utf8_length(text + i, text + size);
        if (length == 0) {
            // Latin-1 has only control characters below 0xA0.
            uint8_t byte = (uint8_t)text[i++];
            used += put_utf8(byte < 0xA0 ? 0xFFFD : byte, out, used);
            continue;
        }
        if (out) memcpy(out + used, text + i, length);
        used += length;
        i += length;
    }
    return used;
}
