// What a scene does to its camera, and what it is told: virtual cameras, modes and the pointer.
#include "client.h"

#include <math.h>
#include <stdlib.h>

enum { RIG = 512, TRANSITION = 1, LOOK_AT = 2, FIELD_OF_VIEW = 3, TIME = 1, SPEED = 2 };

static void put_camera(client *c, rpb_dcl_camera camera)
{
    assert_ok(rpb_dcl_host_set_camera(c->host, &camera));
}

static void use_camera(client *c, uint32_t entity, blob settings)
{
    put(c, entity, VIRTUAL_CAMERA, settings);
    put(c, CAMERA, MAIN_CAMERA, number(1, entity));
}

// Takes a tick, in which the camera's ray and its Transform must both start there.
static rpb_vec3 assert_camera_at(client *c, double x, double y, double z)
{
    result r = ask(c, CAMERA, vector(LOCAL_DIRECTION, 0, 0, 1));
    view t = value_of(c, CAMERA, TRANSFORM);
    assert_vec3_near(r.origin, x, y, z, 0);
    assert_true(float_at(t, 0) == x && float_at(t, 1) == y && float_at(t, 2) == z);
    assert_true(float_at(t, 7) == 1 && word_at(t, 10) == ROOT);
    return r.direction;
}

static uint32_t mode_after_a_tick(client *c)
{
    tick(c);
    return number_of(value_of(c, CAMERA, CAMERA_MODE), 1);
}

static void stand_at(client *c, double x, double z)
{
    const rpb_dcl_avatar player = {.pose = {.x = x, .y = -1, .z = z}, .height = 2, .radius = 0.5f};
    assert_ok(rpb_dcl_host_set_player(c->host, &player));
}

static void camera_starts_with_an_empty_main_camera_unless_one_is_saved(void **state)
{
    client *c = *state;
    assert_int_equal(value_of(c, CAMERA, MAIN_CAMERA).size, 0);
    buffer saved = {0};
    write_put(&saved, RIG, TRANSFORM, 0, transform_of((placement){.at = {1, 2, 3}}));
    write_put(&saved, RIG, VIRTUAL_CAMERA, 0, EMPTY);
    write_put(&saved, CAMERA, MAIN_CAMERA, 0, number(1, RIG));
    restart(c,
            (rpb_dcl_scene_options){.initial_state = saved.data, .initial_state_size = saved.size});
    free(saved.data);
    assert_true(float_at(value_of(c, CAMERA, TRANSFORM), 2) == 3);
    assert_camera_at(c, 1, 2, 3);
}

static void virtual_camera_lends_its_world_pose_for_as_long_as_it_is_named(void **state)
{
    client *c = *state;
    put_camera(c, (rpb_dcl_camera){.pose = {.y = 9}, .mode = RPB_DCL_THIRD_PERSON});
    PLACE(c, 513, .at = {1, 2, 3}, .rotation = yaw(90), .scale = {2, 2, 2});
    PLACE(c, RIG, .at = {0, 0, 1}, .parent = 513);
    put(c, CAMERA, MAIN_CAMERA, number(1, RIG));
    assert_camera_at(c, 0, 9, 0);
    put(c, RIG, VIRTUAL_CAMERA, EMPTY);
    assert_vec3_near(assert_camera_at(c, 3, 2, 3), 1, 0, 0, 0);
    assert_int_equal(mode_after_a_tick(c), RPB_DCL_CINEMATIC);
    assert_int_equal(replied(c, CAMERA, TRANSFORM).type, 0);
    place(c, 513, 5, 5, 5);
    place(c, CAMERA, 7, 7, 7);
    assert_camera_at(c, 5, 5, 6);
    put(c, CAMERA, MAIN_CAMERA, EMPTY);
    assert_camera_at(c, 0, 9, 0);
    use_camera(c, RIG, EMPTY);
    assert_camera_at(c, 5, 5, 6);
    delete_entity(c, RIG);
    assert_camera_at(c, 0, 9, 0);
    assert_int_equal(mode_after_a_tick(c), RPB_DCL_THIRD_PERSON);
}

