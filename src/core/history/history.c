// Records ticks, and drops the oldest to stay within a history's limits.
#include "core/history/history.h"

#include "core/base/memory.h"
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

    rpb_history made = {
        .capacity = 2, .note_drop = options->note_drop, .context = options->context};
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

static void count_block(void *count, const void *block, size_t size)
{
    (void)block, (void)size;
    ++*(size_t *)count;
}

static void charge_block(void *context, const void *block, size_t size)
{
    rpb_history *history = context;
    rpb_key key = {(uintptr_t)block, 0};
    if (!rpb_id_map_find(&history->given_up, key)) history->memory += size;
    rpb_id_map_set(&history->given_up, key, tag_of(history, history->count - 1));
}

static void refund_block(void *context, const void *block, size_t size)
{
    rpb_history *history = context;
    rpb_key key = {(uintptr_t)block, 0};
    if (rpb_id_map_find(&history->given_up, key) != tag_of(history, 0)) return;
    rpb_id_map_remove(&history->given_up, key);
    history->memory -= size;
}

static void drop_oldest(rpb_history *history)
{
    const rpb_period *oldest = rpb_history_period(history, 0);
    bool is_shared =
        history->count > 1 && rpb_history_period(history, 1)->changes == oldest->changes;
    if (oldest->changes && !is_shared) {
        rpb_interval_visit_given_up(oldest->changes, refund_block, history);
        rpb_world_destroy(oldest->changes);
    }
    history->memory -= oldest->memory;
    history->first++;
    history->count--;
}

void rpb_history_clear(rpb_history *history)
{
    if (!history || !history->newest) return;
    while (history->count > 0)
        drop_oldest(history);
    rpb_rests_clear(&history->rests);
    rpb_snapshot_release(history->newest);
    history->newest = NULL;
    history->rest_memory = 0;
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

// Makes the changes from the newest tick to a later one, and keeps the rests that they end.
static rpb_status make_changes(rpb_history *history, const rpb_world *later, rpb_world **changes)
{
    const rpb_allocator *allocator = &later->store.allocator;
    const rpb_period *last = rpb_history_period(history, history->count - 1);
    rpb_ref_list ended = {0};
    rpb_status status = rpb_world_create(&(rpb_world_options){allocator, later->isa}, changes);
    if (status == RPB_OK) status = rpb_interval_make(*changes, history->newest, later, &ended);
    if (status == RPB_OK) {
        size_t given_up = 0;
        rpb_interval_visit_given_up(*changes, count_block, &given_up);
        status = rpb_id_map_reserve(&history->given_up, given_up);
    }
    if (status == RPB_OK && last->changes)
        status = rpb_rests_add(&history->rests, history->newest, &ended, last->generation);
    rpb_release(allocator, ended.refs, ended.capacity, sizeof *ended.refs);
    if (status == RPB_OK) {
        (*changes)->next = &history->rests.world;
    } else {
        rpb_world_destroy(*changes);
    }
    return status;
}

// Appends the interval from the newest tick to a later one.
static rpb_status extend(rpb_history *history, rpb_world *later, double time)
{
    rpb_period *last = rpb_history_period(history, history->count - 1);
    rpb_period added = {last->end, time, history->newest->generation, last->changes, last->memory};
    bool is_idle = later->store.blocks.table == history->newest->store.blocks.table;
    if (is_idle && history->was_idle) {
        last->memory = 0;
    } else {
        rpb_status status = make_changes(history, later, &added.changes);
        if (status != RPB_OK) return status;
        added.memory = sizeof *added.changes + rpb_store_bytes(&added.changes->store) +
                       rpb_store_bytes(&added.changes->ids.store);
        history->memory += added.memory;
    }
    history->was_idle = is_idle;
    if (!last->changes) drop_oldest(history); // The interval starts with that tick.
    *rpb_history_period(history, history->count++) = added;
    rpb_interval_visit_given_up(added.changes, charge_block, history);
    rpb_store_inherit_directory(&later->store, &history->newest->store);
    return RPB_OK;
}

// Returns how many ticks had to go before their time.
static size_t trim(rpb_history *history)
{
    for (size_t early = 0;; drop_oldest(history)) {
        rpb_rests_expire(&history->rests, history->count > 0
                                              ? rpb_history_period(history, 0)->generation
                                              : UINT64_MAX);
        history->rest_memory = SNAPSHOT_BYTES + rpb_rests_bytes(&history->rests) +
                               history->newest->store.directory_capacity * sizeof(char *);
        if (history->count == 0 || (history->count < history->max_ticks &&
                                    history->memory + history->rest_memory <= history->max_memory))
            return early;
        early += history->count < history->max_ticks;
    }
}

rpb_status rpb_history_record(rpb_history *history, rpb_world *world, double time)
{
    rpb_status status = history ? rpb_world_check_live(world) : RPB_ERROR_NULL;
    if (status != RPB_OK) return status;
    if (!isfinite(time)) return RPB_ERROR_NOT_FINITE;
    if (history->newest) {
        if (history->newest->lineage != world->lineage) return RPB_ERROR_ARGUMENT;
        if (time <= rpb_history_period(history, history->count - 1)->end) return RPB_ERROR_TIME;
    } else {
        rpb_rests_init(&history->rests, &world->store.allocator);
    }

    rpb_world *tick;
    world->has_changed = true; // So that each interval starts in a generation of its own.
    status = rpb_world_share(world, &tick);
    if (status == RPB_OK && history->newest) status = extend(history, tick, time);
    rpb_snapshot_release(status == RPB_OK ? history->newest : tick);
    if (status != RPB_OK) return status;
    history->newest = tick;
    size_t dropped = trim(history);
    if (history->count > 0) {
        history->tick_rate =
            (double)history->count / (time - rpb_history_period(history, 0)->start);
        tick->trees[RPB_MOVING].entry = RPB_NO_REF;
        rpb_world_find_entries(tick);
    } else {
        *rpb_history_period(history, history->count++) =
            (rpb_period){time, time, UINT64_MAX, NULL, 0};
        history->was_idle = false;
    }
    history->dropped_count += dropped;
    if (dropped > 0 && history->note_drop) history->note_drop(history->context, dropped);
    return RPB_OK;
}

rpb_status rpb_history_get_info(const rpb_history *history, rpb_history_info *info)
{
    if (!history || !info) return RPB_ERROR_NULL;
    *info = (rpb_history_info){.memory = history->memory + history->rest_memory,
                               .dropped_count = history->dropped_count};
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
    rpb_world then;
    rpb_history_rewind(history, time, &then);
    *snapshot = rpb_snapshot_chain(&then);
    return *snapshot ? RPB_OK : RPB_ERROR_OUT_OF_MEMORY;
}
