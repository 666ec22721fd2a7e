// Turns text as editors save it into UTF-8.
#ifndef RPB_IO_ENCODING_H
#define RPB_IO_ENCODING_H

#include "io/file.h"

typedef struct rpb_encoding {
    size_t mark_size; // Of the byte-order mark; 0 without one.
    size_t unit_size; // 2 for UTF-16, else 1.
    bool big_endian;
} rpb_encoding;

// Goes by the byte-order mark, or by the zeros that UTF-16 puts in two ASCII characters.
rpb_encoding rpb_encoding_of(const char *data, size_t size);

// Drops a byte-order mark and converts UTF-16, replacing `text`. Other bytes stay as they are.
rpb_status rpb_text_decode(const rpb_reader *reader, rpb_bytes *text);

// The length of the UTF-8 character at `at`, which is before `end`; 0 if it is not valid.
size_t rpb_utf8_length(const char *at, const char *end);

// Copies text, taking each byte that is not UTF-8 as Latin-1. Returns the size of the copy, which
// equals `size` only if nothing needed repair. With a NULL `out`, it only measures.
size_t rpb_utf8_repair(const char *text, size_t size, char *out);

// Goes by the byte-order mark. rpb_text_decode refuses such text: taken for UTF-16, it would have a
// NUL, which counts as a space, after every digit.
bool rpb_text_is_utf32(rpb_bytes text);

#endif
