// The rows that play a game: each tick edits the world and then casts a thousand rays.
//
// One game runs on from round to round, so trees that decay show it. Each side starts from the
// game's positions and rotations, and converting them is part of its time.
#include "ours.h"
#include "peer.h"
#include "rows.h"

#include <stdlib.h>
#include <string.h>

enum { COLLIDER_COUNT = 10000, RAYS_PER_TICK = 1000 };

// A round is a whole number of the peer's rebuilding periods.
enum { MOTION_ROUND_TICKS = 128, CHURN_ROUND_TICKS = 250, CHURN_TICKS = 10000 };

// Microseconds for the ticks of one side's round.
typedef struct tick_times {
    double mean, worst, mean_edit;
} tick_times;

// The sides take turns a round at a time, so each has its own copy of the scene. A third copy runs
// ahead to aim the round's rays.
typedef struct game {
    scene aiming_scene, our_scene, peer_scene;
    our_world ours;
    peer_world *theirs;
    size_t round_ticks;
    rng random;
    plain_ray *rays; // With the answers: for every tick of a round.
    answer *our_answers, *peer_answers;
} game;

static void game_start(game *play, scene_plan plan, size_t round_ticks, rpb_isa isa)
{
    size_t ray_count = round_ticks * RAYS_PER_TICK;
    *play = (game){.aiming_scene = scene_create(plan),
                   .our_scene = scene_create(plan),
                   .peer_scene = scene_create(plan),
                   .round_ticks = round_ticks,
                   .random = {1},
                   .rays = allocate(ray_count, sizeof(plain_ray)),
                   .our_answers = allocate(ray_count, sizeof(answer)),
                   .peer_answers = allocate(ray_count, sizeof(answer))};
    play->ours = our_world_create(&play->our_scene, isa);
    play->theirs = peer_world_create(&play->peer_scene);
}

static void game_end(game *play)
{
    our_world_free(&play->ours);
    peer_world_free(play->theirs);
    scene_free(&play->aiming_scene);
    scene_free(&play->our_scene);
    scene_free(&play->peer_scene);
    free(play->rays);
    free(play->our_answers);
    free(play->peer_answers);
}

static void aim_round(game *play)
{
    for (size_t tick = 0; tick < play->round_ticks; tick++) {
        scene_advance(&play->aiming_scene);
        scene_rays(&play->aiming_scene, &play->random, play->rays + tick * RAYS_PER_TICK,
                   RAYS_PER_TICK);
    }
}

// Counts a tick that ends now.
static void count_tick(tick_times *times, double start, double edited, size_t round_ticks)
{
    double microseconds = 1e6 * (seconds_now() - start);
    times->mean += microseconds / (double)round_ticks;
    times->worst = fmax(times->worst, microseconds);
    times->mean_edit += 1e6 * (edited - start) / (double)round_ticks;
}

static tick_times play_our_round(game *play)
{
    tick_times times = {0};
    _Alignas(64) rpb_ray rays[RAYS_PER_TICK];
    _Alignas(64) rpb_hit hits[RAYS_PER_TICK];
    for (size_t tick = 0; tick < play->round_ticks; tick++) {
        scene_advance(&play->our_scene);
        our_rays_from(play->rays + tick * RAYS_PER_TICK, RAYS_PER_TICK, rays);
        double start = seconds_now();
        our_world_update(&play->ours, &play->our_scene);
        double edited = seconds_now();
        rpb_cast_batch(play->ours.world, rays, RAYS_PER_TICK, NULL, hits);
        count_tick(&times, start, edited, play->round_ticks);
        our_answers_from(hits, RAYS_PER_TICK, false, play->our_answers + tick * RAYS_PER_TICK);
    }
    return times;
}

static tick_times play_peer_round(game *play)
{
    tick_times times = {0};
    _Alignas(64) plain_ray rays[RAYS_PER_TICK];
    _Alignas(64) answer answers[RAYS_PER_TICK];
    for (size_t tick = 0; tick < play->round_ticks; tick++) {
        scene_advance(&play->peer_scene);
        memcpy(rays, play->rays + tick * RAYS_PER_TICK, sizeof rays);
        double start = seconds_now();
        peer_world_update(play->theirs, &play->peer_scene);
        double edited = seconds_now();
        peer_cast(peer_world_view(play->theirs), rays, RAYS_PER_TICK, answers);
        count_tick(&times, start, edited, play->round_ticks);
        memcpy(play->peer_answers + tick * RAYS_PER_TICK, answers, sizeof answers);
    }
    return times;
}

// `worst` is the median round's worst tick, which a stall of the machine cannot set. `peak` is the
// worst of the whole game, the first tick included. `edit` is the part of the mean before the rays.
static void add_tick_details(result *figures, const samples *worst, const samples *edit)
{
    result_add_detail(figures, "ours_worst", quantile(worst->ours, worst->count, 0.5));
    result_add_detail(figures, "peer_worst", quantile(worst->peer, worst->count, 0.5));
    result_add_detail(figures, "ours_peak", quantile(worst->ours, worst->count, 1));
    result_add_detail(figures, "peer_peak", quantile(worst->peer, worst->count, 1));
    result_add_detail(figures, "ours_edit", quantile(edit->ours, edit->count, 0.5));
    result_add_detail(figures, "peer_edit", quantile(edit->peer, edit->count, 0.5));
}

static result race_ticks(scene_plan plan, rpb_isa isa, size_t round_ticks, int rounds)
{
    game play;
    game_start(&play, plan, round_ticks, isa);
    samples mean = {.count = rounds}, worst = mean, edit = mean;
    size_t disagreements = 0;
    for (int round = 0; round < rounds; round++) {
        aim_round(&play);
        tick_times ours = play_our_round(&play);
        tick_times theirs = play_peer_round(&play);
        mean.ours[round] = ours.mean;
        mean.peer[round] = theirs.mean;
        worst.ours[round] = ours.worst;
        worst.peer[round] = theirs.worst;
        edit.ours[round] = ours.mean_edit;
        edit.peer[round] = theirs.mean_edit;
        disagreements += count_disagreements(play.our_answers, play.peer_answers,
                                             round_ticks * RAYS_PER_TICK, SCENE_TOLERANCE);
    }
    game_end(&play);

    result figures = result_of_costs(&mean);
    figures.disagreements = disagreements;
    add_tick_details(&figures, &worst, &edit);
    return figures;
}

static result run_motion(const settings *chosen, int percent)
{
    scene_plan plan = {.count = COLLIDER_COUNT,
                       .mover_count = COLLIDER_COUNT * (size_t)percent / 100};
    return race_ticks(plan, chosen->isa, MOTION_ROUND_TICKS, chosen->rounds);
}

static result run_churn(const settings *chosen, int percent)
{
    scene_plan plan = {.count = COLLIDER_COUNT,
                       .replaced_count = COLLIDER_COUNT * (size_t)percent / 100};
    return race_ticks(plan, chosen->isa, CHURN_ROUND_TICKS, CHURN_TICKS / CHURN_ROUND_TICKS);
}

const row tick_rows[] = {
    {"tick_1", "us/tick", run_motion, 1},
    {"tick_10", "us/tick", run_motion, 10},
    {"tick_100", "us/tick", run_motion, 100},
    {"churn", "us/tick", run_churn, 1},
    {0},
};
