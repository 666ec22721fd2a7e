// A level whose parts share a merged tree, beside a twin world that is given its colliders one at a
// time, and so never merges them.
#ifndef TESTS_CORE_TWIN_LEVEL_H
#define TESTS_CORE_TWIN_LEVEL_H

#include "support/random_scene.h"

enum { PART_COUNT = 40, MOST_TRIANGLES = 120, RAY_COUNT = 96 };

// How a level's parts are placed, as exporters and scene files do it.
typedef enum layout { AS_IS, ONE_TRANSFORM, MOSTLY_ONE_TRANSFORM, OWN_TRANSFORMS, LAYOUTS } layout;

typedef struct level {
    random_scene *scene;
    test_allocator memory, twin_memory;
    rpb_world *world, *twin;
    rpb_shape *probes[2];
} level;

// Triangles with corners on a grid all over the scene, so that parts overlap, touch and coincide.
rpb_shape *make_part(random_scene *scene);
rpb_shape *make_spread_part(random_scene *scene, float spread);

// With the twin filled, and the world still empty.
level *level_create(scene_plan plan, layout kind, rpb_isa isa);
void level_destroy(level *l);

// Adds the scene to the world in one batch.
rpb_status load(level *l);
bool is_merged(const level *l);

// For free(): RAY_COUNT rays, and then 32 that make a packet.
rpb_ray *level_rays(random_scene *scene);

// Puts every kind of query to two worlds, and compares every bit.
void assert_same_answers(const level *l, const rpb_world *world, const rpb_world *twin);

// Returns how many rays hit.
size_t assert_matches_brute_force(const level *l);

#endif
