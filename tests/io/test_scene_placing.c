// Scenes far from the origin, and scenes added under the caller's transform.
#include "io/scene_scratch.h"
#include "rayprobe/scene.h"

#include <sys/stat.h>
#include <unistd.h>

#define A "512000 5403000.24 0"
#define B "512004 5403000.24 0"
#define C "512000 5403000.24 4"
#define GLTF_TRIANGLE                                                                              \
    "{'asset': {'version': '2.0'}, 'meshes': [{'primitives': [{'attributes': {'POSITION': 0}}]}]," \
    "'accessors': [{'bufferView': 0, 'componentType': 5126, 'type': 'VEC3', 'count': 3}],"         \
    "'bufferViews': [{'buffer': 0, 'byteLength': 36}], 'buffers': [{'byteLength': 36, 'uri': "

// Each has a wall at a northing of 5,403,000.24, where floats are half a metre apart.
static const char *const walls[][2] = {
    {"a.obj", "v 0 0 0\nv " A "\nv " B "\nv " C "\nf 2 3 4\n"},
    {"a.stl", "solid\nfacet\nvertex " A "\nvertex " B "\nvertex " C "\nendfacet\nendsolid"},
    {"a.ply",
     "ply\nformat ascii 1.0\nelement vertex 3\nproperty double x\nproperty double y\n"
     "property double z\nelement face 1\nproperty list uchar int vertex_indices\nend_header\n" A
     "\n" B "\n" C "\n3 0 1 2\n"},
    {"a.gltf",
     GLTF_TRIANGLE "'near.bin'}], 'nodes': [{'mesh': 0, 'translation': [512000, 5403000.24, 0]}]}"},
    {"b.gltf", GLTF_TRIANGLE "'far.bin'}], 'nodes': [{'mesh': 0, 'translation': [0, 0.24, 0]}]}"},
    {"c.gltf",
     GLTF_TRIANGLE "'near.bin'}], 'nodes': [{'children': [1], 'rotation': [0, 0, 0.6, 0.8]},"
                   "{'mesh': 0, 'rotation': [0, 0, -0.6, 0.8], 'translation': [5330240.2304, "
                   "1021320.0672, 0]}]}"},
    {"a.json", "{'colliders': [{'type': 'mesh', 'triangles': [[0, 1, 2]], 'vertices': [[512000, "
               "5403000.24, 0],"
               "[512004, 5403000.24, 0], [512000, 5403000.24, 4]]}]}"},
    {"b.json",
     "{'colliders': [{'type': 'box', 'size': [9, 0.2, 9], 'position': [512000, 5403000.34, 0]}]}"},
    {"c.json",
     "{'colliders': [{'type': 'hull', 'points': [[512000, 5403000.24, 0], [512004, 5403000.24, 0],"
     "[512000, 5403000.24, 4], [512000, 5403000.3, 0]]}]}"},
    {"d.json", "{'colliders': [{'type': 'model', 'file': 'near.obj', 'scale': [2, 2, 2], "
               "'position': [512000, 5403000.24, 0]}]}"},
};

static int write_walls(void **state)
{
    if (enter_scratch(state) != 0) return -1;
    write_bytes("near.bin", (const float[]){0, 0, 0, 4, 0, 0, 0, 0, 4}, 36);
    write_bytes("far.bin",
                (const float[]){512000, 5403000, 0, 512004, 5403000, 0, 512000, 5403000, 4}, 36);
    write_text("near.obj", "v 0 0 0\nv 2 0 0\nv 0 0 2\nusemtl stone\nf 1 2 3\n");
    for (size_t i = 0; i < COUNT_OF(walls); i++)
        write_text(walls[i][0], walls[i][1]);
    return 0;
}

static rpb_scene *read_scene(const char *path)
{
    rpb_scene *scene;
    rpb_error error;
    if (rpb_scene_read(path, NULL, &scene, &error) != RPB_OK) fail_msg("%s", error.message);
    return scene;
}

static rpb_world *new_world(void)
{
    rpb_world *world;
    assert_ok(rpb_world_create(NULL, &world));
    return world;
}

static rpb_hit look_north(const rpb_world *world, double x, double y, double z)
{
    rpb_ray ray = rpb_ray_from((rpb_vec3){(float)x, (float)y, (float)z}, (rpb_vec3){0, 1, 0});
    rpb_hit hit;
    assert_true(rpb_cast(world, &ray, NULL, &hit));
    return hit;
}

static void a_far_wall_is_as_right_as_a_float_ray_allows(void **state)
{
    (void)state;
    for (size_t i = 0; i < COUNT_OF(walls); i++) {
        rpb_scene *scene = read_scene(walls[i][0]);
        rpb_world *world = new_world();
        assert_ok(rpb_scene_add_to_world(scene, world));
        assert_near(look_north(world, 512001, 5402990, 1).distance, 10.24, 1e-4);
        rpb_world_destroy(world);
        rpb_scene_destroy(scene);
    }
}

