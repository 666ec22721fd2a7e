// Records ticks, and drops the oldest to stay within a history's limits.
#include "core/history/history.h"

#include "core/base/memory.h"
#include "core/history/interval.h"
#include "core/world/snapshot.h"

enum { DEFAULT_TICKS = 64, DEFAULT_MEMORY = 256 << 20 };

// What a snapshot holds even if it shares every block.
enum { SNAPSHOT_BYTES = sizeof(rpb_world) + sizeof(rpb_references) };

rpb_status rpb_history_create(const rpb_history_options *options, rpb_history **history)
{
    const rpb_history_options defaults = {0};
    if (!history) return RPB_ERROR_NULL;
    *history = NULL;
    if (!options) options = &defaults;

    rpb_history made = {.capacity = 2};
    rpb_status status = rpb_allocator_choose(options->allocator, &made.allocator);
    if (status != RPB_OK) return status;
    if (options->max_ticks > RPB_MAX_TICKS) return RPB_ERROR_LIMIT;
    made.max_ticks = options->max_ticks ? options->max_ticks : DEFAULT_TICKS;
    made.max_memory = options->max_memory ? options->max_memory : DEFAULT_MEMORY;
    made.given_up.store.allocator = made.allocator;
    while (made.capacity < made.max_ticks)
        made.capacity *= 2;

    made.periods = rpb_allocate(&made.allocator, made.capacity, sizeof *made.periods);
    *history = made.periods ? rpb_allocate(&made.allocator, 1, sizeof made) : NULL;
    if (!*history) {
        rpb_release(&made.allocator, made.periods, made.capacity, sizeof *made.periods);
        return RPB_ERROR_OUT_OF_MEMORY;
    }
    **history = made;
    return RPB_OK;
}

// Tells apart the periods in `given_up`, whose values must look like refs.
static rpb_ref tag_of(const rpb_history *history, size_t index)
{
    size_t place = (size_t)(rpb_history_period(history, index) - history->periods);
    return rpb_ref_make(32 * (uint64_t)place, RPB_STEP_PASSAGE);
}

static void charge_shape(void *context, const rpb_shape *shape)
{
    rpb_history *history = context;
    rpb_key key = {(uintptr_t)shape, 0};
    if (!rpb_id_map_find(&history->given_up, key)) history->memory += shape->memory;
    rpb_id_map_set(&history->given_up, key, tag_of(history, history->count - 1));
}

static void refund_shape(void *context, const rpb_shape *shape)
{
    rpb_history *history = context;
    rpb_key key = {(uintptr_t)shape, 0};
    if (rpb_id_map_find(&history->given_up, key) != tag_of(history, 0)) return;
    rpb_id_map_remove(&history->given_up, key);
    history->memory -= shape->memory;
}

static void drop_oldest(rpb_history *history)
{
    const rpb_period *oldest = rpb_history_period(history, 0);
    rpb_interval_visit_given_up(oldest->world, refund_shape, history);
    history->memory -= oldest->memory;
    rpb_snapshot_release(oldest->world);
    history->first++;
    history->count--;
}

void rpb_history_clear(rpb_history *history)
{
    while (history && history->count > 0)
        drop_oldest(history);
}

void rpb_history_destroy(rpb_history *history)
{
    if (!history) return;
    rpb_allocator allocator = history->allocator;
    rpb_history_clear(history);
    rpb_store_clear(&history->given_up.store);
    rpb_release(&allocator, history->periods, history->capacity, sizeof *history->periods);
    rpb_release(&allocator, history, 1, sizeof *history);
}

// Works out what a period holds, now that `next` is what follows it.
static void weigh(rpb_history *history, rpb_period *period, const rpb_world *next)
{
    const rpb_world *held = period->world;
    history->memory -= period->memory;
    period->memory = SNAPSHOT_BYTES + rpb_store_bytes_apart(&held->store, &next->store) +
                     rpb_store_bytes_apart(&held->ids.store, &next->ids.store);
    if (held->merge.tree != next->merge.tree)
        period->memory += rpb_merged_tree_bytes(held->merge.tree);
    history->memory += period->memory;
}

// Appends the interval from the last tick to this one, and drops what no longer fits.
static rpb_status extend(rpb_history *history, rpb_world *world, double time)
{
    rpb_period *last = rpb_history_period(history, history->count - 1);
    rpb_world *interval;
    rpb_status status = rpb_world_share(world, &interval);
    if (status == RPB_OK) status = rpb_interval_make(interval, world, last->world);
    if (status == RPB_OK)
        status = rpb_id_map_reserve(&history->given_up, interval->trees[RPB_GONE].count);
    if (status != RPB_OK) {
        rpb_snapshot_release(interval);
        return status;
    }

    rpb_period *added = rpb_history_period(history, history->count++);
    *added = (rpb_period){last->end, time, interval, 0};
    weigh(history, last, interval);
    weigh(history, added, world);
    rpb_interval_visit_given_up(interval, charge_shape, history);
    if (last->start == last->end) drop_oldest(history); // The interval starts with that tick.
    while (history->count > 0 &&
           (history->count >= history->max_ticks || history->memory > history->max_memory))
        drop_oldest(history);
    return RPB_OK;
}

rpb_status rpb_history_record(rpb_history *history, rpb_world *world, double time)
{
    rpb_status status = history ? rpb_world_check_live(world) : RPB_ERROR_NULL;
    if (status != RPB_OK) return status;
    if (!isfinite(time)) return RPB_ERROR_NOT_FINITE;
    if (history->count > 0) {
        const rpb_period *last = rpb_history_period(history, history->count - 1);
        if (last->world->lineage != world->lineage) return RPB_ERROR_ARGUMENT;
        if (time <= last->end) return RPB_ERROR_TIME;
    }

    // The tick alone, for when there is none before it or no room for one.
    rpb_world *alone;
    status = rpb_world_share(world, &alone);
    if (status == RPB_OK && history->count > 0) status = extend(history, world, time);
    if (status == RPB_OK && history->count == 0) {
        rpb_period *only = rpb_history_period(history, history->count++);
        *only = (rpb_period){time, time, alone, 0};
        weigh(history, only, world);
    } else {
        rpb_snapshot_release(alone);
    }
    return status;
}

rpb_status rpb_history_get_info(const rpb_history *history, rpb_history_info *info)
{
    if (!history || !info) return RPB_ERROR_NULL;
    *info = (rpb_history_info){.memory = history->memory};
    if (history->count == 0) return RPB_OK;
    info->oldest_time = rpb_history_period(history, 0)->start;
    info->newest_time = rpb_history_period(history, history->count - 1)->end;
    info->tick_count = history->count + (info->oldest_time < info->newest_time);
    return RPB_OK;
}

rpb_status rpb_history_snapshot(const rpb_history *history, double time, const rpb_world **snapshot)
{
    if (!snapshot) return RPB_ERROR_NULL;
    *snapshot = NULL;
    if (!history) return RPB_ERROR_NULL;
    if (!rpb_history_holds(history, time)) return RPB_ERROR_TIME;
    double share;
    rpb_world *made;
    rpb_status status =
        rpb_world_share((rpb_world *)rpb_history_find(history, time, &share), &made);
    if (status == RPB_OK) made->share = share;
    *snapshot = made;
    return status;
}
