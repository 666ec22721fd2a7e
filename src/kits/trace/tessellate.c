// One method serves every convex shape: take the hull of some support points, and add the support
// point of each face that lies too far within the shape, until none does.
#include "kits/trace/tessellate.h"

#include "rayprobe/heightfield.h"

#include "core/base/memory.h"
#include "core/base/vector.h"

// Each round about quarters the gaps, so this is far more than the finest tolerance needs.
enum { MOST_ROUNDS = 40 };

// A gap is measured at right angles to a face, and beside a rim it can be larger than that.
static const double CAUTION = 0.5;

typedef struct cloud {
    const rpb_shape *shape;
    const rpb_allocator *allocator;
    // The shape's extents. Gaps are measured after dividing by them, as on a shape that is as wide
    // as it is tall: a thin one then has no sharp rim.
    rpb_dvec size;
    rpb_vec3 *points;
    size_t count, capacity;
} cloud;

void rpb_triangles_release(rpb_triangles *triangles, const rpb_allocator *allocator)
{
    rpb_release(allocator, triangles->corners, 3 * triangles->count, sizeof *triangles->corners);
    *triangles = (rpb_triangles){0};
}

bool rpb_has_more_triangles(const rpb_shape *shape, size_t limit)
{
    rpb_shape_info info = {0};
    rpb_heightfield_info field = {0};
    (void)rpb_shape_get_info(shape, &info);
    if (info.triangle_count <= limit) return false;
    (void)rpb_heightfield_get_info(shape, &field);
    return info.triangle_count - field.removed_triangles > limit;
}

static rpb_status copy_triangles(const rpb_shape *shape, const rpb_allocator *allocator,
                                 rpb_triangles *triangles)
{
    size_t count = rpb_shape_get_triangles(shape, NULL, 0);
    rpb_vec3 *corners = rpb_allocate(allocator, 3 * count, sizeof *corners);
    if (!corners) return RPB_ERROR_OUT_OF_MEMORY;
    rpb_shape_get_triangles(shape, corners, count);
    *triangles = (rpb_triangles){corners, count};
    return RPB_OK;
}

static rpb_vec3 support(const cloud *c, rpb_dvec direction)
{
    rpb_vec3 point = {0, 0, 0};
    (void)rpb_shape_get_support(c->shape, rpb_narrow(rpb_rescale(direction)), &point);
    return point;
}

static rpb_status add_point(cloud *c, rpb_vec3 point)
{
    rpb_vec3 *points =
        rpb_grow(c->allocator, c->points, &c->capacity, c->count + 1, sizeof *points);
    if (!points) return RPB_ERROR_OUT_OF_MEMORY;
    c->points = points;
    c->points[c->count++] = point;
    return RPB_OK;
}

// Along the directions of the faces, edges and corners of its box.
static rpb_status seed(cloud *c)
{
    rpb_status status = RPB_OK;
    for (int i = 0; i < 27 && status == RPB_OK; i++) {
        const int steps[3] = {i % 3 - 1, i / 3 % 3 - 1, i / 9 - 1};
        rpb_dvec direction = {steps[0] / c->size.x, steps[1] / c->size.y, steps[2] / c->size.z};
        if (i != 13) status = add_point(c, support(c, direction));
    }
    return status;
}

static rpb_status refine(cloud *c, const rpb_triangles *surface, double tolerance)
{
    rpb_status status = RPB_OK;
    for (size_t i = 0; i < surface->count && status == RPB_OK; i++) {
        const rpb_vec3 *p = &surface->corners[3 * i];
        rpb_dvec a = rpb_widen(p[0]);
        rpb_dvec normal = rpb_cross(rpb_sub(rpb_widen(p[1]), a), rpb_sub(rpb_widen(p[2]), a));
        rpb_dvec scaled = {normal.x * c->size.x, normal.y * c->size.y, normal.z * c->size.z};
        if (rpb_largest(normal) == 0) continue;
        rpb_vec3 farthest = support(c, normal);
        if (rpb_dot(normal, rpb_sub(rpb_widen(farthest), a)) >
            CAUTION * tolerance * rpb_length(scaled))
            status = add_point(c, farthest);
    }
    return status;
}

static rpb_status wrap(const cloud *c, rpb_triangles *surface)
{
    rpb_shape *hull;
    rpb_triangles_release(surface, c->allocator);
    rpb_status status =
        rpb_shape_hull(&(rpb_hull_desc){c->allocator, c->points, c->count, 0}, &hull);
    if (status == RPB_OK) status = copy_triangles(hull, c->allocator, surface);
    rpb_shape_release(hull);
    return status;
}

rpb_status rpb_tessellate(const rpb_shape *shape, double tolerance, const rpb_allocator *allocator,
                          rpb_triangles *triangles)
{
    rpb_shape_info info = {0};
    (void)rpb_shape_get_info(shape, &info);
    cloud c = {shape, allocator, rpb_sub(rpb_widen(info.bounds.max), rpb_widen(info.bounds.min)),
               NULL,  0,         0};
    *triangles = (rpb_triangles){0};
    if (info.triangle_count > 0 || !(c.size.x > 0 && c.size.y > 0 && c.size.z > 0))
        return copy_triangles(shape, allocator, triangles);

    rpb_status status = seed(&c);
    for (size_t round = 0, wrapped = 0;
         status == RPB_OK && c.count > wrapped && round < MOST_ROUNDS; round++) {
        wrapped = c.count;
        status = wrap(&c, triangles);
        if (status == RPB_OK) status = refine(&c, triangles, tolerance);
    }
    rpb_release(allocator, c.points, c.capacity, sizeof *c.points);
    if (status != RPB_OK) rpb_triangles_release(triangles, allocator);
    return status;
}
