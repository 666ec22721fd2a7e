// The first steps of a sweep against a triangle, which settle most. Each looks at one plane that
// may lie between the two.
#pragma once

#include "core/shape/impact.h"

typedef enum rpb_landing {
    RPB_LANDS_NOWHERE, // The triangle does not stop the probe within the limit.
    RPB_LANDS_INSIDE,  // The impact is complete.
    // The impact has the plane's distance and normal, and says whether it could be centred. The
    // probe is not sunk in the triangle, and meets it no sooner.
    RPB_LANDS_NO_SOONER,
    RPB_LANDS_UNKNOWN, // The plane is not between them.
} rpb_landing;

// The triangle's own plane.
rpb_landing rpb_land_on_plane(const rpb_mover *mover, const rpb_convex *triangle, double limit,
                              rpb_impact *impact);
