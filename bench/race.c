// The timed loops of the rows that only cast rays.
#include "race.h"

#include "ours.h"

#include <stdlib.h>

// A race under way: each side's rays and outputs, in its own form.
typedef struct runners {
    const race *setup;
    rpb_ray *our_rays;
    rpb_hit *our_hits;
    bool *our_blocked;
    peer_packets *packets; // NULL for single rays.
    answer *peer_answers;
    bool *peer_blocked;
} runners;

// Casts the first `count` rays.
typedef void side(const runners *state, size_t count);

static bool is_any(cast_style style)
{
    return style == ANY_SINGLE || style == ANY_BATCH;
}

static void run_ours(const runners *state, size_t count)
{
    const rpb_world *world = state->setup->world;
    const rpb_ray *rays = state->our_rays;
    rpb_hit *hits = state->our_hits;
    bool *blocked = state->our_blocked;
    switch (state->setup->style) {
    case CLOSEST_SINGLE:
        for (size_t i = 0; i < count; i++)
            if (!rpb_cast(world, &rays[i], NULL, &hits[i])) hits[i].flags = RPB_HIT_MISS;
        break;
    case CLOSEST_BATCH:
        rpb_cast_batch(world, rays, count, NULL, hits);
        break;
    case ANY_SINGLE:
        for (size_t i = 0; i < count; i++)
            blocked[i] = rpb_cast_any(world, &rays[i], NULL);
        break;
    case ANY_BATCH:
        rpb_cast_any_batch(world, rays, count, NULL, blocked);
        break;
    }
}

static void run_peer(const runners *state, size_t count)
{
    const race *setup = state->setup;
    if (is_any(setup->style))
        peer_cast_any(setup->embree, setup->rays, count, state->peer_blocked);
    else if (state->packets)
        peer_cast_packets(setup->embree, state->packets, count, state->peer_answers);
    else
        peer_cast(setup->embree, setup->rays, count, state->peer_answers);
}

static double time_side(side *run, const runners *state)
{
    // The other side has just had the caches.
    run(state, state->setup->count / 4);
    double start = seconds_now();
    run(state, state->setup->count);
    return seconds_now() - start;
}

// Gives the peer the fastest of single rays and each width of packet, and returns that width.
static unsigned choose_packets(runners *state)
{
    enum { TRIALS = 5 };
    static const unsigned widths[] = {1, 8, 16};
    peer_packets *layouts[COUNT_OF(widths)] = {NULL};
    for (size_t i = 1; i < COUNT_OF(widths); i++)
        layouts[i] = peer_packets_from(state->setup->rays, state->setup->count, widths[i]);

    size_t best = 0;
    double best_seconds = INFINITY;
    for (size_t trial = 0; trial < TRIALS * COUNT_OF(widths); trial++) {
        state->packets = layouts[trial % COUNT_OF(widths)];
        double seconds = time_side(run_peer, state);
        if (seconds >= best_seconds) continue;
        best_seconds = seconds;
        best = trial % COUNT_OF(widths);
    }
    for (size_t i = 0; i < COUNT_OF(widths); i++)
        if (i != best) free(layouts[i]);
    state->packets = layouts[best];
    return widths[best];
}

static void compare_outputs(const runners *state, result *figures)
{
    const race *setup = state->setup;
    answer *ours = allocate(setup->count, sizeof *ours);
    if (is_any(setup->style)) {
        for (size_t i = 0; i < setup->count; i++) {
            ours[i].distance = state->our_blocked[i] ? 0 : -1;
            state->peer_answers[i].distance = state->peer_blocked[i] ? 0 : -1;
        }
    } else {
        our_answers_from(state->our_hits, setup->count, setup->of_triangles, ours);
    }
    figures->disagreements =
        count_disagreements(ours, state->peer_answers, setup->count, setup->tolerance);
    size_t hit_count = 0;
    for (size_t i = 0; i < setup->count; i++)
        hit_count += ours[i].distance >= 0;
    result_add_detail(figures, "hit_share", (double)hit_count / (double)setup->count);
    free(ours);
}

result race_run(const race *setup, int rounds)
{
    size_t count = setup->count;
    runners state = {.setup = setup,
                     .our_rays = allocate(count, sizeof(rpb_ray)),
                     .our_hits = allocate(count, sizeof(rpb_hit)),
                     .our_blocked = allocate(count, sizeof(bool)),
                     .peer_answers = allocate(count, sizeof(answer)),
                     .peer_blocked = allocate(count, sizeof(bool))};
    our_rays_from(setup->rays, count, state.our_rays);
    unsigned width = setup->coherent ? choose_packets(&state) : 1;

    samples seconds = {.count = rounds};
    for (int round = 0; round < rounds; round++) {
        seconds.ours[round] = time_side(run_ours, &state);
        seconds.peer[round] = time_side(run_peer, &state);
    }
    result figures = result_of_speeds(&seconds, count);
    compare_outputs(&state, &figures);
    if (setup->coherent) result_add_detail(&figures, "peer_packet", width);

    free(state.our_rays);
    free(state.our_hits);
    free(state.our_blocked);
    free(state.packets);
    free(state.peer_answers);
    free(state.peer_blocked);
    return figures;
}
