// Splits text into lines, words and coordinates.
#include "io/text.h"

#include "base/compiler.h"
#include "io/binary.h"
#include "io/number.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

// The first character whose code is at most `highest`, which is ASCII; or `end`. It looks at eight
// at a time: a borrow may mark a later character wrongly, but never an earlier one.
static inline const char *find_low(const char *at, const char *end, unsigned char highest)
{
    const uint64_t ones = 0x0101010101010101;
    for (; end - at >= 8; at += 8) {
        uint64_t characters = rpb_load_u64(at);
        uint64_t lows = (characters - (highest + 1u) * ones) & ~characters & 0x80 * ones;
        if (lows) return at + rpb_lowest_bit(lows) / 8;
    }
    while (at < end && (unsigned char)*at > highest)
        at++;
    return at;
}

rpb_span rpb_span_take_line(rpb_span *span)
{
    const char *at = find_low(span->at, span->end, '\r');
    while (at < span->end && *at != '\n' && *at != '\r')
        at = find_low(at + 1, span->end, '\r');
    rpb_span line = {span->at, at};
    if (at < span->end && *at == '\r') at++;
    if (at < span->end && *at == '\n') at++;
    span->at = at;
    return line;
}

rpb_span rpb_span_take_word(rpb_span *span)
{
    rpb_span_skip_spaces(span);
    rpb_span word = {span->at, find_low(span->at, span->end, ' ')};
    span->at = word.end;
    return word;
}

rpb_span rpb_span_trim(rpb_span span)
{
    rpb_span_skip_spaces(&span);
    while (span.at < span.end && rpb_is_space(span.end[-1]))
        span.end--;
    return span;
}

rpb_status rpb_text_check_lines(rpb_reader *reader, rpb_span text)
{
    // Only the last line end within reach matters, so ordinary text is hardly looked at.
    uint64_t limit = reader->options.max_line_bytes;
    for (const char *start = text.at; (uint64_t)(text.end - start) > limit;) {
        const char *next = start + limit + 1;
        while (next > start && next[-1] != '\n' && next[-1] != '\r')
            next--;
        if (next == start) {
            reader->place = (rpb_place){"line", 1};
            for (text.end = start; !rpb_span_is_empty(text); rpb_span_take_line(&text))
                reader->place.number++;
            return rpb_fail(reader, RPB_ERROR_LIMIT, "longer than the limit of %" PRIu64 " bytes",
                            limit);
        }
        start = next;
    }
    return RPB_OK;
}

rpb_text rpb_text_start(rpb_reader *reader, rpb_bytes bytes)
{
    reader->place = (rpb_place){"line", 0};
    return (rpb_text){reader, {bytes.data, bytes.data}, {bytes.data, bytes.data + bytes.size}};
}

bool rpb_text_next_line(rpb_text *text)
{
    if (rpb_span_is_empty(text->rest)) return false;
    text->line = rpb_span_take_line(&text->rest);
    text->reader->place.number++;
    return true;
}

bool rpb_text_find_word(rpb_text *text)
{
    do {
        rpb_span_skip_spaces(&text->line);
        if (!rpb_span_is_empty(text->line)) return true;
    } while (rpb_text_next_line(text));
    return false;
}

// Knows the C library's spellings, and Microsoft's older "1.#INF" and "-1.#IND".
static bool spells_no_finite_number(rpb_span word)
{
    if (*word.at == '-' || *word.at == '+') word.at++;
    if (rpb_span_size(word) < 3) return false;
    word.end = word.at + 3;
    return rpb_span_is(word, "nan") || rpb_span_is(word, "inf") || rpb_span_is(word, "1.#");
}

static rpb_status refuse_coordinate(rpb_text *text, bool is_number)
{
    rpb_reader *reader = text->reader;
    rpb_span word = rpb_span_take_word(&text->line);
    if (rpb_span_is_empty(word)) return rpb_fail_format(reader, "a vertex needs three coordinates");
    if (is_number || spells_no_finite_number(word))
        return rpb_fail(reader, RPB_ERROR_NOT_FINITE,
                        "the coordinate \"%.*s\" is not a finite 32-bit number", RPB_SHOW(word));
    bool has_comma = memchr(word.at, ',', rpb_span_size(word)) != NULL;
    return rpb_fail_format(reader, "the coordinate \"%.*s\" is not a number%s", RPB_SHOW(word),
                           has_comma ? "; write decimal points and spaces, not commas" : "");
}

rpb_status rpb_text_take_coordinate(rpb_text *text, float *value)
{
    rpb_span *line = &text->line;
    rpb_span_skip_spaces(line);
    double real = 0;
    const char *stop = rpb_parse_real(line->at, line->end, '.', &real);
    *value = (float)real;
    bool is_number = stop && (stop == line->end || rpb_is_space(*stop));
    if (!is_number || !isfinite(*value)) return refuse_coordinate(text, is_number);
    line->at = stop;
    return RPB_OK;
}

rpb_status rpb_text_take_vertex(rpb_text *text, rpb_vec3 *vertex)
{
    RPB_TRY(rpb_text_take_coordinate(text, &vertex->x));
    RPB_TRY(rpb_text_take_coordinate(text, &vertex->y));
    return rpb_text_take_coordinate(text, &vertex->z);
}
