// A tracer's occluders as the three kinds of primitive that the shaders know.
#pragma once

#include "kits/trace/packed_tree.h"
#include "kits/trace/tracer.h"

// No more fit in a packed scene, even in full leaves, where each has half a node.
enum { RPB_MOST_PRIMITIVES = RPB_MOST_PACKED_FLOATS / (RPB_RECORD_FLOATS + RPB_NODE_FLOATS / 2) };

#define RPB_TOO_MANY_FLOATS "the scene needs more than 2^27 floats, or an index above 2^24"
#define RPB_BEYOND_FLOATS "an occluder's bounds are beyond the range of floats"

typedef struct rpb_gpu_primitive {
    rpb_occluder_type type; // Not a collider.
    rpb_vec3 points[3];     // As an occluder's.
    float radius;
    uint32_t occluder, triangle; // For its material.
    rpb_bounds bounds;           // Finite, and rounded outward.
} rpb_gpu_primitive;

typedef struct rpb_primitives {
    rpb_gpu_primitive *items;
    size_t count, capacity;
} rpb_primitives;

static inline bool rpb_bounds_are_finite(const rpb_bounds *bounds)
{
    return rpb_vec3_is_finite(bounds->min) && rpb_vec3_is_finite(bounds->max);
}

// Refuses geometry or a material that is not finite, and then sets `*reason`.
rpb_status rpb_check_packable(const rpb_occluder *occluder, const char **reason);

// The geometry of an occluder that is not a collider.
rpb_gpu_primitive rpb_plain_primitive(const rpb_occluder *occluder);

// Works out its bounds, which may overflow.
void rpb_bound_primitive(rpb_gpu_primitive *primitive);

// Writes its record.
void rpb_put_primitive(float *to, const rpb_gpu_primitive *primitive, const rpb_material *material,
                       uint32_t original_index);

// Lists them in order, and where each occluder's start, with the total last. The caller releases
// the items, also after a failure. That sets `*reason`, unless memory ran out or they are too many.
rpb_status rpb_list_primitives(const rpb_tracer *tracer, double tolerance,
                               const rpb_allocator *allocator, rpb_primitives *primitives,
                               uint32_t *firsts, const char **reason);
