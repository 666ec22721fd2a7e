// Billboard, Tween, Animator and AvatarAttach move colliders and ray origins before rays run.
#include "client.h"

#include <math.h>

static void put_camera(client *c, double x, double y, double z)
{
    assert_ok(
        rpb_dcl_host_set_camera(c->host, &(rpb_dcl_camera){.pose = {.x = x, .y = y, .z = z}}));
}

static blob slide_away(void)
{
    return JOIN(real(1, 1000), nested(3, JOIN(vector(1, 0, 0, 4), vector(2, 0, 0, 8))));
}

static double depth_at(client *c, double x)
{
    result r = cast_forward(c, x, 0, 1);
    assert_int_equal(r.count, 1);
    return r.hits[0].length;
}

static void billboard_turns_its_rays_and_children_as_the_camera_moves(void **state)
{
    client *c = *state;
    PLACE(c, 512, .rotation = yaw(30));
    put(c, 512, BILLBOARD, EMPTY);
    PLACE(c, 513, .at = {0, 0, 4}, .parent = 512);
    put(c, 513, MESH_COLLIDER, EMPTY);
    put_camera(c, -5, 0, 0);
    assert_vec3_near(ask(c, 512, vector(LOCAL_DIRECTION, 0, 0, 1)).direction, 1, 0, 0, 1e-6);
    assert_no_hits(cast_forward(c, 0, 0, 1));
    put_camera(c, 0, 0, -5);
    assert_near(depth_at(c, 0), 3.5, 1e-6);
    drop(c, 512, BILLBOARD);
    assert_vec3_near(position_of(c, 513), 2, 0, sqrt(12), 1e-6);
}

static void billboard_replaces_its_parents_rotation_and_follows_its_target(void **state)
{
    client *c = *state;
    PLACE(c, 514, .rotation = yaw(70));
    PLACE(c, 512, .parent = 514);
    put(c, 512, BILLBOARD, JOIN(number(1, 2), number(2, 513)));
    place(c, 513, 5, 9, 0);
    assert_vec3_near(ask(c, 512, vector(LOCAL_DIRECTION, 0, 0, 1)).direction, -1, 0, 0, 1e-6);
    place(c, 513, 0, 9, 5);
    assert_vec3_near(ask(c, 512, vector(LOCAL_DIRECTION, 0, 0, 1)).direction, 0, 0, -1, 1e-6);
}

static void tween_moves_its_collider_and_reports_back(void **state)
{
    client *c = *state;
    PLACE(c, 512, .parent = 513);
    put(c, 512, MESH_COLLIDER, EMPTY);
    put(c, 512, TWEEN, slide_away());
    double start = depth_at(c, 0);
    assert_near(depth_at(c, 0), start + 1, 1e-6);
    assert_int_equal(number_of(value_of(c, 512, TWEEN_STATE), 1), 0);
    assert_near(real_of(value_of(c, 512, TWEEN_STATE), 2), (start + 1.5 - 4) / 4, 1e-6);
    assert_near(float_at(value_of(c, 512, TRANSFORM), 2), start + 1.5, 1e-6);
    assert_int_equal(word_at(value_of(c, 512, TRANSFORM), 10), 513);

    for (int i = 0; i < 3; i++)
        tick(c);
    assert_near(depth_at(c, 0), 7.5, 0);
    assert_int_equal(number_of(value_of(c, 512, TWEEN_STATE), 1), 1);
    drop(c, 512, TWEEN);
    assert_near(depth_at(c, 0), 7.5, 0);
    assert_false(has(c, 512, TWEEN_STATE));
    place(c, 512, 0, 0, 2);
    assert_near(depth_at(c, 0), 1.5, 0);
}

static void paused_tween_holds_a_ray_origin_at_its_current_time(void **state)
{
    client *c = *state;
    put(c, 512, TWEEN, JOIN(slide_away(), number(6, 0), real(7, 0.5)));
    rpb_vec3 held = position_of(c, 512);
    assert_vec3_near(position_of(c, 512), held.x, held.y, held.z, 0);
    assert_int_equal(number_of(value_of(c, 512, TWEEN_STATE), 1), 2);
    assert_near(real_of(value_of(c, 512, TWEEN_STATE), 2), 0.5, 0);
}

static void time_that_passes_between_ticks_is_not_lost(void **state)
{
    client *c = *state;
    put(c, 512, TWEEN, slide_away());
    double start = position_of(c, 512).z;
    assert_ok(rpb_dcl_host_frame(c->host, 0.25));
    assert_vec3_near(position_of(c, 512), 0, 0, start + 2, 1e-6);
}

