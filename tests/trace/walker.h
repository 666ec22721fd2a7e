// Reads a packed scene as a shader would, by the frozen layout alone.
#ifndef TESTS_TRACE_WALKER_H
#define TESTS_TRACE_WALKER_H

#include "rayprobe/gpu.h"
#include "trace/occluders.h"

typedef struct slot {
    rpb_vec3 xyz;
    float w;
} slot;

typedef struct node {
    rpb_vec3 lower, upper;
    size_t start, count, escape;
} node;

// Asserts that a float is a whole number that the layout allows.
size_t whole(float value);

node node_at(const rpb_packed *packed, size_t n);

// Packs a tracer of these occluders, which is gone by the time the result is read. Asserts the
// layout, that leaves hold at most four records, and that nodes enclose all the records below them.
rpb_packed checked_pack(const rpb_occluder *occluders, size_t count, float tolerance);

size_t record_count(const rpb_packed *packed);
slot record_slot(const rpb_packed *packed, size_t record, size_t number);

// A record's geometry and material, with its original index for an id.
rpb_occluder record_at(const rpb_packed *packed, size_t record);

// The closest hit, with its original index.
exact_hit walk(const rpb_packed *packed, const rpb_trace_ray *ray);

#endif