static void virtual_camera_looks_at_its_target_while_there_is_one(void **state)
{
    client *c = *state;
    PLACE(c, RIG, .at = {0, 4, 0}, .rotation = yaw(90));
    use_camera(c, RIG, number(LOOK_AT, 513));
    assert_vec3_near(assert_camera_at(c, 0, 4, 0), 1, 0, 0, 0);
    place(c, 513, 0, 0, -3);
    assert_vec3_near(assert_camera_at(c, 0, 4, 0), 0, -0.8, -0.6, 1e-7);
    use_camera(c, RIG, number(LOOK_AT, PLAYER));
    assert_vec3_near(assert_camera_at(c, 0, 4, 0), 0, -1, 0, 1e-7);
    for (uint32_t ignored = CAMERA; ignored <= RIG; ignored += RIG - CAMERA) {
        use_camera(c, RIG, number(LOOK_AT, ignored));
        assert_vec3_near(assert_camera_at(c, 0, 4, 0), 1, 0, 0, 0);
    }
}

static void transition_eases_over_its_time_or_its_distance_at_its_speed(void **state)
{
    client *c = *state;
    const blob transitions[] = {real(TIME, 1), real(SPEED, 32)};
    const double places[] = {0, 5, 16, 27, 32, 32};
    put_camera(c, (rpb_dcl_camera){.pose = {.y = 1}});
    PLACE(c, RIG, .at = {32, 1, 0}, .rotation = yaw(90));
    for (size_t i = 0; i < COUNT_OF(transitions); i++) {
        use_camera(c, RIG, nested(TRANSITION, transitions[i]));
        for (size_t step = 0; step < COUNT_OF(places); step++) {
            double angle = places[step] / 32 * acos(0);
            assert_vec3_near(assert_camera_at(c, places[step], 1, 0), sin(angle), 0, cos(angle),
                             1e-7);
        }
        drop(c, CAMERA, MAIN_CAMERA);
        assert_camera_at(c, 0, 1, 0);
    }
}

static void transition_that_is_cut_short_goes_on_from_where_the_camera_is(void **state)
{
    client *c = *state;
    place(c, RIG, 8, 0, 0);
    place(c, 513, 4, 0, 8);
    use_camera(c, RIG, nested(TRANSITION, real(TIME, 0.5)));
    tick(c);
    assert_camera_at(c, 4, 0, 0);
    use_camera(c, 513, nested(TRANSITION, real(TIME, 0.5)));
    assert_camera_at(c, 4, 0, 0);
    assert_camera_at(c, 4, 0, 4);
}

static void children_billboards_and_reach_follow_a_virtual_camera_in_the_same_tick(void **state)
{
    client *c = *state;
    PLACE(c, 513, .at = {0, 1, 0}, .parent = CAMERA);
    put(c, 513, RAYCAST, JOIN(QUERY_NONE, CONTINUOUS));
    place(c, 514, 0, 0, 40);
    put(c, 514, BILLBOARD, EMPTY);
    put(c, 514, RAYCAST, JOIN(vector(LOCAL_DIRECTION, 0, 0, 1), CONTINUOUS));
    add_box(c, 515, 0, 0, 50, 1);
    put(c, 515, POINTER_EVENTS, pointer_entry(HOVER_ENTER, real(8, 15)));
    assert_ok(rpb_dcl_host_set_pointer(c->host, &(rpb_dcl_pointer){.direction = {0, 0, 1}}));
    tick(c);
    assert_int_equal(c->event_count, 0);
    place(c, RIG, 5, 0, 40);
    use_camera(c, RIG, EMPTY);
    tick(c);
    assert_vec3_near(result_of(c, 513).origin, 5, 1, 40, 0);
    assert_vec3_near(result_of(c, 514).direction, -1, 0, 0, 0);
    assert_int_equal(c->event_count, 1);
}

static void virtual_camera_under_the_camera_moves_it_once_a_tick(void **state)
{
    client *c = *state;
    PLACE(c, RIG, .at = {0, 0, 1}, .parent = CAMERA);
    use_camera(c, RIG, EMPTY);
    assert_camera_at(c, 0, 0, 1);
    assert_camera_at(c, 0, 0, 2);
    PLACE(c, 513, .scale = {3e38f, 3e38f, 3e38f});
    PLACE(c, RIG, .at = {0, 0, 9}, .parent = 513);
    assert_camera_at(c, 0, 0, 0);
}

static void mode_area_is_turned_with_its_entity_but_not_scaled(void **state)
{
    client *c = *state;
    put_camera(c, (rpb_dcl_camera){.mode = RPB_DCL_THIRD_PERSON});
    PLACE(c, 512, .rotation = yaw(90), .scale = {9, 9, 9});
    put(c, 512, CAMERA_MODE_AREA, vector(1, 2, 2, 8));
    assert_int_equal(mode_after_a_tick(c), RPB_DCL_THIRD_PERSON);
    stand_at(c, 4.49, 0);
    assert_int_equal(mode_after_a_tick(c), RPB_DCL_FIRST_PERSON);
    stand_at(c, 4.5, 0);
    assert_int_equal(mode_after_a_tick(c), RPB_DCL_THIRD_PERSON);
    stand_at(c, 0, 1.51);
    add_box(c, 513, 0, 0, 0, ALL_LAYERS);
    assert_int_equal(mode_after_a_tick(c), RPB_DCL_THIRD_PERSON);
}