static void first_clip_loops_with_no_animator(void **state)
{
    client *c = *state;
    place(c, 512, 0, 0, 4);
    put(c, 512, GLTF_CONTAINER, text(1, "lift.glb"));
    double start = depth_at(c, 0);
    assert_near(depth_at(c, 0), start + 1, 1e-6);
    for (int i = 0; i < 7; i++)
        tick(c);
    assert_near(depth_at(c, 0), start + 1, 1e-6);
}

static void each_placement_plays_its_own_clip_with_x_flipped(void **state)
{
    client *c = *state;
    blob aside = nested(1, JOIN(text(2, "aside"), number(3, 1), number(6, 0)));
    for (uint32_t entity = 512; entity <= 513; entity++) {
        place(c, entity, 0, 0, 4);
        put(c, entity, ANIMATOR, entity == 512 ? aside : EMPTY);
        put(c, entity, GLTF_CONTAINER, text(1, "lift.glb"));
    }
    for (int i = 0; i < 10; i++)
        tick(c);
    assert_hits(cast_forward(c, -8, 0, 1), 512);
    assert_hits(cast_forward(c, 0, 0, 1), 513);
    assert_near(depth_at(c, 0), 4, 0);
    assert_int_equal(c->models.requests, 1);
}

static void attachment_overrides_the_transform_with_the_players_anchor(void **state)
{
    client *c = *state;
    restart(c, (rpb_dcl_scene_options){.base = {1, 0}});
    const rpb_dcl_pose anchors[] = {{.x = 17}, {.x = 16, .z = 4, .rotation = yaw(90)}};
    rpb_dcl_avatar player = {.pose = {.x = 20}, .anchors = anchors, .anchor_count = 2};
    assert_ok(rpb_dcl_host_set_player(c->host, &player));
    place(c, 513, 7, 7, 7);
    PLACE(c, 512, .at = {9, 9, 9}, .parent = 513);
    put(c, 512, MESH_COLLIDER, EMPTY);
    put(c, 512, AVATAR_ATTACH, number(2, 1));
    assert_near(depth_at(c, 0), 3.5, 1e-6);
    assert_vec3_near(ask(c, 512, vector(LOCAL_DIRECTION, 0, 0, 1)).direction, 1, 0, 0, 1e-6);
    put(c, 512, AVATAR_ATTACH, number(2, 25));
    assert_vec3_near(position_of(c, 512), 4, 0, 0, 0);
    drop(c, 512, AVATAR_ATTACH);
    assert_vec3_near(position_of(c, 512), 16, 16, 16, 0);
}

static void attachment_follows_the_avatar_that_it_names_in_any_case(void **state)
{
    client *c = *state;
    put(c, 512, AVATAR_ATTACH, text(1, "0xAbC"));
    PLACE(c, 513, .at = {0, 1, 0}, .parent = 512);
    for (int x = 1; x < 3; x++) {
        const rpb_dcl_avatar avatars[] = {{.id = "0xabcd"}, {.id = "0xaBc", .pose = {.x = x}}};
        assert_ok(rpb_dcl_host_set_avatars(c->host, avatars, 2));
        assert_vec3_near(position_of(c, 513), x, 1, 0, 0);
    }
}

static rpb_vec3 front_of(client *c, uint32_t entity)
{
    return ask(c, entity, vector(LOCAL_DIRECTION, 0, 0, 1)).direction;
}

static void billboard_keeps_its_own_rotation_until_its_target_is_made(void **state)
{
    client *c = *state;
    PLACE(c, 512, .at = {0, 0, -5}, .rotation = yaw(90));
    put(c, 512, BILLBOARD, number(2, 513));
    assert_vec3_near(front_of(c, 512), 1, 0, 0, 0);
    PLACE(c, 514, .parent = 513);
    assert_vec3_near(front_of(c, 512), 1, 0, 0, 0);
    place(c, 513, 0, 0, 0);
    assert_vec3_near(front_of(c, 512), 0, 0, -1, 0);
}

static void billboard_stays_as_it_is_when_its_target_is_deleted(void **state)
{
    client *c = *state;
    PLACE(c, 514, .at = {0, 0, 5}, .rotation = yaw(90));
    PLACE(c, 512, .parent = 514);
    put(c, 512, BILLBOARD, number(2, 513));
    place(c, 513, 3, 0, 5);
    assert_vec3_near(front_of(c, 512), -1, 0, 0, 0);
    delete_entity(c, 513);
    assert_vec3_near(front_of(c, 512), -1, 0, 0, 0);
    PLACE(c, 512, .at = {9, 9, 9}, .parent = 514);
    assert_vec3_near(front_of(c, 512), -1, 0, 0, 1e-7);
    PLACE(c, 514, .rotation = yaw(0));
    assert_vec3_near(front_of(c, 512), 0, 0, -1, 1e-7);
    PLACE(c, 512, .rotation = yaw(90), .parent = 514);
    assert_vec3_near(front_of(c, 512), 1, 0, 0, 0);
}

