// The table of shape types: each one's name, its fields, and how it is made from them.
#include "io/scene/shape_types.h"

#include "core/base/memory.h"
#include "io/model/common/origin.h"
#include "io/scene/terrain.h"

#include <inttypes.h>
#include <stdio.h>

rpb_status rpb_scene_relay(const rpb_reader *reader, rpb_status status)
{
    return status == RPB_OK ? RPB_OK : rpb_fail(reader, status, "%s", rpb_status_text(status));
}

static rpb_status require_length(const rpb_reader *reader, const json_t *object, const char *key,
                                 float *value)
{
    RPB_TRY(rpb_field_require(reader, object, key));
    return rpb_field_length(reader, object, key, value);
}

static rpb_status require_list(const rpb_reader *reader, const json_t *object, const char *key,
                               const json_t **list)
{
    RPB_TRY(rpb_field_require(reader, object, key));
    return rpb_field_list(reader, object, key, list);
}

static rpb_status read_sized(const rpb_reader *reader, const json_t *object,
                             rpb_status (*make)(const rpb_box_desc *, rpb_shape **),
                             rpb_shape **shape)
{
    rpb_box_desc box = {.allocator = &reader->allocator};
    RPB_TRY(rpb_field_require(reader, object, "size"));
    RPB_TRY(rpb_field_vector(reader, object, "size", &box.size));
    if (box.size.x < 0 || box.size.y < 0 || box.size.z < 0)
        return rpb_fail_format(reader, "\"size\" must not be negative");
    return rpb_scene_relay(reader, make(&box, shape));
}

static rpb_status read_box(rpb_reader *reader, const json_t *object, rpb_shape **shape)
{
    return read_sized(reader, object, rpb_shape_box, shape);
}

static rpb_status read_wedge(rpb_reader *reader, const json_t *object, rpb_shape **shape)
{
    return read_sized(reader, object, rpb_shape_wedge, shape);
}

static rpb_status read_corner_wedge(rpb_reader *reader, const json_t *object, rpb_shape **shape)
{
    return read_sized(reader, object, rpb_shape_corner_wedge, shape);
}

static rpb_status read_sphere(rpb_reader *reader, const json_t *object, rpb_shape **shape)
{
    rpb_sphere_desc sphere = {.allocator = &reader->allocator};
    RPB_TRY(require_length(reader, object, "radius", &sphere.radius));
    return rpb_scene_relay(reader, rpb_shape_sphere(&sphere, shape));
}

static rpb_status read_capsule(rpb_reader *reader, const json_t *object, rpb_shape **shape)
{
    rpb_capsule_desc capsule = {.allocator = &reader->allocator};
    RPB_TRY(require_length(reader, object, "radius", &capsule.radius));
    RPB_TRY(require_length(reader, object, "height", &capsule.height));
    return rpb_scene_relay(reader, rpb_shape_capsule(&capsule, shape));
}

static rpb_status read_cylinder(rpb_reader *reader, const json_t *object, rpb_shape **shape)
{
    if (!json_object_get(object, "radius") &&
        !(json_object_get(object, "radius_top") && json_object_get(object, "radius_bottom")))
        return rpb_fail_format(
            reader, "a cylinder needs \"radius\", or both \"radius_top\" and \"radius_bottom\"");
    rpb_cylinder_desc cylinder = {.allocator = &reader->allocator};
    RPB_TRY(rpb_field_length(reader, object, "radius", &cylinder.radius_top));
    cylinder.radius_bottom = cylinder.radius_top;
    RPB_TRY(rpb_field_length(reader, object, "radius_top", &cylinder.radius_top));
    RPB_TRY(rpb_field_length(reader, object, "radius_bottom", &cylinder.radius_bottom));
    RPB_TRY(require_length(reader, object, "height", &cylinder.height));
    return rpb_scene_relay(reader, rpb_shape_cylinder(&cylinder, shape));
}

