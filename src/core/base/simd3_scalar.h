// Three doubles in plain C: the twin that every other rpb_d3 must match to the bit.
#pragma once

#include "core/base/compiler.h"
#include "core/base/vector.h"

typedef rpb_dvec rpb_d3;

RPB_INLINE rpb_d3 rpb_d3_widen(rpb_f4 v)
{
    float f[4];
    rpb_f4_store(f, v);
    return (rpb_d3){f[0], f[1], f[2]};
}

RPB_INLINE rpb_f4 rpb_d3_narrow(rpb_d3 v)
{
    rpb_vec3 f = rpb_narrow(v);
    return rpb_f4_set(f.x, f.y, f.z, 0);
}

RPB_INLINE rpb_d3 rpb_d3_load(const double from[4])
{
    return (rpb_d3){from[0], from[1], from[2]};
}

RPB_INLINE void rpb_d3_store(double to[4], rpb_d3 v)
{
    to[0] = v.x;
    to[1] = v.y;
    to[2] = v.z;
    to[3] = 0;
}

RPB_INLINE rpb_d3 rpb_d3_add(rpb_d3 a, rpb_d3 b)
{
    return rpb_add(a, b);
}

RPB_INLINE rpb_d3 rpb_d3_sub(rpb_d3 a, rpb_d3 b)
{
    return rpb_sub(a, b);
}

RPB_INLINE rpb_d3 rpb_d3_scale(rpb_d3 v, double factor)
{
    return rpb_scale(v, factor);
}

RPB_INLINE rpb_d3 rpb_d3_splat(double value)
{
    return (rpb_d3){value, value, value};
}

RPB_INLINE rpb_d3 rpb_d3_mul(rpb_d3 a, rpb_d3 b)
{
    return (rpb_d3){a.x * b.x, a.y * b.y, a.z * b.z};
}

RPB_INLINE rpb_d3 rpb_d3_div(rpb_d3 a, rpb_d3 b)
{
    return (rpb_d3){a.x / b.x, a.y / b.y, a.z / b.z};
}

// These two give `b` if either is NaN.
RPB_INLINE rpb_d3 rpb_d3_min(rpb_d3 a, rpb_d3 b)
{
    return (rpb_d3){rpb_min(a.x, b.x), rpb_min(a.y, b.y), rpb_min(a.z, b.z)};
}

RPB_INLINE rpb_d3 rpb_d3_max(rpb_d3 a, rpb_d3 b)
{
    return (rpb_d3){rpb_max(a.x, b.x), rpb_max(a.y, b.y), rpb_max(a.z, b.z)};
}

// A bit for each of the three lanes, which is clear if either is NaN.
RPB_INLINE uint32_t rpb_d3_at_most(rpb_d3 a, rpb_d3 b)
{
    return (uint32_t)((a.x <= b.x) | (a.y <= b.y) << 1 | (a.z <= b.z) << 2);
}

RPB_INLINE rpb_dvec rpb_d3_unpack(rpb_d3 v)
{
    return v;
}

RPB_INLINE rpb_d3 rpb_d3_pack(rpb_dvec v)
{
    return v;
}

RPB_INLINE rpb_d3 rpb_d3_abs(rpb_d3 v)
{
    return rpb_abs(v);
}

RPB_INLINE double rpb_d3_sum(rpb_d3 v)
{
    return v.x + v.y + v.z;
}

RPB_INLINE double rpb_d3_dot(rpb_d3 a, rpb_d3 b)
{
    return rpb_dot(a, b);
}

RPB_INLINE rpb_d3 rpb_d3_cross(rpb_d3 a, rpb_d3 b)
{
    return rpb_cross(a, b);
}

RPB_INLINE rpb_d3 rpb_d3_combine(const rpb_d3 columns[3], rpb_d3 weights)
{
    return rpb_apply(&(rpb_dmat){columns[0], columns[1], columns[2]}, weights);
}
