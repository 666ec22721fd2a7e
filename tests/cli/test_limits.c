// Models and scene files that are past a limit, lie about their size or never end are refused by
// their cause. The program gets 1 GiB, so one that allocated first would say "out of memory".
#include "cli/program.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#define GLTF "{'asset': {'version': '2.0'}, "
#define CORNERS "'meshes': [{'primitives': [{'attributes': {'POSITION': 0}}]}], "
#define ZEROS(count) "{'componentType': 5126, 'type': 'VEC3', 'count': " #count "}"
#define INSTANCED                                                                                  \
    "{'mesh': 0, 'extensions': {'EXT_mesh_gpu_instancing': {'attributes': {'TRANSLATION': 0}}}}"
#define PLY(count)                                                                                 \
    "ply\nformat ascii 1.0\nelement vertex " #count                                                \
    "\nproperty float x\nproperty float y\nproperty float z\nend_header\n"
#define MODEL(file) "{'type': 'model', 'file': '" file "'}"
#define SCENE(colliders) "{'colliders': [" colliders "]}"

static const char triangle[] = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";

// Sanitizers reserve more addresses than that.
static bool cap_memory(rlim_t bytes)
{
#ifdef RPB_SANITIZED
    (void)bytes;
    return false;
#else
    struct rlimit limit;
    if (getrlimit(RLIMIT_AS, &limit) != 0) return false;
    limit.rlim_cur = bytes;
    return setrlimit(RLIMIT_AS, &limit) == 0;
#endif
}

static int start(void **state)
{
    cap_memory(1 << 30);
    return enter_scratch(state);
}

// Writes `item` many times between `head` and `tail`.
static void write_repeated(const char *path, const char *head, const char *item, size_t count,
                           const char *tail)
{
    char *text = malloc(strlen(head) + strlen(item) * count + strlen(tail) + 1);
    assert_non_null(text);
    char *end = stpcpy(text, head);
    for (size_t i = 0; i < count; i++)
        end = stpcpy(end, item);
    stpcpy(end, tail);
    write_text(path, text);
    free(text);
}

static void assert_refused(const char *path, const char *flags, const char *cause)
{
    char arguments[256];
    snprintf(arguments, sizeof arguments, "info %s %s", path, flags);
    outcome result = run(arguments, NULL);
    assert_contains(result.err, cause);
    assert_contains(result.err, path);
    assert_string_equal(result.out, "");
    assert_int_equal(result.status, 1);
}

static void each_flag_admits_exactly_what_it_says(void **state)
{
    (void)state;
    write_text("a.obj", triangle);
    write_text("b.obj", triangle);
    write_text("a.stl", "solid\r\nendsolid\r\n");
    write_text("a.ply", PLY(1) "0 0 0.00000000000000000\n");
    write_text("a.gltf", GLTF "'nodes': [{'children': [1]}, {'children': [2]}, {}]}");
    write_text("a.json", SCENE(MODEL("a.obj") "," MODEL("b.obj") "," MODEL("a.obj")));
    static const struct {
        const char *path, *flag;
        int least;
        const char *cause;
    } cases[] = {
        {"a.obj", "--max-bytes", sizeof triangle - 1, "more data than the limit of 31 bytes"},
        {"a.obj", "--max-line-bytes", 7, "line 1: longer than the limit of 6 bytes"},
        {"a.stl", "--max-line-bytes", 8, "line 2: longer than the limit of 7 bytes"},
        {"a.ply", "--max-line-bytes", 23, "line 8: longer than the limit of 22 bytes"},
        {"a.gltf", "--max-nodes", 3, "more nodes than the limit of 2"},
        {"a.gltf", "--max-node-depth", 3, "node 2: nodes nested more than 2 deep"},
        {"a.gltf", "--max-json-depth", 4, "JSON nested more than 3 deep"},
        {"a.json", "--max-triangles", 2, "b.obj: line 4: more triangles than the limit of 1"},
        {"a.json", "--max-placed-triangles", 3, "collider 3: more placed triangles than"},
        {"a.json", "--max-nodes", 3, "collider 3: more colliders than the limit of 2"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char text[256];
        snprintf(text, sizeof text, "info %s %s %d", cases[i].path, cases[i].flag, cases[i].least);
        assert_int_equal(run(text, NULL).status, 0);
        snprintf(text, sizeof text, "%s %d", cases[i].flag, cases[i].least - 1);
        assert_refused(cases[i].path, text, cases[i].cause);
    }
}

static void every_command_that_loads_takes_the_limits(void **state)
{
    (void)state;
    write_text("a.obj", triangle);
    assert_int_equal(mkdir("land", 0700), 0);
    write_text("land/scene.json", "{'scene': {}}");
    const char *commands[] = {"cast a.obj -",
                              "pick a.obj --eye 0,0,5 --target 0,0,0 --fov 60 --size 2x2 --at 1,1",
                              "render a.obj -o a.png",
                              "render land -o a.png",
                              "pack a.obj -o a.f32",
                              "dcl serve land",
                              "dcl cast land --from 0,0,0 --dir 0,0,1"};
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        char arguments[256];
        snprintf(arguments, sizeof arguments, "%s --max-bytes 5", commands[i]);
        outcome result = run(arguments, NULL);
        assert_contains(result.err, "more data than the limit of 5 bytes");
        assert_int_equal(result.status, 1);
    }
}

