// What changed from one recorded tick to the next, as a small world of its own: a passage for each
// collider that differs, and every mover whether it differs or not.
#pragma once

#include "core/world/world.h"

// Some refs in a growing array.
typedef struct rpb_ref_list {
    rpb_ref *refs;
    size_t count, capacity;
} rpb_ref_list;

// Fills `changes`, an empty world, from two snapshots. `ended` gets the records of `earlier`, other
// than movers, that do not last as they are. On failure both are fit only to be let go of.
rpb_status rpb_interval_make(rpb_world *changes, const rpb_world *earlier, const rpb_world *later,
                             rpb_ref_list *ended);

// Visits the memory of the shapes of the colliders that are removed within an interval, or get
// another shape, but for what that other shares.
void rpb_interval_visit_given_up(const rpb_world *changes, rpb_block_visitor *visit, void *context);
