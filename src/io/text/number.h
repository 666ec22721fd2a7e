// Decimal numbers to and from text, whatever the locale.
//
// Each parser reads from `at`, never as far as `end`, and returns where the number stops; or NULL
// if none starts there. It skips no spaces, and the caller judges what follows.
#ifndef RPB_IO_TEXT_NUMBER_H
#define RPB_IO_TEXT_NUMBER_H

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// `mark` is the decimal point or comma. "inf", "infinity" and "nan" count, in any letter case.
// The value is the nearest double or its neighbour: the one that rounds to the nearest float.
const char *rpb_parse_real(const char *at, const char *end, char mark, double *value);

// Magnitudes past INT64_MAX give INT64_MAX, with their sign.
const char *rpb_parse_integer(const char *at, const char *end, int64_t *value);

// Takes no sign, and gives NULL past UINT64_MAX.
const char *rpb_parse_unsigned(const char *at, const char *end, int base, uint64_t *value);

// Whether the point or comma at `mark` could be grouping thousands, as in 1,250 but not 0,250.
bool rpb_could_group_thousands(const char *at, const char *mark, const char *end);

// The room that a printer needs. Each returns the end of its text, and writes no terminator.
enum { RPB_NUMBER_ROOM = 32 };

char *rpb_print_unsigned(char *out, uint64_t value);

// A short JSON number that reads back to the same bits, whether directly or through a double.
// JSON has no word for NaN or infinity, which print as null and 1e999.
char *rpb_print_float(char *out, float value);

// A value below 1e15, rounded to four decimal places, without trailing zeros.
char *rpb_print_fixed(char *out, double value);

#ifdef __cplusplus
}
#endif

#endif
