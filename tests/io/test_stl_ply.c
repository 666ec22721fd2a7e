// STL and PLY, as text and as binary.
#include "models.h"

#include <math.h>
#include <stdlib.h>

#define FACET                                                                                      \
    "facet normal nan 0 0\n outer loop\n vertex 1 2 3\n vertex 4 5 6\n vertex 7 8 -9.5\n"          \
    " endloop\nendfacet\n"

#define PLY_VERTICES "element vertex 4\nproperty float x\nproperty float y\nproperty float z\n"
#define PLY_FACES "element face 1\nproperty list uchar int vertex_indices\n"
#define PLY_POINTS "0 0 0\n1 0 0\n1 1 0\n0 1 0\n"
#define PLY_HEADER "ply\nformat ascii 1.0\n" PLY_VERTICES PLY_FACES "end_header\n"

static const float two_triangles[18] = {1, 2, 3, 4, 5, 6, 7, 8, -9.5f};

static void each_stl_solid_is_a_named_part(void **state)
{
    (void)state;
    reading read = {0};
    assert_ok(read_text(&read, "\xEF\xBB\xBF solid left arm \r\n" FACET FACET "endsolid left arm\n"
                               "SOLID b FACET NORMAL 0 0 1 OUTER LOOP VERTEX 0 0 0 VERTEX 1 0 0 "
                               "VERTEX 0 1 0 ENDLOOP ENDFACET ENDSOLID b"));
    assert_int_equal(read.model->node_count, 2);
    assert_string_equal(read.model->nodes[0].name, "left arm");
    assert_string_equal(read.model->nodes[1].name, "b");
    assert_int_equal(read.model->nodes[1].part, 1);
    assert_triangle(&read.model->meshes[0], 1, 1, 2, 3, 4, 5, 6, 7, 8, -9.5);
    assert_triangle(&read.model->meshes[1], 0, 0, 0, 0, 1, 0, 0, 0, 1, 0);
    assert_int_equal(read.warning_count, 0);

    assert_ok(read_text(&read, "solid\ncolor 1 0 0\n" FACET));
    assert_int_equal(placed_triangles(read.model), 1);
    assert_int_equal(read.warning_count, 2);
    assert_contains(read.warning.message, "may be cut short");
    end_reading(&read);
}

static void binary_stl_is_known_whatever_its_header_says(void **state)
{
    (void)state;
    const char *headers[] = {"", "solid part", "ply", "glTF", "{", "\xFF\xFE"};
    reading read = {0};
    for (size_t i = 0; i < COUNT_OF(headers); i++) {
        blob stl = make_binary_stl(headers[i], two_triangles, 2);
        assert_ok(read_bytes(&read, stl.data, stl.size, NULL));
        assert_triangle(read.model->meshes, 0, 1, 2, 3, 4, 5, 6, 7, 8, -9.5);
        assert_triangle(read.model->meshes, 1, 0);
        free(stl.data);
    }
    end_reading(&read);
}

static void binary_stl_may_be_padded_but_not_miscounted(void **state)
{
    (void)state;
    reading read = {0};
    blob stl = make_binary_stl("solid part", two_triangles, 2);
    put_text(&stl, "\r\n");
    assert_ok(read_bytes(&read, stl.data, stl.size, NULL));
    assert_int_equal(placed_triangles(read.model), 2);
    assert_int_equal(read.warning_count, 1);

    stl.size -= 2;
    stl.data[80] = 1;
    assert_bytes_refused(stl.data, stl.size, "a.stl", RPB_ERROR_FORMAT,
                         "byte 80: the header claims 1 triangles, but the file holds 2");
    memset(stl.data + 80, 0xFF, 4);
    assert_bytes_refused(stl.data, stl.size, "a.stl", RPB_ERROR_FORMAT, "claims 4294967295");
    free(stl.data);
    end_reading(&read);
}

