// The traversal in WebAssembly's SIMD128.
#include "base/isa.h"

#if RPB_SIMD128_KERNEL
#include "query/traversal.h"

const rpb_kernel rpb_kernel_simd128 = {RPB_KERNEL_FUNCTIONS};
#endif
