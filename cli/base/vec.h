// Arithmetic on the library's vectors, which its headers leave to their users.
#pragma once

#include "rayprobe/transform.h"

#include <math.h>

static inline double lesser(double a, double b)
{
    return a < b ? a : b;
}

static inline double greater(double a, double b)
{
    return a > b ? a : b;
}

static inline rpb_dvec widen(rpb_vec3 v)
{
    return (rpb_dvec){v.x, v.y, v.z};
}

static inline rpb_vec3 nearest_floats(rpb_dvec v)
{
    return (rpb_vec3){(float)v.x, (float)v.y, (float)v.z};
}

static inline rpb_dvec vec_add(rpb_dvec a, rpb_dvec b)
{
    return (rpb_dvec){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline rpb_dvec vec_sub(rpb_dvec a, rpb_dvec b)
{
    return (rpb_dvec){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline rpb_dvec vec_scale(rpb_dvec v, double factor)
{
    return (rpb_dvec){v.x * factor, v.y * factor, v.z * factor};
}

static inline double vec_dot(rpb_dvec a, rpb_dvec b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline double vec_length(rpb_dvec v)
{
    return sqrt(vec_dot(v, v));
}

static inline rpb_dvec vec_unit(rpb_dvec v)
{
    return vec_scale(v, 1 / vec_length(v));
}

static inline rpb_dvec vec_along(rpb_dvec origin, rpb_dvec direction, double t)
{
    return vec_add(origin, vec_scale(direction, t));
}

static inline rpb_dvec vec_cross(rpb_dvec a, rpb_dvec b)
{
    return (rpb_dvec){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline bool vec_is_finite(rpb_vec3 v)
{
    return isfinite(v.x) && isfinite(v.y) && isfinite(v.z);
}

static inline double vec_axis(rpb_dvec v, int axis)
{
    return axis == 0 ? v.x : axis == 1 ? v.y : v.z;
}

// The largest magnitude of a component.
static inline double vec_largest(rpb_dvec v)
{
    return greater(greater(fabs(v.x), fabs(v.y)), fabs(v.z));
}

// From here out, floats are a thousandth of a unit apart, or more.
static inline bool is_far(rpb_dvec position)
{
    return vec_largest(position) >= 8192;
}
