// Applies a batch of moves. Most only change a box, and the batch refits once. A few colliders are
// taken out and inserted afresh: those that jumped, strayed from their siblings or belong in
// another tree.
#include "core/world/move_batch.h"

#include "core/world/movers.h"
#include "core/world/upkeep.h"

enum {
    // This many strays are reinserted at a time, and one for every so many moves.
    FEW_STRAYS = 4,
    MOVES_A_STRAY = 16,
    // Once this share of a tree moves, nearly every branch is stale, and rebuilding patches mends
    // more than reinserting strays does for the same work.
    DENSE_SHARE = 3,
};

// Notes what a run says beside its transforms.
static void apply_scales_and_flags(const rpb_batch *b)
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
RPB_NOINLINE void apply_with_care(rpb_batch *b, size_t i)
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
RPB_INLINE void apply_placed(rpb_batch *b, bool is_shared, bool queues)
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
        if (is_shared && rpb_batch_is_idle(b, i)) continue;
        if (RPB_RARELY(record->state != usual.state || (unusual & 1))) {
            if (record->tree != RPB_MERGED || !rpb_batch_is_idle(b, i)) apply_with_care(b, i);
            continue;
        }
        uint32_t slot = record->slot;
        rpb_branch *branch = (rpb_branch *)rpb_blocks_read(blocks, slot);
        if (queues) {
            rpb_fetch_lines(branch, offsetof(rpb_branch, stale), 1);
            branches[marked] = branch;
            slots[marked++] = slot;
        } else if (i + 8 < count) {
            rpb_fetch_lines(rpb_blocks_read(blocks, records[i + 8]->slot), 0, 3);
        }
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

static void apply_run(rpb_batch *b, size_t first)
{
    rpb_batch_start_run(b, first);
    if (b->found) {
        b->records = b->found + first;
    } else {
        rpb_batch_find_run(b);
    }
    if (!b->refits_whole && !b->world->store.is_shared) rpb_batch_fetch_branches(b);
    rpb_batch_place_run(b);
    apply_scales_and_flags(b);
    if (b->world->store.is_shared) {
        apply_placed(b, true, true);
    } else if (b->refits_whole) {
        apply_placed(b, false, false);
    } else {
        apply_placed(b, false, true);
    }
}

// How many strays to look for after some moves.
static size_t room_for_strays(const rpb_batch *b, size_t moved)
{
    const rpb_world *world = b->world;
    const rpb_tree *tree = &world->trees[world->trees[RPB_MOVING].count ? RPB_MOVING : RPB_MAIN];
    if (b->moves.count > tree->count / DENSE_SHARE) return 0;
    size_t due = FEW_STRAYS + moved / MOVES_A_STRAY, room = RPB_MOST_WAITING - b->waiting_count;
    return due < room ? due : room;
}

// Trees change shape only while no refit is due. So reinsertions wait for one, which comes early if
// many are waiting.
void rpb_batch_apply(rpb_batch *b)
{
    rpb_refit_start(&b->refit);
    b->refits_whole = !b->world->store.is_shared &&
                      b->moves.count > RPB_RUN + b->world->trees[RPB_MAIN].count / DENSE_SHARE;
    for (size_t next = 0; next < b->moves.count;) {
        size_t first = next;
        b->waiting_count = 0;
        for (; next < b->moves.count && b->waiting_count + RPB_RUN <= RPB_MOST_WAITING;
             next += RPB_RUN)
            apply_run(b, next);
        b->waiting_count += rpb_refit_finish(&b->refit, b->world, b->waiting + b->waiting_count,
                                             room_for_strays(b, next - first));
        if (b->refits_whole) rpb_refit_whole(b->world, RPB_MAIN);
        b->refits_whole = false;
        for (size_t i = 0; i < b->waiting_count; i++)
            rpb_reinsert(b->world, b->waiting[i]);
        if (next < b->moves.count) rpb_world_repair(b->world);
    }
}
