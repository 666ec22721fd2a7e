// Our side of the race: meshes and scenes put into worlds as a game would put them.
#ifndef BENCH_OURS_H
#define BENCH_OURS_H

#include "level.h"
#include "scene.h"

// Keeps `*bytes` up to date with what is in use.
rpb_allocator our_counting_allocator(size_t *bytes);

// Wherever there is an `allocator`, it may be NULL.
rpb_mesh_desc our_mesh_desc(const mesh *triangles, const rpb_allocator *allocator);
rpb_shape *our_mesh_shape(const mesh *triangles, const rpb_allocator *allocator);

// A world of one collider. The first takes over the caller's reference to the shape.
rpb_world *our_shape_world(rpb_shape *shape, rpb_isa isa, const rpb_allocator *allocator);
rpb_world *our_mesh_world(const mesh *triangles, rpb_isa isa, const rpb_allocator *allocator);

// A world of a level's parts, from its arrays: a shape for each mesh, and one batch.
rpb_world *our_level_world(const level *loaded, rpb_isa isa, const rpb_allocator *allocator);

// The same from its file, if it has one, as a user would load it.
rpb_world *our_loaded_world(const level *loaded, rpb_isa isa, const rpb_allocator *allocator);

// A world that follows a scene.
typedef struct our_world {
    rpb_world *world;
    const rpb_allocator *allocator;
    rpb_shape *shared[THING_KINDS]; // Scaled by each transform. A capsule needs its own shape.
    rpb_move *moves;
    rpb_key *gone;
    rpb_collider_desc *added;
} our_world;

// A world with all of a scene's things, optimised.
our_world our_world_create(const scene *state, rpb_isa isa);
void our_world_free(our_world *ours);

// The same in steps: an empty world for a scene, and then its things one by one or all at once.
our_world our_world_start(const scene *state, rpb_isa isa, const rpb_allocator *allocator);
void our_world_add(our_world *ours, const thing *source);
void our_world_load(our_world *ours, const scene *state);

// Applies the scene's latest tick.
void our_world_update(our_world *ours, const scene *state);

void our_rays_from(const plain_ray *plain, size_t count, rpb_ray *rays);

// `of_triangles` chooses the triangle, not the collider, as each answer's id.
void our_answers_from(const rpb_hit *hits, size_t count, bool of_triangles, answer *answers);

#endif
