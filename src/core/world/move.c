// Moves colliders. Most moves only change a box, and the batch refits once. A few colliders are
// taken out and inserted afresh: new movers, those that jumped, and, where the tree is too large to
// be rebuilt as one patch, each of the rest now and then.
#include "core/base/memory.h"
#include "core/world/merge.h"
#include "core/world/place.h"
#include "core/world/upkeep.h"

enum {
    MOVES_A_REINSERTION = 128,
    // A batch brings at most this many colliders, and a sixteenth of its size, to the moving tree.
    // The rest follow on later moves, so that a crowd can start at once without a spike. But where
    // blocks are shared all go at once, since each move in the still tree would copy two.
    NEW_MOVERS_A_BATCH = 16,
    REINSERTION_WEAR = 8,
    RUN = 32,
    MOST_WAITING = 256,
};

// Finds the records of a batch's moves, one after another.
typedef struct finder {
    rpb_ref ref;              // The last that was found, or RPB_NO_REF.
    const rpb_record *record; // Where that is.
} finder;

// Records lie in the order in which they were added or first moved, and most games move them in
// that order too. So the one after the last is tried before the id map.
RPB_INLINE bool find_moved(const rpb_world *world, const rpb_move *move, finder *last)
{
    size_t offset = rpb_ref_offset(last->ref) + sizeof(rpb_record);
    if (last->ref && offset % RPB_BLOCK_SIZE != 0) {
        const rpb_record *next = last->record + 1;
        if (next->shape && next->id == move->id && next->part == move->part) {
            *last = (finder){rpb_ref_make(offset, RPB_STEP_NONE), next};
            return true;
        }
    }
    last->ref = rpb_id_map_find(&world->ids, (rpb_key){move->id, move->part});
    last->record = last->ref ? rpb_store_read(&world->store, last->ref) : NULL;
    return last->ref != RPB_NO_REF;
}

// rpb_transform_is_finite, four numbers at a time.
RPB_INLINE bool is_finite(const rpb_transform *t)
{
    rpb_f4 zero = rpb_f4_splat(0), poison = zero;
    RPB_UNROLL
    for (size_t i = 0; i < sizeof *t; i += sizeof poison)
        poison = rpb_f4_add(poison, rpb_f4_mul(rpb_f4_load((const char *)t + i), zero));
    return rpb_f4_at_most(poison, zero) == 15;
}

static rpb_status prepare_moves(rpb_world *world, const rpb_move *moves, size_t count)
{
    rpb_status status = !moves && count > 0 ? RPB_ERROR_NULL : rpb_world_check_live(world);
    if (status != RPB_OK) return status;
    finder last = {RPB_NO_REF, NULL};
    for (size_t i = 0; i < count; i++) {
        if (moves[i].flags & ~(uint32_t)RPB_MOVE_TELEPORT) return RPB_ERROR_ARGUMENT;
        if (!is_finite(&moves[i].transform)) return RPB_ERROR_NOT_FINITE;
        if (!find_moved(world, &moves[i], &last)) return RPB_ERROR_NOT_FOUND;
        if (!world->store.is_shared) continue;
        if (!rpb_tree_make_writable(&world->store, last.ref)) return RPB_ERROR_OUT_OF_MEMORY;
        last.record = rpb_store_read(&world->store, last.ref);
    }
    return RPB_OK;
}

// Whether a collider has gone farther than its own size, and clear of all its siblings.
RPB_INLINE bool has_jumped(const rpb_store *store, uint32_t slot, rpb_f4 way, rpb_box box)
{
    bool is_far = (rpb_f4_less(rpb_f4_sub(box.max, box.min), rpb_f4_abs(way)) & 7) != 0;
    return RPB_RARELY(is_far) &&
           !rpb_box_overlaps(box, rpb_node_bounds(rpb_store_read(store, slot)));
}

// The colliders that wait to be reinserted, with their old boxes still in the trees.
typedef struct waiting_list {
    const rpb_move *moves[MOST_WAITING];
    size_t count;
    size_t new_movers; // How many more still colliders may join it.
} waiting_list;

// Whether it is a collider's turn to be reinserted. A member of the merged tree cannot wait.
RPB_INLINE bool is_due(rpb_world *world, const rpb_record *record, waiting_list *queue)
{
    rpb_tree *tree = &world->trees[record->tree];
    if (record->tree == RPB_MOVING)
        return tree->count > RPB_PATCH_SUBTREES && rpb_tree_roll(tree, MOVES_A_REINSERTION) == 0;
    if (queue->new_movers == 0) return rpb_world_has_member(world, record);
    queue->new_movers--;
    return true;
}

