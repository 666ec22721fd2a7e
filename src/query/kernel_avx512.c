// The traversal in AVX-512: the AVX2 wrappers, which are as wide as a node, with twice the
// registers, masks, and broadcasts folded into their operations. The build gives this file the
// flags.
#include "base/isa.h"

#if RPB_X86_KERNELS
#include "query/traversal.h"

const rpb_kernel rpb_kernel_avx512 = {RPB_KERNEL_FUNCTIONS};
#endif
