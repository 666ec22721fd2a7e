// Any allocation may fail on the way from a file to a world, and jansson stays within max_bytes.
#include "io/scene_scratch.h"
#include "rayprobe/scene.h"

#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define FIXTURES SOURCE_DIR "/tests/io/data/"

// Fails one call only, so that a failure which is ignored cannot hide behind the next.
static void *allocate_failing_once(void *context, size_t size, size_t alignment)
{
    test_allocator *counter = context;
    void *block = counter->allocator.allocate(context, size, alignment);
    if (!block) counter->fail_from = 0;
    return block;
}

// Gives the world's count of colliders, which is 0 after a failure.
static rpb_status load(const char *path, const rpb_allocator *allocator, size_t *colliders)
{
    rpb_world *world = NULL;
    rpb_scene *scene;
    rpb_error error;
    rpb_status status =
        rpb_scene_read(path, &(rpb_read_options){.allocator = allocator}, &scene, &error);
    if (status == RPB_ERROR_OUT_OF_MEMORY) assert_contains(error.message, "out of memory");
    if (status == RPB_OK)
        status = rpb_world_create(&(rpb_world_options){.allocator = allocator}, &world);
    if (status == RPB_OK) status = rpb_scene_add_to_world(scene, world);
    *colliders = world ? rpb_world_list(world, NULL, 0) : 0;
    rpb_scene_destroy(scene);
    rpb_world_destroy(world);
    return status;
}

// Returns how many allocations it failed, each alone and then with all that follow it.
static size_t fail_each_allocation(const char *path)
{
    test_allocator counter;
    test_allocator_init(&counter);
    size_t expected, colliders;
    rpb_status status = load(path, &counter.allocator, &expected);
    if (status == RPB_ERROR_UNSUPPORTED) return 0; // A decoder was left out of the build.
    assert_ok(status);
    size_t calls = counter.calls;
    for (size_t i = 0; i < 2 * calls; i++) {
        test_allocator_init(&counter);
        counter.fail_from = 1 + i / 2;
        rpb_allocator allocator = counter.allocator;
        if (i % 2) allocator.allocate = allocate_failing_once;
        status = load(path, &allocator, &colliders);
        // A world does without the memory that would only have improved its tree.
        if (status != RPB_OK) assert_status(status, RPB_ERROR_OUT_OF_MEMORY);
        assert_int_equal(colliders, status == RPB_OK ? expected : 0);
        assert_int_equal(counter.live_bytes, 0);
    }
    return calls;
}

static void any_allocation_from_a_file_to_a_world_may_fail(void **state)
{
    (void)state;
    write_utf16("a.obj", "v 0 0 0\nv 2 1 0\nv 4 0 0\nv 2 3 0\nf 1 2 3 4\no b\nf 1 2 3\n", false,
                true);
    write_text("a.stl",
               "solid a\nfacet\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 1 0\nendfacet\nendsolid");
    write_bytes("b.stl", (const uint8_t[134]){[80] = 1}, 134);
    write_text("a.ply", "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float "
                        "y\nproperty float z\nelement face 1\nproperty list uchar int "
                        "vertex_indices\nend_header\n0 0 0\n1 0 0\n0 1 0\n3 0 1 2\n");
    write_text("a.json",
               "{'colliders': [{'type': 'model', 'file': 'a.obj', 'name': 'caf\xE9'}, {'type': "
               "'model', 'file': 'a.obj', 'id': 18446744073709551615}, {'type': 'model', 'file': "
               "'a.ply'}, {'type': 'mesh', 'vertices': [[0, 0, 0]], 'triangles': [[0, 0, 0]]}]}");
    const char *paths[] = {"a.obj",
                           "a.stl",
                           "b.stl",
                           "a.ply",
                           "a.json",
                           SOURCE_DIR "/examples/courtyard.json",
                           SOURCE_DIR "/tests/fuzz/inputs/scene/skinned.gltf",
                           SOURCE_DIR "/tests/fuzz/inputs/scene/far.json",
                           FIXTURES "sparse.glb",
                           FIXTURES "instanced.glb",
                           FIXTURES "draco.glb",
                           FIXTURES "meshopt.glb",
                           FIXTURES "meshopt_filtered.gltf"};
    size_t failed = 0;
    for (size_t i = 0; i < COUNT_OF(paths); i++)
        failed += fail_each_allocation(paths[i]);
    print_message("%zu allocations failed\n", failed);
}

// jansson's blocks, sized as the GNU C library sizes them.
static size_t jansson_bytes, jansson_peak;

static void *measured_malloc(size_t size)
{
    size_t *block = malloc(size + 2 * sizeof *block);
    assert_non_null(block);
    *block = size < 24 ? 32 : (size + 23) / 16 * 16;
    jansson_bytes += *block;
    if (jansson_bytes > jansson_peak) jansson_peak = jansson_bytes;
    return block + 2;
}

static void measured_free(void *data)
{
    if (!data) return;
    size_t *block = (size_t *)data - 2;
    jansson_bytes -= *block;
    free(block);
}

static void jansson_never_takes_more_than_is_counted(void **state)
{
    (void)state;
    // Each is a start, an item around its number, and an end. 4,097 items is just past a doubling.
    static const char *const shapes[][4] = {
        {"[", "", ",", "0]"},     {"[", "[", "],", "0]"},          {"[", "{\"", "\":0},", "0]"},
        {"[", "\"", "\",", "0]"}, {"{", "\"", "\":0,", "\"\":0}"}, {"{", "\"", "\":{},", "\"\":0}"},
        {"\"", "", "aaaa", "\""}, {"0.", "", "1111", ""}};
    json_set_alloc_funcs(measured_malloc, measured_free);
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        FILE *file = fopen("a.gltf", "wb");
        assert_non_null(file);
        fprintf(file, "{\"asset\":{\"version\":\"2.0\"},\"extras\":%s", shapes[i][0]);
        for (int n = 1000; n < 1000 + 4097; n++)
            fprintf(file, "%s%d%s", shapes[i][1], n, shapes[i][2]);
        fprintf(file, "%s}", shapes[i][3]);
        uint64_t size = (uint64_t)ftell(file);
        assert_int_equal(fclose(file), 0);

        rpb_model *model;
        jansson_peak = 0;
        assert_ok(rpb_model_read("a.gltf", NULL, &model, NULL));
        rpb_model_destroy(model);
        assert_int_equal(jansson_bytes, 0);
        rpb_read_options less = {.max_bytes = size + jansson_peak - 1};
        assert_status(rpb_model_read("a.gltf", &less, &model, NULL), RPB_ERROR_LIMIT);
    }
    json_set_alloc_funcs(malloc, free);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_allocation_from_a_file_to_a_world_may_fail),
        cmocka_unit_test(jansson_never_takes_more_than_is_counted),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
