// Operations on one node.
#include "bvh/node.h"

#include <string.h>

void rpb_node_clear(rpb_node *node)
{
    for (uint32_t lane = 0; lane < RPB_NODE_WIDTH; lane++) {
        rpb_node_set_box(node, lane, rpb_box_empty());
        node->children[lane] = RPB_NO_CHILD;
    }
    for (int octant = 0; octant < 8; octant++)
        node->order[octant] = 0x8040201008040201u;
}

rpb_box rpb_node_bounds(const rpb_node *node)
{
    float min[3], max[3];
    for (int axis = 0; axis < 3; axis++) {
        const float *low = node->planes[axis][0], *high = node->planes[axis][1];
        rpb_f4 least = rpb_f4_min(rpb_f4_load(low), rpb_f4_load(low + 4));
        rpb_f4 most = rpb_f4_max(rpb_f4_load(high), rpb_f4_load(high + 4));
        min[axis] = rpb_f4_x(rpb_f4_min(rpb_f4_min3(least), rpb_f4_wwww(least)));
        max[axis] = rpb_f4_x(rpb_f4_max(rpb_f4_max3(most), rpb_f4_wwww(most)));
    }
    return (rpb_box){rpb_f4_set(min[0], min[1], min[2], 0), rpb_f4_set(max[0], max[1], max[2], 0)};
}

// An integer that sorts as the float does, with the lane in its lowest bits so that none tie.
static int32_t sort_key(float value, uint32_t lane)
{
    int32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return ((bits < 0 ? bits ^ INT32_MAX : bits) & ~7) | (int32_t)lane;
}

void rpb_node_sort(rpb_node *node)
{
    float centres[3][RPB_NODE_WIDTH];
    for (int axis = 0; axis < 3; axis++)
        for (uint32_t lane = 0; lane < RPB_NODE_WIDTH; lane++)
            centres[axis][lane] = node->planes[axis][0][lane] + node->planes[axis][1][lane];

    // Children are ranked along each octant's diagonal. The opposite octant has the reverse.
    for (uint32_t octant = 0; octant < 4; octant++) {
        float x = octant & 1 ? -1.0f : 1.0f, y = octant & 2 ? -1.0f : 1.0f;
        int32_t keys[RPB_NODE_WIDTH];
        uint32_t nearer[RPB_NODE_WIDTH] = {0};
        for (uint32_t i = 0; i < RPB_NODE_WIDTH; i++)
            keys[i] = sort_key(x * centres[0][i] + y * centres[1][i] + centres[2][i], i);
        for (uint32_t j = 0; j < RPB_NODE_WIDTH; j++)
            for (uint32_t i = 0; i < RPB_NODE_WIDTH; i++)
                nearer[i] += keys[j] < keys[i];
        uint64_t forward = 0, backward = 0;
        for (uint32_t i = 0; i < RPB_NODE_WIDTH; i++) {
            forward |= (uint64_t)1 << (8 * nearer[i] + i);
            backward |= (uint64_t)1 << (8 * (7 - nearer[i]) + i);
        }
        node->order[octant] = forward;
        node->order[7 - octant] = backward;
    }
}
