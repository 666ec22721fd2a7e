// Scene files and bare models, read through the library.
#include "io/scene_scratch.h"
#include "rayprobe/scene.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

// Two named triangles, at z = 0 and z = -2.
static const char two_parts[] = "o near\nv -1 -1 0\nv 1 -1 0\nv 0 1 0\nf 1 2 3\n"
                                "o far\nv -1 -1 -2\nv 1 -1 -2\nv 0 1 -2\nf 4 5 6\n";

// One triangle, which two nodes place under a parent.
static const char shared_mesh[] =
    "{'asset': {'version': '2.0'}, 'scenes': [{'nodes': [2]}],"
    " 'nodes': [{'mesh': 0, 'name': 'left', 'translation': [-5, 0, 0]},"
    "           {'mesh': 0, 'translation': [5, 0, 0]}, {'children': [1, 0], 'scale': [2, 2, 2]}],"
    " 'meshes': [{'primitives': [{'attributes': {'POSITION': 0}}]}],"
    " 'accessors': [{'bufferView': 0, 'componentType': 5126, 'count': 3, 'type': 'VEC3'}],"
    " 'bufferViews': [{'buffer': 0, 'byteLength': 36}],"
    " 'buffers': [{'byteLength': 36, 'uri': 'data:application/octet-stream;base64,"
    "AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA'}]}";

static char warnings[4096];

static void keep_warning(void *context, const char *message)
{
    (void)context;
    size_t used = strlen(warnings);
    snprintf(warnings + used, sizeof warnings - used, "%s\n", message);
}

static rpb_scene *read_file(const char *path)
{
    warnings[0] = '\0';
    rpb_scene *scene;
    rpb_error error;
    if (rpb_scene_read(path, &(rpb_read_options){.warn = keep_warning}, &scene, &error) != RPB_OK)
        fail_msg("%s", error.message);
    return scene;
}

static void write_colliders(const char *path, const char *colliders)
{
    char text[4096];
    snprintf(text, sizeof text, "{'colliders': [%s]}", colliders);
    write_text(path, text);
}

static rpb_scene *read_colliders(const char *colliders)
{
    write_colliders("scene.json", colliders);
    return read_file("scene.json");
}

static rpb_collider_desc collider_at(const rpb_scene *scene, size_t index)
{
    rpb_collider_desc collider = {0};
    assert_ok(rpb_scene_get(scene, index, &collider));
    return collider;
}

static rpb_shape_info shape_at(const rpb_scene *scene, size_t index)
{
    rpb_shape_info info = {0};
    assert_ok(rpb_shape_get_info(collider_at(scene, index).shape, &info));
    return info;
}

static void each_type_gets_its_fields(void **state)
{
    (void)state;
    rpb_scene *scene =
        read_colliders("{'type': 'box', 'size': [2, 4, 6]}, {'type': 'sphere', 'radius': 2},"
                       "{'type': 'capsule', 'radius': 1, 'height': 4}, {'type': 'cylinder', "
                       "'radius': 3, 'height': 2},"
                       "{'type': 'cylinder', 'radius_top': 1, 'radius_bottom': 2, 'height': 8},"
                       "{'type': 'cone', 'radius': 5, 'height': 6},"
                       "{'type': 'hull', 'points': [[0,0,0], [1,0,0], [0,2,0], [0,0,3]]},"
                       "{'type': 'mesh', 'vertices': [[0,0,0], [9,9,9], [4,0,0], [0,5,0]], "
                       "'triangles': [[0,2,3]]}");
    static const struct {
        rpb_shape_type type;
        double x, y, z, radius_top;
    } expected[] = {
        {RPB_SHAPE_BOX, 1, 2, 3, 0},      {RPB_SHAPE_SPHERE, 2, 2, 2, 2},
        {RPB_SHAPE_CAPSULE, 1, 3, 1, 1},  {RPB_SHAPE_CYLINDER, 3, 1, 3, 3},
        {RPB_SHAPE_CYLINDER, 2, 4, 2, 1}, {RPB_SHAPE_CONE, 5, 3, 5, 0},
        {RPB_SHAPE_HULL, 1, 2, 3, 0},     {RPB_SHAPE_MESH, 4, 5, 0, 0},
    };
    assert_int_equal(rpb_scene_count(scene), COUNT_OF(expected));
    for (size_t i = 0; i < COUNT_OF(expected); i++) {
        rpb_shape_info info = shape_at(scene, i);
        assert_int_equal(info.type, expected[i].type);
        assert_vec3_near(info.bounds.max, expected[i].x, expected[i].y, expected[i].z, 1e-6);
        assert_near(info.radius_top, expected[i].radius_top, 0);
        assert_int_equal(collider_at(scene, i).id, i + 1);
        assert_int_equal(collider_at(scene, i).layers, 1);
    }
    assert_status(rpb_scene_get(scene, COUNT_OF(expected), &(rpb_collider_desc){0}),
                  RPB_ERROR_NOT_FOUND);
    assert_string_equal(warnings, "");
    rpb_scene_destroy(scene);
}