static void mode_area_that_was_entered_last_wins_but_not_over_a_virtual_camera(void **state)
{
    client *c = *state;
    put(c, 512, CAMERA_MODE_AREA, JOIN(vector(1, 2, 2, 2), number(2, RPB_DCL_FIRST_PERSON)));
    put(c, 513, CAMERA_MODE_AREA, JOIN(vector(1, 8, 8, 8), number(2, RPB_DCL_THIRD_PERSON)));
    stand_at(c, 3, 0);
    assert_int_equal(mode_after_a_tick(c), RPB_DCL_THIRD_PERSON);
    stand_at(c, 0, 0);
    assert_int_equal(mode_after_a_tick(c), RPB_DCL_FIRST_PERSON);
    use_camera(c, 514, EMPTY);
    assert_int_equal(mode_after_a_tick(c), RPB_DCL_CINEMATIC);
    drop(c, 514, VIRTUAL_CAMERA);
    assert_int_equal(mode_after_a_tick(c), RPB_DCL_FIRST_PERSON);
    delete_entity(c, 512);
    assert_int_equal(mode_after_a_tick(c), RPB_DCL_THIRD_PERSON);
    drop(c, 513, CAMERA_MODE_AREA);
    assert_int_equal(mode_after_a_tick(c), RPB_DCL_FIRST_PERSON);
}

static view info_pointing(client *c, float x, float y, float z)
{
    assert_ok(rpb_dcl_host_set_pointer(c->host, &(rpb_dcl_pointer){.direction = {x, y, z}}));
    tick(c);
    return value_of(c, ROOT, POINTER_INFO);
}

static void pointer_info_has_the_rays_direction_and_its_place_on_the_canvas(void **state)
{
    enum { TYPE = 1, PIXEL = 2, DELTA = 3, DIRECTION = 4 };
    client *c = *state;
    view info = value_of(c, ROOT, POINTER_INFO);
    assert_true(info.size == 2 && number_of(info, TYPE) == 0);
    put_camera(c, (rpb_dcl_camera){.pose.rotation = yaw(90)});
    info = info_pointing(c, 2, 0, 0);
    assert_int_equal(number_of(info, TYPE), 1);
    assert_vec3_near(vector_of(info, DIRECTION), 1, 0, 0, 0);
    assert_vec3_near(vector_of(info, PIXEL), 960, 540, 0, 0);
    info = info_pointing(c, 1, 0, -1);
    assert_vec3_near(vector_of(info, PIXEL), (float)(960 + 540 * sqrt(3)), 540, 0, 0);
    assert_vec3_near(vector_of(info, DELTA), vector_of(info, PIXEL).x - 960, 0, 0, 0);
    assert_vec3_near(vector_of(info_pointing(c, 1, 0, -1), DELTA), 0, 0, 0, 0);
    assert_int_equal(field_of(info_pointing(c, -1, 0, 0), PIXEL).number, 0);

    use_camera(c, RIG, real(FIELD_OF_VIEW, 90));
    assert_vec3_near(vector_of(info_pointing(c, -1, 1, 2), PIXEL), 690, 810, 0, 0);
    put_camera(c, (rpb_dcl_camera){.pointer_is_locked = true});
    assert_vec3_near(vector_of(info_pointing(c, -1, 1, 2), PIXEL), 960, 540, 0, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scene_test(camera_starts_with_an_empty_main_camera_unless_one_is_saved),
        scene_test(virtual_camera_lends_its_world_pose_for_as_long_as_it_is_named),
        scene_test(virtual_camera_looks_at_its_target_while_there_is_one),
        scene_test(transition_eases_over_its_time_or_its_distance_at_its_speed),
        scene_test(transition_that_is_cut_short_goes_on_from_where_the_camera_is),
        scene_test(children_billboards_and_reach_follow_a_virtual_camera_in_the_same_tick),
        scene_test(virtual_camera_under_the_camera_moves_it_once_a_tick),
        scene_test(mode_area_is_turned_with_its_entity_but_not_scaled),
        scene_test(mode_area_that_was_entered_last_wins_but_not_over_a_virtual_camera),
        scene_test(pointer_info_has_the_rays_direction_and_its_place_on_the_canvas),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