static void about_its_origin_any_ray_is_right(void **state)
{
    (void)state;
    for (size_t i = 0; i < COUNT_OF(walls); i++) {
        rpb_scene *scene = read_scene(walls[i][0]);
        rpb_dvec origin = rpb_scene_origin(scene);
        rpb_world *world = new_world();
        assert_ok(rpb_scene_add_about(scene, world, origin));
        rpb_hit hit = look_north(world, 512001.01 - origin.x, 5402990.14 - origin.y, 1 - origin.z);
        assert_near(hit.distance, 10.1, 1e-4);
        assert_near(origin.x + hit.position.x, 512001.01, 1e-4);
        assert_near(origin.y + hit.position.y, 5403000.24, 1e-4);
        rpb_world_destroy(world);
        rpb_scene_destroy(scene);
    }
}

static void a_scene_file_can_bring_a_far_model_home(void **state)
{
    (void)state;
    write_text("home.json", "{'colliders': [{'type': 'model', 'file': 'a.obj', 'position': "
                            "[-512000.1, -5403000.1, 0]}]}");
    rpb_scene *scene = read_scene("home.json");
    assert_near(rpb_scene_origin(scene).y, 0, 0);
    rpb_world *world = new_world();
    assert_ok(rpb_scene_add_to_world(scene, world));
    assert_near(look_north(world, 1, 0, 1).distance, 0.14, 1e-4);
    rpb_world_destroy(world);
    rpb_scene_destroy(scene);
}

static void a_transform_near_the_origin_is_the_one_that_floats_give(void **state)
{
    (void)state;
    write_text("near.gltf", GLTF_TRIANGLE
               "'near.bin'}], 'nodes': [{'children': [1], 'rotation': [0.1, 0.2, 0.3, 0.9],"
               "'translation': [0.1, 700.3, 0.7]}, {'mesh': 0, 'scale': [0.3, 0.7, 1.1], "
               "'translation': [1.1, 2.2, 3.3]}]}");
    rpb_transform parent = rpb_transform_from(
        (rpb_vec3){0.1f, 700.3f, 0.7f}, (rpb_quat){0.1f, 0.2f, 0.3f, 0.9f}, (rpb_vec3){1, 1, 1});
    rpb_transform child = rpb_transform_from((rpb_vec3){1.1f, 2.2f, 3.3f}, (rpb_quat){0, 0, 0, 1},
                                             (rpb_vec3){0.3f, 0.7f, 1.1f});
    rpb_transform expected = rpb_transform_multiply(&parent, &child);
    rpb_scene *scene = read_scene("near.gltf");
    rpb_collider_desc collider = {0};
    assert_ok(rpb_scene_get(scene, 0, &collider));
    assert_memory_equal(&collider.transform, &expected, sizeof expected);
    assert_near(rpb_scene_origin(scene).y, 0, 0);
    rpb_scene_destroy(scene);
}

static void far_parts_share_an_origin_unless_they_are_far_apart(void **state)
{
    (void)state;
    write_text("parts.obj",
               "v " A "\nv " B "\nv " C "\nv 512900 5403000.24 0\nv 0.1 0 0\nv 1 0 0\nv 0 1 0\n"
               "o a\nf 1 2 3\nf 1 2 3\no b\nf 2 4 3\no marker\nf 5 6 7\n");
    rpb_model *model;
    assert_ok(rpb_model_read("parts.obj", NULL, &model, NULL));
    assert_memory_equal(&model->nodes[0].position, &model->nodes[1].position, sizeof(rpb_vec3));
    assert_near(model->nodes[0].position.y + (double)model->meshes[0].vertices->y, 5403000.24,
                1e-4);
    assert_vec3_near(model->meshes[2].vertices[0], 0.1f, 0, 0, 0);
    rpb_model_destroy(model);
}

static void recentring_moves_the_lights_and_the_camera_too(void **state)
{
    (void)state;
    write_text("lit.json", "{'colliders': [{'type': 'model', 'file': 'a.obj'}],"
                           "'lights': [{'type': 'point', 'position': [512000.1, 5403000.1, 2]}],"
                           "'camera': {'eye': [512000.2, 5403000.2, 9], 'target': [512000.2, "
                           "5403000.3, 9], 'up': [0, 0, 1]}}");
    rpb_scene *scene = read_scene("lit.json");
    assert_status(rpb_scene_recenter(scene, (rpb_dvec){1e300, 0, 0}), RPB_ERROR_NOT_FINITE);
    assert_ok(rpb_scene_recenter(scene, (rpb_dvec){512000, 5403000, 0}));
    rpb_tracer *tracer;
    rpb_frame frame;
    rpb_light spare[RPB_SPARE_LIGHTS];
    rpb_lighting lighting;
    assert_ok(rpb_scene_create_tracer(scene, NULL, &tracer));
    assert_ok(rpb_scene_frame(scene, tracer, &(rpb_shot){.width = 8, .height = 8}, &frame));
    assert_ok(rpb_scene_lighting(scene, &frame, spare, &lighting));
    assert_vec3_near(rpb_tracer_bounds(tracer).max, 4, 0.24, 4, 1e-3);
    assert_vec3_near(frame.eye, 0.2, 0.2, 9, 1e-6);
    assert_vec3_near(frame.forward, 0, 1, 0, 1e-6);
    assert_vec3_near(lighting.lights->position, 0.1, 0.1, 2, 1e-6);
    rpb_tracer_destroy(tracer);
    rpb_scene_destroy(scene);
}