static void scale_comes_first_then_rotation_then_position(void **state)
{
    (void)state;
    rpb_scene *scene = read_colliders("{'type': 'sphere', 'radius': 1, 'scale': [2, 1, 1],"
                                      " 'rotation': [0, 0, 5, 5], 'position': [10, 0, 0]}");
    rpb_transform transform = collider_at(scene, 0).transform;
    assert_vec3_near(rpb_transform_point(&transform, (rpb_vec3){1, 0, 0}), 10, 2, 0, 0);
    rpb_scene_destroy(scene);
}

static void ids_keep_all_64_bits(void **state)
{
    (void)state;
    rpb_scene *scene = read_colliders(
        "{'id': 18446744073709551615, 'name': '18446744073709551615', 'type': 'sphere', 'radius': "
        "1},"
        "{'id' : 9223372036854775808, 'type': 'sphere', 'radius': 100000000000000000000},"
        "{'id': '9007199254740993', 'type': 'sphere', 'radius': 0.12345678901234567890123},"
        "{'id': 7.0, 'type': 'sphere', 'radius': 1}, {'id': 0, 'type': 'sphere', 'radius': 1}");
    const uint64_t ids[] = {0, 7, 9007199254740993, (uint64_t)1 << 63, UINT64_MAX};
    for (size_t i = 0; i < COUNT_OF(ids); i++)
        assert_int_equal(collider_at(scene, i).id, ids[i]);
    assert_near(shape_at(scene, 3).radius_top, 1e20f, 0);
    assert_string_equal(rpb_scene_name(scene, UINT64_MAX, 0), "18446744073709551615");
    assert_string_equal(rpb_scene_name(scene, 7, 0), "");
    assert_null(rpb_scene_name(scene, 7, 1));
    rpb_scene_destroy(scene);
}

static void a_bare_model_is_id_1_and_outlives_its_scene_in_a_world(void **state)
{
    (void)state;
    write_text("two.obj", two_parts);
    rpb_scene *scene = read_file("two.obj");
    assert_string_equal(rpb_scene_name(scene, 1, 0), "near");
    assert_string_equal(rpb_scene_name(scene, 1, 1), "far");
    rpb_world *world;
    assert_ok(rpb_world_create(NULL, &world));
    assert_ok(rpb_scene_add_to_world(scene, world));
    assert_status(rpb_scene_add_to_world(scene, world), RPB_ERROR_DUPLICATE);
    rpb_scene_destroy(scene);

    rpb_ray ray = rpb_ray_from((rpb_vec3){0, 0, -5}, (rpb_vec3){0, 0, 1});
    rpb_hit hit;
    assert_true(rpb_cast(world, &ray, NULL, &hit));
    assert_true(hit.id == 1 && hit.part == 1 && hit.distance == 3);
    rpb_world_destroy(world);
}

static void placements_of_a_mesh_share_one_shape(void **state)
{
    (void)state;
    assert_int_equal(mkdir("level", 0700), 0);
    assert_int_equal(mkdir("level/props", 0700), 0);
    write_text("level/props/shared.gltf", shared_mesh);
    write_colliders(
        "level/scene.json",
        "{'id': 8, 'name': 'gate', 'type': 'model', 'file': 'props/shared.gltf', 'layers': 6,"
        " 'position': [0, 1, 0]}, {'id': 9, 'type': 'model', 'file': './props\\\\shared.gltf'}");
    rpb_scene *scene = read_file("level/scene.json");
    assert_int_equal(rpb_scene_count(scene), 4);
    for (size_t i = 0; i < 4; i++) {
        rpb_collider_desc collider = collider_at(scene, i);
        assert_ptr_equal(collider.shape, collider_at(scene, 0).shape);
        assert_int_equal(collider.id, i < 2 ? 8 : 9);
        assert_int_equal(collider.part, i % 2);
        assert_int_equal(collider.layers, i < 2 ? 6 : 1);
        assert_vec3_near(collider.transform.position, i % 2 ? 10 : -10, i < 2, 0, 0);
    }
    assert_string_equal(rpb_scene_name(scene, 8, 0), "left");
    assert_string_equal(rpb_scene_name(scene, 8, 1), "gate");
    rpb_scene_destroy(scene);
}

