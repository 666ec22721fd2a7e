// Four floats in WebAssembly's SIMD128. The contracts are in simd4_scalar.h.
#pragma once

#include "core/base/compiler.h"

#include <wasm_simd128.h>

typedef v128_t rpb_f4;

RPB_INLINE rpb_f4 rpb_f4_load(const void *from)
{
    return wasm_v128_load(from);
}

RPB_INLINE void rpb_f4_store(void *to, rpb_f4 v)
{
    wasm_v128_store(to, v);
}

// Before version 16, Clang may move a load that fills a vector past a later store to its address.
// This hides where a value came from, and cmake/Compiler.cmake turns the vectorisers off.
RPB_INLINE float rpb_pinned(float value)
{
#if __clang_major__ < 16
    RPB_PIN(value);
#endif
    return value;
}

RPB_INLINE rpb_f4 rpb_f4_set(float x, float y, float z, float w)
{
    return wasm_f32x4_make(rpb_pinned(x), rpb_pinned(y), rpb_pinned(z), rpb_pinned(w));
}

RPB_INLINE rpb_f4 rpb_f4_narrow(double x, double y, double z, double w)
{
    return rpb_f4_set((float)x, (float)y, (float)z, (float)w);
}

RPB_INLINE rpb_f4 rpb_f4_splat(float value)
{
    return wasm_f32x4_splat(rpb_pinned(value));
}

RPB_INLINE rpb_f4 rpb_f4_from_bytes(const uint8_t *from)
{
    v128_t shorts = wasm_u16x8_extend_low_u8x16(wasm_v128_load32_zero(from));
    return wasm_f32x4_convert_i32x4(wasm_u32x4_extend_low_u16x8(shorts));
}

RPB_INLINE rpb_f4 rpb_f4_from_shorts(const void *from)
{
    return wasm_f32x4_convert_i32x4(wasm_u32x4_load16x4(from));
}

RPB_INLINE rpb_f4 rpb_f4_interleave(rpb_f4 a, rpb_f4 b)
{
    return wasm_i32x4_shuffle(a, b, 0, 4, 1, 5);
}

RPB_INLINE rpb_f4 rpb_f4_add_word(rpb_f4 v, uint32_t word)
{
    return wasm_i32x4_add(v, wasm_i32x4_splat((int32_t)word));
}

RPB_INLINE float rpb_f4_x(rpb_f4 v)
{
    return wasm_f32x4_extract_lane(v, 0);
}

RPB_INLINE rpb_f4 rpb_f4_yzx(rpb_f4 v)
{
    return wasm_i32x4_shuffle(v, v, 1, 2, 0, 3);
}

RPB_INLINE rpb_f4 rpb_f4_zxy(rpb_f4 v)
{
    return wasm_i32x4_shuffle(v, v, 2, 0, 1, 3);
}

RPB_INLINE rpb_f4 rpb_f4_xxxx(rpb_f4 v)
{
    return wasm_i32x4_shuffle(v, v, 0, 0, 0, 0);
}

RPB_INLINE rpb_f4 rpb_f4_yyyy(rpb_f4 v)
{
    return wasm_i32x4_shuffle(v, v, 1, 1, 1, 1);
}

RPB_INLINE rpb_f4 rpb_f4_zzzz(rpb_f4 v)
{
    return wasm_i32x4_shuffle(v, v, 2, 2, 2, 2);
}

RPB_INLINE rpb_f4 rpb_f4_wwww(rpb_f4 v)
{
    return wasm_i32x4_shuffle(v, v, 3, 3, 3, 3);
}

// A swizzle picks bytes, so each lane's number becomes those of its four bytes.
RPB_INLINE rpb_f4 rpb_f4_pick(rpb_f4 v, const uint32_t lanes[4])
{
    v128_t firsts = wasm_i32x4_mul(wasm_v128_load(lanes), wasm_i32x4_splat(0x04040404));
    return wasm_i8x16_swizzle(v, wasm_i32x4_add(firsts, wasm_i32x4_splat(0x03020100)));
}

RPB_INLINE void rpb_f4_transpose(const rpb_f4 columns[3], rpb_f4 rows[3])
{
    rpb_f4 xxyy = wasm_i32x4_shuffle(columns[0], columns[1], 0, 4, 1, 5);
    rpb_f4 zzww = wasm_i32x4_shuffle(columns[0], columns[1], 2, 6, 3, 7);
    rows[0] = wasm_i32x4_shuffle(xxyy, columns[2], 0, 1, 4, 4);
    rows[1] = wasm_i32x4_shuffle(xxyy, columns[2], 2, 3, 5, 5);
    rows[2] = wasm_i32x4_shuffle(zzww, columns[2], 0, 1, 6, 6);
}

