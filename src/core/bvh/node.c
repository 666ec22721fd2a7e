// Operations on one node.
#include "core/bvh/node.h"

void rpb_node_clear(rpb_node *node)
{
    for (uint32_t lane = 0; lane < RPB_NODE_WIDTH; lane++) {
        rpb_node_set_box(node, lane, rpb_box_empty());
        node->children[lane] = RPB_NO_CHILD;
    }
    for (int octant = 0; octant < 4; octant++)
        node->order[octant] = 0x8040201008040201u;
}

void rpb_node_sort(rpb_node *node)
{
    float centres[3][RPB_NODE_WIDTH];
    for (int axis = 0; axis < 3; axis++)
        for (uint32_t lane = 0; lane < RPB_NODE_WIDTH; lane++)
            centres[axis][lane] = node->planes[axis][0][lane] + node->planes[axis][1][lane];

    // Children are ranked along each octant's diagonal.
    for (uint32_t octant = 0; octant < 4; octant++) {
        float x = octant & 1 ? -1.0f : 1.0f, y = octant & 2 ? -1.0f : 1.0f;
        int32_t keys[RPB_NODE_WIDTH];
        uint32_t nearer[RPB_NODE_WIDTH] = {0};
        for (uint32_t i = 0; i < RPB_NODE_WIDTH; i++)
            keys[i] = rpb_sort_key(x * centres[0][i] + y * centres[1][i] + centres[2][i], i);
        for (uint32_t j = 0; j < RPB_NODE_WIDTH; j++)
            for (uint32_t i = 0; i < RPB_NODE_WIDTH; i++)
                nearer[i] += keys[j] < keys[i];
        node->order[octant] = 0;
        for (uint32_t i = 0; i < RPB_NODE_WIDTH; i++)
            node->order[octant] |= (uint64_t)1 << (8 * nearer[i] + i);
    }
}
