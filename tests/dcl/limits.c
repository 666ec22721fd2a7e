// Each stated limit is kept, is reported, and frees up again; and the embedder's mistakes.
#include "client.h"

#include <math.h>

static size_t boxes_on_the_z_axis(client *c)
{
    rpb_ray ray = rpb_ray_from((rpb_vec3){0, 0, -5}, (rpb_vec3){0, 0, 1});
    size_t total;
    assert_ok(rpb_dcl_scene_explain(c->scene, &ray, NULL, 0, &total));
    return total;
}

static void add_plain_boxes(client *c, uint32_t first, uint32_t step, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        put(c, first + i * step, MESH_COLLIDER, EMPTY);
    tick(c);
}

static void entities_beyond_the_limit_are_refused_until_one_is_deleted(void **state)
{
    client *c = *state;
    restart(c, (rpb_dcl_scene_options){.max_entities = 20});
    add_plain_boxes(c, 512, 1, 30);
    size_t kept = boxes_on_the_z_axis(c);
    assert_in_range(kept, 20 - 3, 20); // The root, the player and the camera may count.
    assert_int_equal(c->warnings, 30 - kept);
    PLACE(c, 513, .at = {9, 0, 0}, .parent = 900);
    tick(c);
    assert_int_equal(c->warnings, 31 - kept);
    assert_int_equal(boxes_on_the_z_axis(c), kept);
    delete_entity(c, 512);
    add_plain_boxes(c, 700, 1, 2);
    assert_int_equal(boxes_on_the_z_axis(c), kept);
}

static void one_number_has_at_most_256_versions_at_once(void **state)
{
    client *c = *state;
    add_plain_boxes(c, 512, 0x10000, 260);
    assert_int_equal(boxes_on_the_z_axis(c), 256);
    assert_int_equal(c->warnings, 4);
}

static void colliders_beyond_the_limit_are_refused_until_there_is_room(void **state)
{
    client *c = *state;
    restart(c, (rpb_dcl_scene_options){.max_colliders = 6});
    add_plain_boxes(c, 512, 1, 8);
    assert_int_equal(boxes_on_the_z_axis(c), 6);
    assert_int_equal(c->warnings, 2);
    put(c, 600, GLTF_CONTAINER, JOIN(text(1, "names.glb"), number(4, 1)));
    tick(c);
    assert_int_equal(boxes_on_the_z_axis(c), 6);
    assert_true(c->warnings > 2);
    for (uint32_t i = 0; i < 8; i++)
        delete_entity(c, 512 + i);
    delete_entity(c, 600);
    tick(c);
    put(c, 601, GLTF_CONTAINER, JOIN(text(1, "names.glb"), number(4, 1)));
    tick(c);
    assert_int_equal(boxes_on_the_z_axis(c), 6);
}

static void only_different_models_in_use_count_against_their_limit(void **state)
{
    client *c = *state;
    restart(c, (rpb_dcl_scene_options){.max_models = 1});
    put(c, 512, GLTF_CONTAINER, text(1, "names.glb"));
    put(c, 513, GLTF_CONTAINER, text(1, "NAMES.glb"));
    put(c, 514, GLTF_CONTAINER, text(1, "lift.glb"));
    assert_int_equal(cast_forward(c, 0, 0, 1).count, 6);
    assert_true(c->warnings == 1 && c->models.requests == 1);
    for (uint32_t entity = 512; entity <= 514; entity++)
        delete_entity(c, entity);
    tick(c);
    put(c, 515, GLTF_CONTAINER, text(1, "wall.glb"));
    assert_hits(cast_forward(c, -2, 0, 1), 515);
    assert_int_equal(c->models.on_loan, 1);
}

static void batches_that_wait_share_one_limit(void **state)
{
    client *c = *state;
    restart(c, (rpb_dcl_scene_options){.max_batch_bytes = 136});
    for (int i = 0; i < 3; i++)
        place(c, 512, 0, 0, 0);
    assert_status(rpb_dcl_scene_receive(c->scene, c->batch.data, 137), RPB_ERROR_LIMIT);
    assert_ok(rpb_dcl_scene_receive(c->scene, c->batch.data, 68));
    assert_status(rpb_dcl_scene_receive(c->scene, c->batch.data, 136), RPB_ERROR_LIMIT);
    assert_int_equal(rpb_dcl_scene_pending(c->scene), 1);
    settle(c);
    assert_ok(rpb_dcl_scene_receive(c->scene, c->batch.data, 136));
}

