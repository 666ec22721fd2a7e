// Eight floats in AVX2 with FMA, and AVX-512 where it has a shorter way. The contracts are in
// simd8_pair.h and simd4_scalar.h.
#pragma once

#include "core/base/compiler.h"

#include <immintrin.h>

typedef __m256 rpb_f8;

RPB_INLINE rpb_f8 rpb_f8_load(const void *from)
{
    return _mm256_loadu_ps(from);
}

RPB_INLINE rpb_f8 rpb_f8_from_bytes(const uint8_t *from)
{
    return _mm256_cvtepi32_ps(_mm256_cvtepu8_epi32(_mm_loadl_epi64((const __m128i *)from)));
}

RPB_INLINE rpb_f8 rpb_f8_join(rpb_f4 low, rpb_f4 high)
{
    return _mm256_set_m128(high, low);
}

// rpb_f4_transpose4 in each half.
RPB_INLINE void rpb_f8_transpose_halves(const rpb_f8 columns[4], rpb_f8 rows[4])
{
    rpb_f8 xxyy[2] = {_mm256_unpacklo_ps(columns[0], columns[1]),
                      _mm256_unpacklo_ps(columns[2], columns[3])};
    rpb_f8 zzww[2] = {_mm256_unpackhi_ps(columns[0], columns[1]),
                      _mm256_unpackhi_ps(columns[2], columns[3])};
    rows[0] = _mm256_shuffle_ps(xxyy[0], xxyy[1], _MM_SHUFFLE(1, 0, 1, 0));
    rows[1] = _mm256_shuffle_ps(xxyy[0], xxyy[1], _MM_SHUFFLE(3, 2, 3, 2));
    rows[2] = _mm256_shuffle_ps(zzww[0], zzww[1], _MM_SHUFFLE(1, 0, 1, 0));
    rows[3] = _mm256_shuffle_ps(zzww[0], zzww[1], _MM_SHUFFLE(3, 2, 3, 2));
}

RPB_INLINE void rpb_f8_from_items(const rpb_f4 items[8], rpb_f8 fields[4])
{
    rpb_f8 pairs[4];
    RPB_UNROLL
    for (size_t i = 0; i < 4; i++)
        pairs[i] = rpb_f8_join(items[i], items[i + 4]);
    rpb_f8_transpose_halves(pairs, fields);
}

RPB_INLINE void rpb_f8_to_items(const rpb_f8 fields[4], rpb_f4 items[8])
{
    rpb_f8 pairs[4];
    rpb_f8_transpose_halves(fields, pairs);
    RPB_UNROLL
    for (size_t i = 0; i < 4; i++) {
        items[i] = _mm256_castps256_ps128(pairs[i]);
        items[i + 4] = _mm256_extractf128_ps(pairs[i], 1);
    }
}

RPB_INLINE void rpb_f8_store(void *to, rpb_f8 v)
{
    _mm256_storeu_ps(to, v);
}

RPB_INLINE rpb_f8 rpb_f8_splat(float value)
{
    return _mm256_set1_ps(value);
}

RPB_INLINE rpb_f8 rpb_f8_add(rpb_f8 a, rpb_f8 b)
{
    return _mm256_add_ps(a, b);
}

RPB_INLINE rpb_f8 rpb_f8_add_word(rpb_f8 v, uint32_t word)
{
    return _mm256_castsi256_ps(
        _mm256_add_epi32(_mm256_castps_si256(v), _mm256_set1_epi32((int)word)));
}

RPB_INLINE rpb_f8 rpb_f8_sub(rpb_f8 a, rpb_f8 b)
{
    return _mm256_sub_ps(a, b);
}

RPB_INLINE rpb_f8 rpb_f8_mul(rpb_f8 a, rpb_f8 b)
{
    return _mm256_mul_ps(a, b);
}