static void a_scene_is_placed_under_an_id_layers_and_a_transform(void **state)
{
    (void)state;
    write_text(
        "two.json",
        "{'colliders': [{'id': 5, 'type': 'sphere', 'radius': 1, 'layers': 8},"
        "{'id': 9, 'type': 'model', 'file': 'near.obj', 'position': [10, 1, 0], 'material': {}}]}");
    rpb_scene *scene = read_scene("two.json");
    rpb_world *world = new_world();
    rpb_scene_placement placement = {.id = 0, .layers = 6};
    assert_status(rpb_scene_add_placed(scene, world, &placement), RPB_ERROR_ZERO_TRANSFORM);
    placement.transform =
        rpb_transform_from((rpb_vec3){0, 20, 0}, (rpb_quat){0, 0, 0, 1}, (rpb_vec3){2, 2, 2});
    assert_ok(rpb_scene_add_placed(scene, world, &placement));
    assert_status(rpb_scene_add_placed(scene, world, &placement), RPB_ERROR_DUPLICATE);
    assert_ok(rpb_scene_add_placed(
        scene, world,
        &(rpb_scene_placement){
            .id = 77, .keeps_layers = true, .origin = {-100, 0, 0}, .transform = rpb_identity()}));
    assert_int_equal(rpb_world_list(world, NULL, 0), 4);

    rpb_hit hit = look_north(world, 21, 0, 1);
    assert_true(hit.id == 0 && hit.part == 1 && hit.distance == 22);
    rpb_collider_desc source = {0}, placed = {0};
    assert_ok(rpb_scene_get(scene, hit.part, &source));
    assert_string_equal(rpb_scene_material(scene, source.id, source.part, hit.triangle), "stone");
    assert_ok(rpb_world_get(world, 0, 1, &placed));
    assert_true(placed.layers == 6 && placed.shape == source.shape);
    assert_ok(rpb_world_get(world, 77, 0, &placed));
    assert_true(placed.layers == 8 && placed.transform.position.x == 100);
    rpb_world_destroy(world);
    rpb_scene_destroy(scene);
}

static void models_stay_in_the_folder_of_their_scene_unless_allowed_out(void **state)
{
    (void)state;
    assert_int_equal(mkdir("in", 0700), 0);
    assert_int_equal(symlink("../near.obj", "in/link.obj"), 0);
    const char *scenes[] = {"{'colliders': [{'type': 'model', 'file': '../near.obj'}]}",
                            "{'colliders': [{'type': 'model', 'file': '..\\\\near.obj'}]}",
                            "{'colliders': [{'type': 'model', 'file': 'link.obj'}]}",
                            "{'colliders': [{'type': 'model', 'file': '" SOURCE_DIR
                            "/tests/io/data/plain.glb'}]}"};
    for (size_t i = 0; i < COUNT_OF(scenes); i++) {
        write_text("in/scene.json", scenes[i]);
        rpb_scene *scene;
        rpb_error error;
        assert_status(rpb_scene_read("in/scene.json", NULL, &scene, &error), RPB_ERROR_FILE);
        assert_contains(error.message, "--allow-outside-folder");
        assert_contains(error.message, "allow_outside_folder");
        assert_ok(rpb_scene_read("in/scene.json", &(rpb_read_options){.allow_outside_folder = true},
                                 &scene, NULL));
        rpb_scene_destroy(scene);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_far_wall_is_as_right_as_a_float_ray_allows),
        cmocka_unit_test(about_its_origin_any_ray_is_right),
        cmocka_unit_test(a_scene_file_can_bring_a_far_model_home),
        cmocka_unit_test(a_transform_near_the_origin_is_the_one_that_floats_give),
        cmocka_unit_test(far_parts_share_an_origin_unless_they_are_far_apart),
        cmocka_unit_test(recentring_moves_the_lights_and_the_camera_too),
        cmocka_unit_test(a_scene_is_placed_under_an_id_layers_and_a_transform),
        cmocka_unit_test(models_stay_in_the_folder_of_their_scene_unless_allowed_out),
    };
    return cmocka_run_group_tests(tests, write_walls, leave_scratch);
}
