// Short ways to make shapes, worlds and rays that must be valid, and to compare hits.
#ifndef TESTS_FIXTURES_H
#define TESTS_FIXTURES_H

#include "support/support.h"

#include <math.h>

#define V(x, y, z) ((rpb_vec3){x, y, z})
#define NO_TURN ((rpb_quat){0, 0, 0, 1})

// Zeroed memory for free(); never NULL.
void *allocate(size_t count, size_t size);

rpb_vec3 vec3_along(rpb_vec3 start, rpb_vec3 step, float steps);
rpb_vec3 vec3_scale(rpb_vec3 v, float factor);

// `rotation_seed` picks a rotation; 0 picks none.
rpb_transform placed(rpb_vec3 position, uint64_t rotation_seed, rpb_vec3 scale);

rpb_shape *make_box(float x, float y, float z);
rpb_shape *make_sphere(float radius);
rpb_shape *make_capsule(float radius, float height);
rpb_shape *make_cylinder(float radius_top, float radius_bottom, float height);
rpb_shape *make_cone(float radius, float height);
rpb_shape *make_hull(const rpb_vec3 *points, size_t count);
rpb_shape *make_mesh(const rpb_vec3 *corners, size_t triangle_count);

// A square from -1 to 1 in the plane z = 0, with its front towards +Z.
rpb_shape *make_square(void);

// Writes the corners of a closed, lumpy ball of 12 * cells * cells triangles that face out. Its
// radius runs from 0.85 to 1.
void write_ball(uint32_t cells, rpb_vec3 *corners);

rpb_world *make_world(void);

// These two hand the caller's reference to the world, so that a shape can be made in the call.
void give_shape(rpb_world *world, uint64_t id, uint32_t part, rpb_shape *shape,
                rpb_transform place);
rpb_world *world_of(rpb_shape *shape, rpb_transform place);

// Steps `*isa` to the next instruction set that works here; start it at RPB_ISA_BEST.
bool next_isa(rpb_isa *isa);

rpb_ray ray_within(rpb_vec3 origin, rpb_vec3 direction, float min_distance, float max_distance);

// An unbounded ray through a point.
rpb_ray ray_towards(rpb_vec3 origin, rpb_vec3 target);

// rpb_cast, with a miss written as a batch writes it.
rpb_hit cast_with(const rpb_world *world, rpb_ray ray, const rpb_cast_options *options);
rpb_hit cast(const rpb_world *world, rpb_vec3 origin, rpb_vec3 direction);
rpb_hit missed_hit(void);

static inline bool is_miss(rpb_hit hit)
{
    return hit.flags & RPB_HIT_MISS;
}

// These print enough digits to read the same floats back.
void print_ray(const rpb_ray *ray);
void print_hit(const char *label, const rpb_hit *hit);
void print_transform(const rpb_transform *transform);

// Compares every bit, and prints the ray and both hits if they differ.
#define assert_same_hit(ray, hit, expected) check_same_hit(ray, hit, expected, __FILE__, __LINE__)
void check_same_hit(const rpb_ray *ray, rpb_hit hit, rpb_hit expected, const char *file, int line);

// A hash of a world's colliders and of every kind of cast along these rays.
uint64_t world_fingerprint(const rpb_world *world, const rpb_ray *rays, size_t count);

#endif
