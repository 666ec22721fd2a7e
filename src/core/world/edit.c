// Adds and removes colliders, and changes their layers and shapes.
#include "core/world/edit.h"

#include "core/base/memory.h"
#include "core/world/figure.h"
#include "core/world/finder.h"
#include "core/world/merge.h"
#include "core/world/upkeep.h"

enum {
    INSERT_WEAR = 32,
    GROWTH_WEAR = 96, // Where no removal has left a free lane, inserting spoils more.
    // A batch rebuilds the tree if it has at least this many colliders, and a quarter as many as
    // the tree does. That is then about as quick as inserting them, and the tree is better.
    LEAST_TO_REBUILD = 32,
};

rpb_collider_desc rpb_collider(uint64_t id, rpb_shape *shape)
{
    return (rpb_collider_desc){.layers = 1, .id = id, .shape = shape, .transform = rpb_identity()};
}

// Gives a record a place in the store and a key in the id map, but none in a tree.
static rpb_status add_record(rpb_world *world, const rpb_record *made, rpb_ref *ref)
{
    rpb_key key = rpb_record_key(made);
    rpb_pool *pool = &world->trees[RPB_MAIN].records;
    if (rpb_id_map_find(&world->ids, key)) return RPB_ERROR_DUPLICATE;
    rpb_status status = rpb_id_map_reserve(&world->ids, 1);
    if (status == RPB_OK && !rpb_id_map_make_writable(&world->ids, key))
        status = RPB_ERROR_OUT_OF_MEMORY;
    if (status == RPB_OK) status = rpb_pool_reserve(&world->store, pool, 1);
    if (status != RPB_OK) return status;

    *ref = rpb_pool_take(&world->store, pool, rpb_record_step(made));
    *(rpb_record *)rpb_store_edit(&world->store, *ref) = *made;
    rpb_shape_retain(made->shape);
    rpb_world_note_layers(world, made->layers);
    rpb_id_map_set(&world->ids, key, *ref);
    return RPB_OK;
}

// Removes a collider, whether or not it is in a tree yet. Its blocks must be writable.
static void remove_record(rpb_world *world, rpb_ref ref)
{
    rpb_record *record = rpb_store_edit(&world->store, ref);
    rpb_tree *tree = &world->trees[record->tree];
    rpb_merge_withdraw(world, record);
    if (record->slot != RPB_NO_REF) rpb_tree_remove(&world->store, tree, ref);
    rpb_id_map_remove(&world->ids, rpb_record_key(record));
    rpb_shape_release(record->shape);
    rpb_world_free_record(world, ref);
    tree->wear += INSERT_WEAR / 4;
    world->merge.loaded = 0;
}

static rpb_status link_records(rpb_world *world, const rpb_ref *refs, size_t count)
{
    rpb_tree *tree = &world->trees[RPB_MAIN];
    if (count >= LEAST_TO_REBUILD && count >= tree->count / 4)
        return rpb_tree_rebuild(&world->store, tree, refs, count);
    for (size_t i = 0; i < count; i++) {
        rpb_status status = rpb_tree_reserve(&world->store, tree);
        if (status != RPB_OK) return status;
        rpb_tree_insert(&world->store, tree, refs[i]);
        tree->wear += tree->count > world->peak_count ? GROWTH_WEAR : INSERT_WEAR;
        if (tree->count > world->peak_count) world->peak_count = tree->count;
    }
    return RPB_OK;
}

