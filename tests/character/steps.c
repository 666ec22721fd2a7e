// Steps, stairs and slopes.
#include "yard.h"

// Speeds along X and Z: a creep, a walk, a sprint, a dash, and a glancing approach.
static const float paces[][2] = {{0.3f, 0}, {3, 0}, {10, 3}, {60, 0}, {1, 5}};

static int ticks_for(float distance, size_t pace)
{
    return (int)(distance / (paces[pace][0] * TICK));
}

static void it_climbs_a_step_up_to_its_limit_and_no_higher(void **state)
{
    (void)state;
    const float cases[][2] = {{0.35f, 0.02f}, {0.35f, 0.2f}, {0.35f, 0.35f},
                              {0.35f, 0.36f}, {0.35f, 0.6f}, {0.05f, 0.05f},
                              {0.05f, 0.07f}, {0, 0.02f},    {1, 1}};
    for (size_t i = 0; i < COUNT_OF(cases) * COUNT_OF(paces); i++) {
        size_t pace = i % COUNT_OF(paces);
        float limit = cases[i / COUNT_OF(paces)][0], height = cases[i / COUNT_OF(paces)][1];
        FOR_EACH_YARD (y) {
            add_block(&y, V(0, 0, -30), V(9, height, 30));
            put_hero(&y, V(-1, 0, -10));
            y.hero.step_height = limit;
            walk(&y, 0, 0, 1);
            assert_that(&y, walk(&y, paces[pace][0], paces[pace][1], ticks_for(2.01f, pace)) == 0);
            if (height <= limit) assert_that(&y, feet_of(&y).x > 0.9f);
            assert_that(&y, fabsf(feet_of(&y).y - (height <= limit ? height : 0)) < y.tolerance);
            walk(&y, paces[pace][0], 0, 2);
            if (height > limit) assert_stays(&y, paces[pace][0], 0);
        }
    }
}

static void it_keeps_its_speed_and_the_ground_up_and_down_stairs(void **state)
{
    (void)state;
    const float stairs[][2] = {{0.17f, 0.28f}, {0.35f, 0.35f}, {0.25f, 0.2f}};
    for (size_t i = 0; i < COUNT_OF(stairs) * COUNT_OF(paces); i++) {
        size_t pace = i % COUNT_OF(paces);
        float rise = stairs[i / COUNT_OF(paces)][0], run = stairs[i / COUNT_OF(paces)][1];
        FOR_EACH_YARD (y) {
            // It would meet the second step before it could stand on the first.
            if (y.kind == BALL && rise > run) continue;
            for (int k = 0; k < 8; k++)
                add_block(&y, V((float)k * run, 0, -30), V(9, (float)(k + 1) * rise, 30));
            put_hero(&y, V(-1, 0, -15));
            walk(&y, 0, 0, 1);
            int ticks = ticks_for(5.01f, pace);
            assert_that(&y, walk(&y, paces[pace][0], paces[pace][1], ticks) == 0);
            assert_that(&y, fabsf(feet_of(&y).y - 8 * rise) < y.tolerance && feet_of(&y).x > 3.7f);
            assert_that(&y, walk(&y, -paces[pace][0], 0, ticks / 2) == 0);
            walk(&y, 0, 0, 2);
            assert_stays(&y, 0, 0);
            assert_that(&y, walk(&y, -paces[pace][0], 0, ticks) == 0);
            assert_near(feet_of(&y).y, 0, y.tolerance);
        }
    }
}

static void it_climbs_stairs_while_it_brushes_a_wall(void **state)
{
    (void)state;
    FOR_EACH_YARD (y) {
        for (int k = 0; k < 8; k++)
            add_block(&y, V((float)k * 0.3f, 0, -5), V(9, (float)(k + 1) * 0.2f, 5));
        add_block(&y, V(-5, 0, 1), V(9, 6, 2));
        assert_that(&y, walk(&y, 3, 2, 120) == 0);
        assert_that(&y, feet_of(&y).x > 3.8f && fabsf(feet_of(&y).y - 1.6f) < y.tolerance);
    }
}

