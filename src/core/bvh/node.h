// The node of every tree: eight children, whose boxes one vector test covers.
#pragma once

#include "core/bvh/box.h"

#include <string.h>

enum { RPB_NODE_WIDTH = 8 };

// The child of a lane that is not in use. Its box is empty.
#define RPB_NO_CHILD 8u

typedef struct rpb_node {
    float planes[3][2][RPB_NODE_WIDTH]; // By axis, then min and max.
    uint32_t children[RPB_NODE_WIDTH];  // What they mean is up to the tree's owner.
    // For each octant of directions, with a bit for each axis that is negative: a byte for each
    // child, the nearest lowest, in which its lane's bit is set. Where z is negative, the order is
    // the opposite octant's, reversed, which keeps a node to four cache lines.
    uint64_t order[4];
} rpb_node;

enum { RPB_NODE_LINES = sizeof(rpb_node) / 64 };

RPB_INLINE rpb_box rpb_node_box(const rpb_node *node, uint32_t lane)
{
    const float(*p)[2][RPB_NODE_WIDTH] = node->planes;
    return (rpb_box){rpb_f4_set(p[0][0][lane], p[1][0][lane], p[2][0][lane], 0),
                     rpb_f4_set(p[0][1][lane], p[1][1][lane], p[2][1][lane], 0)};
}

RPB_INLINE void rpb_node_set_box(rpb_node *node, uint32_t lane, rpb_box box)
{
    float min[4], max[4];
    rpb_f4_store(min, box.min);
    rpb_f4_store(max, box.max);
    for (int axis = 0; axis < 3; axis++) {
        node->planes[axis][0][lane] = min[axis];
        node->planes[axis][1][lane] = max[axis];
    }
}

// An integer that sorts as the float does, with a place below 16 in its low bits so that none tie.
static inline int32_t rpb_sort_key(float value, uint32_t place)
{
    int32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return ((bits < 0 ? bits ^ INT32_MAX : bits) & ~15) | (int32_t)place;
}

void rpb_node_clear(rpb_node *node);

// The box around eight, laid out as a node's are.
RPB_INLINE rpb_box rpb_planes_bounds(const void *planes)
{
    rpb_f4 lows[4], highs[4], low[4], high[4];
    RPB_UNROLL
    for (size_t axis = 0; axis < 3; axis++) {
        const float(*p)[RPB_NODE_WIDTH] = (const float(*)[RPB_NODE_WIDTH])planes + 2 * axis;
        lows[axis] = rpb_f4_min(rpb_f4_load(p[0]), rpb_f4_load(p[0] + 4));
        highs[axis] = rpb_f4_max(rpb_f4_load(p[1]), rpb_f4_load(p[1] + 4));
    }
    lows[3] = lows[2];
    highs[3] = highs[2];
    rpb_f4_transpose4(lows, low);
    rpb_f4_transpose4(highs, high);
    return (rpb_box){rpb_f4_min(rpb_f4_min(low[0], low[1]), rpb_f4_min(low[2], low[3])),
                     rpb_f4_max(rpb_f4_max(high[0], high[1]), rpb_f4_max(high[2], high[3]))};
}

RPB_INLINE rpb_box rpb_node_bounds(const rpb_node *node)
{
    return rpb_planes_bounds(node->planes);
}

// Works out `order` from the children's boxes. It affects only speed.
void rpb_node_sort(rpb_node *node);
