// Tests rayprobe dcl cast, on scenes of its own and on those of the data folder.
#include "cli/dcl_frames.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LOADING_STATE = 1049, FINISHED = 4, ROW_LENGTH = 70 };

static char data_scenes[4096];

// Along +Z from the origin: a box around it, a box on layer 4, the back of a triangle, two boxes.
static int make_scenes(void **state)
{
    if (enter_scratch(state) || mkdir("yard", 0700) || mkdir("row", 0700)) return 1;
    write_text("yard/scene.json", "{'scene': {'base': '-9,30'}}");
    write_text("yard/Wall.gltf",
               "{'asset': {'version': '2.0'}, 'nodes': [{'mesh': 0, 'name': 'wall_collider'}],"
               "'meshes': [{'primitives': [{'attributes': {'POSITION': 0}}]}],"
               "'accessors': [{'bufferView': 0, 'componentType': 5120, 'type': 'VEC3',"
               "'count': 3}], 'bufferViews': [{'buffer': 0, 'byteLength': 9}], 'buffers':"
               "[{'byteLength': 9, 'uri': 'data:,%FF%FF%00%01%FF%00%00%01%00'}]}");
    packet yard = {0}, row = {0};
    add_box(&yard, 512, 0, 0, 0, 3);
    add_box(&yard, 513, 0, 0, 2, 4);
    add_position(&yard, 514, 0, 0, 4);
    add_put(&yard, 514, GLTF_CONTAINER, LITERAL("\x0A\x09WALL.gltf"));
    add_box(&yard, 515, 0, 0, 6, 1);
    add_box(&yard, 516, 0, 0, 8, 2);
    write_bytes("yard/main.crdt", yard.bytes, yard.size);
    for (uint32_t i = 0; i < ROW_LENGTH; i++)
        add_box(&row, 512 + i, 2 * (float)(i + 1), 0, 0, 1);
    write_bytes("row/main.crdt", row.bytes, row.size);
    return 0;
}

static json_t *cast(const char *arguments)
{
    const char *out = run_quietly(arguments, NULL);
    json_t *answer = take_json_line(&out);
    assert_string_equal(out, "");
    return answer;
}

// Fails unless the answer, as "ID at DISTANCE;" for hits and then "ID REASON;", is `expected`.
static void check_answer(const char *arguments, const char *expected)
{
    json_t *answer = cast(arguments);
    const json_t *hits = json_object_get(answer, "hits");
    const json_t *others = json_object_get(answer, "not_hit");
    char summary[1024] = "", *end = summary;
    for (size_t i = 0; i < json_array_size(hits); i++) {
        const json_t *hit = json_array_get(hits, i);
        end += snprintf(end, 64, "%g at %g;", json_number_value(json_object_get(hit, "id")),
                        json_number_value(json_object_get(hit, "distance")));
    }
    for (size_t i = 0; i < json_array_size(others); i++) {
        const json_t *other = json_array_get(others, i);
        end += snprintf(end, 64, "%g %s;", json_number_value(json_object_get(other, "id")),
                        json_string_value(json_object_get(other, "reason")));
    }
    json_decref(answer);
    assert_string_equal(summary, expected);
}

static void every_collider_on_the_ray_is_a_hit_or_has_a_reason(void **state)
{
    (void)state;
    check_answer("dcl cast yard --from 0,0,0 --dir 0,0,2",
                 "515 at 5.5;512 started inside;513 mask;514 back face;516 behind;");
    check_answer("dcl cast yard --from 0,0,3 --dir 0,0,1 --query all",
                 "515 at 2.5;516 at 4.5;514 back face;");
    check_answer("dcl cast yard --from 0,0,5 --to 0,0,7 --query all", "515 at 0.5;516 range;");
    check_answer("dcl cast yard --from 0,0,5 --dir 0,0,1 --mask 2 --max-distance 1",
                 "515 mask;516 range;");
    check_answer("dcl cast yard --from 0,0,3 --dir 0,0,1 --hit-back-faces --mask 2",
                 "514 at 1;515 mask;516 behind;");
    assert_text(run_quietly("dcl cast yard --from 0,5,0 --dir 0,1,0", NULL),
                "{'hits': [], 'not_hit': []}\n");
}

static void a_hit_has_the_fields_of_cast(void **state)
{
    (void)state;
    json_t *answer = cast("dcl cast yard --from 0,0,5 --dir 0,0,-1"), *position, *normal;
    const char *name;
    assert_int_equal(json_unpack(answer, "{s:[{s:s,s:o,s:o}!]}", "hits", "name", &name, "position",
                                 &position, "normal", &normal),
                     0);
    assert_string_equal(name, "wall_collider");
    assert_vec3_near(vec3_from_json(position), 0, 0, 4, 0);
    assert_vec3_near(vec3_from_json(normal), 0, 0, 1, 0);
    json_decref(answer);
}

static void all_hits_are_listed_however_many(void **state)
{
    (void)state;
    json_t *answer = cast("dcl cast row --from 0,0,0 --dir 1,0,0 --query all");
    assert_int_equal(json_array_size(json_object_get(answer, "hits")), ROW_LENGTH);
    json_decref(answer);
}

