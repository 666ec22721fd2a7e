// The rows that cast through a world of many colliders, none of which moves.
#include "ours.h"
#include "race.h"
#include "rows.h"

#include <stdlib.h>

enum { RAY_COUNT = 1 << 18 };

static result race_in_world(const settings *chosen, size_t collider_count, cast_style style)
{
    scene state = scene_create((scene_plan){.count = collider_count});
    our_world ours = our_world_create(&state, chosen->isa);
    peer_world *theirs = peer_world_create(&state);
    plain_ray *rays = allocate(RAY_COUNT, sizeof *rays);
    scene_rays(&state, &(rng){1}, rays, RAY_COUNT);

    race setup = {.world = ours.world,
                  .embree = peer_world_view(theirs),
                  .rays = rays,
                  .count = RAY_COUNT,
                  .style = style,
                  .tolerance = SCENE_TOLERANCE};
    result figures = race_run(&setup, chosen->rounds);
    free(rays);
    peer_world_free(theirs);
    our_world_free(&ours);
    scene_free(&state);
    return figures;
}

static result run_single(const settings *chosen, int collider_count)
{
    return race_in_world(chosen, (size_t)collider_count, CLOSEST_SINGLE);
}

static result run_batch(const settings *chosen, int collider_count)
{
    return race_in_world(chosen, (size_t)collider_count, CLOSEST_BATCH);
}

const row world_rows[] = {
    {"world_single", "Mrays/s", run_single, 10000},
    {"world_batch", "Mrays/s", run_batch, 10000},
    {"world_large", "Mrays/s", run_batch, 100000},
    {0},
};
