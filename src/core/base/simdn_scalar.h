// A double for each of RPB_DN_LANES rays, in plain C: the twin that every other rpb_dn must match
// to the bit in each lane.
#pragma once

#include "core/base/compiler.h"
#include "core/base/vector.h"

enum { RPB_DN_LANES = 1 };

typedef double rpb_dn;

RPB_INLINE rpb_dn rpb_dn_load(const double *from)
{
    return *from;
}

RPB_INLINE void rpb_dn_store(double *to, rpb_dn v)
{
    *to = v;
}

RPB_INLINE rpb_dn rpb_dn_widen(const float *from)
{
    return *from;
}

RPB_INLINE void rpb_dn_narrow(float *to, rpb_dn v)
{
    *to = (float)v;
}

// To the nearest float.
RPB_INLINE rpb_dn rpb_dn_round(rpb_dn v)
{
    return (float)v;
}

RPB_INLINE rpb_dn rpb_dn_splat(double value)
{
    return value;
}

RPB_INLINE rpb_dn rpb_dn_add(rpb_dn a, rpb_dn b)
{
    return a + b;
}

RPB_INLINE rpb_dn rpb_dn_sub(rpb_dn a, rpb_dn b)
{
    return a - b;
}

RPB_INLINE rpb_dn rpb_dn_mul(rpb_dn a, rpb_dn b)
{
    return a * b;
}

RPB_INLINE rpb_dn rpb_dn_div(rpb_dn a, rpb_dn b)
{
    return a / b;
}

RPB_INLINE rpb_dn rpb_dn_sqrt(rpb_dn v)
{
    return sqrt(v);
}

// `b` if either is NaN.
RPB_INLINE rpb_dn rpb_dn_min(rpb_dn a, rpb_dn b)
{
    return rpb_min(a, b);
}

// These give a bit for each lane, which is clear if either is NaN.
RPB_INLINE uint32_t rpb_dn_less(rpb_dn a, rpb_dn b)
{
    return a < b;
}

RPB_INLINE uint32_t rpb_dn_at_most(rpb_dn a, rpb_dn b)
{
    return a <= b;
}

// `set` in the lanes that have a bit, and `clear` in the others. Higher bits are ignored.
RPB_INLINE rpb_dn rpb_dn_choose(uint32_t lanes, rpb_dn set, rpb_dn clear)
{
    return lanes & 1 ? set : clear;
}
