// The first steps of a sweep against a piece, which settle most. Each looks at one plane that
// may lie between the two.
#pragma once

#include "core/shape/impact.h"

typedef enum rpb_landing {
    RPB_LANDS_NOWHERE, // The piece does not stop the probe within the limit.
    RPB_LANDS_INSIDE,  // The impact is complete.
    // The impact has the plane's distance and normal, and says whether it could be centred. The
    // probe is not sunk in the piece, and meets it no sooner.
    RPB_LANDS_NO_SOONER,
    RPB_LANDS_UNKNOWN, // The plane is not between them.
} rpb_landing;

// The plane of one of the piece's own faces.
rpb_landing rpb_land_on_face(const rpb_mover *mover, const rpb_convex *piece, double limit,
                             rpb_impact *impact);
