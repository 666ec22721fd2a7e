// The rows that play a game: each tick edits the world and then casts a thousand rays.
//
// One game runs on from round to round, so trees that decay show it. Each side starts from the
// game's positions and rotations, and converting them is part of its time.
#include "game.h"
#include "peer.h"
#include "rows.h"

#include <stdlib.h>
#include <string.h>

enum { CHURN_TICKS = 10000 };

typedef struct game {
    aimer aim;
    player our_side;
    scene peer_scene;
    peer_world *theirs;
    answer *peer_answers; // For every ray of a round.
} game;

static void game_start(game *play, scene_plan plan, size_t round_ticks, rpb_isa isa)
{
    *play = (game){.aim = aimer_create(plan, round_ticks),
                   .peer_scene = scene_create(plan),
                   .peer_answers = allocate(round_ticks * RAYS_PER_TICK, sizeof(answer))};
    play->our_side = player_create(&play->aim, isa);
    play->theirs = peer_world_create(&play->peer_scene);
}

static void game_end(game *play)
{
    player_free(&play->our_side);
    peer_world_free(play->theirs);
    aimer_free(&play->aim);
    scene_free(&play->peer_scene);
    free(play->peer_answers);
}

static tick_times play_peer_round(game *play)
{
    tick_times times = {0};
    _Alignas(64) plain_ray rays[RAYS_PER_TICK];
    _Alignas(64) answer answers[RAYS_PER_TICK];
    for (size_t tick = 0; tick < play->aim.round_ticks; tick++) {
        scene_advance(&play->peer_scene);
        memcpy(rays, play->aim.rays + tick * RAYS_PER_TICK, sizeof rays);
        double start = seconds_now();
        peer_world_update(play->theirs, &play->peer_scene);
        double edited = seconds_now();
        peer_cast(peer_world_view(play->theirs), rays, RAYS_PER_TICK, answers);
        count_tick(&times, start, edited, play->aim.round_ticks);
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
        aimer_next_round(&play.aim);
        tick_times ours = player_play_round(&play.our_side, &play.aim);
        tick_times theirs = play_peer_round(&play);
        mean.ours[round] = ours.mean;
        mean.peer[round] = theirs.mean;
        worst.ours[round] = ours.worst;
        worst.peer[round] = theirs.worst;
        edit.ours[round] = ours.mean_edit;
        edit.peer[round] = theirs.mean_edit;
        disagreements += count_disagreements(play.our_side.answers, play.peer_answers,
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
    return race_ticks(motion_plan(percent), chosen->isa, MOTION_ROUND_TICKS, chosen->rounds);
}

static result run_poses(const settings *chosen, int percent)
{
    scene_plan plan = motion_plan(percent);
    plan.has_poses = true;
    return race_ticks(plan, chosen->isa, MOTION_ROUND_TICKS, chosen->rounds);
}

static result run_churn(const settings *chosen, int percent)
{
    return race_ticks(churn_plan(percent), chosen->isa, CHURN_ROUND_TICKS,
                      CHURN_TICKS / CHURN_ROUND_TICKS);
}

const row tick_rows[] = {
    {"tick_1", "us/tick", run_motion, 1},     {"tick_10", "us/tick", run_motion, 10},
    {"tick_100", "us/tick", run_motion, 100}, {"tick_100_arrays", "us/tick", run_poses, 100},
    {"churn", "us/tick", run_churn, 1},       {0},
};
