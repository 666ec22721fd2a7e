// The SIMD wrapper. A file gets the best that its compiler flags allow, or plain C with
// RPB_SIMD_SCALAR.
//
//   rpb_f4  a point or a box corner           These only pick candidates and shape trees, so a
//   rpb_f8  a node's or a leaf's eight lanes  multiply-add may be fused or not.
//   rpb_d3  a vector of doubles               This reaches results, so it never fuses or reorders.
//
// To add an instruction set, write its rpb_f4 after simd4_scalar.h, which states each contract.
// The other two types then follow, unless the set has better ones of its own.
#ifndef RPB_BASE_SIMD_H
#define RPB_BASE_SIMD_H

#if defined(RPB_SIMD_SCALAR) || !(defined(__SSE2__) || defined(_M_X64))
#include "base/simd4_scalar.h"
#else
#include "base/simd4_sse2.h"
#endif

#if !defined(RPB_SIMD_SCALAR) && defined(__AVX2__)
#include "base/simd3_avx2.h"
#include "base/simd8_avx2.h"
#else
#include "base/simd3_scalar.h"
#include "base/simd8_pair.h"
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

RPB_INLINE rpb_f8 rpb_f8_max3(rpb_f8 a, rpb_f8 b, rpb_f8 c)
{
    return rpb_f8_max(rpb_f8_max(a, b), c);
}

RPB_INLINE rpb_f8 rpb_f8_min3(rpb_f8 a, rpb_f8 b, rpb_f8 c)
{
    return rpb_f8_min(rpb_f8_min(a, b), c);
}

#endif
