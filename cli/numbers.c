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

// `digits` times ten to `power`.
typedef struct decimal {
    uint64_t digits;
    int power;
} decimal;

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
    uint64_t low = (uint64_t)(((double)value + neighbours[0]) * scale * (0.5 + 0x1p-48)) + 1;
    uint64_t high = (uint64_t)(((double)value + above) * scale * (0.5 - 0x1p-48));
    for (; (low + 9) / 10 <= high / 10; power++) {
        low = (low + 9) / 10;
        high /= 10;
    }
    uint64_t nearest =
        (uint64_t)(shift_decimal(value, -power) + 0.5); // NOLINT(*-incorrect-roundings)
    return (decimal){nearest < low ? low : nearest > high ? high : nearest, power};
}

static char *put(char *out, const char *bytes, int length)
{
    for (int i = 0; i < length; i++)
        *out++ = bytes[i];
    return out;
}

static char *put_decimal(char *out, decimal number)
{
    static const char zeros[] = "0.00000000";
    char digits[NUMBER_ROOM] = {0};
    int count = (int)format_whole(number.digits, digits);
    int point = count + number.power;
    if (point > 9 || point < -4) {
        *out++ = digits[0];
        if (count > 1) *out++ = '.';
        out = put(put(out, digits + 1, count - 1), "e-", point > 0 ? 1 : 2);
        return out + format_whole((uint64_t)abs(point - 1), out);
    }
    if (point <= 0) return put(put(out, zeros, 2 - point), digits, count);
    if (point >= count) return put(put(out, digits, count), zeros + 2, point - count);
    return put(put(put(out, digits, point), ".", 1), digits + point, count - point);
}

size_t format_float(float value, char *out)
{
    char *end = out;
    if (isnan(value)) return (size_t)(put(out, "null", 4) - out);
    if (signbit(value)) *end++ = '-';
    if (value == 0)
        end = put(end, "0.0", signbit(value) ? 3 : 1); // "-0" would read as a whole number.
    else if (isinf(value))
        end = put(end, "1e999", 5); // JSON has no word for it.
    else
        end = put_decimal(end, shortest_decimal(fabsf(value)));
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
