// Casts one set of rays at two of our own worlds, in interleaved rounds.
#ifndef BENCH_DUEL_H
#define BENCH_DUEL_H

#include "measure.h"
#include "scene.h"

enum { DUEL_RAYS = 1 << 15 };

// Both give DUEL_RAYS rays, for free(). Those at a mesh join the middles of random triangles.
rpb_ray *duel_rays_in_scene(const scene *state);
rpb_ray *duel_rays_at_mesh(const mesh *triangles);

// Millions of closest hits a second in batches. The worlds must agree in every bit of every hit.
result duel_run(const rpb_world *ours, const rpb_world *peer, const rpb_ray *rays, int rounds);

// The median of that speed for one world.
double duel_speed_alone(const rpb_world *world, const rpb_ray *rays, int rounds);

size_t count_unlike_hits(const rpb_hit *ours, const rpb_hit *peer, size_t count);

#endif
