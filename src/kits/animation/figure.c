// Puts a rig's figures in a world, and animates them there.
#include "core/base/memory.h"
#include "core/base/weights.h"
#include "kits/animation/sample.h"

rpb_figure rpb_figure_from(uint64_t id)
{
    return (rpb_figure){.id = id, .layers = 1, .transform = rpb_identity()};
}

static size_t list_colliders(const rpb_rig *rig, const rpb_figure *figure, rpb_collider_desc *list)
{
    size_t count = 0;
    bool has_skin = false;
    for (const rpb_rig_part *p = rig->parts; figure->layers && p < rig->parts + rig->part_count;
         p++) {
        list[count++] =
            (rpb_collider_desc){figure->layers, figure->id, p->part, p->shape, figure->transform};
        has_skin |= p->is_skin;
    }
    if (!has_skin)
        list[count++] =
            (rpb_collider_desc){0, figure->id, rig->carrier_part, rig->carrier, figure->transform};
    for (size_t i = 0; figure->hitbox_layers && i < rig->info.hitbox_count; i++)
        list[count++] =
            (rpb_collider_desc){figure->hitbox_layers, figure->id, rig->info.hitboxes[i].part,
                                rig->hitbox_shapes[i], figure->transform};
    return count;
}

rpb_status rpb_rig_add(const rpb_rig *rig, rpb_world *world, const rpb_figure *figure)
{
    if (!rig || !figure) return RPB_ERROR_NULL;
    size_t room = rig->part_count + 1 + rig->info.hitbox_count;
    rpb_collider_desc *list = rpb_allocate(&rig->allocator, room, sizeof *list);
    if (!list) return RPB_ERROR_OUT_OF_MEMORY;
    size_t count = list_colliders(rig, figure, list);
    rpb_status added = rpb_world_add_batch(world, list, count), status = added;
    if (added == RPB_OK)
        status = rpb_world_pose(world, figure->id, rig->rest, &figure->transform, 0);
    for (size_t i = 0; status != added && i < count; i++)
        (void)rpb_world_remove(world, figure->id, list[i].part);
    rpb_release(&rig->allocator, list, room, sizeof *list);
    return status;
}

typedef struct animation {
    const rpb_rig *rig;
    rpb_world *world;
    uint64_t id;
    const rpb_playback *playbacks;
    size_t count;
    const rpb_pose *pose;
    const rpb_transform *transform;
    uint32_t flags;
} animation;

static rpb_status refit_part(const rpb_rig *rig, const rpb_rig_part *part, const float *weights,
                             rpb_shape **shape)
{
    rpb_mesh_desc desc = rpb_rig_mesh_desc(rig, part->mesh);
    rpb_vec3 *vertices = rpb_allocate(&rig->allocator, part->mesh->vertex_count, sizeof *vertices);
    if (!vertices) return RPB_ERROR_OUT_OF_MEMORY;
    rpb_morph_vertices(part->mesh, weights, vertices);
    desc.vertices = vertices;
    rpb_status status = rpb_shape_refit(part->shape, &desc, shape);
    rpb_release(&rig->allocator, vertices, part->mesh->vertex_count, sizeof *vertices);
    if (status != RPB_OK || part->is_skin) return status;
    rpb_shape *loose = *shape;
    status = rpb_shape_attach(loose, part->joint, NULL, shape);
    rpb_shape_release(loose);
    return status;
}

// Gives the part its morphed shape, and `*old` a reference to the one that it had.
static rpb_status morph_part(const animation *a, const rpb_rig_part *part, rpb_shape **old)
{
    const rpb_allocator *allocator = &a->rig->allocator;
    rpb_collider_desc collider;
    if (!part->mesh || rpb_world_get(a->world, a->id, part->part, &collider) != RPB_OK)
        return RPB_OK;
    float *weights = rpb_allocate(allocator, part->mesh->morph_count, sizeof *weights);
    if (!weights) return RPB_ERROR_OUT_OF_MEMORY;
    rpb_shape *morphed = NULL;
    rpb_status status = rpb_rig_sample_weights(a->rig, part, a->playbacks, a->count, weights)
                            ? refit_part(a->rig, part, weights, &morphed)
                            : RPB_OK;
    rpb_release(allocator, weights, part->mesh->morph_count, sizeof *weights);
    if (status != RPB_OK) return status;
    *old = rpb_shape_retain(collider.shape);
    status = rpb_world_set_shape(a->world, a->id, part->part, morphed ? morphed : part->shape);
    rpb_shape_release(morphed);
    return status;
}

// To put a shape back needs no memory, since what that writes has just been written.
static rpb_status morph_and_pose(const animation *a)
{
    const rpb_rig *rig = a->rig;
    rpb_shape **old = rpb_allocate(&rig->allocator, rig->part_count, sizeof(rpb_shape *));
    if (!old) return RPB_ERROR_OUT_OF_MEMORY;
    rpb_status status = RPB_OK;
    for (size_t i = 0; i < rig->part_count; i++) {
        old[i] = NULL;
        if (status == RPB_OK) status = morph_part(a, &rig->parts[i], &old[i]);
    }
    if (status == RPB_OK) status = rpb_world_pose(a->world, a->id, a->pose, a->transform, a->flags);
    for (size_t i = 0; i < rig->part_count; i++) {
        if (status != RPB_OK && old[i])
            (void)rpb_world_set_shape(a->world, a->id, rig->parts[i].part, old[i]);
        rpb_shape_release(old[i]);
    }
    rpb_release(&rig->allocator, old, rig->part_count, sizeof(rpb_shape *));
    return status;
}

rpb_status rpb_rig_animate(const rpb_rig *rig, rpb_world *world, uint64_t id,
                           const rpb_playback *playbacks, size_t count,
                           const rpb_transform *transform, uint32_t flags)
{
    if (!rig) return RPB_ERROR_NULL;
    rpb_joint *joints = rpb_allocate(&rig->allocator, rig->info.joint_count, sizeof *joints);
    rpb_pose *pose = NULL;
    rpb_status status =
        joints ? rpb_rig_sample(rig, playbacks, count, joints) : RPB_ERROR_OUT_OF_MEMORY;
    if (status == RPB_OK) status = rpb_rig_pose(rig, joints, &pose);
    rpb_release(&rig->allocator, joints, rig->info.joint_count, sizeof *joints);
    if (status == RPB_OK)
        status =
            morph_and_pose(&(animation){rig, world, id, playbacks, count, pose, transform, flags});
    rpb_pose_release(pose);
    return status;
}
