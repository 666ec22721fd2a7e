// Double-precision vectors, in which everything that reaches a result is worked out.
#pragma once

#include "rayprobe/transform.h"

#include <float.h>
#include <math.h>
#include <string.h>

// MinGW's own sqrt, which an unoptimised build would call, rounds twice by way of the x87 unit.
#ifdef __MINGW32__
#define sqrt(value) __builtin_sqrt(value)
#endif

#define RPB_HALF_TURN 3.14159265358979323846
#define RPB_RADIANS_A_DEGREE (RPB_HALF_TURN / 180)

// These return `b` if either is NaN, as the processor's own instructions do.
static inline double rpb_min(double a, double b)
{
    return a < b ? a : b;
}

static inline double rpb_max(double a, double b)
{
    return a > b ? a : b;
}

// 2^exponent, for an exponent from -1022 to 1023.
static inline double rpb_power_of_two(int exponent)
{
    uint64_t bits = (uint64_t)(exponent + 1023) << 52;
    double power;
    memcpy(&power, &bits, sizeof power);
    return power;
}

// The power of two that is at most a value's magnitude and more than half of it.
static inline int rpb_exponent_of(double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return (int)(bits >> 52 & 0x7FF) - 1023;
}

// Rounds to a float on the side of `limit`, which is INFINITY or -INFINITY.
static inline float rpb_round_towards(double value, float limit)
{
    float rounded = (float)value;
    return (limit > 0 ? rounded < value : rounded > value) ? nextafterf(rounded, limit) : rounded;
}

// Rounds to a float, with the largest one for whatever lies beyond it.
static inline float rpb_saturate(double value)
{
    return (float)rpb_max(rpb_min(value, FLT_MAX), -FLT_MAX) + 0.0f;
}

static inline rpb_dvec rpb_widen(rpb_vec3 v)
{
    return (rpb_dvec){v.x, v.y, v.z};
}

// Rounds to floats. Adding zero turns -0 into 0, so that results print plainly.
static inline rpb_vec3 rpb_narrow(rpb_dvec v)
{
    return (rpb_vec3){(float)v.x + 0.0f, (float)v.y + 0.0f, (float)v.z + 0.0f};
}

