// Schoolbook arithmetic on signed digits, and the predicates that fall back on it. Products of
// digits add up in 64-bit columns, which are carried once at the end.
#include "core/base/exact.h"

#include "core/base/compiler.h"

#include <assert.h>
#include <string.h>

enum { BITS = RPB_EXACT_DIGIT_BITS, MOST_TERMS = 5, MOST_COLUMNS = 2 * RPB_EXACT_DIGITS };

// A multiple of both sizes of digit that lies below every bit, so that divisions round down.
enum { LOWEST_BIT = -5 * BITS * 8 };

// Adds a carry to a column, and splits the sum into a digit and the next carry.
static int32_t split_digit(int64_t column, int64_t *carry)
{
    int64_t sum = column + *carry;
    *carry = (sum + (1 << (BITS - 1))) >> BITS;
    return (int32_t)(sum - *carry * (1 << BITS));
}

// Turns columns, of which the last is only for the carry, into digits.
static void carry_into(rpb_exact_vec *result, int64_t (*columns)[3], int exponent, int count)
{
    assert(count <= RPB_EXACT_DIGITS);
    int64_t carries[3] = {0, 0, 0};
    result->exponent = exponent;
    result->count = 0;
    for (int i = 0; i < count; i++) {
        int32_t *digits = result->digits[i];
        RPB_UNROLL
        for (int k = 0; k < 3; k++)
            digits[k] = split_digit(columns[i][k], &carries[k]);
        result->count = digits[0] | digits[1] | digits[2] ? i + 1 : result->count;
    }
}

// A double as an odd integer, or zero, times 2^(LOWEST_BIT + low). It is below 2^(LOWEST_BIT +
// high).
typedef struct binary {
    int64_t integer;
    int low, high;
} binary;

static binary binary_of(double value)
{
    uint64_t bits, lead = (uint64_t)1 << 52;
    memcpy(&bits, &value, sizeof bits);
    int zeros = (int)rpb_lowest_bit(bits | lead), high = rpb_exponent_of(value) + 1 - LOWEST_BIT;
    int64_t size = (int64_t)(((bits & (lead - 1)) | lead) >> zeros);
    return (binary){size * ((value > 0) - (value < 0)), high - 53 + zeros, high};
}

void rpb_exact_sum(rpb_exact_vec *result, const rpb_dvec *terms, size_t count)
{
    assert(count <= MOST_TERMS);
    binary parts[MOST_TERMS][3];
    int low = -2 * LOWEST_BIT, high = 0;
    for (size_t i = 0; i < count; i++) {
        RPB_UNROLL
        for (int k = 0; k < 3; k++) {
            binary part = parts[i][k] = binary_of(rpb_axis_of(terms[i], k));
            low = part.integer && part.low < low ? part.low : low;
            high = part.high > high ? part.high : high;
        }
    }
    if (high < low) low = high = -LOWEST_BIT; // All are zero.

    int first = low / BITS, width = high / BITS - first + 2;
    int64_t columns[RPB_EXACT_DIGITS][3];
    memset(columns, 0, (size_t)width * sizeof *columns);
    for (size_t i = 0; i < count; i++) {
        RPB_UNROLL
        for (int k = 0; k < 3; k++) {
            binary part = parts[i][k];
            unsigned place = part.integer ? (unsigned)(part.low - first * BITS) : 0;
            int64_t unit = (int64_t)1 << place % BITS;
            columns[place / BITS][k] += (part.integer & ((1 << BITS) - 1)) * unit;
            columns[place / BITS + 1][k] += (part.integer >> BITS) * unit;
        }
    }
    carry_into(result, columns, first + LOWEST_BIT / BITS, width);
}

void rpb_exact_sub(rpb_exact_vec *result, const rpb_exact_vec *a, const rpb_exact_vec *b)
{
    int low = a->exponent < b->exponent ? a->exponent : b->exponent;
    int a_end = a->exponent + a->count, b_end = b->exponent + b->count;
    int width = (a_end > b_end ? a_end : b_end) - low + 1;
    int64_t columns[RPB_EXACT_DIGITS][3];
    memset(columns, 0, (size_t)width * sizeof *columns);
    for (int i = 0; i < a->count; i++)
        for (int k = 0; k < 3; k++)
            columns[a->exponent - low + i][k] = a->digits[i][k];
    for (int i = 0; i < b->count; i++)
        for (int k = 0; k < 3; k++)
            columns[b->exponent - low + i][k] -= b->digits[i][k];
    carry_into(result, columns, low, width);
}

void rpb_exact_cross(rpb_exact_vec *result, const rpb_exact_vec *a, const rpb_exact_vec *b)
{
    int width = a->count + b->count + 1;
    int64_t columns[RPB_EXACT_DIGITS][3];
    memset(columns, 0, (size_t)width * sizeof *columns);
    for (int i = 0; i < a->count; i++) {
        int64_t x = a->digits[i][0], y = a->digits[i][1], z = a->digits[i][2];
        for (int j = 0; j < b->count; j++) {
            columns[i + j][0] += y * b->digits[j][2] - z * b->digits[j][1];
            columns[i + j][1] += z * b->digits[j][0] - x * b->digits[j][2];
            columns[i + j][2] += x * b->digits[j][1] - y * b->digits[j][0];
        }
    }
    carry_into(result, columns, a->exponent + b->exponent, width);
}

