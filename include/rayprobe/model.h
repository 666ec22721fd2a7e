// A model as plain data: meshes, the tree of nodes that places them, and clips that move the nodes.
//
// The readers of io.h make these, and so can a program with a loader of its own. Axes are the
// file's: right-handed, with Y up. Leave each `reserved` field zero.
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
    uint32_t reserved[2];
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
    uint64_t reserved[4];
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
    bool is_skinned; ///< A skeleton bends its mesh, which is given here as it was bound.
    uint64_t reserved[2];
} rpb_model_node;

/// What a channel replaces in its node.
typedef enum rpb_model_property {
    RPB_MODEL_POSITION = 0,
    RPB_MODEL_ROTATION = 1,
    RPB_MODEL_SCALE = 2,
} rpb_model_property;

/// How a channel goes from one key to the next, as glTF 2.0's appendix C defines.
typedef enum rpb_model_interpolation {
    RPB_MODEL_LINEAR = 0, ///< Rotations turn evenly, the short way round.
    RPB_MODEL_STEP = 1,
    RPB_MODEL_CUBIC_SPLINE = 2,
} rpb_model_interpolation;

/// One property of one node over time. It holds its first and last values beyond its keys.
typedef struct rpb_model_channel {
    uint32_t node;
    rpb_model_property property;
    rpb_model_interpolation interpolation;
    size_t key_count;   ///< At least one.
    const float *times; ///< Seconds, one a key: finite, from 0 up, and never falling.

    /// Finite. A value is three floats, or a rotation's x, y, z and w. Each key has one value, or
    /// for a spline three: the tangent coming in, the value, and the tangent going out.
    const float *values;
    uint64_t reserved[2];
} rpb_model_channel;

typedef struct rpb_model_clip {
    const char *name; ///< UTF-8; empty if it has none.
    float duration;   ///< Seconds from 0 to its last key.
    const rpb_model_channel *channels;
    size_t channel_count; ///< May be 0, as when the clip only changes a mesh's shape.
    uint64_t reserved[2];
} rpb_model_clip;

typedef struct rpb_model {
    uint32_t struct_size;
    const rpb_model_mesh *meshes;
    size_t mesh_count;
    const rpb_model_node *nodes; ///< Parents before their children.
    size_t node_count;
    const rpb_model_clip *clips; ///< In file order.
    size_t clip_count;
} rpb_model;

#endif
