// Packs a tracer or a world, and a frame, into the arrays of vec4 that the shaders read. The
// layouts are frozen, and are given in docs/tracing.md.
#ifndef RAYPROBE_GPU_H
#define RAYPROBE_GPU_H

#include "trace.h"

typedef struct rpb_pack_options {
    /// How far within a round shape its triangles may lie, as a share of its width. From 0.00001 to
    /// 0.25; default 0.003.
    float tolerance;
    /// One record for each occluder: boxes and round shapes stay exact under any transform, and the
    /// colliders of any other shape share one tree of its triangles. A world's always is.
    bool is_instanced;
    const rpb_allocator *allocator; ///< NULL for the tracer's, or with a world the C library's.
} rpb_pack_options;

typedef struct rpb_packed_range {
    size_t first_float, float_count; ///< Whole slots.
} rpb_packed_range;

typedef struct rpb_instanced rpb_instanced;

/// A packed scene. It may outlive its tracer or world; an instanced one retains their shapes. An
/// update that succeeds may move any of its arrays.
typedef struct rpb_packed {
    const float *floats;
    size_t float_count; ///< Four to a slot.
    /// Primitives are numbered in the order of their occluders, and a record carries that number as
    /// its original index. A sphere, box or triangle occluder is one primitive, so where there are
    /// only those it is the occluder's index. A collider may be many, a mesh's in their own order.
    /// Occluder i has those from `first_primitives[i]` up to `first_primitives[i + 1]`.
    /// In an instanced scene each occluder is one, and record i is occluder i's.
    const uint32_t *first_primitives;
    size_t occluder_count;
    /// The id and part of each occluder. This and the next three are only for instanced scenes.
    const rpb_key *keys;
    /// What the last call that succeeded rewrote: at most 64 ranges, apart and in order. One range
    /// covers everything the first time, and whenever `float_count` has changed.
    const rpb_packed_range *changes;
    size_t change_count;
    bool has_new_keys; ///< Whether that call changed `keys`, or was the first.
    rpb_allocator allocator;
    rpb_instanced *instanced; ///< Private.
} rpb_packed;

/// Packs a tracer. Unless it is instanced, evenly scaled spheres and axis-aligned boxes stay what
/// they are, and everything else becomes triangles in world space. On failure `*packed` is zeros.
/// @param reason May be NULL, and else gets the cause of a failure in words, or NULL.
/// @return RPB_ERROR_NOT_FINITE for geometry or a material that is not; RPB_ERROR_LIMIT for bounds
/// beyond the range of floats, an index above 2^24, or more than 2^27 floats.
RPB_API rpb_status rpb_tracer_pack(const rpb_tracer *tracer, const rpb_pack_options *options,
                                   rpb_packed *packed, const char **reason);

/// Brings an instanced scene up to date with a world or a snapshot, rewriting little more than what
/// differs. Its occluders are the colliders in order of id and part, in a matte grey of 0.8.
/// @param packed All zeros the first time, when the allocator is read. A failure leaves it as it
/// was.
/// @return as rpb_tracer_pack does; RPB_ERROR_ARGUMENT if `packed` is a tracer's.
RPB_API rpb_status rpb_world_pack(const rpb_world *world, const rpb_pack_options *options,
                                  rpb_packed *packed, const char **reason);

typedef struct rpb_occluder_move {
    uint32_t occluder; ///< Its index as given to the tracer. It must be a collider.
    rpb_transform transform;
} rpb_occluder_move;

/// Moves occluders in a tracer's instanced scene, but not in the tracer. The last move of one wins.
/// A failure leaves the scene as it was.
/// @return as rpb_tracer_pack does; RPB_ERROR_ZERO_TRANSFORM; or RPB_ERROR_ARGUMENT for another
/// kind of scene or occluder.
RPB_API rpb_status rpb_packed_move(rpb_packed *packed, const rpb_occluder_move *moves, size_t count,
                                   const char **reason);

/// Frees what a packed scene holds, and zeroes it. NULL, or one that is all zeros, is allowed.
RPB_API void rpb_packed_destroy(rpb_packed *packed);

/// How many floats rpb_frame_pack writes: 32, and 16 for each light.
RPB_API size_t rpb_frame_float_count(const rpb_frame *frame);

/// Writes a frame's camera and lighting. The shaders always shade, with exact shadows.
/// @return what rpb_frame_check does, or RPB_ERROR_LIMIT if `capacity` is too small.
RPB_API rpb_status rpb_frame_pack(const rpb_frame *frame, float *floats, size_t capacity,
                                  const char **reason);

/// How many passes share out a frame's samples and lights so that none casts more than 128 rays for
/// a pixel; 0 if the frame is invalid.
RPB_API size_t rpb_frame_pass_count(const rpb_frame *frame);

/// Writes the frame array of one pass, counted from 0. The shaders draw it in linear colour, and
/// the passes add up to the picture before its clamp and gamma. It takes 32 floats and 16 for each
/// of its own lights, so rpb_frame_float_count is always enough.
/// @return as rpb_frame_pack does, or RPB_ERROR_ARGUMENT if there is no such pass.
RPB_API rpb_status rpb_frame_pack_pass(const rpb_frame *frame, size_t pass, float *floats,
                                       size_t capacity, const char **reason);

#endif
