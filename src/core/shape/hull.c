// Makes the convex hull, and the two wedges, which are hulls.
#include "core/shape/hull.h"

#include "core/base/exact.h"
#include "core/base/memory.h"
#include "core/shape/hull_query.h"
#include "core/shape/quickhull.h"

static void get_hull_triangles(const rpb_shape *shape, rpb_vec3 *corners, size_t count)
{
    for (size_t i = 0; i < 3 * count; i++)
        corners[i] = rpb_hull_vertices(shape)[rpb_hull_corners(shape)[i]];
}

#define HULL_FUNCTIONS rpb_clip_hull, rpb_support_hull, get_hull_triangles
static const rpb_shape_class hull_class = {RPB_SHAPE_HULL, RPB_FAMILY_SOLID,
                                           .solid = {HULL_FUNCTIONS}};
static const rpb_shape_class wedge_class = {RPB_SHAPE_WEDGE, RPB_FAMILY_SOLID,
                                            .solid = {HULL_FUNCTIONS}};
static const rpb_shape_class corner_wedge_class = {RPB_SHAPE_CORNER_WEDGE, RPB_FAMILY_SOLID,
                                                   .solid = {HULL_FUNCTIONS}};

static void measure(rpb_shape *shape, const rpb_vec3 *points, size_t count)
{
    shape->bounds = rpb_empty_bounds();
    for (size_t i = 0; i < count; i++)
        rpb_bounds_include(&shape->bounds, points[i]);
    rpb_dvec centre = rpb_bounds_centre(&shape->bounds);
    double reach = 0;
    for (size_t i = 0; i < count; i++)
        reach = rpb_max(reach, rpb_length(rpb_sub(rpb_widen(points[i]), centre)));
    shape->reach = (float)reach;
}

// `numbers` starts as zeros, and gets one more than each used point's place among the vertices.
static void set_surface(rpb_shape *shape, const rpb_vec3 *points, const uint32_t *corners,
                        uint32_t *numbers)
{
    uint32_t numbered = 0;
    rpb_dvec sum = {0, 0, 0};
    for (size_t i = 0; i < 3 * (size_t)shape->triangle_count; i++) {
        if (numbers[corners[i]] == 0) {
            rpb_hull_vertices(shape)[numbered] = points[corners[i]];
            numbers[corners[i]] = ++numbered;
            sum = rpb_add(sum, rpb_widen(points[corners[i]]));
        }
        rpb_hull_corners(shape)[i] = numbers[corners[i]] - 1;
    }
    if (numbered > 0) shape->inner = rpb_narrow(rpb_divide(sum, numbered));

    rpb_hull_plane *planes = shape->data;
    for (uint32_t i = 0; i < shape->triangle_count; i++, corners += 3) {
        rpb_vec3 a = points[corners[0]], b = points[corners[1]], c = points[corners[2]];
        planes[i].normal = rpb_rescale(rpb_triangle_normal_exactly(a, b, c));
        planes[i].offset = rpb_dot(planes[i].normal, rpb_widen(a));
    }
}

// A flat side may be thousands of triangles, and a ray needs only one of their planes. Those that
// repeat a recent one get a pole of zero, which no search wants.
static void drop_repeated_planes(const rpb_shape *shape, rpb_vec3 *poles)
{
    enum { RECENT = 251 };
    const rpb_hull_plane *planes = shape->data, *recent[RECENT] = {0};
    for (uint32_t i = 0; i < shape->triangle_count; i++) {
        uint32_t bits[3];
        memcpy(bits, &poles[i], sizeof bits);
        const rpb_hull_plane **seen = &recent[(bits[0] + 31 * bits[1] + 977 * bits[2]) % RECENT];
        rpb_dvec normal = planes[i].normal;
        if (*seen && rpb_largest(rpb_cross(normal, (*seen)->normal)) == 0 &&
            rpb_dot(normal, (*seen)->normal) > 0) {
            poles[i] = (rpb_vec3){0, 0, 0};
        } else {
            *seen = &planes[i];
        }
    }
}

// Returns false if the hull is so thin, for where it lies, that floats cannot hold them well.
static bool find_poles(const rpb_shape *shape, rpb_vec3 *poles)
{
    const rpb_hull_plane *planes = shape->data;
    double size = rpb_largest(rpb_bounds_extent(&shape->bounds));
    if (size < 0x1p-60 || size > 0x1p60) return false;
    for (uint32_t i = 0; i < shape->triangle_count; i++) {
        double height = planes[i].offset - rpb_dot(planes[i].normal, rpb_widen(shape->inner));
        if (height < 0x1p-24 * size) return false;
        poles[i] = rpb_narrow(rpb_scale(planes[i].normal, 1 / height));
    }
    drop_repeated_planes(shape, poles);
    return true;
}

