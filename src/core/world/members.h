// Keeps account of a merged tree's members as they leave or change layers.
#pragma once

#include "core/world/world.h"

// Takes a collider's weight out, if it is a member, before it leaves its tree or its layers change;
// and puts it back in after the latter.
void rpb_merge_withdraw(rpb_world *world, const rpb_record *record);
void rpb_merge_deposit(rpb_world *world, const rpb_record *record);

// Lets go of the merged tree. The second does so only if what is left of it no longer pays.
void rpb_merge_drop(rpb_merge *merge);
void rpb_merge_upkeep(rpb_world *world);
