// Calls fast_float and <charconv>, which have only C++ APIs.
#include "rayprobe/text.h"

#include <fast_float/fast_float.h>

#include <algorithm>
#include <cfloat>
#include <charconv>
#include <cmath>
#include <cstring>

namespace
{

// Neither library takes a plus sign.
const char *skip_plus(const char *at, const char *end)
{
    return at + (end - at > 1 && at[0] == '+' && at[1] != '-');
}

// A float has 29 bits fewer, or fewer still if it is subnormal.
bool may_be_halfway(double value)
{
    uint64_t bits;
    std::memcpy(&bits, &value, sizeof bits);
    return (bits & 0x1FFFFFFF) == 0x10000000 || (std::fabs(value) < FLT_MIN && value != 0);
}

char *print_word(char *out, const char *word)
{
    return std::copy_n(word, std::strlen(word), out);
}

// Prints 1.5e-6 and 1e9, where to_chars has 1.5e-06 and 1e+09.
char *print_scientific(char *out, float value)
{
    // This is the one float whose shortest digits come back wrong through a double.
    if (std::fabs(value) == 7.038531e-26f)
        return print_word(out, value < 0 ? "-7.0385307e-26" : "7.0385307e-26");
    char *end = std::to_chars(out, out + RPB_NUMBER_ROOM, value, std::chars_format::scientific).ptr;
    int64_t exponent = 0;
    rpb_parse_integer(end - 3, end, &exponent);
    return std::to_chars(end - 3, end, exponent).ptr;
}

} // namespace

const char *rpb_parse_real(const char *at, const char *end, char mark, double *value)
{
    const fast_float::parse_options options(fast_float::chars_format::general, mark);
    at = skip_plus(at, end);
    auto result = fast_float::from_chars_advanced(at, end, *value, options);
    if (result.ec == std::errc::invalid_argument) return nullptr;

    // A double halfway between two floats has lost the digits that tell which is nearer.
    if (may_be_halfway(*value)) {
        auto rounded = static_cast<float>(*value), nearest = rounded;
        fast_float::from_chars_advanced(at, end, nearest, options);
        if (nearest != rounded) *value = std::nextafter(*value, double{nearest});
    }
    return result.ptr;
}

const char *rpb_parse_integer(const char *at, const char *end, int64_t *value)
{
    at = skip_plus(at, end);
    auto result = std::from_chars(at, end, *value);
    if (result.ec == std::errc::result_out_of_range) *value = *at == '-' ? -INT64_MAX : INT64_MAX;
    return result.ec == std::errc::invalid_argument ? nullptr : result.ptr;
}

const char *rpb_parse_unsigned(const char *at, const char *end, int base, uint64_t *value)
{
    auto result = std::from_chars(at, end, *value, base);
    return result.ec == std::errc() ? result.ptr : nullptr;
}

bool rpb_could_group_thousands(const char *at, const char *mark, const char *end)
{
    const char *first = mark;
    while (first > at && first[-1] >= '0' && first[-1] <= '9')
        first--;
    return end - mark == 4 && mark > first && mark - first <= 3 && *first != '0';
}

char *rpb_print_unsigned(char *out, uint64_t value)
{
    return std::to_chars(out, out + RPB_NUMBER_ROOM, value).ptr;
}

char *rpb_print_float(char *out, float value)
{
    if (std::fabs(value) >= 1e-5f && std::fabs(value) < 1e9f)
        return std::to_chars(out, out + RPB_NUMBER_ROOM, value, std::chars_format::fixed).ptr;
    // "-0" would read as a whole number.
    if (value == 0) return print_word(out, std::signbit(value) ? "-0.0" : "0");
    if (std::isinf(value)) return print_word(out, value < 0 ? "-1e999" : "1e999");
    return std::isnan(value) ? print_word(out, "null") : print_scientific(out, value);
}

char *rpb_print_fixed(char *out, double value)
{
    double rounded = std::round(value * 1e4) / 1e4 + 0.0; // Never -0.
    return std::to_chars(out, out + RPB_NUMBER_ROOM, rounded, std::chars_format::fixed).ptr;
}
