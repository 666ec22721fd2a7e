// Two doubles, in SSE2 or in plain C. Like rpb_d3 they reach results, so they never fuse or
// reorder.
#pragma once

#include "core/base/simd.h"

#if !defined(RPB_SIMD_SCALAR) && (defined(__SSE2__) || defined(_M_X64))
typedef __m128d rpb_d2;

RPB_INLINE rpb_d2 rpb_d2_widen(const void *floats)
{
    double both;
    memcpy(&both, floats, sizeof both);
    return _mm_cvtps_pd(_mm_castpd_ps(_mm_set_sd(both)));
}

RPB_INLINE rpb_d2 rpb_d2_splat(double value)
{
    return _mm_set1_pd(value);
}

RPB_INLINE rpb_f4 rpb_d2_narrow(rpb_d2 low, rpb_d2 high)
{
    return _mm_movelh_ps(_mm_cvtpd_ps(low), _mm_cvtpd_ps(high));
}

RPB_INLINE rpb_d2 rpb_d2_add(rpb_d2 a, rpb_d2 b)
{
    return _mm_add_pd(a, b);
}

RPB_INLINE rpb_d2 rpb_d2_sub(rpb_d2 a, rpb_d2 b)
{
    return _mm_sub_pd(a, b);
}

RPB_INLINE rpb_d2 rpb_d2_mul(rpb_d2 a, rpb_d2 b)
{
    return _mm_mul_pd(a, b);
}

RPB_INLINE rpb_d2 rpb_d2_div(rpb_d2 a, rpb_d2 b)
{
    return _mm_div_pd(a, b);
}

RPB_INLINE rpb_d2 rpb_d2_firsts(rpb_d2 a, rpb_d2 b)
{
    return _mm_unpacklo_pd(a, b);
}

RPB_INLINE rpb_d2 rpb_d2_seconds(rpb_d2 a, rpb_d2 b)
{
    return _mm_unpackhi_pd(a, b);
}

RPB_INLINE rpb_d2 rpb_d2_swap(rpb_d2 v)
{
    return _mm_shuffle_pd(v, v, 1);
}
#else
typedef struct rpb_d2 {
    double first, second;
} rpb_d2;

RPB_INLINE rpb_d2 rpb_d2_widen(const void *floats)
{
    float pair[2];
    memcpy(pair, floats, sizeof pair);
    return (rpb_d2){pair[0], pair[1]};
}

RPB_INLINE rpb_d2 rpb_d2_splat(double value)
{
    return (rpb_d2){value, value};
}

RPB_INLINE rpb_f4 rpb_d2_narrow(rpb_d2 low, rpb_d2 high)
{
    return rpb_f4_narrow(low.first, low.second, high.first, high.second);
}

RPB_INLINE rpb_d2 rpb_d2_add(rpb_d2 a, rpb_d2 b)
{
    return (rpb_d2){a.first + b.first, a.second + b.second};
}

RPB_INLINE rpb_d2 rpb_d2_sub(rpb_d2 a, rpb_d2 b)
{
    return (rpb_d2){a.first - b.first, a.second - b.second};
}

RPB_INLINE rpb_d2 rpb_d2_mul(rpb_d2 a, rpb_d2 b)
{
    return (rpb_d2){a.first * b.first, a.second * b.second};
}

RPB_INLINE rpb_d2 rpb_d2_div(rpb_d2 a, rpb_d2 b)
{
    return (rpb_d2){a.first / b.first, a.second / b.second};
}

RPB_INLINE rpb_d2 rpb_d2_firsts(rpb_d2 a, rpb_d2 b)
{
    return (rpb_d2){a.first, b.first};
}

RPB_INLINE rpb_d2 rpb_d2_seconds(rpb_d2 a, rpb_d2 b)
{
    return (rpb_d2){a.second, b.second};
}

RPB_INLINE rpb_d2 rpb_d2_swap(rpb_d2 v)
{
    return (rpb_d2){v.second, v.first};
}
#endif
