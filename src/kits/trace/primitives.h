// A tracer's occluders as the three kinds of primitive that the shaders know.
#pragma once

#include "kits/trace/tracer.h"

// The most floats in a packed scene, and those of one record.
enum { RPB_MOST_PACKED_FLOATS = 1 << 27, RPB_RECORD_FLOATS = 32 };

#define RPB_TOO_MANY_FLOATS "the scene needs more than 2^27 floats, or an index above 2^24"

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

// Lists them in order, and where each occluder's start, with the total last. The caller releases
// the items, also after a failure, which sets `*reason` unless memory ran out.
rpb_status rpb_list_primitives(const rpb_tracer *tracer, double tolerance,
                               rpb_primitives *primitives, uint32_t *firsts, const char **reason);
