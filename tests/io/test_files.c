// Models as files: their formats, the buffers that they name, and the options of a read.
#include "models.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define LFS_POINTER "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 36\n"
#define TRIANGLE_BYTES "\1\2\3\4\5\6\7\xFB\xFF"

static const char *const files[] = {"outside.bin",       "in/b\xC3\xA9 1.bin", "in/100%25.bin",
                                    "in/sub/inside.bin", "in/pointer.bin",     "in/link.bin",
                                    "in/pipe.bin",       "in/a.gltf"};
static char folder[] = "files-XXXXXX";

static void write_file(const char *path, const char *text)
{
    FILE *stream = fopen(path, "wb");
    assert_non_null(stream);
    fputs(text, stream);
    assert_int_equal(fclose(stream), 0);
}

static int make_folder(void **state)
{
    (void)state;
    if (!mkdtemp(folder) || chdir(folder) || mkdir("in", 0700) || mkdir("in/sub", 0700)) return 1;
    for (int i = 0; i < 4; i++)
        write_file(files[i], TRIANGLE_BYTES);
    write_file("in/pointer.bin", LFS_POINTER);
    return symlink("../outside.bin", "in/link.bin") || mkfifo("in/pipe.bin", 0600);
}

static int remove_folder(void **state)
{
    (void)state;
    for (size_t i = 0; i < COUNT_OF(files); i++)
        remove(files[i]);
    return rmdir("in/sub") || rmdir("in") || chdir("..") || rmdir(folder);
}

static rpb_status read_with_uri(reading *read, const char *uri)
{
    blob gltf = {0};
    put_text(&gltf,
             "\xEF\xBB\xBF{\"nodes\": [{\"mesh\": 0}], \"asset\": {\"version\": \"2.0\"},\r\n"
             "\"meshes\": [{\"primitives\": [{\"attributes\": {\"POSITION\": 0}}]}],\"accessors\":"
             "[{\"bufferView\": 0, \"componentType\": 5121, \"type\": \"VEC3\", \"count\": 3}],"
             "\"bufferViews\": [{\"buffer\": 0, \"byteLength\": 9}], \"buffers\":"
             "[{\"byteLength\": 9, \"uri\": \"%s\"}, {\"byteLength\": 1, \"uri\": \"unused\"}]}",
             uri);
    write_file("in/a.gltf", gltf.data);
    free(gltf.data);
    rpb_status status = read_path(read, "in/a.gltf");
    if (status == RPB_OK) assert_triangle(read->model->meshes, 0, 1, 2, 3, 4, 5, 6, 7, 251, 255);
    return status;
}

static void buffers_are_found_however_their_uri_is_spelled(void **state)
{
    (void)state;
    const char *uris[] = {"b%C3%a9%201.bin",
                          "b\xC3\xA9 1.bin",
                          "100%2525.bin",
                          "100%25.bin",
                          "./sub/../sub/inside.bin",
                          "sub\\\\inside.bin",
                          "data:application/octet-stream;base64,AQIDBAUGB/v/",
                          "DATA:;base64,AQID\\nBAUGB_v%2FAA==",
                          "data:,%01%02%03%04%05%06%07%FB%FF"};
    reading read = {0};
    for (size_t i = 0; i < COUNT_OF(uris); i++)
        assert_ok(read_with_uri(&read, uris[i]));
    end_reading(&read);
}

static void buffers_stay_inside_the_folder_unless_allowed_out(void **state)
{
    (void)state;
    char here[2048], absolute[4096];
    assert_non_null(getcwd(here, sizeof here));
    snprintf(absolute, sizeof absolute, "%s/outside.bin", here);
    const char *uris[] = {"../outside.bin",
                          "sub/../../outside.bin",
                          "%2E%2E%2Foutside.bin",
                          "..\\\\outside.bin",
                          "link.bin",
                          absolute};
    for (size_t i = 0; i < COUNT_OF(uris); i++) {
        reading read = {0};
        assert_status(read_with_uri(&read, uris[i]), RPB_ERROR_FILE);
        assert_contains(read.error.message, "outside this file's folder");
        read.options.allow_outside_folder = true;
        assert_ok(read_with_uri(&read, uris[i]));
        end_reading(&read);
    }
}

static void buffers_that_cannot_be_had_are_named(void **state)
{
    (void)state;
    reading read = {0};
    assert_status(read_with_uri(&read, "gone.bin"), RPB_ERROR_FILE);
    assert_contains(read.error.message, "in/a.gltf: buffer 0: cannot read in/gone.bin: No such");
    assert_status(read_with_uri(&read, "pipe.bin"), RPB_ERROR_FILE);
    assert_contains(read.error.message, "not an ordinary file");
    assert_status(read_with_uri(&read, "pointer.bin"), RPB_ERROR_FORMAT);
    assert_contains(read.error.message, "in/pointer.bin is a Git LFS pointer");
    assert_status(read_with_uri(&read, "scheme://a.bin"), RPB_ERROR_UNSUPPORTED);
    assert_status(read_with_uri(&read, "sub/inside.bin%00.png"), RPB_ERROR_FORMAT);

    assert_ok(read_with_uri(&read, "sub/inside.bin"));
    end_reading(&read);
    blob gltf = load_file("in/a.gltf");
    assert_refused(gltf.data, "in/a.gltf", RPB_ERROR_FILE, "read from memory");
    free(gltf.data);
}

