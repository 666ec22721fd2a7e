// Ground that moves, and things that push.
#include "yard.h"

static void it_rides_a_platform_any_way_it_goes(void **state)
{
    (void)state;
    const rpb_vec3 velocities[] = {{3, 0, 1}, {0, 5, 0}, {0, -40, 0}, {50, 90, -20}};
    for (size_t i = 0; i < COUNT_OF(velocities); i++) {
        FOR_EACH_YARD (y) {
            uint64_t lift = add_turned_block(&y, V(0, 50, 0), V(3, 0.2f, 3), 0, 0);
            put_hero(&y, V(0.5f, 50.1f, 0));
            walk(&y, 0, 0, 1);
            rpb_vec3 at = V(0, 50, 0);
            for (int tick = 1; tick <= 60; tick++) {
                move_block(&y, lift,
                           at = vec3_along(V(0, 50, 0), velocities[i], (float)tick * TICK), 0, 0);
                assert_that(&y, walk(&y, 0, 0, 1) == 0 && y.hero.ground.id == lift);
            }
            assert_vec3_near(feet_of(&y), at.x + 0.5, at.y + 0.1, at.z, 2 * y.tolerance);
            rpb_vec3 ride = from_world(&y, y.hero.ride), step = vec3_scale(velocities[i], TICK);
            assert_vec3_near(ride, step.x, step.y, step.z, y.tolerance);
        }
    }
}

static void it_goes_round_with_a_turntable_and_does_not_drift(void **state)
{
    (void)state;
    FOR_EACH_YARD (y) {
        uint64_t table = add_turned_block(&y, V(0, 1, 0), V(9, 0.2f, 9), 0, 0);
        put_hero(&y, V(3, 1.1f, 0));
        walk(&y, 0, 0, 1);
        for (int tick = 1; tick <= 3630; tick++) {
            move_block(&y, table, V(0, 1, 0), 0, (float)(3 * tick % 360));
            assert_that(&y, walk(&y, 0, 0, 1) == 0);
        }
        assert_vec3_near(feet_of(&y), 0, 1.1, -3, 2 * y.tolerance);
        rpb_quat turn = y.hero.ride_turn;
        assert_vec3_near(from_world(&y, V(turn.x, turn.y, turn.z)), 0, 0.0261769, 0, 1e-5);
    }
}

static void it_stays_on_a_deck_that_rocks(void **state)
{
    (void)state;
    FOR_EACH_YARD (y) {
        uint64_t deck = add_turned_block(&y, V(0, 5, 0), V(12, 0.2f, 9), 0, 0);
        put_hero(&y, V(3, 5.1f, 0));
        walk(&y, 0, 0, 1);
        for (int tick = 1; tick <= 1200; tick++) {
            move_block(&y, deck, V(0, 5, 0), 20 * sinf((float)tick * 0.0523599f), 0);
            assert_that(&y, walk(&y, 0, 0, 1) == 0);
        }
        assert_vec3_near(feet_of(&y), 3, 5.1, 0, 0.02);
    }
}

static void a_platform_does_not_take_it_through_a_wall(void **state)
{
    (void)state;
    FOR_EACH_YARD (y) {
        uint64_t belt = add_turned_block(&y, V(0, 1, 0), V(100, 0.2f, 100), 0, 0);
        add_turned_block(&y, V(2, 3.2f, 0), V(0.01f, 4, 90), 0, 10);
        put_hero(&y, V(0, 1.1f, 0));
        for (int tick = 0; tick < 90; tick++) {
            move_block(&y, belt, V(0.5f * (float)tick, 1, 0), 0, 0);
            assert_that(&y, walk(&y, 0, 0, 1) == 0 && !y.hero.is_crushed);
            assert_that(&y, feet_of(&y).x < 2 + feet_of(&y).z * 0.1763f);
        }
    }
}

static void a_mover_pushes_it(void **state)
{
    (void)state;
    const float speeds[] = {0.1f, 3, 12};
    for (size_t i = 0; i < COUNT_OF(speeds); i++) {
        FOR_EACH_YARD (y) {
            uint64_t blade = add_turned_block(&y, V(-5, 1.5f, 0), V(0.05f, 3, 9), 0, 0);
            float x = -2.95f;
            walk(&y, 0, 0, 1);
            while (x < -1) {
                move_block(&y, blade, V(x += speeds[i] * TICK, 1.5f, 0), 0, 0);
                assert_that(&y, walk(&y, i == 1 ? -1 : 0, 0, 1) == 0 && !y.hero.is_crushed);
                assert_that(&y, feet_of(&y).x > x);
            }
            assert_vec3_near(feet_of(&y), x + 0.6, 0, 0, 0.36);
            if (i > 0)
                assert_that(&y, y.hero.touches[0].id == blade && y.hero.touches[0].depth > 0);
        }
    }
}

static void it_is_crushed_and_not_pushed_through_a_wall(void **state)
{
    (void)state;
    FOR_EACH_YARD (y) {
        add_block(&y, V(0, 0, -30), V(0.01f, 30, 30));
        uint64_t ram = add_turned_block(&y, V(-9, 15, 0), V(10, 30, 60), 0, 0);
        int crushed = 0;
        walk(&y, 0, 0, 1);
        for (int tick = 0; tick < 76; tick++) {
            move_block(&y, ram, V(-9 + 0.05f * (float)tick, 15, 0), 0, 0);
            walk(&y, 1, 0, 1);
            crushed += y.hero.is_crushed;
            assert_that(&y, feet_of(&y).x < -0.2f && feet_of(&y).y > -y.tolerance);
        }
        assert_that(&y, crushed > 3);
        move_block(&y, ram, V(-9, 15, 0), 0, 0);
        assert_that(&y, walk(&y, 0, 0, 2) == 0 && !y.hero.is_crushed);
    }
}

