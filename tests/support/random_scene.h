// Seeded scenes of every shape under every kind of transform, kept as a plain list beside a world.
#ifndef TESTS_RANDOM_SCENE_H
#define TESTS_RANDOM_SCENE_H

#include "support/fixtures.h"

enum { SPECIMEN_POINTS = 144, SPECIMEN_HULL_POINTS = 10, SCENE_SPECIMENS = 42 };

// A shape, with the numbers that it was made from.
typedef struct specimen {
    rpb_shape *shape;
    rpb_shape_type type;
    rpb_vec3 size;
    float radius_top, radius_bottom, height;
    rpb_vec3 points[SPECIMEN_POINTS]; // A hull's points, or three corners for each triangle.
    size_t point_count;
    float reach; // No point of it is this far from its origin.
} specimen;

typedef struct scene_member {
    rpb_collider_desc collider;
    const specimen *source; // NULL for a shape of the test's own.
    rpb_world *alone;       // Only this collider, on every layer; made when first needed.
} scene_member;

typedef struct scene_plan {
    uint64_t seed;
    size_t count;
    float shape_unit; // Roughly the size of the shapes; 0 for 1.
    float scale_unit; // Roughly the scale of the transforms; 0 for 1.
    rpb_vec3 centre;
} scene_plan;

typedef struct random_scene {
    scene_plan plan;
    rng random;
    float unit; // Roughly the size of a collider.
    specimen specimens[SCENE_SPECIMENS];
    scene_member *members;
    size_t count, capacity;
    uint32_t serial; // Of the next name.
} random_scene;

random_scene *scene_create(scene_plan plan);
void scene_destroy(random_scene *scene);

// The scene takes a reference to the shape. The member is valid until the next add or remove.
scene_member *scene_add(random_scene *scene, rpb_collider_desc collider);

// A new collider. Up to three parts share an id, and ids come in no order.
scene_member *scene_add_random(random_scene *scene);

// The last member takes its place.
void scene_remove(random_scene *scene, size_t index);

void member_move(scene_member *member, rpb_transform transform);
const rpb_world *member_alone(scene_member *member);

// Rigid, scaled, mirrored, sheared, nearly flat or flat; some are on a grid, to touch and tie.
rpb_transform scene_transform(random_scene *scene);

// Rays for free(), most of them aimed near colliders, with assorted lengths, ranges and filters.
rpb_ray *scene_rays(random_scene *scene, size_t count);

// The members' colliders, for free().
rpb_collider_desc *scene_colliders(const random_scene *scene);

// A world of the members, added in one batch.
rpb_world *scene_world(const random_scene *scene, const rpb_world_options *options);

// The options numbered from 0 to CAST_VARIANTS - 1: each inside rule, with and without culling.
enum { CAST_VARIANTS = 6 };
rpb_cast_options cast_variant(size_t number);

// A predicate that admits about two colliders in three, whatever the ray.
rpb_predicate accept_some;

#endif
