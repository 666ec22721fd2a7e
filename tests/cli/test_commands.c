// The commands, their options, their output and their exit statuses.
#include "cli/program.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// Down the Z axis from z = 5: a ball on layer 2, and then the back of a triangle.
static void write_scene(void)
{
    write_text("scene.json",
               "{'colliders': [{'name': 'ball', 'type': 'sphere', 'radius': 0.5, 'layers': 2},"
               " {'type': 'mesh', 'vertices': [[-1,-2,-3], [-1,2,-3], [3,-2,-3]], 'triangles': "
               "[[0,1,2]]}]}");
}

#define AIM "cast scene.json --from 0,0,5 --dir 0,0,-2 "
#define BALL                                                                                       \
    "{'id': 1, 'part': 0, 'distance': 4.5, 'position': [0, 0, 0.5], 'normal': [0, 0, 1], 'name': " \
    "'ball'}"
#define WALL                                                                                       \
    "{'id': 2, 'part': 0, 'distance': 8, 'position': [0, 0, -3], 'normal': [0, 0, 1], "            \
    "'triangle': 0, 'barycentrics': [0.5, 0.25], 'side': 'back'}"

static void each_query_and_filter_gives_its_line(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {AIM, "{'hits': [" BALL "]}\n"},
        {AIM "--query all", "{'hits': [" BALL ", " WALL "]}\n"},
        {AIM "--query=any", "{'blocked': true}\n"},
        {AIM "--query any --mask 0", "{'blocked': false}\n"},
        {AIM "--mask 0x1", "{'hits': [" WALL "]}\n"},
        {AIM "--ignore 1", "{'hits': [" WALL "]}\n"},
        {AIM "--ignore 7,2 --ignore 1", "{'hits': []}\n"},
        {AIM "--min-distance 6", "{'hits': [" WALL "]}\n"},
        {AIM "--max-distance 4.5 --query all", "{'hits': [" BALL "]}\n"},
        {AIM "--cull-back-faces --query all", "{'hits': [" BALL "]}\n"},
        {"cast --to 0,0,-1 --from 0,0,5 --query all -- scene.json", "{'hits': [" BALL "]}\n"},
    };
    write_scene();
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_text(run_quietly(cases[i][0], NULL), cases[i][1]);
}

static void the_inside_rule_is_chosen_and_flagged(void **state)
{
    (void)state;
    write_scene();
    assert_contains(run_quietly(AIM "--min-distance 5 --inside skip", NULL), WALL);
    const char *out = run_quietly(AIM "--min-distance 5 --inside start", NULL);
    assert_contains(out, "'distance': 5,");
    assert_contains(out, "'inside': true}");
    out = run_quietly(AIM "--min-distance 5 --inside exit", NULL);
    assert_contains(out, "'distance': 5.5,");
    assert_contains(out, "'exit': true}");
}

static void a_rays_own_fields_override_the_options(void **state)
{
    (void)state;
    write_scene();
    const char *rays = "{'origin': [0,0,5], 'direction': [0,0,-1]}\n"
                       "{'origin': [0,0,5], 'direction': [0,0,-1], 'mask': 2}\n"
                       "{'origin': [0,0,5], 'direction': [0,0,-1], 'max_distance': 9}\n"
                       "{'origin': [0,0,5], 'direction': [0,0,-1], 'mask': 3, 'min_distance': 6}\n"
                       "{'origin': [0,0,5], 'direction': [0,0,-1], 'mask': 3, 'ignore_id': 1}\n";
    assert_text(run_quietly("cast scene.json - --mask 1 --max-distance 7", rays),
                "{'hits': []}\n{'hits': [" BALL "]}\n{'hits': [" WALL
                "]}\n{'hits': []}\n{'hits': []}\n");
}

