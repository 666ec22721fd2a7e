// A skin under the contract for surfaces, and the joint that a hit on it names.
#pragma once

#include "rayprobe/cast.h"

#include "core/base/compiler.h"
#include "core/shape/shape.h"

void rpb_skin_find_near(const rpb_shape *shape, rpb_surface_query *query);
const rpb_leaf *rpb_skin_get_leaf(const rpb_shape *shape, double share, uint32_t number,
                                  rpb_leaf *room);
rpb_bounds rpb_skin_find_bounds(const rpb_shape *shape);

void rpb_skin_complete_hit(const rpb_shape *shape, rpb_hit *hit);

// The last step in writing a hit on any shape.
static inline void rpb_name_joint(const rpb_shape *shape, rpb_hit *hit)
{
    if (!RPB_RARELY(shape->has_joints)) return;
    if (shape->is_attached) {
        hit->joint = rpb_attachment_of(shape)->joint;
    } else {
        rpb_skin_complete_hit(shape, hit);
    }
}
