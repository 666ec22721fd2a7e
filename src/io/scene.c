// A scene's colliders and names, and their way into a world.
#include "io/scene_store.h"

#include "base/memory.h"
#include "base/struct_size.h"
#include "base/vector.h"

static bool is_finite(const rpb_transform *transform)
{
    return rpb_vec3_is_finite(transform->x) && rpb_vec3_is_finite(transform->y) &&
           rpb_vec3_is_finite(transform->z) && rpb_vec3_is_finite(transform->position);
}

rpb_status rpb_scene_check_count(const rpb_reader *reader, uint64_t count)
{
    if (count <= reader->options.max_nodes) return RPB_OK;
    return rpb_fail(reader, RPB_ERROR_LIMIT, "more colliders than the limit of %lu",
                    (unsigned long)reader->options.max_nodes);
}

rpb_status rpb_scene_entries_add(const rpb_reader *reader, rpb_scene_entries *list,
                                 const rpb_scene_entry *entry)
{
    if (!is_finite(&entry->collider.transform))
        return rpb_fail(reader, RPB_ERROR_NOT_FINITE,
                        "the transform of part %lu is too large for 32-bit floats",
                        (unsigned long)entry->collider.part);
    rpb_scene_entry *items =
        rpb_grow(&reader->allocator, list->items, &list->capacity, list->count + 1, sizeof *items);
    if (!items) return rpb_fail_memory(reader);
    list->items = items;
    items[list->count++] = *entry;
    rpb_shape_retain(entry->collider.shape);
    return RPB_OK;
}

void rpb_scene_entries_release(const rpb_allocator *allocator, rpb_scene_entries *list)
{
    for (size_t i = 0; i < list->count; i++)
        rpb_shape_release(list->items[i].collider.shape);
    rpb_release(allocator, list->items, list->capacity, sizeof *list->items);
    *list = (rpb_scene_entries){0};
}

rpb_status rpb_scene_keep_name(const rpb_reader *reader, rpb_scene *scene, const char *name,
                               size_t *offset)
{
    *offset = 0;
    if (!*name) return RPB_OK;
    size_t start = scene->names_size ? scene->names_size : 1;
    size_t size = strlen(name) + 1;
    char *names =
        rpb_grow(&scene->allocator, scene->names, &scene->names_capacity, start + size, 1);
    if (!names) return rpb_fail_memory(reader);
    memcpy(names + start, name, size);
    scene->names = names;
    scene->names_size = start + size;
    *offset = start;
    return RPB_OK;
}

static int compare_entries(const void *first, const void *second)
{
    const rpb_collider_desc *a = &((const rpb_scene_entry *)first)->collider;
    const rpb_collider_desc *b = &((const rpb_scene_entry *)second)->collider;
    if (a->id != b->id) return a->id < b->id ? -1 : 1;
    return (a->part > b->part) - (a->part < b->part);
}

void rpb_scene_sort(rpb_scene *scene)
{
    rpb_scene_entries *list = &scene->entries;
    if (list->count > 1) qsort(list->items, list->count, sizeof *list->items, compare_entries);
}

void rpb_scene_destroy(rpb_scene *scene)
{
    if (!scene) return;
    rpb_allocator allocator = scene->allocator;
    rpb_scene_entries_release(&allocator, &scene->entries);
    rpb_release(&allocator, scene->names, scene->names_capacity, 1);
    rpb_release(&allocator, scene->surfaces, scene->surface_capacity, sizeof *scene->surfaces);
    rpb_release(&allocator, scene->lights, scene->light_count, sizeof *scene->lights);
    rpb_release(&allocator, scene, 1, sizeof *scene);
}

size_t rpb_scene_count(const rpb_scene *scene)
{
    return scene ? scene->entries.count : 0;
}

rpb_status rpb_scene_get(const rpb_scene *scene, size_t index, rpb_collider_desc *collider)
{
    if (!scene) return RPB_ERROR_NULL;
    RPB_TRY(rpb_struct_check(collider, sizeof *collider));
    if (index >= scene->entries.count) return RPB_ERROR_NOT_FOUND;
    uint32_t struct_size = collider->struct_size;
    *collider = scene->entries.items[index].collider;
    collider->struct_size = struct_size;
    return RPB_OK;
}

const char *rpb_scene_name(const rpb_scene *scene, uint64_t id, uint32_t part)
{
    if (rpb_scene_count(scene) == 0) return NULL;
    rpb_scene_entry key = {.collider = {.id = id, .part = part}};
    const rpb_scene_entry *found =
        bsearch(&key, scene->entries.items, scene->entries.count, sizeof key, compare_entries);
    if (!found) return NULL;
    return found->name ? scene->names + found->name : "";
}

static bool is_zero(rpb_vec3 v)
{
    return v.x == 0 && v.y == 0 && v.z == 0;
}

// A world takes such a transform only in a move, since on adding it is usually a forgotten field.
// In a file it is a collider scaled to nothing at the origin.
static bool is_all_zeros(const rpb_transform *transform)
{
    return is_zero(transform->x) && is_zero(transform->y) && is_zero(transform->z) &&
           is_zero(transform->position);
}

static rpb_status add_with_stand_ins(const rpb_scene *scene, rpb_world *world)
{
    size_t count = scene->entries.count;
    rpb_collider_desc *colliders = rpb_allocate(&scene->allocator, count, sizeof *colliders);
    if (!colliders) return RPB_ERROR_OUT_OF_MEMORY;
    for (size_t i = 0; i < count; i++) {
        colliders[i] = scene->entries.items[i].collider;
        if (is_all_zeros(&colliders[i].transform)) colliders[i].transform = rpb_identity();
    }
    rpb_status status = rpb_world_add_batch(world, colliders, count);
    rpb_release(&scene->allocator, colliders, count, sizeof *colliders);
    return status;
}

static rpb_status collapse_stand_ins(const rpb_scene *scene, rpb_world *world)
{
    for (size_t i = 0; i < scene->entries.count; i++) {
        const rpb_collider_desc *collider = &scene->entries.items[i].collider;
        if (is_all_zeros(&collider->transform))
            RPB_TRY(rpb_world_move(world, collider->id, collider->part, &collider->transform));
    }
    return RPB_OK;
}

rpb_status rpb_scene_add_to_world(const rpb_scene *scene, rpb_world *world)
{
    if (!scene || !world) return RPB_ERROR_NULL;
    RPB_TRY(add_with_stand_ins(scene, world));
    rpb_status status = collapse_stand_ins(scene, world);
    for (size_t i = 0; status != RPB_OK && i < scene->entries.count; i++) {
        const rpb_collider_desc *collider = &scene->entries.items[i].collider;
        rpb_world_remove(world, collider->id, collider->part);
    }
    return status;
}
