// Makes a rig from a model: its joints, its clips, and a shape for each mesh.
#include "core/base/blend.h"
#include "core/base/memory.h"
#include "kits/animation/check.h"
#include "kits/animation/hitboxes.h"
#include "kits/animation/rig.h"

static const char *keep_name(rpb_rig *rig, const char *name)
{
    return name ? rpb_rig_keep(rig, name, strlen(name) + 1, 1) : "";
}

// A node that was given as a matrix is split. Returns what that leaves over.
static rpb_transform find_rest(const rpb_model_node *node, rpb_joint *rest)
{
    *rest = (rpb_joint){node->position, node->rotation, node->scale};
    rpb_transform stretch = rpb_transform_from(node->position, node->rotation, node->scale);
    if (rpb_transforms_equal(&stretch, &node->transform)) return rpb_identity();

    rest->rotation = rpb_transform_split(&node->transform, &stretch);
    rest->position = stretch.position;
    rest->scale = (rpb_vec3){stretch.x.x, stretch.y.y, stretch.z.z};
    stretch.position = (rpb_vec3){0, 0, 0};
    rpb_dvec above = {stretch.y.x, stretch.z.x, stretch.z.y};
    rpb_dvec below = {stretch.x.y, stretch.x.z, stretch.y.z};
    double skew = rpb_max(rpb_largest(above), rpb_largest(below));
    if (skew <= 0x1p-20 * rpb_largest(rpb_widen(rest->scale))) return rpb_identity();
    rest->scale = (rpb_vec3){1, 1, 1};
    return stretch;
}

static rpb_status take_joints(rpb_rig *rig, const rpb_model *model)
{
    size_t count = model->node_count;
    const char **names = rpb_rig_keep(rig, NULL, count, sizeof *names);
    uint32_t *parents = rpb_rig_keep(rig, NULL, count, sizeof *parents);
    rpb_joint *rest = rpb_rig_keep(rig, NULL, count, sizeof *rest);
    rpb_transform *shears = rpb_rig_keep(rig, NULL, count, sizeof *shears);
    for (size_t i = 0; i < count && !rig->is_starved; i++) {
        const rpb_model_node *node = &model->nodes[i];
        rpb_status status =
            rpb_transform_is_finite(&node->transform) ? RPB_OK : RPB_ERROR_NOT_FINITE;
        if (status != RPB_OK) return status;
        names[i] = keep_name(rig, node->name);
        parents[i] = node->parent;
        shears[i] = find_rest(node, &rest[i]);
        if (!rpb_is_translation(&shears[i])) rig->shears = shears;
    }
    rig->info = (rpb_rig_info){
        .joint_count = count, .joint_names = names, .parents = parents, .rest = rest};
    return rig->is_starved ? RPB_ERROR_OUT_OF_MEMORY : rpb_rig_pose(rig, rest, &rig->rest);
}

static const rpb_model_channel *keep_channels(rpb_rig *rig, const rpb_model *model,
                                              const rpb_model_channel *channels, size_t count)
{
    rpb_model_channel *kept = rpb_rig_keep(rig, channels, count, sizeof *kept);
    for (size_t i = 0; kept && i < count; i++) {
        const rpb_model_channel *given = &channels[i];
        bool shares_times =
            i > 0 && given->key_count == given[-1].key_count &&
            memcmp(given->times, given[-1].times, given->key_count * sizeof(float)) == 0;
        kept[i].times = shares_times
                            ? kept[i - 1].times
                            : rpb_rig_keep(rig, given->times, given->key_count, sizeof(float));
        kept[i].values =
            rpb_rig_keep(rig, given->values, rpb_channel_value_count(model, given), sizeof(float));
    }
    return kept;
}

static void take_clips(rpb_rig *rig, const rpb_model *model)
{
    rpb_model_clip *clips = rpb_rig_keep(rig, model->clips, model->clip_count, sizeof *clips);
    for (rpb_model_clip *clip = clips; clips && clip < clips + model->clip_count; clip++) {
        clip->name = keep_name(rig, clip->name);
        clip->channels = keep_channels(rig, model, clip->channels, clip->channel_count);
        clip->morph_channels =
            keep_channels(rig, model, clip->morph_channels, clip->morph_channel_count);
    }
    rig->info.clips = clips;
    rig->info.clip_count = model->clip_count;
}

static bool is_morphed(const rpb_model *model, uint32_t node)
{
    for (size_t i = 0; i < model->clip_count; i++)
        for (size_t k = 0; k < model->clips[i].morph_channel_count; k++)
            if (model->clips[i].morph_channels[k].node == node) return true;
    return false;
}

static const rpb_model_mesh *keep_morphs(rpb_rig *rig, const rpb_model_mesh *mesh)
{
    rpb_model_mesh kept = {
        .vertices = rpb_rig_keep(rig, mesh->vertices, mesh->vertex_count, sizeof(rpb_vec3)),
        .vertex_count = mesh->vertex_count,
        .indices = rpb_rig_keep(rig, mesh->indices, mesh->triangle_count, 3 * sizeof(uint32_t)),
        .triangle_count = mesh->triangle_count,
        .morph_offsets = rpb_rig_keep(rig, mesh->morph_offsets, mesh->vertex_count,
                                      mesh->morph_count * sizeof(rpb_vec3)),
        .morph_weights = rpb_rig_keep(rig, mesh->morph_weights, mesh->morph_count, sizeof(float)),
        .morph_count = mesh->morph_count};
    return rpb_rig_keep(rig, &kept, 1, sizeof kept);
}