static void broken_stl_is_refused_with_its_place(void **state)
{
    (void)state;
    assert_refused("solid\nfacet\nvertex 1 2 3\nvertex 1 2 3\nendfacet", "a", RPB_ERROR_FORMAT,
                   "line 5: a facet needs three vertices");
    assert_refused("solid\nfacet\nvertex 1 2 3\n" FACET, "a", RPB_ERROR_FORMAT, "no \"endfacet\"");
    assert_refused("solid\nfacet\nvertex 1 2 inf\nvertex 1 2 3\nvertex 1 2 3\nendfacet", "a",
                   RPB_ERROR_NOT_FINITE, "line 3");
    assert_refused("solid\nvertex 1 2 3", "a", RPB_ERROR_FORMAT, "outside any facet");
    assert_refused("solid\n" FACET "fac", "a", RPB_ERROR_FORMAT, "ends before \"endsolid\"");
    assert_refused("hello", "a.stl", RPB_ERROR_FORMAT, "not an STL model");
    blob stl = make_binary_stl("", (const float[18]){[13] = INFINITY}, 2);
    assert_bytes_refused(stl.data, stl.size, "a", RPB_ERROR_NOT_FINITE, "byte 158: triangle 1");
    free(stl.data);
}

static void text_ply_takes_elements_and_properties_in_any_order(void **state)
{
    (void)state;
    reading read = {0};
    assert_ok(read_text(&read,
                        "\xEF\xBB\xBFply\r\nformat ascii 1.0\r\nMade by someone\r\n"
                        "comment x\nelement face 2\nproperty uint8 flags\n"
                        "property list uint8 uint32 vertex_index\nelement empty 99999999999\n"
                        "element edge 1\nproperty list int int x\nelement vertex 4\n"
                        "property double z\nproperty float nx\nproperty int y\n"
                        "property float x\nend_header\r\n"
                        "7 4 0 1 2 3\r\n\r\n7 2 0 1\n2 5 5\n"
                        "9 nan 0 0\n9 0 0 1\n9 0 1 1\n9 0 1 0"));
    assert_int_equal(placed_triangles(read.model), 2);
    assert_triangle(read.model->meshes, 0, 0, 0, 9, 1, 0, 9, 1, 1, 9);
    assert_triangle(read.model->meshes, 1, 0, 0, 9, 1, 1, 9, 0, 1, 9);
    assert_int_equal(read.warning_count, 2);
    end_reading(&read);
}

static void binary_ply_is_read_in_both_orders_after_any_line_end(void **state)
{
    (void)state;
    const char *line_ends[] = {"\n", "\r\n", "\r"};
    reading read = {0};
    for (int form = 0; form < 6; form++) {
        blob ply = make_binary_ply(form % 2, line_ends[form / 2]);
        assert_ok(read_bytes(&read, ply.data, ply.size, NULL));
        assert_int_equal(placed_triangles(read.model), 2);
        assert_triangle(read.model->meshes, 0, 2, 3, -300, 0, 0, -300, 2, 1, -300);
        assert_triangle(read.model->meshes, 1, 2, 3, -300, 2, 1, -300, 4, 0, -300);
        free(ply.data);
    }
    end_reading(&read);
}

static void ply_strips_keep_one_winding(void **state)
{
    (void)state;
    reading read = {0};
    assert_ok(read_text(&read, "ply\nformat ascii 1.0\n" PLY_VERTICES "element tristrips 1\n"
                               "property list int int vertex_indices\nend_header\n" PLY_POINTS
                               "8 0 1 3 2 -1 3 2 1\n"));
    assert_int_equal(placed_triangles(read.model), 3);
    assert_memory_equal(read.model->meshes->indices, ((uint32_t[]){0, 1, 3, 3, 1, 2, 3, 2, 1}), 36);
    end_reading(&read);
}

