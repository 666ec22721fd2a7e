// Bounds the distances from a point to boxes.
#include "core/shape/surface.h"

void rpb_point_to_boxes(const rpb_rough_point *point, const void *planes,
                        float distances[RPB_NODE_WIDTH])
{
    const float(*sides)[2][RPB_NODE_WIDTH] = (const float(*)[2][RPB_NODE_WIDTH])planes;
    for (int lane = 0; lane < RPB_NODE_WIDTH; lane++) {
        double squared = 0, widest = 0;
        for (int k = 0; k < 3; k++) {
            double gap = rpb_max((double)sides[k][0][lane] - point->position[k],
                                 (double)point->position[k] - sides[k][1][lane]);
            gap = rpb_max(gap - point->slack[k], 0);
            squared += gap * gap;
            widest = rpb_max(widest, gap * point->across[k]);
        }
        double least = rpb_max(sqrt(squared) * point->shrink, widest) * (1 - RPB_BOX_PADDING);
        distances[lane] = (float)rpb_min(least, FLT_MAX);
    }
}
