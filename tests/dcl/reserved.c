// The reserved entities of ADR-219, and the avatars' capsules.
#include "client.h"

#include <string.h>

static void assert_transform_at(client *c, uint32_t entity, double x, double y, double z)
{
    view t = value_of(c, entity, TRANSFORM);
    assert_int_equal(t.size, 44);
    rpb_vec3 position = {float_at(t, 0), float_at(t, 1), float_at(t, 2)};
    assert_vec3_near(position, x, y, z, 0);
    assert_true(float_at(t, 7) == 1 && word_at(t, 10) == ROOT);
}

static void tick_zero_tells_the_scene_its_surroundings(void **state)
{
    client *c = *state;
    restart(c, (rpb_dcl_scene_options){.base = {5, -7}});
    assert_int_equal(tick_number(c), 0);
    assert_transform_at(c, PLAYER, 0, 0, 0);
    assert_transform_at(c, CAMERA, 0, 0, 0);
    assert_near(float_at(value_of(c, PLAYER, TRANSFORM), 6), 1, 0);
    view canvas = value_of(c, ROOT, CANVAS);
    assert_true(real_of(canvas, 1) == 1);
    assert_true(number_of(canvas, 2) == 1920 && number_of(canvas, 3) == 1080);
    assert_int_equal(number_of(value_of(c, CAMERA, CAMERA_MODE), 1), RPB_DCL_FIRST_PERSON);
    assert_int_equal(number_of(value_of(c, CAMERA, POINTER_LOCK), 1), 0);
}

static void quiet_tick_brings_engine_info_alone(void **state)
{
    client *c = *state;
    uint32_t frame = number_of(value_of(c, ROOT, ENGINE_INFO), 1);
    double runtime = real_of(value_of(c, ROOT, ENGINE_INFO), 2);
    for (uint32_t i = 1; i <= 3; i++) {
        assert_ok(rpb_dcl_host_frame(c->host, 0.75));
        assert_int_equal(c->replies, i);
        tick(c);
        view info = value_of(c, ROOT, ENGINE_INFO);
        assert_int_equal(number_of(info, 1), frame + 2 * i);
        assert_near(real_of(info, 2), runtime + i, 0);
        assert_int_equal(number_of(info, 3), i);
        assert_int_equal(c->reply.size, 24 + info.size);
    }
}

static void engine_info_outlasts_the_scenes_own_writes(void **state)
{
    client *c = *state;
    for (int i = 0; i < 5; i++)
        put(c, ROOT, ENGINE_INFO, number(3, 999));
    tick(c);
    assert_int_equal(tick_number(c), 1);
}

static void realm_is_sent_once_it_is_set_and_when_it_changes(void **state)
{
    client *c = *state;
    assert_false(has(c, ROOT, REALM_INFO));
    reopen(c, DEFAULT_HOST, DEFAULT_SCENE);
    rpb_dcl_realm realm = {.base_url = "base", .realm_name = "main", .network_id = 137};
    assert_ok(rpb_dcl_host_set_realm(c->host, &realm));
    settle(c);
    blob wanted = JOIN(text(1, "base"), text(2, "main"), number(3, 137), number(7, 0));
    assert_int_equal(value_of(c, ROOT, REALM_INFO).size, wanted.size);
    assert_memory_equal(value_of(c, ROOT, REALM_INFO).data, wanted.data, wanted.size);

    static char too_long[4097];
    memset(too_long, 'a', sizeof too_long - 1);
    assert_int_equal(rpb_dcl_host_set_realm(c->host, &(rpb_dcl_realm){.room = too_long}),
                     RPB_ERROR_LIMIT);
    assert_int_equal(rpb_dcl_host_set_realm(c->host, NULL), RPB_ERROR_NULL);
    tick(c);
    assert_int_equal(replied(c, ROOT, REALM_INFO).type, 0);

    realm.room = too_long + 1;
    realm.is_preview = true;
    assert_ok(rpb_dcl_host_set_realm(c->host, &realm));
    tick(c);
    assert_int_equal(field_of(value_of(c, ROOT, REALM_INFO), 6).bytes.size, 4095);
    assert_int_equal(number_of(value_of(c, ROOT, REALM_INFO), 5), 1);
}

