// Schoolbook arithmetic on 32-bit digits, and the predicates that fall back on it.
#include "base/exact.h"

#include <assert.h>
#include <string.h>

// Drops zero digits at both ends, which keeps everyday values one or two digits long.
static void trim(rpb_exact *value)
{
    while (value->count > 0 && value->digits[value->count - 1] == 0)
        value->count--;
    int zeros = 0;
    while (zeros < value->count && value->digits[zeros] == 0)
        zeros++;
    value->count -= zeros;
    value->exponent += zeros;
    for (int i = 0; zeros > 0 && i < value->count; i++)
        value->digits[i] = value->digits[i + zeros];
    if (value->count == 0) value->sign = value->exponent = 0;
}

void rpb_exact_set(rpb_exact *result, float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    uint32_t biased = bits >> 23 & 0xFF;
    uint64_t mantissa = (bits & 0x7FFFFF) | (biased ? 0x800000 : 0);

    // The mantissa's lowest bit is worth 2^(biased - 150), or 2^(shift - 5 * 32).
    uint32_t shift = (biased ? biased : 1) + 10;
    mantissa <<= shift % 32;
    result->sign = bits >> 31 ? -1 : 1;
    result->exponent = (int)(shift / 32) - 5;
    result->count = 2;
    result->digits[0] = (uint32_t)mantissa;
    result->digits[1] = (uint32_t)(mantissa >> 32);
    trim(result);
}

static int64_t digit_at(const rpb_exact *value, int exponent)
{
    int i = exponent - value->exponent;
    return i >= 0 && i < value->count ? value->digits[i] : 0;
}

// Adds with signed carries. A negative sum comes out in two's complement, and is then negated.
static void add_signed(rpb_exact *result, const rpb_exact *a, const rpb_exact *b, int b_sign)
{
    const rpb_exact *first = a->count ? a : b, *second = b->count ? b : a;
    int low = first->exponent < second->exponent ? first->exponent : second->exponent;
    int first_end = first->exponent + first->count, second_end = second->exponent + second->count;
    int count = (first_end > second_end ? first_end : second_end) + 1 - low;
    assert(count <= RPB_EXACT_DIGITS);

    int64_t carry = 0;
    for (int i = 0; i < count; i++) {
        carry += a->sign * digit_at(a, low + i) + b_sign * digit_at(b, low + i);
        result->digits[i] = (uint32_t)carry;
        carry = (carry - result->digits[i]) / ((int64_t)1 << 32);
    }
    result->sign = carry < 0 ? -1 : 1;
    uint64_t negated = 1;
    for (int i = 0; carry < 0 && i < count; i++) {
        negated += (uint32_t)~result->digits[i];
        result->digits[i] = (uint32_t)negated;
        negated >>= 32;
    }
    result->exponent = low;
    result->count = count;
    trim(result);
}

void rpb_exact_add(rpb_exact *result, const rpb_exact *a, const rpb_exact *b)
{
    add_signed(result, a, b, b->sign);
}

void rpb_exact_sub(rpb_exact *result, const rpb_exact *a, const rpb_exact *b)
{
    add_signed(result, a, b, -b->sign);
}

void rpb_exact_mul(rpb_exact *result, const rpb_exact *a, const rpb_exact *b)
{
    result->sign = a->sign * b->sign;
    result->exponent = a->exponent + b->exponent;
    result->count = result->sign ? a->count + b->count : 0;
    assert(result->count <= RPB_EXACT_DIGITS);
    for (int i = 0; result->sign && i < a->count; i++) {
        uint64_t carry = 0;
        for (int j = 0; j < b->count; j++) {
            carry += (uint64_t)a->digits[i] * b->digits[j] + (i > 0 ? result->digits[i + j] : 0);
            result->digits[i + j] = (uint32_t)carry;
            carry >>= 32;
        }
        result->digits[i + b->count] = (uint32_t)carry;
    }
    trim(result);
}

double rpb_exact_round(const rpb_exact *value)
{
    int lowest = value->count > 3 ? value->count - 3 : 0;
    double sum = 0;
    for (int i = value->count - 1; i >= lowest; i--)
        sum = sum * 0x1p32 + value->digits[i];
    return value->sign * sum * rpb_power_of_two(32 * (value->exponent + lowest));
}

void rpb_exact_vec_set(rpb_exact_vec *result, rpb_vec3 value)
{
    rpb_exact_set(&result->axis[0], value.x);
    rpb_exact_set(&result->axis[1], value.y);
    rpb_exact_set(&result->axis[2], value.z);
}

void rpb_exact_vec_sub(rpb_exact_vec *result, const rpb_exact_vec *a, const rpb_exact_vec *b)
{
    for (int k = 0; k < 3; k++)
        rpb_exact_sub(&result->axis[k], &a->axis[k], &b->axis[k]);
}

void rpb_exact_cross(rpb_exact_vec *result, const rpb_exact_vec *a, const rpb_exact_vec *b)
{
    for (int k = 0; k < 3; k++) {
        rpb_exact plus, minus;
        rpb_exact_mul(&plus, &a->axis[(k + 1) % 3], &b->axis[(k + 2) % 3]);
        rpb_exact_mul(&minus, &a->axis[(k + 2) % 3], &b->axis[(k + 1) % 3]);
        rpb_exact_sub(&result->axis[k], &plus, &minus);
    }
}

void rpb_exact_dot(rpb_exact *result, const rpb_exact_vec *a, const rpb_exact_vec *b)
{
    rpb_exact terms[3], partial;
    for (int k = 0; k < 3; k++)
        rpb_exact_mul(&terms[k], &a->axis[k], &b->axis[k]);
    rpb_exact_add(&partial, &terms[0], &terms[1]);
    rpb_exact_add(result, &partial, &terms[2]);
}

rpb_dvec rpb_exact_vec_round(const rpb_exact_vec *value)
{
    return (rpb_dvec){rpb_exact_round(&value->axis[0]), rpb_exact_round(&value->axis[1]),
                      rpb_exact_round(&value->axis[2])};
}

static void exact_difference(rpb_exact_vec *result, rpb_vec3 a, rpb_vec3 b)
{
    rpb_exact_vec exact_a, exact_b;
    rpb_exact_vec_set(&exact_a, a);
    rpb_exact_vec_set(&exact_b, b);
    rpb_exact_vec_sub(result, &exact_a, &exact_b);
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
    rpb_exact exact_volume;
    exact_normal(&normal, a, b, c);
    exact_difference(&offset, d, a);
    rpb_exact_dot(&exact_volume, &normal, &offset);
    return exact_volume.sign;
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
    return rpb_exact_vec_round(&exact);
}
