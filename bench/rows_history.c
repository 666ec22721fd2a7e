// The rows that price a history, in the game of tick_10, against our own speed without one.
#include "game.h"
#include "rows.h"

#include <stdlib.h>

enum { HISTORY_TICKS = 64, ROUND_RAYS = MOTION_ROUND_TICKS * RAYS_PER_TICK };

static player recorder_create(const aimer *aim, rpb_isa isa)
{
    player side = player_create(aim, isa);
    require(rpb_history_create(&(rpb_history_options){.max_ticks = HISTORY_TICKS}, &side.history),
            "making a history");
    return side;
}

static rpb_history_info full_history_info(const rpb_history *history)
{
    rpb_history_info info = {0};
    require(rpb_history_get_info(history, &info), "the history");
    if (info.tick_count != HISTORY_TICKS) fail("the history", "it is not full");
    return info;
}

static void add_memory_detail(result *figures, const rpb_history *history)
{
    result_add_detail(figures, "history_megabytes",
                      1e-6 * (double)full_history_info(history).memory);
}

// Rays get times that are spread evenly, in no order, from `earliest` to `latest`.
typedef struct ray_times {
    double earliest, latest;
    rng random;
} ray_times;

// Casts a round's rays, a tick's worth to a batch, and returns the seconds that they took.
// With no `times` they go to the live world.
static double cast_round(const player *side, const aimer *aim, ray_times *times, answer *answers)
{
    double seconds = 0;
    _Alignas(64) rpb_ray rays[RAYS_PER_TICK];
    _Alignas(64) rpb_hit hits[RAYS_PER_TICK];
    for (size_t first = 0; first < ROUND_RAYS; first += RAYS_PER_TICK) {
        our_rays_from(aim->rays + first, RAYS_PER_TICK, rays);
        for (size_t i = 0; times && i < RAYS_PER_TICK; i++)
            rays[i].time = times->earliest +
                           (times->latest - times->earliest) * rng_float(&times->random, 0, 1);
        double start = seconds_now();
        if (times)
            require(rpb_history_cast_batch(side->history, rays, RAYS_PER_TICK, NULL, hits),
                    "casting into the past");
        else
            rpb_cast_batch(side->ours.world, rays, RAYS_PER_TICK, NULL, hits);
        seconds += seconds_now() - start;
        our_answers_from(hits, RAYS_PER_TICK, false, answers + first);
    }
    return seconds;
}

// The game runs on between rounds, untimed. The past has other answers than the present, so
// disagreements are counted on a further cast, at the newest time.
static result run_rewind(const settings *chosen, int percent)
{
    aimer aim = aimer_create(motion_plan(percent), MOTION_ROUND_TICKS);
    player side = recorder_create(&aim, chosen->isa);
    answer *past = allocate(ROUND_RAYS, sizeof *past);
    answer *present = allocate(ROUND_RAYS, sizeof *present);
    samples seconds = {.count = chosen->rounds};
    size_t disagreements = 0;
    for (int round = 0; round < chosen->rounds; round++) {
        aimer_next_round(&aim);
        player_play_round(&side, &aim);
        rpb_history_info info = full_history_info(side.history);
        ray_times times = {info.oldest_time, info.newest_time, {(uint64_t)round + 1}};
        seconds.ours[round] = cast_round(&side, &aim, &times, past);
        seconds.peer[round] = cast_round(&side, &aim, NULL, present);

        times.earliest = times.latest;
        cast_round(&side, &aim, &times, past);
        disagreements += count_disagreements(past, present, ROUND_RAYS, 0);
    }

    result figures = result_of_speeds(&seconds, ROUND_RAYS);
    figures.peer_name = "live";
    figures.disagreements = disagreements;
    add_memory_detail(&figures, side.history);
    free(past);
    free(present);
    player_free(&side);
    aimer_free(&aim);
    return figures;
}

// `edit` is the part of the mean before the rays, which includes the recording.
static result run_record(const settings *chosen, int percent)
{
    aimer aim = aimer_create(motion_plan(percent), MOTION_ROUND_TICKS);
    player recorder = recorder_create(&aim, chosen->isa);
    player plain = player_create(&aim, chosen->isa);
    samples mean = {.count = chosen->rounds}, edit = mean;
    size_t disagreements = 0;
    for (int round = 0; round < chosen->rounds; round++) {
        aimer_next_round(&aim);
        tick_times ours = player_play_round(&recorder, &aim);
        tick_times theirs = player_play_round(&plain, &aim);
        mean.ours[round] = ours.mean;
        mean.peer[round] = theirs.mean;
        edit.ours[round] = ours.mean_edit;
        edit.peer[round] = theirs.mean_edit;
        disagreements += count_disagreements(recorder.answers, plain.answers, ROUND_RAYS, 0);
    }

    result figures = result_of_costs(&mean);
    figures.peer_name = "tick_10";
    figures.disagreements = disagreements;
    result_add_detail(&figures, "ours_edit", quantile(edit.ours, edit.count, 0.5));
    result_add_detail(&figures, "peer_edit", quantile(edit.peer, edit.count, 0.5));
    add_memory_detail(&figures, recorder.history);
    player_free(&recorder);
    player_free(&plain);
    aimer_free(&aim);
    return figures;
}

const row history_rows[] = {
    {"rewind", "Mrays/s", run_rewind, 10},
    {"record", "us/tick", run_record, 10},
    {0},
};