static void a_collider_scaled_to_nothing_at_the_origin_reaches_the_world(void **state)
{
    (void)state;
    rpb_scene *scene = read_colliders("{'type': 'sphere', 'radius': 1, 'scale': [0, 0, 0]}");
    rpb_world *world;
    assert_ok(rpb_world_create(NULL, &world));
    assert_ok(rpb_scene_add_to_world(scene, world));
    rpb_collider_desc collider = {0};
    assert_ok(rpb_world_get(world, 1, 0, &collider));
    assert_vec3_near(collider.transform.x, 0, 0, 0, 0);
    rpb_ray ray = rpb_ray_from((rpb_vec3){0, 0, 5}, (rpb_vec3){0, 0, -1});
    assert_false(rpb_cast_any(world, &ray, NULL));
    rpb_world_destroy(world);
    rpb_scene_destroy(scene);
}

static void only_unknown_keys_get_warnings(void **state)
{
    (void)state;
    write_text("scene.json",
               "{'version': 1, 'fog': 1, 'ambient': [0, 0, 0], 'lights': [], 'camera': {},"
               " 'colliders': [{'type': 'box', 'size': [1, 1, 1], 'radius': 1, 'material': {}}]}");
    rpb_scene_destroy(read_file("scene.json"));
    assert_string_equal(warnings, "scene.json: unknown key \"fog\" is ignored\n"
                                  "scene.json: collider 1: unknown key \"radius\" is ignored\n");
}

static void marks_and_utf16_change_nothing(void **state)
{
    (void)state;
    const char *text = "\xEF\xBB\xBF{'colliders':\r\n[{'id': 9223372036854775809, 'type': "
                       "'sphere', 'radius': 1}]}";
    for (int form = 0; form < 3; form++) {
        if (form == 2)
            write_text("scene", text);
        else
            write_utf16("scene", text + 3, form & 1, true);
        rpb_scene *scene = read_file("scene");
        assert_int_equal(collider_at(scene, 0).id, 9223372036854775809u);
        rpb_scene_destroy(scene);
    }
}

static void assert_refused(const char *cause)
{
    rpb_scene *scene;
    rpb_error error;
    assert_int_not_equal(rpb_scene_read("bad.json", NULL, &scene, &error), RPB_OK);
    assert_null(scene);
    assert_memory_equal(error.message, "bad.json: ", 10);
    assert_contains(error.message, cause);
}

static void a_bad_collider_is_refused_with_its_place_and_cause(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"7", "a collider must be an object"},
        {"{'radius': 1}", "'type' is missing"},
        {"{'type': 'torus'}", "unknown type 'torus'; the types are box, sphere,"},
        {"{'type': 'sphere'}", "'radius' is missing"},
        {"{'type': 'sphere', 'radius': '1'}", "'radius' must be a number"},
        {"{'type': 'sphere', 'radius': -1}", "'radius' must not be negative"},
        {"{'type': 'sphere', 'radius': 1e39}", "'radius' is too large"},
        {"{'type': 'box', 'size': [1, 1]}", "'size' must be a list of three numbers"},
        {"{'type': 'box', 'size': [1, -1, 1]}", "'size' must not be negative"},
        {"{'type': 'cylinder', 'radius_top': 1, 'height': 1}",
         "a cylinder needs 'radius', or both"},
        {"{'type': 'hull', 'points': [[0, 0, 0], [1, 0, null]]}", "'points'[1] must be a list of"},
        {"{'type': 'mesh', 'vertices': [[0, 0, 0]], 'triangles': [[0, 0, 1]]}",
         "'triangles'[0] has the index 1"},
        {"{'type': 'mesh', 'vertices': [[0, 0, 0]], 'triangles': [0, 0, 0]}",
         "'triangles'[0] must be a list"},
        {"{'type': 'box', 'id': 1}", "duplicate id 1: collider 1 has it too"},
        {"{'type': 'box', 'id': -1}", "'id' must be a whole number"},
        {"{'type': 'box', 'id': 1.5}", "'id' must be a whole number"},
        {"{'type': 'box', 'id': 18446744073709551616}", "'id' must be a whole number"},
        {"{'type': 'box', 'layers': 4294967296}",
         "'layers' must be a whole number from 0 to 4294967295"},
        {"{'type': 'box', 'name': 3}", "'name' must be a string"},
        {"{'type': 'box', 'rotation': [0, 0, 0, 0]}", "'rotation' has no length"},
        {"{'type': 'box', 'rotation': [0, 90, 0]}", "'rotation' must be a list of four numbers"},
        {"{'type': 'model'}", "'file' is missing"},
        {"{'type': 'model', 'file': 'absent.glb'}", "cannot read absent.glb"},
        {"{'type': 'model', 'file': 'broken.obj'}", "broken.obj: line 2: "},
        {"{'type': 'model', 'file': './bad.json'}", "bad.json: the scene file names itself"},
        {"{'type': 'model', 'file': 'other.json'}", "other.json: this is a scene file"},
        {"{'type': 'model', 'file': 'shared.gltf', 'scale': [3e38, 1, 1]}",
         "the transform of part"},
    };
    write_text("broken.obj", "v 0 0 0\nv 1 x 0\nv 0 1 0\nf 1 2 3\n");
    write_text("shared.gltf", shared_mesh);
    write_colliders("other.json", "");
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char text[256];
        snprintf(text, sizeof text, "{'type': 'sphere', 'radius': 1}, %s", cases[i][0]);
        write_colliders("bad.json", text);
        snprintf(text, sizeof text, "collider 2: %s", cases[i][1]);
        assert_refused(text);
    }
}

