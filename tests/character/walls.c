// Floors, walls, corners and ceilings.
#include "yard.h"

static void it_lands_and_then_stands_still(void **state)
{
    (void)state;
    FOR_EACH_YARD (y) {
        put_hero(&y, V(0, 3, 0));
        assert_in_range(walk(&y, 0, 0, 60), 45, 47);
        assert_vec3_near(feet_of(&y), 0, 0, 0, 2 * y.tolerance);
        assert_vec3_near(from_world(&y, y.hero.ground.normal), 0, 1, 0, 1e-5);
        assert_int_equal(y.hero.ground.id, 1);
        assert_stays(&y, 0, 0);
    }
}

static void it_keeps_its_speed_over_the_seams_of_tiles(void **state)
{
    (void)state;
    FOR_EACH_YARD (y) {
        for (int i = 0; i < 64; i++) {
            float x = (float)(i % 8), z = floorf((float)i / 8);
            add_block(&y, V(x, 0, z), V(x + 1, 1, z + 1));
        }
        put_hero(&y, V(1, 1, 1));
        assert_that(&y, walk(&y, 3, 0, 60) + walk(&y, 2, 2, 60) + walk(&y, -5, 3, 60) == 0);
        assert_vec3_near(feet_of(&y), 1, 1, 6, 12 * y.tolerance);
        assert_int_equal(y.hero.touch_count, 0);
    }
}

static void it_slides_along_a_wall_and_tells_of_it(void **state)
{
    (void)state;
    FOR_EACH_YARD (y) {
        for (int i = -2; i < 8; i++)
            add_block(&y, V(0, 0, (float)i), V(1, 3, (float)i + 1));
        assert_that(&y, walk(&y, 3, 2.25f, 120) == 0);
        assert_near(feet_of(&y).z, 4.5, 10 * y.tolerance);
        assert_that(&y, y.hero.touch_count == 1 && y.hero.touches[0].id == 8);
        assert_vec3_near(from_world(&y, y.hero.touches[0].normal), -1, 0, 0, 1e-3);
        assert_near(y.hero.touches[0].push, 3 * TICK, y.tolerance);
        walk(&y, 3, 0, 2);
        assert_stays(&y, 3, 0);
    }
}

static void it_comes_to_rest_in_any_corner_and_walks_out_again(void **state)
{
    (void)state;
    const float half_angles[] = {2.5f, 10, 30, 45, 70};
    for (size_t i = 0; i < COUNT_OF(half_angles); i++) {
        FOR_EACH_YARD (y) {
            add_turned_block(&y, V(0, 1, 0), V(100, 4, 0.02f), 0, half_angles[i]);
            add_turned_block(&y, V(0, 1, 0), V(100, 4, 0.02f), 0, -half_angles[i]);
            put_hero(&y, V(-30, 0, 0.2f));
            assert_that(&y, walk(&y, 9, 0.3f, 260) == 0);
            assert_that(&y, feet_of(&y).x > -0.93f / sinf(half_angles[i] * 0.0174533f) &&
                                feet_of(&y).x < 0);
            assert_stays(&y, 9, 0.3f);
            float x = feet_of(&y).x;
            walk(&y, -3, 0, 20);
            assert_near(feet_of(&y).x, x - 1, 4 * y.tolerance);
        }
    }
}

static void no_speed_takes_it_through_a_pane(void **state)
{
    (void)state;
    FOR_EACH_YARD (y) {
        add_block(&y, V(0, -1, -50), V(0.001f, 50, 50));
        for (int power = 1; power < 36; power += power < 8 ? 1 : 7) {
            float speed = powf(10, (float)power);
            for (int in_air = 0; in_air < 2; in_air++) {
                put_hero(&y, V(-2, (float)in_air, 0));
                walk(&y, 0, 0, 1);
                move_hero(&y, V(speed, -speed * (float)(power % 2), 0));
                assert_that(&y, feet_of(&y).x < 0 && feet_of(&y).y >= 0);
                assert_that(&y, feet_of(&y).x > -1);
            }
        }
    }
}

static void a_jump_leaves_the_ground_and_a_ceiling_stops_it(void **state)
{
    (void)state;
    FOR_EACH_YARD (y) {
        add_turned_block(&y, V(5, 3, 0), V(4, 1, 4), 10, 0);
        walk(&y, 0, 0, 1);
        y.fall_speed = -5;
        assert_in_range(walk(&y, 0, 0, 70), 59, 61);
        move_hero(&y, V(0, 0.001f, 0));
        assert_false(y.hero.is_grounded || y.hero.is_at_ceiling);

        put_hero(&y, V(5, 0, 0));
        walk(&y, 0, 0, 1);
        move_hero(&y, V(0, 2, 0));
        assert_that(&y, y.hero.is_at_ceiling && y.hero.touches[0].id == 2);
        assert_vec3_near(feet_of(&y), 5, 0.66, 0, 0.04);
    }
}

static void a_sloping_ceiling_is_a_wall(void **state)
{
    (void)state;
    FOR_EACH_YARD (y) {
        add_turned_block(&y, V(3, 2.3f, 0), V(20, 1, 20), -5, 0);
        assert_that(&y, walk(&y, 4, 1, 120) == 0);
        assert_vec3_near(feet_of(&y), 2.8, 0, 2, 0.2);
        assert_near(feet_of(&y).z, 2, 10 * y.tolerance);
        walk(&y, 4, 0, 3);
        assert_stays(&y, 4, 0);
    }
}

