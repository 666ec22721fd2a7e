// What a tracer is made of, and how its rays become the core's.
#pragma once

#include "rayprobe/trace.h"

#include "core/base/vector.h"
#include "kits/trace/occluder.h"

enum { RPB_DEFAULT_BOUNCES = 4 };

// A collider's id is its occluder's index, which makes the core's rule for ties the tracer's. A run
// of triangles is one mesh, under the index of the first.
struct rpb_tracer {
    rpb_allocator allocator;
    rpb_world *world;
    rpb_occluder *occluders; // With references to their shapes, and their own copies of surfaces.
    rpb_shadow_sphere *spheres;
    size_t count, copied; // These differ only while it is being made.
    rpb_bounds bounds;
};

// The options of every cast that a tracer makes.
static inline rpb_cast_options rpb_trace_options(void)
{
    return (rpb_cast_options){.inside = RPB_INSIDE_EXIT};
}

// The closest hit as the core gives it, but that one behind the origin has a negative distance.
bool rpb_trace_find(const rpb_tracer *tracer, const rpb_trace_ray *ray, rpb_hit *hit);

// All but `t`.
rpb_trace_hit rpb_trace_hit_of(const rpb_tracer *tracer, const rpb_hit *hit);

// Writes one vec4 for the shaders, and returns where the next goes.
static inline float *rpb_put_slot(float *to, rpb_vec3 xyz, float w)
{
    const float slot[4] = {xyz.x, xyz.y, xyz.z, w};
    return (float *)memcpy(to, slot, sizeof slot) + 4;
}