static void mistakes_get_their_status_and_cause(void **state)
{
    (void)state;
    static const struct {
        const char *arguments;
        int status;
        const char *cause;
    } cases[] = {
        {"", 2, "Commands:"},
        {"shoot", 2, "there is no command"},
        {"info", 2, "info needs SCENE"},
        {"info a b", 2, "one argument too many"},
        {"info scene.json --json=1", 2, "--json takes no value"},
        {"cast scene.json", 2, "cast needs a file of rays"},
        {"cast scene.json --from 0,0,0", 2, "--from with --dir or --to"},
        {AIM "-", 2, "not both"},
        {AIM "--to 1,1,1", 2, "not both"},
        {AIM "--fast", 2, "cast has no option"},
        {AIM "--query", 2, "--query needs a value"},
        {AIM "--query first", 2, "--query must be closest|any|all"},
        {AIM "--threads 0", 2, "--threads must be"},
        {AIM "--mask 4294967296", 2, "--mask must be"},
        {AIM "--from 1,2", 2, "--from must be three numbers"},
        {AIM "--from 1,2,3,4", 2, "--from must be three numbers"},
        {AIM "--min-distance 2 --max-distance 1", 2, "is more than"},
        {AIM "--dir 0,0,0", 1, "the direction has no length"},
        {AIM "--from nan,0,0", 1, "the origin is NaN"},
        {"cast absent.glb -", 1, "absent.glb: cannot read"},
        {"cast scene.json absent.csv", 1, "absent.csv: cannot read"},
        {"cast scene.json .", 1, ".: cannot read"},
    };
    write_scene();
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        outcome result = run(cases[i].arguments, NULL);
        assert_contains(result.err, cases[i].cause);
        assert_int_equal(result.status, cases[i].status);
        assert_string_equal(result.out, "");
    }
    setenv("RAYPROBE_ISA", "mmx", 1);
    outcome result = run(AIM, NULL);
    unsetenv("RAYPROBE_ISA");
    assert_int_equal(result.status, 2);
    assert_contains(result.err, "RAYPROBE_ISA must be");
}

static void every_command_has_help_with_an_example(void **state)
{
    (void)state;
    assert_contains(run_quietly("--help", NULL), "Example:\n  rayprobe cast ");
    assert_contains(run_quietly("cast --help", NULL), "Examples:\n  rayprobe cast ");
    assert_contains(run_quietly("help info", NULL), "Examples:\n  rayprobe info ");
}

// Whether the program refuses a model for want of the decoder that one of its extensions needs.
static bool lacks_decoder(const char *extension)
{
    char model[1024];
    snprintf(model, sizeof model,
             "{'asset': {'version': '2.0'}, 'extensionsRequired': ['%s'], 'nodes': [{'mesh': 0}],"
             " 'meshes': [{'primitives': [{'attributes': {'POSITION': %d},"
             "                             'extensions': {'%s': {}}}]}],"
             " 'accessors': [{'componentType': 5126, 'count': 3, 'type': 'VEC3', 'bufferView': 0},"
             "               {'componentType': 5126, 'count': 3, 'type': 'VEC3'}],"
             " 'bufferViews': [{'buffer': 0, 'byteLength': 36, 'extensions': {'%s': {}}}],"
             " 'buffers': [{'byteLength': 36}]}",
             extension, strstr(extension, "draco") != NULL, extension, extension);
    write_text("packed.gltf", model);
    return strstr(run("info packed.gltf", NULL).err, "built without it") != NULL;
}

static void version_names_the_kernel_and_the_optional_readers(void **state)
{
    (void)state;
    char expected[256];
    snprintf(expected, sizeof expected,
             "rayprobe %d.%d.%d\nkernel: scalar\nDraco reader: %s\nmeshopt reader: %s\n",
             RPB_VERSION_MAJOR, RPB_VERSION_MINOR, RPB_VERSION_PATCH,
             lacks_decoder("KHR_draco_mesh_compression") ? "no" : "yes",
             lacks_decoder("EXT_meshopt_compression") ? "no" : "yes");
    setenv("RAYPROBE_ISA", "scalar", 1);
    const char *version = run_quietly("--version", NULL);
    unsetenv("RAYPROBE_ISA");
    assert_string_equal(version, expected);
}

static void names_stay_text(void **state)
{
    (void)state;
    write_text(
        "scene.json",
        "{'colliders': [{'name': 'a\\'\\\\\\n\\u001b[2J\\u009b\\u202e\\u00e9\\u007f\\u200f\\u061c',"
        " 'type': 'sphere', 'radius': 1, '\\u001b': 0}]}");
    const char *const commands[] = {AIM, "info scene.json --json", "info scene.json"};
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        outcome result = run(commands[i], NULL);
        assert_contains(result.out, "\\u000a\\u001b[2J\\u009b\\u202e\xC3\xA9\\u007f\\u200f\\u061c");
        assert_contains(result.out, i < 2 ? "'a\\'\\\\\\u000a" : "a'\\\\u000a");
        assert_contains(result.err, "unknown key");
        assert_null(strchr(result.err, '\033'));
    }
    assert_contains(run("cast scene.json -", "\033[2J\xFF\n").err, "\\u001b[2J\\ufffd");
}

