// Reads glTF skins, and the joints and weights of vertices.
#include "io/model/gltf/skin.h"

#include "core/base/vector.h"
#include "io/model/gltf/draco.h"

#include <inttypes.h>

const struct rpb_influence_name rpb_influence_names[RPB_MOST_INFLUENCE_SETS] = {
    {"JOINTS_0", "WEIGHTS_0"}, {"JOINTS_1", "WEIGHTS_1"}, {"JOINTS_2", "WEIGHTS_2"},
    {"JOINTS_3", "WEIGHTS_3"}, {"JOINTS_4", "WEIGHTS_4"}, {"JOINTS_5", "WEIGHTS_5"},
    {"JOINTS_6", "WEIGHTS_6"}, {"JOINTS_7", "WEIGHTS_7"}};

size_t rpb_count_influence_sets(const json_t *primitive)
{
    const json_t *attributes = json_object_get(primitive, "attributes");
    size_t sets = 0;
    while (sets < RPB_MOST_INFLUENCE_SETS &&
           json_object_get(attributes, rpb_influence_names[sets].joints) &&
           json_object_get(attributes, rpb_influence_names[sets].weights))
        sets++;
    return sets;
}

// Fills four of every `stride` influences. A joint with no weight may be any number, and becomes 0.
static rpb_status read_set(rpb_gltf *gltf, rpb_gltf_primitive *primitive, size_t set, size_t stride,
                           rpb_model_influence *influences)
{
    const struct rpb_influence_name *names = &rpb_influence_names[set];
    rpb_accessor joints, weights;
    RPB_TRY(rpb_primitive_open(gltf, primitive, names->joints, RPB_INFLUENCES_A_SET, &joints));
    RPB_TRY(rpb_primitive_open(gltf, primitive, names->weights, RPB_INFLUENCES_A_SET, &weights));
    if (joints.count < primitive->positions.count || weights.count < primitive->positions.count)
        return rpb_fail_format(gltf->reader, "%s or %s has too few elements", names->joints,
                               names->weights);
    joints.full_scale = 0;
    for (size_t i = 0; i < primitive->count; i++, influences += stride) {
        float joint[RPB_INFLUENCES_A_SET], weight[RPB_INFLUENCES_A_SET];
        size_t element = rpb_primitive_element(primitive, i);
        rpb_accessor_floats(&joints, element, joint);
        rpb_accessor_floats(&weights, element, weight);
        for (size_t k = 0; k < RPB_INFLUENCES_A_SET; k++) {
            // Exporters that divide by a sum of 0 leave NaN, which is no weight either.
            if (!(weight[k] > 0)) continue;
            if (isinf(weight[k]) || !(joint[k] >= 0 && joint[k] < 0x1p24f))
                return rpb_fail_format(gltf->reader, "vertex %zu has a bad joint or weight",
                                       element);
            influences[k] = (rpb_model_influence){(uint32_t)joint[k], weight[k]};
        }
    }
    return RPB_OK;
}

// Quantised weights seldom add up to 1. A vertex with none goes with the first joint, as in
// three.js.
static void normalize(rpb_model_influence *influences, size_t count, uint32_t *joints_needed)
{
    double sum = 0;
    for (size_t k = 0; k < count; k++)
        sum += influences[k].weight;
    if (sum == 0) sum = influences[0].weight = 1;
    for (size_t k = 0; k < count; k++) {
        influences[k].weight = (float)(influences[k].weight / sum);
        if (influences[k].joint >= *joints_needed) *joints_needed = influences[k].joint + 1;
    }
}

