// Makes a tracer of a scene's colliders.
#include "core/base/memory.h"
#include "io/scene/scene.h"
#include "io/scene/twins.h"

static int compare_file_order(const void *first, const void *second)
{
    const rpb_scene_entry *a = *(const rpb_scene_entry *const *)first;
    const rpb_scene_entry *b = *(const rpb_scene_entry *const *)second;
    if (a->place != b->place) return a->place < b->place ? -1 : 1;
    return (a->collider.part > b->collider.part) - (a->collider.part < b->collider.part);
}

// Returns how many there are.
static size_t list_occluders(const rpb_scene *scene, const rpb_scene_entry **order,
                             rpb_occluder *occluders)
{
    size_t count = 0;
    for (size_t i = 0; i < scene->entries.count; i++)
        if (!scene->entries.items[i].is_hidden) order[count++] = &scene->entries.items[i];
    qsort(order, count, sizeof *order, compare_file_order);
    for (size_t i = 0; i < count; i++) {
        occluders[i] = rpb_occluder_collider(&order[i]->collider, order[i]->material);
        if (order[i]->surface_count == 0 || order[i]->has_material) continue;
        occluders[i].surfaces = scene->surfaces.items + order[i]->first_surface;
        occluders[i].surface_count = order[i]->surface_count;
    }
    return count;
}

rpb_status rpb_scene_create_tracer(const rpb_scene *scene, const rpb_tracer_options *options,
                                   rpb_tracer **tracer)
{
    if (tracer) *tracer = NULL;
    if (!scene || !tracer) return RPB_ERROR_NULL;
    size_t count = scene->entries.count;
    const rpb_scene_entry **order = rpb_allocate(&scene->allocator, count, sizeof *order);
    rpb_occluder *occluders = rpb_allocate(&scene->allocator, count, sizeof *occluders);
    rpb_status status = RPB_ERROR_OUT_OF_MEMORY;
    if (order && occluders) {
        size_t shown = list_occluders(scene, order, occluders);
        status = rpb_share_twin_shapes(occluders, shown, &scene->allocator);
        if (status == RPB_OK) status = rpb_tracer_create(occluders, shown, options, tracer);
    }
    rpb_release(&scene->allocator, order, count, sizeof *order);
    rpb_release(&scene->allocator, occluders, count, sizeof *occluders);
    return status;
}
