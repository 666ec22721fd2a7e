// Three doubles in AVX2, by the same operations in the same order as simd3_scalar.h.
#pragma once

#include "core/base/compiler.h"
#include "core/base/vector.h"

#include <immintrin.h>

typedef __m256d rpb_d3; // The fourth lane is never looked at.

RPB_INLINE rpb_d3 rpb_d3_widen(rpb_f4 v)
{
    return _mm256_cvtps_pd(v);
}

RPB_INLINE rpb_f4 rpb_d3_narrow(rpb_d3 v)
{
    return _mm_add_ps(_mm256_cvtpd_ps(v), _mm_setzero_ps());
}

RPB_INLINE rpb_d3 rpb_d3_load(const double from[4])
{
    return _mm256_loadu_pd(from);
}

RPB_INLINE void rpb_d3_store(double to[4], rpb_d3 v)
{
    _mm256_storeu_pd(to, v);
}

RPB_INLINE rpb_d3 rpb_d3_add(rpb_d3 a, rpb_d3 b)
{
    return _mm256_add_pd(a, b);
}

RPB_INLINE rpb_d3 rpb_d3_sub(rpb_d3 a, rpb_d3 b)
{
    return _mm256_sub_pd(a, b);
}

RPB_INLINE rpb_d3 rpb_d3_scale(rpb_d3 v, double factor)
{
    return _mm256_mul_pd(v, _mm256_set1_pd(factor));
}

RPB_INLINE rpb_d3 rpb_d3_splat(double value)
{
    return _mm256_set1_pd(value);
}

RPB_INLINE rpb_d3 rpb_d3_mul(rpb_d3 a, rpb_d3 b)
{
    return _mm256_mul_pd(a, b);
}

RPB_INLINE rpb_d3 rpb_d3_div(rpb_d3 a, rpb_d3 b)
{
    return _mm256_div_pd(a, b);
}

RPB_INLINE rpb_d3 rpb_d3_min(rpb_d3 a, rpb_d3 b)
{
    return _mm256_min_pd(a, b);
}

RPB_INLINE rpb_d3 rpb_d3_max(rpb_d3 a, rpb_d3 b)
{
    return _mm256_max_pd(a, b);
}

RPB_INLINE uint32_t rpb_d3_at_most(rpb_d3 a, rpb_d3 b)
{
    return (uint32_t)_mm256_movemask_pd(_mm256_cmp_pd(a, b, _CMP_LE_OQ)) & 7;
}

RPB_INLINE rpb_dvec rpb_d3_unpack(rpb_d3 v)
{
    __m128d xy = _mm256_castpd256_pd128(v);
    return (rpb_dvec){_mm_cvtsd_f64(xy), _mm_cvtsd_f64(_mm_unpackhi_pd(xy, xy)),
                      _mm_cvtsd_f64(_mm256_extractf128_pd(v, 1))};
}

RPB_INLINE rpb_d3 rpb_d3_pack(rpb_dvec v)
{
    return _mm256_setr_pd(v.x, v.y, v.z, 0);
}

RPB_INLINE rpb_d3 rpb_d3_abs(rpb_d3 v)
{
    return _mm256_andnot_pd(_mm256_set1_pd(-0.0), v);
}

RPB_INLINE double rpb_d3_sum(rpb_d3 v)
{
    __m128d xy = _mm256_castpd256_pd128(v), z = _mm256_extractf128_pd(v, 1);
    return _mm_cvtsd_f64(_mm_add_sd(_mm_add_sd(xy, _mm_unpackhi_pd(xy, xy)), z));
}

RPB_INLINE double rpb_d3_dot(rpb_d3 a, rpb_d3 b)
{
    return rpb_d3_sum(_mm256_mul_pd(a, b));
}

RPB_INLINE rpb_d3 rpb_d3_cross(rpb_d3 a, rpb_d3 b)
{
    enum { YZX = _MM_SHUFFLE(3, 0, 2, 1) };
    rpb_d3 zxy = _mm256_sub_pd(_mm256_mul_pd(a, _mm256_permute4x64_pd(b, YZX)),
                               _mm256_mul_pd(_mm256_permute4x64_pd(a, YZX), b));
    return _mm256_permute4x64_pd(zxy, YZX);
}

RPB_INLINE rpb_d3 rpb_d3_combine(const rpb_d3 columns[3], rpb_d3 weights)
{
    rpb_d3 x = _mm256_mul_pd(columns[0], _mm256_permute4x64_pd(weights, 0x00));
    rpb_d3 y = _mm256_mul_pd(columns[1], _mm256_permute4x64_pd(weights, 0x55));
    rpb_d3 z = _mm256_mul_pd(columns[2], _mm256_permute4x64_pd(weights, 0xAA));
    return _mm256_add_pd(_mm256_add_pd(x, y), z);
}
