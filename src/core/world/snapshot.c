// Takes and frees snapshots.
#include "core/world/snapshot.h"

#include "core/base/memory.h"

// The count is outside the world, so that a thread may copy the world while another releases it.
typedef struct counted_world {
    rpb_world world;
    rpb_references references;
} counted_world;

bool rpb_world_start_lineage(rpb_world *world)
{
    if (world->lineage) return true;
    world->lineage = rpb_allocate(&world->store.allocator, 1, sizeof *world->lineage);
    if (world->lineage) rpb_references_init(&world->lineage->references);
    return world->lineage != NULL;
}

rpb_world *rpb_snapshot_chain(const rpb_world *world)
{
    const rpb_world *next = world->next ? rpb_snapshot_chain(world->next) : NULL;
    if (world->next && !next) return NULL;
    counted_world *made = rpb_allocate(&world->store.allocator, 1, sizeof *made);
    if (!made) {
        rpb_snapshot_release(next);
        return NULL;
    }
    made->world = *world;
    made->world.store = rpb_store_share(&world->store);
    made->world.ids.store = rpb_store_share(&world->ids.store);
    made->world.next = next;
    made->world.is_snapshot = true;
    rpb_merged_tree_retain(world->merge.tree);
    rpb_references_init(&made->references);
    if (world->lineage) rpb_references_add(&world->lineage->references);
    return &made->world;
}

rpb_status rpb_world_share(rpb_world *world, rpb_world **snapshot)
{
    *snapshot = NULL;
    if (!world->is_snapshot) {
        if (!rpb_world_start_lineage(world)) return RPB_ERROR_OUT_OF_MEMORY;
        rpb_store_mark_shared(&world->store);
        rpb_store_mark_shared(&world->ids.store);
        world->generation += world->has_changed;
        world->has_changed = false;
    }
    *snapshot = rpb_snapshot_chain(world);
    return *snapshot ? RPB_OK : RPB_ERROR_OUT_OF_MEMORY;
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
    rpb_snapshot_release(snapshot->next);
    rpb_world_let_go(&counted->world);
    rpb_release(&allocator, counted, 1, sizeof *counted);
}
