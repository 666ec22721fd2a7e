// Tests a Decentraland scene's folder: its manifest, and which files its loader will and won't
// read.
#include "io/scene_scratch.h"

#include "rayprobe/dcl_folder.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define TRIANGLE "\1\2\3\4\5\6\7\1\1"

static rpb_error warning;

static void keep_warning(void *context, const char *message)
{
    (void)context;
    snprintf(warning.message, sizeof warning.message, "%s", message);
}

static void write_model(const char *path, const char *node, const char *uri)
{
    char gltf[8192];
    snprintf(gltf, sizeof gltf,
             "{'asset': {'version': '2.0'}, 'nodes': [{'mesh': 0, 'name': '%s'}],"
             "'meshes': [{'primitives': [{'attributes': {'POSITION': 0}}]}],"
             "'accessors': [{'bufferView': 0, 'componentType': 5121, 'type': 'VEC3', 'count': 3}],"
             "'bufferViews': [{'buffer': 0, 'byteLength': 9}],"
             "'buffers': [{'byteLength': 9, 'uri': '%s'}]}",
             node, uri);
    write_text(path, gltf);
}

static int make_scene(void **state)
{
    if (enter_scratch(state)) return 1;
    const char *folders[] = {"empty",   "land",  "in", "in/Models", "in/Models/\xC3\x89t\xC3\xA9",
                             "in/Data", "in-too"};
    for (size_t i = 0; i < COUNT_OF(folders); i++)
        if (mkdir(folders[i], 0700)) return 1;
    write_text("in/Data/Shape One.BIN", TRIANGLE);
    write_text("in-too/outside.bin", TRIANGLE);
    write_model("in-too/outside.gltf", "outside", "outside.bin");
    write_model("in/Models/\xC3\x89t\xC3\xA9/Tree.GLTF", "tree", "../../data/shape%20one.bin");
    return symlink("../in-too", "in/door") || symlink("../in-too/outside.gltf", "in/link.gltf") ||
           symlink("../in-too/outside.bin", "in/link.bin") || symlink("Models", "in/alias") ||
           mkfifo("in/pipe.glb", 0600);
}

// Loads a model of the folder "in". If it loads, its node must have this name.
static rpb_dcl_loading load(const char *path, const char *node)
{
    rpb_dcl_folder *folder;
    assert_ok(rpb_dcl_folder_open("in", &(rpb_read_options){.warn = keep_warning}, &folder, NULL));
    rpb_dcl_scene_options options = {0};
    rpb_dcl_folder_describe(folder, &options);
    warning = (rpb_error){0};
    const rpb_model *model;
    rpb_dcl_loading outcome = options.loader.load(options.loader.context, path, &model);
    if (outcome == RPB_DCL_LOADED) {
        assert_string_equal(model->nodes[0].name, node);
        assert_vec3_near(model->meshes[0].vertices[1], 4, 5, 6, 0);
        assert_string_equal(warning.message, "");
        options.loader.release(options.loader.context, model);
    }
    rpb_dcl_folder_close(folder);
    return outcome;
}

static void an_empty_folder_is_an_empty_scene(void **state)
{
    (void)state;
    rpb_dcl_folder *folder;
    rpb_error error;
    assert_ok(rpb_dcl_folder_open("empty/", NULL, &folder, &error));
    assert_string_equal(error.message, "");
    rpb_dcl_scene_options options = {.base = {1, 1}, .quota = 7};
    rpb_dcl_folder_describe(folder, &options);
    assert_true(options.base.x == 0 && options.base.y == 0 && options.quota == 7);
    assert_true(options.parcel_count == 0 && options.initial_state_size == 0);
    rpb_dcl_folder_close(folder);
}

static void only_a_folder_opens(void **state)
{
    (void)state;
    rpb_dcl_folder *folder;
    rpb_error error;
    assert_status(rpb_dcl_folder_open("gone", NULL, &folder, &error), RPB_ERROR_FILE);
    assert_contains(error.message, "gone: cannot read the folder: No such");
    assert_status(rpb_dcl_folder_open("in-too/outside.bin", NULL, &folder, &error), RPB_ERROR_FILE);
    assert_contains(error.message, "not a folder");
    assert_status(rpb_dcl_folder_open("", NULL, &folder, &error), RPB_ERROR_FILE);
    assert_status(rpb_dcl_folder_open(NULL, NULL, &folder, &error), RPB_ERROR_NULL);
    assert_null(folder);
}

static void land_and_state_are_read_whenever_memory_allows(void **state)
{
    (void)state;
    write_text("land/scene.json", "{'scene': {'parcels': ['74,-2', ' 75, -2'], 'base': '75,-2'}}");
    write_text("land/main.crdt", "saved");
    rpb_dcl_folder *folder = NULL;
    test_allocator counter;
    rpb_read_options reading = {.allocator = &counter.allocator};
    for (size_t call = 1; !folder; call++) {
        test_allocator_init(&counter);
        counter.fail_from = call;
        rpb_status status = rpb_dcl_folder_open("land", &reading, &folder, NULL);
        assert_status(status, folder ? RPB_OK : RPB_ERROR_OUT_OF_MEMORY);
        assert_true(folder || counter.live_bytes == 0);
    }
    rpb_dcl_scene_options options = {0};
    rpb_dcl_folder_describe(folder, &options);
    assert_true(options.base.x == 75 && options.base.y == -2 && options.parcel_count == 2);
    assert_true(options.parcels[0].x == 74 && options.parcels[1].x == 75);
    assert_int_equal(options.initial_state_size, 5);
    assert_memory_equal(options.initial_state, "saved", 5);
    rpb_dcl_folder_close(folder);
    assert_int_equal(counter.live_bytes, 0);
}

