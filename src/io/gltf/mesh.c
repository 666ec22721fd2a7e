// Turns a glTF mesh into one list of triangles, numbered across its primitives.
#include "base/vector.h"
#include "io/gltf/primitive.h"

#include <inttypes.h>

// The vertices of a primitive that go into the model. Many primitives may each use a little of
// one large accessor, so none takes more vertices than it has corners.
typedef struct selection {
    uint32_t *corners;
    size_t corner_count;
    size_t first, count;
    bool by_corner; // One for each corner, in place of `count` from `first`.
} selection;

// Which of a primitive's indices is this corner of this triangle.
static size_t position_of_corner(uint64_t mode, size_t triangle, size_t corner)
{
    if (mode == RPB_MODE_TRIANGLES) return 3 * triangle + corner;
    if (mode == RPB_MODE_FAN) return corner == 2 ? 0 : triangle + 1 + corner;
    return triangle + (triangle % 2 && corner ? 3 - corner : corner);
}

static rpb_status count_triangles(const rpb_gltf *gltf, const rpb_primitive *primitive,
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
static rpb_status add_corners(rpb_gltf *gltf, const rpb_primitive *primitive, size_t triangles,
                              selection *used)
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
    bool by_corner = highest - lowest >= count;
    *used =
        (selection){corners, count, lowest, by_corner ? count : highest - lowest + 1, by_corner};
    return RPB_OK;
}

static rpb_vec3 read_vertex(const rpb_accessor *accessor, const selection *used, size_t i)
{
    float xyz[3] = {0};
    rpb_accessor_floats(accessor, used->by_corner ? used->corners[i] : used->first + i, xyz);
    return (rpb_vec3){xyz[0], xyz[1], xyz[2]};
}

// Moves the vertices by the morph targets, at the weights that the mesh has at rest.
static rpb_status morph(rpb_gltf *gltf, const json_t *mesh, const rpb_primitive *primitive,
                        const selection *used, rpb_vec3 *vertices)
{
    const json_t *targets = json_object_get(primitive->object, "targets");
    for (size_t t = 0; t < json_array_size(targets); t++) {
        const json_t *target = json_array_get(targets, t);
        double weight = json_number_value(json_array_get(json_object_get(mesh, "weights"), t));
        if (weight == 0 || !json_object_get(target, "POSITION")) continue;
        rpb_accessor offsets;
        RPB_TRY(rpb_accessor_open(gltf, target, "POSITION", 3, &offsets));
        if (offsets.count != primitive->positions.count)
            return rpb_fail_format(gltf->reader, "morph target %zu has the wrong count", t);
        // Counted, so that one target listed many times cannot take unbounded time.
        RPB_TRY(rpb_reader_count_cost(gltf->reader, (uint64_t)used->count * sizeof *vertices));
        for (size_t i = 0; i < used->count; i++)
            vertices[i] = rpb_narrow(rpb_along(rpb_widen(vertices[i]),
                                               rpb_widen(read_vertex(&offsets, used, i)), weight));
    }
    return RPB_OK;
}

static rpb_status add_vertices(rpb_gltf *gltf, const json_t *mesh, const rpb_primitive *primitive,
                               const selection *used)
{
    rpb_builder *builder = gltf->builder;
    RPB_TRY(rpb_builder_reserve_vertices(builder, used->count));
    rpb_vec3 *vertices = builder->storage.vertices.items + builder->storage.vertices.count;
    for (size_t i = 0; i < used->count; i++)
        vertices[i] = read_vertex(&primitive->positions, used, i);
    RPB_TRY(morph(gltf, mesh, primitive, used, vertices));
    for (size_t i = 0; i < used->count; i++)
        if (!rpb_vec3_is_finite(vertices[i]))
            return rpb_fail(gltf->reader, RPB_ERROR_NOT_FINITE,
                            "vertex %zu has a coordinate that is not finite",
                            used->by_corner ? used->corners[i] : used->first + i);

    size_t base = builder->storage.vertices.count - builder->first_vertex;
    for (size_t i = 0; i < used->corner_count; i++)
        used->corners[i] =
            (uint32_t)(base + (used->by_corner ? i : used->corners[i] - used->first));
    builder->storage.vertices.count += used->count;
    return RPB_OK;
}

