// Moves colliders. A batch is checked whole, and then applied in runs. Most moves only change a
// box, and the batch refits once. A few colliders are taken out and inserted afresh: those that
// jumped, strayed from their siblings or belong in another tree.
#include "core/base/memory.h"
#include "core/world/finder.h"
#include "core/world/move_arrays.h"
#include "core/world/movers.h"
#include "core/world/placer.h"
#include "core/world/refit.h"
#include "core/world/scale.h"
#include "core/world/upkeep.h"

enum {
    MOST_WAITING = 512,
    // This many strays are reinserted at a time, and one for every so many moves. But once a share
    // of all the colliders move, rebuilding patches mends more for the same work.
    FEW_STRAYS = 4,
    MOVES_A_STRAY = 16,
    REBUILDING_SHARE = 3,
    SCATTERED_SHARE = 4, // With fewer moves than this, most find their branches in no cache.
};

typedef struct batch {
    rpb_world *world;
    rpb_move_arrays moves;
    size_t first, count;        // Of the present run.
    rpb_record *const *records; // Of that run.
    rpb_record **found; // Those of the whole batch, if there is room to keep them from its check.
    rpb_finder finder;
    rpb_placed placed;
    rpb_refit refit;
    size_t waiting_count;
    rpb_waiter waiting[MOST_WAITING]; // To be reinserted, with their old boxes still in the trees.
} batch;

static void start_run(batch *b, size_t first)
{
    b->first = first;
    b->count = b->moves.count - first < RPB_RUN ? b->moves.count - first : RPB_RUN;
}

static bool find_run(batch *b)
{
    b->records = b->finder.records;
    return rpb_find_run(b->world, &b->moves, b->first, b->count, &b->finder);
}

static void place_run(batch *b)
{
    rpb_placer_for(b->world->isa)(&b->moves, b->first, b->count, b->records, &b->placed);
}

// Many games send every transform each tick. What has not moved must stay merged through that, and
// must cost a snapshot nothing.
RPB_INLINE bool is_idle(const batch *b, size_t i)
{
    return rpb_same_transform(b->records[i], &b->placed.transforms[i]) &&
           rpb_word_of(b->moves.flags, b->first + i) == 0;
}

// For a run whose colliders may be scattered over a large tree.
static void fetch_branches(const batch *b)
{
    for (size_t i = 0; i < b->count; i++)
        rpb_fetch_lines(rpb_store_read(&b->world->store, b->records[i]->slot), 0, RPB_BRANCH_LINES);
}

