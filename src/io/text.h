// Lines and words of text, read in place.
#ifndef RPB_IO_TEXT_H
#define RPB_IO_TEXT_H

#include "io/file.h"

#include <string.h>

// The characters from `at` up to `end`.
typedef struct rpb_span {
    const char *at, *end;
} rpb_span;

// The arguments that "%.*s" needs to show the start of a span.
#define RPB_SHOW(span) (int)(rpb_span_size(span) < 40 ? rpb_span_size(span) : 40), (span).at

// Text in progress: what remains of the current line, and the lines after it. Taking a line
// moves the reader's place to it.
typedef struct rpb_text {
    rpb_reader *reader;
    rpb_span line, rest;
} rpb_text;

static inline size_t rpb_span_size(rpb_span span)
{
    return (size_t)(span.end - span.at);
}

static inline bool rpb_span_is_empty(rpb_span span)
{
    return span.at == span.end;
}

// Control characters count, which covers the NULs and Ctrl-Z that pad some files.
static inline bool rpb_is_space(char c)
{
    return (unsigned char)c <= ' ';
}

static inline void rpb_span_skip_spaces(rpb_span *span)
{
    const char *at = span->at;
    while (at < span->end && rpb_is_space(*at))
        at++;
    span->at = at;
}

// Whether a span is `word`, given in lower case, in any letter case.
static inline bool rpb_span_is(rpb_span span, const char *word)
{
    size_t size = strlen(word);
    if (rpb_span_size(span) != size) return false;
    if (size == 0 || memcmp(span.at, word, size) == 0) return true;
    for (; *word; span.at++, word++)
        if ((*span.at >= 'A' && *span.at <= 'Z' ? *span.at + 32 : *span.at) != *word) return false;
    return true;
}

// Each takes from the front of a span, and gives an empty span if nothing is there.
// A line ends in LF, CR LF or CR.
rpb_span rpb_span_take_line(rpb_span *span);
rpb_span rpb_span_take_word(rpb_span *span);

rpb_span rpb_span_trim(rpb_span span);

// Refuses text, given from its first line, that has a line longer than max_line_bytes.
rpb_status rpb_text_check_lines(rpb_reader *reader, rpb_span text);

// Starts before the first line.
rpb_text rpb_text_start(rpb_reader *reader, rpb_bytes bytes);

// Moves to the next line; false if there is none.
bool rpb_text_next_line(rpb_text *text);

// Moves to the next word, on whichever line; false if there is none.
bool rpb_text_find_word(rpb_text *text);

// Takes the current line's next word as a finite number.
rpb_status rpb_text_take_coordinate(rpb_text *text, float *value);

// Takes three of them.
rpb_status rpb_text_take_vertex(rpb_text *text, rpb_vec3 *vertex);

#endif
