// Keeps a world's trees quick as it is edited.
#pragma once

#include "core/world/world.h"

// Rebuilds each tree of colliders.
rpb_status rpb_world_rebuild(rpb_world *world);

// Pays off their wear. Every record stays where it is.
void rpb_world_repair(rpb_world *world);

// Ends an edit, also one that was undone. Any ref may change.
void rpb_world_upkeep(rpb_world *world);
