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

static double gap_to_holder(const stage *s, rpb_vec3 point)
{
    rpb_vec3 nearest = s->holder.center;
    nearest.z += fmaxf(fminf(point.z - nearest.z, s->holder.height / 2), -s->holder.height / 2);
    return distance_between(point, nearest) - s->holder.radius;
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
        if (pose.distance == 4 || gap_to_holder(&s, pose.eye) < 0.2 + 1e-5) continue;
        assert_near(hit.distance, 0.2, 1e-5);
        shortened++;
    }
    assert_true(shortened > 500);
    stage_free(&s);
}

static void assert_clear_of_all(const stage *s, rpb_boom_pose pose)
{
    rpb_hit hit;
    rpb_cast_options others = {.ignored_ids = (uint64_t[]){HOLDER}, .ignored_count = 1};
    assert_false(pose.is_inside_holder);
    assert_true(gap_to_holder(s, pose.eye) > 0.2 - 1e-3);
    assert_false(rpb_find_closest(s->world, pose.eye, 0.2f - 1e-4f, 1, &others, &hit));
    assert_near(pose.distance, distance_between(pose.eye, pose.pivot), 1e-5);
}

// On open ground, with its back to a wall, in a corner, under a low ceiling, and in a dead end.
static void camera_stays_out_of_the_holder_wherever_there_is_room(void **state)
{
    (void)state;
    const rpb_vec3 centres[] = {
        {0, 0, -1.4f}, {0, -0.9f, 0}, {0.9f, 0, 0}, {0, 0, 1.45f}, {-0.91f, 0, 0}};
    const rpb_vec3 sizes[] = {{40, 40, 1}, {40, 1, 40}, {1, 40, 40}, {40, 40, 1}, {1, 40, 40}};
    stage s;
    stage_init(&s);
    for (size_t i = 0; i < COUNT_OF(centres); i++) {
        stage_add_wall(&s, centres[i], sizes[i]);
        for (int pitch = -90; pitch <= 90; pitch += 2) {
            for (int yaw = 0; yaw < 360; yaw += 15) {
                float p = (float)pitch * 0.01745329f, y = (float)yaw * 0.01745329f;
                s.view.forward = V(cosf(p) * sinf(y), cosf(p) * cosf(y), sinf(p));
                assert_clear_of_all(&s, place(&s));
            }
        }
    }
    stage_free(&s);
}

static void camera_slides_back_on_the_ground_and_rises_at_a_wall(void **state)
{
    (void)state;
    stage s;
    stage_init(&s);
    stage_add_wall(&s, V(0, 0, -1.4f), V(40, 40, 1));
    rpb_vec3 last = V(0, -4, 0.6f);
    for (int tenths = 0; tenths <= 880; tenths++) {
        float pitch = (float)tenths * 0.001745329f;
        s.view.forward = V(0, cosf(pitch), sinf(pitch));
        rpb_vec3 eye = place(&s).eye;
        assert_true(distance_between(eye, last) < 0.03 && eye.y < -0.5);
        last = eye;
    }
    stage_add_wall(&s, V(0, -0.9f, 0), V(40, 1, 40));
    s.view.forward = V(0, 1, 0);
    assert_vec3_near(place(&s).eye, 0, -0.2, 0.5 + sqrt(0.36 - 0.04), 1e-5);
    stage_free(&s);
}

static void pose_says_when_the_camera_is_inside(void **state)
{
    (void)state;
    stage s;
    stage_init(&s);
    rpb_boom_desc first_person = rpb_boom_defaults();
    first_person.distance = 0;
    rpb_boom_pose pose = place_with(&s, &first_person, NULL);
    assert_true(pose.is_inside_holder);
    assert_vec3_near(pose.eye, 0, 0, 0.6, 1e-6);
    for (int side = -1; side <= 1; side += 2) {
        stage_add_wall(&s, V(0.9f * (float)side, 0, 0), V(1, 9, 9));
        stage_add_wall(&s, V(0, 0.9f * (float)side, 0), V(9, 1, 9));
        stage_add_wall(&s, V(0, 0, 1.4f * (float)side), V(9, 9, 1));
    }
    pose = place(&s);
    assert_true(pose.is_inside_holder);
    assert_vec3_near(pose.eye, 0, -0.2, 0.6, 1e-6);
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
        cmocka_unit_test(camera_stays_out_of_the_holder_wherever_there_is_room),
        cmocka_unit_test(camera_slides_back_on_the_ground_and_rises_at_a_wall),
        cmocka_unit_test(pose_says_when_the_camera_is_inside),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
