// Raycast and RaycastResult: directions, masks, query types, and the cases renderers differ on.
#include "client.h"

#include <math.h>

static void hit_tells_where_and_what_and_repeats_its_ray(void **state)
{
    client *c = *state;
    add_box(c, 513, 1, 2, 7, 1);
    place(c, 512, 1, 2, 3);
    result r = ask(c, 512, JOIN(vector(GLOBAL_DIRECTION, 0, 0, 9), REACH));
    assert_hits(r, 513);
    assert_vec3_near(r.hits[0].position, 1, 2, 6.5, 0);
    assert_vec3_near(r.hits[0].origin, 1, 2, 3, 0);
    assert_vec3_near(r.hits[0].direction, 0, 0, 1, 0);
    assert_vec3_near(r.hits[0].normal, 0, 0, -1, 0);
    assert_near(r.hits[0].length, 3.5, 0);
    assert_false(r.hits[0].has_name);
}

static void timestamp_is_copied_with_its_presence(void **state)
{
    client *c = *state;
    assert_int_equal(ask(c, 512, number(TIMESTAMP, 0xFFFFFFF0)).timestamp, 0xFFFFFFF0);
    assert_int_equal(ask(c, 512, number(TIMESTAMP, 0)).timestamp, 0);
    assert_int_equal(ask(c, 512, EMPTY).timestamp, ABSENT);
}

static void local_direction_and_offset_go_through_the_world_matrix(void **state)
{
    client *c = *state;
    PLACE(c, 512, .at = {1, 0, 0}, .rotation = yaw(90), .scale = {3, 1, 4});
    result r = ask(c, 512, JOIN(vector(ORIGIN_OFFSET, 1, 1, 1), vector(LOCAL_DIRECTION, 1, 0, 1)));
    assert_vec3_near(r.origin, 5, 1, -3, 1e-7);
    assert_vec3_near(r.direction, 0.8, 0, -0.6, 1e-7);
}

static void local_direction_that_collapses_takes_the_rotation_alone(void **state)
{
    client *c = *state;
    PLACE(c, 512, .rotation = yaw(90), .is_literal = true);
    assert_vec3_near(ask(c, 512, vector(LOCAL_DIRECTION, 0, 0, 2)).direction, 1, 0, 0, 1e-7);
    PLACE(c, 513, .rotation = yaw(90), .parent = 512);
    assert_vec3_near(ask(c, 513, vector(LOCAL_DIRECTION, 0, 0, 2)).direction, 0, 0, -1, 1e-7);
}

static void no_direction_is_global_forward(void **state)
{
    client *c = *state;
    PLACE(c, 512, .rotation = yaw(90));
    assert_vec3_near(ask(c, 512, REACH).direction, 0, 0, 1, 0);
}

static void last_direction_on_the_wire_is_the_one(void **state)
{
    client *c = *state;
    blob up = vector(GLOBAL_DIRECTION, 0, 1, 0), right = vector(LOCAL_DIRECTION, 1, 0, 0);
    assert_vec3_near(ask(c, 512, JOIN(up, right)).direction, 1, 0, 0, 0);
    assert_vec3_near(ask(c, 512, JOIN(right, up)).direction, 0, 1, 0, 0);
}

static void targets_are_aimed_at_from_the_offset_origin(void **state)
{
    client *c = *state;
    place(c, 513, 0, 4, 0);
    PLACE(c, 514, .at = {0, 0, 4}, .parent = 513);
    blob offset = vector(ORIGIN_OFFSET, 0, 1, 0);
    result r = ask(c, 512, JOIN(offset, vector(GLOBAL_TARGET, 0, 4, 4)));
    assert_vec3_near(r.direction, 0, 0.6, 0.8, 1e-7);
    r = ask(c, 512, JOIN(offset, number(TARGET_ENTITY, 514)));
    assert_vec3_near(r.direction, 0, 0.6, 0.8, 1e-7);
}

static void root_missing_and_deleted_targets_are_the_scene_origin(void **state)
{
    client *c = *state;
    place(c, 512, 3, 4, 0);
    place(c, 513, 9, 9, 9);
    place(c, 0x10201, 9, 9, 9);
    delete_entity(c, 513);
    const uint32_t targets[] = {ROOT, 700, 513};
    for (size_t i = 0; i < COUNT_OF(targets); i++) {
        result r = ask(c, 512, number(TARGET_ENTITY, targets[i]));
        assert_vec3_near(r.direction, -0.6, -0.8, 0, 1e-7);
    }
}

