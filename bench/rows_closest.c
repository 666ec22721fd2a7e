// The row of closest points, up to 3 m from a level's triangles, against Embree's point query.
#include "ours.h"
#include "peer.h"
#include "rows.h"

#include <math.h>
#include <stdlib.h>

enum { POINT_COUNT = 8192 };

typedef struct seekers {
    mesh ground;
    rpb_world *world;
    peer *embree;
    rpb_vec3 points[POINT_COUNT];
    float ours[POINT_COUNT], theirs[POINT_COUNT];
} seekers;

static void run_ours(seekers *state, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        rpb_hit hit;
        bool is_found =
            rpb_find_closest(state->world, state->points[i], INFINITY, RPB_ALL_LAYERS, NULL, &hit);
        state->ours[i] = is_found ? hit.distance : INFINITY;
    }
}

static void run_peer(seekers *state, size_t count)
{
    peer_find_closest(state->embree, &state->ground, state->points, count, state->theirs);
}

// Microseconds a query.
static double time_side(void (*run)(seekers *, size_t), seekers *state)
{
    // The other side has just had the caches.
    run(state, POINT_COUNT / 4);
    double start = seconds_now();
    run(state, POINT_COUNT);
    return 1e6 * (seconds_now() - start) / POINT_COUNT;
}

static result run_closest(const settings *chosen, int variant)
{
    (void)variant;
    seekers *state = allocate(1, sizeof *state);
    state->ground = mesh_sized(&chosen->level.whole, LEVEL_DIAGONAL);
    state->world = our_mesh_world(&state->ground, chosen->isa, NULL);
    state->embree = peer_create();
    peer_set_mesh(state->embree, &state->ground, false);
    rng random = {1};
    for (size_t i = 0; i < POINT_COUNT; i++) {
        size_t triangle = rng_below(&random, state->ground.triangle_count);
        rpb_vec3 direction = rng_direction(&random);
        state->points[i] =
            along(mesh_corner(&state->ground, triangle, 0), direction, rng_float(&random, 0, 3));
    }

    samples costs = {.count = chosen->rounds};
    for (int round = 0; round < chosen->rounds; round++) {
        costs.ours[round] = time_side(run_ours, state);
        costs.peer[round] = time_side(run_peer, state);
    }
    result figures = result_of_costs(&costs);
    for (size_t i = 0; i < POINT_COUNT; i++)
        figures.disagreements += !(fabsf(state->ours[i] - state->theirs[i]) <= SCENE_TOLERANCE);
    peer_free(state->embree);
    rpb_world_destroy(state->world);
    free(state->ground.vertices);
    free(state);
    return figures;
}

const row closest_rows[] = {{"closest_point", "us/query", run_closest, 0}, {0}};
