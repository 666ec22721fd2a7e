// Takes a record from tree to tree, and from pool to pool where those differ.
#include "core/world/transfer.h"

#include "core/world/members.h"

// Copies a record into another tree's blocks.
static rpb_ref change_pools(rpb_world *world, rpb_ref old, rpb_tree_kind kind)
{
    rpb_store *store = &world->store;
    rpb_ref ref = rpb_pool_take(store, &world->trees[kind].records, rpb_ref_step(old));
    rpb_record *record = rpb_store_edit(store, ref);
    *record = *(const rpb_record *)rpb_store_read(store, old);
    rpb_world_free_record(world, old);
    rpb_id_map_set(&world->ids, rpb_record_key(record), ref);
    rpb_world_stamp(world, record);
    return ref;
}

bool rpb_transfer(rpb_world *world, rpb_ref ref, rpb_tree_kind kind)
{
    rpb_store *store = &world->store;
    if (!rpb_tree_make_writable(store, ref)) return false;
    const rpb_record *record = rpb_store_read(store, ref);
    rpb_tree *from = &world->trees[record->tree], *to = &world->trees[kind];
    bool changes_pools = (record->tree == RPB_MOVING) != (kind == RPB_MOVING);
    if (rpb_tree_reserve(store, to) != RPB_OK) return false;
    if (changes_pools && (rpb_pool_reserve(store, &to->records, 1) != RPB_OK ||
                          !rpb_id_map_make_writable(&world->ids, rpb_record_key(record))))
        return false;

    rpb_merge_withdraw(world, record);
    rpb_tree_remove(store, from, ref);
    if (changes_pools) ref = change_pools(world, ref, kind);
    ((rpb_record *)rpb_store_edit(store, ref))->tree = (uint8_t)kind;
    rpb_tree_insert(store, to, ref);
    return true;
}
