// A box against a triangle, by separating axes. The mover has RPB_FORM_BOX and no radius.
// Contacts are left without their point.
#pragma once

#include "core/shape/gjk.h"
#include "core/shape/mover.h"

// With the rules of the skin: it passes what it only grazes, arrives at distance 0 where it is
// pressed into what it rests on, and is there already only if it is sunk.
rpb_approach rpb_sweep_box_at_triangle(const rpb_mover *mover, const rpb_convex *triangle,
                                       double limit, rpb_contact *contact, bool *is_firm);

bool rpb_box_touches_triangle(const rpb_mover *mover, const rpb_convex *triangle);

// As rpb_measure_pair, but false if the two are apart.
bool rpb_box_depth_in_triangle(const rpb_mover *mover, const rpb_convex *triangle, rpb_dvec hint,
                               rpb_contact *contact);

// A point that the two share once the box is shifted to where they touch.
rpb_dvec rpb_box_contact_point(const rpb_mover *mover, const rpb_convex *triangle, rpb_dvec shift);