static void a_point_cloud_gives_a_warning_and_no_triangles(void **state)
{
    (void)state;
    reading read = {0};
    assert_ok(read_text(&read, "ply\nformat ascii 1.0\n" PLY_VERTICES "end_header\n" PLY_POINTS));
    assert_int_equal(placed_triangles(read.model), 0);
    assert_contains(read.warning.message, "no triangles");
    end_reading(&read);
}

static void broken_ply_is_refused_with_its_place(void **state)
{
    (void)state;
    assert_refused(PLY_HEADER PLY_POINTS "3 0 1 4", "a", RPB_ERROR_INDEX,
                   "line 14: vertex index 4");
    assert_refused(PLY_HEADER PLY_POINTS "3 0 1 -1", "a", RPB_ERROR_INDEX, "line 14");
    assert_refused(PLY_HEADER PLY_POINTS "4 0 1 2", "a", RPB_ERROR_FORMAT, "fewer values");
    assert_refused(PLY_HEADER "0 0 0 0\n" PLY_POINTS, "a", RPB_ERROR_FORMAT, "more values");
    assert_refused(PLY_HEADER PLY_POINTS "0 1 2", "a", RPB_ERROR_FORMAT, "more values");
    assert_refused(PLY_HEADER PLY_POINTS "3 0 1.5 2", "a", RPB_ERROR_FORMAT, "not a whole number");
    assert_refused(PLY_HEADER PLY_POINTS "-3 0 1 2", "a", RPB_ERROR_FORMAT, "negative length");
    assert_refused(PLY_HEADER "0 0 nan\n1 0 0\n1 1 0\n0 1 0\n3 0 1 2", "a", RPB_ERROR_NOT_FINITE,
                   "line 10");
    assert_refused("ply\nformat ascii\nelement vertex 4000000000\nproperty float x\n"
                   "property float y\nproperty float z\nend_header\n1 2 3",
                   "a", RPB_ERROR_FORMAT, "line 3: the header claims 4000000000 of \"vertex\"");
    assert_refused("ply\nformat ascii\nelement vertex 1\nproperty float x\nend_header\n1", "a",
                   RPB_ERROR_FORMAT, "x, y and z");
    assert_refused("ply\nelement vertex 1\nproperty half x\n", "a", RPB_ERROR_FORMAT, "\"half\"");
    assert_refused("ply\nend_header\n", "a", RPB_ERROR_FORMAT, "no \"format\"");
    assert_refused("hello", "a.PLY", RPB_ERROR_FORMAT, "not a PLY model");
}

static void every_spelling_of_text_stl_gives_the_same_part(void **state)
{
    (void)state;
    const char *files[] = {
        "solid arm\n" FACET "endsolidarm\n",
        "solidarm\n" FACET "end solid arm\n",
        "solid arm\nfacet normal 0 0 1\nouter loop\nvertex 1 2 3\nvertex 4 5 6\nvertex 7 8 "
        "-9.5\nend loop\nEND FACET\nendsolid",
        "solid arm\nfacet normal 0,0 0,0 1,0\nouter loop\nvertex 1,000000e+00 2,0 3\nvertex 4 5 "
        "6\nvertex 7 8 -9,5\nendloop\nendfacet\nendsolid",
    };
    reading read = {0};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        assert_ok(read_text(&read, files[i]));
        assert_int_equal(placed_triangles(read.model), 1);
        assert_string_equal(read.model->nodes->name, "arm");
        assert_triangle(read.model->meshes, 0, 1, 2, 3, 4, 5, 6, 7, 8, -9.5);
        assert_int_equal(read.warning_count, 0);
    }
    end_reading(&read);
}

static void binary_stl_with_a_count_of_zero_has_what_its_size_holds(void **state)
{
    (void)state;
    const char *headers[] = {"", "solid part"};
    reading read = {.options.encoding = "windows-1252"};
    for (size_t i = 0; i < COUNT_OF(headers); i++) {
        blob stl = make_binary_stl(headers[i], two_triangles, 2);
        stl.data[80] = 0;
        assert_ok(read_bytes(&read, stl.data, stl.size, NULL));
        assert_int_equal(placed_triangles(read.model), 2);
        put_text(&stl, "\n");
        assert_ok(read_bytes(&read, stl.data, stl.size, "a.stl"));
        assert_triangle(read.model->meshes, 0, 1, 2, 3, 4, 5, 6, 7, 8, -9.5);
        assert_int_equal(placed_triangles(read.model), 2);
        free(stl.data);
    }
    end_reading(&read);
}