static inline rpb_dvec rpb_add(rpb_dvec a, rpb_dvec b)
{
    return (rpb_dvec){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline rpb_dvec rpb_sub(rpb_dvec a, rpb_dvec b)
{
    return (rpb_dvec){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline rpb_dvec rpb_scale(rpb_dvec v, double factor)
{
    return (rpb_dvec){v.x * factor, v.y * factor, v.z * factor};
}

static inline rpb_dvec rpb_divide(rpb_dvec v, double divisor)
{
    return (rpb_dvec){v.x / divisor, v.y / divisor, v.z / divisor};
}

static inline rpb_dvec rpb_along(rpb_dvec origin, rpb_dvec direction, double t)
{
    return rpb_add(origin, rpb_scale(direction, t));
}

static inline double rpb_dot(rpb_dvec a, rpb_dvec b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline rpb_dvec rpb_cross(rpb_dvec a, rpb_dvec b)
{
    return (rpb_dvec){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline double rpb_length(rpb_dvec v)
{
    return sqrt(rpb_dot(v, v));
}

// `v` must not be zero.
static inline rpb_dvec rpb_normalize(rpb_dvec v)
{
    return rpb_scale(v, 1 / rpb_length(v));
}

static inline rpb_dvec rpb_abs(rpb_dvec v)
{
    return (rpb_dvec){fabs(v.x), fabs(v.y), fabs(v.z)};
}

// The largest magnitude of a component.
static inline double rpb_largest(rpb_dvec v)
{
    return rpb_max(rpb_max(fabs(v.x), fabs(v.y)), fabs(v.z));
}

static inline rpb_dvec rpb_normalize_or_zero(rpb_dvec v)
{
    return rpb_largest(v) > 0 ? rpb_normalize(v) : v;
}

// Scales by a power of two, which loses nothing, so that the largest component is between 1 and 2.
static inline rpb_dvec rpb_rescale(rpb_dvec v)
{
    return rpb_scale(v, rpb_power_of_two(-rpb_exponent_of(rpb_largest(v))));
}

// Whether rpb_rescale can take a vector, which is then neither zero nor lost to overflow.
static inline bool rpb_has_direction(rpb_dvec v)
{
    double size = fabs(v.x) + fabs(v.y) + fabs(v.z);
    return size > 0 && size < 0x1p1023;
}

static inline double rpb_axis_of(rpb_dvec v, int axis)
{
    return axis == 0 ? v.x : axis == 1 ? v.y : v.z;
}

static inline bool rpb_vec3_is_finite(rpb_vec3 v)
{
    return isfinite(v.x) && isfinite(v.y) && isfinite(v.z);
}

static inline bool rpb_vec3_equal(rpb_vec3 a, rpb_vec3 b)
{
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

static inline bool rpb_transforms_equal(const rpb_transform *a, const rpb_transform *b)
{
    return rpb_vec3_equal(a->position, b->position) && rpb_vec3_equal(a->x, b->x) &&
           rpb_vec3_equal(a->y, b->y) && rpb_vec3_equal(a->z, b->z);
}

static inline bool rpb_is_translation(const rpb_transform *t)
{
    return rpb_vec3_equal(t->x, (rpb_vec3){1, 0, 0}) && rpb_vec3_equal(t->y, (rpb_vec3){0, 1, 0}) &&
           rpb_vec3_equal(t->z, (rpb_vec3){0, 0, 1});
}

static inline bool rpb_transform_is_finite(const rpb_transform *t)
{
    // Floats cannot overflow a sum in double precision, and NaN or infinity spoils it.
    rpb_dvec sum = rpb_add(rpb_add(rpb_widen(t->x), rpb_widen(t->y)),
                           rpb_add(rpb_widen(t->z), rpb_widen(t->position)));
    return isfinite(sum.x + sum.y + sum.z);
}

// For a transform in a description, where all zeros means that it was never set.
static inline rpb_status rpb_transform_check(const rpb_transform *t)
{
    if (!rpb_transform_is_finite(t)) return RPB_ERROR_NOT_FINITE;
    double size = rpb_largest(rpb_widen(t->x)) + rpb_largest(rpb_widen(t->y)) +
                  rpb_largest(rpb_widen(t->z)) + rpb_largest(rpb_widen(t->position));
    return size > 0 ? RPB_OK : RPB_ERROR_ZERO_TRANSFORM;
}

// A 3 x 3 matrix, by columns.
typedef struct rpb_dmat {
    rpb_dvec x, y, z;
} rpb_dmat;

static inline rpb_dmat rpb_linear_part(const rpb_transform *transform)
{
    return (rpb_dmat){rpb_widen(transform->x), rpb_widen(transform->y), rpb_widen(transform->z)};
}

static inline rpb_dvec rpb_apply(const rpb_dmat *m, rpb_dvec v)
{
    return rpb_along(rpb_along(rpb_scale(m->x, v.x), m->y, v.y), m->z, v.z);
}

static inline rpb_dvec rpb_apply_transposed(const rpb_dmat *m, rpb_dvec v)
{
    return (rpb_dvec){rpb_dot(m->x, v), rpb_dot(m->y, v), rpb_dot(m->z, v)};
}

static inline rpb_dmat rpb_abs_matrix(const rpb_dmat *m)
{
    return (rpb_dmat){rpb_abs(m->x), rpb_abs(m->y), rpb_abs(m->z)};
}

static inline rpb_dvec rpb_row_lengths(const rpb_dmat *m)
{
    return (rpb_dvec){rpb_length((rpb_dvec){m->x.x, m->y.x, m->z.x}),
                      rpb_length((rpb_dvec){m->x.y, m->y.y, m->z.y}),
                      rpb_length((rpb_dvec){m->x.z, m->y.z, m->z.z})};
}

// The transposed inverse times the determinant: it carries normals, and needs no division.
static inline rpb_dmat rpb_cofactors(const rpb_dmat *m)
{
    return (rpb_dmat){rpb_cross(m->y, m->z), rpb_cross(m->z, m->x), rpb_cross(m->x, m->y)};
}

// The rows of a matrix's inverse.
static inline rpb_dmat rpb_inverse_rows(const rpb_dmat *cofactors, double determinant)
{
    double factor = 1 / determinant;
    return (rpb_dmat){rpb_scale(cofactors->x, factor), rpb_scale(cofactors->y, factor),
                      rpb_scale(cofactors->z, factor)};
}

// The scale of a matrix that only turns, mirrors and scales evenly, to within a float's rounding;
// otherwise 0.
static inline double rpb_even_scale(const rpb_dmat *m)
{
    double x = rpb_dot(m->x, m->x), y = rpb_dot(m->y, m->y), z = rpb_dot(m->z, m->z);
    double least = rpb_min(rpb_min(x, y), z), most = rpb_max(rpb_max(x, y), z);
    double skew =
        rpb_largest((rpb_dvec){rpb_dot(m->x, m->y), rpb_dot(m->y, m->z), rpb_dot(m->z, m->x)});
    return rpb_max(most - least, skew) <= 0x1p-20 * least ? sqrt(least) : 0;
}

static inline rpb_bounds rpb_empty_bounds(void)
{
    return (rpb_bounds){{FLT_MAX, FLT_MAX, FLT_MAX}, {-FLT_MAX, -FLT_MAX, -FLT_MAX}};
}

static inline void rpb_bounds_include(rpb_bounds *bounds, rpb_vec3 p)
{
    rpb_vec3 min = bounds->min, max = bounds->max;
    bounds->min =
        (rpb_vec3){p.x < min.x ? p.x : min.x, p.y < min.y ? p.y : min.y, p.z < min.z ? p.z : min.z};
    bounds->max =
        (rpb_vec3){p.x > max.x ? p.x : max.x, p.y > max.y ? p.y : max.y, p.z > max.z ? p.z : max.z};
}
