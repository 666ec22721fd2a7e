// The node of every tree: eight children, whose boxes one vector test covers.
#ifndef RPB_BVH_NODE_H
#define RPB_BVH_NODE_H

#include "bvh/box.h"

enum { RPB_NODE_WIDTH = 8 };

// The child of a lane that is not in use. Its box is empty.
#define RPB_NO_CHILD 8u

typedef struct rpb_node {
    float planes[3][2][RPB_NODE_WIDTH]; // By axis, then min and max.
    uint32_t children[RPB_NODE_WIDTH];  // What they mean is up to the tree's owner.
    // For each octant of directions, with a bit for each axis that is negative: a byte for each
    // child, the nearest lowest, in which its lane's bit is set.
    uint64_t order[8];
} rpb_node;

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

void rpb_node_clear(rpb_node *node);

// The box around all the children.
rpb_box rpb_node_bounds(const rpb_node *node);

// Works out `order` from the children's boxes. It affects only speed.
void rpb_node_sort(rpb_node *node);

#endif
