// Where a ray meets one solid or one triangle. Those two tests define every answer: they work in
// double precision, and see nothing of the trees that led to them.
#pragma once

#include "rayprobe/cast.h"

#include "core/shape/shape.h"

// A valid ray. The range is finite, and a distance is held to it once it is rounded.
typedef struct rpb_line {
    rpb_vec3 origin;
    float min;
    rpb_vec3 direction;
    float max;
    double length; // Of the direction.
} rpb_line;

typedef struct rpb_crossing {
    double normal[4];    // In world space, as the hit reports it, but of any non-zero length.
    double t;            // In lengths of the direction.
    double u, v, weight; // The barycentric coordinates are u and v over the weight.
    float distance;
    uint32_t flags; // rpb_hit_flag bits.
} rpb_crossing;

// Tests a solid under a transform that is not singular.
bool rpb_cross_solid(const rpb_shape *shape, const rpb_transform *transform, const rpb_line *line,
                     rpb_inside_rule rule, rpb_crossing *crossing);

// The two ends of the part of a line's range that lies in a solid. One that is only the end of the
// range has RPB_HIT_INSIDE, and a true exit RPB_HIT_EXIT.
bool rpb_clip_to_solid(const rpb_shape *shape, const rpb_transform *transform, const rpb_line *line,
                       rpb_crossing ends[2]);
