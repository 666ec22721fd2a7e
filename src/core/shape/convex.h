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
    rpb_dvec front; // A triangle's unit normal, or zero.
    bool has_front; // Whether a triangle that is not yet complete has that, at any length.
    double radius;
    rpb_dvec inner; // A point within the core.
    double size;    // About its greatest width.
} rpb_convex;

// A solid under a transform, in a space whose origin is at `origin`.
void rpb_convex_set_solid(rpb_convex *convex, const rpb_shape *shape,
                          const rpb_transform *transform, const rpb_dvec *origin);

// A leaf's triangle, likewise, with its front by its winding there. Only its points are ready until
// it is completed, which most never are.
void rpb_convex_place_triangle(rpb_convex *convex, const rpb_leaf *leaf, size_t lane,
                               const rpb_transform *transform, const rpb_dvec *origin);

// The same with no transform.
RPB_INLINE void rpb_convex_copy_triangle(rpb_convex *convex, const rpb_leaf *leaf, size_t lane,
                                         const rpb_dvec *origin)
{
    RPB_UNROLL
    for (int i = 0; i < 3; i++)
        convex->points[i] = rpb_sub(rpb_widen(rpb_leaf_corner(leaf, lane, i)), *origin);
    convex->has_front = false;
}

// A triangle's front at any length, before it is completed.
RPB_INLINE rpb_dvec rpb_rough_front(const rpb_convex *triangle)
{
    const rpb_dvec *p = triangle->points;
    return triangle->has_front ? triangle->front
                               : rpb_cross(rpb_sub(p[1], p[0]), rpb_sub(p[2], p[0]));
}

// Returns false if the triangle has no area.
RPB_INLINE bool rpb_convex_complete_triangle(rpb_convex *convex)
{
    const rpb_dvec *p = convex->points;
    convex->front = rpb_rough_front(convex);
    double squared = rpb_dot(convex->front, convex->front);
    convex->front = rpb_divide(convex->front, sqrt(squared)); // A level one is then exactly level.
    convex->shape = NULL;
    convex->point_count = 3;
    convex->radius = 0;
    convex->inner = rpb_scale(rpb_add(rpb_add(p[0], p[1]), p[2]), 1 / 3.0);
    convex->size = rpb_max(rpb_largest(rpb_sub(p[1], p[0])), rpb_largest(rpb_sub(p[2], p[0])));
    return squared > 0 && squared < INFINITY;
}

static inline bool rpb_is_triangle(const rpb_convex *convex)
{
    return convex->point_count == 3;
}

static inline rpb_convex rpb_convex_of_point(rpb_dvec point)
{
    return (rpb_convex){.points = {point}, .point_count = 1, .inner = point};
}

// The same with its surface drawn in by about `skin`, or by half where it is thinner than that.
rpb_convex rpb_convex_shrunk(const rpb_convex *convex, double skin);

// For one that has a shape: scaled evenly about its inner point, which turns none of its faces.
rpb_convex rpb_convex_scaled(const rpb_convex *convex, double factor);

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
