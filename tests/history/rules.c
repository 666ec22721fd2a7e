// What a history holds between two ticks, and what it refuses.
#include "history/replay.h"

#include <float.h>
#include <string.h>

// A ball of radius 1 that is recorded at the origin at time 10.
typedef struct range {
    rpb_world *world;
    rpb_history *history;
    rpb_shape *ball;
} range;

static range open_range(size_t max_ticks)
{
    range made = {.ball = make_sphere(1)};
    made.world = world_of(rpb_shape_retain(made.ball), rpb_identity());
    assert_ok(rpb_history_create(&(rpb_history_options){.max_ticks = max_ticks}, &made.history));
    assert_ok(rpb_history_record(made.history, made.world, 10));
    return made;
}

static void close_range(range *used)
{
    rpb_history_destroy(used->history);
    rpb_world_destroy(used->world);
    rpb_shape_release(used->ball);
}

static void move_to(range *at, float x)
{
    rpb_transform place = rpb_translation(x, 0, 0);
    assert_ok(rpb_world_move(at->world, 1, 0, &place));
}

static void record(range *at, double time)
{
    assert_ok(rpb_history_record(at->history, at->world, time));
}

static rpb_ray shot_at(double time)
{
    rpb_ray ray = rpb_ray_from(V(-100, 0, 0), V(1, 0, 0));
    ray.mask = 1;
    ray.time = time;
    return ray;
}

// Where the middle of a ball of radius 1 would be; infinite if nothing is there.
static double seen_at(const range *at, double time)
{
    rpb_ray ray = shot_at(time);
    rpb_hit hit;
    assert_ok(rpb_history_cast(at->history, &ray, NULL, &hit));
    if (is_miss(hit)) assert_same_hit(&ray, hit, missed_hit());
    return hit.distance - 99;
}

// Records the world at time 12, and looks a quarter of the way there and at both ends.
static void assert_seen(range *at, double before, double between, double after)
{
    record(at, 12);
    assert_near(seen_at(at, 10), before, 1e-5);
    assert_near(seen_at(at, 10.5), between, 1e-5);
    assert_near(seen_at(at, 12), after, 1e-5);
    close_range(at);
}

static rpb_hit no_history_hit(void)
{
    rpb_hit hit = missed_hit();
    hit.flags |= RPB_HIT_NO_HISTORY;
    return hit;
}

static void assert_not_held(const range *at, double time)
{
    rpb_ray ray = shot_at(time);
    rpb_probe probe = rpb_probe_from(at->ball);
    rpb_hit hits[3];
    memset(hits, 0x55, sizeof hits);
    bool blocked = true;
    const rpb_world *snapshot = at->world;
    assert_status(rpb_history_cast(at->history, &ray, NULL, &hits[0]), RPB_ERROR_TIME);
    assert_status(rpb_history_cast_batch(at->history, &ray, 1, NULL, &hits[1]), RPB_ERROR_TIME);
    assert_status(rpb_history_sweep(at->history, &probe, &ray, NULL, &hits[2]), RPB_ERROR_TIME);
    assert_status(rpb_history_cast_any_batch(at->history, &ray, 1, NULL, &blocked), RPB_ERROR_TIME);
    assert_status(rpb_history_snapshot(at->history, time, &snapshot), RPB_ERROR_TIME);
    size_t count = 1;
    assert_status(rpb_history_cast_through(at->history, &ray, NULL, NULL, 0, &count),
                  RPB_ERROR_TIME);
    assert_int_equal(count, 0);
    for (size_t i = 0; i < COUNT_OF(hits); i++)
        assert_same_hit(&ray, hits[i], no_history_hit());
    assert_false(blocked);
    assert_null(snapshot);
}

static void assert_holds(const range *at, size_t ticks, double oldest, double newest)
{
    rpb_history_info info = history_info(at->history);
    assert_int_equal(info.tick_count, ticks);
    assert_true(info.oldest_time == oldest && info.newest_time == newest);
}

