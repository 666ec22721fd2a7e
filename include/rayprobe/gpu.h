// Packs a tracer and a frame into the arrays of vec4 that the shaders read. The layouts are frozen,
// and are given in docs/tracing.md.
#ifndef RAYPROBE_GPU_H
#define RAYPROBE_GPU_H

#include "trace.h"

typedef struct rpb_pack_options {
    /// How far within a round shape its triangles may lie, as a share of its width. From 0.00001 to
    /// 0.25; default 0.003.
    float tolerance;
} rpb_pack_options;

/// A packed scene. Its memory comes from the tracer's allocator, and it may outlive the tracer.
typedef struct rpb_packed {
    const float *floats;
    size_t float_count; ///< Four to a slot.
    /// Primitives are numbered in the order of their occluders, and a record carries that number as
    /// its original index. A sphere, box or triangle occluder is one primitive, so where there are
    /// only those it is the occluder's index. A collider may be many, a mesh's in their own order.
    /// Occluder i has those from `first_primitives[i]` up to `first_primitives[i + 1]`.
    const uint32_t *first_primitives;
    size_t occluder_count;
    rpb_allocator allocator;
} rpb_packed;

/// Packs a tracer. Evenly scaled spheres and axis-aligned boxes stay what they are, and everything
/// else becomes triangles in world space. On failure `*packed` is all zeros.
/// @param reason May be NULL, and else gets the cause of a failure in words, or NULL.
/// @return RPB_ERROR_NOT_FINITE for geometry or a material that is not; RPB_ERROR_LIMIT for bounds
/// beyond the range of floats, an index above 2^24, or more than 2^27 floats.
RPB_API rpb_status rpb_tracer_pack(const rpb_tracer *tracer, const rpb_pack_options *options,
                                   rpb_packed *packed, const char **reason);

/// Frees what a packed scene holds, and zeroes it. NULL, or one that is all zeros, is allowed.
RPB_API void rpb_packed_destroy(rpb_packed *packed);

/// How many floats rpb_frame_pack writes: 32, and 16 for each light.
RPB_API size_t rpb_frame_float_count(const rpb_frame *frame);

/// Writes a frame's camera and lighting. The shaders always shade, with exact shadows.
/// @return what rpb_frame_check does, or RPB_ERROR_LIMIT if `capacity` is too small.
RPB_API rpb_status rpb_frame_pack(const rpb_frame *frame, float *floats, size_t capacity,
                                  const char **reason);

#endif
