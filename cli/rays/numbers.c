// Reads whole cells and option values as numbers.
#include "rays/numbers.h"

bool parse_real(span digits, double *value)
{
    return rpb_parse_real(digits.begin, digits.end, '.', value) == digits.end;
}

bool parse_float(span digits, float *value)
{
    double real;
    if (!parse_real(digits, &real)) return false;
    *value = (float)real;
    return true;
}

bool parse_whole(span digits, uint64_t most, uint64_t *value)
{
    bool is_hex =
        span_length(digits) > 2 && digits.begin[0] == '0' && (digits.begin[1] | 0x20) == 'x';
    const char *first = digits.begin + (is_hex ? 2 : 0);
    if (rpb_parse_unsigned(first, digits.end, is_hex ? 16 : 10, value) == digits.end)
        return *value <= most;

    // Spreadsheets and NumPy write whole numbers as 3.00 and 3.0e+00.
    double real;
    if (!parse_real(digits, &real) || !(real >= 0 && real < 0x1p53)) return false;
    *value = (uint64_t)real;
    return (double)*value == real && *value <= most;
}

bool is_rounded(span digits)
{
    const char *mark = NULL, *at = digits.begin;
    for (; at < digits.end && (*at | 0x20) != 'e'; at++) {
        if ((*at | 0x20) == 'x') return false;
        if (*at == '.' || *at == ',') mark = at;
    }
    int64_t exponent;
    if (at == digits.end || rpb_parse_integer(at + 1, digits.end, &exponent) != digits.end)
        return false;
    // People type 1e3, and no program rounds so small a number to one digit.
    return exponent > (mark ? at - mark - 1 : 5);
}

bool parse_exact(span digits, uint64_t most, uint64_t *value)
{
    return !is_rounded(digits) && parse_whole(digits, most, value);
}
