// The placer in AVX2. The build gives this file the flags for it.
#include "core/base/isa.h"

#if RPB_X86_KERNELS
#include "core/world/placer_steps.h"

void rpb_place_avx2(const rpb_move_arrays *moves, size_t first, size_t count,
                    rpb_record *const *records, rpb_placed *placed)
{
    place_run(moves, first, count, records, placed);
}
#endif
