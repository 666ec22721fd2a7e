// Rebuilds what edits have worn, and merges on request.
#include "core/world/upkeep.h"

#include "core/world/merge.h"
#include "core/world/movers.h"
#include "core/world/shrink.h"

// A world shrinks once it holds this many times what it uses: after any edit, and when optimised.
enum { SPARSE_RATIO = 4, OPTIMIZED_RATIO = 2 };

rpb_status rpb_world_rebuild(rpb_world *world)
{
    rpb_status status = RPB_OK;
    for (int i = 0; i < RPB_TREE_COUNT && status == RPB_OK; i++)
        status = rpb_tree_rebuild(&world->store, &world->trees[i], NULL, 0);
    return status;
}

rpb_status rpb_world_optimize(rpb_world *world)
{
    rpb_status status = rpb_world_check_live(world);
    if (status != RPB_OK) return status;
    rpb_return_movers(world);
    rpb_world_merge(world, true);
    status = rpb_world_rebuild(world);
    world->shrink_patience = 0;
    rpb_world_shrink(world, OPTIMIZED_RATIO);
    rpb_world_find_entries(world);
    return status;
}

void rpb_world_repair(rpb_world *world)
{
    for (int i = 0; i < RPB_TREE_COUNT; i++)
        rpb_tree_upkeep(&world->store, &world->trees[i]);
}

void rpb_world_upkeep(rpb_world *world)
{
    if (world->lineage && rpb_references_sole(&world->lineage->references))
        world->store.is_shared = world->ids.store.is_shared = false;
    rpb_return_stopped(world);
    rpb_world_repair(world);
    rpb_merge_upkeep(world);
    rpb_world_shrink(world, SPARSE_RATIO);
    rpb_world_find_entries(world);
}
