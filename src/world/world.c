// Makes, reads and frees a world.
#include "world/world.h"

#include "base/isa.h"
#include "base/memory.h"
#include "base/shortlist.h"
#include "base/struct_size.h"

rpb_status rpb_world_create(const rpb_world_options *options, rpb_world **world)
{
    const rpb_world_options defaults = {0};
    if (!world) return RPB_ERROR_NULL;
    *world = NULL;
    if (!options) options = &defaults;

    rpb_allocator allocator;
    rpb_isa isa;
    rpb_status status = rpb_struct_check(options, sizeof *options);
    if (status == RPB_OK) status = rpb_allocator_choose(options->allocator, &allocator);
    if (status == RPB_OK) status = rpb_isa_choose(options->isa, &isa);
    if (status != RPB_OK) return status;

    *world = rpb_allocate(&allocator, 1, sizeof **world);
    if (!*world) return RPB_ERROR_OUT_OF_MEMORY;
    **world = (rpb_world){.store.allocator = allocator,
                          .trees = {rpb_tree_empty(), rpb_tree_empty()},
                          .ids.store.allocator = allocator,
                          .isa = isa};
    return RPB_OK;
}

// The record in one place of the id map, or NULL.
static const rpb_record *record_at(const rpb_world *world, uint32_t index)
{
    rpb_ref ref = rpb_id_map_at(&world->ids, index);
    return ref ? rpb_store_read(&world->store, ref) : NULL;
}

void rpb_world_destroy(rpb_world *world)
{
    if (!world) return;
    for (uint32_t i = 0; i < world->ids.capacity; i++) {
        const rpb_record *record = record_at(world, i);
        if (record) rpb_shape_release(record->shape);
    }
    rpb_allocator allocator = world->store.allocator;
    rpb_store_clear(&world->store);
    rpb_store_clear(&world->ids.store);
    rpb_release(&allocator, world, 1, sizeof *world);
}

rpb_isa rpb_world_isa(const rpb_world *world)
{
    return world ? world->isa : RPB_ISA_SCALAR;
}

size_t rpb_world_list(const rpb_world *world, rpb_key *keys, size_t capacity)
{
    if (!world) return 0;
    if (!keys || capacity == 0) return rpb_world_count(world);
    rpb_shortlist list = {keys, sizeof *keys, capacity, rpb_key_precedes, 0};
    for (uint32_t i = 0; i < world->ids.capacity; i++) {
        const rpb_record *record = record_at(world, i);
        if (record) rpb_shortlist_offer(&list, &(rpb_key){record->id, record->part});
    }
    return rpb_shortlist_finish(&list);
}

rpb_status rpb_world_get(const rpb_world *world, uint64_t id, uint32_t part,
                         rpb_collider_desc *collider)
{
    rpb_status status =
        world ? rpb_struct_check_output(collider, sizeof *collider) : RPB_ERROR_NULL;
    if (status != RPB_OK) return status;
    rpb_ref ref = rpb_id_map_find(&world->ids, (rpb_key){id, part});
    if (!ref) return RPB_ERROR_NOT_FOUND;
    const rpb_record *record = rpb_store_read(&world->store, ref);
    *collider = (rpb_collider_desc){.struct_size = collider->struct_size,
                                    .layers = record->layers,
                                    .id = id,
                                    .part = part,
                                    .shape = record->shape,
                                    .transform = record->transform};
    return RPB_OK;
}

rpb_status rpb_world_optimize(rpb_world *world)
{
    rpb_status status = world ? RPB_OK : RPB_ERROR_NULL;
    for (int i = 0; i < RPB_TREE_COUNT && status == RPB_OK; i++)
        status = rpb_tree_rebuild(&world->store, &world->trees[i], NULL, 0);
    return status;
}

void rpb_world_upkeep(rpb_world *world)
{
    for (int i = 0; i < RPB_TREE_COUNT; i++)
        rpb_tree_upkeep(&world->store, &world->trees[i]);
}
