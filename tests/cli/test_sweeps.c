// rayprobe cast with shapes to sweep and with --query through, and the wedges of scene files.
#include "cli/program.h"

#include <stdio.h>

// Two floors, whose tops are at y = 0 and y = -4.
static void write_scene(void)
{
    write_text("scene.json",
               "{'colliders': [{'type': 'box', 'size': [20, 2, 20], 'position': [0, -1, 0]},"
               " {'type': 'box', 'size': [20, 2, 20], 'position': [0, -5, 0]}]}");
}

#define DOWN "{'origin': [0,5,0], 'direction': [0,-1,0]"
#define SUNK "{'origin': [0,0.25,0], 'direction': [0,-1,0]"
#define SHAPE(fields) ", 'shape': {" fields "}}\n"
#define BALL SHAPE("'type': 'sphere', 'radius': 0.5")
#define CAST "cast scene.json - "
#define CUBE "--shape {\"type\":\"box\",\"size\":[4,4,4]} "

static void each_sweep_gives_its_line(void **state)
{
    (void)state;
    static const char *const cases[][3] = {
        {CAST, DOWN BALL, "'distance': 4.5, 'position': [0, 0, 0], 'normal': [0, 1, 0]}]}\n"},
        {CAST, DOWN SHAPE("'type': 'sphere', 'radius': 1, 'scale': [2,2,2], 'position': [0,1,0]"),
         "'distance': 4,"},
        {CAST, DOWN SHAPE("'type': 'capsule', 'radius': 1, 'height': 4, 'rotation': [0,0,1,1]"),
         "'distance': 4,"},
        {CAST, DOWN SHAPE("'type': 'wedge', 'size': [2,3,2]"), "'distance': 3.5,"},
        {CAST "--query all", DOWN BALL, "}, {'id': 2, 'part': 0, 'distance': 8.5,"},
        {CAST "--query any --max-distance 4.75", DOWN BALL DOWN "}\n",
         "{'blocked': true}\n{'blocked': false}\n"},
        {CAST, SUNK BALL, "'normal': [0, 1, 0], 'overlap': true, 'depth': 0.25}"},
        {CAST "--skip-overlaps", SUNK BALL, "{'id': 2, 'part': 0, 'distance': 3.75,"},
        {CAST CUBE, DOWN BALL, "'distance': 4.5,"},
        {CAST CUBE, DOWN ", 'shape': null}\n", "'distance': 3,"},
        {CAST CUBE, "0,5,0,0,-1,0\n", "'distance': 3,"},
        {"cast scene.json --from 0,5,0 --dir 0,-1,0 " CUBE, NULL, "'distance': 3,"},
        {CAST "--query through", DOWN "}\n",
         "'distance': 7, 'position': [0, -2, 0], 'normal': [0, -1, 0], 'exit': true}, {'id': 2,"},
    };
    write_scene();
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_contains(run_quietly(cases[i][0], cases[i][1]), cases[i][2]);
}

static void a_bad_shape_stops_the_run_at_its_line(void **state)
{
    (void)state;
    static const char *const cases[][3] = {
        {CAST, SHAPE("'type': 'mesh', 'vertices': [], 'triangles': []"), "a mesh cannot be swept"},
        {CAST, SHAPE("'type': 'model', 'file': 'a.glb'"), "a model cannot be swept"},
        {CAST, SHAPE("'type': 'hull', 'points': [[0,0,0]]"), "no volume"},
        {CAST, SHAPE("'type': 'sphere', 'radius': -1"), "'radius' must not be negative"},
        {CAST, SHAPE("'type': 'torus'"), "unknown type"},
        {CAST, SHAPE("'type' 1"), "not valid JSON"},
        {CAST, ", 'shape': 3}\n", "must be an object"},
        {CAST, ", 'shape': null" BALL, "given twice"},
        {CAST "--query through", BALL, "is for rays"},
    };
    write_scene();
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char rays[512];
        (void)snprintf(rays, sizeof rays, DOWN "}\n" DOWN "%s" DOWN "}\n", cases[i][1]);
        outcome result = run(cases[i][0], rays);
        assert_contains(result.err, "line 2: ");
        assert_contains(result.err, cases[i][2]);
        assert_true(result.status == 1 && count_lines(result.out) == 1);
    }
    assert_int_equal(run(CAST CUBE "--query through", "").status, 2);
    assert_int_equal(run(CAST "--shape {}", "").status, 1);
    outcome warned = run(CAST, DOWN SHAPE("'type': 'sphere', 'radius': 1, 'size': 2"));
    assert_contains(warned.err, "line 1: unknown key 'size'");
    assert_int_equal(warned.status, 0);
}

static void each_line_keeps_its_own_shape_on_any_number_of_threads(void **state)
{
    (void)state;
    enum { LINES = 3000 };
    write_scene();
    FILE *file = fopen("rays.jsonl", "w");
    assert_non_null(file);
    for (int i = 0; i < LINES; i++) {
        (void)fputs("{\"origin\": [0,5,0], \"direction\": [0,-1,0]", file);
        if (i / 2 % 4)
            (void)fprintf(file, ", \"shape\": {\"type\": \"sphere\", \"radius\": %d}", i / 2 % 4);
        (void)fputs("}\n", file);
    }
    assert_int_equal(fclose(file), 0);
    const char *const commands[] = {"cast scene.json rays.jsonl --threads 1",
                                    "cast scene.json rays.jsonl --threads 5 --query all"};
    for (size_t c = 0; c < COUNT_OF(commands); c++) {
        const char *out = run_quietly(commands[c], NULL);
        assert_int_equal(count_lines(out), LINES);
        for (int i = 0; i < LINES; i++) {
            json_t *line = take_json_line(&out);
            json_t *hit = json_array_get(json_object_get(line, "hits"), 0);
            assert_near(json_number_value(json_object_get(hit, "distance")), 5 - i / 2 % 4, 0);
            json_decref(line);
        }
    }
}

static void wedges_are_read_hit_and_bounded(void **state)
{
    (void)state;
    write_text("wedge.json", "{'colliders': [{'type': 'wedge', 'size': [2, 2, 2]}]}");
    assert_contains(run_quietly("cast wedge.json --from 0,5,0.5 --dir 0,-1,0", NULL),
                    "'distance': 4.5,");
    write_text("corner.json", "{'colliders': [{'type': 'corner_wedge', 'size': [2, 2, 2]}]}");
    assert_contains(run_quietly("cast corner.json --from 0.5,5,-0.25 --dir 0,-1,0", NULL),
                    "'distance': 4.75,");
    assert_contains(run_quietly("info corner.json --json", NULL), "'type': 'corner_wedge'");

    // Turned so that its slope is level, a wedge ends at y = 0, where its box would not.
    write_text("turned.json", "{'colliders': [{'type': 'wedge', 'size': [2, 2, 2],"
                              " 'rotation': [0.38268343, 0, 0, 0.92387953]}]}");
    const char *out = run_quietly("info turned.json --json", NULL);
    json_t *info = take_json_line(&out);
    assert_vec3_near(vec3_from_json(json_object_get(json_object_get(info, "bounds"), "max")), 1, 0,
                     1.414214, 1e-6);
    json_decref(info);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_sweep_gives_its_line),
        cmocka_unit_test(a_bad_shape_stops_the_run_at_its_line),
        cmocka_unit_test(each_line_keeps_its_own_shape_on_any_number_of_threads),
        cmocka_unit_test(wedges_are_read_hit_and_bounded),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
