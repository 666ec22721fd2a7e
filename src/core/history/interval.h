// The world from one recorded tick to the next, both included: a snapshot of the later, in which
// each collider that differs between the two has been made a passage.
#pragma once

#include "core/world/world.h"

// Turns `snapshot`, just taken of `world`, into the interval that starts where `earlier` ends. On
// failure it is fit only to be released.
rpb_status rpb_interval_make(rpb_world *snapshot, const rpb_world *world, const rpb_world *earlier);

// Visits the shape of each collider that is removed within an interval, or gets another shape.
typedef void rpb_shape_visitor(void *context, const rpb_shape *shape);
void rpb_interval_visit_given_up(const rpb_world *interval, rpb_shape_visitor *visit,
                                 void *context);
