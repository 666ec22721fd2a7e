// Turns the bytes of a text file into UTF-8, through iconv.
#ifndef RPB_IO_TEXT_DECODER_H
#define RPB_IO_TEXT_DECODER_H

#include "io/text/text.h"

#include <iconv.h>

// Ends each message about text that is not UTF-8.
#define RPB_ENCODING_HINT "name the file's encoding with --encoding, or the read option encoding"

typedef struct rpb_decoder {
    // Text that nothing marks or names is UTF-8 already, and passes as it is. Sending it through
    // iconv would make a command on a text STL file take over 1.5 times as long.
    bool converts;
    iconv_t converter;
    size_t mark_size; // Of the byte-order mark, for the caller to skip.
    size_t unit_size; // 2 for UTF-16, 4 for UTF-32, or else 1.
} rpb_decoder;

bool rpb_encoding_is_known(const char *name);

// Goes by the byte-order mark at the file's `start`, or else by `encoding`, which may be NULL.
// Returns false if iconv fails, and then needs no closing.
bool rpb_decoder_open(rpb_decoder *decoder, rpb_span start, const char *encoding);
void rpb_decoder_close(rpb_decoder *decoder);

// For a decoder that converts: takes off `bytes` the whole characters that fit in `room`, and
// returns their size in UTF-8. Bad ones become U+FFFD. Call it with no bytes at the file's end.
size_t rpb_decode(const rpb_decoder *decoder, rpb_span *bytes, char *out, size_t room);

// Replaces a whole file's bytes with its text, by the reader's options.
rpb_status rpb_text_decode(rpb_reader *reader, rpb_bytes *text);

// Refuses UTF-16 or UTF-32 that was not decoded, whose zero bytes would pass for spaces.
rpb_status rpb_text_check_decoded(const rpb_reader *reader, rpb_bytes text);

#endif
