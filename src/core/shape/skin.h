// What the rest of the core makes of skins.
#pragma once

#include "core/shape/skin_view.h"

// rpb_shape_skin, with `keeps_weights` as in rpb_skin_weights.
rpb_status rpb_skin_make(const rpb_skin_desc *desc, bool keeps_weights, rpb_shape **shape);

// rpb_shape_refit for a skin, once its arguments have been checked.
rpb_status rpb_skin_refit(const rpb_shape *skin, const rpb_mesh_desc *desc, rpb_shape **shape);

// Makes a shape for all the way from one version of a skin to another, with the vertices of the
// first. It is the first itself if their poses do not blend. NULL if memory runs out.
rpb_shape *rpb_skin_between(rpb_shape *from, rpb_shape *to);

// NULL for any other shape than one between two poses.
static inline rpb_skin_way *rpb_shape_way(const rpb_shape *shape)
{
    return shape->has_joints && rpb_shape_is_skin(shape) ? rpb_way_of(shape->data) : NULL;
}

// From a joint's space to the skin's; false if it has no such joint. `share` is from 0 to below 1,
// and is read only between two poses.
bool rpb_skin_get_joint(const rpb_shape *shape, double share, uint32_t joint,
                        rpb_transform *transform);
