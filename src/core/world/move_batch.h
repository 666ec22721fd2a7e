// A batch of moves on its way into a world. It is checked whole, and then applied, each in runs.
#pragma once

#include "core/world/finder.h"
#include "core/world/placer.h"
#include "core/world/refit.h"

enum { RPB_MOST_WAITING = 512 };

typedef struct rpb_batch {
    rpb_world *world;
    rpb_move_arrays moves;      // Completed.
    size_t first, count;        // Of the present run.
    rpb_record *const *records; // Of that run.
    rpb_record **found; // Those of the whole batch, if there is room to keep them from its check.
    rpb_finder finder;
    rpb_placed placed;
    rpb_refit refit;
    bool refits_whole; // If so, the usual moves of the main tree are not queued.
    size_t waiting_count;
    rpb_waiter
        waiting[RPB_MOST_WAITING]; // To be reinserted, with their old boxes still in the trees.
} rpb_batch;

static inline void rpb_batch_start_run(rpb_batch *b, size_t first)
{
    b->first = first;
    b->count = b->moves.count - first < RPB_RUN ? b->moves.count - first : RPB_RUN;
}

static inline bool rpb_batch_find_run(rpb_batch *b)
{
    b->records = b->finder.records;
    return rpb_find_run(b->world, &b->moves, b->first, b->count, &b->finder);
}

static inline void rpb_batch_place_run(rpb_batch *b)
{
    rpb_placer_for(b->world->isa)(&b->moves, b->first, b->count, b->records, &b->placed);
}

// Many games send every transform each tick. What has not moved must stay merged through that, and
// must cost a snapshot nothing.
RPB_INLINE bool rpb_batch_is_idle(const rpb_batch *b, size_t i)
{
    return rpb_same_transform(b->records[i], &b->placed.transforms[i]) &&
           rpb_word_of(b->moves.flags, b->first + i) == 0;
}

// For a run whose colliders may be scattered over a large tree.
static inline void rpb_batch_fetch_branches(const rpb_batch *b)
{
    for (size_t i = 0; i < b->count; i++)
        rpb_fetch_lines(rpb_store_read(&b->world->store, b->records[i]->slot), 0, RPB_BRANCH_LINES);
}

// Applies a batch that has been checked, whose colliders are writable, and whose finder is at the
// start. It cannot fail.
void rpb_batch_apply(rpb_batch *b);
