// A mesh's data is its leaves, followed by the nodes of a tree over them. Only the mesh's own
// files, the merged tree and the ray kernels know that; other queries go through surface.h.
#pragma once

#include "core/bvh/box.h"
#include "core/bvh/ref.h"
#include "core/shape/leaf.h"

// The most nodes on a path from the root to a leaf.
enum { RPB_MESH_MAX_HEIGHT = 12 };

extern const rpb_shape_class rpb_mesh_class;

// The root is the first node, and follows the last leaf.
static inline size_t rpb_mesh_leaf_count(const rpb_shape *mesh)
{
    return rpb_ref_offset(mesh->root) / sizeof(rpb_leaf);
}

// Fills a leaf with the triangles that some items stand for.
typedef void rpb_leaf_filler(const void *context, const rpb_box *items, uint32_t count,
                             rpb_leaf *leaf);

// Makes a mesh with a tree over some triangles' padded boxes, which it reorders. There is at least
// one. The mesh's bounds are left for rpb_mesh_set_bounds.
rpb_status rpb_mesh_build(rpb_box *items, uint32_t count, rpb_leaf_filler *fill,
                          const void *context, const rpb_allocator *allocator, rpb_shape **shape);

// Gives a mesh whose tree is complete the tight box around its triangles, and finds its reach.
void rpb_mesh_set_bounds(rpb_shape *shape, rpb_box bounds);