static void moved_collider_goes_straight_from_one_tick_to_the_next(void **state)
{
    (void)state;
    range at = open_range(0);
    move_to(&at, -50);
    move_to(&at, 8);
    assert_seen(&at, 0, 2, 8);
}

static void teleported_collider_waits_for_the_later_tick_and_then_moves_again(void **state)
{
    (void)state;
    range at = open_range(0);
    rpb_transform place = rpb_translation(7, 0, 0);
    assert_ok(rpb_world_teleport(at.world, 1, 0, &place));
    move_to(&at, 8);
    record(&at, 11);
    move_to(&at, 10);
    record(&at, 11.5);
    assert_near(seen_at(&at, nextafter(11, 0)), 0, 0);
    assert_near(seen_at(&at, 11.25), 9, 0);
    assert_seen(&at, 0, 0, 10);
}

static void collider_with_another_shape_waits_for_the_later_tick(void **state)
{
    (void)state;
    range at = open_range(0);
    rpb_shape *larger = make_sphere(2);
    assert_ok(rpb_world_set_shape(at.world, 1, 0, larger));
    rpb_shape_release(larger);
    move_to(&at, 8);
    assert_seen(&at, 0, 0, 7);
}

static void collider_that_has_its_shape_back_by_the_next_tick_moves_smoothly(void **state)
{
    (void)state;
    range at = open_range(0);
    rpb_shape *mesh = make_square();
    assert_ok(rpb_world_set_shape(at.world, 1, 0, mesh));
    assert_ok(rpb_world_set_shape(at.world, 1, 0, at.ball));
    rpb_shape_release(mesh);
    move_to(&at, 8);
    assert_seen(&at, 0, 2, 8);
}

static void collider_removed_and_added_again_waits_for_the_later_tick(void **state)
{
    (void)state;
    range at = open_range(0);
    assert_ok(rpb_world_remove(at.world, 1, 0));
    give_shape(at.world, 1, 0, rpb_shape_retain(at.ball), rpb_translation(8, 0, 0));
    assert_seen(&at, 0, 0, 8);
}

static void collider_exists_between_ticks_only_if_both_recorded_it(void **state)
{
    (void)state;
    range at = open_range(0);
    assert_ok(rpb_world_remove(at.world, 1, 0));
    give_shape(at.world, 2, 0, rpb_shape_retain(at.ball), rpb_translation(8, 0, 0));
    assert_seen(&at, 0, INFINITY, 8);
}

static void collider_has_the_earlier_ticks_layers_as_it_moves(void **state)
{
    (void)state;
    range at = open_range(0);
    assert_ok(rpb_world_set_layers(at.world, 1, 0, 2));
    move_to(&at, 8);
    assert_seen(&at, 0, 2, INFINITY);
}

static void time_outside_the_history_is_refused(void **state)
{
    (void)state;
    range at = open_range(0);
    for (int ticks = 1; ticks <= 2; ticks++) {
        double times[] = {nextafter(10, 0), nextafter(9 + ticks, 99), 0, NAN, INFINITY, -INFINITY};
        for (size_t i = 0; i < COUNT_OF(times); i++)
            assert_not_held(&at, times[i]);
        record(&at, 10 + ticks);
    }
    close_range(&at);
}

static void batch_answers_the_rays_whose_times_it_holds(void **state)
{
    (void)state;
    enum { COUNT = 300 };
    range at = open_range(0);
    move_to(&at, 8);
    record(&at, 12);
    rpb_ray rays[COUNT];
    rpb_hit hits[COUNT];
    bool blocked[COUNT];
    for (size_t i = 0; i < COUNT; i++)
        rays[i] = shot_at(i % 7 == 3 ? NAN : 9 + (double)(i % 17) / 4);
    assert_status(rpb_history_cast_batch(at.history, rays, COUNT, NULL, hits), RPB_ERROR_TIME);
    assert_status(rpb_history_cast_any_batch(at.history, rays, COUNT, NULL, blocked),
                  RPB_ERROR_TIME);
    for (size_t i = 0; i < COUNT; i++) {
        bool held = rays[i].time >= 10 && rays[i].time <= 12;
        assert_int_equal(blocked[i], held);
        if (held) assert_near(hits[i].distance, 99 + 4 * (rays[i].time - 10), 1e-5);
        if (!held) assert_same_hit(&rays[i], hits[i], no_history_hit());
    }
    close_range(&at);
}

