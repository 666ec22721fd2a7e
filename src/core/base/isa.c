// Names instruction sets, and asks the processor about them.
#include "core/base/isa.h"

#if RPB_X86_KERNELS && !defined(__GNUC__)
#include <intrin.h>
#endif

const char *rpb_isa_name(rpb_isa isa)
{
    static const char *const names[] = {"best",   "scalar", "sse2",   "avx2",
                                        "avx512", "neon",   "simd128"};
    return (size_t)isa < sizeof names / sizeof *names ? names[isa] : NULL;
}

// The AVX2 kernel also uses FMA and BMI, and needs the system to save the wide registers.
static bool has_avx2(void)
{
#if !RPB_X86_KERNELS
    return false;
#elif defined(__GNUC__)
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
           __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2");
#else
    enum { FMA_XSAVE_AVX = 1 << 12 | 1 << 27 | 1 << 28, BMI_AVX2_BMI2 = 1 << 3 | 1 << 5 | 1 << 8 };
    int basic[4], extended[4];
    __cpuid(basic, 1);
    __cpuidex(extended, 7, 0);
    return (basic[2] & FMA_XSAVE_AVX) == FMA_XSAVE_AVX && (_xgetbv(0) & 6) == 6 &&
           (extended[1] & BMI_AVX2_BMI2) == BMI_AVX2_BMI2;
#endif
}

// The five parts of AVX-512 that compilers take together. The system must also save the masks and
// all 32 registers, which __builtin_cpu_supports checks by itself.
static bool has_avx512(void)
{
#if !RPB_X86_KERNELS
    return false;
#elif defined(__GNUC__)
    return __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
           __builtin_cpu_supports("avx512cd") && __builtin_cpu_supports("avx512bw") &&
           __builtin_cpu_supports("avx512vl");
#else
    const uint32_t f_dq_cd_bw_vl = 1u << 16 | 1u << 17 | 1u << 28 | 1u << 30 | 1u << 31;
    enum { SAVED_STATE = 0xE6 };
    int extended[4];
    __cpuidex(extended, 7, 0);
    return ((uint32_t)extended[1] & f_dq_cd_bw_vl) == f_dq_cd_bw_vl &&
           (_xgetbv(0) & SAVED_STATE) == SAVED_STATE;
#endif
}

static bool is_available(rpb_isa isa)
{
    return (isa == RPB_ISA_SCALAR && RPB_SCALAR_KERNEL) ||
           (isa == RPB_ISA_SSE2 && RPB_X86_KERNELS) || (isa == RPB_ISA_AVX2 && has_avx2()) ||
           (isa == RPB_ISA_AVX512 && has_avx2() && has_avx512()) ||
           (isa == RPB_ISA_NEON && RPB_NEON_KERNEL) ||
           (isa == RPB_ISA_SIMD128 && RPB_SIMD128_KERNEL);
}

rpb_status rpb_isa_choose(rpb_isa wanted, rpb_isa *chosen)
{
    if (!rpb_isa_name(wanted)) return RPB_ERROR_ARGUMENT;
    *chosen = wanted == RPB_ISA_BEST ? RPB_ISA_SIMD128 : wanted;
    while (wanted == RPB_ISA_BEST && !is_available(*chosen))
        *chosen = (rpb_isa)(*chosen - 1);
    return is_available(*chosen) ? RPB_OK : RPB_ERROR_UNSUPPORTED;
}
