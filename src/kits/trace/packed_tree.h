// The nodes of a packed scene, as floats.
#pragma once

#include "core/bvh/split.h"

// The floats of each part of a packed scene, and the most of all together. Within that, every count
// and index is below 2^24, and so is exact as a float.
enum {
    RPB_SLOT_FLOATS = 4,
    RPB_NODE_FLOATS = 12,
    RPB_RECORD_FLOATS = 32,
    RPB_MOST_PACKED_FLOATS = 1 << 27,
};

// A leaf of triangles or primitives holds up to 2^RPB_PACKED_LEAF_SHIFT.
enum { RPB_PACKED_LEAF_SHIFT = 2 };

typedef struct rpb_packed_node {
    rpb_vec3 min;
    float start;
    rpb_vec3 max;
    float count, escape, zeros[3];
} rpb_packed_node;

_Static_assert(sizeof(rpb_packed_node) == RPB_NODE_FLOATS * sizeof(float), "a node is three slots");

static inline rpb_box rpb_bounds_item(const rpb_bounds *bounds, uint32_t number)
{
    rpb_vec3 min = bounds->min, max = bounds->max;
    return rpb_item(
        (rpb_box){rpb_f4_set(min.x, min.y, min.z, 0), rpb_f4_set(max.x, max.y, max.z, 0)}, number);
}

// Writes a binary tree in preorder, and returns how many nodes it has: fewer than twice `count`.
// The items end in the order of the leaves, whose `start` is a place among them.
uint32_t rpb_write_tree(rpb_box *items, uint32_t count, uint32_t leaf_shift,
                        rpb_packed_node *nodes);
