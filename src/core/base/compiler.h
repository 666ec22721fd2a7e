// The few things that compilers spell differently.
#pragma once

#include <stddef.h>
#include <stdint.h>

// RPB_INLINE is for the steps of a kernel, whose constant arguments must fold away. It is not
// forced in builds for debugging, or on the plain C twin: both would take minutes to compile.
#if !defined(NDEBUG) || defined(RPB_SIMD_SCALAR) || defined(RPB_SANITIZED)
#define RPB_INLINE static inline
#define RPB_UNROLL
#elif defined(__clang__)
#define RPB_INLINE static inline __attribute__((always_inline))
#define RPB_UNROLL // It unrolls short loops by itself, but not once it has been given a count.
#elif defined(__GNUC__)
#define RPB_INLINE static inline __attribute__((always_inline))
#define RPB_UNROLL _Pragma("GCC unroll 8")
#else
#define RPB_INLINE static __forceinline
#define RPB_UNROLL
#endif

#ifdef __GNUC__
#define RPB_NOINLINE static __attribute__((noinline))
#define RPB_RARELY(condition) __builtin_expect(!!(condition), 0)
#ifdef __wasm__
#define RPB_PREFETCH(address) ((void)*(const volatile char *)(address))
#else
#define RPB_PREFETCH(address) __builtin_prefetch(address)
#endif
// Keeps a pointer in one register, where the compiler would work it out again for each field.
#define RPB_PIN(pointer) __asm__("" : "+r"(pointer))
#else
#include <intrin.h>
#define RPB_NOINLINE static __declspec(noinline)
#define RPB_RARELY(condition) (condition)
#define RPB_PREFETCH(address) ((void)(address))
#define RPB_PIN(pointer) ((void)0)
#endif

// For a long step with many callers. In WebAssembly, whose size is a download, there is one copy.
#ifdef __wasm__
#define RPB_LONG_INLINE static __attribute__((noinline, unused))
#else
#define RPB_LONG_INLINE RPB_INLINE
#endif

// Starts fetching cache lines. That cannot fault, so they need not be in any object.
RPB_INLINE void rpb_fetch_lines(const void *base, size_t offset, size_t count)
{
    uintptr_t first = (uintptr_t)base + offset;
#ifdef __wasm__
    // It has no prefetch. A load that nothing waits for does nearly as well, but can trap.
    if (first >= (__builtin_wasm_memory_size(0) << 16) - 64 * count) first = 0;
#endif
    RPB_UNROLL
    for (size_t line = 0; line < count; line++) // NOLINTNEXTLINE(performance-no-int-to-ptr)
        RPB_PREFETCH((const void *)(first + 64 * line));
}

static inline uint64_t rpb_reverse_bytes(uint64_t bytes)
{
#ifdef __wasm_simd128__
    // WebAssembly can reverse the bytes of a vector, but not of an integer.
    typedef uint8_t octets __attribute__((vector_size(16)));
    typedef uint64_t words __attribute__((vector_size(16)));
    octets v = (octets)(words){bytes, bytes};
    return ((words)__builtin_shufflevector(v, v, 7, 6, 5, 4, 3, 2, 1, 0, 15, 14, 13, 12, 11, 10, 9,
                                           8))[0];
#elif defined(__GNUC__)
    return __builtin_bswap64(bytes);
#else
    return _byteswap_uint64(bytes);
#endif
}

// The position of the lowest set bit; there must be one.
static inline uint32_t rpb_lowest_bit(uint64_t bits)
{
#ifdef __GNUC__
    return (uint32_t)__builtin_ctzll(bits);
#else
    unsigned long position;
    _BitScanForward64(&position, bits);
    return position;
#endif
}