static void it_climbs_a_bevelled_kerb_a_rail_and_a_sill_under_a_lintel(void **state)
{
    (void)state;
    for (size_t pace = 0; pace < COUNT_OF(paces); pace++) {
        FOR_EACH_YARD (y) {
            add_turned_block(&y, V(0, -0.1f, 0), V(0.6f, 0.3f, 100), 55, 0);
            add_block(&y, V(3, 0, -50), V(3.001f, 0.3f, 50));
            add_block(&y, V(6, 0, -50), V(6.5f, 0.1f, 50));
            add_block(&y, V(6, 1.93f, -50), V(6.5f, 3, 50));
            put_hero(&y, V(-2, 0, -25));
            walk(&y, paces[pace][0], paces[pace][1], ticks_for(10.01f, pace));
            assert_that(&y, feet_of(&y).x > 7.5f);
        }
    }
}

static void it_falls_from_a_ledge(void **state)
{
    (void)state;
    FOR_EACH_YARD (y) {
        add_block(&y, V(-5, 0, -5), V(0, 2, 5));
        put_hero(&y, V(-1, 2, 0));
        assert_in_range(walk(&y, 3, 0, 90), 30, 42);
        assert_near(feet_of(&y).y, 0, y.tolerance);
    }
}

static void it_walks_and_stands_on_a_gentle_slope(void **state)
{
    (void)state;
    const float slopes[] = {5, 30, 45};
    for (size_t i = 0; i < COUNT_OF(slopes) * COUNT_OF(paces); i++) {
        size_t pace = i % COUNT_OF(paces);
        float degrees = slopes[i / COUNT_OF(paces)];
        FOR_EACH_YARD (y) {
            uint64_t ramp = add_ramp(&y, degrees, 20);
            put_hero(&y, V(-1, 0, -12));
            int ticks = ticks_for(5.01f, pace);
            walk(&y, 0, 0, 1);
            assert_that(&y, walk(&y, paces[pace][0], paces[pace][1], ticks) == 0);
            assert_that(&y, y.hero.ground.id == ramp && fabsf(feet_of(&y).x - 4) < 0.25f);
            assert_near(from_world(&y, y.hero.ground.normal).y, cos(degrees * 0.0174533), 1e-4);
            walk(&y, 0, 0, 1);
            assert_stays(&y, 0, 0);
            assert_that(&y, walk(&y, -paces[pace][0], 0, ticks + 9) == 0);
            assert_near(feet_of(&y).y, 0, y.tolerance);
        }
    }
}

static void a_jump_up_a_slope_leaves_the_ground(void **state)
{
    (void)state;
    FOR_EACH_YARD (y) {
        add_ramp(&y, 40, 30);
        walk(&y, 8, 0, 30);
        y.fall_speed = -4;
        assert_that(&y, walk(&y, 8, 0, 10) == 10);
    }
}

static void it_slides_off_a_steep_slope_and_cannot_climb_it(void **state)
{
    (void)state;
    const float slopes[] = {46, 60, 85};
    for (size_t i = 0; i < COUNT_OF(slopes) * COUNT_OF(paces); i++) {
        size_t pace = i % COUNT_OF(paces);
        float degrees = slopes[i / COUNT_OF(paces)];
        FOR_EACH_YARD (y) {
            add_ramp(&y, degrees, 20);
            put_hero(&y, V(3 / tanf(degrees * 0.0174533f) - 1, 3.5f, -10));
            walk(&y, paces[pace][0], 0, 400);
            assert_that(&y, y.hero.ground.id == 1 && fabsf(feet_of(&y).y) < y.tolerance);
            assert_stays(&y, paces[pace][0], 0);
            assert_that(&y, walk(&y, paces[pace][0], 3, 60) == 0);
            assert_that(&y, fabsf(feet_of(&y).z + 7) < 0.05f && fabsf(feet_of(&y).y) < y.tolerance);
        }
    }
}

