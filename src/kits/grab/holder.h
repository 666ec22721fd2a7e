// The geometry of the holder's capsule.
#pragma once

#include "rayprobe/grab.h"

#include "core/base/vector.h"

// A unit vector square to the unit vector `up`: towards the first of `hints` that leans away from
// it, or else any.
rpb_dvec rpb_sideways(rpb_dvec up, const rpb_dvec *hints, size_t count);

// Pushes a point sideways until it is `margin` clear of the view's holder.
rpb_dvec rpb_clamp_from_holder(const rpb_grab_view *view, double margin, rpb_dvec point);

// How far a point is outside the holder; negative within.
double rpb_gap_to_holder(const rpb_holder *holder, rpb_dvec point);

// How far along a unit direction a ray last leaves the holder, grown by a margin; or 0.
double rpb_leave_holder(const rpb_holder *holder, double margin, rpb_dvec origin, rpb_dvec way);

// A ray that passes through the holder, which may be NULL.
rpb_ray rpb_ray_past(const rpb_holder *holder, rpb_dvec origin, rpb_dvec direction, double length,
                     uint32_t mask);
