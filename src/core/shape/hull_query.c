// A hull's ray test and support function.
#include "core/shape/hull_query.h"

#include "core/base/compiler.h"
#include "core/shape/clip.h"

// The planes are rounded, so they do not quite meet at the hull's corners and edges. A ray misses
// only if it also misses them moved out by this share of the magnitudes involved.
static const double PLANE_ERROR = 0x1p-47;

typedef struct clipping {
    rpb_point_search search;
    const rpb_shape *shape;
    const rpb_local_ray *ray;
    rpb_chord *chord;
    rpb_dvec place_error, direction_error;
    double earliest, latest; // The chord, were the planes moved out. It misses once these cross.

    // For a large hull: the line's chord in its box, and the ends of what is left of that, from
    // `inner`. Only a plane that cuts off an end can matter.
    rpb_chord in_box;
    rpb_dvec ends[2];
    double end_error;
} clipping;

RPB_INLINE void clip_to_plane(clipping *c, const rpb_hull_plane *face)
{
    const rpb_local_ray *ray = c->ray;
    double depth = rpb_difference(face->offset * ray->scale, rpb_dot(face->normal, ray->origin));
    double slope = rpb_dot(face->normal, ray->direction);
    double depth_error = rpb_dot(rpb_abs(face->normal), c->place_error);
    double slope_error = rpb_dot(rpb_abs(face->normal), c->direction_error);
    if (slope < -slope_error) {
        rpb_chord_enter(c->chord, depth / slope, face->normal);
        c->earliest = rpb_max(c->earliest, (depth + depth_error) / slope);
    } else if (slope > slope_error) {
        rpb_chord_leave(c->chord, depth / slope, face->normal);
        c->latest = rpb_min(c->latest, (depth + depth_error) / slope);
    } else if (depth < -depth_error) {
        c->earliest = INFINITY, c->latest = -INFINITY;
    }
}

static void find_ends(clipping *c)
{
    const double ends[2] = {rpb_max(c->chord->enter, c->in_box.enter),
                            rpb_min(c->chord->leave, c->in_box.leave)};
    if (c->earliest > c->in_box.leave || c->latest < c->in_box.enter)
        c->earliest = INFINITY, c->latest = -INFINITY;
    for (size_t i = 0; i < 2; i++) {
        double t = rpb_min(rpb_max(ends[i], c->in_box.enter), c->in_box.leave);
        rpb_dvec point = rpb_along(c->ray->origin, c->ray->direction, t);
        c->ends[i] = rpb_sub(rpb_scale(point, 1 / c->ray->scale), rpb_widen(c->shape->inner));
    }
    // The poles are good to 2^-22.
    c->end_error = 0x1p-21 * rpb_max(rpb_largest(c->ends[0]), rpb_largest(c->ends[1])) +
                   4 * rpb_largest(c->place_error);
}

static double promise_of_planes(const rpb_point_search *search, const rpb_bounds *poles)
{
    const clipping *c = (const clipping *)search;
    if (c->earliest > c->latest) return -1;
    rpb_dvec size = rpb_bounds_extent(poles);
    return rpb_max(rpb_farthest_along(poles, c->ends[0]), rpb_farthest_along(poles, c->ends[1])) +
           (size.x + size.y + size.z) * c->end_error - 1;
}

static void take_plane(rpb_point_search *search, uint32_t face)
{
    clipping *c = (clipping *)search;
    double enter = c->chord->enter, leave = c->chord->leave;
    clip_to_plane(c, (const rpb_hull_plane *)c->shape->data + face);
    if (c->chord->enter != enter || c->chord->leave != leave) find_ends(c);
}

// The box is grown, so that some plane cuts off each end of the line's chord in it.
static bool clip_to_many_planes(clipping *c)
{
    const rpb_local_ray *ray = c->ray;
    rpb_dvec low = rpb_scale(rpb_widen(c->shape->bounds.min), ray->scale);
    rpb_dvec high = rpb_scale(rpb_widen(c->shape->bounds.max), ray->scale);
    double margin = 0x1p-4 * rpb_largest(rpb_sub(high, low)) + 4 * rpb_largest(c->place_error);
    c->in_box = *c->chord;
    for (int k = 0; k < 3; k++)
        if (!rpb_clip_slab(rpb_axis_of(ray->origin, k), rpb_axis_of(ray->direction, k),
                           rpb_axis_of(low, k) - margin, rpb_axis_of(high, k) + margin,
                           (rpb_dvec){0}, &c->in_box))
            return false;
    find_ends(c);
    c->search = (rpb_point_search){promise_of_planes, take_plane};
    rpb_point_tree_search(rpb_hull_plane_tree(c->shape), c->shape->triangle_count, &c->search);
    return c->earliest <= c->latest && isfinite(c->chord->enter) && isfinite(c->chord->leave);
}

bool rpb_clip_hull(const rpb_shape *shape, const rpb_local_ray *ray, rpb_chord *chord)
{
    rpb_dvec extent = rpb_scale(rpb_bounds_extent(&shape->bounds), ray->scale);
    clipping c = {.shape = shape,
                  .ray = ray,
                  .chord = chord,
                  .place_error = rpb_scale(rpb_add(extent, rpb_abs(ray->origin)), PLANE_ERROR),
                  .direction_error = rpb_scale(rpb_abs(ray->direction), PLANE_ERROR / 4),
                  .earliest = -INFINITY,
                  .latest = INFINITY};
    if (shape->has_plane_tree) {
        clipping searched = c;
        if (!clip_to_many_planes(&searched)) return false;
        c.latest = searched.latest;
    } else {
        const rpb_hull_plane *faces = shape->data;
        for (uint32_t i = 0; i < shape->triangle_count; i++) {
            clip_to_plane(&c, &faces[i]);
            if (c.earliest > c.latest) return false;
        }
    }
    if (chord->enter > chord->leave) chord->enter = chord->leave = rpb_min(chord->enter, c.latest);
    return shape->triangle_count > 0;
}

typedef struct reaching {
    rpb_point_search search;
    const rpb_vec3 *vertices;
    rpb_dvec direction;
    uint32_t best;
    double farthest;
} reaching;

static double promise_of_vertices(const rpb_point_search *search, const rpb_bounds *box)
{
    const reaching *r = (const reaching *)search;
    double gain = rpb_farthest_along(box, r->direction) - r->farthest;
    return gain > 0 ? gain : -1;
}

static inline void take_vertex(rpb_point_search *search, uint32_t vertex)
{
    reaching *r = (reaching *)search;
    double along = rpb_dot(rpb_widen(r->vertices[vertex]), r->direction);
    if (along > r->farthest) r->farthest = along, r->best = vertex;
}

rpb_dvec rpb_support_hull(const rpb_shape *shape, rpb_dvec direction)
{
    reaching r = {
        .vertices = rpb_hull_vertices(shape), .direction = direction, .farthest = -INFINITY};
    if (shape->triangle_count < RPB_LARGE_HULL) {
        for (uint32_t i = 0; i < shape->vertex_count; i++)
            take_vertex(&r.search, i);
        return rpb_widen(r.vertices[r.best]);
    }
    reaching searched = r;
    searched.search = (rpb_point_search){promise_of_vertices, take_vertex};
    take_vertex(&searched.search, 0);
    rpb_point_tree_search(rpb_hull_vertex_tree(shape), shape->vertex_count, &searched.search);
    return rpb_widen(r.vertices[searched.best]);
}
