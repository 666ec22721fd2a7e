// The level part of a move, over the ground and along walls, apart from climbing steps.
#pragma once

#include "kits/character/slide.h"

// The body keeps its level speed on any slope, so this is a problem in two dimensions: the ground
// lifts a level move, and each wall is a line where it meets that.
typedef struct rpb_stride {
    rpb_dvec wish;  // Level: what remains of the move, before any wall has turned it.
    rpb_dvec plane; // The normal of the ground; or in the air, `up` or a ceiling's.
    rpb_planes walls;
    rpb_hit hits[RPB_MOST_PLANES];     // Of those walls,
    rpb_dvec stopped[RPB_MOST_PLANES]; // and the moves that they met.
} rpb_stride;

// The level move that remains, along the walls.
rpb_dvec rpb_stride_way(const rpb_body *body, const rpb_stride *stride);

// Goes on over any ramps, until a wall stops it. Returns false at the end of the stride.
bool rpb_stride_to_wall(rpb_body *body, rpb_stance *stance, rpb_stride *stride, rpb_hit *wall);

// Turns the rest along that wall. False if it has met too many.
bool rpb_stride_along(const rpb_body *body, rpb_stride *stride, const rpb_hit *wall);
