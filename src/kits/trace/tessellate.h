// The triangles of any shape.
#pragma once

#include "rayprobe/shape.h"

// Three corners for each, in the shape's own space.
typedef struct rpb_triangles {
    rpb_vec3 *corners;
    size_t count;
} rpb_triangles;

// A shape that has triangles gives those. Any other gives a closed surface with its corners on the
// shape, and nowhere farther within it than `tolerance` of its width; or none if it is flat.
rpb_status rpb_tessellate(const rpb_shape *shape, double tolerance, const rpb_allocator *allocator,
                          rpb_triangles *triangles);

// Whether a shape has more triangles than that, apart from holes. It makes none of them.
bool rpb_has_more_triangles(const rpb_shape *shape, size_t limit);

void rpb_triangles_release(rpb_triangles *triangles, const rpb_allocator *allocator);
