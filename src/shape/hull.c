// The convex hull: a plane for each triangle of its surface, followed by their corners.
#include "shape/clip.h"
#include "shape/quickhull.h"

#include "base/exact.h"
#include "base/memory.h"

// The half-space normal . p <= offset.
typedef struct plane {
    rpb_dvec normal;
    double offset;
} plane;

static rpb_vec3 *corners_of(const rpb_shape *shape)
{
    return (rpb_vec3 *)((plane *)shape->data + shape->triangle_count);
}

static bool clip_hull(const rpb_shape *shape, const rpb_local_ray *ray, rpb_span *span)
{
    const plane *planes = shape->data;
    for (uint32_t i = 0; i < shape->triangle_count; i++) {
        double depth = planes[i].offset * ray->scale - rpb_dot(planes[i].normal, ray->origin);
        double slope = rpb_dot(planes[i].normal, ray->direction);
        if (slope < 0) rpb_span_enter(span, depth / slope, planes[i].normal);
        if (slope > 0) rpb_span_leave(span, depth / slope, planes[i].normal);
        if ((slope == 0 && depth < 0) || span->enter > span->leave) return false;
    }
    return shape->triangle_count > 0;
}

static void get_hull_triangles(const rpb_shape *shape, rpb_vec3 *corners, size_t count)
{
    memcpy(corners, corners_of(shape), 3 * count * sizeof *corners);
}

static const rpb_shape_class hull_class = {RPB_SHAPE_HULL, clip_hull, get_hull_triangles};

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

static void set_surface(rpb_shape *shape, const rpb_vec3 *corners, uint32_t triangle_count)
{
    shape->triangle_count = triangle_count;
    memcpy(corners_of(shape), corners, 3 * sizeof *corners * triangle_count);
    plane *planes = shape->data;
    for (uint32_t i = 0; i < triangle_count; i++, corners += 3) {
        planes[i].normal = rpb_triangle_normal(corners[0], corners[1], corners[2]);
        planes[i].offset = rpb_dot(planes[i].normal, rpb_widen(corners[0]));
    }
}

static rpb_status wrap_points(const rpb_vec3 *points, uint32_t count,
                              const rpb_allocator *allocator, rpb_shape **shape)
{
    rpb_vec3 *corners;
    uint32_t triangle_count;
    rpb_status status = rpb_quickhull(points, count, allocator, &corners, &triangle_count);
    if (status != RPB_OK) return status;
    uint64_t size = (uint64_t)triangle_count * (sizeof(plane) + 3 * sizeof *corners);
    status = rpb_shape_create(&hull_class, allocator, size, shape);
    if (status == RPB_OK) {
        set_surface(*shape, corners, triangle_count);
        measure(*shape, points, count);
    }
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
        status = wrap_points(points, (uint32_t)desc->point_count, &allocator, shape);
    rpb_release(&allocator, points, desc->point_count, sizeof *points);
    return status;
}
