// Formats and parses numbers. A double has 29 bits more than a float, which is margin enough to
// find a float's shortest digits in plain arithmetic.
#include "numbers.h"

#include "io/number.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <strings.h>

// `value` times ten to a power up to 54 either way, within two roundings.
static double shift_decimal(double value, int power)
{
    static const double powers[] = {
        1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,  1e10, 1e11, 1e12, 1e13,
        1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22, 1e23, 1e24, 1e25, 1e26, 1e27,
        1e28, 1e29, 1e30, 1e31, 1e32, 1e33, 1e34, 1e35, 1e36, 1e37, 1e38, 1e39, 1e40, 1e41,
        1e42, 1e43, 1e44, 1e45, 1e46, 1e47, 1e48, 1e49, 1e50, 1e51, 1e52, 1e53, 1e54};
    return power >= 0 ? value * powers[power] : value / powers[-power];
}

size_t format_whole(uint64_t value, char *out)
{
    size_t length = 1;
    for (uint64_t limit = 10; length < 20 && value >= limit; limit *= 10)
        length++;
    for (size_t i = length; i-- > 0; value /= 10)
        out[i] = (char)('0' + value % 10);
    return length;
}

static const uint32_t tens[] = {1,      10,      100,      1000,      10000,
                                100000, 1000000, 10000000, 100000000, 1000000000};

// A number's first nine digits, of which those after `count` are zeros.
typedef struct decimal {
    uint64_t rest; // The eight characters after the first, from the lowest byte up.
    char first;
    int count;
    int point; // How many digits come before the decimal point; negative below 0.1.
} decimal;

// The most zeros that end a number from `low` to `high`. Most floats have up to three, and there
// is no predicting how many, so those are counted without a branch.
static int most_zeros(uint32_t low, uint32_t high)
{
    uint32_t width = high - low;
    if (high % 10000 > width)
        return (high % 10 <= width) + (high % 100 <= width) + (high % 1000 <= width);
    int zeros = 4;
    for (high /= 100000, low = (low - 1) / 100000; low < high; low /= 10, high /= 10)
        zeros++;
    return zeros;
}

// A number below 10^8 as eight characters, the first in the lowest byte. Each step halves every
// group of digits at once, dividing by a multiplication and a shift.
static uint64_t eight_digits(uint32_t value)
{
    uint64_t fours = value / 10000 | (uint64_t)(value % 10000) << 32;
    uint64_t hundreds = fours * 10486 >> 20 & 0x0000007F0000007F;
    uint64_t pairs = hundreds | (fours - 100 * hundreds) << 16;
    uint64_t firsts = pairs * 103 >> 10 & 0x000F000F000F000F;
    return firsts | (pairs - 10 * firsts) << 8 | 0x3030303030303030;
}

// The decimal with the fewest digits well inside the interval that rounds to a positive float.
static decimal shortest_decimal(float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    uint32_t neighbour_bits[2] = {bits - 1, bits + 1};
    float neighbours[2];
    memcpy(neighbours, neighbour_bits, sizeof neighbours);
    double above = value == FLT_MAX ? 0x1p128 : neighbours[1];

    // Scaled to nine or ten digits, the interval holds several whole numbers. The margin covers
    // the scaling's error, and a reader's rounding to double on the way to float.
    int binary_power = bits >> 23 ? (int)(bits >> 23) - 127 : ilogbf(value);
    int power = (binary_power * 30103 + 4500000) / 100000 - 45 - 8;
    double scale = shift_decimal(1, -power);
    uint32_t low = (uint32_t)(((double)value + neighbours[0]) * scale * (0.5 + 0x1p-48)) + 1;
    uint32_t high = (uint32_t)(((double)value + above) * scale * (0.5 - 0x1p-48));
    int zeros = most_zeros(low, high);
    uint32_t step = tens[zeros];
    double steps = shift_decimal(value, -power - zeros);
    uint32_t digits = step * (uint32_t)(steps + 0.5); // NOLINT(*-incorrect-roundings)
    digits = digits < low ? digits + step : digits > high ? digits - step : digits;

    bool has_ten = digits >= tens[9];
    digits -= has_ten * (digits - digits / 10);
    return (decimal){eight_digits(digits % tens[8]), (char)('0' + digits / tens[8]),
                     9 + has_ten - zeros, 9 + has_ten + power};
}

static void put_eight(char *out, uint64_t characters)
{
    for (int i = 0; i < 8; i++)
        out[i] = (char)(characters >> 8 * i);
}

