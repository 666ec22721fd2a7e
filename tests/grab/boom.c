// The third-person camera boom.
#include "stage.h"

static rpb_boom_pose place_with(const stage *s, const rpb_boom_desc *desc,
                                const rpb_cast_options *options)
{
    rpb_boom *boom;
    rpb_boom_pose pose = {0};
    assert_ok(rpb_boom_create(desc, &boom));
    assert_ok(rpb_boom_place(boom, s->world, &s->holder, s->view.forward, options, &pose));
    rpb_boom_destroy(boom);
    return pose;
}

static rpb_boom_pose place(const stage *s)
{
    return place_with(s, NULL, NULL);
}

static void boom_is_full_length_in_the_open_whichever_way_is_up(void **state)
{
    (void)state;
    stage s;
    stage_init(&s);
    stage_start(&s, V(0, 50, 0));
    assert_vec3_near(place(&s).eye, 0, -4, 0.6, 1e-6);
    rng random = {2};
    for (int i = 0; i < 200; i++) {
        s.holder.up = rng_direction(&random);
        s.view.forward = rng_direction(&random);
        rpb_boom_pose pose = place(&s);
        assert_near(pose.distance, 4, 0);
        assert_near(distance_between(pose.pivot, vec3_scale(s.holder.up, 0.6f)), 0, 1e-6);
    }
    stage_free(&s);
}

static void wall_shortens_the_boom_unless_it_is_ignored(void **state)
{
    (void)state;
    stage s;
    stage_init(&s);
    stage_add_wall(&s, V(0, -2.5f, 0), V(10, 1, 10));
    stage_start(&s, V(0, 50, 0));
    assert_near(place(&s).distance, 1.8, 1e-6);
    rpb_cast_options options = {.ignored_ids = (uint64_t[]){WALL}, .ignored_count = 1};
    assert_near(place_with(&s, NULL, &options).distance, 4, 0);
    rpb_boom_desc desc = rpb_boom_defaults();
    desc.mask = 0;
    assert_near(place_with(&s, &desc, NULL).distance, 4, 0);
    stage_free(&s);
}

static void wall_beside_or_above_does_not_collapse_the_boom(void **state)
{
    (void)state;
    stage s;
    stage_init(&s);
    stage_add_wall(&s, V(0.65f, 0, 0), V(1, 20, 20));
    stage_add_wall(&s, V(0, 0, 1), V(20, 20, 1));
    s.holder.radius = 0.15f;
    s.holder.height = 0.6f;
    stage_start(&s, V(0, 50, 0));
    assert_vec3_near(place(&s).eye, -0.05, -4, 0.3, 1e-5);
    stage_free(&s);
}

static void pitch_stops_short_of_the_poles(void **state)
{
    (void)state;
    stage s;
    stage_init(&s);
    double limit = 0.49 * acos(-1);
    s.view.forward = V(0, 0.001f, -1);
    assert_vec3_near(place(&s).forward, 0, cos(limit), -sin(limit), 1e-6);
    s.view.forward = V(0, 0, 1);
    assert_near(place(&s).forward.z, sin(limit), 1e-6);
    stage_free(&s);
}

static void camera_keeps_its_radius_from_all_clutter(void **state)
{
    (void)state;
    rng random = {3};
    stage s;
    stage_init(&s);
    for (uint32_t i = 0; i < 120; i++)
        give_shape(s.world, WALL, i, i % 2 ? make_box(2, 0.05f, 2) : make_square(),
                   placed(rng_vec3(&random, -6, 6), i + 1, V(1, 1, 1)));
    int shortened = 0;
    for (int i = 0; i < 3000; i++) {
        rpb_hit hit;
        s.holder.center = rng_vec3(&random, -5, 5);
        s.view.forward = rng_direction(&random);
        if (rpb_find_closest(s.world, s.holder.center, 0.2f, RPB_ALL_LAYERS, NULL, &hit)) continue;
        rpb_boom_pose pose = place(&s);
        assert_true(rpb_find_closest(s.world, pose.eye, INFINITY, RPB_ALL_LAYERS, NULL, &hit));
        assert_true(hit.distance > 0.2 - 1e-5);
        if (pose.distance == 4) continue;
        assert_near(hit.distance, 0.2, 1e-5);
        shortened++;
    }
    assert_true(shortened > 500);
    stage_free(&s);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(boom_is_full_length_in_the_open_whichever_way_is_up),
        cmocka_unit_test(wall_shortens_the_boom_unless_it_is_ignored),
        cmocka_unit_test(wall_beside_or_above_does_not_collapse_the_boom),
        cmocka_unit_test(pitch_stops_short_of_the_poles),
        cmocka_unit_test(camera_keeps_its_radius_from_all_clutter),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
