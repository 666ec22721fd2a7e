// Builds output text, escaping whatever came from a file.
#include "output/text.h"

#include "base/memory.h"
#include "base/vec.h"

#include <stdio.h>
#include <stdlib.h>

enum { REPLACEMENT_CHARACTER = 0xFFFD };

// Control-Z is among these because DOS ends a file with it.
static bool is_space(char c)
{
    return c == ' ' || (c >= '\t' && c <= '\r') || c == '\x1A';
}

span span_trim(span bytes)
{
    for (;;) {
        size_t length = span_length(bytes);
        if (length >= 1 && is_space(*bytes.begin))
            bytes.begin++;
        else if (length >= 1 && is_space(bytes.end[-1]))
            bytes.end--;
        else if (length >= 2 && memcmp(bytes.begin, "\xC2\xA0", 2) == 0)
            bytes.begin += 2;
        else if (length >= 2 && memcmp(bytes.end - 2, "\xC2\xA0", 2) == 0)
            bytes.end -= 2;
        else if (length >= 3 && memcmp(bytes.begin, "\xEF\xBB\xBF", 3) == 0)
            bytes.begin += 3;
        else
            return bytes;
    }
}

void text_grow(text *out, size_t extra)
{
    out->capacity = 2 * out->capacity + extra;
    out->bytes = resize(out->bytes, out->capacity, 1);
}

void text_free(text *out)
{
    free(out->bytes);
    *out = (text){0};
}

static void text_end_at(text *out, const char *end)
{
    out->length = (size_t)(end - out->bytes);
}

void text_add_whole(text *out, uint64_t value)
{
    text_end_at(out, rpb_print_unsigned(text_room(out, RPB_NUMBER_ROOM), value));
}

void text_add_float(text *out, float value)
{
    text_end_at(out, rpb_print_float(text_room(out, RPB_NUMBER_ROOM), value));
}

void text_add_floats(text *out, const float *values, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (i > 0) text_add(out, ", ");
        text_add_float(out, values[i]);
    }
}

void text_add_vec3(text *out, rpb_vec3 value)
{
    text_add_floats(out, (const float[]){value.x, value.y, value.z}, 3);
}

void text_add_position(text *out, rpb_dvec position)
{
    if (!is_far(position) || !(vec_largest(position) < 1e10)) {
        rpb_vec3 v = nearest_floats(position);
        text_add_vec3(out, (rpb_vec3){v.x + 0.0f, v.y + 0.0f, v.z + 0.0f}); // Never -0.
        return;
    }
    for (int axis = 0; axis < 3; axis++) {
        if (axis > 0) text_add(out, ", ");
        text_end_at(out,
                    rpb_print_fixed(text_room(out, RPB_NUMBER_ROOM), vec_axis(position, axis)));
    }
}

// Reads one character, and returns its length. A bad byte reads as the replacement character.
static size_t decode_utf8(span bytes, uint32_t *character)
{
    size_t length = rpb_utf8_length(bytes.begin, bytes.end);
    *character = length ? (uint8_t)*bytes.begin : REPLACEMENT_CHARACTER;
    if (length <= 1) return 1;
    *character &= 0x7Fu >> length;
    for (size_t i = 1; i < length; i++)
        *character = *character << 6 | ((uint8_t)bytes.begin[i] & 0x3Fu);
    return length;
}

static bool needs_escape(uint32_t c)
{
    bool is_control = c < 0x20 || (c >= 0x7F && c <= 0x9F);
    bool breaks_a_line = c == 0x2028 || c == 0x2029;
    bool sets_direction = c == 0x061C || c == 0x200E || c == 0x200F ||
                          (c >= 0x202A && c <= 0x202E) || (c >= 0x2066 && c <= 0x2069);
    return is_control || breaks_a_line || sets_direction || c == REPLACEMENT_CHARACTER;
}

static void add_escaped(text *out, const char *string, bool in_quotes)
{
    for (span rest = span_of(string); rest.begin < rest.end;) {
        const char *plain = rest.begin;
        while (*rest.begin >= ' ' && *rest.begin <= '~' && *rest.begin != '"' &&
               *rest.begin != '\\')
            rest.begin++;
        text_add_bytes(out, plain, (size_t)(rest.begin - plain));
        if (rest.begin == rest.end) break;

        uint32_t character;
        size_t length = decode_utf8(rest, &character);
        if (needs_escape(character)) {
            char escape[16];
            snprintf(escape, sizeof escape, "\\u%04x", (unsigned)character);
            text_add(out, escape);
        } else {
            if (in_quotes && length == 1) text_add(out, "\\");
            text_add_bytes(out, rest.begin, length);
        }
        rest.begin += length;
    }
}

void text_add_visible(text *out, const char *string)
{
    add_escaped(out, string, false);
}

void text_add_quoted(text *out, const char *string)
{
    text_add(out, "\"");
    add_escaped(out, string, true);
    text_add(out, "\"");
}
