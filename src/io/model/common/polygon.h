// Cuts polygons into triangles.
#pragma once

#include "io/model/common/builder.h"

// Working memory, kept from one polygon to the next. It starts as zeros, but for its builder.
typedef struct rpb_triangulator {
    rpb_builder *builder;
    RPB_LIST(struct rpb_corner) corners;
    RPB_LIST(struct rpb_rectangle) tree;
    RPB_LIST(uint32_t) queue;
    uint64_t steps, corners_seen; // Bound the time that a file can take.
} rpb_triangulator;

// Appends exactly `count` - 2 triangles to the builder's indices, wound as the polygon is.
// A convex polygon becomes a fan from its first corner. `count` is 3 or more.
rpb_status rpb_triangulate(rpb_triangulator *triangulator, const rpb_vec3 *vertices,
                           const uint32_t *indices, uint32_t count);

void rpb_triangulator_release(rpb_triangulator *triangulator);
