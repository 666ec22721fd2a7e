// rpb_dcl_scene_explain says why each collider on a ray's line is or is not hit.
#include "client.h"

static rpb_ray add_one_of_each(client *c)
{
    add_box(c, 512, 0, 0, 0, 1);
    add_box(c, 513, 0, 0, 2, 256);
    PLACE(c, 514, .at = {-2, 0, 4}, .rotation = yaw(180));
    put(c, 514, GLTF_CONTAINER, text(1, "wall.glb"));
    add_box(c, 515, 0, 0, 6, 3);
    add_box(c, 516, 0, 0, 20, 1);
    add_box(c, 517, 0, 0, 22, 0);
    add_box(c, 518, 0, 0, -4, 1);
    add_box(c, 519, 3, 0, 4, 1);
    tick(c);
    rpb_ray ray = rpb_ray_from((rpb_vec3){0, 0, 0}, (rpb_vec3){0, 0, 3});
    ray.mask = 1;
    ray.max_distance = 10;
    return ray;
}

static void each_collider_ahead_gets_its_first_reason(void **state)
{
    client *c = *state;
    rpb_ray ray = add_one_of_each(c);
    const rpb_dcl_verdict verdicts[] = {RPB_DCL_STARTED_INSIDE, RPB_DCL_MASKED,
                                        RPB_DCL_BACK_FACE,      RPB_DCL_HIT,
                                        RPB_DCL_OUT_OF_RANGE,   RPB_DCL_MASKED};
    const uint32_t layers[] = {1, 256, 3, 3, 1, 0};
    rpb_dcl_finding findings[8];
    size_t total;
    assert_ok(rpb_dcl_scene_explain(c->scene, &ray, findings, 8, &total));
    assert_int_equal(total, COUNT_OF(verdicts));
    for (size_t i = 0; i < total; i++) {
        assert_int_equal(findings[i].entity, 512 + i);
        assert_int_equal(findings[i].verdict, verdicts[i]);
        assert_int_equal(findings[i].layers, layers[i]);
        assert_int_equal(findings[i].mesh_name != NULL, i == 2);
    }
    assert_string_equal(findings[2].mesh_name, "wall_collider");
    assert_near(findings[3].hit.distance, 5.5, 0);
    assert_near(findings[4].hit.distance, 19.5, 0);
    assert_hits(ask(c, PROBE, JOIN(real(MAX_DISTANCE, 10), QUERY_ALL, number(MASK, 1))), 515);
}

static void short_list_holds_the_nearest_and_the_total_counts_all(void **state)
{
    client *c = *state;
    rpb_ray ray = add_one_of_each(c);
    rpb_dcl_finding findings[2];
    size_t total;
    assert_ok(rpb_dcl_scene_explain(c->scene, &ray, findings, 2, &total));
    assert_true(total == 6 && findings[0].entity == 512 && findings[1].entity == 513);
}

static void back_face_is_a_hit_if_the_host_hits_them(void **state)
{
    client *c = *state;
    reopen(c, (rpb_dcl_host_options){.hit_back_faces = true}, DEFAULT_SCENE);
    rpb_ray ray = add_one_of_each(c);
    rpb_dcl_finding findings[3];
    size_t total;
    assert_ok(rpb_dcl_scene_explain(c->scene, &ray, findings, 3, &total));
    assert_int_equal(findings[2].verdict, RPB_DCL_HIT);
}

static void avatars_are_listed_too(void **state)
{
    client *c = *state;
    assert_ok(rpb_dcl_host_set_player(c->host, &(rpb_dcl_avatar){.pose = {.z = 2}}));
    assert_ok(rpb_dcl_host_set_avatars(c->host, &(rpb_dcl_avatar){.pose = {.z = 4}}, 1));
    tick(c);
    rpb_ray ray = rpb_ray_from((rpb_vec3){0, 1, 0}, (rpb_vec3){0, 0, 1});
    ray.mask = 8;
    rpb_dcl_finding findings[2];
    size_t total;
    assert_ok(rpb_dcl_scene_explain(c->scene, &ray, findings, 2, &total));
    assert_int_equal(total, 2);
    assert_true(findings[0].entity == PLAYER && findings[0].verdict == RPB_DCL_HIT);
    assert_true(findings[1].entity == RPB_DCL_NO_ENTITY && findings[1].verdict == RPB_DCL_MASKED);
}

static void ray_needs_a_direction(void **state)
{
    client *c = *state;
    rpb_ray ray = rpb_ray_from((rpb_vec3){0, 0, 0}, (rpb_vec3){0, 0, 0});
    size_t total;
    assert_status(rpb_dcl_scene_explain(c->scene, &ray, NULL, 0, &total), RPB_ERROR_ZERO_DIRECTION);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scene_test(each_collider_ahead_gets_its_first_reason),
        scene_test(short_list_holds_the_nearest_and_the_total_counts_all),
        scene_test(back_face_is_a_hit_if_the_host_hits_them),
        scene_test(avatars_are_listed_too),
        scene_test(ray_needs_a_direction),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