static void zero_direction_gives_a_result_with_no_hits(void **state)
{
    client *c = *state;
    add_box(c, 513, 0, 0, 4, 1);
    const blob aims[] = {vector(GLOBAL_DIRECTION, 0, 0, 0), vector(LOCAL_DIRECTION, 0, 0, 0),
                         vector(GLOBAL_TARGET, 0, 0, 0), number(TARGET_ENTITY, 512)};
    for (size_t i = 0; i < COUNT_OF(aims); i++) {
        result r = ask(c, 512, JOIN(aims[i], REACH));
        assert_no_hits(r);
        assert_vec3_near(r.direction, 0, 0, 0, 0);
    }
}

static void tiny_and_huge_directions_are_normalised(void **state)
{
    client *c = *state;
    result r = ask(c, 512, vector(GLOBAL_DIRECTION, 3e-30, 4e-30, 0));
    assert_vec3_near(r.direction, 0.6, 0.8, 0, 1e-7);
    r = ask(c, 512, vector(LOCAL_DIRECTION, 3e37, 4e37, 0));
    assert_vec3_near(r.direction, 0.6, 0.8, 0, 1e-7);
}

static void max_distance_is_obeyed_and_is_not_scaled(void **state)
{
    client *c = *state;
    add_box(c, 513, 0, 0, 4, 1);
    PLACE(c, 512, .scale = {8, 8, 8});
    const double reaches[] = {-1, 0, 3.49, 3.5, INFINITY};
    for (size_t i = 0; i < COUNT_OF(reaches); i++) {
        blob ray = JOIN(vector(LOCAL_DIRECTION, 0, 0, 2), real(MAX_DISTANCE, reaches[i]));
        assert_int_equal(ask(c, 512, ray).count, reaches[i] >= 3.5);
        assert_int_equal(ask(c, 512, JOIN(ray, QUERY_ALL)).count, reaches[i] >= 3.5);
    }
    place(c, 512, 0, 0, 3.5);
    assert_no_hits(ask(c, 512, EMPTY));
}

static void any_shared_layer_is_enough_and_mask_zero_hits_nothing(void **state)
{
    client *c = *state;
    add_box(c, 513, 0, 0, 2, 0);
    add_box(c, 514, 0, 0, 4, 256 | 2);
    add_box(c, 515, 0, 0, 6, 0x80000000);
    assert_no_hits(cast_forward(c, 0, 0, 0));
    assert_no_hits(cast_forward(c, 0, 0, 1));
    assert_hits(cast_forward(c, 0, 0, 256 | 1), 514);
    assert_hits(cast_forward(c, 0, 0, ALL_LAYERS), 514, 515);
}

static void add_row_on_three_layers(client *c)
{
    for (uint32_t i = 0; i < 3; i++)
        add_box(c, 513 + i, 0, 0, 2 + 2 * i, 1u << i);
}

static void default_mask_is_three_unless_the_host_makes_it_all(void **state)
{
    client *c = *state;
    add_row_on_three_layers(c);
    assert_hits(ask(c, 512, JOIN(REACH, QUERY_ALL)), 513, 514);
    reopen(c, (rpb_dcl_host_options){.default_mask_is_all = true}, DEFAULT_SCENE);
    add_row_on_three_layers(c);
    assert_hits(ask(c, 512, JOIN(REACH, QUERY_ALL)), 513, 514, 515);
    assert_no_hits(ask(c, 512, JOIN(REACH, number(MASK, 0))));
}

static void hits_come_nearest_first_with_ties_by_entity(void **state)
{
    client *c = *state;
    add_box(c, 513, 0, 0, 8, 1);
    add_box(c, 700, 0, 0, 4, 1);
    add_box(c, 600, 0, 0, 4, 1);
    add_box(c, 650, 0, 0, 4, 1);
    assert_hits(ask(c, 512, JOIN(REACH, QUERY_ALL)), 600, 650, 700, 513);
    assert_hits(ask(c, 512, REACH), 600);
}

