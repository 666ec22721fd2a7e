// Gives a world a merged tree.
#pragma once

#include "core/world/members.h"

// Merges those of a world's meshes that gain by it, unless just those are merged already. Those
// that have moved are looked at only `with_movers`. Returns whether any collider changed trees.
// This only makes queries quicker, so it gives up if memory runs out.
bool rpb_world_merge(rpb_world *world, bool with_movers);

// Counts a batch that has been added. Returns whether the world is being loaded, so that a merge
// would take time in proportion to what has been added.
bool rpb_merge_is_due(rpb_world *world, const rpb_ref *added, size_t count);

// Puts a member in the main tree. If memory runs out it drops the merged tree.
void rpb_merge_leave(rpb_world *world, rpb_ref member);
