// Sums and products of floats with no rounding at all, for the rare cases that doubles cannot
// decide. A value may be any polynomial in finite floats up to the sixth degree.
#ifndef RPB_BASE_EXACT_H
#define RPB_BASE_EXACT_H

#include "base/vector.h"

// A float spans 277 bits from its smallest to its largest; six of those, and some for carries.
enum { RPB_EXACT_DIGITS = 60 };

// The sum of digits[i] * 2^(32 * (exponent + i)), with a sign. Zero has no digits.
typedef struct rpb_exact {
    int sign; // -1, 0 or 1
    int exponent;
    int count;
    uint32_t digits[RPB_EXACT_DIGITS];
} rpb_exact;

typedef struct rpb_exact_vec {
    rpb_exact axis[3];
} rpb_exact_vec;

// In all of these, the result must not be one of the operands.
void rpb_exact_set(rpb_exact *result, float value);
void rpb_exact_add(rpb_exact *result, const rpb_exact *a, const rpb_exact *b);
void rpb_exact_sub(rpb_exact *result, const rpb_exact *a, const rpb_exact *b);
void rpb_exact_mul(rpb_exact *result, const rpb_exact *a, const rpb_exact *b);

// Within two units in the last place, and zero only if the value is.
double rpb_exact_round(const rpb_exact *value);

void rpb_exact_vec_set(rpb_exact_vec *result, rpb_vec3 value);
void rpb_exact_vec_sub(rpb_exact_vec *result, const rpb_exact_vec *a, const rpb_exact_vec *b);
void rpb_exact_cross(rpb_exact_vec *result, const rpb_exact_vec *a, const rpb_exact_vec *b);
void rpb_exact_dot(rpb_exact *result, const rpb_exact_vec *a, const rpb_exact_vec *b);
rpb_dvec rpb_exact_vec_round(const rpb_exact_vec *value);

// The sign of the volume that b - a, c - a and d - a span: 1 if d lies on the side from which
// a, b, c run counter-clockwise, and 0 if all four lie in a plane.
int rpb_orientation(rpb_vec3 a, rpb_vec3 b, rpb_vec3 c, rpb_vec3 d);

// (b - a) x (c - a), however thin the triangle, and zero only if it has no area. The first is good
// to 40 bits, and the second, which is slower, to the last two.
rpb_dvec rpb_triangle_normal(rpb_vec3 a, rpb_vec3 b, rpb_vec3 c);
rpb_dvec rpb_triangle_normal_exactly(rpb_vec3 a, rpb_vec3 b, rpb_vec3 c);

#endif
