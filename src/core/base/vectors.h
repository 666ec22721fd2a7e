// Eight vectors side by side, in floats, for the tests that pick candidates.
#pragma once

#include "core/base/simd.h"

typedef struct vectors {
    rpb_f8 x, y, z;
} vectors;

RPB_INLINE vectors vectors_load(const float *x, const float *y, const float *z)
{
    return (vectors){rpb_f8_load(x), rpb_f8_load(y), rpb_f8_load(z)};
}

RPB_INLINE vectors vectors_splat(float x, float y, float z)
{
    return (vectors){rpb_f8_splat(x), rpb_f8_splat(y), rpb_f8_splat(z)};
}

RPB_INLINE vectors vectors_sub(vectors a, vectors b)
{
    return (vectors){rpb_f8_sub(a.x, b.x), rpb_f8_sub(a.y, b.y), rpb_f8_sub(a.z, b.z)};
}

RPB_INLINE vectors vectors_abs(vectors v)
{
    return (vectors){rpb_f8_abs(v.x), rpb_f8_abs(v.y), rpb_f8_abs(v.z)};
}

RPB_INLINE rpb_f8 vectors_largest(vectors v)
{
    return rpb_f8_largest(v.x, v.y, v.z);
}

RPB_INLINE rpb_f8 vectors_dot(vectors a, vectors b)
{
    return rpb_f8_mul_add(a.x, b.x, rpb_f8_mul_add(a.y, b.y, rpb_f8_mul(a.z, b.z)));
}

RPB_INLINE vectors vectors_cross(vectors a, vectors b)
{
    return (vectors){rpb_f8_mul_sub(a.y, b.z, rpb_f8_mul(a.z, b.y)),
                     rpb_f8_mul_sub(a.z, b.x, rpb_f8_mul(a.x, b.z)),
                     rpb_f8_mul_sub(a.x, b.y, rpb_f8_mul(a.y, b.x))};
}

RPB_INLINE vectors vectors_from(const float v[3])
{
    return vectors_splat(v[0], v[1], v[2]);
}

RPB_INLINE rpb_f8 vectors_part(vectors v, int axis)
{
    return axis == 0 ? v.x : axis == 1 ? v.y : v.z;
}

RPB_INLINE vectors vectors_along(vectors from, vectors way, rpb_f8 t)
{
    return (vectors){rpb_f8_mul_add(way.x, t, from.x), rpb_f8_mul_add(way.y, t, from.y),
                     rpb_f8_mul_add(way.z, t, from.z)};
}

RPB_INLINE vectors vectors_add(vectors a, vectors b)
{
    return (vectors){rpb_f8_add(a.x, b.x), rpb_f8_add(a.y, b.y), rpb_f8_add(a.z, b.z)};
}

RPB_INLINE vectors vectors_scale(vectors v, rpb_f8 factor)
{
    return (vectors){rpb_f8_mul(v.x, factor), rpb_f8_mul(v.y, factor), rpb_f8_mul(v.z, factor)};
}

// A 3 x 3 matrix times a vector.
RPB_INLINE vectors vectors_combine(const vectors columns[3], vectors weights)
{
    vectors x = vectors_scale(columns[0], weights.x);
    return vectors_along(vectors_along(x, columns[1], weights.y), columns[2], weights.z);
}