static void player_and_camera_are_given_relative_to_a_far_base(void **state)
{
    client *c = *state;
    restart(c, (rpb_dcl_scene_options){.base = {1000000, -2}});
    rpb_dcl_pose pose = {16000000.25, 1, -30, yaw(90)};
    assert_ok(rpb_dcl_host_set_player(c->host, &(rpb_dcl_avatar){.pose = pose}));
    pose.y = 3;
    assert_ok(rpb_dcl_host_set_camera(c->host, &(rpb_dcl_camera){.pose = pose}));
    PLACE(c, 512, .at = {0, 0, 1}, .parent = PLAYER);
    assert_vec3_near(position_of(c, 512), 1.25, 1, 2, 1e-7);
    assert_transform_at(c, PLAYER, 0.25, 1, 2);
    assert_transform_at(c, CAMERA, 0.25, 3, 2);
    result r = ask(c, CAMERA, vector(LOCAL_DIRECTION, 0, 0, 1));
    assert_vec3_near(r.origin, 0.25, 3, 2, 0);
    assert_vec3_near(r.direction, 1, 0, 0, 1e-7);
    assert_vec3_near(ask(c, CAMERA, number(TARGET_ENTITY, PLAYER)).direction, 0, -1, 0, 0);
}

static void scene_cannot_move_or_delete_reserved_entities(void **state)
{
    client *c = *state;
    place(c, 512, 9, 9, 9);
    for (uint32_t entity = ROOT; entity <= CAMERA; entity++) {
        PLACE(c, entity, .at = {5, 5, 5}, .parent = 512);
        delete_entity(c, entity);
        delete_entity(c, 0x10000 | entity);
        PLACE(c, 513, .at = {1, 0, 0}, .parent = entity);
        assert_vec3_near(position_of(c, 513), 1, 0, 0, 0);
        assert_vec3_near(position_of(c, entity), 0, 0, 0, 0);
    }
    delete_entity(c, 511);
    assert_vec3_near(position_of(c, 511), 0, 0, 0, 0);
}

static void players_moves_reach_a_scene_that_wrote_its_transform(void **state)
{
    client *c = *state;
    for (int i = 0; i < 5; i++)
        place(c, PLAYER, 9, 9, 9);
    tick(c);
    assert_ok(rpb_dcl_host_set_player(c->host, &(rpb_dcl_avatar){.pose = {.x = 2}}));
    tick(c);
    assert_transform_at(c, PLAYER, 2, 0, 0);
}

static void canvas_camera_mode_and_pointer_lock_follow_the_embedder(void **state)
{
    client *c = *state;
    rpb_dcl_canvas canvas = {800, 600, 2, {1, 2, 3, 4}, {5, 6, 7, 8}};
    rpb_dcl_camera camera = {.mode = RPB_DCL_CINEMATIC, .pointer_is_locked = true};
    assert_ok(rpb_dcl_host_set_canvas(c->host, &canvas));
    assert_ok(rpb_dcl_host_set_camera(c->host, &camera));
    tick(c);
    view sent = value_of(c, ROOT, CANVAS);
    assert_true(real_of(sent, 1) == 2 && number_of(sent, 2) == 800 && number_of(sent, 3) == 600);
    for (uint32_t i = 0; i < 8; i++)
        assert_near(real_of(field_of(sent, 4 + i / 4).bytes, 1 + i % 4), 1 + i, 0);
    assert_int_equal(number_of(value_of(c, CAMERA, CAMERA_MODE), 1), 2);
    assert_int_equal(number_of(value_of(c, CAMERA, POINTER_LOCK), 1), 1);
    assert_ok(rpb_dcl_host_set_camera(c->host, &(rpb_dcl_camera){0}));
    tick(c);
    assert_int_equal(number_of(value_of(c, CAMERA, POINTER_LOCK), 1), 0);
}

