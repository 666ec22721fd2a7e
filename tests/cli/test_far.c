// Every command takes and gives a georeferenced file's own coordinates.
#include "cli/program.h"

#include <stdio.h>

#define POST                                                                                       \
    "{'type': 'box', 'name': 'post', 'size': [0.2, 0.2, 2], 'position': [512001.01, 5402995.13, "  \
    "1]}"
#define VIEW "--up 0,0,1 --fov 40 --size 64x64"

static int write_site(void **state)
{
    if (enter_scratch(state) != 0) return -1;
    write_text("wall.obj", "v 512000 5403000.24 0\nv 512004 5403000.24 0\nv 512004 5403000.24 4\n"
                           "v 512000 5403000.24 4\nusemtl red 'brick'\nf 1 2 3 4\n");
    write_text("site.json", "{'colliders': [{'type': 'model', 'file': 'wall.obj'}, " POST "]}");
    return 0;
}

static void assert_first_hit(const char **out, double distance, double x, double y)
{
    json_t *answer = take_json_line(out);
    const json_t *hit = json_array_get(json_object_get(answer, "hits"), 0);
    const json_t *position = json_object_get(hit, "position");
    assert_near(json_number_value(json_object_get(hit, "distance")), distance, 2e-4);
    assert_near(json_number_value(json_array_get(position, 0)), x, 2e-4);
    assert_near(json_number_value(json_array_get(position, 1)), y, 2e-4);
    json_decref(answer);
}

static void rays_sweeps_and_picks_are_right_to_a_millimetre(void **state)
{
    (void)state;
    const char *const runs[][2] = {
        {"cast site.json --from 512001.1,5402990.14,1 --dir 0,1,0", NULL},
        {"cast site.json --from 512001.1,5402990.14,1 --to 512001.1,5402995.04,1", NULL},
        {"cast site.json - --query all", "512001.1,5402990.14,1,0,1,0"},
        {"cast site.json - --query through",
         "{'origin': [512001.1, 5402990.14, 1], 'direction': [0, 1, 0]}"},
        {"pick site.json --eye 512001.1,5402990.14,1 --target 512001.1,5402990.2,1 --at "
         "32,32 " VIEW,
         NULL},
    };
    for (size_t i = 0; i < COUNT_OF(runs); i++) {
        const char *out = run_quietly(runs[i][0], runs[i][1]);
        assert_first_hit(&out, 4.89, 512001.1, 5402995.03);
    }
    const char *out = run_quietly("cast site.json -",
                                  "{'origin': [512001.13, 5402990.14, 1], 'direction': [0, 1, 0],"
                                  "'shape': {'type': 'sphere', 'radius': 0.01}}");
    assert_contains(out, "'material': 'red \\'brick\\''}");
    assert_first_hit(&out, 10.09, 512001.13, 5403000.24);
    assert_text(
        run_quietly("cast site.json --from 512001.1,5402990.14,1 --to 512001.1,5402995.02,1", NULL),
        "{'hits': []}\n");
}

static void places_far_from_each_other_are_each_right(void **state)
{
    (void)state;
    write_text("two.json",
               "{'colliders': [" POST ", {'type': 'sphere', 'radius': 0.1},"
               "{'type': 'sphere', 'radius': 0.1, 'position': [-7000000.03, 90000.07, 1]}]}");
    const char *out =
        run_quietly("cast two.json -",
                    "512001.1,5402990.14,1,0,1,0\n0,-1.01,0,0,1,0\n-7000000.03,89999,1,0,1,0\n");
    assert_first_hit(&out, 4.89, 512001.1, 5402995.03);
    assert_first_hit(&out, 0.91, 0, -0.1);
    assert_first_hit(&out, 0.97, -7000000.03, 89999.97);
}

static void info_gives_far_bounds_and_the_origin(void **state)
{
    (void)state;
    assert_contains(run_quietly("info site.json --json", NULL),
                    "'bounds': {'min': [512000, 5402995.03, 0], 'max': [512004, 5403000.24, 4]}, "
                    "'origin': [512000, 5402880, 0]");
}

static size_t read_picture(const char *path, char *bytes, size_t room)
{
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    size_t size = fread(bytes, 1, room, file);
    assert_int_equal(fclose(file), 0);
    return size;
}

static void a_far_scene_has_the_picture_of_a_near_one(void **state)
{
    (void)state;
    write_text("far.json", "{'colliders': [" POST "]}");
    write_text(
        "near.json",
        "{'colliders': [{'type': 'box', 'size': [0.2, 0.2, 2], 'position': [1.01, 115.13, 1]}]}");
    run_quietly("render far.json -o far.png --eye 512003.1,5402992.2,2 --target 512001,5402995,1 "
                "--rays - " VIEW,
                "512001.05,5402994.1,1,0,1,0");
    run_quietly("render near.json -o near.png --eye 3.1,112.2,2 --target 1,115,1 --rays - " VIEW,
                "1.05,114.1,1,0,1,0");
    static char far[1 << 14], near[1 << 14];
    size_t size = read_picture("near.png", near, sizeof near);
    assert_int_equal(read_picture("far.png", far, sizeof far), size);
    assert_memory_equal(far, near, size);

    outcome packed = run("pack far.json -o far.f32", NULL);
    assert_int_equal(packed.status, 0);
    assert_contains(packed.err, "packed about 512000, 5402880, 0");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rays_sweeps_and_picks_are_right_to_a_millimetre),
        cmocka_unit_test(places_far_from_each_other_are_each_right),
        cmocka_unit_test(info_gives_far_bounds_and_the_origin),
        cmocka_unit_test(a_far_scene_has_the_picture_of_a_near_one),
    };
    return cmocka_run_group_tests(tests, write_site, leave_scratch);
}
