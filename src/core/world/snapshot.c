// Takes and frees snapshots.
#include "core/world/snapshot.h"

#include "core/base/memory.h"

// The count is outside the world, so that a thread may copy the world while another releases it.
typedef struct counted_world {
    rpb_world world;
    rpb_references references;
} counted_world;

rpb_status rpb_world_share(rpb_world *world, rpb_world **snapshot)
{
    const rpb_allocator *allocator = &world->store.allocator;
    *snapshot = NULL;
    if (!world->lineage) {
        world->lineage = rpb_allocate(allocator, 1, sizeof *world->lineage);
        if (!world->lineage) return RPB_ERROR_OUT_OF_MEMORY;
        rpb_references_init(&world->lineage->references);
    }
    counted_world *made = rpb_allocate(allocator, 1, sizeof *made);
    if (!made) return RPB_ERROR_OUT_OF_MEMORY;

    if (!world->is_snapshot) {
        rpb_store_mark_shared(&world->store);
        rpb_store_mark_shared(&world->ids.store);
    }
    made->world = *world;
    made->world.store = rpb_store_share(&world->store);
    made->world.ids.store = rpb_store_share(&world->ids.store);
    made->world.is_snapshot = true;
    rpb_merged_tree_retain(world->merge.tree);
    rpb_references_init(&made->references);
    rpb_references_add(&world->lineage->references);
    *snapshot = &made->world;
    return RPB_OK;
}

rpb_status rpb_world_snapshot(rpb_world *world, const rpb_world **snapshot)
{
    if (!snapshot) return RPB_ERROR_NULL;
    rpb_world *made = NULL;
    rpb_status status = world ? rpb_world_share(world, &made) : RPB_ERROR_NULL;
    *snapshot = made;
    return status;
}

const rpb_world *rpb_snapshot_retain(const rpb_world *snapshot)
{
    if (!snapshot || !snapshot->is_snapshot) return NULL;
    rpb_references_add(&((counted_world *)snapshot)->references);
    return snapshot;
}

void rpb_snapshot_release(const rpb_world *snapshot)
{
    counted_world *counted = (counted_world *)snapshot;
    if (!snapshot || !snapshot->is_snapshot || !rpb_references_drop(&counted->references)) return;
    rpb_allocator allocator = snapshot->store.allocator;
    rpb_world_let_go(&counted->world);
    rpb_release(&allocator, counted, 1, sizeof *counted);
}
