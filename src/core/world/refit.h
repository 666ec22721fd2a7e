// Brings a tree's boxes up to date after moves. Stale branches wait in a queue, so a level is done
// before the one above it, and a lone move goes no higher than it shows.
#pragma once

#include "core/world/world.h"

// The branches and all above them must be writable. A tree may not change shape while any wait.
typedef struct rpb_refit {
    rpb_ref first;
    rpb_ref *end; // Where the next is to be linked.
} rpb_refit;

static inline void rpb_refit_start(rpb_refit *refit)
{
    refit->end = &refit->first;
}

// Queues a branch whose lane has changed, unless it is waiting already, and returns the queue's new
// end. Which of those holds is too hard to predict, so the link is always written.
RPB_INLINE rpb_ref *rpb_refit_mark(rpb_ref *end, rpb_branch *branch, uint32_t slot)
{
    uint8_t stale = branch->stale;
    *end = slot;
    branch->stale = (uint8_t)(stale | 1u << rpb_slot_lane(slot));
    rpb_ref *own = &branch->next_stale;
    RPB_PIN(own);
    return stale ? end : own;
}

static inline void rpb_refit_set_box(rpb_refit *refit, rpb_store *store, uint32_t slot, rpb_box box)
{
    rpb_branch *branch = rpb_store_edit(store, slot);
    rpb_node_set_box(&branch->node, rpb_slot_lane(slot), box);
    refit->end = rpb_refit_mark(refit->end, branch, slot);
}

// A collider that waits to be inserted afresh. Its record may have moved by then.
typedef struct rpb_waiter {
    uint64_t id;
    uint32_t part;
    rpb_ref ref; // Or RPB_NO_REF.
} rpb_waiter;

// Empties the queue. Lists up to `room` colliders that have strayed from their siblings, and would
// be better inserted afresh; returns how many.
size_t rpb_refit_finish(rpb_refit *refit, rpb_world *world, rpb_waiter *strays, size_t room);

// Refits every branch of a tree, none of which may be shared. When most are stale, that is quicker
// than keeping track of which.
void rpb_refit_whole(rpb_world *world, rpb_tree_kind kind);
