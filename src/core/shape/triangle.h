// The ray-triangle test: doubles with error bounds, then exact arithmetic for a sign within them.
//
// With corner a and edges e1, e2 in world space, relative to the ray's origin, Cramer's rule on
// t d = a + u e1 + v e2 gives each unknown as a volume over the same `slope`. The volumes' signs
// are always the true ones. So no ray passes between triangles that meet, even at a T-junction,
// and a triangle with no area, or seen edge-on, has a slope of exactly zero.
#pragma once

#include "core/base/simd.h"
#include "core/shape/crossing.h"
#include "core/shape/leaf.h"

// A triangle relative to the ray's origin, with bounds on the terms that were summed to get there.
typedef struct rpb_placed_triangle {
    rpb_d3 a, e1, e2;
    double a_size, edge_size;
} rpb_placed_triangle;

// A volume sums six products, each off by at most 14 roundings of 2^-53, and the third weight sums
// three volumes. So a sign is sure above the first of these shares of the terms' size, and a value
// is good to 26 bits above the second.
#define RPB_VOLUME_SURE 0x1p-45
#define RPB_VOLUME_ACCURATE 0x1p-20

// The same test with no rounding. If the ray's line touches the triangle, it gives the volumes as
// `t`, `u` and `v`, the slope as `weight`, and the normal by the winding.
bool rpb_measure_triangle_exactly(const rpb_leaf *leaf, size_t lane, const rpb_transform *transform,
                                  const rpb_line *line, rpb_crossing *volumes);

// Whether the ray's line would still touch the triangle if it were moved aside by a vanishing
// amount, the same for every triangle. So of two that share an edge on the ray, just one keeps it.
bool rpb_triangle_keeps_ray(const rpb_leaf *leaf, size_t lane, const rpb_transform *transform,
                            const rpb_line *line);

// Only such a crossing needs rpb_triangle_keeps_ray.
static inline bool rpb_is_near_an_edge(const rpb_crossing *c)
{
    double u = c->u / c->weight, v = c->v / c->weight;
    return rpb_min(rpb_min(u, v), 1 - u - v) < 0x1p-40;
}

RPB_INLINE rpb_d3 rpb_read_corner(const rpb_leaf *leaf, size_t lane, int corner)
{
    rpb_vec3 p = rpb_leaf_corner(leaf, lane, corner);
    return rpb_d3_widen(rpb_f4_set(p.x, p.y, p.z, 0));
}

RPB_INLINE rpb_placed_triangle rpb_place_triangle(const rpb_leaf *leaf, size_t lane,
                                                  const rpb_transform *transform, rpb_d3 origin)
{
    rpb_d3 a = rpb_read_corner(leaf, lane, 0);
    rpb_d3 e1 = rpb_d3_sub(rpb_read_corner(leaf, lane, 1), a);
    rpb_d3 e2 = rpb_d3_sub(rpb_read_corner(leaf, lane, 2), a);
    rpb_d3 edges = rpb_d3_add(rpb_d3_abs(e1), rpb_d3_abs(e2));
    if (!transform) {
        a = rpb_d3_sub(a, origin);
        return (rpb_placed_triangle){a, e1, e2, rpb_d3_sum(rpb_d3_abs(a)), rpb_d3_sum(edges)};
    }
    const rpb_d3 m[3] = {rpb_d3_read(&transform->x), rpb_d3_read(&transform->y),
                         rpb_d3_read(&transform->z)};
    const rpb_d3 sizes[3] = {rpb_d3_abs(m[0]), rpb_d3_abs(m[1]), rpb_d3_abs(m[2])};
    rpb_vec3 p = transform->position;
    rpb_d3 offset = rpb_d3_sub(rpb_d3_widen(rpb_f4_set(p.x, p.y, p.z, 0)), origin);
    return (rpb_placed_triangle){
        rpb_d3_add(rpb_d3_combine(m, a), offset), rpb_d3_combine(m, e1), rpb_d3_combine(m, e2),
        rpb_d3_sum(rpb_d3_add(rpb_d3_combine(sizes, rpb_d3_abs(a)), rpb_d3_abs(offset))),
        rpb_d3_sum(rpb_d3_combine(sizes, edges))};
}

// Gives what rpb_measure_triangle_exactly does, which it falls back on. It may also return false
// for a triangle behind the origin.
RPB_INLINE bool rpb_measure_triangle(const rpb_leaf *leaf, size_t lane,
                                     const rpb_transform *transform, const rpb_line *line,
                                     rpb_crossing *volumes)
{
    rpb_placed_triangle p = rpb_place_triangle(leaf, lane, transform, rpb_d3_read(&line->origin));
    rpb_d3 direction = rpb_d3_read(&line->direction);
    rpb_d3 normal = rpb_d3_cross(p.e1, p.e2), moment = rpb_d3_cross(p.a, direction);
    double slope = rpb_d3_dot(normal, direction), t = rpb_d3_dot(normal, p.a);
    double u = rpb_d3_dot(moment, p.e2), v = -rpb_d3_dot(moment, p.e1), w = slope - u - v;

    double least = rpb_min(rpb_min(u, v), w), most = rpb_max(rpb_max(u, v), w);
    double error_bound = RPB_VOLUME_SURE * p.edge_size * line->length * (p.a_size + p.edge_size);
    double area_size = p.edge_size * p.edge_size, t_size = area_size * p.a_size;
    bool inside = rpb_max(least, -most) > error_bound;
    if (RPB_RARELY(!inside || fabs(slope) <= RPB_VOLUME_ACCURATE * area_size * line->length ||
                   fabs(t) <= RPB_VOLUME_ACCURATE * t_size)) {
        bool outside = rpb_min(-least, most) > error_bound;
        bool behind = inside && t * copysign(1, most) < -RPB_VOLUME_SURE * t_size;
        rpb_crossing exact;
        if (outside || behind || !rpb_measure_triangle_exactly(leaf, lane, transform, line, &exact))
            return false;
        *volumes = exact;
        return true;
    }
    rpb_d3_store(volumes->normal, normal);
    volumes->t = t;
    volumes->u = u;
    volumes->v = v;
    volumes->weight = slope;
    return true;
}

// Tests one triangle of a leaf, under any transform, or NULL for the identity. RPB_HIT_BACK_FACE
// is set by the winding in world space.
RPB_INLINE bool rpb_cross_triangle(const rpb_leaf *leaf, size_t lane,
                                   const rpb_transform *transform, const rpb_line *line,
                                   rpb_crossing *crossing)
{
    if (!rpb_measure_triangle(leaf, lane, transform, line, crossing)) return false;
    double slope = crossing->weight;
    rpb_d3_store(crossing->normal,
                 rpb_d3_scale(rpb_d3_load(crossing->normal), copysign(1, -slope)));
    crossing->t /= slope;
    crossing->distance = (float)(crossing->t * line->length) + 0.0f;
    crossing->flags = slope > 0 ? RPB_HIT_BACK_FACE : 0;
    return crossing->t >= 0 && crossing->distance >= line->min && crossing->distance <= line->max;
}
