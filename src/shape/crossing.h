// Where a ray meets one solid or one triangle. These two tests define every answer: they are
// compiled once, in double precision, and see nothing of the trees that led to them.
#ifndef RPB_SHAPE_CROSSING_H
#define RPB_SHAPE_CROSSING_H

#include "rayprobe/cast.h"

#include "shape/mesh.h"

// A valid ray, widened.
typedef struct rpb_line {
    rpb_dvec origin, direction;
    double length;  // Of the direction.
    float min, max; // The range, which a distance is held to once it is rounded. Both are finite.
} rpb_line;

typedef struct rpb_crossing {
    double t;        // In lengths of the direction.
    rpb_dvec normal; // In world space, as the hit reports it, but of any non-zero length.
    float distance;
    float u, v;
    uint32_t flags; // rpb_hit_flag bits.
} rpb_crossing;

// Tests a solid under a transform that is not singular.
bool rpb_cross_solid(const rpb_shape *shape, const rpb_transform *transform, const rpb_line *line,
                     rpb_inside_rule rule, rpb_crossing *crossing);

// Tests one triangle of a leaf, under any transform, or NULL for the identity. Whether the ray
// touches it is decided exactly. RPB_HIT_BACK_FACE is set by the winding in world space.
bool rpb_cross_triangle(const rpb_leaf *leaf, uint32_t lane, const rpb_transform *transform,
                        const rpb_line *line, rpb_crossing *crossing);

#endif
