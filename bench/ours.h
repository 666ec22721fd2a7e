// Our side of the race: meshes and scenes put into worlds as a game would put them.
#ifndef BENCH_OURS_H
#define BENCH_OURS_H

#include "scene.h"

// A world of one mesh. `allocator` may be NULL.
rpb_world *our_mesh_world(const mesh *triangles, rpb_isa isa, const rpb_allocator *allocator);

// A world that follows a scene.
typedef struct our_world {
    rpb_world *world;
    rpb_shape *shared[THING_KINDS]; // Scaled by each transform. A capsule needs its own shape.
    rpb_move *moves;
    rpb_key *gone;
    rpb_collider_desc *added;
} our_world;

our_world our_world_create(const scene *state, rpb_isa isa);
void our_world_free(our_world *ours);

// Applies the scene's latest tick.
void our_world_update(our_world *ours, const scene *state);

void our_rays_from(const plain_ray *plain, size_t count, rpb_ray *rays);

// `of_triangles` chooses the triangle, not the collider, as each answer's id.
void our_answers_from(const rpb_hit *hits, size_t count, bool of_triangles, answer *answers);

#endif
