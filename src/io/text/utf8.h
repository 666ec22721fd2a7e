// Keeps what is not UTF-8 out of names and messages.
#pragma once

#include "rayprobe/text.h"

#define RPB_REPLACEMENT "\xEF\xBF\xBD" // U+FFFD
enum { RPB_REPLACEMENT_SIZE = 3 };

// Copies text, with U+FFFD for each stray byte. Returns the size of the copy, which equals `size`
// only if there was none. With a NULL `out`, it only measures.
size_t rpb_utf8_repair(const char *text, size_t size, char *out);
