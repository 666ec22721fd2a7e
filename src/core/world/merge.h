// A world's merged tree, and how much of it each layer can still see.
//
// Its members are just the colliders of the RPB_MERGED tree. A query for the nearest hit, or for
// any, walks the merged tree in that one's place. A query for each collider's hit never does.
#ifndef RPB_CORE_WORLD_MERGE_H
#define RPB_CORE_WORLD_MERGE_H

#include "core/world/merged_tree.h"

// A member's weight says how much it gains from the merged tree. Members that weigh less than this
// together are quicker to enter one by one than to find among the triangles of all.
enum { RPB_PAYING_WEIGHT = 1 << 20 };

typedef struct rpb_merge {
    rpb_merged_tree *tree;  // If NULL, the RPB_MERGED tree is like any other.
    uint32_t layers;        // The union of the members'.
    uint32_t paying_layers; // Those whose members pay by themselves.
    uint32_t weight, layer_weights[32];
    uint32_t built_count;               // How many members the tree was built for.
    float triangle_weight, area_weight; // What each of a member's triangles and its box's area add.
    uint64_t loaded; // Colliders and triangles that batches have added since any other edit.
} rpb_merge;

// The merged tree, if it is the quicker way to the members that a mask sees; or NULL.
RPB_INLINE const rpb_merged_tree *rpb_merged_tree_for(const rpb_merge *merge, uint32_t mask)
{
    if (mask & merge->paying_layers) return merge->tree;
    uint32_t seen = mask & merge->layers;
    if (seen == merge->layers) return seen ? merge->tree : NULL;
    uint64_t weight = 0;
    for (; seen; seen &= seen - 1)
        weight += merge->layer_weights[rpb_lowest_bit(seen)];
    return weight >= RPB_PAYING_WEIGHT ? merge->tree : NULL;
}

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

// Puts a member among the other still colliders. If memory runs out it drops the merged tree.
void rpb_merge_leave(rpb_world *world, rpb_ref member);

// Lets go of the merged tree. The second does so only if what is left of it no longer pays.
void rpb_merge_drop(rpb_merge *merge);
void rpb_merge_upkeep(rpb_world *world);

#endif
