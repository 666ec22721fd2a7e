// Unpacks primitives that Draco compressed.
#include "io/model/gltf/draco.h"

#include <inttypes.h>

static const char extension_name[] = "KHR_draco_mesh_compression";

#ifdef RPB_HAS_DRACO
// Makes an accessor of `count` elements of 32-bit components, for the caller to fill.
static rpb_status make_accessor(rpb_gltf *gltf, rpb_gltf_primitive *primitive, size_t count,
                                rpb_accessor *accessor, char **block)
{
    rpb_reader *reader = gltf->reader;
    accessor->count = count;
    accessor->stride = accessor->width * sizeof(uint32_t);
    RPB_TRY(rpb_reader_count_bytes(reader, (uint64_t)count * accessor->stride));
    RPB_APPEND(reader, primitive->unpacked, (rpb_bytes){0});
    rpb_bytes *bytes = &primitive->unpacked.items[primitive->unpacked.count - 1];
    RPB_TRY(rpb_bytes_allocate(reader, count * accessor->stride, bytes));
    accessor->data = *block = bytes->block;
    return RPB_OK;
}

static rpb_status decode(rpb_gltf *gltf, rpb_bytes packed, rpb_draco_mesh *mesh)
{
    rpb_reader *reader = gltf->reader;
    rpb_status status = rpb_draco_decode(packed.data, packed.size, mesh);
    if (status == RPB_OK) return RPB_OK;
    rpb_draco_release(mesh);
    if (status == RPB_ERROR_OUT_OF_MEMORY) return rpb_fail_memory(reader);
    if (status == RPB_ERROR_LIMIT)
        return rpb_fail(reader, status,
                        "its Draco data unpacks to more than the limit of %" PRIu64 " bytes",
                        reader->options.max_bytes);
    return rpb_fail(reader, status, "its Draco data is broken: %s", mesh->cause);
}

static rpb_status unpack(rpb_gltf *gltf, const json_t *extension, rpb_gltf_primitive *primitive)
{
    uint64_t id, stride;
    rpb_bytes packed;
    rpb_accessor positions, indices = {0};
    RPB_TRY(rpb_gltf_size(gltf, json_object_get(extension, "attributes"), "POSITION", &id));
    RPB_TRY(rpb_gltf_view(gltf, extension, &packed, &stride));
    RPB_TRY(rpb_accessor_describe(gltf, json_object_get(primitive->object, "attributes"),
                                  "POSITION", 3, &positions));
    if (json_object_get(primitive->object, "indices")) {
        RPB_TRY(rpb_accessor_describe(gltf, primitive->object, "indices", 1, &indices));
        RPB_TRY(rpb_builder_check_triangles(gltf->builder, indices.count / 3));
    }

    // Encoders merge and split vertices after exporters have counted them, so this leaves room.
    primitive->draco =
        (rpb_draco_mesh){.most_count = 2 * ((uint64_t)positions.count + indices.count),
                         .most_bytes = rpb_reader_bytes_left(gltf->reader)};
    RPB_TRY(decode(gltf, packed, &primitive->draco));
    primitive->mode = RPB_MODE_TRIANGLES; // Draco gives a strip back as a list.
    primitive->indices = (rpb_accessor){.width = 1, .type = RPB_COMPONENT_U32};
    char *block;
    RPB_TRY(make_accessor(gltf, primitive, 3 * primitive->draco.triangle_count, &primitive->indices,
                          &block));
    rpb_draco_copy_indices(&primitive->draco, block);
    return RPB_OK;
}

static rpb_status unpack_attribute(rpb_gltf *gltf, rpb_gltf_primitive *primitive, const json_t *ids,
                                   const char *name, rpb_accessor *accessor)
{
    uint64_t id;
    char *block;
    bool is_integer;
    RPB_TRY(rpb_gltf_size(gltf, ids, name, &id));
    RPB_TRY(make_accessor(gltf, primitive, primitive->draco.vertex_count, accessor, &block));
    if (!rpb_draco_copy_attribute(&primitive->draco, (uint32_t)id, accessor->width, block,
                                  &is_integer))
        return rpb_fail_format(gltf->reader, "its Draco data is broken: a vertex has no %s", name);
    accessor->type = RPB_COMPONENT_FLOAT;
    if (!is_integer) accessor->full_scale = 0;
    return RPB_OK;
}
#else
static rpb_status unpack(rpb_gltf *gltf, const json_t *extension, rpb_gltf_primitive *primitive)
{
    (void)extension;
    (void)primitive;
    return rpb_fail(gltf->reader, RPB_ERROR_UNSUPPORTED,
                    "%s needs the Draco library, and rayprobe was built without it",
                    extension_name);
}
#endif

static bool has_plain_positions(const rpb_gltf *gltf, const json_t *primitive)
{
    const json_t *attributes = json_object_get(primitive, "attributes");
    return json_object_get(
        rpb_gltf_item(json_object_get(gltf->root, "accessors"), attributes, "POSITION"),
        "bufferView");
}

rpb_status rpb_primitive_unpack(rpb_gltf *gltf, rpb_gltf_primitive *primitive)
{
    const json_t *extension = rpb_gltf_extension(primitive->object, extension_name);
    if (!extension) return RPB_OK;
    rpb_place place = gltf->reader->place;
    rpb_status status = unpack(gltf, extension, primitive);
    if (!rpb_gltf_may_fall_back(gltf, extension_name, status) ||
        !has_plain_positions(gltf, primitive->object))
        return status;
    gltf->reader->place = place;
    return RPB_OK;
}

rpb_status rpb_primitive_open(rpb_gltf *gltf, rpb_gltf_primitive *primitive, const char *name,
                              size_t width, rpb_accessor *accessor)
{
    const json_t *attributes = json_object_get(primitive->object, "attributes");
    const json_t *ids =
        json_object_get(rpb_gltf_extension(primitive->object, extension_name), "attributes");
    *accessor = (rpb_accessor){0};
    if (!primitive->draco.decoded || !json_object_get(ids, name))
        return rpb_accessor_open(gltf, attributes, name, width, accessor);
    RPB_TRY(rpb_accessor_describe(gltf, attributes, name, width, accessor));
#ifdef RPB_HAS_DRACO
    RPB_TRY(unpack_attribute(gltf, primitive, ids, name, accessor));
#endif
    return RPB_OK;
}

void rpb_primitive_release(const rpb_gltf *gltf, rpb_gltf_primitive *primitive)
{
#ifdef RPB_HAS_DRACO
    rpb_draco_release(&primitive->draco);
#endif
    for (size_t i = 0; i < primitive->unpacked.count; i++)
        rpb_bytes_release(gltf->reader, &primitive->unpacked.items[i]);
    RPB_RELEASE(&gltf->reader->allocator, primitive->unpacked);
}
