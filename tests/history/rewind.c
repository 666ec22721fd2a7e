// Under random edits, a history answers bit for bit as the world did, or as its blended copies do.
#include "history/replay.h"

#include <stdlib.h>

enum { RAYS_A_TIME = 24, MOST_TIMES = 12, MOST_RAYS = RAYS_A_TIME * MOST_TIMES, RAYS_A_SWEEP = 5 };

enum { CROSSINGS = 4 };

// What the live world answered at one tick.
typedef struct witness {
    questions asked;
    answers given;
    rpb_hit casts[RAYS_A_TIME], sweeps[RAYS_A_TIME];
    rpb_hit crossings[RAYS_A_TIME][CROSSINGS];
    size_t crossing_counts[RAYS_A_TIME];
} witness;

static rpb_hit sweep_with(const rpb_world *world, const questions *asked, const rpb_ray *ray)
{
    rpb_hit hit;
    return rpb_sweep(world, &asked->probe, ray, &asked->options, &hit) ? hit : missed_hit();
}

static witness witness_of(const rpb_world *world, random_scene *scene, double time)
{
    witness seen = {.asked = questions_about(scene, RAYS_A_TIME)};
    seen.given = answers_of(world, &seen.asked);
    for (size_t i = 0; i < RAYS_A_TIME; i++) {
        rpb_ray *ray = &seen.asked.rays[i];
        ray->time = time;
        seen.casts[i] = cast_with(world, *ray, &seen.asked.options);
        seen.crossing_counts[i] =
            rpb_cast_through(world, ray, &seen.asked.options, seen.crossings[i], CROSSINGS);
        if (i % RAYS_A_SWEEP == 0) seen.sweeps[i] = sweep_with(world, &seen.asked, ray);
    }
    return seen;
}

static void assert_batches_give(const rpb_history *history, const rpb_ray *rays, size_t count,
                                const rpb_cast_options *options, const rpb_hit *expected)
{
    rpb_hit hits[MOST_RAYS];
    bool blocked[MOST_RAYS];
    assert_ok(rpb_history_cast_batch(history, rays, count, options, hits));
    assert_ok(rpb_history_cast_any_batch(history, rays, count, options, blocked));
    for (size_t i = 0; i < count; i++) {
        assert_same_hit(&rays[i], hits[i], expected[i]);
        assert_int_equal(blocked[i], !is_miss(expected[i]));
    }
}

static void assert_history_bears_out(const rpb_history *history, const witness *seen)
{
    const questions *asked = &seen->asked;
    for (size_t i = 0; i < RAYS_A_TIME; i++) {
        const rpb_ray *ray = &asked->rays[i];
        rpb_hit hit;
        assert_ok(rpb_history_cast(history, ray, &asked->options, &hit));
        assert_same_hit(ray, hit, seen->casts[i]);
        rpb_hit crossings[CROSSINGS];
        size_t count;
        assert_ok(
            rpb_history_cast_through(history, ray, &asked->options, crossings, CROSSINGS, &count));
        assert_int_equal(count, seen->crossing_counts[i]);
        for (size_t k = 0; k < count && k < CROSSINGS; k++)
            assert_same_hit(ray, crossings[k], seen->crossings[i][k]);
        if (i % RAYS_A_SWEEP) continue;
        assert_ok(rpb_history_sweep(history, &asked->probe, ray, &asked->options, &hit));
        assert_same_hit(ray, hit, seen->sweeps[i]);
    }
    assert_batches_give(history, asked->rays, RAYS_A_TIME, &asked->options, seen->casts);
    assert_history_answers(history, asked->rays[0].time, asked, seen->given);
}

// After a tick that is not the last; now and then as near to either end as a time can be.
static double time_after(replay *play, size_t tick)
{
    rng *random = &play->scene->random;
    double from = play->ticks[tick].time, to = play->ticks[tick + 1].time;
    uint32_t kind = rng_below(random, 8);
    if (kind < 2) return kind ? nextafter(from, to) : nextafter(to, from);
    return from + (to - from) * rng_float(random, 0, 1);
}

// A snapshot must not find by name what its list leaves out.
static void assert_same_names(const replay *play, size_t tick, double time, const rpb_world *fresh)
{
    const rpb_world *snapshot;
    assert_ok(rpb_history_snapshot(play->history, time, &snapshot));
    for (const tick_copy *copy = &play->ticks[tick]; copy <= &play->ticks[tick + 1]; copy++) {
        for (size_t i = 0; i < copy->count; i++) {
            const rpb_collider_desc *named = &copy->colliders[i].collider;
            rpb_collider_desc found = {0};
            assert_status(rpb_world_get(snapshot, named->id, named->part, &found),
                          rpb_world_get(fresh, named->id, named->part, &found));
        }
    }
    rpb_snapshot_release(snapshot);
}

