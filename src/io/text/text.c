// Decodes a whole file's text, and splits it into lines and words.
#include "io/text/text.h"

#include "core/base/compiler.h"
#include "core/base/memory.h"
#include "io/text/binary.h"

#include <inttypes.h>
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

rpb_span rpb_span_take_line(rpb_span *part)
{
    const char *at = find_low(part->begin, part->end, '\r');
    while (at < part->end && *at != '\n' && *at != '\r')
        at = find_low(at + 1, part->end, '\r');
    rpb_span line = {part->begin, at};
    if (at < part->end && *at == '\r') at++;
    if (at < part->end && *at == '\n') at++;
    part->begin = at;
    return line;
}

rpb_span rpb_span_take_word(rpb_span *part)
{
    rpb_span_skip_spaces(part);
    rpb_span word = {part->begin, find_low(part->begin, part->end, ' ')};
    part->begin = word.end;
    return word;
}

rpb_span rpb_span_trim(rpb_span part)
{
    rpb_span_skip_spaces(&part);
    while (part.begin < part.end && rpb_is_space(part.end[-1]))
        part.end--;
    return part;
}

// The caller releases `utf8`, after a failure too.
static rpb_status convert(const rpb_reader *reader, const rpb_decoder *decoder, rpb_span bytes,
                          rpb_bytes *utf8)
{
    enum { STEP = 1 << 16 };
    for (size_t size = 1; size > 0; utf8->size += size) {
        size_t needed = utf8->size + rpb_span_size(bytes) / decoder->unit_size + STEP;
        char *block = rpb_grow(&reader->allocator, utf8->block, &utf8->capacity, needed, 1);
        if (!block) return rpb_fail_memory(reader);
        utf8->data = utf8->block = block;
        size = rpb_decode(decoder, &bytes, block + utf8->size, utf8->capacity - utf8->size);
    }
    if (rpb_span_is_empty(bytes)) return RPB_OK;
    return rpb_fail_format(reader, "the text ends inside a character");
}

rpb_status rpb_text_decode(rpb_reader *reader, rpb_bytes *text)
{
    rpb_decoder decoder;
    if (text->size == 0) return RPB_OK;
    rpb_span bytes = rpb_span_of_bytes(*text);
    if (!rpb_decoder_open(&decoder, &bytes, reader->options.encoding))
        return rpb_fail(reader, RPB_ERROR_UNSUPPORTED, "iconv cannot convert its encoding");
    text->data = bytes.begin;
    text->size = rpb_span_size(bytes);
    if (!decoder.converter) return RPB_OK;

    rpb_bytes utf8 = {0};
    rpb_status status = convert(reader, &decoder, bytes, &utf8);
    rpb_decoder_close(&decoder);
    rpb_bytes_release(reader, text);
    *text = utf8;
    return status;
}

rpb_status rpb_text_check_decoded(const rpb_reader *reader, rpb_bytes text)
{
    if (text.size < 2 || (text.data[0] && text.data[1])) return RPB_OK;
    return rpb_fail_format(reader, "not UTF-8 text; if it is UTF-16 or UTF-32, " RPB_ENCODING_HINT);
}

rpb_status rpb_text_check_lines(rpb_reader *reader, rpb_span text)
{
    // Only the last line end within reach matters, so ordinary text is hardly looked at.
    uint64_t limit = reader->options.max_line_bytes;
    for (const char *start = text.begin; (uint64_t)(text.end - start) > limit;) {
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
