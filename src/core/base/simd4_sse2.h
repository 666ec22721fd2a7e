// Four floats in SSE2. The contracts are in simd4_scalar.h.
#pragma once

#include "core/base/compiler.h"

#include <string.h>

// The header of every extension takes longer to read than most files take to compile.
#ifdef __AVX__
#include <immintrin.h>
#else
#include <emmintrin.h>
#endif

typedef __m128 rpb_f4;

RPB_INLINE rpb_f4 rpb_f4_load(const void *from)
{
    return _mm_loadu_ps(from);
}

RPB_INLINE void rpb_f4_store(void *to, rpb_f4 v)
{
    _mm_storeu_ps(to, v);
}

RPB_INLINE rpb_f4 rpb_f4_set(float x, float y, float z, float w)
{
    return _mm_setr_ps(x, y, z, w);
}

RPB_INLINE rpb_f4 rpb_f4_narrow(double x, double y, double z, double w)
{
    return _mm_movelh_ps(_mm_cvtpd_ps(_mm_setr_pd(x, y)), _mm_cvtpd_ps(_mm_setr_pd(z, w)));
}

RPB_INLINE rpb_f4 rpb_f4_splat(float value)
{
    return _mm_set1_ps(value);
}

RPB_INLINE rpb_f4 rpb_f4_from_bytes(const uint8_t *from)
{
    int32_t bytes;
    memcpy(&bytes, from, sizeof bytes);
    __m128i shorts = _mm_unpacklo_epi8(_mm_cvtsi32_si128(bytes), _mm_setzero_si128());
    return _mm_cvtepi32_ps(_mm_unpacklo_epi16(shorts, _mm_setzero_si128()));
}

RPB_INLINE rpb_f4 rpb_f4_from_shorts(const void *from)
{
    int64_t shorts;
    memcpy(&shorts, from, sizeof shorts);
    return _mm_cvtepi32_ps(_mm_unpacklo_epi16(_mm_set_epi64x(0, shorts), _mm_setzero_si128()));
}

RPB_INLINE rpb_f4 rpb_f4_interleave(rpb_f4 a, rpb_f4 b)
{
    return _mm_unpacklo_ps(a, b);
}

RPB_INLINE rpb_f4 rpb_f4_add_word(rpb_f4 v, uint32_t word)
{
    return _mm_castsi128_ps(_mm_add_epi32(_mm_castps_si128(v), _mm_set1_epi32((int)word)));
}

RPB_INLINE float rpb_f4_x(rpb_f4 v)
{
    return _mm_cvtss_f32(v);
}

RPB_INLINE rpb_f4 rpb_f4_yzx(rpb_f4 v)
{
    return _mm_shuffle_ps(v, v, _MM_SHUFFLE(3, 0, 2, 1));
}

RPB_INLINE rpb_f4 rpb_f4_zxy(rpb_f4 v)
{
    return _mm_shuffle_ps(v, v, _MM_SHUFFLE(3, 1, 0, 2));
}

RPB_INLINE rpb_f4 rpb_f4_xxxx(rpb_f4 v)
{
    return _mm_shuffle_ps(v, v, _MM_SHUFFLE(0, 0, 0, 0));
}

RPB_INLINE rpb_f4 rpb_f4_yyyy(rpb_f4 v)
{
    return _mm_shuffle_ps(v, v, _MM_SHUFFLE(1, 1, 1, 1));
}

RPB_INLINE rpb_f4 rpb_f4_zzzz(rpb_f4 v)
{
    return _mm_shuffle_ps(v, v, _MM_SHUFFLE(2, 2, 2, 2));
}

RPB_INLINE rpb_f4 rpb_f4_wwww(rpb_f4 v)
{
    return _mm_shuffle_ps(v, v, _MM_SHUFFLE(3, 3, 3, 3));
}

RPB_INLINE rpb_f4 rpb_f4_pick(rpb_f4 v, const uint32_t lanes[4])
{
#ifdef __AVX__
    return _mm_permutevar_ps(v, _mm_loadu_si128((const __m128i *)lanes));
#else
    float f[4];
    _mm_storeu_ps(f, v);
    return _mm_setr_ps(f[lanes[0]], f[lanes[1]], f[lanes[2]], f[lanes[3]]);
#endif
}

