// Filters, replays and bad input.
#include "yard.h"

static bool is_not_ghost(void *context, size_t ray_index, uint64_t id, uint32_t part)
{
    (void)ray_index, (void)part;
    return id != *(const uint64_t *)context;
}

static void it_passes_through_itself_and_what_the_options_name(void **state)
{
    (void)state;
    FOR_EACH_YARD (y) {
        y.hero.id = add_block(&y, V(-2.3f, 0, -0.3f), V(-1.7f, 1.8f, 0.3f));
        uint64_t held = add_block(&y, V(-1, 0, -1), V(0, 2, 1));
        uint64_t ghost = add_block(&y, V(1, 0, -1), V(2, 2, 1));
        assert_ok(rpb_world_set_layers(y.world, add_block(&y, V(3, 0, -1), V(4, 2, 1)), 0, 2));
        uint64_t wall = add_block(&y, V(7, 0, -5), V(8, 2, 5));
        y.hero.mask = 1;
        rpb_cast_options options = {.skip_overlaps = true,
                                    .cull_back_faces = true,
                                    .ignored_ids = &held,
                                    .ignored_count = 1,
                                    .predicate = is_not_ghost,
                                    .context = &ghost};
        y.hero.position = vec3_along(y.hero.position, y.hero.up, -0.1f);
        for (int tick = 0; tick < 100; tick++)
            assert_ok(
                rpb_character_move(y.world, &y.hero, to_world(&y, V(0.1f, -0.01f, 0)), &options));
        assert_vec3_near(feet_of(&y), 6.45, 0, 0, 0.36);
        assert_that(&y, y.hero.touch_count == 1 && y.hero.touches[0].id == wall);
    }
}

static void a_copy_replays_the_past_bit_for_bit(void **state)
{
    (void)state;
    enum { TICKS = 60 };
    FOR_EACH_YARD (y) {
        uint64_t raft = add_turned_block(&y, V(0, 0, 0), V(4, 0.4f, 4), 0, 0);
        rpb_history *history;
        assert_ok(rpb_history_create(NULL, &history));
        rpb_character then[TICKS + 1] = {y.hero};
        rpb_vec3 step = to_world(&y, V(0.05f, -0.02f, 0.01f));
        for (int tick = 0; tick < TICKS; tick++) {
            move_block(&y, raft, V(1 - 0.03f * (float)tick, 0, 0), 0, (float)tick);
            assert_ok(rpb_history_record(history, y.world, tick));
            then[tick + 1] = then[tick];
            assert_ok(rpb_character_move(y.world, &then[tick + 1], step, NULL));
        }
        assert_int_equal(then[TICKS].ground.id, raft);
        rpb_character again = then[5];
        for (int tick = 5; tick < TICKS; tick++) {
            const rpb_world *past;
            assert_ok(rpb_history_snapshot(history, tick, &past));
            assert_ok(rpb_character_move(past, &again, step, NULL));
            assert_memory_equal(&again, &then[tick + 1], sizeof again);
            rpb_snapshot_release(past);
        }
        rpb_history_destroy(history);
    }
}

static void its_shape_stands_along_up(void **state)
{
    (void)state;
    rpb_character hero = rpb_character_from(NULL, V(1, 2, 3));
    const rpb_vec3 ups[] = {{0, 0, 2}, {0, -1, 0}, {0.6f, 0.8f, 0}, {1e-20f, -1, 0}};
    for (size_t i = 0; i < COUNT_OF(ups); i++) {
        hero.up = ups[i];
        rpb_transform place = rpb_character_transform(&hero);
        assert_vec3_near(place.y, ups[i].x, ups[i].y, ups[i].z / 2, 1e-6);
        assert_vec3_near(place.position, 1, 2, 3, 0);
    }
    hero.up = V(0, 1, 0);
    hero.rotation = (rpb_quat){0, 1, 0, 1};
    assert_vec3_near(rpb_character_transform(&hero).x, 0, 0, -1, 0);
}

