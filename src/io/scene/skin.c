// Linear blend skinning, as glTF 2.0's section 3.7.3 defines it.
#include "io/scene/skin.h"

#include "core/base/memory.h"
#include "core/base/weights.h"
#include "io/model/common/origin.h"

typedef struct pose {
    const rpb_model_mesh *mesh;
    const rpb_dtransform *joints; // From the mesh's space to the model's, by each joint,
    const rpb_dtransform *node;   // and for a vertex that has none.
} pose;

static rpb_dvec place_vertex(const pose *posed, const rpb_vec3 *vertices, size_t index)
{
    const rpb_model_mesh *mesh = posed->mesh;
    const rpb_model_influence *influences = mesh->influences + index * mesh->influences_per_vertex;
    rpb_dvec bound = rpb_widen(vertices[index]), sum = {0, 0, 0};
    double total = 0;
    for (size_t i = 0; i < mesh->influences_per_vertex; i++) {
        if (influences[i].weight == 0) continue;
        sum = rpb_along(sum, rpb_dtransform_point(&posed->joints[influences[i].joint], bound),
                        influences[i].weight);
        total += influences[i].weight;
    }
    // Float weights miss 1 by enough to move a far vertex.
    return total > 0 ? rpb_divide(sum, total) : rpb_dtransform_point(posed->node, bound);
}

// The node still decides which side of a triangle is its front, so the frame mirrors if that does.
static rpb_dtransform place_vertices(const pose *posed, rpb_vec3 *vertices)
{
    size_t count = posed->mesh->vertex_count;
    rpb_samples samples = {0};
    for (size_t i = 0; i < count; i += rpb_sample_step(count))
        rpb_samples_add(&samples, place_vertex(posed, vertices, i));
    rpb_dtransform frame = rpb_dtranslation(rpb_samples_origin(&samples));
    if (rpb_dtransform_determinant(posed->node) < 0) frame.x.x = -1;
    for (size_t i = 0; i < count; i++) {
        rpb_dvec local = rpb_sub(place_vertex(posed, vertices, i), frame.position);
        local.x *= frame.x.x;
        vertices[i] = rpb_narrow(local);
    }
    return frame;
}

rpb_status rpb_pose_skin(const rpb_reader *reader, const rpb_model *model, size_t node,
                         const rpb_dtransform *places, rpb_vec3 *vertices, rpb_dtransform *frame)
{
    const rpb_model_skin *skin = model->nodes[node].skin;
    rpb_dtransform *joints = rpb_allocate(&reader->allocator, skin->joint_count, sizeof *joints);
    if (!joints) return rpb_fail_memory(reader);
    for (size_t i = 0; i < skin->joint_count; i++) {
        rpb_dtransform inverse_bind = rpb_dtransform_widen(&skin->joints[i].inverse_bind);
        joints[i] = rpb_dtransform_multiply(&places[skin->joints[i].node], &inverse_bind);
    }
    *frame = place_vertices(&(pose){&model->meshes[model->nodes[node].mesh], joints, &places[node]},
                            vertices);
    rpb_release(&reader->allocator, joints, skin->joint_count, sizeof *joints);
    return RPB_OK;
}

rpb_status rpb_scene_keep_skin(const rpb_reader *reader, const rpb_model *model, size_t node,
                               rpb_scene *scene, size_t *number)
{
    const rpb_model_skin *skin = model->nodes[node].skin;
    const rpb_model_mesh *mesh = &model->meshes[model->nodes[node].mesh];
    rpb_scene_skin kept = {scene->skin_indices.count, scene->influences.count,
                           scene->joint_names.count, mesh->triangle_count,
                           mesh->influences_per_vertex};
    for (size_t i = 0; i < 3 * mesh->triangle_count; i++)
        RPB_APPEND(reader, scene->skin_indices, mesh->indices[i]);
    for (size_t i = 0; i < mesh->vertex_count * mesh->influences_per_vertex; i++)
        RPB_APPEND(reader, scene->influences, mesh->influences[i]);
    for (size_t i = 0; i < skin->joint_count; i++)
        RPB_APPEND(reader, scene->joint_names, model->nodes[skin->joints[i].node].name);
    RPB_APPEND(reader, scene->skins, kept);
    *number = scene->skins.count;
    return RPB_OK;
}

const char *rpb_scene_joint(const rpb_scene *scene, const rpb_hit *hit)
{
    const rpb_scene_entry *entry =
        scene && scene->is_posed && hit ? rpb_scene_find(scene, hit->id, hit->part) : NULL;
    const rpb_scene_skin *skin = entry && entry->skin ? &scene->skins.items[entry->skin - 1] : NULL;
    if (!skin || hit->triangle >= skin->triangle_count) return NULL;
    const uint32_t *corners =
        scene->skin_indices.items + skin->first_index + 3 * (size_t)hit->triangle;
    uint32_t joint = rpb_heaviest_joint(scene->influences.items + skin->first_influence,
                                        skin->influences_per_vertex, corners, hit->u, hit->v);
    return joint == RPB_MODEL_NONE ? NULL : scene->joint_names.items[skin->first_name + joint];
}
