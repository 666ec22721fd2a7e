// The traversal in SSE2, which every x86-64 processor has.
#include "base/isa.h"

#if RPB_X86_KERNELS
#include "query/traversal.h"

const rpb_kernel rpb_kernel_sse2 = {RPB_KERNEL_FUNCTIONS};
#endif
