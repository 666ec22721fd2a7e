// Adds records of any kind to a world.
#pragma once

#include "core/world/world.h"

// Fills in one record of a batch, but for its place in a tree. It takes no reference to the shape.
typedef rpb_status rpb_record_maker(rpb_world *world, const void *items, size_t index,
                                    rpb_record *record);

// Adds all of them or none.
rpb_status rpb_world_add_records(rpb_world *world, rpb_record_maker *make, const void *items,
                                 size_t count);