static void a_terminal_gets_a_table(void **state)
{
    (void)state;
    int terminal = posix_openpt(O_RDWR | O_NOCTTY);
    if (terminal < 0 || grantpt(terminal) || unlockpt(terminal)) skip();
    int screen = open(ptsname(terminal), O_RDWR | O_NOCTTY);
    pid_t child = start_program("dcl cast yard --from 0,0,3 --to 0,0,7", -1, screen, -1);
    char shown[2048] = "";
    size_t size = 0;
    for (ssize_t more; (more = read(terminal, shown + size, sizeof shown - 1 - size)) > 0;)
        size += (size_t)more;
    assert_int_equal(finish_program(child).status, 0);
    close(terminal);
    assert_contains(shown, "distance  entity  name  layers  position");
    assert_contains(shown, "1         514     wall_collider  3       the ray meets only a back");
}

static void bad_usage_and_bad_rays_are_told_apart(void **state)
{
    (void)state;
    assert_int_equal(run("dcl cast yard --from 0,0,0", NULL).status, 2);
    assert_int_equal(run("dcl cast yard --dir 0,0,1", NULL).status, 2);
    assert_int_equal(run("dcl cast yard --from 0,0,0 --dir 0,0,1 --to 1,1,1", NULL).status, 2);
    assert_int_equal(run("dcl cast yard --from 0,0,0 --dir 0,0,0", NULL).status, 1);
    assert_int_equal(run("dcl cast gone --from 0,0,0 --dir 0,0,1", NULL).status, 1);
}

static void a_model_outside_the_folder_is_a_warning_and_is_not_hit(void **state)
{
    (void)state;
    assert_true(mkdir("nosy", 0700) == 0 && symlink("../yard", "nosy/link") == 0);
    packet saved = {0};
    add_put(&saved, 512, GLTF_CONTAINER, LITERAL("\x0A\x11../yard/Wall.gltf"));
    add_put(&saved, 513, GLTF_CONTAINER, LITERAL("\x0A\x0Elink/Wall.gltf"));
    write_bytes("nosy/main.crdt", saved.bytes, saved.size);
    outcome ended = run("dcl cast nosy --from 0,0,1 --dir 0,0,-1", NULL);
    assert_int_equal(ended.status, 0);
    assert_text(ended.out, "{'hits': [], 'not_hit': []}\n");
    assert_contains(ended.err, "'link/wall.gltf' is outside the scene");
}

// The link keeps any spaces in the data folder's path out of the arguments.
static void link_data_scenes(void)
{
    if (!data_scenes[0]) skip();
    assert_true(access("scenes", F_OK) == 0 || symlink(data_scenes, "scenes") == 0);
}

static void real_scenes_load_with_their_models(void **state)
{
    (void)state;
    link_data_scenes();
    const char *names[] = {"bird-field", "towers", "dynamic-lights"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        char arguments[256];
        snprintf(arguments, sizeof arguments, "dcl serve scenes/%s", names[i]);
        session ended = serve(arguments, &(packet){0});
        assert_true(ended.status == 0 && ended.reply_count == 1);
        size_t placed = 0, loaded = 0;
        for (uint32_t entity = 512; entity < 2048; entity++) {
            view loading = find_component(ended.replies[0], entity, LOADING_STATE);
            placed += find_component(ended.replies[0], entity, TRANSFORM).data != NULL;
            loaded += loading.data && number_of(loading, 1) == FINISHED;
        }
        assert_true(placed > 0);
        assert_int_equal(loaded > 0, i < 2); // The last has no models.
    }
}

static void the_sand_of_bird_field_is_where_babylon_finds_it(void **state)
{
    (void)state;
    link_data_scenes();
    outcome ended =
        run("dcl cast scenes/bird-field --from 24.3,10,24.7 --dir 0,-1,0 --mask 2", NULL);
    json_t *answer = take_json_line(&ended.out);
    const char *name;
    double distance;
    assert_int_equal(
        json_unpack(answer, "{s:[{s:s,s:F}!]}", "hits", "name", &name, "distance", &distance), 0);
    assert_string_equal(name, "sand_collider");
    assert_near(distance, 9.553405, 2e-6);
    json_decref(answer);
}

int main(void)
{
    char path[sizeof data_scenes];
    if (!find_data("decentraland/scenes", path, sizeof path) || !realpath(path, data_scenes))
        data_scenes[0] = '\0';
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_collider_on_the_ray_is_a_hit_or_has_a_reason),
        cmocka_unit_test(a_hit_has_the_fields_of_cast),
        cmocka_unit_test(all_hits_are_listed_however_many),
        cmocka_unit_test(a_terminal_gets_a_table),
        cmocka_unit_test(bad_usage_and_bad_rays_are_told_apart),
        cmocka_unit_test(a_model_outside_the_folder_is_a_warning_and_is_not_hit),
        cmocka_unit_test(real_scenes_load_with_their_models),
        cmocka_unit_test(the_sand_of_bird_field_is_where_babylon_finds_it),
    };
    return cmocka_run_group_tests(tests, make_scenes, leave_scratch);
}
