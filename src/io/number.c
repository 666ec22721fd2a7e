// Parses numbers fast and rounds them correctly, with no regard to the locale.
#include "io/number.h"

#include "base/compiler.h"
#include "io/binary.h"

#include <inttypes.h>
#include <math.h>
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

// Signs come at random, so this does not branch on them.
static const char *parse_sign(const char *at, const char *end, bool *negative)
{
    int first = at < end ? (unsigned char)*at : 0;
    *negative = first == '-';
    return at + (*negative | (first == '+'));
}

// Counts the digits that open eight characters, and gives their value. Each step joins every pair
// of neighbouring groups at once.
static inline unsigned parse_up_to_eight(const char *at, uint64_t *value)
{
    const uint64_t ones = 0x0101010101010101;
    uint64_t digits = rpb_load_u64(at) ^ '0' * ones;
    uint64_t others = (digits | (digits + (0x80 - 10) * ones)) & 0x80 * ones;
    unsigned count = others ? rpb_lowest_bit(others) / 8 : 8;
    digits = count ? digits << (64 - 8 * count) : 0;
    uint64_t pairs = (digits * 10 + (digits >> 8)) & 0x00FF00FF00FF00FF;
    uint64_t fours = (pairs * 100 + (pairs >> 16)) & 0x0000FFFF0000FFFF;
    *value = (fours * 10000 + (fours >> 32)) & 0xFFFFFFFF;
    return count;
}

const char *rpb_parse_integer(const char *at, const char *end, int64_t *value)
{
    bool negative;
    at = parse_sign(at, end, &negative);
    if (!is_digit(at, end)) return NULL;
    uint64_t leading = 0;
    if (end - at >= 8) at += parse_up_to_eight(at, &leading);
    int64_t size = (int64_t)leading;
    for (; is_digit(at, end); at++) {
        int digit = *at - '0';
        bool fits = size < INT64_MAX / 10 || (size == INT64_MAX / 10 && digit <= INT64_MAX % 10);
        size = fits ? size * 10 + digit : INT64_MAX;
    }
    *value = negative ? -size : size;
    return at;
}

// Whole parts are mostly too short to gain from taking eight digits at once.
static inline const char *parse_digits(const char *at, const char *end, int is_fraction,
                                       decimal *number)
{
    static const uint32_t tens[] = {1, 10, 100, 1000, 10000, 100000, 1000000, 10000000, 100000000};
    while (is_fraction && end - at >= 8 && number->leading < UINT64_C(100000000000)) {
        uint64_t value;
        unsigned count = parse_up_to_eight(at, &value);
        number->leading = number->leading * tens[count] + value;
        number->exponent -= count;
        at += count;
        if (!is_digit(at, end)) return at;
    }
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
    static const double powers[] = {
        1e-44, 1e-43, 1e-42, 1e-41, 1e-40, 1e-39, 1e-38, 1e-37, 1e-36, 1e-35, 1e-34, 1e-33,
        1e-32, 1e-31, 1e-30, 1e-29, 1e-28, 1e-27, 1e-26, 1e-25, 1e-24, 1e-23, 1e-22, 1e-21,
        1e-20, 1e-19, 1e-18, 1e-17, 1e-16, 1e-15, 1e-14, 1e-13, 1e-12, 1e-11, 1e-10, 1e-9,
        1e-8,  1e-7,  1e-6,  1e-5,  1e-4,  1e-3,  1e-2,  1e-1,  1e0,   1e1,   1e2,   1e3,
        1e4,   1e5,   1e6,   1e7,   1e8,   1e9,   1e10,  1e11,  1e12,  1e13,  1e14,  1e15,
        1e16,  1e17,  1e18,  1e19,  1e20,  1e21,  1e22};
    if (number.exponent < -44 || number.exponent > 22) return false;
    double near = (double)number.leading * powers[number.exponent + 44];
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
    *value = copysignf(size, (float)-negative);
    return stop;
}
