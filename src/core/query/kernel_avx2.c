// The traversal in AVX2. The build gives this file the flags for it.
#include "core/base/isa.h"

#if RPB_X86_KERNELS
#include "core/query/traversal.h"

const rpb_kernel rpb_kernel_avx2 = {RPB_KERNEL_FUNCTIONS};
#endif
