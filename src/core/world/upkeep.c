// Rebuilds what edits have worn, and merges on request.
#include "core/world/upkeep.h"

#include "core/world/merge.h"

rpb_status rpb_world_rebuild(rpb_world *world)
{
    rpb_status status = RPB_OK;
    for (int i = 0; i < RPB_GONE && status == RPB_OK; i++)
        status = rpb_tree_rebuild(&world->store, &world->trees[i], NULL, 0);
    return status;
}

rpb_status rpb_world_optimize(rpb_world *world)
{
    rpb_status status = rpb_world_check_live(world);
    if (status != RPB_OK) return status;
    rpb_world_merge(world, true);
    status = rpb_world_rebuild(world);
    rpb_world_find_entries(world);
    return status;
}

void rpb_world_upkeep(rpb_world *world)
{
    if (world->lineage && rpb_references_sole(&world->lineage->references))
        world->store.is_shared = world->ids.store.is_shared = false;
    for (int i = 0; i < RPB_GONE; i++)
        rpb_tree_upkeep(&world->store, &world->trees[i]);
    rpb_merge_upkeep(world);
    rpb_world_find_entries(world);
}
