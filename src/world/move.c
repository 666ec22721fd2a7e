// Moves colliders. Most moves only change a box, and the batch refits once. A few colliders are
// taken out and inserted afresh: new movers, those that jumped, and each of the rest now and then,
// which keeps neighbours in the tree neighbours in space.
#include "world/branch.h"
#include "world/world.h"

enum {
    MOVES_A_REINSERTION = 64,
    // A batch brings at most this many colliders, and a sixteenth of its size, to the moving tree.
    // The rest follow on later moves, so that a crowd can start at once without a spike.
    NEW_MOVERS_A_BATCH = 16,
    REINSERTION_WEAR = 8,
};

static rpb_ref find_moved(const rpb_world *world, const rpb_move *move)
{
    return rpb_id_map_find(&world->ids, (rpb_key){move->id, move->part});
}

static rpb_status check_moves(const rpb_world *world, const rpb_move *moves, size_t count)
{
    if (!world || (!moves && count > 0)) return RPB_ERROR_NULL;
    for (size_t i = 0; i < count; i++) {
        if (moves[i].flags != 0) return RPB_ERROR_ARGUMENT;
        if (!rpb_transform_is_finite(&moves[i].transform)) return RPB_ERROR_NOT_FINITE;
        if (!find_moved(world, &moves[i])) return RPB_ERROR_NOT_FOUND;
    }
    return RPB_OK;
}

// Whether a collider's new box is clear of its old one, and of all its siblings' too.
static bool has_jumped(const rpb_store *store, uint32_t slot, rpb_box box)
{
    const rpb_node *node = rpb_store_read(store, slot);
    return !rpb_box_overlaps(box, rpb_node_box(node, rpb_slot_lane(slot))) &&
           !rpb_box_overlaps(box, rpb_node_bounds(node));
}

// Moves one collider. Returns true if it needs reinserting, with its old box still in the tree.
static bool apply_move(rpb_world *world, const rpb_move *move, size_t *new_movers)
{
    rpb_record *record = rpb_store_edit(&world->store, find_moved(world, move));
    rpb_record_place(record, &move->transform);
    rpb_box box = rpb_record_box(record);
    world->trees[record->tree].wear++;

    if (record->tree == RPB_STILL && *new_movers > 0) {
        --*new_movers;
        return true;
    }
    if (++record->moves % MOVES_A_REINSERTION == 0 || has_jumped(&world->store, record->slot, box))
        return true;
    rpb_tree_update(&world->store, record->slot, box);
    return false;
}

// Copies a still collider's record in among the movers'.
static rpb_ref join_movers(rpb_world *world, rpb_ref old)
{
    rpb_store *store = &world->store;
    rpb_ref ref = rpb_pool_take(store, &world->trees[RPB_MOVING].records, rpb_ref_step(old));
    rpb_record *record = rpb_store_edit(store, ref);
    *record = *(const rpb_record *)rpb_store_read(store, old);
    record->tree = RPB_MOVING;
    rpb_pool_give_back(store, &world->trees[RPB_STILL].records, old);
    rpb_id_map_set(&world->ids, (rpb_key){record->id, record->part}, ref);
    return ref;
}

// Puts a collider in the moving tree afresh. Without the memory for that it is refitted where
// it is, which is only slower, so that a move never fails.
static void reinsert(rpb_world *world, rpb_ref ref)
{
    rpb_store *store = &world->store;
    const rpb_record *record = rpb_store_read(store, ref);
    rpb_tree *from = &world->trees[record->tree], *to = &world->trees[RPB_MOVING];
    if (rpb_tree_reserve(store, to) != RPB_OK ||
        rpb_pool_reserve(store, &to->records, from != to) != RPB_OK) {
        rpb_tree_update(store, record->slot, rpb_record_box(record));
        rpb_tree_refit(store, from);
        return;
    }
    rpb_tree_remove(store, from, ref);
    rpb_tree_insert(store, to, from == to ? ref : join_movers(world, ref));
    from->wear += REINSERTION_WEAR;
    to->wear += REINSERTION_WEAR;
}

rpb_status rpb_world_move_batch(rpb_world *world, const rpb_move *moves, size_t count)
{
    rpb_status status = check_moves(world, moves, count);
    if (status != RPB_OK) return status;

    // Trees change shape only while no refit is due. So reinsertions wait for one, which comes
    // early if many are waiting.
    enum { MOST_WAITING = 256 };
    size_t new_movers = NEW_MOVERS_A_BATCH + count / 16;
    for (size_t next = 0; next < count;) {
        const rpb_move *waiting[MOST_WAITING];
        size_t waiting_count = 0;
        for (; next < count && waiting_count < MOST_WAITING; next++)
            if (apply_move(world, &moves[next], &new_movers))
                waiting[waiting_count++] = &moves[next];
        for (int i = 0; i < RPB_TREE_COUNT; i++)
            rpb_tree_refit(&world->store, &world->trees[i]);
        for (size_t i = 0; i < waiting_count; i++)
            reinsert(world, find_moved(world, waiting[i]));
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
