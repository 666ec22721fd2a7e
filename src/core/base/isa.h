// Which instruction sets this build has kernels for, and which of them this processor can run.
#pragma once

#include "rayprobe/world.h"

#if (defined(__x86_64__) && defined(__GNUC__)) || (defined(_M_X64) && !defined(_M_ARM64EC))
#define RPB_X86_KERNELS 1
#else
#define RPB_X86_KERNELS 0
#endif

#if defined(__AARCH64EL__) && defined(__ARM_NEON)
#define RPB_NEON_KERNEL 1
#else
#define RPB_NEON_KERNEL 0
#endif

#ifdef __wasm_simd128__
#define RPB_SIMD128_KERNEL 1
#else
#define RPB_SIMD128_KERNEL 0
#endif

// A module with SIMD128 cannot load without it, so plain C would only add to the download.
#define RPB_SCALAR_KERNEL (!RPB_SIMD128_KERNEL)

// Resolves RPB_ISA_BEST, or checks that the one wanted can be used.
rpb_status rpb_isa_choose(rpb_isa wanted, rpb_isa *chosen);
