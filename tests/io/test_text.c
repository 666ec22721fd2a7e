// The public functions for a program's own text: decoding in pieces, and shapes from JSON.
#include "support/support.h"

#include "rayprobe/scene.h"

#include <string.h>

static rpb_span span_of(const char *string)
{
    return (rpb_span){string, string + strlen(string)};
}

static void pieces_of_any_size_decode_alike(void **state)
{
    (void)state;
    static const char utf16[] = "\xFF\xFE\xE9\0\x3D\xD8\x00\xDE!",
                      utf8[] = "\xEF\xBB\xBF\xC3\xA9\xF0\x9F\x98\x80!";
    const rpb_span files[] = {{utf16, utf16 + sizeof utf16}, span_of(utf8)};
    for (size_t i = 0; i < 2 * 6; i++) {
        rpb_span file = files[i % 2], piece = {file.begin, file.begin + 4};
        rpb_decoder decoder;
        assert_true(rpb_decoder_open(&decoder, &piece, NULL));
        char out[32] = "";
        for (size_t size = 0, step = 1 + i / 2; piece.begin < file.end;) {
            size += rpb_decode(&decoder, &piece, out + size, sizeof out - 1 - size);
            piece.end = (size_t)(file.end - piece.end) > step ? piece.end + step : file.end;
        }
        rpb_decoder_close(&decoder);
        assert_string_equal(out, utf8 + 3);
    }
}

static void count_key(void *context, const char *key)
{
    assert_string_equal(key, "colour");
    ++*(int *)context;
}

static void a_probe_is_taken_off_the_start_of_json(void **state)
{
    (void)state;
    rpb_span json = span_of(" {\"type\": \"cone\", \"radius\": 1, \"height\": 2, \"colour\": \"}\","
                            " \"position\": [4, 5, 6]}, rest");
    int unknown = 0;
    rpb_probe probe;
    assert_ok(
        rpb_probe_parse(&json, &(rpb_read_options){.context = &unknown}, count_key, &probe, NULL));
    assert_string_equal(json.begin, ", rest");
    assert_int_equal(unknown, 1);
    assert_vec3_near(probe.transform.position, 4, 5, 6, 0);
    rpb_shape_info info;
    assert_ok(rpb_shape_get_info(probe.shape, &info));
    assert_string_equal(rpb_shape_type_name(info.type), "cone");
    rpb_shape_release((rpb_shape *)probe.shape);
}

static void what_is_no_solid_makes_no_probe(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"", "shape: not valid JSON"},
        {"{\"type\": \"box\"", "shape: not valid JSON"},
        {"[1]", "shape: it must be an object"},
        {"{\"type\": \"model\"}", "shape: a model cannot be swept"},
        {"{\"type\": \"hull\", \"points\": [[0, 0, 0]]}", "shape: a hull with no volume"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        rpb_span json = span_of(cases[i][0]);
        rpb_probe probe;
        rpb_error error;
        assert_status(rpb_probe_parse(&json, NULL, NULL, &probe, &error), RPB_ERROR_FORMAT);
        assert_memory_equal(error.message, cases[i][1], strlen(cases[i][1]));
        assert_ptr_equal(json.begin, cases[i][0]);
        assert_null(probe.shape);
    }
    assert_status(rpb_probe_parse(NULL, NULL, NULL, NULL, NULL), RPB_ERROR_NULL);
}

static void each_type_that_a_file_can_hold_has_a_name(void **state)
{
    (void)state;
    for (rpb_shape_type type = RPB_SHAPE_BOX; type < RPB_SHAPE_CONVEX; type++)
        assert_non_null(rpb_shape_type_name(type));
    assert_string_equal(rpb_shape_type_name(RPB_SHAPE_MESH), "mesh");
    assert_null(rpb_shape_type_name(RPB_SHAPE_CONVEX));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pieces_of_any_size_decode_alike),
        cmocka_unit_test(a_probe_is_taken_off_the_start_of_json),
        cmocka_unit_test(what_is_no_solid_makes_no_probe),
        cmocka_unit_test(each_type_that_a_file_can_hold_has_a_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