static void assert_between_ticks(replay *play, size_t tick)
{
    double time = time_after(play, tick);
    rpb_world *fresh = replay_world_at(play, time);
    witness seen = witness_of(fresh, play->scene, time);
    assert_history_bears_out(play->history, &seen);
    assert_same_names(play, tick, time, fresh);
    questions_free(&seen.asked);
    rpb_world_destroy(fresh);
}

static bool depends_on_the_ray(void *context, size_t ray_index, uint64_t id, uint32_t part)
{
    (void)context;
    return (ray_index + (id >> 40) + part) % 5 != 0;
}

// Each time's world is asked the whole batch, so that the predicate sees the same indices.
static void assert_batch_of_mixed_times(replay *play, size_t oldest)
{
    rng *random = &play->scene->random;
    size_t count = 1 + rng_below(random, MOST_RAYS);
    rpb_ray *rays = scene_rays(play->scene, count);
    rpb_cast_options options = cast_variant(rng_below(random, CAST_VARIANTS));
    if (rng_below(random, 2)) options.predicate = depends_on_the_ray;
    rpb_hit expected[MOST_RAYS], hits[MOST_RAYS];
    for (size_t k = 0; k < MOST_TIMES; k++) {
        size_t tick = oldest + rng_below(random, (uint32_t)(play->tick_count - oldest));
        bool between = tick + 1 < play->tick_count && rng_below(random, 4);
        double time = between ? time_after(play, tick) : play->ticks[tick].time;
        rpb_world *fresh = replay_world_at(play, time);
        rpb_cast_batch(fresh, rays, count, &options, hits);
        rpb_world_destroy(fresh);
        for (size_t i = 0; i < count; i++) {
            if (rng_below(random, (uint32_t)k + 1)) continue;
            rays[i].time = time;
            expected[i] = hits[i];
        }
    }
    assert_batches_give(play->history, rays, count, &options, expected);
    free(rays);
}

// The history is asked after the world has gone on, as a server would ask it.
static void play_and_rewind(replay_plan plan, size_t ticks, void (*change)(replay *))
{
    replay *play = replay_create(plan);
    rng *random = &play->scene->random;
    witness *seen = allocate(ticks, sizeof *seen);
    double time = plan.seed % 2 ? -0.3 : 1.7e9;
    for (size_t tick = 0; tick < ticks; tick++) {
        time += rng_float(random, 0.001f, 0.05f);
        seen[tick] = witness_of(play->world, play->scene, time);
        replay_record(play, time);
        change(play);

        size_t held = tick < plan.history.max_ticks ? tick + 1 : plan.history.max_ticks;
        size_t oldest = tick + 1 - held;
        assert_int_equal(history_info(play->history).tick_count, held);
        assert_history_bears_out(play->history, &seen[oldest]);
        assert_history_bears_out(play->history, &seen[tick - rng_below(random, (uint32_t)held)]);
        if (held == 1) continue;
        assert_between_ticks(play, tick - 1);
        assert_between_ticks(play, oldest + rng_below(random, (uint32_t)held - 1));
        if (tick % 4 == 0) assert_batch_of_mixed_times(play, oldest);
    }
    for (size_t tick = 0; tick < ticks; tick++)
        questions_free(&seen[tick].asked);
    free(seen);
    replay_destroy(play);
}

static void history_matches_plain_copies_on_every_instruction_set(void **state)
{
    (void)state;
    for (rpb_isa isa = RPB_ISA_BEST; next_isa(&isa);) {
        replay_plan plan = {.seed = isa, .count = 300, .world.isa = isa, .history.max_ticks = 9};
        play_and_rewind(plan, 40, replay_stir);
    }
}

static void history_of_a_few_colliders_matches_plain_copies(void **state)
{
    (void)state;
    for (uint64_t seed = 10; seed < 18; seed++) {
        replay_plan plan = {.seed = seed, .count = 3 * (seed - 10), .history.max_ticks = seed - 9};
        play_and_rewind(plan, 30, replay_stir);
    }
}

static void history_of_many_colliders_matches_plain_copies(void **state)
{
    (void)state;
    play_and_rewind((replay_plan){.seed = 20, .count = 3000, .history.max_ticks = 5}, 10,
                    replay_stir);
}

// Long enough for the world's own upkeep to come round, and with snapshots between the ticks.
static void keep_moving(replay *play)
{
    const rpb_world *snapshot;
    replay_edit(play, EDIT_NUDGE, 200);
    replay_edit(play, EDIT_TELEPORT, 2);
    assert_ok(rpb_world_snapshot(play->world, &snapshot));
    replay_edit(play, EDIT_SPIN, 30);
    replay_edit(play, EDIT_THROW, 3);
    rpb_snapshot_release(snapshot);
}

