// The traversal in AVX2. The build gives this file the flags for it.
#include "base/isa.h"

#if RPB_X86_KERNELS
#include "query/traversal.h"

const rpb_kernel rpb_kernel_avx2 = {RPB_KERNEL_FUNCTIONS};
#endif
