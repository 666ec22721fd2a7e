// The row that shares rays between two threads, against one thread, by the wall clock.
#include "duel.h"
#include "ours.h"
#include "rows.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

// A round casts the rays this many times, so that starting a thread is a small part of it.
enum { PASSES = 8, COLLIDER_COUNT = 10000 };

typedef struct share {
    const rpb_world *world;
    const rpb_ray *rays;
    rpb_hit *hits;
    size_t count;
} share;

static void *cast_share(void *context)
{
    const share *work = context;
    for (int pass = 0; pass < PASSES; pass++)
        rpb_cast_batch(work->world, work->rays, work->count, NULL, work->hits);
    return NULL;
}

static double time_one_thread(share all)
{
    double start = wall_seconds_now();
    cast_share(&all);
    return wall_seconds_now() - start;
}

static double time_two_threads(share all)
{
    size_t half = all.count / 2;
    share first = {all.world, all.rays, all.hits, half};
    share second = {all.world, all.rays + half, all.hits + half, all.count - half};
    double start = wall_seconds_now();
    pthread_t other;
    int error = pthread_create(&other, NULL, cast_share, &second);
    if (error) fail("starting a thread", strerror(error));
    cast_share(&first);
    pthread_join(other, NULL);
    return wall_seconds_now() - start;
}

// `busy_cores` falls well short of 2 when the machine has other work.
static result run_threads(const settings *chosen, int variant)
{
    (void)variant;
    scene state = scene_create((scene_plan){.count = COLLIDER_COUNT});
    our_world ours = our_world_create(&state, chosen->isa);
    rpb_ray *rays = duel_rays_in_scene(&state);
    share shared = {ours.world, rays, allocate(DUEL_RAYS, sizeof(rpb_hit)), DUEL_RAYS};
    share alone = {ours.world, rays, allocate(DUEL_RAYS, sizeof(rpb_hit)), DUEL_RAYS};
    samples seconds = {.count = chosen->rounds};
    double busy[MAX_ROUNDS];
    for (int round = 0; round < seconds.count; round++) {
        double start = seconds_now();
        seconds.ours[round] = time_two_threads(shared);
        busy[round] = (seconds_now() - start) / seconds.ours[round];
        seconds.peer[round] = time_one_thread(alone);
    }

    result figures = result_of_speeds(&seconds, (size_t)PASSES * DUEL_RAYS);
    figures.peer_name = "1 thread";
    figures.disagreements = count_unlike_hits(shared.hits, alone.hits, DUEL_RAYS);
    result_add_detail(&figures, "busy_cores", quantile(busy, seconds.count, 0.5));
    free(shared.hits);
    free(alone.hits);
    free(rays);
    our_world_free(&ours);
    scene_free(&state);
    return figures;
}

const row thread_rows[] = {
    {"threads", "Mrays/s", run_threads, 0},
    {0},
};