static void a_bad_document_is_refused_with_its_cause(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"{'version': 2, 'colliders': 'new'}", "version 2"},
        {"{'version': 0, 'colliders': []}", "'version' must be a whole number"},
        {"{'version': 1}", "'colliders' is missing"},
        {"{'colliders': {}}", "'colliders' must be a list"},
        {"{'colliders': [\n\n{'type': }]}", "line 3: not valid JSON"},
        {"{'colliders': [],\n'colliders': []}", "line 2: not valid JSON: duplicate object key"},
        {"{'colliders': [{'id': 2, 'type': 'sphere', 'radius': 1}, {'type': 'sphere', 'radius': "
         "1}]}",
         "collider 2: duplicate id 2 (its place in the list"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        write_text("bad.json", cases[i][0]);
        assert_refused(cases[i][1]);
    }
}

static void the_node_limit_counts_every_placement(void **state)
{
    (void)state;
    write_text("two.obj", two_parts);
    write_colliders("scene.json",
                    "{'type': 'model', 'file': 'two.obj'}, {'type': 'model', 'file': 'two.obj'}");
    rpb_scene *scene;
    assert_status(rpb_scene_read("scene.json", &(rpb_read_options){.max_nodes = 3}, &scene, NULL),
                  RPB_ERROR_LIMIT);
    assert_ok(rpb_scene_read("scene.json", &(rpb_read_options){.max_nodes = 4}, &scene, NULL));
    rpb_scene_destroy(scene);
}

static void any_allocation_may_fail_without_a_leak(void **state)
{
    (void)state;
    rpb_status status = RPB_ERROR_OUT_OF_MEMORY;
    for (size_t failing = 1; status != RPB_OK; failing++) {
        test_allocator counter;
        test_allocator_init(&counter);
        counter.fail_from = failing;
        rpb_scene *scene;
        status = rpb_scene_read(SOURCE_DIR "/examples/courtyard.json",
                                &(rpb_read_options){.allocator = &counter.allocator}, &scene, NULL);
        assert_status(status, counter.calls >= failing ? RPB_ERROR_OUT_OF_MEMORY : RPB_OK);
        rpb_scene_destroy(scene);
        assert_int_equal(counter.live_bytes, 0);
    }
}

static void a_world_that_runs_out_of_memory_gets_no_collider(void **state)
{
    (void)state;
    rpb_scene *scene = read_colliders("{'type': 'sphere', 'radius': 1, 'scale': [0, 0, 0]},"
                                      "{'type': 'sphere', 'radius': 1}");
    rpb_status status = RPB_ERROR_OUT_OF_MEMORY;
    for (size_t failing = 1; status != RPB_OK; failing++) {
        test_allocator counter;
        test_allocator_init(&counter);
        rpb_world *world;
        assert_ok(rpb_world_create(&(rpb_world_options){.allocator = &counter.allocator}, &world));
        counter.fail_from = counter.calls + failing;
        status = rpb_scene_add_to_world(scene, world);
        assert_int_equal(rpb_world_list(world, NULL, 0), status == RPB_OK ? 2 : 0);
        rpb_world_destroy(world);
        assert_int_equal(counter.live_bytes, 0);
    }
    rpb_scene_destroy(scene);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_type_gets_its_fields),
        cmocka_unit_test(scale_comes_first_then_rotation_then_position),
        cmocka_unit_test(ids_keep_all_64_bits),
        cmocka_unit_test(a_bare_model_is_id_1_and_outlives_its_scene_in_a_world),
        cmocka_unit_test(placements_of_a_mesh_share_one_shape),
        cmocka_unit_test(a_collider_scaled_to_nothing_at_the_origin_reaches_the_world),
        cmocka_unit_test(only_unknown_keys_get_warnings),
        cmocka_unit_test(marks_and_utf16_change_nothing),
        cmocka_unit_test(a_bad_collider_is_refused_with_its_place_and_cause),
        cmocka_unit_test(a_bad_document_is_refused_with_its_cause),
        cmocka_unit_test(the_node_limit_counts_every_placement),
        cmocka_unit_test(any_allocation_may_fail_without_a_leak),
        cmocka_unit_test(a_world_that_runs_out_of_memory_gets_no_collider),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
