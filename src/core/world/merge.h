// Gives a world a merged tree, and keeps account of its members as they leave or change layers.
#pragma once

#include "core/world/world.h"

// Merges those of a world's meshes that gain by it, unless just those are merged already. Those
// that have moved are looked at only `with_movers`. Returns whether any collider changed trees.
// This only makes queries quicker, so it gives up if memory runs out.
bool rpb_world_merge(rpb_world *world, bool with_movers);

// Counts a batch that has been added. Returns whether the world is being loaded, so that a merge
// would take time in proportion to what has been added.
bool rpb_merge_is_due(rpb_world *world, const rpb_ref *added, size_t count);

// Takes a collider's weight out, if it is a member, before it leaves its tree or its layers change;
// and puts it back in after the latter.
void rpb_merge_withdraw(rpb_world *world, const rpb_record *record);
void rpb_merge_deposit(rpb_world *world, const rpb_record *record);

// Puts a member in the main tree. If memory runs out it drops the merged tree.
void rpb_merge_leave(rpb_world *world, rpb_ref member);

// Lets go of the merged tree. The second does so only if what is left of it no longer pays.
void rpb_merge_drop(rpb_merge *merge);
void rpb_merge_upkeep(rpb_world *world);
