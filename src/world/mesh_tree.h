// The bound on a mesh's tree that queries size their stacks by.
#ifndef RPB_WORLD_MESH_TREE_H
#define RPB_WORLD_MESH_TREE_H

// The most nodes on a path from the root to a leaf.
enum { RPB_MESH_MAX_HEIGHT = 12 };

#endif
