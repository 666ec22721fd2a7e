// The SIMD wrapper. A file gets the best that its compiler flags allow, or plain C with
// RPB_SIMD_SCALAR.
//
//   rpb_f4  a point or a box corner           These only pick candidates and shape trees, so a
//   rpb_f8  a node's or a leaf's eight lanes  multiply-add may be fused or not.
//   rpb_d3  a vector of doubles               These reach results, so they never fuse or
//   rpb_dn  a double for each of a few rays   reorder.
//
// simd2.h has a pair of doubles, for making transforms.
//
// To add an instruction set, write its rpb_f4 after simd4_scalar.h, which states each contract.
// The other types then follow, unless the set has better ones of its own.
#pragma once

#include "core/base/isa.h"

#if !defined(RPB_SIMD_SCALAR) && (defined(__SSE2__) || defined(_M_X64))
#include "core/base/simd4_sse2.h"
#elif !defined(RPB_SIMD_SCALAR) && RPB_NEON_KERNEL
#include "core/base/simd4_neon.h"
#elif !defined(RPB_SIMD_SCALAR) && RPB_SIMD128_KERNEL
#include "core/base/simd4_wasm.h"
#else
#include "core/base/simd4_scalar.h"
#endif

#if !defined(RPB_SIMD_SCALAR) && defined(__AVX2__)
#include "core/base/simd3_avx2.h"
#include "core/base/simd8_avx2.h"
#include "core/base/simdn_avx2.h"
#else
#include "core/base/simd3_scalar.h"
#include "core/base/simd8_pair.h"
#include "core/base/simdn_scalar.h"
#endif

// The largest of x, y and z, in each of those three lanes.
RPB_INLINE rpb_f4 rpb_f4_max3(rpb_f4 v)
{
    return rpb_f4_max(rpb_f4_max(v, rpb_f4_yzx(v)), rpb_f4_zxy(v));
}

RPB_INLINE rpb_f4 rpb_f4_min3(rpb_f4 v)
{
    return rpb_f4_min(rpb_f4_min(v, rpb_f4_yzx(v)), rpb_f4_zxy(v));
}

RPB_INLINE rpb_f4 rpb_f4_sum3(rpb_f4 v)
{
    return rpb_f4_add(rpb_f4_add(v, rpb_f4_yzx(v)), rpb_f4_zxy(v));
}

RPB_INLINE rpb_f4 rpb_f4_scale(rpb_f4 v, float factor)
{
    return rpb_f4_mul(v, rpb_f4_splat(factor));
}

// a * b + c
RPB_INLINE rpb_f4 rpb_f4_mul_add(rpb_f4 a, rpb_f4 b, rpb_f4 c)
{
#if !defined(RPB_SIMD_SCALAR) && defined(__AVX2__)
    return _mm_fmadd_ps(a, b, c);
#else
    return rpb_f4_add(rpb_f4_mul(a, b), c);
#endif
}

// A 3 x 3 matrix times a vector.
RPB_INLINE rpb_f4 rpb_f4_combine(const rpb_f4 columns[3], rpb_f4 weights)
{
    rpb_f4 x = rpb_f4_mul(columns[0], rpb_f4_xxxx(weights));
    rpb_f4 xy = rpb_f4_mul_add(columns[1], rpb_f4_yyyy(weights), x);
    return rpb_f4_mul_add(columns[2], rpb_f4_zzzz(weights), xy);
}

// In each lane, the dot product of that lane of `a` and that of `b`.
RPB_INLINE rpb_f4 rpb_f4_dots(const rpb_f4 a[3], const rpb_f4 b[3])
{
    return rpb_f4_mul_add(a[2], b[2], rpb_f4_mul_add(a[1], b[1], rpb_f4_mul(a[0], b[0])));
}

RPB_INLINE rpb_f8 rpb_f8_max3(rpb_f8 a, rpb_f8 b, rpb_f8 c)
{
    return rpb_f8_max(rpb_f8_max(a, b), c);
}

RPB_INLINE rpb_f8 rpb_f8_min3(rpb_f8 a, rpb_f8 b, rpb_f8 c)
{
    return rpb_f8_min(rpb_f8_min(a, b), c);
}

// Reads three floats that are followed by a fourth.
RPB_INLINE rpb_d3 rpb_d3_read(const rpb_vec3 *v)
{
    return rpb_d3_widen(rpb_f4_load(v));
}
