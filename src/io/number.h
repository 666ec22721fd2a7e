// Decimal numbers from text, whatever the locale.
//
// Each function reads from `at`, never as far as `end`, and returns where the number stops; or
// NULL if none starts there. It skips no spaces, and the caller judges what follows.
#ifndef RPB_IO_NUMBER_H
#define RPB_IO_NUMBER_H

#include <stdint.h>

// Gives the nearest float, or an infinity past the largest. "inf" and "nan" are not numbers.
const char *rpb_parse_float(const char *at, const char *end, float *value);

// Magnitudes past INT64_MAX give INT64_MAX, with their sign.
const char *rpb_parse_integer(const char *at, const char *end, int64_t *value);

#endif
