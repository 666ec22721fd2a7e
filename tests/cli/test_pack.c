// rayprobe pack: the floats in its files, and its refusals.
#include "cli/program.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

typedef struct slots {
    float at[64][4]; // The first ones.
    size_t count;
} slots;

static slots read_slots(const char *path)
{
    slots read = {0};
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    for (uint8_t bytes[16]; fread(bytes, sizeof bytes, 1, file) == 1; read.count++) {
        for (size_t i = 0; i < 4 && read.count < 64; i++) {
            uint32_t bits = 0;
            for (size_t k = 0; k < 4; k++)
                bits |= (uint32_t)bytes[4 * i + k] << 8 * k;
            memcpy(&read.at[read.count][i], &bits, sizeof bits);
        }
    }
    fclose(file);
    return read;
}

#define assert_slot(slot, ...) assert_memory_equal(slot, ((float[]){__VA_ARGS__}), sizeof(float[4]))

static void records_keep_the_files_order_and_materials(void **state)
{
    (void)state;
    write_text("scene.json",
               "{'colliders': [{'id': 9, 'type': 'sphere', 'radius': 1, 'material':"
               " {'kind': 'pbr', 'albedo': [1, 0.5, 0], 'specular': 0.25}},"
               " {'id': 2, 'type': 'box', 'size': [2, 2, 2], 'position': [5, 0, 0]}]}");
    assert_text(run_quietly("pack scene.json -o scene.f32", NULL), "");
    slots scene = read_slots("scene.f32");
    size_t first = (size_t)scene.at[0][2];
    assert_int_equal(scene.count, first + 16);
    size_t sphere = scene.at[first][3] == 0 ? first : first + 8, box = 2 * first + 8 - sphere;
    assert_true(scene.at[sphere + 2][3] == 0 && scene.at[box + 2][3] == 1);
    assert_true(scene.at[sphere + 1][3] == 2);
    assert_slot(scene.at[sphere + 5], 1, 0.5f, 0, 0.25f);
    assert_slot(scene.at[box], 4, -1, -1, 1);
}

static void the_frame_has_the_camera_options_and_the_lights(void **state)
{
    (void)state;
    write_text("scene.json", "{'colliders': [], 'ambient': [0.5, 0.25, 0],"
                             " 'lights': [{'type': 'point', 'position': [1, 2, 3]}]}");
    run_quietly("pack scene.json -o scene.f32 --frame frame.f32 --eye 0,0,4 --target 0,0,0"
                " --fov 90 --size 200x100 --samples 5 --bounces 2",
                NULL);
    slots scene = read_slots("scene.f32"), frame = read_slots("frame.f32");
    assert_int_equal(scene.count, 2);
    assert_slot(scene.at[0], 0, 0, 1, 0);
    assert_int_equal(frame.count, 12);
    assert_slot(frame.at[0], 0, 0, 4, 1);
    assert_slot(frame.at[4], 0.5f, 0.25f, 0, 1);
    assert_slot(frame.at[5], 0, 0, 4, 2);
    assert_true(frame.at[1][3] == 2 && frame.at[6][2] == 3);
    assert_slot(frame.at[8], 1, 2, 3, 1);
}

static void a_finer_tolerance_gives_more_triangles(void **state)
{
    (void)state;
    write_text("scene.json", "{'colliders': [{'type': 'cone', 'radius': 1, 'height': 1}]}");
    run_quietly("pack scene.json -o coarse.f32 --tolerance 0.1", NULL);
    run_quietly("pack scene.json -o fine.f32 --tolerance 0.001", NULL);
    assert_true(read_slots("fine.f32").at[0][1] > 2 * read_slots("coarse.f32").at[0][1]);
    assert_int_equal(run("pack scene.json -o fine.f32 --tolerance 0", NULL).status, 2);
}

static void a_scene_beyond_floats_is_refused_with_no_file(void **state)
{
    (void)state;
    write_text("scene.json",
               "{'colliders': [{'type': 'sphere', 'radius': 3e38, 'position': [3e38, 0, 0]}]}");
    outcome result = run("pack scene.json -o huge.f32", NULL);
    assert_int_equal(result.status, 1);
    assert_contains(result.err, "scene.json: cannot pack: ");
    assert_int_equal(access("huge.f32", F_OK), -1);
}

// Writes a scene of these colliders, `copies` times over, each copy in a place of its own.
static void write_copies(const char *const *colliders, size_t count, size_t copies)
{
    FILE *file = fopen("scene.json", "w");
    assert_non_null(file);
    fputs("{\"colliders\": [", file);
    for (size_t i = 0; i < count * copies; i++)
        fprintf(file, "%s{%s, \"position\": [%zu, 0, 0]}", i ? ", " : "", colliders[i % count], i);
    fputs("]}", file);
    assert_int_equal(fclose(file), 0);
}

static void instancing_stores_each_shape_of_a_file_once(void **state)
{
    (void)state;
    write_text("one.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    const char *const colliders[] = {"\"type\": \"model\", \"file\": \"one.obj\"",
                                     "\"type\": \"wedge\", \"size\": [1, 2, 3]",
                                     "\"type\": \"mesh\", \"vertices\": [[0, 0, 0], [2, 0, 0], [0, "
                                     "2, 0]], \"triangles\": [[0, 1, 2]]",
                                     "\"type\": \"mesh\", \"vertices\": [[0, 0, 0], [2, 2, 0], [0, "
                                     "2, 0]], \"triangles\": [[0, 1, 2]]",
                                     "\"type\": \"capsule\", \"radius\": 1, \"height\": 2"};
    write_copies(colliders, COUNT_OF(colliders), 100);
    run_quietly("pack scene.json -o scene.f32 --instanced", NULL);
    // Each subtree's records are rounded up to a multiple of four.
    assert_near(read_slots("scene.f32").at[0][1], 500 + 4 + 8 + 4 + 4, 0);
}

static void a_refusal_for_size_names_the_option(void **state)
{
    (void)state;
    const char *const capsule = "\"type\": \"capsule\", \"radius\": 1, \"height\": 2";
    write_copies(&capsule, 1, 5000);
    outcome result = run("pack scene.json -o many.f32", NULL);
    assert_int_equal(result.status, 1);
    assert_contains(result.err, "try --instanced, which");
    run_quietly("pack scene.json -o many.f32 --instanced", NULL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(records_keep_the_files_order_and_materials),
        cmocka_unit_test(the_frame_has_the_camera_options_and_the_lights),
        cmocka_unit_test(a_finer_tolerance_gives_more_triangles),
        cmocka_unit_test(a_scene_beyond_floats_is_refused_with_no_file),
        cmocka_unit_test(instancing_stores_each_shape_of_a_file_once),
        cmocka_unit_test(a_refusal_for_size_names_the_option),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