static void damaged_text_stl_is_not_taken_for_binary(void **state)
{
    (void)state;
    assert_refused(FACET FACET "endsolid\n", "a.stl", RPB_ERROR_FORMAT,
                   "line 1: a facet of this text");
    assert_refused("slid a\n" FACET FACET, "a.stl", RPB_ERROR_FORMAT,
                   "line 2: a facet of this text");
    char zeroed[] = "solid a\n" FACET FACET FACET "endsolid\n";
    memset(zeroed + 70, 0, 40);
    assert_bytes_refused(zeroed, sizeof zeroed - 1, "a.stl", RPB_ERROR_FORMAT, "a.stl: line ");
}

static void every_spelling_of_text_ply_gives_the_same_triangle(void **state)
{
    (void)state;
    const char *files[] = {
        PLY_HEADER PLY_POINTS "3.0 0.0 1.000e+00 2.0\n",
        PLY_HEADER "0,0 0,0 0,0\n1,0 0 0\n1 1 0\n0 1 0\n3 0 1 2,0\n",
        PLY_HEADER "0 0 0\n1 0 0\n1 1 0\nnan -inf 1.#QNAN\n3 0 1 2\n",
        PLY_HEADER PLY_POINTS "3 0 1 2 255 0 0\n",
    };
    reading read = {0};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        assert_ok(read_text(&read, files[i]));
        assert_int_equal(placed_triangles(read.model), 1);
        assert_triangle(read.model->meshes, 0, 0, 0, 0, 1, 0, 0, 1, 1, 0);
        assert_int_equal(read.warning_count, i == 3);
    }
    end_reading(&read);
}

static void a_named_encoding_leaves_binary_files_alone(void **state)
{
    (void)state;
    const char *encodings[] = {"windows-1252", "UTF-16LE"};
    blob files[] = {make_binary_ply(false, "\n"), make_binary_stl("\xE9", two_triangles, 2),
                    load_file(FIXTURES "plain.glb")};
    for (size_t f = 0; f < COUNT_OF(files); f++) {
        for (size_t e = 0; e < COUNT_OF(encodings); e++) {
            reading read = {.options.encoding = encodings[e]};
            assert_ok(read_bytes(&read, files[f].data, files[f].size, NULL));
            assert_int_equal(placed_triangles(read.model), f < 2 ? 2 : 96);
            end_reading(&read);
        }
        free(files[f].data);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_stl_solid_is_a_named_part),
        cmocka_unit_test(binary_stl_is_known_whatever_its_header_says),
        cmocka_unit_test(binary_stl_may_be_padded_but_not_miscounted),
        cmocka_unit_test(broken_stl_is_refused_with_its_place),
        cmocka_unit_test(text_ply_takes_elements_and_properties_in_any_order),
        cmocka_unit_test(binary_ply_is_read_in_both_orders_after_any_line_end),
        cmocka_unit_test(ply_strips_keep_one_winding),
        cmocka_unit_test(a_point_cloud_gives_a_warning_and_no_triangles),
        cmocka_unit_test(broken_ply_is_refused_with_its_place),
        cmocka_unit_test(every_spelling_of_text_stl_gives_the_same_part),
        cmocka_unit_test(binary_stl_with_a_count_of_zero_has_what_its_size_holds),
        cmocka_unit_test(damaged_text_stl_is_not_taken_for_binary),
        cmocka_unit_test(every_spelling_of_text_ply_gives_the_same_triangle),
        cmocka_unit_test(a_named_encoding_leaves_binary_files_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
