// Decides which tree a collider that moves belongs in.
//
// Rays are quickest with everything in one tree. But a snapshot makes each tick copy the blocks
// that it writes, and a history copies the movers. So while a world has either, the colliders that
// keep moving get a tree and blocks of their own, and go back once they have stopped.
#pragma once

#include "core/world/refit.h"
#include "core/world/world.h"

enum {
    // A move that comes within this many generations of the last lengthens a record's streak.
    RPB_STREAK_GAP = 4,
    RPB_STEADY_STREAK = 3,
};

// A collider's streak once it has moved in a world that is shared. In any other it is 1.
RPB_INLINE uint32_t rpb_streak_after_move(const rpb_record *record, uint64_t generation)
{
    uint64_t gap = generation - record->changed_in;
    if (gap > RPB_STREAK_GAP || record->streak == 0) return 1;
    return record->streak + (uint32_t)(gap > 0 && record->streak < RPB_STEADY_STREAK);
}

// Whether a collider that has just moved must leave its tree.
RPB_INLINE bool rpb_is_misplaced(uint32_t tree, uint32_t streak)
{
    return tree == RPB_MERGED || (streak == RPB_STEADY_STREAK && tree == RPB_MAIN);
}

// Inserts a collider that has moved afresh, in the tree where it belongs. Without the memory for
// that it is refitted where it is, which is only slower, so that a batch is never left half done.
void rpb_reinsert(rpb_world *world, rpb_waiter waiter);

// Returns to the main tree some movers that have stopped, or all movers.
void rpb_return_stopped(rpb_world *world);
void rpb_return_movers(rpb_world *world);