static void query_all_has_no_cap(void **state)
{
    client *c = *state;
    for (uint32_t i = 0; i < 3000; i++)
        add_box(c, 4000 - i, 0, 0, 2 + 2 * i, 1);
    result r = cast_forward(c, 0, 0, 1);
    assert_int_equal(r.count, 3000);
    for (uint32_t i = 0; i < COUNT_OF(r.hits); i++)
        assert_int_equal(r.hits[i].entity, 4000 - i);
}

static void query_none_gives_the_ray_and_no_hits(void **state)
{
    client *c = *state;
    add_box(c, 513, 1, 0, 4, 1);
    place(c, 512, 1, 0, 0);
    result r = ask(c, 512, JOIN(number(TIMESTAMP, 4), REACH, QUERY_NONE));
    assert_no_hits(r);
    assert_int_equal(r.timestamp, 4);
    assert_vec3_near(r.origin, 1, 0, 0, 0);
    assert_vec3_near(r.direction, 0, 0, 1, 0);
}

static void solid_that_the_ray_starts_in_is_skipped(void **state)
{
    client *c = *state;
    add_box(c, 513, 0, 0, 4, 1);
    for (uint32_t shape = BOX; shape <= PLANE; shape++) {
        put(c, 512, MESH_COLLIDER, nested(shape, EMPTY));
        assert_hits(ask(c, 512, REACH), 513);
        assert_hits(ask(c, 512, JOIN(REACH, QUERY_ALL)), 513);
    }
}

static void one_shot_fires_once_for_each_put_even_of_equal_bytes(void **state)
{
    client *c = *state;
    for (uint32_t round = 1; round <= 3; round++) {
        ask(c, 512, REACH);
        place(c, 512, round, 0, 0);
        tick(c);
        assert_int_equal(cell_of(c, 512, RAYCAST_RESULT)->host_writes, round);
    }
}

static void continuous_ray_fires_every_tick_until_it_is_stopped(void **state)
{
    client *c = *state;
    put(c, 512, RAYCAST, CONTINUOUS);
    put(c, 513, RAYCAST, CONTINUOUS);
    put(c, 514, RAYCAST, CONTINUOUS);
    for (uint32_t i = 1; i <= 3; i++) {
        tick(c);
        assert_int_equal(result_of(c, 512).tick, i);
    }
    drop(c, 512, RAYCAST);
    put(c, 513, RAYCAST, number(8, 0));
    tick(c);
    tick(c);
    for (uint32_t i = 0; i < 3; i++) {
        assert_int_equal(result_of(c, 512 + i).tick, 3 + i);
        assert_int_equal(cell_of(c, 512 + i, RAYCAST_RESULT)->host_writes, 3 + i);
    }
}

static void rays_run_after_all_of_their_batch(void **state)
{
    client *c = *state;
    put(c, 512, RAYCAST, REACH);
    PLACE(c, 512, .parent = 514);
    add_box(c, 513, 5, 0, 4, 1);
    place(c, 514, 5, 0, 0);
    tick(c);
    assert_hits(result_of(c, 512), 513);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scene_test(hit_tells_where_and_what_and_repeats_its_ray),
        scene_test(timestamp_is_copied_with_its_presence),
        scene_test(local_direction_and_offset_go_through_the_world_matrix),
        scene_test(local_direction_that_collapses_takes_the_rotation_alone),
        scene_test(no_direction_is_global_forward),
        scene_test(last_direction_on_the_wire_is_the_one),
        scene_test(targets_are_aimed_at_from_the_offset_origin),
        scene_test(root_missing_and_deleted_targets_are_the_scene_origin),
        scene_test(zero_direction_gives_a_result_with_no_hits),
        scene_test(tiny_and_huge_directions_are_normalised),
        scene_test(max_distance_is_obeyed_and_is_not_scaled),
        scene_test(any_shared_layer_is_enough_and_mask_zero_hits_nothing),
        scene_test(default_mask_is_three_unless_the_host_makes_it_all),
        scene_test(hits_come_nearest_first_with_ties_by_entity),
        scene_test(query_all_has_no_cap),
        scene_test(query_none_gives_the_ray_and_no_hits),
        scene_test(solid_that_the_ray_starts_in_is_skipped),
        scene_test(one_shot_fires_once_for_each_put_even_of_equal_bytes),
        scene_test(continuous_ray_fires_every_tick_until_it_is_stopped),
        scene_test(rays_run_after_all_of_their_batch),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