static bool grow_trees(rpb_shape *shape)
{
    const rpb_allocator *allocator = &shape->allocator;
    rpb_vec3 *poles = rpb_allocate(allocator, shape->triangle_count, sizeof *poles);
    if (!poles) return false;
    shape->has_plane_tree = find_poles(shape, poles);
    bool is_grown = rpb_point_tree_build(rpb_hull_vertex_tree(shape), rpb_hull_vertices(shape),
                                         shape->vertex_count, allocator);
    if (is_grown && shape->has_plane_tree)
        is_grown = rpb_point_tree_build(rpb_hull_plane_tree(shape), poles, shape->triangle_count,
                                        allocator);
    rpb_release(allocator, poles, shape->triangle_count, sizeof *poles);
    return is_grown;
}

rpb_status rpb_hull_from_surface(const rpb_vec3 *points, uint32_t count, const uint32_t *corners,
                                 uint32_t triangle_count, const rpb_allocator *allocator,
                                 rpb_shape **shape)
{
    uint32_t vertex_count = triangle_count > 0 ? triangle_count / 2 + 2 : 0; // By Euler's formula.
    uint64_t size = (uint64_t)triangle_count * (sizeof(rpb_hull_plane) + 3 * sizeof *corners) +
                    (uint64_t)vertex_count * sizeof *points;
    bool is_large = triangle_count >= RPB_LARGE_HULL;
    if (is_large) size += rpb_point_tree_size(vertex_count) + rpb_point_tree_size(triangle_count);
    uint32_t *numbers = rpb_allocate(allocator, count, sizeof *numbers);
    rpb_status status =
        numbers ? rpb_shape_create(&hull_class, allocator, size, shape) : RPB_ERROR_OUT_OF_MEMORY;
    if (status == RPB_OK) {
        (*shape)->triangle_count = triangle_count;
        (*shape)->vertex_count = vertex_count;
        (*shape)->is_empty = triangle_count == 0;
        set_surface(*shape, points, corners, memset(numbers, 0, count * sizeof *numbers));
        measure(*shape, points, count);
    }
    if (status == RPB_OK && is_large && !grow_trees(*shape)) {
        rpb_shape_release(*shape);
        *shape = NULL;
        status = RPB_ERROR_OUT_OF_MEMORY;
    }
    rpb_release(allocator, numbers, count, sizeof *numbers);
    return status;
}

static rpb_status wrap_points(const rpb_shape_class *kind, const rpb_vec3 *points, uint32_t count,
                              const rpb_allocator *allocator, rpb_shape **shape)
{
    uint32_t *corners, triangle_count;
    rpb_status status = rpb_quickhull(points, count, allocator, &corners, &triangle_count);
    if (status != RPB_OK) return status;
    status = rpb_hull_from_surface(points, count, corners, triangle_count, allocator, shape);
    if (status == RPB_OK) (*shape)->kind = kind;
    rpb_release(allocator, corners, 3 * (size_t)triangle_count, sizeof *corners);
    return status;
}

rpb_status rpb_shape_hull(const rpb_hull_desc *desc, rpb_shape **shape)
{
    rpb_allocator allocator;
    rpb_status status = rpb_shape_check_desc(desc, shape);
    if (status == RPB_OK) status = rpb_allocator_choose(desc->allocator, &allocator);
    if (status == RPB_OK)
        status = rpb_check_points(desc->points, desc->point_count, desc->point_stride);
    if (status != RPB_OK) return status;
    if (desc->point_count > RPB_MAX_TRIANGLES) return RPB_ERROR_LIMIT;

    rpb_vec3 *points = rpb_allocate(&allocator, desc->point_count, sizeof *points);
    if (!points) return RPB_ERROR_OUT_OF_MEMORY;
    for (size_t i = 0; i < desc->point_count; i++) {
        points[i] = rpb_point_at(desc->points, desc->point_stride, i);
        if (!rpb_vec3_is_finite(points[i])) status = RPB_ERROR_NOT_FINITE;
    }
    if (status == RPB_OK)
        status = wrap_points(&hull_class, points, (uint32_t)desc->point_count, &allocator, shape);
    rpb_release(&allocator, points, desc->point_count, sizeof *points);
    return status;
}

static rpb_status make_wedge(const rpb_shape_class *kind, const rpb_box_desc *desc,
                             rpb_shape **shape)
{
    rpb_allocator allocator;
    rpb_status status = rpb_shape_check_desc(desc, shape);
    if (status == RPB_OK) status = rpb_allocator_choose(desc->allocator, &allocator);
    if (status == RPB_OK) status = rpb_check_sizes(desc->size);
    if (status != RPB_OK) return status;

    float x = desc->size.x / 2, y = desc->size.y / 2, z = desc->size.z / 2;
    rpb_vec3 points[6] = {{-x, -y, -z}, {x, -y, -z}, {-x, -y, z},
                          {x, -y, z},   {x, y, z},   {-x, y, z}};
    if (kind == &corner_wedge_class) points[4] = points[5] = (rpb_vec3){x, y, -z};
    return wrap_points(kind, points, 6, &allocator, shape);
}

rpb_status rpb_shape_wedge(const rpb_box_desc *desc, rpb_shape **shape)
{
    return make_wedge(&wedge_class, desc, shape);
}

rpb_status rpb_shape_corner_wedge(const rpb_box_desc *desc, rpb_shape **shape)
{
    return make_wedge(&corner_wedge_class, desc, shape);
}
