// A world's merged tree, and how much of it each layer can still see.
//
// Its members are just the colliders of the RPB_MERGED tree. A query for the nearest hit, or for
// any, walks the merged tree in that one's place. A query for each collider's hit never does.
#pragma once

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
