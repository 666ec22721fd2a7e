// A double for each of four rays, in AVX2. The contracts are in simdn_scalar.h.
#pragma once

#include "core/base/compiler.h"

#include <immintrin.h>

enum { RPB_DN_LANES = 4 };

typedef __m256d rpb_dn;

RPB_INLINE rpb_dn rpb_dn_load(const double *from)
{
    return _mm256_loadu_pd(from);
}

RPB_INLINE void rpb_dn_store(double *to, rpb_dn v)
{
    _mm256_storeu_pd(to, v);
}

RPB_INLINE rpb_dn rpb_dn_widen(const float *from)
{
    return _mm256_cvtps_pd(_mm_loadu_ps(from));
}

RPB_INLINE void rpb_dn_narrow(float *to, rpb_dn v)
{
    _mm_storeu_ps(to, _mm256_cvtpd_ps(v));
}

RPB_INLINE rpb_dn rpb_dn_round(rpb_dn v)
{
    return _mm256_cvtps_pd(_mm256_cvtpd_ps(v));
}

RPB_INLINE rpb_dn rpb_dn_splat(double value)
{
    return _mm256_set1_pd(value);
}

RPB_INLINE rpb_dn rpb_dn_add(rpb_dn a, rpb_dn b)
{
    return _mm256_add_pd(a, b);
}

RPB_INLINE rpb_dn rpb_dn_sub(rpb_dn a, rpb_dn b)
{
    return _mm256_sub_pd(a, b);
}

RPB_INLINE rpb_dn rpb_dn_mul(rpb_dn a, rpb_dn b)
{
    return _mm256_mul_pd(a, b);
}

RPB_INLINE rpb_dn rpb_dn_div(rpb_dn a, rpb_dn b)
{
    return _mm256_div_pd(a, b);
}

RPB_INLINE rpb_dn rpb_dn_sqrt(rpb_dn v)
{
    return _mm256_sqrt_pd(v);
}

RPB_INLINE rpb_dn rpb_dn_min(rpb_dn a, rpb_dn b)
{
    return _mm256_min_pd(a, b);
}

RPB_INLINE uint32_t rpb_dn_less(rpb_dn a, rpb_dn b)
{
    return (uint32_t)_mm256_movemask_pd(_mm256_cmp_pd(a, b, _CMP_LT_OQ));
}

RPB_INLINE uint32_t rpb_dn_at_most(rpb_dn a, rpb_dn b)
{
    return (uint32_t)_mm256_movemask_pd(_mm256_cmp_pd(a, b, _CMP_LE_OQ));
}

RPB_INLINE rpb_dn rpb_dn_choose(uint32_t lanes, rpb_dn set, rpb_dn clear)
{
    __m256i signs =
        _mm256_sllv_epi64(_mm256_set1_epi64x(lanes), _mm256_setr_epi64x(63, 62, 61, 60));
    return _mm256_blendv_pd(clear, set, _mm256_castsi256_pd(signs));
}
