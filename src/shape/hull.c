// The convex hull: a plane for each triangle of its surface, followed by their corners.
#include "shape/clip.h"
#include "shape/quickhull.h"

#include "base/exact.h"
#include "base/memory.h"

// The half-space normal . p <= offset. The normal's largest component is between 1 and 2.
typedef struct plane {
    rpb_dvec normal;
    double offset;
} plane;

static rpb_vec3 *corners_of(const rpb_shape *shape)
{
    return (rpb_vec3 *)((plane *)shape->data + shape->triangle_count);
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
        rpb_dvec normal = rpb_triangle_normal_exactly(corners[0], corners[1], corners[2]);
        planes[i].normal = rpb_rescale(normal);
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
