// A hull's data: a plane for each triangle of its surface, then its vertices, then three indices of
// those for each triangle. A large hull also has a tree over its vertices, and one over its planes.
#pragma once

#include "core/shape/point_tree.h"

// With fewer triangles it is quicker to try them all.
enum { RPB_LARGE_HULL = 1024 };

// The half-space normal . p <= offset. The normal's largest component is between 1 and 2.
typedef struct rpb_hull_plane {
    rpb_dvec normal;
    double offset;
} rpb_hull_plane;

static inline rpb_vec3 *rpb_hull_vertices(const rpb_shape *shape)
{
    return (rpb_vec3 *)((rpb_hull_plane *)shape->data + shape->triangle_count);
}

static inline uint32_t *rpb_hull_corners(const rpb_shape *shape)
{
    return (uint32_t *)(rpb_hull_vertices(shape) + shape->vertex_count);
}

static inline char *rpb_hull_vertex_tree(const rpb_shape *shape)
{
    return (char *)(rpb_hull_corners(shape) + 3 * (size_t)shape->triangle_count);
}

// Its points are the planes' poles: a point p is within a plane if pole . (p - inner) <= 1.
static inline char *rpb_hull_plane_tree(const rpb_shape *shape)
{
    return rpb_hull_vertex_tree(shape) + rpb_point_tree_size(shape->vertex_count);
}

bool rpb_clip_hull(const rpb_shape *shape, const rpb_local_ray *ray, rpb_chord *chord);
rpb_dvec rpb_support_hull(const rpb_shape *shape, rpb_dvec direction);