static void time_must_be_finite_and_later_than_the_last(void **state)
{
    (void)state;
    range at = open_range(0);
    assert_status(rpb_history_record(at.history, at.world, 10), RPB_ERROR_TIME);
    assert_status(rpb_history_record(at.history, at.world, 9), RPB_ERROR_TIME);
    for (int cleared = 0; cleared < 2; cleared++) {
        assert_int_not_equal(rpb_history_record(at.history, at.world, NAN), RPB_OK);
        assert_int_not_equal(rpb_history_record(at.history, at.world, INFINITY), RPB_OK);
        assert_int_not_equal(rpb_history_record(at.history, at.world, -INFINITY), RPB_OK);
        assert_int_equal(history_info(at.history).tick_count, !cleared);
        rpb_history_clear(at.history);
    }
    record(&at, 10);
    record(&at, nextafter(10, 11));
    close_range(&at);
}

static void ticks_may_be_as_far_apart_or_as_close_as_times_can_be(void **state)
{
    (void)state;
    const double spans[] = {DBL_MAX, 1e300, 4 * DBL_TRUE_MIN};
    for (size_t i = 0; i < COUNT_OF(spans); i++) {
        range at = open_range(0);
        rpb_history_clear(at.history);
        record(&at, -spans[i]);
        move_to(&at, 8);
        record(&at, spans[i]);
        assert_near(seen_at(&at, 0), 4, 1e-5);
        assert_near(seen_at(&at, spans[i] / 2), 6, 1e-5);
        close_range(&at);
    }
}

static void history_keeps_to_one_world_until_it_is_cleared(void **state)
{
    (void)state;
    range at = open_range(0);
    // The second may well come at the address of the first.
    rpb_world_destroy(at.world);
    at.world = world_of(make_sphere(1), rpb_translation(5, 0, 0));
    assert_status(rpb_history_record(at.history, at.world, 11), RPB_ERROR_ARGUMENT);
    assert_holds(&at, 1, 10, 10);
    assert_near(seen_at(&at, 10), 0, 0);
    rpb_history_clear(at.history);
    record(&at, 3);
    assert_near(seen_at(&at, 3), 5, 0);
    close_range(&at);
}

static void new_or_cleared_history_holds_no_time(void **state)
{
    (void)state;
    range at = open_range(0);
    rpb_history_clear(at.history);
    for (int i = 0; i < 2; i++) {
        assert_holds(&at, 0, 0, 0);
        assert_int_equal(history_info(at.history).memory, 0);
        assert_not_held(&at, 0);
        assert_not_held(&at, 10);
        rpb_history_destroy(at.history);
        assert_ok(rpb_history_create(NULL, &at.history));
    }
    close_range(&at);
}

static void oldest_ticks_are_dropped_beyond_the_most_allowed(void **state)
{
    (void)state;
    static const size_t limits[] = {0, 1, 2, 7, 100, RPB_MAX_TICKS};
    for (size_t i = 0; i < COUNT_OF(limits); i++) {
        range at = open_range(limits[i]);
        size_t limit = limits[i] ? limits[i] : 64;
        for (size_t tick = 1; tick < 300; tick++) {
            move_to(&at, (float)tick);
            record(&at, 10 + (double)tick);
            size_t held = tick < limit ? tick + 1 : limit;
            double oldest = (double)(tick + 1 - held);
            assert_holds(&at, held, 10 + oldest, 10 + (double)tick);
            assert_not_held(&at, nextafter(10 + oldest, 0));
            assert_near(seen_at(&at, 10 + oldest), oldest, 0);
            if (held > 1) assert_near(seen_at(&at, 10.5 + oldest), oldest + 0.5, 0);
        }
        close_range(&at);
    }
}

