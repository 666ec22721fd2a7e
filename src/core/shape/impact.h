// What a sweep and an overlap make of one convex piece of the world: a solid or a triangle. Each
// answer depends on the two alone. A limit only ends the work early, and changes no bit.
#pragma once

#include "core/shape/gjk.h"
#include "core/shape/mover.h"

typedef struct rpb_impact {
    rpb_contact contact; // Its distance is how far the probe travels.
    double depth;        // Above 0 if it starts deeper than its skin.
    bool is_firm;        // No other normal could be the true one, whatever lies beside the piece.
    bool is_centred;     // The piece holds the middle of the probe's side that touches it.
    bool lacks_point;    // Few impacts are reported, so some leave it to rpb_box_contact_point.
} rpb_impact;

bool rpb_sweep_piece(const rpb_mover *mover, const rpb_convex *piece, double limit,
                     rpb_impact *impact);

bool rpb_touches_piece(const rpb_mover *mover, const rpb_convex *piece);

// The gap between the two as the contact's distance, or the depth as a negative one.
rpb_impact rpb_measure_piece(const rpb_mover *mover, const rpb_convex *piece);