// The node still decides which side of a triangle is its front.
static rpb_status make_skin(const rpb_rig *rig, const rpb_model *model, rpb_rig_part *part)
{
    const rpb_model_node *node = &model->nodes[part->joint];
    const rpb_model_mesh *mesh = &model->meshes[node->mesh];
    rpb_transform place = rpb_identity();
    (void)rpb_pose_get_joint(rig->rest, part->joint, &place);
    rpb_dmat m = rpb_linear_part(&place);
    rpb_skin_desc desc = {.mesh = rpb_rig_mesh_desc(rig, mesh),
                          .influences = mesh->influences,
                          .influences_per_vertex = mesh->influences_per_vertex,
                          .joints = node->skin->joints,
                          .joint_count = node->skin->joint_count,
                          .node = part->joint,
                          .is_mirrored = rpb_dot(m.x, rpb_cross(m.y, m.z)) < 0};
    rpb_shape *bound;
    rpb_status status = rpb_shape_skin(&desc, &bound);
    if (status == RPB_OK) status = rpb_skin_pose(bound, rig->rest, &part->shape);
    rpb_shape_release(bound);
    return status;
}

// `rigid` has a shape for each mesh that an earlier part has made one for.
static rpb_status make_part(rpb_rig *rig, const rpb_model *model, rpb_shape **rigid,
                            rpb_rig_part *part)
{
    const rpb_model_node *node = &model->nodes[part->joint];
    const rpb_model_mesh *mesh = &model->meshes[node->mesh];
    if (mesh->triangle_count > 0 && !mesh->indices) return RPB_ERROR_NULL;
    if (mesh->morph_count > 0 && (!mesh->morph_offsets || !mesh->morph_weights))
        return RPB_ERROR_NULL;
    if (mesh->morph_count > 0 && is_morphed(model, part->joint))
        part->mesh = keep_morphs(rig, mesh);
    part->is_skin = node->skin && mesh->influences;
    if (part->is_skin) return make_skin(rig, model, part);
    rpb_mesh_desc desc = rpb_rig_mesh_desc(rig, mesh);
    rpb_status status = rigid[node->mesh] ? RPB_OK : rpb_shape_mesh(&desc, &rigid[node->mesh]);
    return status == RPB_OK ? rpb_shape_attach(rigid[node->mesh], part->joint, NULL, &part->shape)
                            : status;
}

static rpb_status take_parts(rpb_rig *rig, const rpb_model *model)
{
    rpb_shape **rigid = rpb_rig_keep(rig, NULL, model->mesh_count, sizeof(rpb_shape *));
    rig->parts = rpb_rig_keep(rig, NULL, model->node_count, sizeof *rig->parts);
    if (rig->is_starved) return RPB_ERROR_OUT_OF_MEMORY;
    rpb_status status = RPB_OK;
    for (uint32_t i = 0; i < model->node_count && status == RPB_OK; i++) {
        if (model->nodes[i].mesh == RPB_MODEL_NONE) continue;
        rpb_rig_part *part = &rig->parts[rig->part_count++];
        *part = (rpb_rig_part){.joint = i, .part = model->nodes[i].part};
        status = part->part < INT32_MAX ? make_part(rig, model, rigid, part) : RPB_ERROR_ARGUMENT;
        if (part->part >= rig->carrier_part) rig->carrier_part = part->part + 1;
    }
    for (size_t i = 0; i < model->mesh_count; i++)
        rpb_shape_release(rigid[i]);
    if (status != RPB_OK) return status;
    return rpb_shape_skin(&(rpb_skin_desc){.mesh.allocator = &rig->allocator}, &rig->carrier);
}

static rpb_status fill(rpb_rig *rig, const rpb_model *model, float least_hitbox_area)
{
    if (model->node_count > RPB_MAX_JOINTS) return RPB_ERROR_LIMIT;
    if (!rpb_nodes_are_valid(model) || !rpb_clips_are_valid(model) ||
        !(least_hitbox_area >= 0 && least_hitbox_area <= 1))
        return RPB_ERROR_ARGUMENT;
    rpb_status status = take_joints(rig, model);
    if (status == RPB_OK) take_clips(rig, model);
    if (status == RPB_OK) status = take_parts(rig, model);
    if (status == RPB_OK)
        status = rpb_fit_hitboxes(rig, model, least_hitbox_area > 0 ? least_hitbox_area : 0.01);
    rig->info.free_part = rig->carrier_part + 1 + (uint32_t)rig->info.hitbox_count;
    return rig->is_starved ? RPB_ERROR_OUT_OF_MEMORY : status;
}

rpb_status rpb_rig_create(const rpb_model *model, const rpb_rig_options *options, rpb_rig **rig)
{
    if (rig) *rig = NULL;
    if (!model || !rig) return RPB_ERROR_NULL;
    rpb_allocator allocator;
    rpb_status status = rpb_allocator_choose(options ? options->allocator : NULL, &allocator);
    if (status != RPB_OK) return status;
    rpb_rig *made = rpb_allocate(&allocator, 1, sizeof *made);
    if (!made) return RPB_ERROR_OUT_OF_MEMORY;
    *made = (rpb_rig){.allocator = allocator};
    status = fill(made, model, options ? options->least_hitbox_area : 0);
    if (status == RPB_OK) {
        *rig = made;
    } else {
        rpb_rig_destroy(made);
    }
    return status;
}

void rpb_rig_destroy(rpb_rig *rig)
{
    if (!rig) return;
    for (size_t i = 0; i < rig->part_count; i++)
        rpb_shape_release(rig->parts[i].shape);
    for (size_t i = 0; i < rig->info.hitbox_count; i++)
        rpb_shape_release(rig->hitbox_shapes[i]);
    rpb_shape_release(rig->carrier);
    rpb_pose_release(rig->rest);
    rpb_rig_release_blocks(rig);
    rpb_allocator allocator = rig->allocator;
    rpb_release(&allocator, rig, 1, sizeof *rig);
}
