// The placer in the build's own instruction set, and the choice of a wider one.
#include "core/world/placer_steps.h"

static void place(const rpb_move_arrays *moves, size_t first, size_t count,
                  rpb_record *const *records, rpb_placed *placed)
{
    place_run(moves, first, count, records, placed);
}

rpb_placer *rpb_placer_for(rpb_isa isa)
{
#if RPB_X86_KERNELS
    if (isa == RPB_ISA_AVX2 || isa == RPB_ISA_AVX512) return rpb_place_avx2;
#endif
    (void)isa;
    return place;
}
