// Turns bytes into numbers, transforms, rays and shapes.
#include "draw.h"

#include "rayprobe/heightfield.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum { MOST_POINTS = 12, MOST_TRIANGLES = 80 };

uint8_t draw_byte(source *from)
{
    return from->at < from->end ? *from->at++ : 0;
}

uint32_t draw_below(source *from, size_t limit)
{
    return (uint32_t)(draw_byte(from) % limit);
}

float draw_float(source *from)
{
    static const float edges[] = {0,     1e-6f,   1e-3f,        0.1f,   1 + FLT_EPSILON, 1e3f,
                                  1e7f,  FLT_MIN, FLT_TRUE_MIN, 1e-20f, 1e-30f,          1e19f,
                                  1e30f, FLT_MAX, INFINITY,     NAN};
    uint8_t choice = draw_byte(from);
    float value = (float)(choice / 2 % 16) / 4 * from->unit;
    if (choice >= 248) {
        uint32_t bits = 0;
        for (int i = 0; i < 4; i++)
            bits = bits << 8 | draw_byte(from);
        memcpy(&value, &bits, sizeof value);
    } else if (choice >= 216) {
        value = edges[(choice - 216) / 2];
    }
    from->is_extreme |= isfinite(value) && !is_in_promised_range(value);
    return choice % 2 ? -value : value;
}

// One statement for each draw, here and below, since the order within an initialiser is not set.
rpb_vec3 draw_vec3(source *from)
{
    rpb_vec3 vector;
    vector.x = draw_float(from);
    vector.y = draw_float(from);
    vector.z = draw_float(from);
    return vector;
}

rpb_transform draw_transform(source *from)
{
    uint32_t kind = draw_below(from, 4);
    rpb_transform transform = rpb_identity();
    transform.position = draw_vec3(from);
    if (kind == 2) {
        rpb_vec3 axis = draw_vec3(from), scale = draw_vec3(from);
        return rpb_transform_from(transform.position, (rpb_quat){axis.x, axis.y, axis.z, 1}, scale);
    }
    if (kind == 3) {
        transform.x = draw_vec3(from);
        transform.y = draw_vec3(from);
        transform.z = draw_vec3(from);
    }
    return transform;
}

rpb_ray draw_ray(source *from)
{
    uint8_t extras = draw_byte(from);
    rpb_vec3 origin = draw_vec3(from), aim = draw_vec3(from);
    rpb_ray ray = extras & 1 ? rpb_ray_between(origin, aim) : rpb_ray_from(origin, aim);
    if (extras & 2) ray.min_distance = draw_float(from);
    if (extras & 4) ray.max_distance = draw_float(from);
    if (extras & 8) ray.mask = draw_byte(from);
    if (extras & 16) ray.flags = RPB_RAY_IGNORE_ID;
    return ray;
}

static bool is_even_part(void *context, size_t ray_index, uint64_t id, uint32_t part)
{
    (void)context, (void)ray_index, (void)id;
    return part % 2 == 0;
}

rpb_cast_options draw_options(source *from)
{
    static const uint64_t ignored[] = {3, 1};
    uint8_t bits = draw_byte(from);
    return (rpb_cast_options){.inside = (rpb_inside_rule)(bits % 4 % 3),
                              .cull_back_faces = bits & 4,
                              .skip_overlaps = bits & 8,
                              .ignored_ids = ignored,
                              .ignored_count = bits & 16 ? COUNT_OF(ignored) : 0,
                              .predicate = bits & 32 ? is_even_part : NULL};
}

static size_t draw_points(source *from, rpb_vec3 points[MOST_POINTS])
{
    size_t count = 1 + draw_below(from, MOST_POINTS);
    for (size_t i = 0; i < count; i++)
        points[i] = draw_vec3(from);
    return count;
}

// One byte seeds all the indices, so that a short input can fill several leaves.
static rpb_status make_mesh(source *from, const rpb_allocator *allocator, const rpb_shape *old,
                            rpb_shape **shape)
{
    rpb_vec3 points[MOST_POINTS];
    uint16_t indices[3 * MOST_TRIANGLES];
    rpb_mesh_desc desc = {
        .allocator = allocator, .vertices = points, .indices = indices, .index_type = RPB_INDEX_16};
    size_t point_count = draw_points(from, points);
    desc.triangle_count = old ? rpb_shape_get_triangles(old, NULL, 0) % MOST_TRIANGLES
                              : draw_below(from, MOST_TRIANGLES);
    uint32_t state = draw_byte(from);
    desc.vertex_count = point_count - (state == UINT8_MAX);
    for (size_t i = 0; i < 3 * desc.triangle_count; i++) {
        state = state * 1664525 + 1013904223;
        indices[i] = (uint16_t)((state >> 16) % point_count);
    }
    return old ? rpb_shape_refit(old, &desc, shape) : rpb_shape_mesh(&desc, shape);
}

