// The children that a ray has met and not yet visited: a group for each node on its path.
//
// Pushing a node's children is three stores, however many the ray met, and popping one is a bit
// scan. Neither has a branch, nor needs more of the vector unit than a comparison.
#pragma once

#include "core/shape/mesh.h"
#include "core/world/tree.h"

// Every group on a stack has something waiting.
typedef struct group {
    uint64_t waiting; // In the order of visiting: the position of each bit, modulo 8, is a lane.
    const rpb_ref *children;
    float distances[RPB_NODE_WIDTH]; // At which the ray enters each lane's box.
} group;

// A level of a world's tree has up to two groups, since a lone ray opens branches in pairs. Beside
// the trees' groups there is one for an empty stack to point at, one for the trees' entries, one
// for each root that is opened at the start, and one that ends the search of a collider in an
// all-hits cast.
enum { STACK_GROUPS = 2 * RPB_TREE_MAX_HEIGHT + RPB_MESH_MAX_HEIGHT + RPB_TREE_COUNT + 3 };

// Turns a bit for each lane into a mask for `waiting`.
RPB_INLINE uint64_t in_every_byte(uint32_t lanes)
{
    return lanes * (uint64_t)0x0101010101010101;
}

// Sets what waits in the highest group, and returns the top: that group, unless it is now empty.
RPB_INLINE group *leave_waiting(group *highest, uint64_t waiting)
{
    highest->waiting = waiting;
    return (group *)((char *)highest - (sizeof(group) & (0 - (size_t)(waiting == 0))));
}

// Pushes the first `count` of `refs`, which must outlive the group, to be visited in order.
RPB_INLINE group *push_refs(group *top, const rpb_ref *refs, uint32_t count)
{
    top[1].waiting = (1u << count) - 1;
    top[1].children = refs;
    rpb_f8_store(top[1].distances, rpb_f8_splat(0));
    return top + 1;
}

// Pushes a group that ends a walk.
RPB_INLINE group *push_end(group *top)
{
    static const rpb_ref end = RPB_NO_REF;
    return push_refs(top, &end, 1);
}

// Takes the first of `waiting` from a group that has those children, and sets `*top`.
RPB_INLINE rpb_ref take_first(group **top, group *from, uint64_t waiting, const rpb_ref *children)
{
    *top = leave_waiting(from, waiting & (waiting - 1));
    return children[rpb_lowest_bit(waiting) % RPB_NODE_WIDTH];
}

RPB_INLINE rpb_ref peek(const group *top)
{
    return top->children[rpb_lowest_bit(top->waiting) % RPB_NODE_WIDTH];
}

RPB_INLINE rpb_ref pop(group **top)
{
    return take_first(top, *top, (*top)->waiting, (*top)->children);
}

// Drops the children above `floor` that the ray enters beyond a distance, and returns the top.
RPB_INLINE group *prune(group *floor, const group *top, float distance)
{
    group *kept = floor;
    for (const group *g = floor + 1; g <= top; g++) {
        rpb_f8 distances = rpb_f8_load(g->distances);
        uint32_t near_enough = rpb_f8_at_most(distances, rpb_f8_splat(distance));
        kept[1].children = g->children;
        rpb_f8_store(kept[1].distances, distances);
        kept = leave_waiting(kept + 1, g->waiting & in_every_byte(near_enough));
    }
    return kept;
}
