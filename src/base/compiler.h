// The few things that compilers spell differently.
#ifndef RPB_BASE_COMPILER_H
#define RPB_BASE_COMPILER_H

#include <stdint.h>

#ifdef __GNUC__
// For the steps of a kernel, whose constant arguments must fold away.
#define RPB_INLINE static inline __attribute__((always_inline))
#define RPB_NO_INLINE __attribute__((noinline))
#define RPB_RARELY(condition) __builtin_expect(!!(condition), 0)
#define RPB_PREFETCH(address) __builtin_prefetch(address)
#define RPB_UNROLL _Pragma("GCC unroll 8")
#else
#define RPB_INLINE static inline
#define RPB_NO_INLINE
#define RPB_RARELY(condition) (condition)
#define RPB_PREFETCH(address) ((void)(address))
#define RPB_UNROLL
#endif

static inline uint32_t rpb_count_bits(uint32_t bits)
{
#ifdef __GNUC__
    return (uint32_t)__builtin_popcount(bits);
#else
    uint32_t count = 0;
    for (; bits; bits &= bits - 1)
        count++;
    return count;
#endif
}

// The position of the lowest set bit; there must be one.
static inline uint32_t rpb_lowest_bit(uint32_t bits)
{
#ifdef __GNUC__
    return (uint32_t)__builtin_ctz(bits);
#else
    return rpb_count_bits(~bits & (bits - 1));
#endif
}

#endif
