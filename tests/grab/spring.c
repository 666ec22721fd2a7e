// The velocities that the carry spring asks for.
#include "stage.h"

// Holds the prop so that the hold point is `error` further along +X.
static void hold_off_by(stage *s, float error)
{
    stage_init(s);
    stage_hold(s, V(-error, 1.5f, 0));
    s->prop.max_hold_distance = INFINITY;
}

static void step(stage *s, float seconds)
{
    assert_true(tick(s, seconds));
    stage_move_prop(s, vec3_along(s->prop.position, s->prop.velocity, seconds));
}

static void gain_suits_the_step_and_gravity_is_cancelled(void **state)
{
    (void)state;
    stage s;
    hold_off_by(&s, 10);
    s.prop.follow_strength = 1;
    s.prop.max_speed = s.prop.max_acceleration = INFINITY;
    s.prop.gravity = V(0, 0, -9.82f);
    tick(&s, 0);
    assert_vec3_near(s.prop.velocity, 10, 0, 0, 0);
    tick(&s, TICK);
    assert_vec3_near(s.prop.velocity, 9.917128, 0, 0.163667, 2e-6);
    stage_free(&s);
}

static void speed_is_capped(void **state)
{
    (void)state;
    stage s;
    hold_off_by(&s, 10);
    s.prop.follow_strength = 100;
    s.prop.max_speed = 5;
    tick(&s, 0);
    assert_vec3_near(s.prop.velocity, 5, 0, 0, 0);
    tick(&s, TICK);
    assert_vec3_near(s.prop.velocity, 5, 0, 0, 0);
    stage_free(&s);
}

static void spin_is_damped_by_time_and_not_by_ticks(void **state)
{
    (void)state;
    const float dampings[] = {0, 0.5f, 1, 3}, spins[] = {2, 1, 0, 0};
    for (size_t i = 0; i < COUNT_OF(dampings); i++)
        for (int ticks = 1; ticks <= 4; ticks++) {
            stage s;
            hold_off_by(&s, 0);
            s.prop.angular_damping = dampings[i];
            s.prop.angular_velocity = V(2, 0, 0);
            for (int t = 0; t < ticks; t++)
                step(&s, TICK / (float)ticks);
            assert_vec3_near(s.prop.angular_velocity, spins[i], 0, 0, 1e-6);
            stage_free(&s);
        }
}

static void steps_of_any_length_follow_one_curve(void **state)
{
    (void)state;
    rng random = {4};
    for (int run = 0; run < 50; run++) {
        stage s;
        hold_off_by(&s, 6);
        double knee = 20.0 / 12, capped = (6 - knee) / 20, time = 0;
        while (time < 1) {
            float seconds = 1 / rng_float(&random, 2, run % 2 ? 10 : 240);
            step(&s, seconds);
            time += seconds;
            double left = time < capped ? 6 - 20 * time : knee * exp(-12 * (time - capped));
            assert_near(s.prop.position.x, -left, 1e-5);
        }
        stage_free(&s);
    }
}

static void push_towards_the_hold_point_is_kept_until_arrival(void **state)
{
    (void)state;
    stage s;
    hold_off_by(&s, 1);
    s.prop.velocity = V(18, 0, 0);
    for (int i = 1; i < 20; i++) {
        step(&s, TICK);
        assert_near(s.prop.position.x, fmin(0.3 * i - 1, 0), 1e-6);
    }
    stage_free(&s);
}

static void acceleration_is_limited_from_a_block_until_a_clear_streak(void **state)
{
    (void)state;
    stage s;
    hold_off_by(&s, 1.5f);
    tick(&s, TICK);
    float free_speed = s.prop.velocity.x;
    assert_true(free_speed > 16);
    s.prop.velocity = V(0, 0, 0);
    for (int i = 1; i <= 5; i++) {
        tick(&s, TICK);
        assert_near(s.prop.velocity.x, i, 1e-5);
    }
    for (int i = 0; i < 3; i++)
        tick(&s, TICK);
    assert_near(s.prop.velocity.x, free_speed, 0);
    stage_free(&s);
}

// No engine stops the prop here, so only the sweep keeps it in.
static void swept_prop_never_sinks_into_a_mesh_cave(void **state)
{
    (void)state;
    rng random = {5};
    rpb_vec3 corners[3 * 12 * 3 * 3];
    write_ball(3, corners);
    stage s;
    hold_off_by(&s, 0);
    stage_move_prop(&s, V(0, 0, 0));
    give_shape(s.world, WALL, 0, make_mesh(corners, COUNT_OF(corners) / 3), rpb_identity());
    rpb_shape *shape = make_box(PROP_SIZE.x, PROP_SIZE.y, PROP_SIZE.z);
    rpb_probe probe = rpb_probe_from(shape);
    rpb_cast_options options = {.ignored_ids = (uint64_t[]){HOLDER}, .ignored_count = 1};
    s.prop.shape = shape;
    s.prop.rotation = rng_rotation(&random);
    s.prop.stuck_distance = INFINITY;
    for (int aim = 0; aim < 200; aim++) {
        int rate = aim % 2 ? 10 : 60;
        s.view.forward = rng_direction(&random);
        for (int i = 0; i < rate; i++) {
            step(&s, 1 / (float)rate);
            rpb_hit hit = {0};
            probe.transform = rpb_transform_from(s.prop.position, s.prop.rotation, V(1, 1, 1));
            rpb_overlap(s.world, &probe, WALL_LAYER, &options, &hit, 1);
            assert_near(hit.depth, 0, 1e-4);
        }
        assert_true(distance_between(s.prop.position, V(0, 0, 0)) < 1);
        assert_true(distance_between(s.prop.position, vec3_scale(s.view.forward, 1.5f)) < 1.2);
    }
    rpb_shape_release(shape);
    stage_free(&s);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gain_suits_the_step_and_gravity_is_cancelled),
        cmocka_unit_test(speed_is_capped),
        cmocka_unit_test(spin_is_damped_by_time_and_not_by_ticks),
        cmocka_unit_test(steps_of_any_length_follow_one_curve),
        cmocka_unit_test(push_towards_the_hold_point_is_kept_until_arrival),
        cmocka_unit_test(acceleration_is_limited_from_a_block_until_a_clear_streak),
        cmocka_unit_test(swept_prop_never_sinks_into_a_mesh_cave),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
