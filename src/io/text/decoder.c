// Chooses a file's encoding, and calls iconv.
#include "rayprobe/text.h"

#include "io/text/utf8.h"

#include <errno.h>
#include <iconv.h>
#include <string.h>

// One encoding is named for all of a command's files. UTF-16 and UTF-32 put a zero byte within
// this many of the start, and other text has none, so a name is not forced on the other kind.
enum { START_SIZE = 256 };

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
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1) return false;
    decoder->converter = converter;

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

bool rpb_decoder_open(rpb_decoder *decoder, rpb_span *start, const char *encoding)
{
    size_t size = (size_t)(start->end - start->begin);
    if (size > START_SIZE) size = START_SIZE;
    *decoder = (rpb_decoder){.unit_size = 1};
    for (size_t i = 0; i < sizeof marks / sizeof *marks; i++) {
        if (size < marks[i].size || memcmp(start->begin, marks[i].bytes, marks[i].size) != 0)
            continue;
        start->begin += marks[i].size;
        return !marks[i].encoding || open_converter(decoder, marks[i].encoding);
    }
    if (!encoding || size == 0) return true;
    if (!open_converter(decoder, encoding)) return false;
    if ((decoder->unit_size > 1) != (memchr(start->begin, 0, size) != NULL))
        rpb_decoder_close(decoder);
    return true;
}

void rpb_decoder_close(rpb_decoder *decoder)
{
    if (decoder->converter) iconv_close(decoder->converter);
    *decoder = (rpb_decoder){.unit_size = 1};
}

size_t rpb_decode(const rpb_decoder *decoder, rpb_span *bytes, char *out, size_t room)
{
    char *in = (char *)bytes->begin, *end = out;
    size_t left = (size_t)(bytes->end - bytes->begin);
    if (!decoder->converter) {
        // Sending UTF-8 through iconv would make a command on a text file over 1.5 times as slow.
        size_t size = left < room ? left : room;
        if (size == 0) return 0;
        memcpy(out, in, size);
        bytes->begin += size;
        return size;
    }
    while (iconv(decoder->converter, left ? &in : NULL, &left, &end, &room) == (size_t)-1 &&
           errno == EILSEQ && left >= decoder->unit_size && room >= RPB_REPLACEMENT_SIZE) {
        memcpy(end, RPB_REPLACEMENT, RPB_REPLACEMENT_SIZE);
        end += RPB_REPLACEMENT_SIZE;
        room -= RPB_REPLACEMENT_SIZE;
        in += decoder->unit_size;
        left -= decoder->unit_size;
        if (left == 0) break;
    }
    bytes->begin = in;
    return (size_t)(end - out);
}
