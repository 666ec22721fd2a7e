// The traversal in AVX-512: the AVX2 wrappers, which are as wide as a node, with twice the
// registers, masks, and broadcasts folded into their operations. The build gives this file the
// flags.
#include "core/base/isa.h"

#if RPB_X86_KERNELS
#include "core/query/traversal.h"

const rpb_kernel rpb_kernel_avx512 = {RPB_KERNEL_FUNCTIONS};
#endif