rpb_status rpb_world_add_records(rpb_world *world, rpb_record_maker *make, const void *items,
                                 size_t count)
{
    if (count == 0) return RPB_OK;
    if (count > RPB_MAX_COLLIDERS - rpb_world_count(world)) return RPB_ERROR_LIMIT;

    rpb_ref few[LEAST_TO_REBUILD], *refs = few;
    if (count > LEAST_TO_REBUILD) refs = rpb_allocate(&world->store.allocator, count, sizeof *refs);
    if (!refs) return RPB_ERROR_OUT_OF_MEMORY;
    // That is enough unless ids have parts.
    rpb_status status = rpb_id_map_reserve(&world->ids, (count + 1) / 2);
    size_t added = 0;
    while (status == RPB_OK && added < count) {
        rpb_record made;
        status = make(world, items, added, &made);
        if (status == RPB_OK) status = add_record(world, &made, &refs[added]);
        added += status == RPB_OK;
    }
    if (status == RPB_OK) rpb_expect_order(world, refs, count);
    if (status == RPB_OK) status = link_records(world, refs, count);
    if (status == RPB_OK && rpb_merge_is_due(world, refs, count) && rpb_world_merge(world, false))
        (void)rpb_world_rebuild(world);
    while (status != RPB_OK && added > 0)
        remove_record(world, refs[--added]);
    rpb_world_upkeep(world);
    if (refs != few) rpb_release(&world->store.allocator, refs, count, sizeof *refs);
    return status;
}

// The figure that a batch last attached a shape to. Finding its skin looks at all of its parts.
typedef struct last_figure {
    bool is_known;
    rpb_record skin; // With no shape if it has none.
} last_figure;

typedef struct adding {
    const rpb_collider_desc *colliders;
    last_figure *figure;
} adding;

static rpb_transform first_place(const rpb_world *world, const rpb_collider_desc *collider,
                                 last_figure *figure)
{
    rpb_transform place = collider->transform;
    if (rpb_shape_is_skin(collider->shape)) figure->is_known = false;
    if (!collider->shape->is_attached) return place;
    if (!figure->is_known || figure->skin.id != collider->id) {
        size_t part_count;
        const rpb_record *skin = rpb_first_skin(world, collider->id, &part_count);
        figure->skin = skin ? *skin : (rpb_record){.id = collider->id};
        figure->is_known = true;
    }
    if (figure->skin.shape) rpb_place_on_joint(&figure->skin, collider->shape, &place);
    return place;
}

static rpb_status make_collider(rpb_world *world, const void *items, size_t index,
                                rpb_record *record)
{
    const adding *batch = items;
    const rpb_collider_desc *collider = &batch->colliders[index];
    if (!collider->shape) return RPB_ERROR_NULL;
    rpb_transform place = first_place(world, collider, batch->figure);
    rpb_status status = rpb_transform_check(&place);
    if (status != RPB_OK) return status;
    *record = (rpb_record){.id = collider->id,
                           .shape = collider->shape,
                           .part = collider->part,
                           .layers = collider->layers,
                           .jumped_in = world->generation,
                           .scale.x = NAN};
    rpb_world_stamp(world, record);
    rpb_record_place(record, &place);
    return RPB_OK;
}

rpb_status rpb_world_add_batch(rpb_world *world, const rpb_collider_desc *colliders, size_t count)
{
    rpb_status status = !colliders && count > 0 ? RPB_ERROR_NULL : rpb_world_check_live(world);
    if (status != RPB_OK) return status;
    last_figure figure;
    figure.is_known = false;
    return rpb_world_add_records(world, make_collider, &(adding){colliders, &figure}, count);
}

rpb_status rpb_world_add(rpb_world *world, const rpb_collider_desc *collider)
{
    return rpb_world_add_batch(world, collider, 1);
}

static rpb_status check_keys(const rpb_world *world, const rpb_key *keys, size_t count)
{
    rpb_status status = !keys && count > 0 ? RPB_ERROR_NULL : rpb_world_check_live(world);
    for (size_t i = 0; i < count && status == RPB_OK; i++)
        if (!rpb_id_map_find(&world->ids, keys[i])) status = RPB_ERROR_NOT_FOUND;
    return status;
}

// Copies whatever a snapshot shares of a collider's key, its record and the branches above it.
static rpb_status make_collider_writable(rpb_world *world, rpb_key key)
{
    bool is_writable = !world->store.is_shared ||
                       (rpb_id_map_make_writable(&world->ids, key) &&
                        rpb_tree_make_writable(&world->store, rpb_id_map_find(&world->ids, key)));
    return is_writable ? RPB_OK : RPB_ERROR_OUT_OF_MEMORY;
}

