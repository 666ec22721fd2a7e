// Reinserts colliders that have moved, and returns movers that have stopped.
#include "core/world/movers.h"

#include "core/world/members.h"
#include "core/world/transfer.h"

enum {
    REINSERTION_WEAR = 24,
    RESTING_GENERATIONS = 16, // A mover has stopped after this many.
    SWEEP_GENERATIONS = 4, // They are looked for this often, or in each while more are to return.
    // This many return at a time, and a sixteenth of the movers, so that a crowd makes no spike.
    FEW_RETURNING = 16,
    MOST_RETURNING = 1024,
};

// Puts a collider in the main or the moving tree; false if memory runs out.
static bool transfer(rpb_world *world, rpb_ref ref, rpb_tree_kind kind)
{
    const rpb_record *record = rpb_store_read(&world->store, ref);
    rpb_tree *from = &world->trees[record->tree];
    if (!rpb_transfer(world, ref, kind)) return false;
    from->wear += REINSERTION_WEAR;
    world->trees[kind].wear += REINSERTION_WEAR;
    return true;
}

void rpb_reinsert(rpb_world *world, rpb_waiter waiter)
{
    rpb_key key = {waiter.id, waiter.part};
    bool is_there = rpb_record_has_key(rpb_store_read(&world->store, waiter.ref), key);
    rpb_ref ref = is_there ? waiter.ref : rpb_id_map_find(&world->ids, key);
    const rpb_record *record = rpb_store_read(&world->store, ref);
    bool is_steady = record->tree == RPB_MOVING || record->streak == RPB_STEADY_STREAK;
    if (transfer(world, ref, is_steady ? RPB_MOVING : RPB_MAIN)) return;

    if (rpb_world_has_member(world, record)) rpb_merge_drop(&world->merge);
    rpb_refit refit;
    rpb_refit_start(&refit);
    rpb_refit_set_box(&refit, &world->store, record->slot, rpb_record_box(record));
    rpb_refit_finish(&refit, world, &waiter, 0);
}

typedef struct returners {
    uint64_t latest; // The last generation in which one may have moved.
    size_t count, room;
    rpb_ref refs[MOST_RETURNING];
} returners;

static bool list_returner(void *context, rpb_ref ref, const rpb_record *record)
{
    returners *list = context;
    if (record->changed_in <= list->latest) list->refs[list->count++] = ref;
    return list->count < list->room;
}

// Returns whether as many went back as there was room for.
static bool return_some(rpb_world *world, uint64_t latest, size_t room)
{
    returners list;
    list.latest = latest;
    list.count = 0;
    list.room = room < MOST_RETURNING ? room : MOST_RETURNING;
    rpb_tree_visit(&world->store, world->trees[RPB_MOVING].root, list_returner, &list);
    for (size_t i = 0; i < list.count; i++) {
        if (!rpb_tree_make_writable(&world->store, list.refs[i])) return false;
        ((rpb_record *)rpb_store_edit(&world->store, list.refs[i]))->streak = 1;
        if (!transfer(world, list.refs[i], RPB_MAIN)) return false;
    }
    return list.count == list.room;
}

void rpb_return_stopped(rpb_world *world)
{
    uint32_t count = world->trees[RPB_MOVING].count;
    if (count == 0) return;
    if (!world->store.is_shared) {
        return_some(world, UINT64_MAX, FEW_RETURNING + count / 16);
    } else if (world->generation >= world->swept_in + SWEEP_GENERATIONS &&
               world->generation > RESTING_GENERATIONS) {
        world->swept_in = world->generation;
        if (return_some(world, world->generation - RESTING_GENERATIONS, FEW_RETURNING + count / 16))
            world->swept_in -= SWEEP_GENERATIONS - 1;
    }
}

void rpb_return_movers(rpb_world *world)
{
    while (return_some(world, UINT64_MAX, MOST_RETURNING))
        continue;
}