static void it_frees_itself_when_it_starts_sunk(void **state)
{
    (void)state;
    FOR_EACH_YARD (y) {
        add_block(&y, V(5, 0, -5), V(9, 3, 5));
        put_hero(&y, V(4.9f, -0.3f, 0));
        walk(&y, 0, 0, 1);
        assert_that(&y, y.hero.is_grounded && !y.hero.is_crushed && feet_of(&y).x < 4.8f);
        assert_near(feet_of(&y).y, 0, y.tolerance);
        assert_that(&y, y.hero.touches[0].depth > 0.3f);

        // The nearest way out of a sheet would be through its back.
        assert_ok(rpb_world_remove(y.world, 1, 0));
        rpb_transform sheet = rpb_transform_from(V(0, 0, 0), (rpb_quat){-1, 0, 0, 1}, V(4, 4, 4));
        give_shape(y.world, 1, 0, make_square(), rpb_transform_multiply(&y.place, &sheet));
        put_hero(&y, V(0, -1.2f, 0));
        walk(&y, 0, 0, 2);
        assert_near(feet_of(&y).y, 0, y.tolerance);
    }
}

static void it_walks_a_passage_that_has_no_room_for_its_gap(void **state)
{
    (void)state;
    FOR_EACH_YARD (y) {
        add_block(&y, V(-9, 1.83f, -9), V(9, 2, 9));
        y.hero.gap = 0.05f;
        assert_that(&y, walk(&y, 3, 0, 60) == 0);
        assert_vec3_near(feet_of(&y), 1, 0, 0, 0.03);
    }
}

static void it_stands_up_only_where_there_is_room(void **state)
{
    (void)state;
    rpb_shape *crouched = make_capsule(0.3f, 0.4f);
    FOR_EACH_YARD (y) {
        const rpb_shape *standing = y.hero.shape;
        add_block(&y, V(0, 1.2f, -5), V(3, 1.21f, 5));
        walk(&y, 0, 0, 1);
        assert_true(rpb_character_set_shape(y.world, &y.hero, crouched, NULL));
        assert_that(&y, walk(&y, 3.5f, 0, 60) == 0);
        assert_vec3_near(feet_of(&y), 1.5, -0.4, 0, 6 * y.tolerance);
        rpb_character before = y.hero;
        assert_false(rpb_character_has_room(y.world, &y.hero, standing, NULL));
        assert_false(rpb_character_set_shape(y.world, &y.hero, standing, NULL));
        assert_memory_equal(&before, &y.hero, sizeof before);
        walk(&y, 3, 0, 60);
        assert_true(rpb_character_has_room(y.world, &y.hero, standing, NULL));
        assert_true(rpb_character_set_shape(y.world, &y.hero, standing, NULL));
        assert_near(feet_of(&y).y, 0, y.tolerance);
        assert_that(&y, walk(&y, 1, 0, 5) == 0);

        add_ramp(&y, 30, 9);
        put_hero(&y, V(6, 4.5f, 9));
        assert_true(rpb_character_set_shape(y.world, &y.hero, crouched, NULL));
        walk(&y, 0, 0, 60);
        assert_that(&y, rpb_character_set_shape(y.world, &y.hero, standing, NULL));
        assert_that(&y, walk(&y, 0, 0, 5) == 0);
    }
    rpb_shape_release(crouched);
}

static void rounding_does_not_bend_a_slow_walk(void **state)
{
    (void)state;
    FOR_EACH_YARD (y) {
        walk(&y, 0.025f, 0.007f, 600);
        assert_vec3_near(feet_of(&y), -1.75, 0, 0.07, y.tolerance);
    }
}

static void it_is_not_put_out_under_a_slab_with_nothing_below(void **state)
{
    (void)state;
    FOR_EACH_YARD (y) {
        put_hero(&y, V(0, -1.6f, 0));
        assert_that(&y, walk(&y, 0, 0, 2) == 0 && fabsf(feet_of(&y).y) < y.tolerance);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_lands_and_then_stands_still),
        cmocka_unit_test(it_keeps_its_speed_over_the_seams_of_tiles),
        cmocka_unit_test(it_slides_along_a_wall_and_tells_of_it),
        cmocka_unit_test(it_comes_to_rest_in_any_corner_and_walks_out_again),
        cmocka_unit_test(no_speed_takes_it_through_a_pane),
        cmocka_unit_test(a_jump_leaves_the_ground_and_a_ceiling_stops_it),
        cmocka_unit_test(a_sloping_ceiling_is_a_wall),
        cmocka_unit_test(it_frees_itself_when_it_starts_sunk),
        cmocka_unit_test(it_walks_a_passage_that_has_no_room_for_its_gap),
        cmocka_unit_test(it_stands_up_only_where_there_is_room),
        cmocka_unit_test(rounding_does_not_bend_a_slow_walk),
        cmocka_unit_test(it_is_not_put_out_under_a_slab_with_nothing_below),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