// A few heights, repeated over a grid of any of the sizes that are stored differently. With an
// `old` field, they edit that.
static rpb_status make_field(source *from, const rpb_allocator *allocator, const rpb_shape *old,
                             rpb_shape **shape)
{
    enum { MOST_SIDE = 135, OTHER_SIDE = 4 };
    float heights[MOST_SIDE * OTHER_SIDE], few[5];
    for (size_t i = 0; i < COUNT_OF(heights); i++)
        heights[i] =
            i < COUNT_OF(few) ? few[i] = draw_float(from) : few[i * i % 11 % COUNT_OF(few)];
    uint32_t length = draw_below(from, MOST_SIDE), width = draw_below(from, OTHER_SIDE + 1);
    rpb_heightfield_desc desc = {
        allocator, {length, width, .height_step = 0.001}, .samples = heights};
    if (length % 2) desc.grid.columns = width, desc.grid.rows = length;
    desc.grid.spacing[0] = draw_float(from);
    desc.grid.spacing[1] = draw_float(from);
    desc.grid.first_column = -(int32_t)draw_below(from, 8);
    desc.grid.sample_type = (rpb_sample_type)(draw_below(from, 4) == 0);
    if (!old || draw_below(from, 2)) return rpb_shape_heightfield(&desc, shape);
    return rpb_heightfield_edit(old, &(rpb_heightfield_region){length, width, 2, 2}, heights,
                                shape);
}

static rpb_status make_hull(source *from, const rpb_allocator *allocator, rpb_shape **shape)
{
    rpb_vec3 points[MOST_POINTS];
    size_t count = draw_points(from, points);
    return rpb_shape_hull(&(rpb_hull_desc){allocator, points, count, 0}, shape);
}

static void support_cube(void *context, const double direction[3], double point[3])
{
    (void)context;
    for (int axis = 0; axis < 3; axis++) {
        REQUIRE(isfinite(direction[axis]));
        point[axis] = direction[axis] < 0 ? -1 : 1;
    }
}

static rpb_status make_solid(rpb_shape_type type, rpb_vec3 size, const rpb_allocator *allocator,
                             rpb_shape **shape)
{
    rpb_box_desc box = {allocator, size};
    switch (type) {
    case RPB_SHAPE_SPHERE:
        return rpb_shape_sphere(&(rpb_sphere_desc){allocator, size.x}, shape);
    case RPB_SHAPE_CAPSULE:
        return rpb_shape_capsule(&(rpb_capsule_desc){allocator, size.x, size.y}, shape);
    case RPB_SHAPE_CYLINDER:
        return rpb_shape_cylinder(&(rpb_cylinder_desc){allocator, size.x, size.z, size.y}, shape);
    case RPB_SHAPE_CONE:
        return rpb_shape_cone(&(rpb_cone_desc){allocator, size.x, size.y}, shape);
    case RPB_SHAPE_WEDGE:
        return rpb_shape_wedge(&box, shape);
    case RPB_SHAPE_CORNER_WEDGE:
        return rpb_shape_corner_wedge(&box, shape);
    case RPB_SHAPE_CONVEX:
        return rpb_shape_convex(&(rpb_convex_desc){allocator, support_cube, NULL, NULL}, shape);
    default:
        return rpb_shape_box(&box, shape);
    }
}

rpb_shape *draw_shape(source *from, const rpb_allocator *allocator, const rpb_shape *old)
{
    enum { REFIT = RPB_SHAPE_CONVEX + 1, FIELD };
    uint32_t type = draw_below(from, FIELD + 1);
    rpb_shape *shape;
    rpb_status status;
    if (type == REFIT || type == RPB_SHAPE_MESH)
        status = make_mesh(from, allocator, type == REFIT ? old : NULL, &shape);
    else if (type == FIELD)
        status = make_field(from, allocator, old, &shape);
    else if (type == RPB_SHAPE_HULL)
        status = make_hull(from, allocator, &shape);
    else
        status = make_solid((rpb_shape_type)type, draw_vec3(from), allocator, &shape);
    REQUIRE((status == RPB_OK) == (shape != NULL));
    return shape;
}
