// OBJ: indices, parts, names, and the ways in which people save the same file.
#include "models.h"

#include <stdlib.h>

#define VERTICES "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\n"

static void every_spelling_gives_the_same_triangle(void **state)
{
    (void)state;
    const char *files[] = {
        "v 1 2 3\nv 4 5 6\nv 7 8 -9.5\nf 1 2 3\n",
        "v 1 2 3\r\nv 4 5 6\r\nv 7 8 -9.5\r\n\r\nf 1/1 2//2 3/3/3\r\n\x1A",
        "v 1 2 3\rv 4 5 6\rv 7 8 -9.5\rf -3 -2 -1",
        "\xEF\xBB\xBFv 1 2 3\nv 4 5 6\nv 7 8 -9.5\nf 1 2 3",
        "# note\nmtllib gone.mtl\nusemtl x\nf 1 2 3\nv 1 2 3\nv 4 5 6\nv 7 8 -9.5\n",
        "\tV\t+1.  2e0 .3E1 1\nv 4 5 6 0.5 0.5 0.5\nv 7 8 -95e-1# far\nF 1 2 3 # 4\n",
        "v 1 2 \\\n 3\nv 4 5 6\nv 7 8 -9.5 # C:\\\nf 1\\\r\n2 \\ \n 3\n",
        "v 1,0 2,0 3,0\nv 4 5 6\nv 7,000 8 -0,95e1\nvn 0,5 0,5 0\nf 1 2 3",
        "v 1,000 2,000 3,000\nv 4,000 5,000 6,000\nv 7,000 8,000 -9,500\nf 1 2 3",
        "v 1 2 3\nvt 0 \\\n1\nvn 0 0 \\\n 1\nv 4 5 6\ns \\\n1\nv 7 8 -9.5\nl 1 \\\n2\nf 1 2 3 \\",
        "mtllib C:\\models\\\nv 1 2 3\n# D:\\\nv 4 5 6\nv 7 8 -9.5\nf 1 2 3",
        "v 1 2 3\nv nan -nan(ind) 1.#QNAN\nv 4 5 6\nv 1e39 inf 0\nv 7 8 -9.5\nf 1 3 5",
        "# caf\xE9\nv 1 2 3\nv 4 5 6\nv 7 8 -9.5 # \xFF\nf 1 2 3",
    };
    reading read = {0};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        assert_ok(read_text(&read, files[i]));
        assert_int_equal(placed_triangles(read.model), 1);
        assert_triangle(read.model->meshes, 0, 1, 2, 3, 4, 5, 6, 7, 8, -9.5);
        assert_int_equal(read.warning_count, 0);
    }
    end_reading(&read);
}

static void utf16_is_read_in_both_orders_by_its_mark_or_its_name(void **state)
{
    (void)state;
    const uint16_t name[] = {'o', ' ', 0xE9, 0xD83D, 0xDE00, 0xD800, '\n'};
    reading read = {0};
    for (int form = 0; form < 4; form++) {
        blob file = {0};
        read.options.encoding = form / 2 ? NULL : form % 2 ? "UTF-16BE" : "UTF-16LE";
        if (form / 2) put_integer(&file, 0xFEFF, 2, form % 2);
        for (size_t i = 0; i < COUNT_OF(name); i++)
            put_integer(&file, name[i], 2, form % 2);
        for (const char *c = VERTICES "f 2 3 4"; *c; c++)
            put_integer(&file, (uint8_t)*c, 2, form % 2);
        assert_ok(read_bytes(&read, file.data, file.size, NULL));
        assert_string_equal(read.model->nodes[0].name, "\xC3\xA9\xF0\x9F\x98\x80\xEF\xBF\xBD");
        assert_triangle(read.model->meshes, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1);
        free(file.data);
    }
    end_reading(&read);
}

static void negative_indices_count_back_from_their_own_line(void **state)
{
    (void)state;
    reading read = {0};
    assert_ok(read_text(&read, VERTICES "f -1 -2 -4\nv 5 5 5\nf -1 -2 1\n"));
    assert_triangle(read.model->meshes, 0, 0, 0, 1, 0, 1, 0, 0, 0, 0);
    assert_triangle(read.model->meshes, 1, 5, 5, 5, 0, 0, 1, 0, 0, 0);
    end_reading(&read);
}