RPB_INLINE void rpb_f4_transpose(const rpb_f4 columns[3], rpb_f4 rows[3])
{
    rpb_f4 xxyy = _mm_unpacklo_ps(columns[0], columns[1]);
    rpb_f4 zzww = _mm_unpackhi_ps(columns[0], columns[1]);
    rows[0] = _mm_shuffle_ps(xxyy, columns[2], _MM_SHUFFLE(0, 0, 1, 0));
    rows[1] = _mm_shuffle_ps(xxyy, columns[2], _MM_SHUFFLE(1, 1, 3, 2));
    rows[2] = _mm_shuffle_ps(zzww, columns[2], _MM_SHUFFLE(2, 2, 1, 0));
}

RPB_INLINE void rpb_f4_transpose4(const rpb_f4 columns[4], rpb_f4 rows[4])
{
    rpb_f4 xxyy[2] = {_mm_unpacklo_ps(columns[0], columns[1]),
                      _mm_unpacklo_ps(columns[2], columns[3])};
    rpb_f4 zzww[2] = {_mm_unpackhi_ps(columns[0], columns[1]),
                      _mm_unpackhi_ps(columns[2], columns[3])};
    rows[0] = _mm_shuffle_ps(xxyy[0], xxyy[1], _MM_SHUFFLE(1, 0, 1, 0));
    rows[1] = _mm_shuffle_ps(xxyy[0], xxyy[1], _MM_SHUFFLE(3, 2, 3, 2));
    rows[2] = _mm_shuffle_ps(zzww[0], zzww[1], _MM_SHUFFLE(1, 0, 1, 0));
    rows[3] = _mm_shuffle_ps(zzww[0], zzww[1], _MM_SHUFFLE(3, 2, 3, 2));
}

RPB_INLINE rpb_f4 rpb_f4_add(rpb_f4 a, rpb_f4 b)
{
    return _mm_add_ps(a, b);
}

RPB_INLINE rpb_f4 rpb_f4_sub(rpb_f4 a, rpb_f4 b)
{
    return _mm_sub_ps(a, b);
}

RPB_INLINE rpb_f4 rpb_f4_mul(rpb_f4 a, rpb_f4 b)
{
    return _mm_mul_ps(a, b);
}

RPB_INLINE rpb_f4 rpb_f4_div(rpb_f4 a, rpb_f4 b)
{
    return _mm_div_ps(a, b);
}

RPB_INLINE rpb_f4 rpb_f4_sqrt(rpb_f4 a)
{
    return _mm_sqrt_ps(a);
}

RPB_INLINE rpb_f4 rpb_f4_min(rpb_f4 a, rpb_f4 b)
{
    return _mm_min_ps(a, b);
}

RPB_INLINE rpb_f4 rpb_f4_max(rpb_f4 a, rpb_f4 b)
{
    return _mm_max_ps(a, b);
}

RPB_INLINE rpb_f4 rpb_f4_abs(rpb_f4 a)
{
    return _mm_andnot_ps(_mm_set1_ps(-0.0f), a);
}

RPB_INLINE rpb_f4 rpb_f4_if_less(rpb_f4 a, rpb_f4 b, rpb_f4 then, rpb_f4 otherwise)
{
    rpb_f4 is_less = _mm_cmplt_ps(a, b);
    return _mm_or_ps(_mm_and_ps(is_less, then), _mm_andnot_ps(is_less, otherwise));
}

RPB_INLINE rpb_f4 rpb_f4_with_sign(rpb_f4 a, rpb_f4 b)
{
    return _mm_or_ps(a, _mm_and_ps(_mm_set1_ps(-0.0f), b));
}

RPB_INLINE void rpb_f4_truncate(int32_t to[4], rpb_f4 v)
{
    _mm_storeu_si128((__m128i *)to, _mm_cvttps_epi32(v));
}

RPB_INLINE uint32_t rpb_f4_less(rpb_f4 a, rpb_f4 b)
{
    return (uint32_t)_mm_movemask_ps(_mm_cmplt_ps(a, b));
}

RPB_INLINE uint32_t rpb_f4_at_most(rpb_f4 a, rpb_f4 b)
{
    return (uint32_t)_mm_movemask_ps(_mm_cmple_ps(a, b));
}

RPB_INLINE uint32_t rpb_f4_bit(rpb_f4 v, int position)
{
    __m128i raised = _mm_slli_epi32(_mm_castps_si128(v), 31 - position);
    return (uint32_t)_mm_movemask_ps(_mm_castsi128_ps(raised));
}

RPB_INLINE uint32_t rpb_f4_has_any(rpb_f4 v, uint32_t mask)
{
    __m128i common = _mm_and_si128(_mm_castps_si128(v), _mm_set1_epi32((int)mask));
    __m128i none = _mm_cmpeq_epi32(common, _mm_setzero_si128());
    return (uint32_t)_mm_movemask_ps(_mm_castsi128_ps(none)) ^ 0xF;
}