static void a_broken_manifest_is_refused(void **state)
{
    (void)state;
    const char *cases[][2] = {
        {"{\n'scene'", "line 2: not valid JSON"},
        {"[]", "JSON object"},
        {"{'scene': 1}", "'scene' must"},
        {"{'scene': {'parcels': '0,0'}}", "must be a list"},
        {"{'scene': {'parcels': ['0,0', '1']}}", "each of 'scene.parcels'"},
        {"{'scene': {'base': '1,2,3'}}", "'scene.base' must"},
        {"{'scene': {'base': '3000000000,0'}}", "'scene.base' must"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        write_text("land/scene.json", cases[i][0]);
        rpb_dcl_folder *folder;
        rpb_error error;
        assert_status(rpb_dcl_folder_open("land", NULL, &folder, &error), RPB_ERROR_FORMAT);
        assert_contains(error.message, "land/scene.json: ");
        assert_contains(error.message, cases[i][1]);
    }
}

static void models_and_buffers_match_in_any_case(void **state)
{
    (void)state;
    assert_int_equal(load("models/\xC3\xA9t\xC3\xA9/tree.gltf", "tree"), RPB_DCL_LOADED);
    assert_int_equal(load("alias/\xC3\xA9t\xC3\xA9/tree.gltf", "tree"), RPB_DCL_LOADED);
}

static void folders_that_differ_in_case_are_one_and_lower_case_wins(void **state)
{
    (void)state;
    if (mkdir("in/models", 0700) != 0) skip(); // This file system ignores case itself.
    write_model("in/Models/twin.gltf", "first", "../DATA/shape one.bin");
    write_model("in/models/twin.gltf", "last", "../DATA/shape one.bin");
    write_model("in/models/Twin.gltf", "middle", "../DATA/shape one.bin");
    assert_int_equal(load("models/twin.gltf", "last"), RPB_DCL_LOADED);
    assert_int_equal(load("models/\xC3\xA9t\xC3\xA9/tree.gltf", "tree"), RPB_DCL_LOADED);
}

static void links_that_loop_end_the_search(void **state)
{
    (void)state;
    if (symlink(".", "in/o") != 0 || symlink(".", "in/O") != 0) skip();
    char path[256];
    for (size_t i = 0; i < 200; i++)
        path[i] = i % 2 ? '/' : 'o';
    memcpy(path + 200, "gone.glb", sizeof "gone.glb");
    assert_int_equal(load(path, NULL), RPB_DCL_NOT_FOUND);
}

static void no_path_leaves_the_folder(void **state)
{
    (void)state;
    char here[2048];
    assert_non_null(getcwd(here, sizeof here));
    strncat(here, "/in-too/outside", sizeof here - strlen(here) - 1);
    const char *stems[] = {"../in-too/outside", "data/../../in-too/outside", "door/outside", "link",
                           here};
    for (size_t i = 0; i < COUNT_OF(stems); i++) {
        char path[4096];
        snprintf(path, sizeof path, "%s.gltf", stems[i]);
        assert_int_equal(load(path, NULL), RPB_DCL_NOT_FOUND);
        assert_contains(warning.message, "outside the scene");

        snprintf(path, sizeof path, "%s.bin", stems[i]);
        write_model("in/a.gltf", "a", path);
        assert_int_equal(load("a.gltf", NULL), RPB_DCL_FAILED);
        assert_contains(warning.message, "outside the scene");
    }
    assert_int_equal(load("..\\in-too\\outside.gltf", NULL), RPB_DCL_NOT_FOUND);
    assert_contains(warning.message, "outside the scene");
}

static void a_model_that_fails_says_why(void **state)
{
    (void)state;
    assert_int_equal(load("models/gone.glb", NULL), RPB_DCL_NOT_FOUND);
    assert_contains(warning.message, "no file 'models/gone.glb'");
    assert_int_equal(load("pipe.glb", NULL), RPB_DCL_NOT_FOUND);
    assert_contains(warning.message, "not an ordinary file");
    assert_int_equal(load("", NULL), RPB_DCL_NOT_FOUND);

    write_text("in/a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    assert_int_equal(load("a.obj", NULL), RPB_DCL_FAILED);
    assert_contains(warning.message, "in/a.obj: not a glTF or GLB model");
    write_model("in/a.gltf", "a", "gone.bin");
    assert_int_equal(load("a.gltf", NULL), RPB_DCL_FAILED);
    assert_contains(warning.message, "in/a.gltf: buffer 0: the scene has no file 'gone.bin'");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_empty_folder_is_an_empty_scene),
        cmocka_unit_test(only_a_folder_opens),
        cmocka_unit_test(land_and_state_are_read_whenever_memory_allows),
        cmocka_unit_test(a_broken_manifest_is_refused),
        cmocka_unit_test(models_and_buffers_match_in_any_case),
        cmocka_unit_test(folders_that_differ_in_case_are_one_and_lower_case_wins),
        cmocka_unit_test(links_that_loop_end_the_search),
        cmocka_unit_test(no_path_leaves_the_folder),
        cmocka_unit_test(a_model_that_fails_says_why),
    };
    return cmocka_run_group_tests(tests, make_scene, leave_scratch);
}
