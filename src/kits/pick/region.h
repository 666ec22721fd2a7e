// A convex part of view space, cut from a box by a few planes, as a probe for the core's queries.
#pragma once

#include "kits/pick/view.h"

enum { RPB_REGION_MAX_PLANES = 12 };

typedef struct rpb_region {
    rpb_plane planes[RPB_REGION_MAX_PLANES];
    int count;
} rpb_region;

// The six planes of a box.
rpb_region rpb_region_of_box(rpb_dvec min, rpb_dvec max);

static inline void rpb_region_cut(rpb_region *region, rpb_plane plane)
{
    region->planes[region->count++] = plane;
}

// Finds whether the region touches any collider that the options admit. `stops_early` is faster on
// a large mesh, but may ask the predicate about a collider twice.
rpb_status rpb_region_touches(const rpb_region *region, const rpb_camera_view *view,
                              const rpb_world *world, uint32_t mask,
                              const rpb_cast_options *options, bool stops_early, bool *touches);
