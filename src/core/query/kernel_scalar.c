// The traversal in plain C, for any processor.
#define RPB_SIMD_SCALAR
#include "core/query/traversal.h"

const rpb_kernel rpb_kernel_scalar = {RPB_KERNEL_FUNCTIONS};
