// Gives back the memory of a world that has lost most of its colliders.
#pragma once

#include "core/world/world.h"

// Copies the world into as few blocks as will hold it, if that is under 1 / `ratio` of those it
// has. That changes every ref. It gives up if memory runs out.
void rpb_world_shrink(rpb_world *world, uint32_t ratio);
