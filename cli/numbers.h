// Numbers to and from text, several times faster than the C library.
#ifndef CLI_NUMBERS_H
#define CLI_NUMBERS_H

#include "text.h"

// The room that the formatters need for each number, any of which they may overwrite. They return
// the length, and do not end the text with a zero byte.
enum { NUMBER_ROOM = 32, MOST_FLOATS = 3 };

size_t format_whole(uint64_t value, char *out);

// Up to MOST_FLOATS short JSON numbers, with ", " between them. Each reads back to the same bits,
// whether directly or through a double.
size_t format_floats(const float *values, size_t count, char *out);

// Reads all of `digits`, which may also be "inf", "infinity" or "nan" in any letter case.
bool parse_float(span digits, float *value);

// Reads all of `digits` as a number from 0 to `most`: decimal, 0x hexadecimal, or such as "3.0".
bool parse_whole(span digits, uint64_t most, uint64_t *value);

#endif
