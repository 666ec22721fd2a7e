// Where colliders stayed before they last changed. The newest tick hides a collider from the times
// before that change, and an interval has only what changed within it, so these fill the gap.
//
// They are one world, in which a rest has its collider's id and a serial number for its part.
#pragma once

#include "core/history/interval.h"

typedef struct rpb_rests {
    rpb_world world;
    rpb_key *keys; // Oldest first, from `first` up to `end`.
    size_t first, end, capacity;
    uint32_t serial;
} rpb_rests;

void rpb_rests_init(rpb_rests *rests, const rpb_allocator *allocator);

// Leaves them as they were made. It needs no memory.
void rpb_rests_clear(rpb_rests *rests);

// Adds all or none of a tick's records that have ended, if they had not changed since `generation`.
// It reorders the list.
rpb_status rpb_rests_add(rpb_rests *rests, const rpb_world *tick, rpb_ref_list *ended,
                         uint64_t generation);

// Removes those that no interval from `generation` on can see, unless memory runs out.
void rpb_rests_expire(rpb_rests *rests, uint64_t generation);

size_t rpb_rests_bytes(const rpb_rests *rests);