rpb_status rpb_primitive_add_influences(rpb_gltf *gltf, rpb_gltf_primitive *primitive,
                                        rpb_gltf_geometry *geometry)
{
    rpb_model_storage *storage = &gltf->builder->storage;
    size_t stride = gltf->builder->mesh.influences_per_vertex;
    uint64_t count = (uint64_t)primitive->count * stride;
    RPB_TRY(rpb_reader_count_cost(gltf->reader, count * sizeof(rpb_model_influence)));
    RPB_RESERVE(gltf->reader, storage->influences, (size_t)count);
    rpb_model_influence *influences = storage->influences.items + storage->influences.count;
    memset(influences, 0, (size_t)count * sizeof *influences);
    storage->influences.count += (size_t)count;

    size_t sets = rpb_count_influence_sets(primitive->object);
    for (size_t set = 0; set < sets; set++)
        RPB_TRY(read_set(gltf, primitive, set, stride, influences + RPB_INFLUENCES_A_SET * set));
    for (size_t i = 0; i < primitive->count && sets > 0; i++)
        normalize(influences + i * stride, stride, &geometry->joints_needed);
    return RPB_OK;
}

// A joint that is scaled to nothing has no inverse, and exporters write NaN for it.
static rpb_transform read_inverse_bind(rpb_reader *reader, const rpb_accessor *matrices,
                                       size_t joint)
{
    if (!matrices->width) return rpb_identity();
    float m[16];
    rpb_accessor_floats(matrices, joint, m);
    rpb_transform bind = {
        {m[0], m[1], m[2]}, {m[4], m[5], m[6]}, {m[8], m[9], m[10]}, {m[12], m[13], m[14]}};
    if (rpb_transform_is_finite(&bind)) return bind;
    rpb_warn(reader, "inverse bind matrix %zu is not finite, and is left out", joint);
    return rpb_identity();
}

static rpb_status read_skin(rpb_gltf *gltf, const json_t *object)
{
    rpb_model_storage *storage = &gltf->builder->storage;
    const json_t *joints;
    RPB_TRY(rpb_gltf_array(gltf, object, "joints", &joints));
    rpb_model_skin skin = {.joint_count = json_array_size(joints)};
    rpb_accessor matrices = {0};
    if (json_object_get(object, "inverseBindMatrices"))
        RPB_TRY(rpb_accessor_open(gltf, object, "inverseBindMatrices", 16, &matrices));
    if (matrices.width && matrices.count < skin.joint_count)
        return rpb_fail_format(gltf->reader, "it has %zu inverse bind matrices for %zu joints",
                               matrices.count, skin.joint_count);

    for (size_t i = 0; i < skin.joint_count; i++) {
        rpb_model_joint joint = {.inverse_bind = read_inverse_bind(gltf->reader, &matrices, i)};
        RPB_TRY(
            rpb_gltf_index(gltf, json_array_get(joints, i), "joints", RPB_GLTF_NODE, &joint.node));
        RPB_APPEND(gltf->reader, storage->joints, joint);
    }
    RPB_TRY(rpb_builder_keep_name(gltf->builder, rpb_gltf_name(object), &skin.name));
    RPB_RESERVE(gltf->reader, storage->skins, gltf->skins.count - storage->skins.count);
    storage->skins.items[storage->skins.count++] = skin;
    return RPB_OK;
}

rpb_status rpb_gltf_add_skin(rpb_gltf *gltf, const json_t *node, uint32_t joints_needed,
                             const rpb_model_skin **skin)
{
    const rpb_model_storage *storage = &gltf->builder->storage;
    rpb_place place = gltf->reader->place;
    uint32_t index;
    const json_t *object;
    RPB_TRY(rpb_gltf_follow(gltf, node, "skin", RPB_GLTF_SKIN, &index, &object));
    if (gltf->skins.items[index] == RPB_MODEL_NONE) {
        gltf->skins.items[index] = (uint32_t)storage->skins.count;
        RPB_TRY(read_skin(gltf, object));
    }
    gltf->reader->place = place;
    *skin = &storage->skins.items[gltf->skins.items[index]];
    if (joints_needed <= (*skin)->joint_count) return RPB_OK;
    return rpb_fail(gltf->reader, RPB_ERROR_INDEX,
                    "its mesh names joint %" PRIu32 ", but its skin has only %zu",
                    joints_needed - 1, (*skin)->joint_count);
}
