// The traversal in SSE2, which every x86-64 processor has.
#include "core/base/isa.h"

#if RPB_X86_KERNELS
#include "core/query/traversal.h"

const rpb_kernel rpb_kernel_sse2 = {RPB_KERNEL_FUNCTIONS};
#endif