static void info_counts_each_placement_and_skips_unused_vertices(void **state)
{
    (void)state;
    write_text("one.obj", "o tile\nv 0 0 0\nv 1 0 0\nv 0 1 0\nv 50 50 50\nf 1 2 3\n");
    write_text("scene.json",
               "{'colliders': [{'type': 'model', 'file': 'one.obj'},"
               " {'type': 'model', 'file': 'one.obj', 'scale': [-2, 1, 1], 'layers': 4}]}");
    assert_text(run_quietly("info scene.json --json", NULL),
                "{'colliders': 2, 'triangles': 2, 'bounds': {'min': [-2, 0, 0], 'max': [1, 1, 0]}, "
                "'parts': ["
                "{'id': 1, 'part': 0, 'name': 'tile', 'type': 'mesh', 'layers': 1, 'triangles': 1,"
                " 'bounds': {'min': [0, 0, 0], 'max': [1, 1, 0]}}, "
                "{'id': 2, 'part': 0, 'name': 'tile', 'type': 'mesh', 'layers': 4, 'triangles': 1,"
                " 'bounds': {'min': [-2, 0, 0], 'max': [0, 1, 0]}}]}\n");
    assert_text(run_quietly("info one.obj", NULL), "colliders  1\n"
                                                   "triangles  1\n"
                                                   "bounds     0, 0, 0 to 1, 1, 0\n\n"
                                                   "id  part  type  layers  triangles  name\n"
                                                   "1   0     mesh  1       1          tile\n");
    write_text("scene.json", "{'colliders': []}");
    assert_text(run_quietly("info scene.json --json", NULL),
                "{'colliders': 0, 'triangles': 0, 'bounds': null, 'parts': []}\n");
}

static void bounds_are_tight_around_turned_shapes(void **state)
{
    (void)state;
    // Each is stretched to twice its height, then turned 45 degrees about Z.
    const double half = sqrt(0.5);
    const struct {
        const char *fields;
        double least_x, most_x;
    } cases[] = {
        {"'type': 'box', 'size': [2, 2, 2]", -3 * half, 3 * half},
        {"'type': 'sphere', 'radius': 1", -sqrt(2.5), sqrt(2.5)},
        {"'type': 'capsule', 'radius': 1, 'height': 2", -sqrt(2.5) - 2 * half,
         sqrt(2.5) + 2 * half},
        {"'type': 'cylinder', 'radius_top': 1, 'radius_bottom': 3, 'height': 2", -3 * half,
         5 * half},
        {"'type': 'cone', 'radius': 1, 'height': 2", -2 * half, 3 * half},
        {"'type': 'hull', 'points': [[1,1,0], [0,0,0], [0,0,1], [2,2,2], [1,0,0]]", -2 * half,
         half},
        {"'type': 'mesh', 'vertices': [[0,0,0], [2,1,0], [4,2,1]], 'triangles': [[0,1,2]]", 0, 0},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char scene[256];
        snprintf(
            scene, sizeof scene,
            "{'colliders': [{%s, 'scale': [1, 2, 1], 'rotation': [0, 0, 0.38268343, 0.92387953]}]}",
            cases[i].fields);
        write_text("scene.json", scene);
        const char *out = run_quietly("info scene.json --json", NULL);
        json_t *info = take_json_line(&out), *bounds = json_object_get(info, "bounds");
        assert_near(vec3_from_json(json_object_get(bounds, "min")).x, cases[i].least_x, 1e-6);
        assert_near(vec3_from_json(json_object_get(bounds, "max")).x, cases[i].most_x, 1e-6);
        json_decref(info);
    }
}

static void the_demo_hits_what_its_rays_are_aimed_at(void **state)
{
    (void)state;
    static const char *const names[] = {"mirror ball", "player",  "mirror ball",
                                        "left_pier",   "pyramid", NULL};
    assert_int_equal(symlink(SOURCE_DIR "/examples", "examples"), 0);
    const char *out = run_quietly("cast examples/courtyard.json examples/rays.jsonl", NULL);
    assert_int_equal(count_lines(out), COUNT_OF(names));
    for (size_t i = 0; names[i]; i++) {
        json_t *answer = take_json_line(&out);
        const char *name = "";
        json_unpack(answer, "{s[{ss}]}", "hits", "name", &name);
        assert_string_equal(name, names[i]);
        json_decref(answer);
    }
    assert_text(out, "{'hits': []}\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_query_and_filter_gives_its_line),
        cmocka_unit_test(the_inside_rule_is_chosen_and_flagged),
        cmocka_unit_test(a_rays_own_fields_override_the_options),
        cmocka_unit_test(mistakes_get_their_status_and_cause),
        cmocka_unit_test(every_command_has_help_with_an_example),
        cmocka_unit_test(version_names_the_kernel_and_the_optional_readers),
        cmocka_unit_test(names_stay_text),
        cmocka_unit_test(info_counts_each_placement_and_skips_unused_vertices),
        cmocka_unit_test(bounds_are_tight_around_turned_shapes),
        cmocka_unit_test(the_demo_hits_what_its_rays_are_aimed_at),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