static rpb_status read_cone(rpb_reader *reader, const json_t *object, rpb_shape **shape)
{
    rpb_cone_desc cone = {.allocator = &reader->allocator};
    RPB_TRY(require_length(reader, object, "radius", &cone.radius));
    RPB_TRY(require_length(reader, object, "height", &cone.height));
    return rpb_scene_relay(reader, rpb_shape_cone(&cone, shape));
}

static rpb_dvec origin_of_points(const json_t *list)
{
    rpb_samples samples = {0};
    for (size_t i = 0; i < json_array_size(list); i += rpb_sample_step(json_array_size(list))) {
        double xyz[3];
        if (!rpb_json_numbers(json_array_get(list, i), 3, xyz))
            rpb_samples_add(&samples, (rpb_dvec){xyz[0], xyz[1], xyz[2]});
    }
    return rpb_samples_origin(&samples);
}

rpb_dvec rpb_scene_shape_origin(const rpb_scene_shape_type *type, const json_t *object)
{
    const char *key = rpb_key_is_listed("points", type->keys) ? "points" : "vertices";
    return origin_of_points(rpb_key_is_listed(key, type->keys) ? json_object_get(object, key)
                                                               : NULL);
}

// Gives the points of a list, about their origin. The caller releases them, on failure too.
static rpb_status read_points(const rpb_reader *reader, const json_t *object, const char *key,
                              const void **points, size_t *count)
{
    const json_t *list = NULL;
    RPB_TRY(require_list(reader, object, key, &list));
    *count = json_array_size(list);
    rpb_vec3 *rounded = rpb_allocate(&reader->allocator, *count, sizeof *rounded);
    if (!rounded) return rpb_fail_memory(reader);
    *points = rounded;
    rpb_dvec origin = origin_of_points(list);
    for (size_t i = 0; i < *count; i++) {
        double xyz[3];
        const char *fault = rpb_json_numbers(json_array_get(list, i), 3, xyz);
        if (fault)
            return rpb_fail_format(reader, "\"%s\"[%" PRIu64 "] %s", key, (uint64_t)i, fault);
        rounded[i] = rpb_nearest_floats(rpb_sub((rpb_dvec){xyz[0], xyz[1], xyz[2]}, origin));
    }
    return RPB_OK;
}

static rpb_status read_hull(rpb_reader *reader, const json_t *object, rpb_shape **shape)
{
    rpb_hull_desc hull = {.allocator = &reader->allocator};
    rpb_status status = read_points(reader, object, "points", &hull.points, &hull.point_count);
    if (status == RPB_OK) status = rpb_scene_relay(reader, rpb_shape_hull(&hull, shape));
    rpb_release(&reader->allocator, hull.points, hull.point_count, sizeof(rpb_vec3));
    return status;
}

static rpb_status read_triangle(const rpb_reader *reader, const json_t *corners, uint64_t number,
                                uint64_t vertex_count, uint32_t indices[3])
{
    for (size_t i = 0; i < 3; i++) {
        uint64_t index;
        if (json_array_size(corners) != 3 || !rpb_json_whole(json_array_get(corners, i), &index))
            return rpb_fail_format(
                reader, "\"triangles\"[%" PRIu64 "] must be a list of three indices, 0 or more",
                number);
        if (index >= vertex_count)
            return rpb_fail_format(reader,
                                   "\"triangles\"[%" PRIu64 "] has the index %" PRIu64
                                   ", but there are %" PRIu64 " vertices, counted from 0",
                                   number, index, vertex_count);
        indices[i] = (uint32_t)index;
    }
    return RPB_OK;
}

