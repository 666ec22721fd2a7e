// Chooses a file's encoding, and calls iconv.
#include "io/text/decoder.h"

#include "core/base/memory.h"
#include "io/text/utf8.h"

#include <errno.h>

// One encoding is named for all of a command's files. UTF-16 and UTF-32 put a zero byte within
// this many of the start, and other text has none, so a name is not forced on the other kind.
enum { START_SIZE = 256 };

enum { STEP = 1 << 16 };

static const struct {
    const char *bytes, *encoding;
    size_t size;
} marks[] = {{"\xEF\xBB\xBF", NULL, 3},
             {"\xFF\xFE\0\0", "UTF-32LE", 4},
             {"\0\0\xFE\xFF", "UTF-32BE", 4},
             {"\xFF\xFE", "UTF-16LE", 2},
             {"\xFE\xFF", "UTF-16BE", 2}};

static bool open_converter(rpb_decoder *decoder, const char *encoding)
{
    decoder->converter = iconv_open("UTF-8", encoding);
    decoder->converts = (intptr_t)decoder->converter != -1;
    if (!decoder->converts) return false;
    char zeros[4] = {0}, out[16];
    size_t characters = rpb_decode(decoder, &(rpb_span){zeros, zeros + 4}, out, sizeof out);
    decoder->unit_size = characters == 1 || characters == 2 ? 4 / characters : 1;
    return true;
}

bool rpb_encoding_is_known(const char *name)
{
    // To iconv, no name means the locale's encoding.
    rpb_decoder decoder = {.unit_size = 1};
    bool is_known = *name && open_converter(&decoder, name);
    rpb_decoder_close(&decoder);
    return is_known;
}

bool rpb_decoder_open(rpb_decoder *decoder, rpb_span start, const char *encoding)
{
    size_t size = rpb_span_size(start) < START_SIZE ? rpb_span_size(start) : START_SIZE;
    *decoder = (rpb_decoder){.unit_size = 1};
    for (size_t i = 0; i < sizeof marks / sizeof *marks; i++) {
        if (size < marks[i].size || memcmp(start.at, marks[i].bytes, marks[i].size) != 0) continue;
        decoder->mark_size = marks[i].size;
        return !marks[i].encoding || open_converter(decoder, marks[i].encoding);
    }
    if (!encoding || size == 0) return true;
    if (!open_converter(decoder, encoding)) return false;
    if ((decoder->unit_size > 1) != (memchr(start.at, 0, size) != NULL)) rpb_decoder_close(decoder);
    return true;
}

void rpb_decoder_close(rpb_decoder *decoder)
{
    if (decoder->converts) iconv_close(decoder->converter);
    *decoder = (rpb_decoder){.unit_size = 1};
}

size_t rpb_decode(const rpb_decoder *decoder, rpb_span *bytes, char *out, size_t room)
{
    char *in = (char *)bytes->at, *end = out;
    size_t left = rpb_span_size(*bytes);
    while (iconv(decoder->converter, left ? &in : NULL, &left, &end, &room) == (size_t)-1 &&
           errno == EILSEQ && left >= decoder->unit_size && room >= RPB_REPLACEMENT_SIZE) {
        memcpy(end, RPB_REPLACEMENT, RPB_REPLACEMENT_SIZE);
        end += RPB_REPLACEMENT_SIZE;
        room -= RPB_REPLACEMENT_SIZE;
        in += decoder->unit_size;
        left -= decoder->unit_size;
        if (left == 0) break;
    }
    bytes->at = in;
    return (size_t)(end - out);
}

// The caller releases `utf8`, after a failure too.
static rpb_status convert(const rpb_reader *reader, const rpb_decoder *decoder, rpb_span bytes,
                          rpb_bytes *utf8)
{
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
    if (!rpb_decoder_open(&decoder, rpb_span_of_bytes(*text), reader->options.encoding))
        return rpb_fail(reader, RPB_ERROR_UNSUPPORTED, "iconv cannot convert its encoding");
    text->data += decoder.mark_size;
    text->size -= decoder.mark_size;
    if (!decoder.converts) return RPB_OK;

    rpb_bytes utf8 = {0};
    rpb_status status = convert(reader, &decoder, rpb_span_of_bytes(*text), &utf8);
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
