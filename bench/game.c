// Aims a game's rays, and plays and times its ticks on our world.
#include "game.h"

#include "measure.h"

#include <stdlib.h>

enum { COLLIDER_COUNT = 10000 };

scene_plan motion_plan(int percent)
{
    return (scene_plan){.count = COLLIDER_COUNT,
                        .mover_count = COLLIDER_COUNT * (size_t)percent / 100};
}

scene_plan churn_plan(int percent)
{
    return (scene_plan){.count = COLLIDER_COUNT,
                        .replaced_count = COLLIDER_COUNT * (size_t)percent / 100};
}

aimer aimer_create(scene_plan plan, size_t round_ticks)
{
    return (aimer){.state = scene_create(plan),
                   .round_ticks = round_ticks,
                   .random = {1},
                   .rays = allocate(round_ticks * RAYS_PER_TICK, sizeof(plain_ray))};
}

void aimer_free(aimer *aim)
{
    scene_free(&aim->state);
    free(aim->rays);
}

void aimer_next_round(aimer *aim)
{
    for (size_t tick = 0; tick < aim->round_ticks; tick++) {
        scene_advance(&aim->state);
        scene_rays(&aim->state, &aim->random, aim->rays + tick * RAYS_PER_TICK, RAYS_PER_TICK);
    }
}

void count_tick(tick_times *times, double start, double edited, size_t round_ticks)
{
    double microseconds = 1e6 * (seconds_now() - start);
    times->mean += microseconds / (double)round_ticks;
    times->worst = fmax(times->worst, microseconds);
    times->mean_edit += 1e6 * (edited - start) / (double)round_ticks;
}

player player_create(const aimer *aim, rpb_isa isa)
{
    player side = {.state = scene_create(aim->state.plan),
                   .answers = allocate(aim->round_ticks * RAYS_PER_TICK, sizeof(answer))};
    side.ours = our_world_create(&side.state, isa);
    return side;
}

void player_free(player *side)
{
    rpb_history_destroy(side->history);
    our_world_free(&side->ours);
    scene_free(&side->state);
    free(side->answers);
}

tick_times player_play_round(player *side, const aimer *aim)
{
    tick_times times = {0};
    _Alignas(64) rpb_ray rays[RAYS_PER_TICK];
    _Alignas(64) rpb_hit hits[RAYS_PER_TICK];
    for (size_t tick = 0; tick < aim->round_ticks; tick++) {
        scene_advance(&side->state);
        our_rays_from(aim->rays + tick * RAYS_PER_TICK, RAYS_PER_TICK, rays);
        double start = seconds_now();
        our_world_update(&side->ours, &side->state);
        if (side->history)
            require(rpb_history_record(side->history, side->ours.world, side->state.tick),
                    "recording a tick");
        double edited = seconds_now();
        rpb_cast_batch(side->ours.world, rays, RAYS_PER_TICK, NULL, hits);
        count_tick(&times, start, edited, aim->round_ticks);
        our_answers_from(hits, RAYS_PER_TICK, false, side->answers + tick * RAYS_PER_TICK);
    }
    return times;
}