static void state_beyond_its_limit_is_refused_until_there_is_room(void **state)
{
    client *c = *state;
    restart(c, (rpb_dcl_scene_options){.max_state_bytes = 4000});
    blob padded = nested(99, (blob){.size = 196});
    for (uint32_t i = 0; i < 40; i++)
        put(c, 512 + i, MESH_COLLIDER, padded);
    tick(c);
    size_t kept = boxes_on_the_z_axis(c);
    assert_in_range(kept, 1, 4000 / padded.size);
    assert_int_equal(c->warnings, 40 - kept);
    assert_int_equal(tick_number(c), 1);
    delete_entity(c, 512);
    put(c, 700, MESH_COLLIDER, padded);
    tick(c);
    assert_int_equal(boxes_on_the_z_axis(c), kept);
}

static void numbers_from_the_embedder_must_be_finite(void **state)
{
    rpb_dcl_host *host = ((client *)*state)->host;
    const rpb_status refused = RPB_ERROR_NOT_FINITE;
    const rpb_dcl_pose lost = {.y = NAN};
    assert_status(rpb_dcl_host_frame(host, NAN), refused);
    assert_status(rpb_dcl_host_set_player(host, &(rpb_dcl_avatar){.pose = lost}), refused);
    assert_status(rpb_dcl_host_set_camera(host, &(rpb_dcl_camera){.pose = lost}), refused);
    assert_status(rpb_dcl_host_set_pointer(host, &(rpb_dcl_pointer){.x = INFINITY}), refused);
    const rpb_dcl_avatar guest = {.anchors = &lost, .anchor_count = 1};
    assert_status(rpb_dcl_host_set_avatars(host, &guest, 1), refused);
    assert_status(rpb_dcl_host_set_player(host, &(rpb_dcl_avatar){.radius = -1}),
                  RPB_ERROR_NEGATIVE_SIZE);
}

static void calls_need_their_pointers(void **state)
{
    client *c = *state;
    assert_status(rpb_dcl_host_create(NULL, NULL), RPB_ERROR_NULL);
    assert_status(rpb_dcl_host_frame(NULL, 0), RPB_ERROR_NULL);
    assert_status(rpb_dcl_scene_receive(c->scene, NULL, 1), RPB_ERROR_NULL);
    assert_status(rpb_dcl_host_set_avatars(c->host, NULL, 1), RPB_ERROR_NULL);
    rpb_dcl_scene *scene = c->scene;
    assert_status(
        rpb_dcl_scene_create(c->host, &(rpb_dcl_scene_options){.parcel_count = 1}, &scene),
        RPB_ERROR_NULL);
    assert_null(scene);
    rpb_dcl_scene_destroy(NULL);
    rpb_dcl_host_destroy(NULL);
}

static void host_and_scene_need_no_options(void **state)
{
    (void)state;
    rpb_dcl_host *host;
    rpb_dcl_scene *scene;
    assert_ok(rpb_dcl_host_create(NULL, &host));
    assert_ok(rpb_dcl_scene_create(host, NULL, &scene));
    assert_ok(rpb_dcl_scene_receive(scene, "bad", 3));
    assert_ok(rpb_dcl_host_frame(host, 0));
    assert_ok(rpb_dcl_host_frame(host, 0));
    assert_int_equal(rpb_dcl_scene_pending(scene), 0);
    rpb_dcl_host_destroy(host);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scene_test(entities_beyond_the_limit_are_refused_until_one_is_deleted),
        scene_test(one_number_has_at_most_256_versions_at_once),
        scene_test(colliders_beyond_the_limit_are_refused_until_there_is_room),
        scene_test(only_different_models_in_use_count_against_their_limit),
        scene_test(batches_that_wait_share_one_limit),
        scene_test(state_beyond_its_limit_is_refused_until_there_is_room),
        scene_test(numbers_from_the_embedder_must_be_finite),
        scene_test(calls_need_their_pointers),
        scene_test(host_and_scene_need_no_options),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