RPB_INLINE void rpb_f4_transpose4(const rpb_f4 columns[4], rpb_f4 rows[4])
{
    rpb_f4 xxyy[2] = {wasm_i32x4_shuffle(columns[0], columns[1], 0, 4, 1, 5),
                      wasm_i32x4_shuffle(columns[2], columns[3], 0, 4, 1, 5)};
    rpb_f4 zzww[2] = {wasm_i32x4_shuffle(columns[0], columns[1], 2, 6, 3, 7),
                      wasm_i32x4_shuffle(columns[2], columns[3], 2, 6, 3, 7)};
    rows[0] = wasm_i32x4_shuffle(xxyy[0], xxyy[1], 0, 1, 4, 5);
    rows[1] = wasm_i32x4_shuffle(xxyy[0], xxyy[1], 2, 3, 6, 7);
    rows[2] = wasm_i32x4_shuffle(zzww[0], zzww[1], 0, 1, 4, 5);
    rows[3] = wasm_i32x4_shuffle(zzww[0], zzww[1], 2, 3, 6, 7);
}

RPB_INLINE rpb_f4 rpb_f4_add(rpb_f4 a, rpb_f4 b)
{
    return wasm_f32x4_add(a, b);
}

RPB_INLINE rpb_f4 rpb_f4_sub(rpb_f4 a, rpb_f4 b)
{
    return wasm_f32x4_sub(a, b);
}

RPB_INLINE rpb_f4 rpb_f4_mul(rpb_f4 a, rpb_f4 b)
{
    return wasm_f32x4_mul(a, b);
}

RPB_INLINE rpb_f4 rpb_f4_div(rpb_f4 a, rpb_f4 b)
{
    return wasm_f32x4_div(a, b);
}

RPB_INLINE rpb_f4 rpb_f4_sqrt(rpb_f4 a)
{
    return wasm_f32x4_sqrt(a);
}

// pmin and pmax give their first operand if either is NaN.
RPB_INLINE rpb_f4 rpb_f4_min(rpb_f4 a, rpb_f4 b)
{
    return wasm_f32x4_pmin(b, a);
}

RPB_INLINE rpb_f4 rpb_f4_max(rpb_f4 a, rpb_f4 b)
{
    return wasm_f32x4_pmax(b, a);
}

RPB_INLINE rpb_f4 rpb_f4_abs(rpb_f4 a)
{
    return wasm_f32x4_abs(a);
}

RPB_INLINE rpb_f4 rpb_f4_if_less(rpb_f4 a, rpb_f4 b, rpb_f4 then, rpb_f4 otherwise)
{
    return wasm_v128_bitselect(then, otherwise, wasm_f32x4_lt(a, b));
}

RPB_INLINE rpb_f4 rpb_f4_with_sign(rpb_f4 a, rpb_f4 b)
{
    return wasm_v128_or(a, wasm_v128_and(wasm_f32x4_splat(-0.0f), b));
}

RPB_INLINE void rpb_f4_truncate(int32_t to[4], rpb_f4 v)
{
    wasm_v128_store(to, wasm_i32x4_trunc_sat_f32x4(v));
}

RPB_INLINE uint32_t rpb_f4_less(rpb_f4 a, rpb_f4 b)
{
    return (uint32_t)wasm_i32x4_bitmask(wasm_f32x4_lt(a, b));
}

RPB_INLINE uint32_t rpb_f4_at_most(rpb_f4 a, rpb_f4 b)
{
    return (uint32_t)wasm_i32x4_bitmask(wasm_f32x4_le(a, b));
}

RPB_INLINE uint32_t rpb_f4_bit(rpb_f4 v, int position)
{
    return (uint32_t)wasm_i32x4_bitmask(wasm_i32x4_shl(v, (uint32_t)(31 - position)));
}

RPB_INLINE uint32_t rpb_f4_has_any(rpb_f4 v, uint32_t mask)
{
    v128_t common = wasm_v128_and(v, wasm_i32x4_splat((int32_t)mask));
    return (uint32_t)wasm_i32x4_bitmask(wasm_i32x4_ne(common, wasm_i32x4_splat(0)));
}
