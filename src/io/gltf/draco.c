// Unpacks primitives that Draco compressed.
#include "io/gltf/primitive.h"

#ifdef RPB_HAS_DRACO
#include "io/gltf/draco_shim.h"

#include <inttypes.h>

enum { TRIPLE_SIZE = 12 }; // Of a vertex, and of a triangle.

static rpb_status copy_out(rpb_gltf *gltf, const rpb_draco_mesh *mesh, rpb_primitive *primitive)
{
    rpb_reader *reader = gltf->reader;
    uint64_t size = ((uint64_t)mesh->vertex_count + mesh->triangle_count) * TRIPLE_SIZE;
    RPB_TRY(rpb_reader_count_bytes(reader, size));
    RPB_TRY(rpb_bytes_allocate(reader, (size_t)size, &primitive->unpacked));
    char *vertices = primitive->unpacked.block;
    char *indices = vertices + mesh->vertex_count * TRIPLE_SIZE;
    if (!rpb_draco_copy(mesh, vertices, indices))
        return rpb_fail_format(reader, "its Draco data is broken: a vertex has no position");

    float full_scale = mesh->has_integer_positions ? primitive->positions.full_scale : 0;
    primitive->mode = RPB_MODE_TRIANGLES; // Draco gives a strip back as a list.
    primitive->positions = (rpb_accessor){.data = vertices,
                                          .count = mesh->vertex_count,
                                          .stride = TRIPLE_SIZE,
                                          .width = 3,
                                          .type = RPB_COMPONENT_FLOAT,
                                          .full_scale = full_scale};
    primitive->indices = (rpb_accessor){.data = indices,
                                        .count = mesh->triangle_count * 3,
                                        .stride = sizeof(uint32_t),
                                        .width = 1,
                                        .type = RPB_COMPONENT_U32};
    return RPB_OK;
}

static rpb_status unpack(rpb_gltf *gltf, const json_t *extension, rpb_primitive *primitive)
{
    const json_t *ids = json_object_get(extension, "attributes");
    uint64_t id, stride;
    rpb_bytes packed;
    RPB_TRY(rpb_gltf_size(gltf, ids, "POSITION", &id));
    RPB_TRY(rpb_gltf_view(gltf, extension, &packed, &stride));
    RPB_TRY(rpb_accessor_describe(gltf, json_object_get(primitive->object, "attributes"),
                                  "POSITION", 3, &primitive->positions));
    if (json_object_get(primitive->object, "indices")) {
        RPB_TRY(rpb_accessor_describe(gltf, primitive->object, "indices", 1, &primitive->indices));
        RPB_TRY(rpb_builder_check_triangles(gltf->builder, primitive->indices.count / 3));
    }

    // Encoders merge and split vertices after exporters have counted them, so this leaves room.
    uint64_t declared = (uint64_t)primitive->positions.count + primitive->indices.count;
    rpb_draco_mesh mesh = {.attribute = (uint32_t)id,
                           .most_count = 2 * declared,
                           .most_bytes = rpb_reader_bytes_left(gltf->reader)};
    rpb_status status = rpb_draco_decode(packed.data, packed.size, &mesh);
    if (status == RPB_OK)
        status = copy_out(gltf, &mesh, primitive);
    else if (status == RPB_ERROR_OUT_OF_MEMORY)
        status = rpb_fail_memory(gltf->reader);
    else if (status == RPB_ERROR_LIMIT)
        rpb_report(gltf->reader,
                   "its Draco data unpacks to more than the limit of %" PRIu64 " bytes",
                   gltf->reader->options.max_bytes);
    else
        rpb_report(gltf->reader, "its Draco data is broken: %s", mesh.cause);
    rpb_draco_release(&mesh);
    return status;
}
#endif

rpb_status rpb_primitive_unpack(rpb_gltf *gltf, rpb_primitive *primitive)
{
    const char *name = "KHR_draco_mesh_compression";
    const json_t *extension = rpb_gltf_extension(primitive->object, name);
    if (!extension) return RPB_OK;
#ifdef RPB_HAS_DRACO
    return unpack(gltf, extension, primitive);
#else
    // A file may hold the primitive uncompressed too.
    const json_t *accessor;
    rpb_place place = gltf->reader->place;
    RPB_TRY(rpb_gltf_follow(gltf, json_object_get(primitive->object, "attributes"), "POSITION",
                            RPB_GLTF_ACCESSOR, NULL, &accessor));
    gltf->reader->place = place;
    if (json_object_get(accessor, "bufferView")) return RPB_OK;
    return rpb_fail(gltf->reader, RPB_ERROR_UNSUPPORTED,
                    "%s needs the Draco library, and rayprobe was built without it", name);
#endif
}