static void objects_and_groups_with_faces_are_parts_in_file_order(void **state)
{
    (void)state;
    reading read = {0};
    assert_ok(read_text(&read, VERTICES "f 1 2 3\n"
                                        "g unused\no Box #2 # a note\nf 1 2 4\n"
                                        "g z\nf 1 3 4\ng caf\xC3\xA9\nf 2 3 4\ng z\nf 4 3 2\n"
                                        "o other\ng z\nf 1 1 1\n"));
    const char *names[] = {"", "Box #2", "z", "caf\xC3\xA9", "z"};
    assert_int_equal(read.model->node_count, COUNT_OF(names));
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        assert_string_equal(read.model->nodes[i].name, names[i]);
        assert_int_equal(read.model->nodes[i].part, i);
        assert_int_equal(read.model->meshes[i].triangle_count, i == 2 ? 2 : 1);
    }
    assert_triangle(&read.model->meshes[2], 0, 0, 0, 0, 0, 1, 0, 0, 0, 1);
    assert_triangle(&read.model->meshes[2], 1, 0, 0, 1, 0, 1, 0, 1, 0, 0);
    assert_int_equal(read.model->meshes[4].vertex_count, 1);
    end_reading(&read);
}

static void a_backslash_continues_a_name(void **state)
{
    (void)state;
    reading read = {0};
    assert_ok(read_text(&read, VERTICES "o left \\\n  arm\nusemtl \\\r\nskin\nf 1 2 3\n"));
    assert_string_equal(read.model->nodes[0].name, "left arm");
    assert_string_equal(read.model->meshes[0].surfaces[0].material, "skin");
    assert_int_equal(read.warning_count, 0);
    end_reading(&read);
}

static void a_stray_byte_spoils_only_its_name_until_the_encoding_is_given(void **state)
{
    (void)state;
    const char *file = VERTICES "o \x80 caf\xE9\nf 1 2 3\no \xE9\nf 1 2 3\n";
    reading read = {0};
    assert_ok(read_text(&read, file));
    assert_string_equal(read.model->nodes[0].name, "\uFFFD caf\uFFFD");
    assert_int_equal(read.warning_count, 1);
    assert_contains(read.warning.message, "--encoding");

    read.options.encoding = "windows-1252";
    assert_ok(read_text(&read, file));
    assert_string_equal(read.model->nodes[0].name, "\u20AC caf\u00E9");
    assert_int_equal(read.warning_count, 0);
    // 0x81 means nothing in that encoding.
    assert_ok(read_text(&read, VERTICES "f 1 2 3 # \x81"));
    assert_int_equal(placed_triangles(read.model), 1);
    // The second byte of this character is a backslash, and continues no line.
    read.options.encoding = "CP932";
    assert_ok(read_text(&read, VERTICES "o \x95\x5C\n1\nf 1 2 3\n"));
    assert_string_equal(read.model->nodes[0].name, "\u8868");

    const char *unknown[] = {"klingon", ""};
    for (size_t i = 0; i < COUNT_OF(unknown); i++) {
        read.options.encoding = unknown[i];
        assert_status(read_text(&read, file), RPB_ERROR_ARGUMENT);
        assert_contains(read.error.message, "unknown encoding");
    }
}

static void a_material_lasts_until_the_next_across_groups(void **state)
{
    (void)state;
    reading read = {0};
    assert_ok(read_text(&read, VERTICES
                        "g a\nf 1 2 3\nusemtl red brick\nf 1 2 3 4\nusemtl red brick\nf 1 2 3\n"
                        "g b\nf 1 2 3\nusemtl unused\nusemtl glass\ng a\nf 1 2 3\n"));
    const rpb_model_mesh *meshes = read.model->meshes;
    const char *names[] = {"", "red brick", "glass"};
    assert_int_equal(meshes[0].surface_count, 3);
    for (size_t i = 0; i < 3; i++) {
        assert_string_equal(meshes[0].surfaces[i].material, names[i]);
        assert_int_equal(meshes[0].surfaces[i].triangle_count, i == 1 ? 3 : 1);
    }
    assert_int_equal(meshes[1].surface_count, 1);
    assert_string_equal(meshes[1].surfaces[0].material, "red brick");
    end_reading(&read);
}

static void a_face_of_too_few_vertices_is_skipped_with_a_warning(void **state)
{
    (void)state;
    reading read = {0};
    assert_ok(read_text(&read, VERTICES "f 1 2\nf 1 2 3\nf 4\n"));
    assert_int_equal(placed_triangles(read.model), 1);
    assert_int_equal(read.warning_count, 2);
    assert_contains(read.warning.message, "line 7: skipped a face");
    end_reading(&read);
}

