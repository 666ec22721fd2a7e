// Adds a scene's colliders to a world.
#include "io/model/common/origin.h"
#include "io/scene/scene.h"

// From here out, a float position can be several millimetres off. Shapes nearer than this stay
// shared, since a level in centimetres reaches well past rpb_is_far.
static const double coarse_distance = 65536;

// Copies of shapes may come to this many triangles, beyond one copy of any size.
enum { MOST_COPIED_TRIANGLES = 8 << 20 };

// The colliders to add. Each holds a reference to its shape.
typedef struct batch {
    const rpb_allocator *allocator;
    rpb_collider_desc *colliders;
    size_t count;
    size_t copied_triangles;
} batch;

// Makes a mesh or a hull of a shape's corners, moved by `shift`.
static rpb_status copy_shifted(const rpb_allocator *allocator, const rpb_shape *shape,
                               const rpb_shape_info *info, rpb_dvec shift, rpb_shape **copy)
{
    size_t count = info->type == RPB_SHAPE_BOX ? 8 : 3 * info->triangle_count;
    rpb_vec3 *corners = rpb_allocate(allocator, count, sizeof *corners);
    if (!corners) return RPB_ERROR_OUT_OF_MEMORY;
    rpb_vec3 min = info->bounds.min, max = info->bounds.max;
    if (info->type != RPB_SHAPE_BOX) rpb_shape_get_triangles(shape, corners, count / 3);
    for (size_t i = 0; i < count; i++) {
        if (info->type == RPB_SHAPE_BOX)
            corners[i] =
                (rpb_vec3){i & 1 ? max.x : min.x, i & 2 ? max.y : min.y, i & 4 ? max.z : min.z};
        corners[i] = rpb_narrow(rpb_add(rpb_widen(corners[i]), shift));
    }
    rpb_mesh_desc mesh = {.allocator = allocator, .vertices = corners, .vertex_count = count};
    rpb_hull_desc hull = {.allocator = allocator, .points = corners, .point_count = count};
    rpb_status status = info->family == RPB_FAMILY_SURFACE ? rpb_shape_mesh(&mesh, copy)
                                                           : rpb_shape_hull(&hull, copy);
    rpb_release(allocator, corners, count, sizeof *corners);
    return status;
}

// Puts into a copy of the shape what its position lost in rounding. A round shape has no corners
// to move, and a flattened one no way to move them.
static rpb_status make_up_for_rounding(batch *list, const rpb_dtransform *precise,
                                       rpb_collider_desc *collider)
{
    rpb_dvec lost = rpb_sub(precise->position, rpb_widen(collider->transform.position));
    if (rpb_largest(precise->position) < coarse_distance || rpb_largest(lost) <= RPB_TOLERANCE ||
        list->copied_triangles > MOST_COPIED_TRIANGLES)
        return RPB_OK;
    rpb_shape_info info = {0};
    RPB_TRY(rpb_shape_get_info(collider->shape, &info));
    if (info.type != RPB_SHAPE_BOX && info.triangle_count == 0) return RPB_OK;
    rpb_dmat linear = rpb_dtransform_linear(precise), cofactors = rpb_cofactors(&linear);
    rpb_dvec shift =
        rpb_divide(rpb_apply_transposed(&cofactors, lost), rpb_dtransform_determinant(precise));
    if (!rpb_vec3_is_finite(rpb_narrow(shift))) return RPB_OK;

    rpb_shape *copy;
    rpb_status status = copy_shifted(list->allocator, collider->shape, &info, shift, &copy);
    if (status != RPB_OK) return status == RPB_ERROR_OUT_OF_MEMORY ? status : RPB_OK;
    list->copied_triangles += 12 + info.triangle_count;
    rpb_shape_release(collider->shape);
    collider->shape = copy;
    return RPB_OK;
}

// With no `placement`, the colliders keep their ids and layers.
static rpb_status list_colliders(batch *list, const rpb_scene *scene, rpb_dvec origin,
                                 const rpb_scene_placement *placement)
{
    while (list->count < scene->entries.count) {
        const rpb_scene_entry *entry = &scene->entries.items[list->count];
        rpb_collider_desc *collider = &list->colliders[list->count];
        rpb_dtransform precise = entry->precise;
        precise.position = rpb_sub(precise.position, origin);
        *collider = entry->collider;
        if (placement) {
            rpb_dtransform outer = rpb_dtransform_widen(&placement->transform);
            precise = rpb_dtransform_multiply(&outer, &precise);
            collider->id = placement->id;
            collider->part = (uint32_t)list->count;
            if (!placement->keeps_layers) collider->layers = placement->layers;
        }
        collider->transform = rpb_dtransform_narrow(&precise);
        rpb_shape_retain(collider->shape);
        list->count++;
        RPB_TRY(make_up_for_rounding(list, &precise, collider));
    }
    return RPB_OK;
}

// A world takes a transform of all zeros only in a move, since on adding it is usually a forgotten
// field. In a file it is a collider scaled to nothing at the origin, so it is added elsewhere
// first.
static rpb_status add_batch(const batch *list, rpb_world *world)
{
    bool *is_collapsed = rpb_allocate(list->allocator, list->count, sizeof(bool));
    if (!is_collapsed) return RPB_ERROR_OUT_OF_MEMORY;
    rpb_collider_desc *colliders = list->colliders;
    for (size_t i = 0; i < list->count; i++) {
        is_collapsed[i] = rpb_transform_check(&colliders[i].transform) == RPB_ERROR_ZERO_TRANSFORM;
        if (is_collapsed[i]) colliders[i].transform = rpb_identity();
    }
    rpb_status added = rpb_world_add_batch(world, colliders, list->count), status = added;
    for (size_t i = 0; i < list->count && status == RPB_OK; i++)
        if (is_collapsed[i])
            status = rpb_world_move(world, colliders[i].id, colliders[i].part, &(rpb_transform){0});
    for (size_t i = 0; i < list->count && status != added; i++)
        rpb_world_remove(world, colliders[i].id, colliders[i].part);
    rpb_release(list->allocator, is_collapsed, list->count, sizeof(bool));
    return status;
}

static rpb_status add(const rpb_scene *scene, rpb_world *world, rpb_dvec origin,
                      const rpb_scene_placement *placement)
{
    if (!scene || !world) return RPB_ERROR_NULL;
    size_t count = scene->entries.count;
    batch list = {.allocator = &scene->allocator,
                  .colliders = rpb_allocate(&scene->allocator, count, sizeof(rpb_collider_desc))};
    if (!list.colliders) return RPB_ERROR_OUT_OF_MEMORY;
    rpb_status status = list_colliders(&list, scene, origin, placement);
    if (status == RPB_OK) status = add_batch(&list, world);
    for (size_t i = 0; i < list.count; i++)
        rpb_shape_release(list.colliders[i].shape);
    rpb_release(list.allocator, list.colliders, count, sizeof(rpb_collider_desc));
    return status;
}

rpb_status rpb_scene_add_to_world(const rpb_scene *scene, rpb_world *world)
{
    return add(scene, world, (rpb_dvec){0, 0, 0}, NULL);
}

rpb_status rpb_scene_add_about(const rpb_scene *scene, rpb_world *world, rpb_dvec origin)
{
    return add(scene, world, origin, NULL);
}

rpb_status rpb_scene_add_placed(const rpb_scene *scene, rpb_world *world,
                                const rpb_scene_placement *placement)
{
    if (!placement) return RPB_ERROR_NULL;
    RPB_TRY(rpb_transform_check(&placement->transform));
    return add(scene, world, placement->origin, placement);
}