static void what_is_not_a_model_is_refused_by_name(void **state)
{
    (void)state;
    assert_refused(LFS_POINTER, "a.glb", RPB_ERROR_FORMAT, "a.glb: the file is a Git LFS pointer");
    assert_refused("", "a.obj", RPB_ERROR_FORMAT, "the file is empty");
    assert_refused("{\"colliders\": []}", "a", RPB_ERROR_FORMAT, "a scene file");
    assert_refused("hello", "\x1B[2J\xFF", RPB_ERROR_FORMAT, "?[2J?: not a glTF, GLB, OBJ");
    reading read = {0};
    assert_status(read_path(&read, "gone.obj"), RPB_ERROR_FILE);
    assert_contains(read.error.message, "gone.obj: cannot read the file");
    assert_status(read_path(&read, "in"), RPB_ERROR_FILE);
}

static void content_decides_the_format_before_the_extension(void **state)
{
    (void)state;
    const struct {
        const char *text, *name;
        rpb_format format;
    } cases[] = {
        {"glTF", "a.obj", RPB_FORMAT_GLTF},
        {"\xEF\xBB\xBF {\"x\": [\"\\\"}\"], \"asset\" : {}}", "a.json", RPB_FORMAT_GLTF},
        {"{\"asset\": 1, \"colliders\": []}", "a.gltf", RPB_FORMAT_SCENE},
        {"{\"name\": \"asset\", \"x\": {\"asset\": 1}}", NULL, RPB_FORMAT_SCENE},
        {"{", "a.gltf", RPB_FORMAT_GLTF},
        {"ply\r\n", "a.stl", RPB_FORMAT_PLY},
        {"\n SOLID a", "a.ply", RPB_FORMAT_STL},
        {"# a\n\nmtllib a\nv -1 2 3", "a.txt", RPB_FORMAT_OBJ},
        {"hello", "A.OBJ", RPB_FORMAT_OBJ},
        {"plywood v 1", "a.obj/b", RPB_FORMAT_UNKNOWN},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_int_equal(rpb_format_detect(cases[i].text, strlen(cases[i].text), cases[i].name),
                         cases[i].format);
}

static void limits_admit_exactly_what_they_say(void **state)
{
    (void)state;
    const char *obj = "v 0 0 0\nf 1 1 1 1\no b\nf 1 1 1\n";
    const rpb_read_options exact = {.max_bytes = strlen(obj), .max_triangles = 3, .max_nodes = 2};
    reading read = {.options = exact};
    assert_ok(read_text(&read, obj));
    for (int i = 0; i < 3; i++) {
        read.options = exact;
        read.options.max_bytes -= i == 0;
        read.options.max_triangles -= i == 1;
        read.options.max_nodes -= i == 2;
        assert_status(read_text(&read, obj), RPB_ERROR_LIMIT);
    }
    read.options = (rpb_read_options){.max_bytes = 100};
    assert_status(read_path(&read, FIXTURES "plain.glb"), RPB_ERROR_LIMIT);
    assert_int_equal(read.memory.calls, 0);
}

static void options_and_error_may_be_null_but_nothing_else(void **state)
{
    (void)state;
    const char *path = FIXTURES "plain.glb";
    rpb_model *model;
    assert_ok(rpb_model_read(path, NULL, &model, NULL));
    assert_int_equal(placed_triangles(model), 96);
    rpb_model_destroy(model);
    assert_status(rpb_model_read(NULL, NULL, &model, NULL), RPB_ERROR_NULL);
    assert_null(model);
    assert_status(rpb_model_read(path, NULL, NULL, NULL), RPB_ERROR_NULL);
    assert_status(rpb_model_read_memory(NULL, 1, NULL, NULL, &model, NULL), RPB_ERROR_NULL);
}

static void any_allocation_for_a_buffer_may_fail(void **state)
{
    (void)state;
    reading read = {.fail_from = 1};
    while (read_with_uri(&read, "sub/inside.bin") == RPB_ERROR_OUT_OF_MEMORY)
        read.fail_from++;
    assert_non_null(read.model);
    assert_int_equal(read.memory.calls, read.fail_from - 1);
    end_reading(&read);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(buffers_are_found_however_their_uri_is_spelled),
        cmocka_unit_test(buffers_stay_inside_the_folder_unless_allowed_out),
        cmocka_unit_test(buffers_that_cannot_be_had_are_named),
        cmocka_unit_test(what_is_not_a_model_is_refused_by_name),
        cmocka_unit_test(content_decides_the_format_before_the_extension),
        cmocka_unit_test(limits_admit_exactly_what_they_say),
        cmocka_unit_test(options_and_error_may_be_null_but_nothing_else),
        cmocka_unit_test(any_allocation_for_a_buffer_may_fail),
    };
    return cmocka_run_group_tests(tests, make_folder, remove_folder);
}
