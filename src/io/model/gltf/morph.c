// Reads glTF morph targets.
#include "io/model/gltf/morph.h"

#include "core/base/vector.h"

rpb_status rpb_gltf_find_morphed(rpb_gltf *gltf)
{
    size_t node_count = rpb_gltf_count(gltf, RPB_GLTF_NODE);
    for (size_t i = 0; i < node_count; i++)
        RPB_APPEND(gltf->reader, gltf->morphed, false);
    if (gltf->reader->skips_morph_channels) return RPB_OK;
    const json_t *nodes = json_object_get(gltf->root, "nodes");
    const json_t *animations = json_object_get(gltf->root, "animations");
    for (size_t i = 0; i < json_array_size(animations); i++) {
        const json_t *channels = json_object_get(json_array_get(animations, i), "channels");
        for (size_t c = 0; c < json_array_size(channels); c++) {
            const json_t *target = json_object_get(json_array_get(channels, c), "target");
            const json_t *node = rpb_gltf_item(nodes, target, "node");
            if (node && strcmp(rpb_gltf_string(target, "path"), "weights") == 0 &&
                !rpb_gltf_extension(node, "EXT_mesh_gpu_instancing"))
                gltf->morphed.items[(size_t)json_number_value(json_object_get(target, "node"))] =
                    true;
        }
    }
    return RPB_OK;
}

rpb_status rpb_gltf_add_morph_weights(rpb_gltf *gltf, const rpb_gltf_form *form,
                                      const json_t *primitives)
{
    size_t *count = &gltf->builder->mesh.morph_count;
    for (size_t i = 0; form->is_morphed && i < json_array_size(primitives); i++) {
        const json_t *targets = json_object_get(json_array_get(primitives, i), "targets");
        for (; *count < json_array_size(targets); ++*count)
            RPB_APPEND(gltf->reader, gltf->builder->storage.morph_weights,
                       rpb_saturate(rpb_gltf_morph_weight(form, *count)));
    }
    return RPB_OK;
}

// Leaves `offsets` with no width if the target moves no position.
static rpb_status open_target(rpb_gltf *gltf, const rpb_gltf_primitive *primitive, size_t index,
                              rpb_accessor *offsets)
{
    const json_t *target = json_array_get(json_object_get(primitive->object, "targets"), index);
    *offsets = (rpb_accessor){0};
    if (!json_object_get(target, "POSITION")) return RPB_OK;
    RPB_TRY(rpb_accessor_open(gltf, target, "POSITION", 3, offsets));
    if (offsets->count == primitive->positions.count) return RPB_OK;
    return rpb_fail_format(gltf->reader, "morph target %zu has the wrong count", index);
}

// A broken target that has no weight at rest spoils only the clips, so it is left out.
static rpb_status keep_target(rpb_gltf *gltf, const rpb_gltf_primitive *primitive, size_t index,
                              rpb_vec3 *kept)
{
    rpb_accessor offsets;
    rpb_attempt attempt;
    rpb_attempt_start(gltf->reader, &attempt);
    rpb_status status = open_target(gltf, primitive, index, &offsets);
    RPB_TRY(rpb_attempt_finish(gltf->reader, &attempt, status, "morph target", index));
    for (size_t i = 0; status == RPB_OK && offsets.width && i < primitive->count; i++) {
        rpb_vec3 offset = rpb_primitive_vector(primitive, &offsets, i);
        if (rpb_vec3_is_finite(offset)) kept[i * gltf->builder->mesh.morph_count + index] = offset;
    }
    return RPB_OK;
}

static rpb_status keep_targets(rpb_gltf *gltf, const rpb_gltf_primitive *primitive)
{
    rpb_model_storage *storage = &gltf->builder->storage;
    uint64_t count = (uint64_t)primitive->count * gltf->builder->mesh.morph_count;
    RPB_TRY(rpb_reader_count_cost(gltf->reader, count * sizeof(rpb_vec3)));
    RPB_RESERVE(gltf->reader, storage->morph_offsets, (size_t)count);
    rpb_vec3 *kept = storage->morph_offsets.items + storage->morph_offsets.count;
    memset(kept, 0, (size_t)count * sizeof *kept);
    storage->morph_offsets.count += (size_t)count;
    for (size_t t = 0; t < gltf->builder->mesh.morph_count; t++)
        RPB_TRY(keep_target(gltf, primitive, t, kept));
    return RPB_OK;
}

rpb_status rpb_primitive_morph(rpb_gltf *gltf, const rpb_gltf_form *form,
                               const rpb_gltf_primitive *primitive, rpb_vec3 *vertices)
{
    for (size_t t = 0; t < json_array_size(json_object_get(primitive->object, "targets")); t++) {
        double weight = rpb_gltf_morph_weight(form, t);
        rpb_accessor offsets = {0};
        if (weight != 0) RPB_TRY(open_target(gltf, primitive, t, &offsets));
        if (!offsets.width) continue;
        // Counted, so that one target listed many times cannot take unbounded time.
        RPB_TRY(rpb_reader_count_cost(gltf->reader, (uint64_t)primitive->count * sizeof *vertices));
        for (size_t i = 0; i < primitive->count; i++)
            vertices[i] = rpb_narrow(
                rpb_along(rpb_widen(vertices[i]),
                          rpb_widen(rpb_primitive_vector(primitive, &offsets, i)), weight));
    }
    return gltf->builder->mesh.morph_count ? keep_targets(gltf, primitive) : RPB_OK;
}
