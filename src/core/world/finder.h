// Finds the records of a batch's moves, a run at a time.
//
// Most games move the same colliders in the same order each tick. So a record remembers which came
// eight places after it, and that one is tried before the id map. Eight chains are then followed at
// once, and each record is fetched well before it is needed.
#pragma once

#include "core/world/move_arrays.h"
#include "core/world/world.h"

enum { RPB_CHAINS = 8 };

// Start with zeros, or with guesses at the first eight.
typedef struct rpb_finder {
    rpb_ref before[RPB_CHAINS]; // Of the last eight moves of the run before.
    rpb_ref
        refs[RPB_RUN + RPB_CHAINS]; // Of this run, then guesses. Their steps may be out of date.
    rpb_record *records[RPB_RUN + RPB_CHAINS]; // Good until a block is copied.
} rpb_finder;

// Finds the run of `count` moves from `first` on, which must be the batch's next; false if a key is
// not in the world.
bool rpb_find_run(const rpb_world *world, const rpb_move_arrays *moves, size_t first, size_t count,
                  rpb_finder *finder);

// Has some new records guess that they will be moved in the order in which they were added.
void rpb_expect_order(rpb_world *world, const rpb_ref *refs, size_t count);