RPB_INLINE rpb_f8 rpb_f8_div(rpb_f8 a, rpb_f8 b)
{
    return _mm256_div_ps(a, b);
}

RPB_INLINE rpb_f8 rpb_f8_sqrt(rpb_f8 v)
{
    return _mm256_sqrt_ps(v);
}

RPB_INLINE rpb_f8 rpb_f8_if_less(rpb_f8 a, rpb_f8 b, rpb_f8 then, rpb_f8 otherwise)
{
    return _mm256_blendv_ps(otherwise, then, _mm256_cmp_ps(a, b, _CMP_LT_OQ));
}

RPB_INLINE rpb_f8 rpb_f8_min(rpb_f8 a, rpb_f8 b)
{
    return _mm256_min_ps(a, b);
}

RPB_INLINE rpb_f8 rpb_f8_max(rpb_f8 a, rpb_f8 b)
{
    return _mm256_max_ps(a, b);
}

RPB_INLINE rpb_f8 rpb_f8_abs(rpb_f8 v)
{
    return _mm256_andnot_ps(_mm256_set1_ps(-0.0f), v);
}

RPB_INLINE rpb_f8 rpb_f8_largest(rpb_f8 a, rpb_f8 b, rpb_f8 c)
{
#ifdef __AVX512DQ__
    enum { GREATER_MAGNITUDE = 0xB };
    return _mm256_range_ps(_mm256_range_ps(a, b, GREATER_MAGNITUDE), c, GREATER_MAGNITUDE);
#else
    return rpb_f8_max(rpb_f8_max(rpb_f8_abs(a), rpb_f8_abs(b)), rpb_f8_abs(c));
#endif
}

RPB_INLINE rpb_f8 rpb_f8_with_sign(rpb_f8 a, rpb_f8 b)
{
    return _mm256_or_ps(a, _mm256_and_ps(_mm256_set1_ps(-0.0f), b));
}

RPB_INLINE rpb_f8 rpb_f8_mul_add(rpb_f8 a, rpb_f8 b, rpb_f8 c)
{
    return _mm256_fmadd_ps(a, b, c);
}

RPB_INLINE rpb_f8 rpb_f8_mul_sub(rpb_f8 a, rpb_f8 b, rpb_f8 c)
{
    return _mm256_fmsub_ps(a, b, c);
}

RPB_INLINE uint32_t rpb_f8_less(rpb_f8 a, rpb_f8 b)
{
#ifdef __AVX512VL__
    return _mm256_cmp_ps_mask(a, b, _CMP_LT_OQ);
#else
    return (uint32_t)_mm256_movemask_ps(_mm256_cmp_ps(a, b, _CMP_LT_OQ));
#endif
}

RPB_INLINE uint32_t rpb_f8_at_most(rpb_f8 a, rpb_f8 b)
{
#ifdef __AVX512VL__
    return _mm256_cmp_ps_mask(a, b, _CMP_LE_OQ);
#else
    return (uint32_t)_mm256_movemask_ps(_mm256_cmp_ps(a, b, _CMP_LE_OQ));
#endif
}

RPB_INLINE uint32_t rpb_f8_bit(rpb_f8 v, int position)
{
    __m256i raised = _mm256_slli_epi32(_mm256_castps_si256(v), 31 - position);
    return (uint32_t)_mm256_movemask_ps(_mm256_castsi256_ps(raised));
}

RPB_INLINE uint32_t rpb_f8_has_any(rpb_f8 v, uint32_t mask)
{
    __m256i words = _mm256_castps_si256(v), wanted = _mm256_set1_epi32((int)mask);
#ifdef __AVX512VL__
    return _mm256_test_epi32_mask(words, wanted);
#else
    __m256i none = _mm256_cmpeq_epi32(_mm256_and_si256(words, wanted), _mm256_setzero_si256());
    return (uint32_t)_mm256_movemask_ps(_mm256_castsi256_ps(none)) ^ 0xFF;
#endif
}
