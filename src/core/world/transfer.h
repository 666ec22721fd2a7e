// Takes a collider from one of a world's trees to another.
#pragma once

#include "core/world/world.h"

// Inserts it afresh, also if that is the tree it is in. Its ref changes if it joins or leaves the
// moving tree. Returns false, and leaves it where it is, if memory runs out.
bool rpb_transfer(rpb_world *world, rpb_ref ref, rpb_tree_kind kind);
