// Reads back the colliders of a world, or of a time in a history.
#pragma once

#include "core/world/world.h"

// The part after a key's among its id's, in a ring that starts and ends at part 0. That need not
// exist, and in a live world the others come in no fixed order.
uint32_t rpb_world_next_part(const rpb_world *world, rpb_key key);