static char *put_word(char *out, const char *word)
{
    while (*word)
        *out++ = *word++;
    return out;
}

// Always writes nine digits, padded with zeros, and returns the end of those that count.
static char *put_decimal(char *out, decimal number)
{
    int count = number.count, point = number.point;
    if (point <= 0 && point >= -4) {
        memcpy(out, "0.00000", 8);
        out += 2 - point;
        out[0] = number.first;
        put_eight(out + 1, number.rest);
        return out + count;
    }
    bool has_exponent = point <= 0 || point > 9;
    int whole_count = has_exponent ? 1 : point;
    out[0] = number.first;
    put_eight(out + 1, number.rest);
    out += whole_count;
    if (count > whole_count) {
        *out++ = '.';
        put_eight(out, number.rest >> 8 * (whole_count - 1));
        out += count - whole_count;
    }
    if (!has_exponent) return out;
    out = put_word(out, point > 0 ? "e" : "e-");
    return out + format_whole((uint64_t)abs(point - 1), out);
}

static bool has_digits(float value)
{
    return fabsf(value) > 0 && fabsf(value) <= FLT_MAX;
}

static const char *word_for(float value)
{
    if (isnan(value)) return "null";
    if (value == 0) return signbit(value) ? "-0.0" : "0"; // "-0" would read as a whole number.
    return value < 0 ? "-1e999" : "1e999";                // JSON has no word for infinity.
}

size_t format_floats(const float *values, size_t count, char *out)
{
    // Finding a float's digits is one long chain of steps. Finding all before writing any lets the
    // processor overlap the chains.
    decimal numbers[MOST_FLOATS];
    for (size_t i = 0; i < count; i++)
        numbers[i] = has_digits(values[i]) ? shortest_decimal(fabsf(values[i])) : (decimal){0};

    char *end = out;
    for (size_t i = 0; i < count; i++) {
        if (i > 0) end = put_word(end, ", ");
        *end = '-';
        end = numbers[i].count > 0 ? put_decimal(end + (values[i] < 0), numbers[i])
                                   : put_word(end, word_for(values[i]));
    }
    return (size_t)(end - out);
}

static bool is_word(span letters, const char *word)
{
    return span_length(letters) == strlen(word) && !strncasecmp(letters.begin, word, strlen(word));
}

bool parse_float(span digits, float *value)
{
    if (rpb_parse_float(digits.begin, digits.end, value) == digits.end) return true;
    if (digits.begin == digits.end) return false;
    float sign = *digits.begin == '-' ? -1 : 1;
    digits.begin += *digits.begin == '-' || *digits.begin == '+';
    *value = is_word(digits, "nan") ? NAN : sign * INFINITY;
    return is_word(digits, "inf") || is_word(digits, "infinity") || is_word(digits, "nan");
}

static bool parse_digits(span digits, uint64_t base, uint64_t *value)
{
    *value = 0;
    for (const char *at = digits.begin; at < digits.end; at++) {
        int letter = *at | 0x20;
        uint64_t digit = base;
        if (*at >= '0' && *at <= '9') digit = (uint64_t)(*at - '0');
        if (letter >= 'a' && letter <= 'f') digit = (uint64_t)(letter - 'a') + 10;
        if (digit >= base || *value > (UINT64_MAX - digit) / base) return false;
        *value = *value * base + digit;
    }
    return digits.begin < digits.end;
}

// Spreadsheets and NumPy write whole numbers as 3.00 and 3.0e+00.
static bool parse_whole_decimal(span digits, uint64_t *value)
{
    char copy[64] = "";
    float rounded;
    if (span_length(digits) >= sizeof copy || !parse_float(digits, &rounded)) return false;
    memcpy(copy, digits.begin, span_length(digits));
    double real = strtod(copy, NULL); // The program never leaves the C locale.
    if (!(real >= 0 && real < 0x1p53)) return false;
    *value = (uint64_t)real;
    return (double)*value == real;
}

bool parse_whole(span digits, uint64_t most, uint64_t *value)
{
    if (span_length(digits) > 2 && digits.begin[0] == '0' && (digits.begin[1] | 0x20) == 'x')
        return parse_digits((span){digits.begin + 2, digits.end}, 16, value) && *value <= most;
    return (parse_digits(digits, 10, value) || parse_whole_decimal(digits, value)) &&
           *value <= most;
}