static void history_of_steady_motion_matches_plain_copies(void **state)
{
    (void)state;
    play_and_rewind((replay_plan){.seed = 30, .count = 150, .history.max_ticks = 64}, 100,
                    keep_moving);
}

static void two_histories_record_one_world_at_their_own_rates(void **state)
{
    (void)state;
    replay *play = replay_create((replay_plan){.seed = 40, .count = 200});
    rpb_history *eager;
    assert_ok(rpb_history_create(&(rpb_history_options){.max_ticks = 2}, &eager));
    for (size_t i = 0; i < 60; i++) {
        replay_stir(play);
        assert_ok(rpb_history_record(eager, play->world, (double)i));
        if (i % 3 == 0) replay_record(play, (double)i);
    }
    rpb_history_destroy(eager);
    rpb_world_destroy(play->world);
    play->world = NULL;
    for (size_t tick = 0; tick + 1 < play->tick_count; tick++)
        assert_between_ticks(play, tick);
    replay_destroy(play);
}

// Most colliders move for a few ticks, and then rest for longer than a history lasts.
static void stop_and_go(replay *play)
{
    size_t phase = play->tick_count % 45;
    if (phase < 7) replay_edit(play, EDIT_NUDGE, 200);
    if (phase % 9 != 8) replay_edit(play, phase % 5 ? EDIT_SPIN : EDIT_SET_LAYERS, 2);
    if (phase == 12) replay_edit(play, EDIT_REMOVE, 10);
    if (phase == 14) replay_edit(play, EDIT_ADD, 10);
}

// Then nothing at all is edited for a while.
static void go_idle(replay *play)
{
    size_t phase = play->tick_count % 14;
    if (phase < 5) replay_edit(play, EDIT_NUDGE, 100);
    if (phase == 9) replay_edit(play, EDIT_THROW, 3);
}

static void history_of_colliders_that_stop_and_go_matches_plain_copies(void **state)
{
    (void)state;
    play_and_rewind((replay_plan){.seed = 50, .count = 120, .history.max_ticks = 30}, 100,
                    stop_and_go);
    play_and_rewind((replay_plan){.seed = 51, .count = 60, .history.max_ticks = 12}, 45, go_idle);
}

static void dwindle(replay *play)
{
    replay_edit(play, EDIT_NUDGE, 100);
    replay_edit(play, EDIT_REMOVE, 1 + play->scene->count / 2);
}

static void history_of_a_world_that_shrinks_matches_plain_copies(void **state)
{
    (void)state;
    play_and_rewind((replay_plan){.seed = 52, .count = 2000, .history.max_ticks = 8}, 12, dwindle);
}

// The history goes on adding and removing rests, in blocks that these snapshots share.
static void snapshots_of_the_past_stand_while_their_history_goes_on(void **state)
{
    (void)state;
    enum { HELD = 6 };
    replay *play = replay_create((replay_plan){.seed = 53, .count = 900, .history.max_ticks = 8});
    questions asked = questions_about(play->scene, RAYS_A_TIME);
    const rpb_world *held[HELD] = {0};
    answers expected[HELD];
    for (size_t tick = 0; tick < 50; tick++) {
        replay_edit(play, tick % 2 ? EDIT_NUDGE : EDIT_THROW, tick < 30 ? 150 : 2);
        replay_record(play, (double)tick);
        if (tick < 6) continue;
        size_t turn = tick % HELD;
        if (held[turn]) assert_answers(held[turn], &asked, expected[turn]);
        rpb_snapshot_release(held[turn]);
        assert_ok(rpb_history_snapshot(play->history, (double)tick - 5.5, &held[turn]));
        expected[turn] = replay_answers_at(play, &asked, (double)tick - 5.5);
    }
    rpb_history_clear(play->history);
    for (size_t i = 0; i < HELD; i++) {
        assert_answers(held[i], &asked, expected[i]);
        rpb_snapshot_release(held[i]);
    }
    questions_free(&asked);
    replay_destroy(play);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(history_matches_plain_copies_on_every_instruction_set),
        cmocka_unit_test(history_of_a_few_colliders_matches_plain_copies),
        cmocka_unit_test(history_of_many_colliders_matches_plain_copies),
        cmocka_unit_test(history_of_steady_motion_matches_plain_copies),
        cmocka_unit_test(two_histories_record_one_world_at_their_own_rates),
        cmocka_unit_test(history_of_colliders_that_stop_and_go_matches_plain_copies),
        cmocka_unit_test(history_of_a_world_that_shrinks_matches_plain_copies),
        cmocka_unit_test(snapshots_of_the_past_stand_while_their_history_goes_on),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
