// Characters who walk, jump and ride over height fields, and the rays that they cast as they go.
#ifndef TESTS_PORTABLE_TERRAIN_H
#define TESTS_PORTABLE_TERRAIN_H

#include "tally.h"

#include "rayprobe/world.h"

// False if the library refused any call.
bool walk_on_terrain(rpb_isa isa, tally *moves, tally *rays);

#endif
