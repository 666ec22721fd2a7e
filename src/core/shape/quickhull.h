// The surface of the convex hull of some points.
#pragma once

#include "rayprobe/transform.h"

// Gives the indices of three points for each triangle of the surface, counter-clockwise from
// outside, or none if the points lie in a plane. The caller releases `*corners`, of 3 *
// `*triangle_count`.
rpb_status rpb_quickhull(const rpb_vec3 *points, uint32_t count, const rpb_allocator *allocator,
                         uint32_t **corners, uint32_t *triangle_count);
