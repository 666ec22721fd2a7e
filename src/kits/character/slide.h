// Slides a move along the planes that stop it.
#pragma once

#include "kits/character/body.h"

// The most surfaces that one slide meets. It then stops where it is.
enum { RPB_MOST_PLANES = 8 };

typedef struct rpb_planes {
    rpb_dvec normals[RPB_MOST_PLANES]; // Unit.
    size_t count;
} rpb_planes;

// A hit's normal, for a move that was meant to run along `old` or beside it. If they are all but
// the same, rounding turned the move back in, so this one leans a little more against it.
rpb_dvec rpb_next_normal(rpb_dvec old, const rpb_hit *hit, rpb_dvec move);

// Adds the plane of a hit, if there is room.
void rpb_add_plane(rpb_planes *planes, const rpb_hit *hit, rpb_dvec move);

// The nearest move that goes into none of the planes: along one, along a crease, or none. One that
// is next to nothing becomes none.
rpb_dvec rpb_clip_move(const rpb_planes *planes, rpb_dvec move);

// Moves with no regard for up and down, starting with some planes.
void rpb_slide(rpb_body *body, rpb_dvec *at, rpb_dvec move, rpb_planes *planes);
