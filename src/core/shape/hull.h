// Makes a hull whose surface is known already.
#pragma once

#include "core/shape/shape.h"

// The points are finite. `corners` has three indices of them for each triangle, which between them
// name no more than triangle_count / 2 + 2.
rpb_status rpb_hull_from_surface(const rpb_vec3 *points, uint32_t count, const uint32_t *corners,
                                 uint32_t triangle_count, const rpb_allocator *allocator,
                                 rpb_shape **shape);