// A material that is missing or malformed is white: it has no bearing on geometry.
static rpb_status end_surface(rpb_gltf *gltf, const json_t *primitive)
{
    const json_t *materials = json_object_get(gltf->root, "materials"), *material = NULL;
    const json_t *index = json_object_get(primitive, "material");
    double number = json_is_number(index) ? json_number_value(index) : -1;
    if (number >= 0 && number < (double)json_array_size(materials))
        material = json_array_get(materials, (size_t)number);
    const json_t *factor =
        json_object_get(json_object_get(material, "pbrMetallicRoughness"), "baseColorFactor");
    if (!factor)
        factor = json_object_get(
            rpb_gltf_extension(material, "KHR_materials_pbrSpecularGlossiness"), "diffuseFactor");

    float color[4];
    for (size_t i = 0; i < 4; i++) {
        const json_t *item = json_array_get(factor, i);
        color[i] = json_is_number(item) ? (float)fmin(fmax(json_number_value(item), 0), 1) : 1;
    }
    return rpb_builder_end_surface(gltf->builder, color);
}

static rpb_status open_geometry(rpb_gltf *gltf, rpb_primitive *primitive)
{
    const json_t *object = primitive->object;
    RPB_TRY(rpb_primitive_unpack(gltf, primitive));
    if (primitive->unpacked.data) return RPB_OK;
    RPB_TRY(rpb_accessor_open(gltf, json_object_get(object, "attributes"), "POSITION", 3,
                              &primitive->positions));
    if (!primitive->positions.data && !primitive->positions.sparse.count)
        rpb_warn(gltf->reader, "a primitive's positions have no data, so they are all zero");
    if (!json_object_get(object, "indices")) return RPB_OK;
    RPB_TRY(rpb_accessor_open(gltf, object, "indices", 1, &primitive->indices));
    if (primitive->indices.type != RPB_COMPONENT_FLOAT) return RPB_OK;
    return rpb_fail_format(gltf->reader, "a primitive's indices must be integers");
}

static rpb_status add_primitive(rpb_gltf *gltf, const json_t *mesh, rpb_primitive *primitive)
{
    const json_t *object = primitive->object, *attributes = json_object_get(object, "attributes");
    RPB_TRY(rpb_gltf_check_extensions(gltf, object));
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
    selection used;
    RPB_TRY(open_geometry(gltf, primitive));
    RPB_TRY(count_triangles(gltf, primitive, &triangles));
    if (triangles == 0) return RPB_OK;
    RPB_TRY(add_corners(gltf, primitive, triangles, &used));
    RPB_TRY(add_vertices(gltf, mesh, primitive, &used));
    return end_surface(gltf, object);
}

rpb_status rpb_gltf_add_mesh(rpb_gltf *gltf, uint32_t index, uint32_t *model_index)
{
    *model_index = gltf->meshes.items[index];
    if (*model_index != RPB_MODEL_NONE) return RPB_OK;

    rpb_place place = gltf->reader->place;
    const json_t *mesh = rpb_gltf_visit(gltf, RPB_GLTF_MESH, index), *primitives;
    RPB_TRY(rpb_gltf_check_extensions(gltf, mesh));
    RPB_TRY(rpb_gltf_array(gltf, mesh, "primitives", &primitives));
    for (size_t i = 0; i < json_array_size(primitives); i++) {
        rpb_primitive primitive = {.object = json_array_get(primitives, i),
                                   .mode = RPB_MODE_TRIANGLES};
        rpb_status status = add_primitive(gltf, mesh, &primitive);
        rpb_bytes_release(gltf->reader, &primitive.unpacked);
        if (status != RPB_OK) return status;
    }
    *model_index = gltf->meshes.items[index] = (uint32_t)gltf->builder->storage.meshes.count;
    RPB_TRY(rpb_builder_end_mesh(gltf->builder, rpb_gltf_name(mesh)));
    gltf->reader->place = place;
    return RPB_OK;
}
