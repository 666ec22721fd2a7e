// Seeded scenes of spheres, boxes and triangles, and their hits by brute force in doubles.
#ifndef TESTS_TRACE_OCCLUDERS_H
#define TESTS_TRACE_OCCLUDERS_H

#include "rayprobe/trace.h"
#include "support/reference_math.h"

#define WHITE V(1, 1, 1)
#define MATTE rpb_material_from(V(0.5f, 0.5f, 0.5f))

#define assert_vector_near(value, expected, tolerance)                                             \
    assert_vec3_near(value, (expected).x, (expected).y, (expected).z, tolerance)

static inline rpb_vec3 narrow(vector v)
{
    return V((float)v.x, (float)v.y, (float)v.z);
}

rpb_tracer *tracer_of(const rpb_occluder *occluders, size_t count);
rpb_occluder shape_occluder(rpb_shape *shape, rpb_transform place);

rpb_material random_material(rng *random);

// Each kind in turn, a metre or two across and within `spread` of the origin; for free().
rpb_occluder *random_occluders(rng *random, size_t count, float spread);

// One light of each kind.
void random_lights(rng *random, rpb_light lights[3]);

// From anywhere in such a scene, in any direction of any length, half of them with short ranges.
rpb_trace_ray random_ray(rng *random, float spread);

typedef struct exact_hit {
    double t; // INFINITY for a miss.
    vector normal;
    size_t index;
} exact_hit;

exact_hit exact_hit_on(const rpb_occluder *occluder, const rpb_trace_ray *ray);
exact_hit exact_closest(const rpb_occluder *occluders, size_t count, const rpb_trace_ray *ray);

// Asserts that the tracer's closest hit and occlusion are these, and returns whether it is a hit.
bool assert_traces_to(const rpb_tracer *tracer, const rpb_trace_ray *ray, exact_hit expected);

#endif