static void a_gully_between_steep_slopes_is_ground(void **state)
{
    (void)state;
    FOR_EACH_YARD (y) {
        add_turned_block(&y, V(0, 2, 0), V(20, 0.1f, 20), 60, 0);
        add_turned_block(&y, V(0, 2, 0), V(20, 0.1f, 20), -55, 0);
        put_hero(&y, V(1, 6, 0));
        walk(&y, 0, 0, 120);
        assert_stays(&y, 0, 0);
        assert_that(&y, walk(&y, 0, 3, 60) == 0);
        assert_near(feet_of(&y).z, 3, 10 * y.tolerance);
    }
}

static void narrow_ledges_are_no_stairs(void **state)
{
    (void)state;
    for (size_t pace = 0; pace < COUNT_OF(paces); pace++) {
        FOR_EACH_YARD (y) {
            for (int k = 0; k < 6; k++)
                add_block(&y, V((float)k * 0.01f, 0, -50), V(9, (float)(k + 1) * 0.25f, 50));
            put_hero(&y, V(-1, 0, -25));
            walk(&y, paces[pace][0], paces[pace][1], ticks_for(3, pace));
            assert_that(&y, feet_of(&y).y < 0.26f);
            assert_stays(&y, paces[pace][0], 0);
        }
    }
}

static void a_step_at_the_top_of_a_ramp_counts_from_there(void **state)
{
    (void)state;
    for (int i = 0; i < 12; i++) {
        float degrees = 10 + 15 * (float)(i % 3), step = i / 3 % 2 ? 0.37f : 0.345f;
        float top = 3 * tanf(degrees * 0.0174533f) + step, speed = i < 6 ? 1 : 6;
        FOR_EACH_YARD (y) {
            add_ramp(&y, degrees, 3 / cosf(degrees * 0.0174533f));
            add_block(&y, V(3, 0, -5), V(9, top, 5));
            walk(&y, speed, 0, (int)(7 / (speed * TICK)));
            assert_that(&y, (feet_of(&y).x > 3.5f) == (step < 0.35f));
        }
    }
}

static void a_cone_backs_out_from_under_the_nose_of_a_step(void **state)
{
    (void)state;
    for (size_t pace = 0; pace < COUNT_OF(paces); pace++) {
        FOR_EACH_YARD (y) {
            rpb_shape_release((rpb_shape *)y.hero.shape);
            y.hero.shape = make_cone(0.3f, 1.8f);
            add_block(&y, V(0, 0.15f, -30), V(9, 0.18f, 30));
            put_hero(&y, V(-1, 0, -10));
            walk(&y, paces[pace][0], paces[pace][1], ticks_for(2.01f, pace));
            assert_that(&y, feet_of(&y).x > 0.9f && fabsf(feet_of(&y).y - 0.18f) < y.tolerance);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_climbs_a_step_up_to_its_limit_and_no_higher),
        cmocka_unit_test(it_keeps_its_speed_and_the_ground_up_and_down_stairs),
        cmocka_unit_test(it_climbs_stairs_while_it_brushes_a_wall),
        cmocka_unit_test(it_climbs_a_bevelled_kerb_a_rail_and_a_sill_under_a_lintel),
        cmocka_unit_test(it_falls_from_a_ledge),
        cmocka_unit_test(it_walks_and_stands_on_a_gentle_slope),
        cmocka_unit_test(a_jump_up_a_slope_leaves_the_ground),
        cmocka_unit_test(it_slides_off_a_steep_slope_and_cannot_climb_it),
        cmocka_unit_test(a_gully_between_steep_slopes_is_ground),
        cmocka_unit_test(narrow_ledges_are_no_stairs),
        cmocka_unit_test(a_step_at_the_top_of_a_ramp_counts_from_there),
        cmocka_unit_test(a_cone_backs_out_from_under_the_nose_of_a_step),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
