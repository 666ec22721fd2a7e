// What the rows that play a game share: the rays of each round, and our side of its ticks.
//
// The sides take turns a round at a time, so each has its own copy of the scene.
#ifndef BENCH_GAME_H
#define BENCH_GAME_H

#include "ours.h"

enum { RAYS_PER_TICK = 1000 };

// A round is a whole number of Embree's rebuilding periods.
enum { MOTION_ROUND_TICKS = 128, CHURN_ROUND_TICKS = 250 };

// Games of 10,000 things, of which `percent` move, or are replaced, every tick.
scene_plan motion_plan(int percent);
scene_plan churn_plan(int percent);

// A copy of the scene that runs ahead of the sides, to aim their rays.
typedef struct aimer {
    scene state;
    size_t round_ticks;
    rng random;
    plain_ray *rays; // For every tick of a round.
} aimer;

aimer aimer_create(scene_plan plan, size_t round_ticks);
void aimer_free(aimer *aim);
void aimer_next_round(aimer *aim);

// Microseconds for the ticks of one side's round.
typedef struct tick_times {
    double mean, worst, mean_edit;
} tick_times;

// Counts a tick that ends now.
void count_tick(tick_times *times, double start, double edited, size_t round_ticks);

// A side that plays on our world.
typedef struct player {
    scene state;
    our_world ours;
    rpb_history *history; // NULL at first. If set, it records each tick at the tick's number.
    answer *answers;      // For every ray of the latest round.
} player;

player player_create(const aimer *aim, rpb_isa isa);

// Frees its history too.
void player_free(player *side);

// Plays the round that was last aimed. Recording counts as part of each tick's edit.
tick_times player_play_round(player *side, const aimer *aim);

#endif