static void assert_transform(client *c, uint32_t entity, placement wanted)
{
    blob bytes = transform_of(wanted);
    assert_memory_equal(value_of(c, entity, TRANSFORM).data, bytes.data, bytes.size);
}

// The player faces +X, and the anchor -Z.
static void hold_out_a_hand(client *c, double x)
{
    const rpb_dcl_pose hand = {.x = x + 0.5, .y = 1, .z = 3.75, .rotation = {0, 1, 0, 0}};
    const rpb_dcl_avatar player = {
        .pose = {.x = x, .z = 4, .rotation = yaw(90)}, .anchors = &hand, .anchor_count = 1};
    assert_ok(rpb_dcl_host_set_player(c->host, &player));
}

static void attachment_is_written_back_relative_to_its_avatar_when_it_changes(void **state)
{
    client *c = *state;
    hold_out_a_hand(c, 8);
    PLACE(c, 512, .at = {9, 9, 9}, .scale = {2, 3, 4}, .parent = 513);
    put(c, 512, AVATAR_ATTACH, EMPTY);
    put(c, 514, AVATAR_ATTACH, EMPTY);
    tick(c);
    placement told = {.at = {0.5f, 1, -0.25f}, .rotation = yaw(90)};
    assert_transform(c, 514, told);
    told.scale = (rpb_vec3){2, 3, 4};
    told.parent = 513;
    assert_transform(c, 512, told);

    hold_out_a_hand(c, 10);
    assert_vec3_near(position_of(c, 512), 10.5, 1, 3.75, 0);
    assert_int_equal(cell_of(c, 512, TRANSFORM)->host_writes, 1);
    PLACE(c, 512, .at = {7, 7, 7}, .scale = {5, 5, 5}, .parent = 513);
    assert_vec3_near(position_of(c, 512), 10.5, 1, 3.75, 0);
    told.scale = (rpb_vec3){5, 5, 5};
    assert_transform(c, 512, told);
}

static void scene_gets_its_own_transform_back_when_an_attachment_ends(void **state)
{
    client *c = *state;
    const rpb_dcl_pose head = {.x = 3, .y = 2};
    const rpb_dcl_avatar guest = {
        .id = "guest", .pose = {.x = 3}, .anchors = &head, .anchor_count = 1};
    assert_ok(rpb_dcl_host_set_avatars(c->host, &guest, 1));
    hold_out_a_hand(c, 8);
    for (uint32_t entity = 512; entity <= 514; entity++) {
        place(c, entity, 9, 9, 9);
        put(c, entity, AVATAR_ATTACH, text(1, "guest"));
    }
    tick(c);
    assert_transform(c, 512, (placement){.at = {0, 2, 0}});
    drop(c, 512, AVATAR_ATTACH);
    drop(c, 513, AVATAR_ATTACH);
    drop(c, 513, TRANSFORM);
    assert_vec3_near(position_of(c, 512), 9, 9, 9, 0);
    assert_transform(c, 512, (placement){.at = {9, 9, 9}});
    assert_false(has(c, 513, TRANSFORM));
    assert_ok(rpb_dcl_host_set_avatars(c->host, NULL, 0));
    assert_vec3_near(position_of(c, 514), 9, 9, 9, 0);
    assert_transform(c, 514, (placement){.at = {9, 9, 9}});
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scene_test(billboard_turns_its_rays_and_children_as_the_camera_moves),
        scene_test(billboard_replaces_its_parents_rotation_and_follows_its_target),
        scene_test(tween_moves_its_collider_and_reports_back),
        scene_test(paused_tween_holds_a_ray_origin_at_its_current_time),
        scene_test(time_that_passes_between_ticks_is_not_lost),
        scene_test(first_clip_loops_with_no_animator),
        scene_test(each_placement_plays_its_own_clip_with_x_flipped),
        scene_test(attachment_overrides_the_transform_with_the_players_anchor),
        scene_test(attachment_follows_the_avatar_that_it_names_in_any_case),
        scene_test(billboard_keeps_its_own_rotation_until_its_target_is_made),
        scene_test(billboard_stays_as_it_is_when_its_target_is_deleted),
        scene_test(attachment_is_written_back_relative_to_its_avatar_when_it_changes),
        scene_test(scene_gets_its_own_transform_back_when_an_attachment_ends),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
