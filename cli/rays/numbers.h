// Numbers as people type them, in options and in files of rays.
#pragma once

#include "output/text.h"

// Reads all of `digits`, which may also be "inf", "infinity" or "nan" in any letter case.
bool parse_real(span digits, double *value);
bool parse_float(span digits, float *value);

// Reads all of `digits` as a number from 0 to `most`: decimal, 0x hexadecimal, or such as "3.0".
bool parse_whole(span digits, uint64_t most, uint64_t *value);

// Whether a number has fewer digits than its exponent calls for, as 1.23457E+15 does.
bool is_rounded(span digits);

// As parse_whole, for an id or a mask, whose every digit counts.
bool parse_exact(span digits, uint64_t most, uint64_t *value);
