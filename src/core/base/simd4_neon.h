// Four floats in the NEON of little-endian ARM64. The contracts are in simd4_scalar.h.
#pragma once

#include "core/base/compiler.h"

#include <arm_neon.h>
#include <string.h>

typedef float32x4_t rpb_f4;

// The intrinsics' loads and stores would tell the compiler that the memory holds floats.
RPB_INLINE rpb_f4 rpb_f4_load(const void *from)
{
    rpb_f4 v;
    memcpy(&v, from, sizeof v);
    return v;
}

RPB_INLINE void rpb_f4_store(void *to, rpb_f4 v)
{
    memcpy(to, &v, sizeof v);
}

RPB_INLINE rpb_f4 rpb_f4_set(float x, float y, float z, float w)
{
    return (rpb_f4){x, y, z, w};
}

RPB_INLINE rpb_f4 rpb_f4_narrow(double x, double y, double z, double w)
{
    return vcvt_high_f32_f64(vcvt_f32_f64((float64x2_t){x, y}), (float64x2_t){z, w});
}

RPB_INLINE rpb_f4 rpb_f4_splat(float value)
{
    return vdupq_n_f32(value);
}

RPB_INLINE rpb_f4 rpb_f4_from_bytes(const uint8_t *from)
{
    uint32_t bytes;
    memcpy(&bytes, from, sizeof bytes);
    return vcvtq_f32_u32(vmovl_u16(vget_low_u16(vmovl_u8(vcreate_u8(bytes)))));
}

RPB_INLINE rpb_f4 rpb_f4_from_shorts(const void *from)
{
    return vcvtq_f32_u32(vmovl_u16(vreinterpret_u16_u8(vld1_u8(from))));
}

RPB_INLINE rpb_f4 rpb_f4_interleave(rpb_f4 a, rpb_f4 b)
{
    return vzip1q_f32(a, b);
}

RPB_INLINE rpb_f4 rpb_f4_add_word(rpb_f4 v, uint32_t word)
{
    return vreinterpretq_f32_u32(vaddq_u32(vreinterpretq_u32_f32(v), vdupq_n_u32(word)));
}

RPB_INLINE float rpb_f4_x(rpb_f4 v)
{
    return vgetq_lane_f32(v, 0);
}

RPB_INLINE rpb_f4 rpb_f4_pick(rpb_f4 v, const uint32_t lanes[4])
{
    // Lane i is bytes 4 i to 4 i + 3.
    uint32x4_t bytes = vmlaq_n_u32(vdupq_n_u32(0x03020100), vld1q_u32(lanes), 0x04040404);
    return vreinterpretq_f32_u8(vqtbl1q_u8(vreinterpretq_u8_f32(v), vreinterpretq_u8_u32(bytes)));
}

RPB_INLINE rpb_f4 rpb_f4_yzx(rpb_f4 v)
{
    return rpb_f4_pick(v, (const uint32_t[]){1, 2, 0, 3});
}

RPB_INLINE rpb_f4 rpb_f4_zxy(rpb_f4 v)
{
    return rpb_f4_pick(v, (const uint32_t[]){2, 0, 1, 3});
}

RPB_INLINE rpb_f4 rpb_f4_xxxx(rpb_f4 v)
{
    return vdupq_laneq_f32(v, 0);
}

RPB_INLINE rpb_f4 rpb_f4_yyyy(rpb_f4 v)
{
    return vdupq_laneq_f32(v, 1);
}

RPB_INLINE rpb_f4 rpb_f4_zzzz(rpb_f4 v)
{
    return vdupq_laneq_f32(v, 2);
}

RPB_INLINE rpb_f4 rpb_f4_wwww(rpb_f4 v)
{
    return vdupq_laneq_f32(v, 3);
}

RPB_INLINE void rpb_f4_transpose(const rpb_f4 columns[3], rpb_f4 rows[3])
{
    rpb_f4 xxyy = vzip1q_f32(columns[0], columns[1]);
    rpb_f4 zzww = vzip2q_f32(columns[0], columns[1]);
    rows[0] = vcombine_f32(vget_low_f32(xxyy), vdup_laneq_f32(columns[2], 0));
    rows[1] = vcombine_f32(vget_high_f32(xxyy), vdup_laneq_f32(columns[2], 1));
    rows[2] = vcombine_f32(vget_low_f32(zzww), vdup_laneq_f32(columns[2], 2));
}

