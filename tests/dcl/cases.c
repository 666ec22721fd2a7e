// The cases of Decentraland's own test scenes, to the 1e-7 that the SDK's assertions allow.
#include "client.h"

#include <math.h>

static void local_ray_follows_layers_query_type_and_yaw(void **state)
{
    client *c = *state;
    blob first = JOIN(vector(LOCAL_DIRECTION, 1, 0, 0), real(MAX_DISTANCE, 15), number(MASK, 1));
    blob all = JOIN(first, QUERY_ALL);
    place(c, 512, 1, 1, 1);
    add_box(c, 513, 4, 1, 1, 1);
    add_box(c, 514, 6, 1, 1, 2);
    assert_hits(ask(c, 512, all), 513);
    put(c, 514, MESH_COLLIDER, number(1, 1));
    assert_hits(ask(c, 512, all), 513, 514);
    assert_hits(ask(c, 512, first), 513);
    PLACE(c, 512, .at = {1, 1, 1}, .rotation = yaw(-90));
    assert_no_hits(ask(c, 512, all));
}

static void yawed_caster_with_every_bit_hits_both_layers(void **state)
{
    client *c = *state;
    PLACE(c, 512, .at = {1, 1, 1}, .rotation = yaw(-90));
    add_box(c, 513, 1, 1, 4, 1);
    add_box(c, 514, 1, 1, 6, 2);
    blob ray = JOIN(vector(LOCAL_DIRECTION, 1, 0, 0), real(MAX_DISTANCE, 15), QUERY_ALL);
    assert_hits(ask(c, 512, JOIN(ray, number(MASK, ALL_LAYERS))), 513, 514);
}

static void global_target_gives_a_unit_direction_and_the_timestamp(void **state)
{
    client *c = *state;
    place(c, 512, 1, 1, 1);
    result r = ask(c, 512, JOIN(number(TIMESTAMP, 3), vector(GLOBAL_TARGET, 0, 10, 0)));
    assert_vec3_near(r.direction, -1 / sqrt(83), 9 / sqrt(83), -1 / sqrt(83), 1e-7);
    assert_int_equal(r.timestamp, 3);
}

static void target_entity_is_aimed_at(void **state)
{
    client *c = *state;
    place(c, 512, 0, 10, 0);
    place(c, 513, 0, 10, 10);
    assert_vec3_near(ask(c, 512, number(TARGET_ENTITY, 513)).direction, 0, 0, 1, 0);
}

static void global_direction_ignores_the_casters_rotation(void **state)
{
    client *c = *state;
    PLACE(c, 512, .rotation = {0.46193977f, 0.19134172f, 0.19134172f, 0.84462320f});
    assert_vec3_near(ask(c, 512, vector(GLOBAL_DIRECTION, 0, -1, 0)).direction, 0, -1, 0, 0);
}

static void origin_adds_the_parents_position(void **state)
{
    client *c = *state;
    place(c, 512, 10, 0, 10);
    PLACE(c, 513, .at = {10, 0, 10}, .parent = 512);
    assert_vec3_near(position_of(c, 513), 20, 0, 20, 0);
}

static void scaled_parent_scales_the_origin_and_its_offset(void **state)
{
    client *c = *state;
    PLACE(c, 512, .at = {10, 0, 10}, .scale = {0.5f, 0.5f, 0.5f});
    PLACE(c, 513, .at = {10, 0, 10}, .rotation = yaw(90), .parent = 512);
    blob forward = vector(LOCAL_DIRECTION, 0, 0, 1);
    result r = ask(c, 513, forward);
    assert_vec3_near(r.origin, 15, 0, 15, 1e-7);
    assert_vec3_near(r.direction, 1, 0, 0, 1e-7);
    r = ask(c, 513, JOIN(vector(ORIGIN_OFFSET, 0, 0, 1), forward));
    assert_vec3_near(r.origin, 15.5, 0, 15, 1e-7);
}

static void result_comes_one_tick_after_the_one_that_the_scene_saw(void **state)
{
    client *c = *state;
    for (int round = 0; round < 3; round++) {
        uint32_t seen = tick_number(c);
        assert_int_equal(ask(c, 512, REACH).tick, seen + 1);
        assert_ok(rpb_dcl_host_frame(c->host, 1));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scene_test(local_ray_follows_layers_query_type_and_yaw),
        scene_test(yawed_caster_with_every_bit_hits_both_layers),
        scene_test(global_target_gives_a_unit_direction_and_the_timestamp),
        scene_test(target_entity_is_aimed_at),
        scene_test(global_direction_ignores_the_casters_rotation),
        scene_test(origin_adds_the_parents_position),
        scene_test(scaled_parent_scales_the_origin_and_its_offset),
        scene_test(result_comes_one_tick_after_the_one_that_the_scene_saw),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
