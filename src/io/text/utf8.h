// Keeps what is not UTF-8 out of names and messages.
#ifndef RPB_IO_TEXT_UTF8_H
#define RPB_IO_TEXT_UTF8_H

#include <stddef.h>

#define RPB_REPLACEMENT "\xEF\xBF\xBD" // U+FFFD
enum { RPB_REPLACEMENT_SIZE = 3 };

// The length of the UTF-8 character at `at`, which is before `end`; 0 if it is not valid.
size_t rpb_utf8_length(const char *at, const char *end);

// Copies text, with U+FFFD for each stray byte. Returns the size of the copy, which equals `size`
// only if there was none. With a NULL `out`, it only measures.
size_t rpb_utf8_repair(const char *text, size_t size, char *out);

#endif