RPB_INLINE void rpb_f4_transpose4(const rpb_f4 columns[4], rpb_f4 rows[4])
{
    rpb_f4 xxyy[2] = {vzip1q_f32(columns[0], columns[1]), vzip1q_f32(columns[2], columns[3])};
    rpb_f4 zzww[2] = {vzip2q_f32(columns[0], columns[1]), vzip2q_f32(columns[2], columns[3])};
    rows[0] = vcombine_f32(vget_low_f32(xxyy[0]), vget_low_f32(xxyy[1]));
    rows[1] = vcombine_f32(vget_high_f32(xxyy[0]), vget_high_f32(xxyy[1]));
    rows[2] = vcombine_f32(vget_low_f32(zzww[0]), vget_low_f32(zzww[1]));
    rows[3] = vcombine_f32(vget_high_f32(zzww[0]), vget_high_f32(zzww[1]));
}

RPB_INLINE rpb_f4 rpb_f4_add(rpb_f4 a, rpb_f4 b)
{
    return vaddq_f32(a, b);
}

RPB_INLINE rpb_f4 rpb_f4_sub(rpb_f4 a, rpb_f4 b)
{
    return vsubq_f32(a, b);
}

RPB_INLINE rpb_f4 rpb_f4_mul(rpb_f4 a, rpb_f4 b)
{
    return vmulq_f32(a, b);
}

RPB_INLINE rpb_f4 rpb_f4_div(rpb_f4 a, rpb_f4 b)
{
    return vdivq_f32(a, b);
}

RPB_INLINE rpb_f4 rpb_f4_sqrt(rpb_f4 a)
{
    return vsqrtq_f32(a);
}

// Neither of NEON's own minimums gives `b` for a NaN on either side: vminq gives the NaN, and
// vminnmq the number. They also put -0 below 0.
RPB_INLINE rpb_f4 rpb_f4_min(rpb_f4 a, rpb_f4 b)
{
    return vbslq_f32(vcltq_f32(a, b), a, b);
}

RPB_INLINE rpb_f4 rpb_f4_max(rpb_f4 a, rpb_f4 b)
{
    return vbslq_f32(vcgtq_f32(a, b), a, b);
}

RPB_INLINE rpb_f4 rpb_f4_abs(rpb_f4 a)
{
    return vabsq_f32(a);
}

RPB_INLINE rpb_f4 rpb_f4_if_less(rpb_f4 a, rpb_f4 b, rpb_f4 then, rpb_f4 otherwise)
{
    return vbslq_f32(vcltq_f32(a, b), then, otherwise);
}

RPB_INLINE rpb_f4 rpb_f4_with_sign(rpb_f4 a, rpb_f4 b)
{
    return vbslq_f32(vdupq_n_u32(0x80000000), b, a);
}

RPB_INLINE void rpb_f4_truncate(int32_t to[4], rpb_f4 v)
{
    vst1q_s32(to, vcvtq_s32_f32(v));
}

// A bit for each lane of a mask, which is all ones or all zeros.
RPB_INLINE uint32_t rpb_neon_bits(uint32x4_t mask)
{
    return vaddvq_u32(vandq_u32(mask, (uint32x4_t){1, 2, 4, 8}));
}

RPB_INLINE uint32_t rpb_f4_less(rpb_f4 a, rpb_f4 b)
{
    return rpb_neon_bits(vcltq_f32(a, b));
}

RPB_INLINE uint32_t rpb_f4_at_most(rpb_f4 a, rpb_f4 b)
{
    return rpb_neon_bits(vcleq_f32(a, b));
}

RPB_INLINE uint32_t rpb_f4_bit(rpb_f4 v, int position)
{
    return rpb_neon_bits(vtstq_u32(vreinterpretq_u32_f32(v), vdupq_n_u32(1u << position)));
}

RPB_INLINE uint32_t rpb_f4_has_any(rpb_f4 v, uint32_t mask)
{
    return rpb_neon_bits(vtstq_u32(vreinterpretq_u32_f32(v), vdupq_n_u32(mask)));
}