static void snapshot_between_ticks_outlives_the_history_and_the_world(void **state)
{
    (void)state;
    range at = open_range(2);
    move_to(&at, 8);
    record(&at, 12);
    const rpb_world *snapshot;
    assert_ok(rpb_history_snapshot(at.history, 11, &snapshot));
    for (int i = 0; i < 5; i++) {
        move_to(&at, (float)(20 + i));
        record(&at, 13 + i);
    }
    close_range(&at);
    // A world, whichever kind it is, does not read the ray's time.
    assert_near(cast_with(snapshot, shot_at(NAN), NULL).distance, 103, 0);
    rpb_snapshot_release(snapshot);
}

static void invalid_ray_or_probe_gives_a_miss(void **state)
{
    (void)state;
    range at = open_range(0);
    move_to(&at, 8);
    record(&at, 12);
    rpb_shape *mesh = make_square();
    rpb_probe probe = rpb_probe_from(mesh);
    rpb_ray ray = shot_at(11);
    rpb_hit hits[3] = {0};
    assert_int_not_equal(rpb_probe_check(&probe), RPB_OK);
    assert_status(rpb_history_sweep(at.history, &probe, &ray, NULL, hits), rpb_probe_check(&probe));
    ray.direction = V(0, 0, 0);
    assert_ok(rpb_history_cast(at.history, &ray, NULL, &hits[1]));
    assert_ok(rpb_history_cast_batch(at.history, &ray, 1, NULL, &hits[2]));
    for (size_t i = 0; i < COUNT_OF(hits); i++)
        assert_same_hit(&ray, hits[i], missed_hit());
    rpb_shape_release(mesh);
    close_range(&at);
}

static void null_is_refused_or_ignored(void **state)
{
    (void)state;
    range at = open_range(0);
    rpb_ray ray = shot_at(10);
    rpb_probe probe = rpb_probe_from(at.ball);
    rpb_hit hit;
    bool blocked;
    const rpb_world *of_world = at.world, *of_history = at.world;
    const rpb_status statuses[] = {
        rpb_history_create(NULL, NULL),
        rpb_history_record(NULL, at.world, 11),
        rpb_history_record(at.history, NULL, 11),
        rpb_history_get_info(NULL, &(rpb_history_info){0}),
        rpb_history_get_info(at.history, NULL),
        rpb_history_cast(NULL, &ray, NULL, &hit),
        rpb_history_cast(at.history, NULL, NULL, &hit),
        rpb_history_cast(at.history, &ray, NULL, NULL),
        rpb_history_cast_batch(NULL, &ray, 1, NULL, &hit),
        rpb_history_cast_batch(at.history, NULL, 1, NULL, &hit),
        rpb_history_cast_batch(at.history, &ray, 1, NULL, NULL),
        rpb_history_cast_any_batch(NULL, &ray, 1, NULL, &blocked),
        rpb_history_cast_any_batch(at.history, NULL, 1, NULL, &blocked),
        rpb_history_cast_any_batch(at.history, &ray, 1, NULL, NULL),
        rpb_history_sweep(NULL, &probe, &ray, NULL, &hit),
        rpb_history_sweep(at.history, NULL, &ray, NULL, &hit),
        rpb_history_sweep(at.history, &probe, NULL, NULL, &hit),
        rpb_history_sweep(at.history, &probe, &ray, NULL, NULL),
        rpb_history_snapshot(NULL, 10, &of_history),
        rpb_history_snapshot(at.history, 10, NULL),
        rpb_world_snapshot(NULL, &of_world),
        rpb_world_snapshot(at.world, NULL),
        rpb_world_teleport(NULL, 1, 0, &probe.transform),
        rpb_world_teleport(at.world, 1, 0, NULL),
        rpb_world_set_shape(NULL, 1, 0, at.ball),
        rpb_world_set_shape(at.world, 1, 0, NULL),
    };
    for (size_t i = 0; i < COUNT_OF(statuses); i++)
        if (statuses[i] != RPB_ERROR_NULL) fail_msg("%zu: %s", i, rpb_status_text(statuses[i]));
    assert_true(!of_world && !of_history && !rpb_snapshot_retain(NULL));
    assert_ok(rpb_history_cast_batch(at.history, NULL, 0, NULL, NULL));
    assert_ok(rpb_history_cast_any_batch(at.history, NULL, 0, NULL, NULL));
    rpb_snapshot_release(NULL);
    rpb_history_clear(NULL);
    rpb_history_destroy(NULL);
    close_range(&at);
}

