// A growing buffer of output, and spans of input.
#pragma once

#include "rayprobe/text.h"
#include "rayprobe/transform.h"

#include <string.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))
#define PRINTF_LIKE(pattern, first) __attribute__((format(printf, pattern, first)))

typedef rpb_span span;

static inline span span_of(const char *string)
{
    return (span){string, string + strlen(string)};
}

static inline size_t span_length(span bytes)
{
    return (size_t)(bytes.end - bytes.begin);
}

static inline bool span_equals(span bytes, const char *string)
{
    size_t length = strlen(string);
    return span_length(bytes) == length && memcmp(bytes.begin, string, length) == 0;
}

// The arguments for a "%.*s" that shows the start of a span.
#define SPAN_EXCERPT(bytes) (int)(span_length(bytes) < 40 ? span_length(bytes) : 40), (bytes).begin

// Without the white space, no-break spaces and byte-order marks at its ends.
span span_trim(span bytes);

// Start one as {0}. It does not end in a zero byte.
typedef struct text {
    char *bytes;
    size_t length, capacity;
} text;

void text_grow(text *out, size_t extra);
void text_free(text *out);

// Returns the end of the text, with room for `extra` more bytes.
static inline char *text_room(text *out, size_t extra)
{
    if (!out->bytes || out->capacity - out->length < extra) text_grow(out, extra);
    return out->bytes + out->length;
}

static inline void text_add_bytes(text *out, const char *bytes, size_t length)
{
    memcpy(text_room(out, length), bytes, length);
    out->length += length;
}

static inline void text_add(text *out, const char *string)
{
    text_add_bytes(out, string, strlen(string));
}

void text_add_whole(text *out, uint64_t value);
void text_add_float(text *out, float value);

// As "x, y, z".
void text_add_floats(text *out, const float *values, size_t count);
void text_add_vec3(text *out, rpb_vec3 value);

// Far out, where floats are coarse, it has four decimal places.
void text_add_position(text *out, rpb_dvec position);

// Adds a string from outside, with \u escapes for bad UTF-8 and for all that steers a terminal.
void text_add_visible(text *out, const char *string);

// The same, as a JSON string.
void text_add_quoted(text *out, const char *string);
