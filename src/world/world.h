// What a world is made of.
#ifndef RPB_WORLD_WORLD_H
#define RPB_WORLD_WORLD_H

#include "rayprobe/world.h"

#include "world/id_map.h"
#include "world/tree.h"

// Colliders that have moved get a tree and blocks of their own. A tick then writes to few blocks,
// and does not spoil the boxes of the level.
enum { RPB_STILL, RPB_MOVING, RPB_TREE_COUNT };

struct rpb_world {
    rpb_store store; // The branches and records of both trees.
    rpb_tree trees[RPB_TREE_COUNT];
    rpb_id_map ids;
    rpb_isa isa;
};

static inline uint32_t rpb_world_count(const rpb_world *world)
{
    return world->trees[RPB_STILL].count + world->trees[RPB_MOVING].count;
}

// Ends an edit.
void rpb_world_upkeep(rpb_world *world);

#endif
