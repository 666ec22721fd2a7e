// The rays and the timed loop of the rows that race us against ourselves.
#include "duel.h"

#include "ours.h"

#include <stdlib.h>
#include <string.h>

rpb_ray *duel_rays_in_scene(const scene *state)
{
    plain_ray *plain = allocate(DUEL_RAYS, sizeof *plain);
    rpb_ray *rays = allocate(DUEL_RAYS, sizeof *rays);
    scene_rays(state, &(rng){1}, plain, DUEL_RAYS);
    our_rays_from(plain, DUEL_RAYS, rays);
    free(plain);
    return rays;
}

static rpb_vec3 random_middle(const mesh *triangles, rng *random)
{
    size_t chosen = rng_below(random, triangles->triangle_count);
    rpb_vec3 sum = add(mesh_corner(triangles, chosen, 0), mesh_corner(triangles, chosen, 1));
    return scale(add(sum, mesh_corner(triangles, chosen, 2)), 1.0f / 3);
}

rpb_ray *duel_rays_at_mesh(const mesh *triangles)
{
    rpb_ray *rays = allocate(DUEL_RAYS, sizeof *rays);
    rng random = {1};
    for (size_t i = 0; i < DUEL_RAYS; i++) {
        rpb_vec3 from = random_middle(triangles, &random);
        rpb_vec3 way = subtract(random_middle(triangles, &random), from);
        rays[i] = rpb_ray_from(along(from, way, 0.01f), way);
    }
    return rays;
}

static double time_batch(const rpb_world *world, const rpb_ray *rays, rpb_hit *hits)
{
    // Other work has just had the caches.
    rpb_cast_batch(world, rays, DUEL_RAYS / 4, NULL, hits);
    double start = seconds_now();
    rpb_cast_batch(world, rays, DUEL_RAYS, NULL, hits);
    return seconds_now() - start;
}

result duel_run(const rpb_world *ours, const rpb_world *peer, const rpb_ray *rays, int rounds)
{
    rpb_hit *our_hits = allocate(DUEL_RAYS, sizeof *our_hits);
    rpb_hit *peer_hits = allocate(DUEL_RAYS, sizeof *peer_hits);
    samples seconds = {.count = rounds};
    for (int round = 0; round < rounds; round++) {
        seconds.ours[round] = time_batch(ours, rays, our_hits);
        seconds.peer[round] = time_batch(peer, rays, peer_hits);
    }
    result figures = result_of_speeds(&seconds, DUEL_RAYS);
    figures.disagreements = count_unlike_hits(our_hits, peer_hits, DUEL_RAYS);
    free(our_hits);
    free(peer_hits);
    return figures;
}

double duel_speed_alone(const rpb_world *world, const rpb_ray *rays, int rounds)
{
    rpb_hit *hits = allocate(DUEL_RAYS, sizeof *hits);
    double seconds[MAX_ROUNDS];
    for (int round = 0; round < rounds; round++)
        seconds[round] = time_batch(world, rays, hits);
    free(hits);
    return 1e-6 * DUEL_RAYS / quantile(seconds, rounds, 0.5);
}

size_t count_unlike_hits(const rpb_hit *ours, const rpb_hit *peer, size_t count)
{
    size_t unlike = 0;
    for (size_t i = 0; i < count; i++)
        unlike += memcmp((const char *)&ours[i], (const char *)&peer[i], sizeof *ours) != 0;
    return unlike;
}
