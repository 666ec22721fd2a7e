// What a mesh's build shares with its refit, and the bound that queries size their stacks by.
#ifndef RPB_WORLD_MESH_TREE_H
#define RPB_WORLD_MESH_TREE_H

#include "rayprobe/shape.h"

#include "bvh/box.h"

// The most nodes on a path from the root to a leaf.
enum { RPB_MESH_MAX_HEIGHT = 12 };

// Gives a mesh whose tree is complete the tight box around its triangles, and finds its reach.
void rpb_mesh_set_bounds(rpb_shape *shape, rpb_box bounds);

#endif
