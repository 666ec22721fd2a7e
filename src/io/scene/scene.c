// A scene's colliders, names and origin.
#include "io/scene/scene.h"

#include "core/base/memory.h"
#include "io/model/common/origin.h"

rpb_status rpb_scene_check_count(const rpb_reader *reader, uint64_t count)
{
    if (count <= reader->options.max_nodes) return RPB_OK;
    return rpb_fail(reader, RPB_ERROR_LIMIT, "more colliders than the limit of %lu",
                    (unsigned long)reader->options.max_nodes);
}

rpb_status rpb_scene_entries_add(const rpb_reader *reader, rpb_scene_entries *list,
                                 const rpb_scene_entry *entry)
{
    rpb_transform rounded = rpb_dtransform_narrow(&entry->precise);
    if (!rpb_transform_is_finite(&entry->collider.transform) || !rpb_transform_is_finite(&rounded))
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

void rpb_scene_entry_prepend(rpb_scene_entry *entry, const rpb_transform *child,
                             const rpb_dtransform *precise)
{
    entry->collider.transform = rpb_transform_multiply(&entry->collider.transform, child);
    entry->precise = rpb_dtransform_multiply(&entry->precise, precise);
}

void rpb_scene_entry_offset(rpb_scene_entry *entry, rpb_dvec origin)
{
    if (rpb_largest(origin) == 0) return;
    rpb_dtransform precise = rpb_dtranslation(origin);
    rpb_transform rounded = rpb_dtransform_narrow(&precise);
    rpb_scene_entry_prepend(entry, &rounded, &precise);
}

static int compare_key(const void *key, const void *entry)
{
    const rpb_key *a = key;
    const rpb_collider_desc *b = &((const rpb_scene_entry *)entry)->collider;
    if (a->id != b->id) return a->id < b->id ? -1 : 1;
    return (a->part > b->part) - (a->part < b->part);
}

static int compare_entries(const void *first, const void *second)
{
    const rpb_collider_desc *a = &((const rpb_scene_entry *)first)->collider;
    return compare_key(&(rpb_key){.id = a->id, .part = a->part}, second);
}

// Near the origin a transform is the one that floats give, to the bit, as it is for a program that
// walks the model itself. Doubles take over far out, and where far nodes have cancelled.
static void settle_transform(rpb_scene_entry *entry)
{
    rpb_transform *rounded = &entry->collider.transform;
    double error = rpb_largest(rpb_sub(rpb_widen(rounded->position), entry->precise.position));
    if (rpb_is_far(entry->precise.position) || error > RPB_TOLERANCE)
        *rounded = rpb_dtransform_narrow(&entry->precise);
    else
        entry->precise = rpb_dtransform_widen(rounded);
}

static rpb_dvec find_origin(const rpb_scene_entries *list)
{
    rpb_samples samples = {0};
    for (size_t i = 0; i < list->count; i += rpb_sample_step(list->count)) {
        rpb_shape_info info = {0};
        (void)rpb_shape_get_info(list->items[i].collider.shape, &info);
        if (info.bounds.min.x > info.bounds.max.x) continue;
        rpb_dvec min = rpb_dtransform_point(&list->items[i].precise, rpb_widen(info.bounds.min));
        rpb_dvec max = rpb_dtransform_point(&list->items[i].precise, rpb_widen(info.bounds.max));
        rpb_dvec middle = rpb_scale(rpb_add(min, max), 0.5);
        // A collider that is as wide as it is far would gain nothing from another origin.
        bool is_compact = rpb_largest(rpb_sub(max, min)) < rpb_largest(middle);
        rpb_samples_add(&samples, is_compact ? middle : (rpb_dvec){0, 0, 0});
    }
    return rpb_samples_origin(&samples);
}

void rpb_scene_finish(rpb_scene *scene)
{
    rpb_scene_entries *list = &scene->entries;
    if (list->count > 1) qsort(list->items, list->count, sizeof *list->items, compare_entries);
    for (size_t i = 0; i < list->count; i++)
        settle_transform(&list->items[i]);
    scene->origin = find_origin(list);
}

void rpb_scene_destroy(rpb_scene *scene)
{
    if (!scene) return;
    rpb_allocator allocator = scene->allocator;
    rpb_scene_entries_release(&allocator, &scene->entries);
    rpb_names_release(&allocator, &scene->names);
    RPB_RELEASE(&allocator, scene->surfaces);
    RPB_RELEASE(&allocator, scene->clips);
    RPB_RELEASE(&allocator, scene->skins);
    RPB_RELEASE(&allocator, scene->skin_indices);
    RPB_RELEASE(&allocator, scene->influences);
    RPB_RELEASE(&allocator, scene->joint_names);
    rpb_release(&allocator, scene->light_positions, scene->light_count, sizeof(rpb_dvec));
    rpb_release(&allocator, scene->lights, scene->light_count, sizeof *scene->lights);
    rpb_release(&allocator, scene, 1, sizeof *scene);
}

size_t rpb_scene_count(const rpb_scene *scene)
{
    return scene ? scene->entries.count : 0;
}

rpb_status rpb_scene_get(const rpb_scene *scene, size_t index, rpb_collider_desc *collider)
{
    if (!scene || !collider) return RPB_ERROR_NULL;
    if (index >= scene->entries.count) return RPB_ERROR_NOT_FOUND;
    *collider = scene->entries.items[index].collider;
    return RPB_OK;
}

rpb_status rpb_scene_get_transform(const rpb_scene *scene, size_t index, rpb_dtransform *transform)
{
    if (!scene || !transform) return RPB_ERROR_NULL;
    if (index >= scene->entries.count) return RPB_ERROR_NOT_FOUND;
    *transform = scene->entries.items[index].precise;
    return RPB_OK;
}

const rpb_scene_entry *rpb_scene_find(const rpb_scene *scene, uint64_t id, uint32_t part)
{
    if (rpb_scene_count(scene) == 0) return NULL;
    return bsearch(&(rpb_key){.id = id, .part = part}, scene->entries.items, scene->entries.count,
                   sizeof(rpb_scene_entry), compare_key);
}

const char *rpb_scene_name(const rpb_scene *scene, uint64_t id, uint32_t part)
{
    const rpb_scene_entry *entry = rpb_scene_find(scene, id, part);
    return entry ? entry->name : NULL;
}

static int compare_triangle(const void *key, const void *item)
{
    uint32_t triangle = *(const uint32_t *)key;
    const rpb_model_surface *surface = item;
    if (triangle < surface->first_triangle) return -1;
    return triangle - surface->first_triangle >= surface->triangle_count;
}

const char *rpb_scene_material(const rpb_scene *scene, uint64_t id, uint32_t part,
                               uint32_t triangle)
{
    const rpb_scene_entry *entry = rpb_scene_find(scene, id, part);
    if (!entry || entry->surface_count == 0) return entry ? "" : NULL;
    const rpb_model_surface *surface =
        bsearch(&triangle, scene->surfaces.items + entry->first_surface, entry->surface_count,
                sizeof *surface, compare_triangle);
    return surface ? surface->material : "";
}

rpb_dvec rpb_scene_origin(const rpb_scene *scene)
{
    return scene ? scene->origin : (rpb_dvec){0, 0, 0};
}

static bool fits_about(rpb_dvec position, rpb_dvec origin)
{
    return rpb_vec3_is_finite(rpb_narrow(rpb_sub(position, origin)));
}

rpb_status rpb_scene_recenter(rpb_scene *scene, rpb_dvec origin)
{
    if (!scene) return RPB_ERROR_NULL;
    bool fits = fits_about(scene->camera.eye, origin) && fits_about(scene->camera.target, origin);
    for (size_t i = 0; i < scene->entries.count; i++)
        fits = fits && fits_about(scene->entries.items[i].precise.position, origin);
    for (size_t i = 0; i < scene->light_count; i++)
        fits = fits && fits_about(scene->light_positions[i], origin);
    if (!fits) return RPB_ERROR_NOT_FINITE;

    for (size_t i = 0; i < scene->entries.count; i++) {
        rpb_scene_entry *entry = &scene->entries.items[i];
        entry->precise.position = rpb_sub(entry->precise.position, origin);
        entry->collider.transform.position = rpb_nearest_floats(entry->precise.position);
    }
    for (size_t i = 0; i < scene->light_count; i++) {
        if (scene->lights[i].type == RPB_LIGHT_DIRECTIONAL) continue;
        scene->light_positions[i] = rpb_sub(scene->light_positions[i], origin);
        scene->lights[i].position = rpb_nearest_floats(scene->light_positions[i]);
    }
    scene->camera.eye = rpb_sub(scene->camera.eye, origin);
    scene->camera.target = rpb_sub(scene->camera.target, origin);
    scene->origin = rpb_sub(scene->origin, origin);
    return RPB_OK;
}
