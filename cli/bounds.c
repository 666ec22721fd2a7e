// Bounds a collider by how far its shape reaches along each of the world's axes.
#include "bounds.h"

#include "report.h"

#include "base/vector.h"

rpb_bounds empty_bounds(void)
{
    return (rpb_bounds){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
}

bool bounds_are_empty(rpb_bounds bounds)
{
    return bounds.min.x > bounds.max.x;
}

rpb_bounds join_bounds(rpb_bounds a, rpb_bounds b)
{
    return (rpb_bounds){
        {fminf(a.min.x, b.min.x), fminf(a.min.y, b.min.y), fminf(a.min.z, b.min.z)},
        {fmaxf(a.max.x, b.max.x), fmaxf(a.max.y, b.max.y), fmaxf(a.max.z, b.max.z)}};
}

static const rpb_vec3 *corners_of(const rpb_shape *shape, size_t triangle_count,
                                  corner_cache *cache)
{
    if (cache->shape != shape) {
        cache->corners = resize(cache->corners, triangle_count, sizeof(rpb_vec3[3]));
        rpb_shape_get_triangles(shape, cache->corners, triangle_count);
        cache->shape = shape;
    }
    return cache->corners;
}

static double box_reach(rpb_bounds box, rpb_dvec along)
{
    rpb_dvec corner = {along.x < 0 ? box.min.x : box.max.x, along.y < 0 ? box.min.y : box.max.y,
                       along.z < 0 ? box.min.z : box.max.z};
    return rpb_dot(corner, along);
}

// The largest dot product of `along` with a point of the shape: its support function.
static double reach(const rpb_shape *shape, const rpb_shape_info *info, rpb_dvec along,
                    corner_cache *cache)
{
    bool is_along_an_axis = (along.x != 0) + (along.y != 0) + (along.z != 0) <= 1;
    if (is_along_an_axis || info->type == RPB_SHAPE_BOX) return box_reach(info->bounds, along);

    double rise = along.y * info->height / 2;
    if (info->type == RPB_SHAPE_SPHERE || info->type == RPB_SHAPE_CAPSULE)
        return fabs(rise) + info->radius_top * rpb_length(along);
    if (info->type == RPB_SHAPE_CYLINDER || info->type == RPB_SHAPE_CONE) {
        double across = sqrt(along.x * along.x + along.z * along.z);
        return rpb_max(info->radius_top * across + rise, info->radius_bottom * across - rise);
    }
    const rpb_vec3 *corners = corners_of(shape, info->triangle_count, cache);
    double farthest = -INFINITY;
    for (size_t i = 0; i < 3 * info->triangle_count; i++)
        farthest = rpb_max(farthest, rpb_dot(rpb_widen(corners[i]), along));
    return farthest;
}

rpb_bounds collider_bounds(const rpb_collider_desc *collider, corner_cache *cache)
{
    rpb_shape_info info = {0};
    rpb_shape_get_info(collider->shape, &info);
    bool needs_triangles = info.type == RPB_SHAPE_MESH || info.type == RPB_SHAPE_HULL ||
                           info.type == RPB_SHAPE_WEDGE || info.type == RPB_SHAPE_CORNER_WEDGE;
    if (needs_triangles && info.triangle_count == 0) return empty_bounds();

    const rpb_transform *t = &collider->transform;
    rpb_dvec rows[3] = {
        {t->x.x, t->y.x, t->z.x}, {t->x.y, t->y.y, t->z.y}, {t->x.z, t->y.z, t->z.z}};
    double back[3], forth[3];
    for (int i = 0; i < 3; i++) {
        back[i] = reach(collider->shape, &info, rpb_scale(rows[i], -1), cache);
        forth[i] = reach(collider->shape, &info, rows[i], cache);
    }
    rpb_dvec position = rpb_widen(t->position);
    return (rpb_bounds){rpb_narrow(rpb_sub(position, (rpb_dvec){back[0], back[1], back[2]})),
                        rpb_narrow(rpb_add(position, (rpb_dvec){forth[0], forth[1], forth[2]}))};
}
