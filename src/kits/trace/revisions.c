// Lists what differs between an instanced packing and its source.
#include "kits/trace/revisions.h"

#include "core/base/memory.h"
#include "kits/trace/primitives.h"

// No more than this many can have a record and two nodes each.
enum { MOST_INSTANCES = RPB_MOST_PACKED_FLOATS / (RPB_RECORD_FLOATS + 2 * RPB_NODE_FLOATS) };

typedef struct edit_list {
    rpb_packed *packed;
    rpb_revision revision;
    size_t capacity;
    rpb_status status;
} edit_list;

static edit_list start(rpb_packed *packed, size_t count, float tolerance)
{
    return (edit_list){.packed = packed,
                       .revision = {.count = count, .tolerance = tolerance},
                       .status = count > MOST_INSTANCES ? RPB_ERROR_LIMIT : RPB_OK};
}

// Returns the instance to change, or NULL after any failure. `expected` is the most edits there can
// be, for which the first makes room.
static rpb_instance *add_edit(edit_list *list, size_t index, size_t expected)
{
    const rpb_instanced *scene = list->packed->instanced;
    rpb_revision *revision = &list->revision;
    if (list->status != RPB_OK) return NULL;
    rpb_instance_edit *edits =
        rpb_grow(&scene->allocator, revision->edits, &list->capacity, expected, sizeof *edits);
    if (!edits) {
        list->status = RPB_ERROR_OUT_OF_MEMORY;
        return NULL;
    }
    revision->edits = edits;
    rpb_instance_edit *edit = &edits[revision->edit_count++];
    *edit = (rpb_instance_edit){.index = index};
    // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): a scene with a count has instances.
    if (index < scene->count) edit->instance = scene->instances[index];
    return &edit->instance;
}

static rpb_status finish(edit_list *list, const char **reason)
{
    rpb_status status = list->status;
    if (status == RPB_OK) status = rpb_instanced_revise(list->packed, &list->revision, reason);
    if (status == RPB_ERROR_LIMIT && !*reason) *reason = RPB_TOO_MANY_FLOATS;
    rpb_release(&list->packed->allocator, list->revision.edits, list->capacity,
                sizeof *list->revision.edits);
    return status;
}

// `table` is an open-addressed hash table of the first collider with each id, counted from 1.
static uint32_t find_owner(const rpb_tracer *tracer, uint32_t index, uint32_t *table, size_t size)
{
    uint64_t id = tracer->occluders[index].id;
    size_t place = (size_t)((id ^ id >> 32) * 0x9E3779B97F4A7C15u >> 32) % size;
    while (table[place] && tracer->occluders[table[place] - 1].id != id)
        place = (place + 1) % size;
    if (!table[place]) table[place] = index + 1;
    return table[place] - 1;
}

rpb_status rpb_revise_from_tracer(rpb_packed *packed, const rpb_tracer *tracer, float tolerance,
                                  const char **reason)
{
    edit_list list = start(packed, tracer->count, tolerance);
    list.revision.is_anew = true;
    size_t size = list.status == RPB_OK ? 2 * tracer->count | 1 : 1;
    uint32_t *table = rpb_allocate(&packed->allocator, size, sizeof *table);
    if (!table) return RPB_ERROR_OUT_OF_MEMORY;
    memset(table, 0, size * sizeof *table);
    for (uint32_t i = 0; i < tracer->count; i++) {
        rpb_instance *instance = add_edit(&list, i, tracer->count);
        if (!instance) break;
        instance->occluder = tracer->occluders[i];
        if (instance->occluder.shape) instance->owner = find_owner(tracer, i, table, size);
    }
    rpb_release(&packed->allocator, table, size, sizeof *table);
    return finish(&list, reason);
}

// Lists the colliders that have changed. Returns false if the world lacks one of the keys.
static bool list_changed(edit_list *list, const rpb_world *world, const rpb_key *keys, bool is_all)
{
    const rpb_instanced *scene = list->packed->instanced;
    const rpb_material material = rpb_material_from((rpb_vec3){0.8f, 0.8f, 0.8f});
    size_t count = list->revision.count;
    for (uint32_t i = 0, owner = 0; i < count; i++) {
        rpb_collider_desc now;
        if (rpb_world_get(world, keys[i].id, keys[i].part, &now) != RPB_OK) return false;
        if (keys[i].id != keys[owner].id) owner = i;
        const rpb_occluder *before = is_all ? NULL : &scene->instances[i].occluder;
        if (before && before->shape == now.shape && before->layers == now.layers &&
            rpb_transforms_equal(&before->transform, &now.transform))
            continue;
        rpb_instance *instance = add_edit(list, i, count);
        if (!instance) break;
        instance->occluder = rpb_occluder_collider(&now, material);
        instance->owner = owner;
    }
    return true;
}

rpb_status rpb_revise_from_world(rpb_packed *packed, const rpb_world *world, float tolerance,
                                 const char **reason)
{
    const rpb_instanced *scene = packed->instanced;
    size_t count = rpb_world_list(world, NULL, 0);
    edit_list list = start(packed, count, tolerance);

    // As many colliders, with all the old keys among them, have just those keys.
    if (list.status != RPB_OK ||
        (packed->floats && count == scene->count &&
         list_changed(&list, world, scene->canvas.keys, tolerance != scene->tolerance)))
        return finish(&list, reason);

    list.revision.is_anew = true;
    list.revision.edit_count = 0;
    rpb_key *keys = rpb_allocate(&packed->allocator, count, sizeof *keys);
    if (keys) {
        rpb_world_list(world, keys, count);
        list_changed(&list, world, keys, true);
    } else {
        list.status = RPB_ERROR_OUT_OF_MEMORY;
    }
    rpb_release(&packed->allocator, keys, count, sizeof *keys);
    return finish(&list, reason);
}

rpb_status rpb_revise_from_moves(rpb_packed *packed, const rpb_occluder_move *moves, size_t count,
                                 const char **reason)
{
    const rpb_instanced *scene = packed->instanced;
    edit_list list = start(packed, scene->count, scene->tolerance);
    for (size_t i = 0; i < count && list.status == RPB_OK; i++) {
        size_t index = moves[i].occluder;
        if (index >= scene->count || !scene->instances[index].occluder.shape) {
            *reason = "a move names an occluder that does not exist, or is not a collider";
            list.status = RPB_ERROR_ARGUMENT;
        } else {
            list.status = rpb_transform_check(&moves[i].transform);
        }
        rpb_instance *instance = add_edit(&list, index, count);
        if (instance) instance->occluder.transform = moves[i].transform;
    }
    return finish(&list, reason);
}
