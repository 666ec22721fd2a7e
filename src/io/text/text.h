// Lines and words of text, read in place.
#pragma once

#include "rayprobe/text.h"

#include "io/text/file.h"

#include <string.h>

// Ends each message about text that is not UTF-8.
#define RPB_ENCODING_HINT "name the file's encoding with --encoding, or the read option encoding"

#define RPB_BYTE_ORDER_MARK "\xEF\xBB\xBF" // In UTF-8.

// The arguments that "%.*s" needs to show the start of a span.
#define RPB_SHOW(part) (int)(rpb_span_size(part) < 40 ? rpb_span_size(part) : 40), (part).begin

// Text in progress: what remains of the current line, and the lines after it. Taking a line
// moves the reader's place to it.
typedef struct rpb_text {
    rpb_reader *reader;
    rpb_span line, rest;
} rpb_text;

static inline size_t rpb_span_size(rpb_span part)
{
    return (size_t)(part.end - part.begin);
}

static inline rpb_span rpb_span_of(const char *string)
{
    return (rpb_span){string, string + strlen(string)};
}

static inline rpb_span rpb_span_of_bytes(rpb_bytes bytes)
{
    return (rpb_span){bytes.data, bytes.data + bytes.size};
}

static inline bool rpb_span_is_empty(rpb_span part)
{
    return part.begin == part.end;
}

// Control characters count, which covers the NULs and Ctrl-Z that pad some files.
static inline bool rpb_is_space(char c)
{
    return (unsigned char)c <= ' ';
}

static inline void rpb_span_skip_spaces(rpb_span *part)
{
    const char *at = part->begin;
    while (at < part->end && rpb_is_space(*at))
        at++;
    part->begin = at;
}

// Whether a span is `word`, given in lower case, in any letter case.
static inline bool rpb_span_is(rpb_span part, const char *word)
{
    size_t size = strlen(word);
    if (rpb_span_size(part) != size) return false;
    if (size == 0 || memcmp(part.begin, word, size) == 0) return true;
    for (; *word; part.begin++, word++)
        if ((*part.begin >= 'A' && *part.begin <= 'Z' ? *part.begin + 32 : *part.begin) != *word)
            return false;
    return true;
}

// Likewise for the start of a span.
static inline bool rpb_span_opens_with(rpb_span part, const char *word)
{
    size_t size = strlen(word);
    return rpb_span_size(part) >= size &&
           rpb_span_is((rpb_span){part.begin, part.begin + size}, word);
}

// Each takes from the front of a span, and gives an empty span if nothing is there.
// A line ends in LF, CR LF or CR.
rpb_span rpb_span_take_line(rpb_span *part);
rpb_span rpb_span_take_word(rpb_span *part);

rpb_span rpb_span_trim(rpb_span part);

// Replaces a whole file's bytes with its text, by the reader's options.
rpb_status rpb_text_decode(rpb_reader *reader, rpb_bytes *text);

// Refuses UTF-16 or UTF-32 that was not decoded, whose zero bytes would pass for spaces.
rpb_status rpb_text_check_decoded(const rpb_reader *reader, rpb_bytes text);

// Refuses text, given from its first line, that has a line longer than max_line_bytes.
rpb_status rpb_text_check_lines(rpb_reader *reader, rpb_span text);

// Starts before the first line.
rpb_text rpb_text_start(rpb_reader *reader, rpb_bytes bytes);

// Moves to the next line; false if there is none.
bool rpb_text_next_line(rpb_text *text);

// Moves to the next word, on whichever line; false if there is none.
bool rpb_text_find_word(rpb_text *text);
