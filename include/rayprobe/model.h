// A model as plain data: meshes, the nodes and skins that place them, and clips that move the
// nodes.
//
// The readers of io.h make these, and so can a program with a loader of its own. Axes are the
// file's: right-handed, with Y up.
#ifndef RAYPROBE_MODEL_H
#define RAYPROBE_MODEL_H

#include "transform.h"

/// In place of an index: no parent, no mesh or no part.
#define RPB_MODEL_NONE 0xFFFFFFFFu

/// A run of a mesh's triangles that share a material.
typedef struct rpb_model_surface {
    uint32_t first_triangle;
    uint32_t triangle_count;
    float color[4];       ///< The base colour, as linear RGBA; white where the file gives none.
    const char *material; ///< Its name, in UTF-8. A reader gives an empty one for none.
} rpb_model_surface;

/// How much one joint moves a vertex.
typedef struct rpb_model_influence {
    uint32_t joint; ///< Among those of the node's skin.
    float weight;   ///< 0 or more.
} rpb_model_influence;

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

    /// `influences_per_vertex` for each vertex, or NULL if no skin bends the mesh. A vertex's
    /// weights add up to 1; or are all 0, and then its node places it.
    const rpb_model_influence *influences;
    size_t influences_per_vertex;

    /// For each vertex, how far each morph target moves it at a weight of 1. A reader gives them
    /// only for a mesh whose weights some clip changes.
    const rpb_vec3 *morph_offsets;
    const float *morph_weights; ///< One for each target. `vertices` already have these applied.
    size_t morph_count;

    /// An earlier mesh whose vertices, indices, influences and morphs are the very same arrays; or
    /// NULL. One shape can serve both.
    const struct rpb_model_mesh *original;
} rpb_model_mesh;

typedef struct rpb_model_joint {
    uint32_t node;
    rpb_transform inverse_bind; ///< From the mesh's space to the joint's, as they were bound.
} rpb_model_joint;

/// A skeleton. Each joint takes a vertex through its inverse bind and then its node's place in the
/// model, and the vertex lies at the weighted mean of those. The mesh's own node plays no part.
typedef struct rpb_model_skin {
    const char *name; ///< UTF-8; empty if it has none.
    const rpb_model_joint *joints;
    size_t joint_count;
} rpb_model_skin;

typedef struct rpb_model_node {
    const char *name;        ///< UTF-8; empty if it has none.
    uint32_t parent;         ///< A node that comes earlier, or RPB_MODEL_NONE.
    uint32_t mesh;           ///< Or RPB_MODEL_NONE. Several nodes may share one.
    uint32_t part;           ///< Its number among the nodes with a mesh, in file order.
    rpb_transform transform; ///< From this node's space to its parent's.
    rpb_vec3 position;       ///< With the next two: what `transform` was made from, for animation
    rpb_quat rotation;       ///< to replace. The identity's, if the file gave a matrix.
    rpb_vec3 scale;
    bool is_skinned;            ///< A skeleton bends its mesh, which is given here as it was bound.
    const rpb_model_skin *skin; ///< That skeleton, among the model's skins; or NULL.
    rpb_dtransform precise; ///< `transform` with all the file's digits. Only readers need set it.
    bool is_hidden; ///< It or a node above it is marked as not to be drawn. Rays still hit it.
} rpb_model_node;

/// What a channel replaces in its node.
typedef enum rpb_model_property {
    RPB_MODEL_POSITION = 0,
    RPB_MODEL_ROTATION = 1,
    RPB_MODEL_SCALE = 2,
    RPB_MODEL_WEIGHTS = 3, ///< Of its mesh's morph targets. Only in a clip's `morph_channels`.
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
    const float *times; ///< Seconds, one a key: finite, and never falling.

    /// Finite. A value is three floats, a rotation's x, y, z and w, or a weight for each target.
    /// Each key has one value, or for a spline three: the tangent coming in, the value, and the
    /// tangent going out.
    const float *values;
} rpb_model_channel;

typedef struct rpb_model_clip {
    const char *name; ///< UTF-8; empty if it has none.
    float duration;   ///< Seconds from 0 to its last key.
    const rpb_model_channel *channels;
    size_t channel_count; ///< May be 0, as when the clip only changes a mesh's shape.
    const rpb_model_channel *morph_channels;
    size_t morph_channel_count;
} rpb_model_clip;

typedef struct rpb_model {
    const rpb_model_mesh *meshes;
    size_t mesh_count;
    const rpb_model_node *nodes; ///< Parents before their children.
    size_t node_count;
    const rpb_model_clip *clips; ///< In file order.
    size_t clip_count;
    const rpb_model_skin *skins; ///< Those that the nodes use.
    size_t skin_count;
} rpb_model;

#endif
