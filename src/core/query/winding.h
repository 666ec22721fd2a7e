// Counts a ray's crossings of one surface, exactly.
#pragma once

#include "core/query/visit.h"

typedef struct rpb_winding {
    int32_t backs, fronts; // How many triangles it crosses from each side.
    bool is_on_surface;    // Whether its origin is. The counts then mean nothing.
} rpb_winding;

// The ray is the visit's, and has no end. Through an edge or a vertex it counts as if it had been
// moved aside, the same way for every triangle of every surface.
rpb_winding rpb_wind(const rpb_visit *visit, const rpb_record *surface);
