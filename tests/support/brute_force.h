// Checks casts, bit for bit, against trying every collider or triangle by itself.
#ifndef TESTS_BRUTE_FORCE_H
#define TESTS_BRUTE_FORCE_H

#include "support/random_scene.h"

// Asserts that closest, any and all hits, singly and in batches, are what the scene's members give
// one by one. A predicate must not depend on the ray's index. Returns how many rays hit.
size_t assert_matches_members(const rpb_world *world, random_scene *scene, const rpb_ray *rays,
                              size_t count, const rpb_cast_options *options);

// The same for a placed mesh and its triangles, on every instruction set.
size_t assert_matches_triangles(const rpb_vec3 *corners, size_t triangle_count, rpb_transform place,
                                const rpb_ray *rays, size_t count, const rpb_cast_options *options);

#endif
