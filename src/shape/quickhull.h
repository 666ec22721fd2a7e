// The surface of the convex hull of some points.
#ifndef RPB_SHAPE_QUICKHULL_H
#define RPB_SHAPE_QUICKHULL_H

#include "rayprobe/transform.h"

// Gives three corners for each triangle of the surface, counter-clockwise from outside, or none
// if the points lie in a plane. The caller releases `*corners`, an array of 3 * `*triangle_count`.
rpb_status rpb_quickhull(const rpb_vec3 *points, uint32_t count, const rpb_allocator *allocator,
                         rpb_vec3 **corners, uint32_t *triangle_count);

#endif
