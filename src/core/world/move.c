// The calls that move colliders. Each checks its whole batch before it changes anything.
#include "core/base/memory.h"
#include "core/world/move_batch.h"
#include "core/world/scale.h"
#include "core/world/upkeep.h"

// Copies what snapshots share of a run's colliders, unless they will not change.
static bool make_run_writable(rpb_batch *b)
{
    uint64_t movers = 0;
    for (size_t i = 0; i < b->count; i++)
        movers |= (uint64_t)(b->records[i]->tree == RPB_MOVING) << i;
    uint64_t changing = movers;
    if (movers + 1 != (uint64_t)1 << b->count) {
        rpb_batch_fetch_branches(b);
        rpb_batch_place_run(b);
        for (size_t i = 0; i < b->count; i++)
            changing |= (uint64_t)!rpb_batch_is_idle(b, i) << i;
    }
    for (; changing; changing &= changing - 1)
        if (!rpb_tree_make_writable(&b->world->store, b->finder.refs[rpb_lowest_bit(changing)]))
            return false;
    return true;
}

static bool find_scales(rpb_record *const *records, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (RPB_RARELY(isnan(records[i]->scale.x)) &&
            !rpb_find_scale(&records[i]->transform, &records[i]->scale))
            return false;
    return true;
}

// Checks every move and makes room for it, and leaves the finder at the start again.
static rpb_status prepare(rpb_batch *b)
{
    rpb_finder *finder = &b->finder;
    rpb_ref starts[RPB_CHAINS] = {0};
    memset(finder->before, 0, sizeof finder->before);
    memset(finder->refs, 0, sizeof starts);
    for (size_t first = 0; first < b->moves.count; first += RPB_RUN) {
        rpb_batch_start_run(b, first);
        rpb_status status = rpb_check_moves(&b->moves, first, b->count);
        if (status != RPB_OK) return status;
        if (!rpb_batch_find_run(b)) return RPB_ERROR_NOT_FOUND;
        if (b->found) memcpy(b->found + first, b->records, RPB_RUN * sizeof *b->found);
        if (b->moves.rotations.first && !b->moves.scales.first &&
            !find_scales(finder->records, b->count))
            return RPB_ERROR_NO_SCALE;
        if (b->world->store.is_shared && !make_run_writable(b)) return RPB_ERROR_OUT_OF_MEMORY;
        if (first == 0) memcpy(starts, finder->refs, sizeof starts);
    }
    memset(finder->before, 0, sizeof finder->before);
    memcpy(finder->refs, starts, sizeof starts);
    return RPB_OK;
}

rpb_status rpb_world_move_arrays(rpb_world *world, const rpb_move_arrays *moves)
{
    rpb_status status = moves ? rpb_world_check_live(world) : RPB_ERROR_NULL;
    if (status != RPB_OK || moves->count == 0) return status;
    rpb_batch b;
    b.world = world;
    b.moves = *moves;
    status = rpb_complete_arrays(&b.moves);
    if (status != RPB_OK) return status;

    // Records stay where they are unless a block is copied, so they need be found only once.
    const rpb_allocator *allocator = &world->store.allocator;
    const size_t run_count = (moves->count - 1) / RPB_RUN + 1,
                 run_size = RPB_RUN * sizeof(rpb_record *);
    b.found = run_count > 2 && !world->store.is_shared
                  ? rpb_allocate(allocator, run_count, run_size)
                  : NULL;
    status = prepare(&b);
    if (status == RPB_OK) rpb_batch_apply(&b);
    rpb_release(allocator, b.found, run_count, run_size);
    if (status != RPB_OK) return status;
    world->has_changed = true;
    world->merge.loaded = 0;
    rpb_world_upkeep(world);
    return RPB_OK;
}

rpb_status rpb_world_move_batch(rpb_world *world, const rpb_move *moves, size_t count)
{
    if (!moves) return count > 0 ? RPB_ERROR_NULL : rpb_world_check_live(world);
    return rpb_world_move_arrays(
        world, &(rpb_move_arrays){.count = count,
                                  .ids = {&moves->id, sizeof *moves},
                                  .parts = {&moves->part, sizeof *moves},
                                  .flags = {&moves->flags, sizeof *moves},
                                  .transforms = {&moves->transform, sizeof *moves}});
}

rpb_status rpb_world_move(rpb_world *world, uint64_t id, uint32_t part,
                          const rpb_transform *transform)
{
    if (!transform) return RPB_ERROR_NULL;
    return rpb_world_move_batch(world, &(rpb_move){id, part, 0, *transform}, 1);
}

rpb_status rpb_world_teleport(rpb_world *world, uint64_t id, uint32_t part,
                              const rpb_transform *transform)
{
    if (!transform) return RPB_ERROR_NULL;
    return rpb_world_move_batch(world, &(rpb_move){id, part, RPB_MOVE_TELEPORT, *transform}, 1);
}
