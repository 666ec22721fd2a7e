// GltfContainer: which meshes collide, the axis flip, loading states, sharing and paths.
#include "client.h"

static void add_model(client *c, uint32_t entity, const char *path)
{
    place(c, entity, 0, 0, 4);
    put(c, entity, GLTF_CONTAINER, text(1, path));
}

static uint32_t loading_state(client *c, uint32_t entity)
{
    return number_of(value_of(c, entity, LOADING_STATE), 1);
}

static void assert_names(result r, const char *first, const char *second, const char *third)
{
    assert_hits(r, 512, 512, 512);
    assert_string_equal(r.hits[0].name, first);
    assert_string_equal(r.hits[1].name, second);
    assert_string_equal(r.hits[2].name, third);
}

static void by_default_only_nodes_named_as_colliders_and_their_children_collide(void **state)
{
    client *c = *state;
    add_model(c, 512, "names.glb");
    for (uint32_t mask = 1; mask <= 2; mask++)
        assert_names(cast_forward(c, 0, 0, mask), "door_collider", "Lift_COLLIDER.001", "child");
    assert_no_hits(cast_forward(c, 0, 0, ~3u));
}

static void each_mask_goes_to_its_own_meshes(void **state)
{
    client *c = *state;
    put(c, 512, GLTF_CONTAINER, JOIN(text(1, "names.glb"), number(4, 256), number(5, 512)));
    assert_names(cast_forward(c, 0, 0, 256), "grandchild", "collider", "statue");
    assert_names(cast_forward(c, 0, 0, 512), "door_collider", "Lift_COLLIDER.001", "child");
    put(c, 512, GLTF_CONTAINER, JOIN(text(1, "names.glb"), number(4, 1), number(5, 0)));
    assert_names(cast_forward(c, 0, 0, ALL_LAYERS), "grandchild", "collider", "statue");
    assert_int_equal(c->models.requests, 1);
}

static void skinned_mesh_takes_the_visible_mask(void **state)
{
    client *c = *state;
    place(c, 512, 0, 0, 4);
    put(c, 512, GLTF_CONTAINER, JOIN(text(1, "skinned.glb"), number(4, 256)));
    assert_no_hits(cast_forward(c, 0, 0, 3));
    assert_hits(cast_forward(c, 0, 0, 256), 512);
}

static void node_is_hit_once_and_its_meshs_name_does_not_count(void **state)
{
    client *c = *state;
    place(c, 512, 0, 0, 4);
    put(c, 512, GLTF_CONTAINER, JOIN(text(1, "folded.glb"), number(4, 256)));
    result r = cast_forward(c, 0, 0, 256);
    assert_hits(r, 512);
    assert_string_equal(r.hits[0].name, "folded");
    assert_near(r.hits[0].length, 4, 0);
}

static void x_is_flipped_after_the_nodes_and_before_the_entity(void **state)
{
    client *c = *state;
    add_model(c, 512, "wall.glb");
    assert_no_hits(cast_forward(c, 2, 0, 1));
    assert_hits(cast_forward(c, -2, 0, 1), 512);
    PLACE(c, 512, .at = {4, 0, 0}, .rotation = yaw(90));
    result r = cast_all(c, (rpb_vec3){0, 0, 2}, (rpb_vec3){1, 0, 0}, 1);
    assert_hits(r, 512);
    assert_vec3_near(r.hits[0].normal, -1, 0, 0, 1e-6);
}

static result cast_from_behind(client *c)
{
    return cast_all(c, (rpb_vec3){-2, 0, 8}, (rpb_vec3){0, 0, -1}, 1);
}

static void back_faces_are_missed_however_the_mesh_is_mirrored(void **state)
{
    client *c = *state;
    add_model(c, 512, "wall.glb");
    add_model(c, 513, "mirrored.glb");
    add_model(c, 514, "wall.glb");
    PLACE(c, 514, .at = {-4, 0, 4}, .scale = {-1, 1, 1});
    assert_hits(cast_forward(c, -2, 0, 1), 512, 513, 514);
    assert_no_hits(cast_from_behind(c));
}

static void back_faces_are_hit_if_the_host_asks(void **state)
{
    client *c = *state;
    reopen(c, (rpb_dcl_host_options){.hit_back_faces = true}, DEFAULT_SCENE);
    add_model(c, 512, "wall.glb");
    assert_hits(cast_from_behind(c), 512);
}

static void entity_may_have_both_a_model_and_a_shape(void **state)
{
    client *c = *state;
    add_model(c, 512, "names.glb");
    put(c, 512, MESH_COLLIDER, EMPTY);
    result r = cast_forward(c, 0, 0, 1);
    assert_int_equal(r.count, 4);
    assert_true(!r.hits[0].has_name && r.hits[1].has_name);
    drop(c, 512, MESH_COLLIDER);
    assert_int_equal(cast_forward(c, 0, 0, 1).count, 3);
    put(c, 512, MESH_COLLIDER, EMPTY);
    drop(c, 512, GLTF_CONTAINER);
    assert_hits(cast_forward(c, 0, 0, 1), 512);
    assert_false(has(c, 512, LOADING_STATE));
}

