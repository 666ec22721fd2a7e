// The convex hull, and the two wedges, which are hulls. Its data is a plane for each triangle of
// its surface, then its vertices, then three indices of those for each triangle.
#include "shape/clip.h"
#include "shape/quickhull.h"

#include "base/exact.h"
#include "base/memory.h"

// The half-space normal . p <= offset. The normal's largest component is between 1 and 2.
typedef struct plane {
    rpb_dvec normal;
    double offset;
} plane;

static rpb_vec3 *vertices_of(const rpb_shape *shape)
{
    return (rpb_vec3 *)((plane *)shape->data + shape->triangle_count);
}

static uint32_t *corners_of(const rpb_shape *shape)
{
    return (uint32_t *)(vertices_of(shape) + shape->vertex_count);
}

// The planes are rounded, so they do not quite meet at the hull's corners and edges. A ray misses
// only if it also misses them moved out by this share of the magnitudes involved.
static const double PLANE_ERROR = 0x1p-47;

static bool clip_hull(const rpb_shape *shape, const rpb_local_ray *ray, rpb_span *span)
{
    rpb_dvec extent = rpb_scale(rpb_bounds_extent(&shape->bounds), ray->scale);
    rpb_dvec place_error = rpb_scale(rpb_add(extent, rpb_abs(ray->origin)), PLANE_ERROR);
    rpb_dvec direction_error = rpb_scale(rpb_abs(ray->direction), PLANE_ERROR / 4);
    double earliest = -INFINITY, latest = INFINITY;

    const plane *face = shape->data;
    for (const plane *end = face + shape->triangle_count; face < end; face++) {
        double depth =
            rpb_difference(face->offset * ray->scale, rpb_dot(face->normal, ray->origin));
        double slope = rpb_dot(face->normal, ray->direction);
        double depth_error = rpb_dot(rpb_abs(face->normal), place_error);
        double slope_error = rpb_dot(rpb_abs(face->normal), direction_error);
        if (slope < -slope_error) {
            rpb_span_enter(span, depth / slope, face->normal);
            earliest = rpb_max(earliest, (depth + depth_error) / slope);
        } else if (slope > slope_error) {
            rpb_span_leave(span, depth / slope, face->normal);
            latest = rpb_min(latest, (depth + depth_error) / slope);
        } else if (depth < -depth_error) {
            return false;
        }
        if (earliest > latest) return false;
    }
    if (span->enter > span->leave) span->enter = span->leave = rpb_min(span->enter, latest);
    return shape->triangle_count > 0;
}

static rpb_dvec support_hull(const rpb_shape *shape, rpb_dvec direction)
{
    const rpb_vec3 *vertices = vertices_of(shape);
    uint32_t best = 0;
    double farthest = -INFINITY;
    for (uint32_t i = 0; i < shape->vertex_count; i++) {
        double along = rpb_dot(rpb_widen(vertices[i]), direction);
        if (along > farthest) farthest = along, best = i;
    }
    return rpb_widen(vertices[best]);
}

static void get_hull_triangles(const rpb_shape *shape, rpb_vec3 *corners, size_t count)
{
    for (size_t i = 0; i < 3 * count; i++)
        corners[i] = vertices_of(shape)[corners_of(shape)[i]];
}

#define HULL_CLASS(type)                                                                           \
    {                                                                                              \
        type, clip_hull, support_hull, get_hull_triangles, NULL                                    \
    }
static const rpb_shape_class hull_class = HULL_CLASS(RPB_SHAPE_HULL);
static const rpb_shape_class wedge_class = HULL_CLASS(RPB_SHAPE_WEDGE);
static const rpb_shape_class corner_wedge_class = HULL_CLASS(RPB_SHAPE_CORNER_WEDGE);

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
            vertices_of(shape)[numbered] = points[corners[i]];
            numbers[corners[i]] = ++numbered;
            sum = rpb_add(sum, rpb_widen(points[corners[i]]));
        }
        corners_of(shape)[i] = numbers[corners[i]] - 1;
    }
    if (numbered > 0) shape->inner = rpb_narrow(rpb_divide(sum, numbered));

    plane *planes = shape->data;
    for (uint32_t i = 0; i < shape->triangle_count; i++, corners += 3) {
        rpb_vec3 a = points[corners[0]], b = points[corners[1]], c = points[corners[2]];
        planes[i].normal = rpb_rescale(rpb_triangle_normal_exactly(a, b, c));
        planes[i].offset = rpb_dot(planes[i].normal, rpb_widen(a));
    }
}

static rpb_status wrap_points(const rpb_shape_class *kind, const rpb_vec3 *points, uint32_t count,
                              const rpb_allocator *allocator, rpb_shape **shape)
{
    uint32_t *corners, triangle_count;
    rpb_status status = rpb_quickhull(points, count, allocator, &corners, &triangle_count);
    if (status != RPB_OK) return status;

    uint32_t vertex_count = triangle_count > 0 ? triangle_count / 2 + 2 : 0; // By Euler's formula.
    uint64_t size = (uint64_t)triangle_count * (sizeof(plane) + 3 * sizeof *corners) +
                    (uint64_t)vertex_count * sizeof *points;
    uint32_t *numbers = rpb_allocate(allocator, count, sizeof *numbers);
    status = numbers ? rpb_shape_create(kind, allocator, size, shape) : RPB_ERROR_OUT_OF_MEMORY;
    if (status == RPB_OK) {
        (*shape)->triangle_count = triangle_count;
        (*shape)->vertex_count = vertex_count;
        set_surface(*shape, points, corners, memset(numbers, 0, count * sizeof *numbers));
        measure(*shape, points, count);
    }
    rpb_release(allocator, numbers, count, sizeof *numbers);
    rpb_release(allocator, corners, 3 * (size_t)triangle_count, sizeof *corners);
    return status;
}

rpb_status rpb_shape_hull(const rpb_hull_desc *desc, rpb_shape **shape)
{
    rpb_allocator allocator;
    rpb_status status = rpb_shape_check_desc(desc, sizeof *desc, shape);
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
    rpb_status status = rpb_shape_check_desc(desc, sizeof *desc, shape);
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
