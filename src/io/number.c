// Parses numbers fast and rounds them correctly, with no regard to the locale.
#include "io/number.h"

#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// A number as `leading` x 10^`exponent`, less whatever digits did not fit.
typedef struct decimal {
    uint64_t leading;
    int64_t exponent;
} decimal;

static bool is_digit(const char *at, const char *end)
{
    return at < end && *at >= '0' && *at <= '9';
}

static const char *parse_sign(const char *at, const char *end, bool *negative)
{
    *negative = at < end && *at == '-';
    return at < end && (*at == '-' || *at == '+') ? at + 1 : at;
}

const char *rpb_parse_integer(const char *at, const char *end, int64_t *value)
{
    bool negative;
    at = parse_sign(at, end, &negative);
    if (!is_digit(at, end)) return NULL;
    int64_t size = 0;
    for (; is_digit(at, end); at++) {
        int digit = *at - '0';
        bool fits = size < INT64_MAX / 10 || (size == INT64_MAX / 10 && digit <= INT64_MAX % 10);
        size = fits ? size * 10 + digit : INT64_MAX;
    }
    *value = negative ? -size : size;
    return at;
}

static const char *parse_digits(const char *at, const char *end, int is_fraction, decimal *number)
{
    for (; is_digit(at, end); at++) {
        if (number->leading < UINT64_C(1000000000000000000)) {
            number->leading = number->leading * 10 + (uint64_t)(*at - '0');
            number->exponent -= is_fraction;
        } else {
            number->exponent += !is_fraction;
        }
    }
    return at;
}

static const char *parse_exponent(const char *at, const char *end, int64_t *exponent)
{
    const int64_t most = INT64_MAX / 4; // Leaves room to add a count of digits.
    if (at == end || (*at != 'e' && *at != 'E')) return at;
    const char *stop = rpb_parse_integer(at + 1, end, exponent);
    if (*exponent > most) *exponent = most;
    if (*exponent < -most) *exponent = -most;
    return stop ? stop : at;
}

// Works in doubles, whose 29 spare bits absorb the few roundings on the way. That decides the
// float unless the double lands next to a point halfway between two.
static bool round_quickly(decimal number, float *value)
{
    static const double powers[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                    1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                    1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    if (number.exponent < -44 || number.exponent > 22) return false;
    double near = (double)number.leading;
    if (number.exponent < -22) {
        near /= powers[22];
        number.exponent += 22;
    }
    near = number.exponent < 0 ? near / powers[-number.exponent] : near * powers[number.exponent];
    if (number.leading && (near < 1e-37 || near > 1e38)) return false;

    uint64_t bits;
    memcpy(&bits, &near, sizeof bits);
    int32_t from_halfway = (int32_t)(bits & 0x1FFFFFFF) - 0x10000000;
    *value = (float)near;
    return abs(from_halfway) > 8;
}

// Spells the number for strtof without a decimal point, the one thing that locales change. No
// halfway point has more than 113 digits, so a last 1 can stand for all that come later.
static float round_slowly(const char *at, const char *end, int64_t exponent)
{
    enum { KEPT = 120 };
    char text[KEPT + 32] = "0";
    size_t used = 1;
    bool in_fraction = false, more = false;
    for (; at < end; at++) {
        if (*at == '.') {
            in_fraction = true;
        } else if (used < KEPT) {
            if (used > 1 || *at != '0') text[used++] = *at;
            exponent -= in_fraction;
        } else {
            more |= *at != '0';
            exponent += !in_fraction;
        }
    }
    (void)snprintf(text + used, sizeof text - used, "%de%" PRId64, more, exponent - 1);
    return strtof(text, NULL);
}

const char *rpb_parse_float(const char *at, const char *end, float *value)
{
    bool negative;
    const char *digits = parse_sign(at, end, &negative);
    decimal number = {0, 0};
    at = parse_digits(digits, end, 0, &number);
    bool has_point = at < end && *at == '.';
    if (has_point) at = parse_digits(at + 1, end, 1, &number);
    if (at - digits == has_point) return NULL;

    int64_t exponent = 0;
    const char *stop = parse_exponent(at, end, &exponent);
    number.exponent += exponent;
    float size;
    if (!round_quickly(number, &size)) size = round_slowly(digits, at, exponent);
    *value = negative ? -size : size;
    return stop;
}