static void loading_state_follows_the_source(void **state)
{
    client *c = *state;
    const struct {
        const char *path;
        uint32_t state;
    } steps[] = {{"wall.glb", 4},
                 {"absent.glb", 2},
                 {"broken.glb", 3},
                 {"a/wall.glb", 4},
                 {"slow.glb", 1},
                 {"unsound.glb", 3},
                 {"", 2}};
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        add_model(c, 512, steps[i].path);
        assert_int_equal(cast_forward(c, -2, 0, 1).count, steps[i].state == 4);
        assert_int_equal(loading_state(c, 512), steps[i].state);
        tick(c);
        assert_int_equal(replied(c, 512, LOADING_STATE).type, 0);
    }
}

static void later_ticks_go_on_while_a_model_loads(void **state)
{
    client *c = *state;
    add_model(c, 512, "slow.glb");
    add_model(c, 513, "slow.glb");
    add_model(c, 514, "slow.glb");
    assert_int_equal(tick(c), 1);
    delete_entity(c, 513);
    c->models.is_slow_ready = true;
    assert_hits(cast_forward(c, -2, 0, 1), 512, 514);
    assert_int_equal(loading_state(c, 514), RPB_DCL_LOADED);
}

static void tick_zero_waits_for_its_models(void **state)
{
    client *c = *state;
    add_model(c, 512, "slow.glb");
    put(c, 513, RAYCAST, JOIN(vector(ORIGIN_OFFSET, -2, 0, 0), REACH));
    client *late = add_neighbour(c, (rpb_dcl_scene_options){.initial_state = c->batch.data,
                                                            .initial_state_size = c->batch.size});
    for (int frame = 0; frame < 10; frame++)
        assert_ok(rpb_dcl_host_frame(c->host, 1));
    assert_int_equal(late->replies, 0);
    late->models.is_slow_ready = true;
    settle(late);
    assert_hits(result_of(late, 513), 512);
    assert_int_equal(loading_state(late, 512), RPB_DCL_LOADED);
}

static void model_is_loaded_once_however_it_is_placed_and_spelled(void **state)
{
    client *c = *state;
    const char *paths[] = {"a/wall.glb",  "A/Wall.GLB",      "./a/wall.glb",
                           "a//wall.glb", "a/b/../wall.glb", "a\\wall.glb"};
    for (uint32_t i = 0; i < COUNT_OF(paths); i++) {
        add_model(c, 512 + i, paths[i]);
        assert_int_equal(cast_forward(c, -2, 0, 1).count, i + 1);
    }
    delete_entity(c, 512);
    assert_int_equal(cast_forward(c, -2, 0, 1).count, COUNT_OF(paths) - 1);
    assert_int_equal(c->models.requests, 1);
    assert_string_equal(c->models.last_path, "a/wall.glb");
    rpb_dcl_scene_destroy(c->scene);
    assert_int_equal(c->models.on_loan, 0);
}

static void path_that_leaves_the_folder_never_reaches_the_loader(void **state)
{
    client *c = *state;
    const blob sources[] = {text(1, "../wall.glb"),  text(1, "a/../../wall.glb"),
                            text(1, "..\\wall.glb"), text(1, ".."),
                            text(1, "a/.."),         blob_from_hex("0a05 2e2e00 2f61")};
    for (size_t i = 0; i < COUNT_OF(sources); i++) {
        put(c, 512, GLTF_CONTAINER, sources[i]);
        tick(c);
        assert_int_equal(loading_state(c, 512), RPB_DCL_NOT_FOUND);
    }
    assert_int_equal(c->models.requests, 0);
}

static void with_no_loader_every_model_is_not_found(void **state)
{
    client *c = *state;
    rpb_dcl_scene_options options = client_options(c, DEFAULT_SCENE);
    options.loader = (rpb_dcl_loader){0};
    client *other = add_neighbour(c, DEFAULT_SCENE);
    rpb_dcl_scene_destroy(other->scene);
    options.context = other;
    assert_ok(rpb_dcl_scene_create(c->host, &options, &other->scene));
    add_model(other, 512, "wall.glb");
    tick(other);
    assert_int_equal(loading_state(other, 512), RPB_DCL_NOT_FOUND);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scene_test(by_default_only_nodes_named_as_colliders_and_their_children_collide),
        scene_test(each_mask_goes_to_its_own_meshes),
        scene_test(skinned_mesh_takes_the_visible_mask),
        scene_test(node_is_hit_once_and_its_meshs_name_does_not_count),
        scene_test(x_is_flipped_after_the_nodes_and_before_the_entity),
        scene_test(back_faces_are_missed_however_the_mesh_is_mirrored),
        scene_test(back_faces_are_hit_if_the_host_asks),
        scene_test(entity_may_have_both_a_model_and_a_shape),
        scene_test(loading_state_follows_the_source),
        scene_test(later_ticks_go_on_while_a_model_loads),
        scene_test(tick_zero_waits_for_its_models),
        scene_test(model_is_loaded_once_however_it_is_placed_and_spelled),
        scene_test(path_that_leaves_the_folder_never_reaches_the_loader),
        scene_test(with_no_loader_every_model_is_not_found),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