// The caller releases the mesh's indices, on failure too.
static rpb_status read_triangles(const rpb_reader *reader, const json_t *object,
                                 rpb_mesh_desc *mesh)
{
    const json_t *list = NULL;
    RPB_TRY(require_list(reader, object, "triangles", &list));
    RPB_TRY(rpb_reader_check_triangles(reader, json_array_size(list)));
    mesh->triangle_count = json_array_size(list);
    uint32_t *indices = rpb_allocate(&reader->allocator, mesh->triangle_count, sizeof(uint32_t[3]));
    if (!indices) return rpb_fail_memory(reader);
    mesh->indices = indices;
    for (size_t i = 0; i < mesh->triangle_count; i++)
        RPB_TRY(
            read_triangle(reader, json_array_get(list, i), i, mesh->vertex_count, indices + 3 * i));
    return RPB_OK;
}

static rpb_status read_mesh(rpb_reader *reader, const json_t *object, rpb_shape **shape)
{
    rpb_mesh_desc mesh = {.allocator = &reader->allocator};
    rpb_status status = read_points(reader, object, "vertices", &mesh.vertices, &mesh.vertex_count);
    if (status == RPB_OK) status = read_triangles(reader, object, &mesh);
    if (status == RPB_OK) status = rpb_scene_relay(reader, rpb_shape_mesh(&mesh, shape));
    rpb_release(&reader->allocator, mesh.vertices, mesh.vertex_count, sizeof(rpb_vec3));
    rpb_release(&reader->allocator, mesh.indices, mesh.triangle_count, sizeof(uint32_t[3]));
    return status;
}

static const rpb_scene_shape_type types[] = {
    {"box", RPB_SHAPE_BOX, RPB_FAMILY_SOLID, {"size"}, read_box},
    {"sphere", RPB_SHAPE_SPHERE, RPB_FAMILY_SOLID, {"radius"}, read_sphere},
    {"capsule", RPB_SHAPE_CAPSULE, RPB_FAMILY_SOLID, {"radius", "height"}, read_capsule},
    {"cylinder",
     RPB_SHAPE_CYLINDER,
     RPB_FAMILY_SOLID,
     {"radius", "radius_top", "radius_bottom", "height"},
     read_cylinder},
    {"cone", RPB_SHAPE_CONE, RPB_FAMILY_SOLID, {"radius", "height"}, read_cone},
    {"wedge", RPB_SHAPE_WEDGE, RPB_FAMILY_SOLID, {"size"}, read_wedge},
    {"corner_wedge", RPB_SHAPE_CORNER_WEDGE, RPB_FAMILY_SOLID, {"size"}, read_corner_wedge},
    {"hull", RPB_SHAPE_HULL, RPB_FAMILY_SOLID, {"points"}, read_hull},
    {"mesh", RPB_SHAPE_MESH, RPB_FAMILY_SURFACE, {"vertices", "triangles"}, read_mesh},
    {"heightfield",
     RPB_SHAPE_HEIGHTFIELD,
     RPB_FAMILY_SURFACE,
     {"spacing", "heights", "file", "height_scale", "first"},
     rpb_scene_read_heightfield},
    {"model", RPB_SHAPE_MESH, RPB_FAMILY_SURFACE, {"file"}, NULL},
};

enum { TYPE_COUNT = sizeof types / sizeof *types };

const char *rpb_shape_type_name(rpb_shape_type type)
{
    for (size_t i = 0; i < TYPE_COUNT; i++)
        if (types[i].type == type) return types[i].name;
    return NULL;
}

rpb_status rpb_scene_find_shape_type(const rpb_reader *reader, const json_t *object,
                                     const rpb_scene_shape_type **type)
{
    const char *name = "";
    RPB_TRY(rpb_field_require(reader, object, "type"));
    RPB_TRY(rpb_field_string(reader, object, "type", &name));
    for (*type = types; *type < types + TYPE_COUNT; ++*type)
        if (strcmp(name, (*type)->name) == 0) return RPB_OK;

    char known[256];
    size_t used = 0;
    for (size_t i = 0; i < TYPE_COUNT && used < sizeof known; i++)
        used += (size_t)snprintf(known + used, sizeof known - used, "%s%s", i ? ", " : "",
                                 types[i].name);
    return rpb_fail_format(reader, "unknown type \"%.100s\"; the types are %s", name, known);
}