static void a_lift_does_not_take_it_through_a_ceiling(void **state)
{
    (void)state;
    FOR_EACH_YARD (y) {
        uint64_t lift = add_turned_block(&y, V(0, 0, 0), V(40, 10, 40), 0, 0);
        add_block(&y, V(-30, 8, -30), V(30, 8.01f, 30));
        put_hero(&y, V(0, 5, 0));
        for (int tick = 0; tick < 30; tick++) {
            move_block(&y, lift, V(0, 0.07f * (float)tick, 0), 0, 0);
            walk(&y, 0, 0, 1);
            assert_that(&y, feet_of(&y).y < 6.2f + y.tolerance);
        }
        assert_that(&y, y.hero.is_crushed);
    }
}

static void a_teleport_leaves_the_platform_behind(void **state)
{
    (void)state;
    FOR_EACH_YARD (y) {
        uint64_t raft = add_turned_block(&y, V(0, 1, 0), V(3, 0.2f, 3), 0, 0);
        put_hero(&y, V(0, 1.1f, 0));
        walk(&y, 0, 0, 1);
        move_block(&y, raft, V(1, 1, 0), 0, 30);
        y.hero.position = rpb_transform_point(&y.place, V(20, 0.9f, 20));
        walk(&y, 0, 0, 1);
        assert_vec3_near(feet_of(&y), 20, 0, 20, y.tolerance);
        assert_ok(rpb_world_remove(y.world, 1, 0));
        assert_that(&y, walk(&y, 1, 0, 5) == 5);
    }
}

static void a_mover_pushes_it_up_a_kerb(void **state)
{
    (void)state;
    for (int i = 0; i < 6; i++) {
        float kerb = i % 2 ? 0.3f : 0.02f, stride = i < 2 ? 0.01f : i < 4 ? 0.05f : 0.15f;
        FOR_EACH_YARD (y) {
            add_block(&y, V(0, 0, -9), V(9, kerb, 9));
            uint64_t ram = add_turned_block(&y, V(-5, 1.5f, 0), V(2, 3, 9), 0, 0);
            for (int tick = 0; tick < (int)(4 / stride); tick++) {
                move_block(&y, ram, V(-4 + stride * (float)tick, 1.5f, 0), 0, 0);
                walk(&y, 0, 0, 1);
                assert_that(&y, !y.hero.is_crushed);
            }
            assert_that(&y, feet_of(&y).x > 1 && fabsf(feet_of(&y).y - kerb) < y.tolerance);
        }
    }
}

static void it_stays_on_terrain_that_is_raised_under_it(void **state)
{
    (void)state;
    const float rises[] = {0.05f, 0.5f, 1.2f, 7};
    for (size_t i = 0; i < COUNT_OF(rises); i++) {
        FOR_EACH_YARD (y) {
            float heights[4] = {2, 2, 2, 2};
            rpb_shape *field, *raised;
            rpb_heightfield_desc desc = {.grid = {2, 2, .spacing = {9, 9}}, .samples = heights};
            assert_ok(rpb_shape_heightfield(&desc, &field));
            give_shape(y.world, 2, 0, field, y.place);
            put_hero(&y, V(4, 2, 3));
            walk(&y, 0, 0, 1);
            for (size_t k = 0; k < COUNT_OF(heights); k++)
                heights[k] += rises[i];
            assert_ok(rpb_heightfield_edit(field, &(rpb_heightfield_region){0, 0, 2, 2}, heights,
                                           &raised));
            assert_ok(rpb_world_set_shape(y.world, 2, 0, raised));
            rpb_shape_release(raised);
            assert_that(&y, walk(&y, 0, 0, 1) == 0);
            assert_vec3_near(feet_of(&y), 4, heights[0], 3, y.tolerance);
        }
    }
}

static void it_crouches_and_stands_on_a_lift_that_has_just_risen(void **state)
{
    (void)state;
    rpb_shape *crouched = make_capsule(0.3f, 0.4f);
    FOR_EACH_YARD (y) {
        const rpb_shape *standing = y.hero.shape;
        walk(&y, 0, 0, 1);
        for (int tick = 1; tick <= 10; tick++) {
            move_block(&y, 1, V(0, 0.05f * (float)tick - 0.5f, 0), 0, 0);
            assert_that(&y, rpb_character_set_shape(y.world, &y.hero,
                                                    tick % 2 ? crouched : standing, NULL));
            assert_that(&y, walk(&y, 0, 0, 1) == 0);
        }
        assert_vec3_near(feet_of(&y), -2, 0.5, 0, y.tolerance);
    }
    rpb_shape_release(crouched);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_rides_a_platform_any_way_it_goes),
        cmocka_unit_test(it_goes_round_with_a_turntable_and_does_not_drift),
        cmocka_unit_test(it_stays_on_a_deck_that_rocks),
        cmocka_unit_test(a_platform_does_not_take_it_through_a_wall),
        cmocka_unit_test(a_mover_pushes_it),
        cmocka_unit_test(it_is_crushed_and_not_pushed_through_a_wall),
        cmocka_unit_test(a_lift_does_not_take_it_through_a_ceiling),
        cmocka_unit_test(a_teleport_leaves_the_platform_behind),
        cmocka_unit_test(a_mover_pushes_it_up_a_kerb),
        cmocka_unit_test(it_stays_on_terrain_that_is_raised_under_it),
        cmocka_unit_test(it_crouches_and_stands_on_a_lift_that_has_just_risen),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
