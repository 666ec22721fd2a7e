// A sphere or a capsule against the edges of a triangle, in closed form.
#pragma once

#include "core/shape/gjk.h"

// Finds where the pair's mover first touches its triangle, if that is on an edge and after the
// start. Returns true only with a plane that proves it; false says nothing.
bool rpb_cast_round_at_edges(const rpb_pair *pair, rpb_dvec direction, rpb_contact *contact);
