// The traversal in NEON, which every ARM64 processor has.
#include "core/base/isa.h"

#if RPB_NEON_KERNEL
#include "core/query/traversal.h"

const rpb_kernel rpb_kernel_neon = {RPB_KERNEL_FUNCTIONS};
#endif