// Copies what snapshots share of a run's colliders, unless they will not change.
static bool make_run_writable(batch *b)
{
    uint64_t movers = 0;
    for (size_t i = 0; i < b->count; i++)
        movers |= (uint64_t)(b->records[i]->tree == RPB_MOVING) << i;
    uint64_t changing = movers;
    if (movers + 1 != (uint64_t)1 << b->count) {
        fetch_branches(b);
        place_run(b);
        for (size_t i = 0; i < b->count; i++)
            changing |= (uint64_t)!is_idle(b, i) << i;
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
static rpb_status prepare(batch *b)
{
    rpb_finder *finder = &b->finder;
    rpb_ref starts[RPB_CHAINS] = {0};
    memset(finder->before, 0, sizeof finder->before);
    memset(finder->refs, 0, sizeof starts);
    for (size_t first = 0; first < b->moves.count; first += RPB_RUN) {
        start_run(b, first);
        rpb_status status = rpb_check_moves(&b->moves, first, b->count);
        if (status != RPB_OK) return status;
        if (!find_run(b)) return RPB_ERROR_NOT_FOUND;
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

// Notes what a run says beside its transforms.
static void apply_scales_and_flags(const batch *b)
{
    rpb_record *const *records = b->records;
    const rpb_array scales = b->moves.scales, flags = b->moves.flags;
    const size_t first = b->first, count = b->count;
    for (size_t i = 0; b->moves.transforms.first && i < count; i++)
        if (!isnan(records[i]->scale.x)) records[i]->scale.x = NAN;
    for (size_t i = 0; scales.first && i < count; i++)
        memcpy(&records[i]->scale, rpb_item_of(scales, first + i), sizeof(rpb_vec3));
    for (size_t i = 0; flags.stride > 0 && i < count; i++)
        if (rpb_word_of(flags, first + i)) records[i]->jumped_in = b->world->generation;
}

// Applies any move that is not idle.
RPB_NOINLINE void apply_with_care(batch *b, size_t i)
{
    rpb_world *world = b->world;
    rpb_record *record = b->records[i];
    const rpb_placed *placed = &b->placed;
    uint32_t streak = world->store.is_shared ? rpb_streak_after_move(record, world->generation) : 1;
    bool is_misplaced = rpb_is_misplaced(record->tree, streak);
    record->streak = (uint8_t)streak;
    rpb_world_stamp(world, record);

    rpb_box box;
    if ((placed->irregular >> i & 1) || record->shape->is_empty) {
        rpb_record_place(record, &placed->transforms[i]);
        box = rpb_record_box(record);
    } else {
        record->placement = placed->mirrored >> i & 1 ? RPB_PLACED_MIRRORED : RPB_PLACED_PLAIN;
        record->transform = placed->transforms[i];
        box = rpb_placed_box(placed, i);
    }
    bool has_jumped =
        (placed->far >> i & 1) &&
        !rpb_box_overlaps(box, rpb_node_bounds(rpb_store_read(&world->store, record->slot)));
    if (has_jumped || is_misplaced) {
        b->waiting[b->waiting_count++] = (rpb_waiter){record->id, record->part, RPB_NO_REF};
    } else {
        rpb_refit_set_box(&b->refit, &world->store, record->slot, box);
    }
}

// Nearly every move is of a collider that is in its right tree, plainly placed and staying so. Only
// a snapshot needs to be told of it. Branches are queued afterwards, since each link's place waits
// for the branch before.
RPB_INLINE void apply_placed(batch *b, bool is_shared)
{
    const rpb_record usual = {.placement = RPB_PLACED_PLAIN,
                              .tree = is_shared ? RPB_MOVING : RPB_MAIN,
                              .streak = is_shared ? RPB_STEADY_STREAK : 1};
    const rpb_blocks blocks = b->world->store.blocks;
    const rpb_placed *placed = &b->placed;
    rpb_record *const *records = b->records;
    rpb_branch *branches[RPB_RUN];
    uint32_t slots[RPB_RUN], unusual = placed->mirrored | placed->irregular | placed->far;
    size_t marked = 0;
    for (size_t i = 0, count = b->count; i < count; i++, unusual >>= 1) {
        rpb_record *record = records[i];
        if (is_shared && is_idle(b, i)) continue;
        if (RPB_RARELY(record->state != usual.state || (unusual & 1))) {
            if (record->tree != RPB_MERGED || !is_idle(b, i)) apply_with_care(b, i);
            continue;
        }
        uint32_t slot = slots[marked] = record->slot;
        rpb_branch *branch = branches[marked++] = (rpb_branch *)rpb_blocks_read(blocks, slot);
        rpb_fetch_lines(branch, offsetof(rpb_branch, stale), 1);
        if (is_shared) record->changed_in = b->world->generation;
        record->transform = placed->transforms[i];
        RPB_UNROLL
        for (size_t k = 0; k < 6; k++)
            branch->node.planes[k / 2][k % 2][rpb_slot_lane(slot)] =
                placed->planes[k / 2][k % 2][i];
    }
    rpb_ref *end = b->refit.end;
    for (size_t i = 0; i < marked; i++)
        end = rpb_refit_mark(end, branches[i], slots[i]);
    b->refit.end = end;
}

static void apply_run(batch *b, size_t first)
{
    start_run(b, first);
    if (b->found) {
        b->records = b->found + first;
    } else {
        find_run(b);
    }
    if (b->moves.count < rpb_world_count(b->world) / SCATTERED_SHARE && !b->world->store.is_shared)
        fetch_branches(b);
    place_run(b);
    apply_scales_and_flags(b);
    if (b->world->store.is_shared) {
        apply_placed(b, true);
    } else {
        apply_placed(b, false);
    }
}

// How many strays to look for after some moves.
static size_t room_for_strays(const batch *b, size_t moved)
{
    const rpb_world *world = b->world;
    uint32_t movers = world->trees[RPB_MOVING].count,
             count = movers ? movers : rpb_world_count(world);
    if (b->moves.count > count / REBUILDING_SHARE) return 0;
    size_t due = FEW_STRAYS + moved / MOVES_A_STRAY, room = MOST_WAITING - b->waiting_count;
    return due < room ? due : room;
}

// Trees change shape only while no refit is due. So reinsertions wait for one, which comes early if
// many are waiting.
static void apply(batch *b)
{
    rpb_refit_start(&b->refit);
    for (size_t next = 0; next < b->moves.count;) {
        size_t first = next;
        b->waiting_count = 0;
        for (; next < b->moves.count && b->waiting_count + RPB_RUN <= MOST_WAITING; next += RPB_RUN)
            apply_run(b, next);
        b->waiting_count += rpb_refit_finish(&b->refit, b->world, b->waiting + b->waiting_count,
                                             room_for_strays(b, next - first));
        for (size_t i = 0; i < b->waiting_count; i++)
            rpb_reinsert(b->world, b->waiting[i]);
        if (next < b->moves.count) rpb_world_repair(b->world);
    }
}

rpb_status rpb_world_move_arrays(rpb_world *world, const rpb_move_arrays *moves)
{
    rpb_status status = moves ? rpb_world_check_live(world) : RPB_ERROR_NULL;
    if (status != RPB_OK || moves->count == 0) return status;
    batch b;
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
    if (status == RPB_OK) apply(&b);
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