static void unknown_statements_are_warnings_and_not_too_many(void **state)
{
    (void)state;
    reading read = {0};
    assert_ok(read_text(&read, VERTICES "wob\xC2\x9Bx 1\nf 1 2 3\n"));
    assert_string_equal(read.warning.message,
                        "model: line 5: skipped the unknown statement \"wob??x\"");
    blob file = {0};
    put_text(&file, VERTICES "f 1 2 3\n");
    for (int i = 0; i < 100; i++)
        put_text(&file, "what\n");
    assert_ok(read_text(&read, file.data));
    assert_int_equal(read.warning_count, 20);
    free(file.data);
    end_reading(&read);
}

static void points_and_lines_give_a_warning_and_no_triangles(void **state)
{
    (void)state;
    reading read = {0};
    assert_ok(read_text(&read, VERTICES "l 1 2 3\np 4\n"));
    assert_int_equal(placed_triangles(read.model), 0);
    assert_int_equal(read.warning_count, 1);
    assert_contains(read.warning.message, "no triangles");
    end_reading(&read);
}

static void broken_geometry_is_refused_with_its_line(void **state)
{
    (void)state;
    assert_refused(VERTICES "f 1 2 5\nf 1 2 3", "a.obj", RPB_ERROR_INDEX,
                   "a.obj: line 5: vertex index 5, but the file has only 4 vertices");
    assert_refused(VERTICES "f 1 2 4294967297", "a.obj", RPB_ERROR_INDEX, "line 5");
    assert_refused(VERTICES "f 1 2 -5", "a.obj", RPB_ERROR_INDEX, "line 5: vertex index -5");
    assert_refused(VERTICES "f 0 1 2", "a.obj", RPB_ERROR_INDEX, "counts from 1");
    assert_refused(VERTICES "f 1 2 3.5", "a.obj", RPB_ERROR_FORMAT, "\"3.5\" is not a vertex");
    assert_refused("\r\nv 1 2\r\n3", "a.obj", RPB_ERROR_FORMAT, "line 2: a vertex needs three");
    assert_refused("v 1,5,2,3", "a.obj", RPB_ERROR_FORMAT, "put spaces between numbers");
    assert_refused("v 1, 2, 3", "a.obj", RPB_ERROR_FORMAT, "put spaces between numbers");
    assert_refused("v 1,250.5 2 3", "a.obj", RPB_ERROR_FORMAT, "no mark for thousands");
    assert_refused("v 1.5 2 3\nv 1,250 2 3", "a.obj", RPB_ERROR_FORMAT,
                   "line 2: \"1,250\" has another decimal mark than \"1.5\" on line 1");
    assert_refused("v 0 0 0\nv 1,250 2 3", "a.obj", RPB_ERROR_FORMAT,
                   "line 2: the comma in \"1,250\" could mark");
    assert_refused("v 1 \\\n2 \\\n3\nv 1 2", "a.obj", RPB_ERROR_FORMAT,
                   "line 4: a vertex needs three");
    assert_refused("v 1 2 3x", "a.obj", RPB_ERROR_FORMAT, "\"3x\" is not a number");
    assert_refused("v 1 nan 3\nf 1 1 1", "a.obj", RPB_ERROR_NOT_FINITE, "line 1");
    assert_refused("v 0 0 0\nv 1 2 1e39\nf 1 1 2", "a.obj", RPB_ERROR_NOT_FINITE,
                   "line 2: a face uses");
    assert_refused("v 1 2 -1.#INF\nf 1 1 1", "a.obj", RPB_ERROR_NOT_FINITE, "line 1");
    assert_refused("<html>\n404\n", "a.obj", RPB_ERROR_FORMAT, "not an OBJ model");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_spelling_gives_the_same_triangle),
        cmocka_unit_test(utf16_is_read_in_both_orders_by_its_mark_or_its_name),
        cmocka_unit_test(negative_indices_count_back_from_their_own_line),
        cmocka_unit_test(objects_and_groups_with_faces_are_parts_in_file_order),
        cmocka_unit_test(unknown_statements_are_warnings_and_not_too_many),
        cmocka_unit_test(points_and_lines_give_a_warning_and_no_triangles),
        cmocka_unit_test(broken_geometry_is_refused_with_its_line),
        cmocka_unit_test(a_backslash_continues_a_name),
        cmocka_unit_test(a_stray_byte_spoils_only_its_name_until_the_encoding_is_given),
        cmocka_unit_test(a_material_lasts_until_the_next_across_groups),
        cmocka_unit_test(a_face_of_too_few_vertices_is_skipped_with_a_warning),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
