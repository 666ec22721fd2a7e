// A model as plain data: meshes, and the tree of nodes that places them.
//
// The readers of io.h make these, and so can a program with a loader of its own. Axes are the
// file's: right-handed, with Y up.
#ifndef RAYPROBE_MODEL_H
#define RAYPROBE_MODEL_H

#include "transform.h"

/// In place of an index: no parent, no mesh or no part.
#define RPB_MODEL_NONE 0xFFFFFFFFu

/// A run of a mesh's triangles that share a colour.
typedef struct rpb_model_surface {
    uint32_t first_triangle;
    uint32_t triangle_count;
    float color[4]; ///< The base colour, as linear RGBA; white where the file gives none.
} rpb_model_surface;

/// Its triangles are in file order, those with no area too. It has none if the file gave it only
/// points or lines.
typedef struct rpb_model_mesh {
    const char *name; ///< UTF-8; empty if it has none.
    const rpb_vec3 *vertices;
    size_t vertex_count;
    const uint32_t *indices; ///< Three a triangle.
    size_t triangle_count;
    const rpb_model_surface *surfaces; ///< In order, covering every triangle.
    size_t surface_count;
} rpb_model_mesh;

typedef struct rpb_model_node {
    const char *name;        ///< UTF-8; empty if it has none.
    uint32_t parent;         ///< A node that comes earlier, or RPB_MODEL_NONE.
    uint32_t mesh;           ///< Or RPB_MODEL_NONE. Several nodes may share one.
    uint32_t part;           ///< Its number among the nodes with a mesh, in file order.
    rpb_transform transform; ///< From this node's space to its parent's.
    rpb_vec3 position;       ///< With the next two: what `transform` was made from, for animation
    rpb_quat rotation;       ///< to replace. The identity's, if the file gave a matrix.
    rpb_vec3 scale;
} rpb_model_node;

typedef struct rpb_model {
    uint32_t struct_size;
    const rpb_model_mesh *meshes;
    size_t mesh_count;
    const rpb_model_node *nodes; ///< Parents before their children.
    size_t node_count;
} rpb_model;

#endif