rpb_status rpb_world_remove_batch(rpb_world *world, const rpb_key *keys, size_t count)
{
    rpb_status status = check_keys(world, keys, count);
    for (size_t i = 0; i < count && status == RPB_OK; i++)
        status = make_collider_writable(world, keys[i]);
    if (status != RPB_OK) return status;
    for (size_t i = 0; i < count; i++) {
        rpb_ref ref = rpb_id_map_find(&world->ids, keys[i]);
        if (ref) remove_record(world, ref);
    }
    rpb_world_upkeep(world);
    return RPB_OK;
}

rpb_status rpb_world_remove(rpb_world *world, uint64_t id, uint32_t part)
{
    return rpb_world_remove_batch(world, &(rpb_key){id, part}, 1);
}

rpb_status rpb_world_remove_id(rpb_world *world, uint64_t id)
{
    rpb_status status = rpb_world_check_live(world);
    if (status != RPB_OK) return status;
    rpb_ref ref = rpb_id_map_find_any(&world->ids, id);
    if (!ref) return RPB_ERROR_NOT_FOUND;
    rpb_key key = {id, 0};
    do
        if (rpb_id_map_find(&world->ids, key)) status = make_collider_writable(world, key);
    while (status == RPB_OK && (key.part = rpb_id_map_next_part(&world->ids, key)) != 0);
    if (status != RPB_OK) return status;

    for (; ref; ref = rpb_id_map_find_any(&world->ids, id))
        remove_record(world, ref);
    rpb_world_upkeep(world);
    return RPB_OK;
}

rpb_status rpb_world_set_layers_batch(rpb_world *world, const rpb_key *keys, const uint32_t *layers,
                                      size_t count)
{
    rpb_status status = !layers && count > 0 ? RPB_ERROR_NULL : check_keys(world, keys, count);
    for (size_t i = 0; i < count && status == RPB_OK && world->store.is_shared; i++)
        if (!rpb_tree_make_writable(&world->store, rpb_id_map_find(&world->ids, keys[i])))
            status = RPB_ERROR_OUT_OF_MEMORY;
    if (status != RPB_OK) return status;
    for (size_t i = 0; i < count; i++) {
        rpb_ref ref = rpb_id_map_find(&world->ids, keys[i]);
        rpb_record *record = rpb_store_edit(&world->store, ref);
        if (record->layers == layers[i]) continue;
        rpb_world_stamp(world, record);
        rpb_merge_withdraw(world, record);
        rpb_tree_set_layers(&world->store, ref, layers[i]);
        rpb_merge_deposit(world, record);
        rpb_world_note_layers(world, layers[i]);
    }
    return RPB_OK;
}

rpb_status rpb_world_set_layers(rpb_world *world, uint64_t id, uint32_t part, uint32_t layers)
{
    return rpb_world_set_layers_batch(world, &(rpb_key){id, part}, &layers, 1);
}

rpb_status rpb_world_set_shape(rpb_world *world, uint64_t id, uint32_t part, rpb_shape *shape)
{
    rpb_key key = {id, part};
    rpb_status status = shape ? check_keys(world, &key, 1) : RPB_ERROR_NULL;
    if (status != RPB_OK || rpb_world_find(world, key)->shape == shape) return status;
    status = make_collider_writable(world, key);
    if (status != RPB_OK) return status;

    rpb_ref ref = rpb_id_map_find(&world->ids, key);
    rpb_record *record = rpb_store_edit(&world->store, ref);
    if (rpb_world_has_member(world, record)) rpb_merge_leave(world, ref);

    rpb_tree *tree = &world->trees[record->tree];
    rpb_shape *old = record->shape;
    record->shape = rpb_shape_retain(shape);
    rpb_shape_release(old);
    ref = rpb_ref_with(ref, rpb_record_step(record));
    rpb_world_stamp(world, record);
    rpb_record_place(record, &record->transform);
    rpb_id_map_set(&world->ids, key, ref);
    rpb_tree_attach(&world->store, tree, record->slot, rpb_record_subtree(&world->store, ref));
    rpb_tree_settle(&world->store, tree, rpb_slot_branch(record->slot));
    tree->wear++;
    rpb_world_upkeep(world);
    return RPB_OK;
}
