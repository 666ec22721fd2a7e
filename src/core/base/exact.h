// Vectors with no rounding at all, for the cases that doubles cannot decide. A value may be any
// polynomial in finite floats up to the fourth degree, and a dot product up to the sixth.
#pragma once

#include "core/base/vector.h"

// A float spans 277 bits from its smallest to its largest; four of those, and some for carries.
enum { RPB_EXACT_DIGIT_BITS = 28, RPB_EXACT_DIGITS = 48 };

// The sum of digits[i] * 2^(28 * (exponent + i)), for digits of either sign and at most 2^27. The
// axes share their exponent and count, so that each loop over digits serves all three.
typedef struct rpb_exact_vec {
    int exponent, count;
    int32_t digits[RPB_EXACT_DIGITS][3];
} rpb_exact_vec;

// Adds up to five terms. Each of their components is a float or the product of two.
void rpb_exact_sum(rpb_exact_vec *result, const rpb_dvec *terms, size_t count);

// The result may be one of the operands.
void rpb_exact_sub(rpb_exact_vec *result, const rpb_exact_vec *a, const rpb_exact_vec *b);
void rpb_exact_cross(rpb_exact_vec *result, const rpb_exact_vec *a, const rpb_exact_vec *b);

// These two round to within two units in the last place, and to zero only if the value is.
double rpb_exact_dot(const rpb_exact_vec *a, const rpb_exact_vec *b);
rpb_dvec rpb_exact_round(const rpb_exact_vec *value);

// The sign of the volume that b - a, c - a and d - a span: 1 if d lies on the side from which
// a, b, c run counter-clockwise, and 0 if all four lie in a plane.
int rpb_orientation(rpb_vec3 a, rpb_vec3 b, rpb_vec3 c, rpb_vec3 d);

// (b - a) x (c - a), however thin the triangle, and zero only if it has no area. The first is good
// to 40 bits, and the second, which is slower, to the last two.
rpb_dvec rpb_triangle_normal(rpb_vec3 a, rpb_vec3 b, rpb_vec3 c);
rpb_dvec rpb_triangle_normal_exactly(rpb_vec3 a, rpb_vec3 b, rpb_vec3 c);
