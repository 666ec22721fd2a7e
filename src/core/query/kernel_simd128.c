// The traversal in WebAssembly's SIMD128.
#include "core/base/isa.h"

#if RPB_SIMD128_KERNEL
#include "core/query/traversal.h"

const rpb_kernel rpb_kernel_simd128 = {RPB_KERNEL_FUNCTIONS};
#endif