RPB_INLINE void apply_move(rpb_world *world, rpb_record *record, const rpb_move *move,
                           waiting_list *queue)
{
    if (move->flags & RPB_MOVE_TELEPORT) rpb_world_mark_jump(world, record);

    // Many games send every transform each tick, and a level must stay merged through that.
    if (RPB_RARELY(record->tree == RPB_MERGED) && rpb_same_transform(record, &move->transform))
        return;

    rpb_axes axes = rpb_axes_of(&move->transform);
    rpb_f4 way = rpb_f4_sub(axes.position, rpb_f4_load(&record->transform.position));
    rpb_box box;
    if (rpb_place_square(record, &move->transform, &axes, rpb_shape_step(record->shape))) {
        box = rpb_square_box(record->shape, &axes);
    } else {
        rpb_record_place(record, &move->transform);
        box = rpb_record_box(record);
    }
    world->trees[record->tree].wear++;
    if (is_due(world, record, queue) || has_jumped(&world->store, record->slot, way, box)) {
        queue->moves[queue->count++] = move;
        return;
    }
    rpb_tree_update(&world->store, record->slot, box);
}

// Finding a run's records first lets their memory, their shapes' and their branches' come together.
static void apply_run(rpb_world *world, const rpb_move *moves, size_t count, finder *last,
                      waiting_list *queue)
{
    rpb_record *records[RUN];
    for (size_t i = 0; i < count; i++) {
        find_moved(world, &moves[i], last);
        records[i] = (rpb_record *)last->record;
        rpb_fetch_lines(records[i], RPB_CACHE_LINE, 1);
        // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): every move has been checked.
        rpb_fetch_lines(records[i]->shape, 0, 1);
        rpb_fetch_lines(rpb_store_read(&world->store, records[i]->slot), 0, RPB_BRANCH_LINES);
    }
    for (size_t i = 0; i < count; i++)
        apply_move(world, records[i], &moves[i], queue);
}

// Copies a still collider's record in among the movers'.
static rpb_ref join_movers(rpb_world *world, rpb_ref old)
{
    rpb_store *store = &world->store;
    rpb_ref ref = rpb_pool_take(store, &world->trees[RPB_MOVING].records, rpb_ref_step(old));
    rpb_record *record = rpb_store_edit(store, ref);
    *record = *(const rpb_record *)rpb_store_read(store, old);
    record->tree = RPB_MOVING;
    rpb_world_free_record(world, old);
    rpb_id_map_set(&world->ids, (rpb_key){record->id, record->part}, ref);
    return ref;
}

// Puts a collider in the moving tree afresh. Without the memory for that it is refitted where
// it is, which is only slower, so that a batch is never left half done.
static void reinsert(rpb_world *world, rpb_key key)
{
    rpb_ref ref = rpb_id_map_find(&world->ids, key);
    rpb_store *store = &world->store;
    const rpb_record *record = rpb_store_read(store, ref);
    rpb_tree *from = &world->trees[record->tree], *to = &world->trees[RPB_MOVING];
    if (rpb_tree_reserve(store, to) != RPB_OK ||
        rpb_pool_reserve(store, &to->records, from != to) != RPB_OK ||
        (from != to && !rpb_id_map_make_writable(&world->ids, key))) {
        if (rpb_world_has_member(world, record)) rpb_merge_drop(&world->merge);
        rpb_tree_update(store, record->slot, rpb_record_box(record));
        rpb_tree_refit(store, from);
        return;
    }
    rpb_merge_withdraw(world, record);
    rpb_tree_remove(store, from, ref);
    rpb_tree_insert(store, to, from == to ? ref : join_movers(world, ref));
    from->wear += REINSERTION_WEAR;
    to->wear += REINSERTION_WEAR;
}

rpb_status rpb_world_move_batch(rpb_world *world, const rpb_move *moves, size_t count)
{
    rpb_status status = prepare_moves(world, moves, count);
    if (status != RPB_OK) return status;
    world->merge.loaded = 0;

    // Trees change shape only while no refit is due. So reinsertions wait for one, which comes
    // early if many are waiting.
    waiting_list queue;
    queue.new_movers = world->store.is_shared ? count : NEW_MOVERS_A_BATCH + count / 16;
    for (size_t next = 0, run; next < count;) {
        finder last = {RPB_NO_REF, NULL};
        for (queue.count = 0; next < count && queue.count + RUN <= MOST_WAITING; next += run) {
            run = count - next < RUN ? count - next : RUN;
            apply_run(world, moves + next, run, &last, &queue);
        }
        for (int i = 0; i < RPB_TREE_COUNT; i++)
            rpb_tree_refit(&world->store, &world->trees[i]);
        for (size_t i = 0; i < queue.count; i++)
            reinsert(world, (rpb_key){queue.moves[i]->id, queue.moves[i]->part});
        rpb_world_upkeep(world);
    }
    return RPB_OK;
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