static void bad_options_are_refused(void **state)
{
    (void)state;
    range at = open_range(0);
    rpb_history *history = at.history;
    assert_status(
        rpb_history_create(&(rpb_history_options){.max_ticks = RPB_MAX_TICKS + 1}, &history),
        RPB_ERROR_LIMIT);
    assert_null(history);
    close_range(&at);
}

static void refused_edit_leaves_no_jump_behind(void **state)
{
    (void)state;
    range at = open_range(0);
    rpb_transform broken = rpb_translation(NAN, 0, 0);
    rpb_move moves[] = {{1, 0, RPB_MOVE_TELEPORT, rpb_identity()}, {2, 0, 0, rpb_identity()}};
    assert_status(rpb_world_move_batch(at.world, moves, 2), RPB_ERROR_NOT_FOUND);
    moves[0].flags |= 2;
    assert_status(rpb_world_move_batch(at.world, moves, 1), RPB_ERROR_ARGUMENT);
    assert_status(rpb_world_teleport(at.world, 1, 0, &broken), RPB_ERROR_NOT_FINITE);
    assert_status(rpb_world_teleport(at.world, 1, 1, &moves[0].transform), RPB_ERROR_NOT_FOUND);
    assert_status(rpb_world_set_shape(at.world, 1, 1, at.ball), RPB_ERROR_NOT_FOUND);
    move_to(&at, 8);
    assert_seen(&at, 0, 2, 8);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(moved_collider_goes_straight_from_one_tick_to_the_next),
        cmocka_unit_test(teleported_collider_waits_for_the_later_tick_and_then_moves_again),
        cmocka_unit_test(collider_with_another_shape_waits_for_the_later_tick),
        cmocka_unit_test(collider_that_has_its_shape_back_by_the_next_tick_moves_smoothly),
        cmocka_unit_test(collider_removed_and_added_again_waits_for_the_later_tick),
        cmocka_unit_test(collider_exists_between_ticks_only_if_both_recorded_it),
        cmocka_unit_test(collider_has_the_earlier_ticks_layers_as_it_moves),
        cmocka_unit_test(time_outside_the_history_is_refused),
        cmocka_unit_test(batch_answers_the_rays_whose_times_it_holds),
        cmocka_unit_test(time_must_be_finite_and_later_than_the_last),
        cmocka_unit_test(ticks_may_be_as_far_apart_or_as_close_as_times_can_be),
        cmocka_unit_test(history_keeps_to_one_world_until_it_is_cleared),
        cmocka_unit_test(new_or_cleared_history_holds_no_time),
        cmocka_unit_test(oldest_ticks_are_dropped_beyond_the_most_allowed),
        cmocka_unit_test(snapshot_between_ticks_outlives_the_history_and_the_world),
        cmocka_unit_test(invalid_ray_or_probe_gives_a_miss),
        cmocka_unit_test(null_is_refused_or_ignored),
        cmocka_unit_test(bad_options_are_refused),
        cmocka_unit_test(refused_edit_leaves_no_jump_behind),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