static void window_idle_is_sent_by_presence_under_the_chosen_id(void **state)
{
    client *c = *state;
    reopen(c, (rpb_dcl_host_options){.window_idle_component = 4000}, DEFAULT_SCENE);
    for (int i = 0; i < 4; i++) {
        assert_ok(rpb_dcl_host_set_camera(c->host, &(rpb_dcl_camera){.window_is_idle = i % 2}));
        tick(c);
        assert_int_equal(has(c, CAMERA, 4000), i % 2);
    }
}

static void window_idle_is_not_sent_without_an_id(void **state)
{
    client *c = *state;
    assert_ok(rpb_dcl_host_set_camera(c->host, &(rpb_dcl_camera){.window_is_idle = true}));
    tick(c);
    assert_int_equal(c->reply.size, 24 + value_of(c, ROOT, ENGINE_INFO).size);
}

static void player_has_a_capsule_on_its_two_layers_once_it_is_set(void **state)
{
    client *c = *state;
    const rpb_vec3 down = {0, -1, 0};
    assert_no_hits(cast_all(c, (rpb_vec3){0, 5, 0}, down, ALL_LAYERS));
    rpb_dcl_avatar player = {.pose = {.z = 4, .rotation = {1, 0, 0, 1}}};
    assert_ok(rpb_dcl_host_set_player(c->host, &player));
    assert_no_hits(cast_forward(c, 0, 1, ~12u));
    for (uint32_t mask = 4; mask <= 8; mask += 4) {
        result r = cast_forward(c, 0, 1, mask);
        assert_hits(r, PLAYER);
        assert_near(r.hits[0].length, 3.7, 1e-6);
    }
    assert_near(cast_all(c, (rpb_vec3){0, 5, 4}, down, 8).hits[0].position.y, 1.6, 1e-6);
    player = (rpb_dcl_avatar){.pose = {.z = 4}, .height = 2, .radius = 0.5f};
    assert_ok(rpb_dcl_host_set_player(c->host, &player));
    assert_near(cast_all(c, (rpb_vec3){0, 5, 4}, down, 8).hits[0].position.y, 2, 1e-6);
    assert_near(cast_forward(c, 0, 1, 8).hits[0].length, 3.5, 1e-6);
}

static void other_avatars_need_the_player_layer_and_have_no_entity(void **state)
{
    client *c = *state;
    restart(c, (rpb_dcl_scene_options){.base = {0, 1}});
    const rpb_dcl_avatar avatars[] = {{.pose = {.z = 20}}, {.pose = {.z = 24}}};
    assert_ok(rpb_dcl_host_set_avatars(c->host, avatars, 2));
    assert_no_hits(cast_forward(c, 0, 1, ~4u));
    assert_hits(cast_forward(c, 0, 1, 4), ABSENT, ABSENT);
    assert_near(result_of(c, PROBE).hits[1].length, 7.7, 1e-6);
    assert_ok(rpb_dcl_host_set_avatars(c->host, avatars, 1));
    assert_hits(cast_forward(c, 0, 1, 4), ABSENT);
    assert_ok(rpb_dcl_host_set_avatars(c->host, NULL, 0));
    assert_no_hits(cast_forward(c, 0, 1, 4));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scene_test(tick_zero_tells_the_scene_its_surroundings),
        scene_test(quiet_tick_brings_engine_info_alone),
        scene_test(engine_info_outlasts_the_scenes_own_writes),
        scene_test(realm_is_sent_once_it_is_set_and_when_it_changes),
        scene_test(player_and_camera_are_given_relative_to_a_far_base),
        scene_test(scene_cannot_move_or_delete_reserved_entities),
        scene_test(players_moves_reach_a_scene_that_wrote_its_transform),
        scene_test(canvas_camera_mode_and_pointer_lock_follow_the_embedder),
        scene_test(window_idle_is_sent_by_presence_under_the_chosen_id),
        scene_test(window_idle_is_not_sent_without_an_id),
        scene_test(player_has_a_capsule_on_its_two_layers_once_it_is_set),
        scene_test(other_avatars_need_the_player_layer_and_have_no_entity),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