// Rounds a number of `count` digits. Answers depend on every bit of the result, which is that of
// its magnitude's three highest words, in base 2^32, added up from the top.
static double round_digits(const int32_t *digits, size_t stride, int exponent, int count)
{
    while (count > 0 && digits[(size_t)(count - 1) * stride] == 0)
        count--;
    if (count <= 0) return 0;
    int64_t sign = digits[(size_t)(count - 1) * stride] < 0 ? -1 : 1, pending = 0;

    uint32_t words[MOST_COLUMNS + 4], *next = words + 2;
    words[0] = words[1] = 0;
    int start = BITS * exponent - LOWEST_BIT, filled = start % 32;
    for (int i = 0; i < count; i++) {
        pending += sign * digits[(size_t)i * stride] * ((int64_t)1 << filled);
        filled += BITS;
        *next = (uint32_t)pending;
        next += filled / 32;
        pending >>= filled & 32;
        filled %= 32;
    }
    for (*next = (uint32_t)pending; next > words + 2 && *next == 0;)
        next--;
    double sum = (next[0] * 0x1p32 + next[-1]) * 0x1p32 + next[-2];
    int lowest_word = start / 32 + (int)(next - words) - 4;
    return (double)sign * sum * rpb_power_of_two(32 * lowest_word + LOWEST_BIT);
}

double rpb_exact_dot(const rpb_exact_vec *a, const rpb_exact_vec *b)
{
    int width = a->count + b->count + 1;
    int64_t columns[MOST_COLUMNS], carry = 0;
    memset(columns, 0, (size_t)width * sizeof *columns);
    for (int i = 0; i < a->count; i++) {
        int64_t x = a->digits[i][0], y = a->digits[i][1], z = a->digits[i][2];
        for (int j = 0; j < b->count; j++)
            columns[i + j] += x * b->digits[j][0] + y * b->digits[j][1] + z * b->digits[j][2];
    }
    int32_t digits[MOST_COLUMNS];
    for (int i = 0; i < width; i++)
        digits[i] = split_digit(columns[i], &carry);
    return round_digits(digits, 1, a->exponent + b->exponent, width);
}

rpb_dvec rpb_exact_round(const rpb_exact_vec *value)
{
    double axes[3];
    for (int k = 0; k < 3; k++)
        axes[k] =
            round_digits((const int32_t *)value->digits + k, 3, value->exponent, value->count);
    return (rpb_dvec){axes[0], axes[1], axes[2]};
}

static void exact_difference(rpb_exact_vec *result, rpb_vec3 a, rpb_vec3 b)
{
    rpb_exact_sum(result, (const rpb_dvec[]){rpb_widen(a), rpb_scale(rpb_widen(b), -1)}, 2);
}

static void exact_normal(rpb_exact_vec *result, rpb_vec3 a, rpb_vec3 b, rpb_vec3 c)
{
    rpb_exact_vec ab, ac;
    exact_difference(&ab, b, a);
    exact_difference(&ac, c, a);
    rpb_exact_cross(result, &ab, &ac);
}

// The sum of the magnitudes of a cross product's terms, which bounds its rounding error.
static rpb_dvec cross_magnitude(rpb_dvec a, rpb_dvec b)
{
    a = rpb_abs(a);
    b = rpb_abs(b);
    return (rpb_dvec){a.y * b.z + a.z * b.y, a.z * b.x + a.x * b.z, a.x * b.y + a.y * b.x};
}

// The error bound is that of Shewchuk 1997, "Adaptive Precision Floating-Point Arithmetic and Fast
// Robust Geometric Predicates", rounded up.
int rpb_orientation(rpb_vec3 a, rpb_vec3 b, rpb_vec3 c, rpb_vec3 d)
{
    rpb_dvec ab = rpb_sub(rpb_widen(b), rpb_widen(a)), ac = rpb_sub(rpb_widen(c), rpb_widen(a));
    rpb_dvec ad = rpb_sub(rpb_widen(d), rpb_widen(a));
    double volume = rpb_dot(rpb_cross(ab, ac), ad);
    if (fabs(volume) >= 0x1p-49 * rpb_dot(cross_magnitude(ab, ac), rpb_abs(ad)))
        return (volume > 0) - (volume < 0);

    rpb_exact_vec normal, offset;
    exact_normal(&normal, a, b, c);
    exact_difference(&offset, d, a);
    volume = rpb_exact_dot(&normal, &offset);
    return (volume > 0) - (volume < 0);
}

rpb_dvec rpb_triangle_normal(rpb_vec3 a, rpb_vec3 b, rpb_vec3 c)
{
    rpb_dvec ab = rpb_sub(rpb_widen(b), rpb_widen(a)), ac = rpb_sub(rpb_widen(c), rpb_widen(a));
    rpb_dvec normal = rpb_cross(ab, ac);
    if (rpb_largest(normal) >= 0x1p-10 * rpb_largest(cross_magnitude(ab, ac))) return normal;
    return rpb_triangle_normal_exactly(a, b, c);
}

rpb_dvec rpb_triangle_normal_exactly(rpb_vec3 a, rpb_vec3 b, rpb_vec3 c)
{
    rpb_exact_vec exact;
    exact_normal(&exact, a, b, c);
    return rpb_exact_round(&exact);
}
