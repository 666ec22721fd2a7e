// Plans a tree over some boxes. The caller lays the plan out in storage of its own.
#pragma once

#include "rayprobe/base.h"

#include "core/bvh/node.h"
#include "core/bvh/split.h"

typedef struct rpb_build_input {
    rpb_box *items;      // Made by rpb_item. They are reordered so that each leaf's are together.
    uint32_t count;      // At least one.
    uint32_t leaf_shift; // A leaf holds up to 2^leaf_shift items, and at most 8.
    // No path has more nodes than this, whatever the boxes. 8^max_height leaves must be enough.
    uint32_t max_height;
    const rpb_allocator *allocator;
} rpb_build_input;

// Nodes in depth-first order, the root first. A child is RPB_NO_CHILD or one of the two below.
typedef struct rpb_plan {
    rpb_node *nodes;
    uint32_t node_count, leaf_count;
    size_t capacity;
} rpb_plan;

static inline bool rpb_plan_is_node(uint32_t child)
{
    return (child & 3) == 1;
}

static inline bool rpb_plan_is_leaf(uint32_t child)
{
    return (child & 3) == 2;
}

// The index of a node, or of a leaf's first item.
static inline uint32_t rpb_plan_index(uint32_t child)
{
    return child >> 5;
}

static inline uint32_t rpb_plan_leaf_size(uint32_t child)
{
    return (child >> 2 & 7) + 1;
}

rpb_status rpb_plan_tree(const rpb_build_input *input, rpb_plan *plan);
void rpb_plan_release(rpb_plan *plan, const rpb_allocator *allocator);
