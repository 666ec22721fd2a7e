// Runs a SIMD wrapper's tests, if the processor has its instructions.
#include "unit/simd_test.h"

enum { EXIT_SKIPPED = 77 };

int main(void)
{
    rpb_world *world;
    if (rpb_world_create(&(rpb_world_options){.isa = needed_isa}, &world) != RPB_OK)
        return EXIT_SKIPPED;
    rpb_world_destroy(world);
    return count_simd_failures() > 0;
}