static void bad_input_is_refused_and_changes_nothing(void **state)
{
    (void)state;
    rpb_world *world = make_world();
    rpb_shape *ball = make_sphere(1), *sheet = make_square();
    const rpb_status expected[] = {RPB_ERROR_NULL,          RPB_ERROR_ARGUMENT,
                                   RPB_ERROR_NOT_FINITE,    RPB_ERROR_ZERO_DIRECTION,
                                   RPB_ERROR_NEGATIVE_SIZE, RPB_ERROR_ARGUMENT,
                                   RPB_ERROR_NOT_FINITE,    RPB_ERROR_NOT_FINITE,
                                   RPB_ERROR_NULL,          RPB_ERROR_NOT_FINITE};
    for (size_t i = 0; i < COUNT_OF(expected); i++) {
        rpb_character hero = rpb_character_from(i == 0 ? NULL : i == 1 ? sheet : ball, V(0, 0, 0));
        if (i == 2) hero.position.x = NAN;
        if (i == 3) hero.up.y = 0;
        if (i == 4) hero.step_height = -1;
        if (i == 5) hero.max_slope_degrees = 91;
        if (i == 6) hero.rotation.w = 0;
        if (i == 9) hero.position.x = 3e38f;
        rpb_character before = hero;
        rpb_cast_options options = {.ignored_count = i == 8};
        rpb_vec3 step = V(i == 9 ? 3e38f : 1, i == 7 ? INFINITY : -1, 0);
        assert_status(rpb_character_move(world, &hero, step, &options), expected[i]);
        assert_memory_equal(&hero, &before, sizeof hero);
    }
    rpb_character hero = rpb_character_from(ball, V(0, 0, 0));
    assert_status(rpb_character_move(NULL, &hero, V(0, 0, 0), NULL), RPB_ERROR_NULL);
    assert_status(rpb_character_move(world, NULL, V(0, 0, 0), NULL), RPB_ERROR_NULL);
    assert_false(rpb_character_has_room(world, &hero, sheet, NULL));
    assert_false(rpb_character_set_shape(world, NULL, ball, NULL));
    rpb_shape_release(ball);
    rpb_shape_release(sheet);
    rpb_world_destroy(world);
}

static float any_size(rng *random)
{
    const float sizes[] = {0, 1e-40f, 1e-9f, 0.01f, 0.3f, 1, 5, 1e9f, 3e38f};
    return sizes[rng_below(random, COUNT_OF(sizes))];
}

static void any_finite_input_gives_a_finite_place_or_an_error(void **state)
{
    (void)state;
    rng random = {5};
    FOR_EACH_YARD (y) {
        add_ramp(&y, 50, 5);
        for (int i = 0; i < 40; i++) {
            float size = fminf(any_size(&random), 1e30f);
            rpb_shape *shape = i % 2 ? make_box(size, 1, size) : make_capsule(size, (float)(i % 4));
            rpb_character hero = y.hero;
            hero.shape = shape;
            hero.step_height = any_size(&random);
            hero.snap_distance = any_size(&random);
            hero.gap = any_size(&random);
            hero.max_slope_degrees = 45 * (float)rng_below(&random, 3);
            for (int tick = 0; tick < 6; tick++) {
                rpb_vec3 way = rng_direction(&random);
                rpb_status status =
                    rpb_character_move(y.world, &hero, vec3_scale(way, any_size(&random)), NULL);
                assert_true(status == RPB_OK || status == RPB_ERROR_NOT_FINITE);
                assert_true(isfinite(hero.position.x) && isfinite(hero.position.y) &&
                            isfinite(hero.position.z));
            }
            rpb_shape_release(shape);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_passes_through_itself_and_what_the_options_name),
        cmocka_unit_test(a_copy_replays_the_past_bit_for_bit),
        cmocka_unit_test(its_shape_stands_along_up),
        cmocka_unit_test(bad_input_is_refused_and_changes_nothing),
        cmocka_unit_test(any_finite_input_gives_a_finite_place_or_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