static void bad_files_are_refused_by_their_cause(void **state)
{
    (void)state;
    assert_int_equal(mkfifo("pipe", 0600), 0);
    static const char *const cases[][3] = {
        {"a.ply", PLY(2000000000) "0 0 0\n", "more than the file holds"},
        {"a.glb", "version https://git-lfs.github.com/spec/v1\n", "Git LFS pointer"},
        {"a.json", SCENE(MODEL("a.glb")), "Git LFS pointer"},
        {"a.obj", "v 0 nan 0\nf 1 1 1", "not a finite"},
        {"a.gltf", GLTF "'nodes': [{'translation': [1e39, 0, 0]}]}", "not a finite"},
        {"a.gltf", GLTF "'nodes': [{'children': [1]}, {'children': [0]}]}", "cycle"},
        {"a.gltf", GLTF "'nodes': [{'children': [2]}, {'children': [2]}, {}]}", "two parents"},
        {"a.gltf", GLTF CORNERS "'nodes': [{'mesh': 0}], 'accessors': [" ZEROS(90000000) "]}",
         "but has no bufferView"},
        {"a.json", SCENE(MODEL("./a.json")), "names itself"},
        {"b.json", SCENE(MODEL("a.json")), "must name a model"},
        {"a.json", SCENE(MODEL("pipe")), "not an ordinary file"},
        {"a.json", SCENE("{'type': 'sphere', 'radius': 1}, {'id': 1, 'type': 'sphere'}"),
         "duplicate id 1"},
        {"a.json", SCENE(MODEL("\\u001b[2J\\n")), "?[2J?"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        write_text(cases[i][0], cases[i][1]);
        assert_refused(cases[i][0], "", cases[i][2]);
    }
    assert_refused("/dev/zero", "", "is a device");
    assert_int_equal(truncate("a.obj", 3LL << 30), 0);
    assert_refused("a.obj", "", "more data than the limit");
    write_bytes("a.stl", (const uint8_t[134]){[83] = 2}, 134);
    assert_refused("a.stl", "", "claims 33554432 triangles");
    write_bytes("a.glb", "glTF\2\0\0\0\0\0\0\x70", 12);
    assert_refused("a.glb", "", "but the file holds 12");
}

static void data_that_is_named_again_and_again_is_added_up_first(void **state)
{
    (void)state;
    const char *head = GLTF "'accessors': [" ZEROS(
        60000) ", {'componentType': 5126, 'type': 'SCALAR', 'count': 60000}], ";
    static const struct {
        const char *open, *item, *close, *cause;
    } cases[] = {
        {"'nodes': [{'mesh': 0}], 'meshes': [{'primitives': [", "{'attributes': {'POSITION': 0}},",
         "{}]}]}", "more triangles than the limit"},
        {CORNERS "'nodes': [", INSTANCED ",", "{}]}", "more placed triangles than the limit"},
        {"'meshes': [{}], 'nodes': [", INSTANCED ",", "{}]}", "more nodes than the limit"},
        {"'nodes': [{}], 'animations': [{'samplers': [{'input': 1, 'output': 0}], 'channels': [",
         "{'sampler': 0, 'target': {'node': 0, 'path': 'scale'}},", "{}]}]}",
         "animation 0: more data than the limit"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char open[512];
        snprintf(open, sizeof open, "%s%s", head, cases[i].open);
        write_repeated("a.gltf", open, cases[i].item, 3000, cases[i].close);
        assert_refused("a.gltf", "", cases[i].cause);
    }
    write_repeated("parts.obj", "v 0 0 0\n", "o\nf 1 1 1\n", 2000, "");
    write_repeated("a.json", "{'colliders': [", MODEL("parts.obj") ",", 3000, "{}]}");
    assert_refused("a.json", "", "collider 2001: more colliders than the limit");
}

static void a_scene_and_its_models_share_the_limit_on_bytes(void **state)
{
    (void)state;
    write_repeated("a.obj", triangle, "#\n", 30000, "");
    write_repeated("b.obj", triangle, "#\n", 30000, "");
    write_text("a.json", SCENE(MODEL("a.obj") "," MODEL("a.obj") "," MODEL("b.obj")));
    assert_refused("a.json", "--max-bytes 100000", "collider 3: b.obj: more data than the limit");
}

static void json_that_would_fill_memory_is_not_parsed(void **state)
{
    (void)state;
    write_repeated("a.gltf", GLTF "'extras': [", "{},{},{},{},{},{},{},{},", 100000, "0]}");
    assert_refused("a.gltf", "--max-bytes 100000000", "once read and unpacked");

    // jansson aborts if it runs out of memory inside a number.
    write_repeated("a.gltf", GLTF "'extras': 0.", "1111111111111111", 1200000, "}");
    if (!cap_memory(64 << 20)) return;
    assert_refused("a.gltf", "", "out of memory");
    cap_memory(1 << 30);
}

// The data is a header that claims 2^22 vertices and 2^23 triangles, and then ends.
#define DRACO(vertices)                                                                            \
    GLTF "'nodes': [{'mesh': 0}], 'accessors': [" ZEROS(                                           \
        vertices) "], 'meshes': [{'primitives': [{'attributes': {'POSITION': 0}, 'extensions': "   \
                  "{'KHR_draco_mesh_compression': {'bufferView': 0, 'attributes': {'POSITION': "   \
                  "0}}}}]}], 'bufferViews': [{'buffer': 0, 'byteLength': 26}], 'buffers': "        \
                  "[{'byteLength': 26, 'uri': "                                                    \
                  "'data:,DRACO%02%02%01%01%00%00%00%80%80%80%02%80%80%80%04%00%80%80%80%04%00'}]" \
                  "}"

static void draco_is_stopped_before_it_allocates_for_its_claims(void **state)
{
    (void)state;
    write_text("a.gltf", DRACO(3));
    if (strstr(run("info a.gltf", NULL).err, "built without it")) skip();
    assert_refused("a.gltf", "", "claims more vertices or triangles than its accessors");
    write_text("a.gltf", DRACO(4194304));
    assert_refused("a.gltf", "--max-bytes 100000000", "Draco data unpacks to more than the limit");
    if (!cap_memory(64 << 20)) return;
    assert_refused("a.gltf", "", "out of memory");
    cap_memory(1 << 30);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_flag_admits_exactly_what_it_says),
        cmocka_unit_test(every_command_that_loads_takes_the_limits),
        cmocka_unit_test(bad_files_are_refused_by_their_cause),
        cmocka_unit_test(data_that_is_named_again_and_again_is_added_up_first),
        cmocka_unit_test(a_scene_and_its_models_share_the_limit_on_bytes),
        cmocka_unit_test(json_that_would_fill_memory_is_not_parsed),
        cmocka_unit_test(draco_is_stopped_before_it_allocates_for_its_claims),
    };
    return cmocka_run_group_tests(tests, start, leave_scratch);
}
