// Reads a glTF primitive's triangles and vertices.
#include "core/base/vector.h"
#include "io/model/gltf/draco.h"
#include "io/model/gltf/morph.h"
#include "io/model/gltf/skin.h"

#include <inttypes.h>

// Which of a primitive's indices is this corner of this triangle.
static size_t position_of_corner(uint64_t mode, size_t triangle, size_t corner)
{
    if (mode == RPB_MODE_TRIANGLES) return 3 * triangle + corner;
    if (mode == RPB_MODE_FAN) return corner == 2 ? 0 : triangle + 1 + corner;
    return triangle + (triangle % 2 && corner ? 3 - corner : corner);
}

static rpb_status count_triangles(const rpb_gltf *gltf, const rpb_gltf_primitive *primitive,
                                  size_t *triangles)
{
    size_t count = primitive->indices.width ? primitive->indices.count : primitive->positions.count;
    bool is_list = primitive->mode == RPB_MODE_TRIANGLES;
    if (is_list && count % 3)
        return rpb_fail_format(gltf->reader, "%zu corners do not make whole triangles", count);
    *triangles = is_list ? count / 3 : count < 3 ? 0 : count - 2;
    return RPB_OK;
}

// Appends the triangles with the accessor's indices, for add_vertices to change.
static rpb_status add_corners(rpb_gltf *gltf, rpb_gltf_primitive *primitive, size_t triangles)
{
    rpb_model_storage *storage = &gltf->builder->storage;
    RPB_TRY(rpb_builder_reserve_triangles(gltf->builder, triangles));
    uint32_t *corners = storage->indices.items + storage->indices.count;
    size_t count = triangles * 3, lowest = SIZE_MAX, highest = 0;
    for (size_t i = 0; i < count; i++) {
        size_t index = position_of_corner(primitive->mode, i / 3, i % 3);
        if (primitive->indices.width) index = rpb_accessor_unsigned(&primitive->indices, index);
        if (index < lowest) lowest = index;
        if (index > highest) highest = index;
        corners[i] = (uint32_t)index;
    }
    if (highest >= primitive->positions.count)
        return rpb_fail(gltf->reader, RPB_ERROR_INDEX,
                        "vertex index %zu, but the primitive has only %zu vertices", highest,
                        primitive->positions.count);
    storage->indices.count += count;
    primitive->corners = corners;
    primitive->corner_count = count;
    primitive->by_corner = highest - lowest >= count;
    primitive->first = lowest;
    primitive->count = primitive->by_corner ? count : highest - lowest + 1;
    return RPB_OK;
}

static size_t vertex_of_corner(const rpb_gltf_primitive *primitive, size_t corner)
{
    return primitive->by_corner ? corner : primitive->corners[corner] - primitive->first;
}

// A vertex that is not finite does no harm unless a triangle uses it, and becomes zero.
static rpb_status check_finite(const rpb_reader *reader, const rpb_gltf_primitive *primitive,
                               rpb_vec3 *vertices)
{
    size_t first = 0;
    while (first < primitive->count && rpb_vec3_is_finite(vertices[first]))
        first++;
    if (first == primitive->count) return RPB_OK;
    for (size_t i = 0; i < primitive->corner_count; i++)
        if (!rpb_vec3_is_finite(vertices[vertex_of_corner(primitive, i)]))
            return rpb_fail(reader, RPB_ERROR_NOT_FINITE,
                            "vertex %" PRIu32 " has a coordinate that is not finite",
                            primitive->corners[i]);
    for (size_t i = first; i < primitive->count; i++)
        if (!rpb_vec3_is_finite(vertices[i])) vertices[i] = (rpb_vec3){0, 0, 0};
    return RPB_OK;
}

static rpb_status add_vertices(rpb_gltf *gltf, const rpb_gltf_form *form,
                               rpb_gltf_primitive *primitive)
{
    rpb_builder *builder = gltf->builder;
    RPB_TRY(rpb_builder_reserve_vertices(builder, primitive->count));
    rpb_vec3 *vertices = builder->storage.vertices.items + builder->storage.vertices.count;
    for (size_t i = 0; i < primitive->count; i++)
        vertices[i] = rpb_primitive_vector(primitive, &primitive->positions, i);
    RPB_TRY(rpb_primitive_morph(gltf, form, primitive, vertices));
    RPB_TRY(check_finite(gltf->reader, primitive, vertices));
    if (builder->mesh.influences_per_vertex)
        RPB_TRY(
            rpb_primitive_add_influences(gltf, primitive, &gltf->geometries.items[form->geometry]));

    size_t base = builder->storage.vertices.count - builder->first_vertex;
    for (size_t i = 0; i < primitive->corner_count; i++)
        primitive->corners[i] = (uint32_t)(base + vertex_of_corner(primitive, i));
    builder->storage.vertices.count += primitive->count;
    return RPB_OK;
}

static rpb_status open_geometry(rpb_gltf *gltf, rpb_gltf_primitive *primitive)
{
    const json_t *object = primitive->object;
    RPB_TRY(rpb_primitive_unpack(gltf, primitive));
    RPB_TRY(rpb_primitive_open(gltf, primitive, "POSITION", 3, &primitive->positions));
    if (!primitive->positions.data && !primitive->positions.sparse.count)
        rpb_warn(gltf->reader, "a primitive's positions have no data, so they are all zero");
    if (primitive->draco.decoded || !json_object_get(object, "indices")) return RPB_OK;
    RPB_TRY(rpb_accessor_open(gltf, object, "indices", 1, &primitive->indices));
    if (primitive->indices.type != RPB_COMPONENT_FLOAT) return RPB_OK;
    return rpb_fail_format(gltf->reader, "a primitive's indices must be integers");
}

static rpb_status read_primitive(rpb_gltf *gltf, const rpb_gltf_form *form,
                                 rpb_gltf_primitive *primitive)
{
    const json_t *object = primitive->object, *attributes = json_object_get(object, "attributes");
    RPB_TRY(rpb_gltf_optional_size(gltf, object, "mode", &primitive->mode));
    if (!json_is_object(attributes))
        return rpb_fail_format(gltf->reader, "a primitive has no \"attributes\"");
    if (primitive->mode > RPB_MODE_FAN)
        return rpb_fail_format(gltf->reader, "unknown primitive mode %" PRIu64, primitive->mode);
    if (primitive->mode < RPB_MODE_TRIANGLES) return RPB_OK;
    if (!json_object_get(attributes, "POSITION")) {
        rpb_warn(gltf->reader, "skipped a primitive that has no POSITION");
        return RPB_OK;
    }

    size_t triangles;
    RPB_TRY(open_geometry(gltf, primitive));
    RPB_TRY(count_triangles(gltf, primitive, &triangles));
    if (triangles == 0) return RPB_OK;
    RPB_TRY(add_corners(gltf, primitive, triangles));
    return add_vertices(gltf, form, primitive);
}

rpb_status rpb_gltf_add_primitive(rpb_gltf *gltf, const rpb_gltf_form *form, const json_t *object)
{
    rpb_gltf_primitive primitive = {.object = object, .mode = RPB_MODE_TRIANGLES};
    rpb_status status = read_primitive(gltf, form, &primitive);
    rpb_primitive_release(gltf, &primitive);
    return status;
}
