// A fixed tree over some points, which spares a large hull's queries most of its vertices and
// faces.
#pragma once

#include "core/shape/shape.h"

// The bytes of a tree over `count` points, a multiple of 4.
size_t rpb_point_tree_size(uint32_t count);

// The points are finite. Returns false if working memory runs out.
bool rpb_point_tree_build(void *tree, const rpb_vec3 *points, uint32_t count,
                          const rpb_allocator *allocator);

typedef struct rpb_point_search {
    // Negative if no point in a box matters any more. The most promising boxes are opened first.
    double (*promise)(const struct rpb_point_search *search, const rpb_bounds *box);
    void (*take)(struct rpb_point_search *search, uint32_t point);
} rpb_point_search;

// The same search takes the same points in the same order on every processor.
void rpb_point_tree_search(const void *tree, uint32_t count, rpb_point_search *search);

// The greatest dot product of a point in a box with a direction, rounded as rpb_dot rounds.
static inline double rpb_farthest_along(const rpb_bounds *box, rpb_dvec d)
{
    return rpb_max(box->min.x * d.x, box->max.x * d.x) +
           rpb_max(box->min.y * d.y, box->max.y * d.y) +
           rpb_max(box->min.z * d.z, box->max.z * d.z);
}
