// Any convex thing in the one form that GJK works on: a core given by its support points, grown by
// a radius. A round shape is a point or a segment with a radius, which is exact and converges at
// once.
#pragma once

#include "core/shape/leaf.h"

typedef struct rpb_convex {
    const rpb_shape *shape; // The core is this shape, transformed; or with NULL, the points.
    rpb_dmat linear;
    rpb_dvec position;
    rpb_dvec points[3];
    int point_count;
    double radius;
    rpb_dvec inner; // A point within the core.
    double size;    // About its greatest width.
} rpb_convex;

// A solid under a transform, in a space whose origin is at `origin`.
rpb_convex rpb_convex_of_solid(const rpb_shape *shape, const rpb_transform *transform,
                               rpb_dvec origin);

// A leaf's triangle, likewise. Returns false if the transform leaves it no area. `front` gets its
// unit normal by its winding there.
bool rpb_convex_of_triangle(const rpb_leaf *leaf, size_t lane, const rpb_transform *transform,
                            rpb_dvec origin, rpb_convex *convex, rpb_dvec *front);

static inline rpb_convex rpb_convex_of_point(rpb_dvec point)
{
    return (rpb_convex){.points = {point}, .point_count = 1, .inner = point};
}

// The same with its surface drawn in by about `skin`, or by half where it is thinner than that.
rpb_convex rpb_convex_shrunk(const rpb_convex *convex, double skin);

// The core's farthest point along a direction.
static inline rpb_dvec rpb_convex_support(const rpb_convex *convex, rpb_dvec direction)
{
    if (convex->shape) {
        rpb_dvec local = rpb_apply_transposed(&convex->linear, direction);
        if (!(rpb_dot(local, local) > 0)) return convex->inner;
        rpb_dvec point = convex->shape->kind->solid.support(convex->shape, local);
        return rpb_add(rpb_apply(&convex->linear, point), convex->position);
    }
    int best = 0;
    double farthest = rpb_dot(convex->points[0], direction);
    for (int i = 1; i < convex->point_count; i++) {
        double along = rpb_dot(convex->points[i], direction);
        best = along > farthest ? i : best;
        farthest = rpb_max(along, farthest);
    }
    return convex->points[best];
}
