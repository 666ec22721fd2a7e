// Eight floats as two rpb_f4, for instruction sets that are four wide.
#pragma once

#include "core/base/compiler.h"

typedef struct rpb_f8 {
    rpb_f4 low, high;
} rpb_f8;

RPB_INLINE rpb_f8 rpb_f8_load(const void *from)
{
    return (rpb_f8){rpb_f4_load(from), rpb_f4_load((const char *)from + 16)};
}

RPB_INLINE rpb_f8 rpb_f8_from_bytes(const uint8_t *from)
{
    return (rpb_f8){rpb_f4_from_bytes(from), rpb_f4_from_bytes(from + 4)};
}

RPB_INLINE rpb_f8 rpb_f8_join(rpb_f4 low, rpb_f4 high)
{
    return (rpb_f8){low, high};
}

// Turns eight items of four floats into four fields of eight, and back.
RPB_INLINE void rpb_f8_from_items(const rpb_f4 items[8], rpb_f8 fields[4])
{
    rpb_f4 low[4], high[4];
    rpb_f4_transpose4(items, low);
    rpb_f4_transpose4(items + 4, high);
    RPB_UNROLL
    for (size_t k = 0; k < 4; k++)
        fields[k] = (rpb_f8){low[k], high[k]};
}

RPB_INLINE void rpb_f8_to_items(const rpb_f8 fields[4], rpb_f4 items[8])
{
    rpb_f4_transpose4((const rpb_f4[]){fields[0].low, fields[1].low, fields[2].low, fields[3].low},
                      items);
    rpb_f4_transpose4(
        (const rpb_f4[]){fields[0].high, fields[1].high, fields[2].high, fields[3].high},
        items + 4);
}

RPB_INLINE void rpb_f8_store(void *to, rpb_f8 v)
{
    rpb_f4_store(to, v.low);
    rpb_f4_store((char *)to + 16, v.high);
}

RPB_INLINE rpb_f8 rpb_f8_splat(float value)
{
    return (rpb_f8){rpb_f4_splat(value), rpb_f4_splat(value)};
}

RPB_INLINE rpb_f8 rpb_f8_add(rpb_f8 a, rpb_f8 b)
{
    return (rpb_f8){rpb_f4_add(a.low, b.low), rpb_f4_add(a.high, b.high)};
}

RPB_INLINE rpb_f8 rpb_f8_add_word(rpb_f8 v, uint32_t word)
{
    return (rpb_f8){rpb_f4_add_word(v.low, word), rpb_f4_add_word(v.high, word)};
}

RPB_INLINE rpb_f8 rpb_f8_sub(rpb_f8 a, rpb_f8 b)
{
    return (rpb_f8){rpb_f4_sub(a.low, b.low), rpb_f4_sub(a.high, b.high)};
}

RPB_INLINE rpb_f8 rpb_f8_mul(rpb_f8 a, rpb_f8 b)
{
    return (rpb_f8){rpb_f4_mul(a.low, b.low), rpb_f4_mul(a.high, b.high)};
}

RPB_INLINE rpb_f8 rpb_f8_div(rpb_f8 a, rpb_f8 b)
{
    return (rpb_f8){rpb_f4_div(a.low, b.low), rpb_f4_div(a.high, b.high)};
}

RPB_INLINE rpb_f8 rpb_f8_sqrt(rpb_f8 v)
{
    return (rpb_f8){rpb_f4_sqrt(v.low), rpb_f4_sqrt(v.high)};
}

RPB_INLINE rpb_f8 rpb_f8_if_less(rpb_f8 a, rpb_f8 b, rpb_f8 then, rpb_f8 otherwise)
{
    return (rpb_f8){rpb_f4_if_less(a.low, b.low, then.low, otherwise.low),
                    rpb_f4_if_less(a.high, b.high, then.high, otherwise.high)};
}

RPB_INLINE rpb_f8 rpb_f8_min(rpb_f8 a, rpb_f8 b)
{
    return (rpb_f8){rpb_f4_min(a.low, b.low), rpb_f4_min(a.high, b.high)};
}

RPB_INLINE rpb_f8 rpb_f8_max(rpb_f8 a, rpb_f8 b)
{
    return (rpb_f8){rpb_f4_max(a.low, b.low), rpb_f4_max(a.high, b.high)};
}

RPB_INLINE rpb_f8 rpb_f8_abs(rpb_f8 v)
{
    return (rpb_f8){rpb_f4_abs(v.low), rpb_f4_abs(v.high)};
}

// The greatest magnitude. A NaN may be passed over, unless all three are.
RPB_INLINE rpb_f8 rpb_f8_largest(rpb_f8 a, rpb_f8 b, rpb_f8 c)
{
    return rpb_f8_max(rpb_f8_max(rpb_f8_abs(a), rpb_f8_abs(b)), rpb_f8_abs(c));
}

RPB_INLINE rpb_f8 rpb_f8_with_sign(rpb_f8 a, rpb_f8 b)
{
    return (rpb_f8){rpb_f4_with_sign(a.low, b.low), rpb_f4_with_sign(a.high, b.high)};
}

// a * b + c
RPB_INLINE rpb_f8 rpb_f8_mul_add(rpb_f8 a, rpb_f8 b, rpb_f8 c)
{
    return rpb_f8_add(rpb_f8_mul(a, b), c);
}

// a * b - c
RPB_INLINE rpb_f8 rpb_f8_mul_sub(rpb_f8 a, rpb_f8 b, rpb_f8 c)
{
    return rpb_f8_sub(rpb_f8_mul(a, b), c);
}

RPB_INLINE uint32_t rpb_f8_less(rpb_f8 a, rpb_f8 b)
{
    return rpb_f4_less(a.low, b.low) | rpb_f4_less(a.high, b.high) << 4;
}

RPB_INLINE uint32_t rpb_f8_at_most(rpb_f8 a, rpb_f8 b)
{
    return rpb_f4_at_most(a.low, b.low) | rpb_f4_at_most(a.high, b.high) << 4;
}

RPB_INLINE uint32_t rpb_f8_bit(rpb_f8 v, int position)
{
    return rpb_f4_bit(v.low, position) | rpb_f4_bit(v.high, position) << 4;
}

RPB_INLINE uint32_t rpb_f8_has_any(rpb_f8 v, uint32_t mask)
{
    return rpb_f4_has_any(v.low, mask) | rpb_f4_has_any(v.high, mask) << 4;
}
