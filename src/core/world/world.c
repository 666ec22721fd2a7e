// Makes and frees a world.
#include "core/world/world.h"

#include "core/base/isa.h"
#include "core/base/memory.h"

void rpb_world_init(rpb_world *world, const rpb_allocator *allocator, rpb_isa isa)
{
    *world = (rpb_world){.store.allocator = *allocator,
                         .ids.store.allocator = *allocator,
                         .isa = isa,
                         .moment = RPB_PRESENT,
                         .generation = 1};
    for (int i = 0; i < RPB_TREE_COUNT; i++)
        world->trees[i] = rpb_tree_empty();
}

rpb_status rpb_world_create(const rpb_world_options *options, rpb_world **world)
{
    const rpb_world_options defaults = {0};
    if (!world) return RPB_ERROR_NULL;
    *world = NULL;
    if (!options) options = &defaults;

    rpb_allocator allocator;
    rpb_isa isa;
    rpb_status status = rpb_allocator_choose(options->allocator, &allocator);
    if (status == RPB_OK) status = rpb_isa_choose(options->isa, &isa);
    if (status != RPB_OK) return status;

    *world = rpb_allocate(&allocator, 1, sizeof **world);
    if (!*world) return RPB_ERROR_OUT_OF_MEMORY;
    rpb_world_init(*world, &allocator, isa);
    return RPB_OK;
}

void rpb_world_let_go(rpb_world *world)
{
    // The lineage goes last: a world with no snapshot left in it takes every block as writable.
    rpb_merged_tree_release(world->merge.tree);
    rpb_store_clear(&world->store);
    rpb_store_clear(&world->ids.store);
    if (world->lineage && rpb_references_drop(&world->lineage->references))
        rpb_release(&world->store.allocator, world->lineage, 1, sizeof *world->lineage);
}

void rpb_world_destroy(rpb_world *world)
{
    if (rpb_world_check_live(world) != RPB_OK) return;
    rpb_allocator allocator = world->store.allocator;
    rpb_world_let_go(world);
    rpb_release(&allocator, world, 1, sizeof *world);
}

rpb_isa rpb_world_isa(const rpb_world *world)
{
    return world ? world->isa : RPB_ISA_SCALAR;
}

void rpb_world_free_record(rpb_world *world, rpb_ref ref)
{
    rpb_record *record = rpb_store_edit(&world->store, ref);
    record->shape = NULL;
    if (record->tree == RPB_MERGED) record->tree = RPB_MAIN; // Whose pool it came from.
    rpb_pool_give_back(&world->store, &world->trees[record->tree].records, ref);
}

void rpb_world_find_entries(rpb_world *world)
{
    memset(world->entries, 0, sizeof world->entries);
    memset(world->roots_beside, 0, sizeof world->roots_beside);
    world->has_branches = false;
    for (int i = 0, count = 0, beside = 0; i < RPB_TREE_COUNT; i++) {
        rpb_ref entry = world->trees[i].entry;
        if (entry) world->entries[count++] = entry;
        if (entry && i != RPB_MERGED) world->roots_beside[beside++] = world->trees[i].root;
        world->has_branches |= rpb_ref_step(entry) == RPB_STEP_BRANCH;
    }
}
