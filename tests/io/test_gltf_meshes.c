// glTF geometry: accessors, primitives and colours.
#include "gltf_samples.h"

#include <stdio.h>

#define INDEXED PRIMITIVE(", 'indices': 1")
#define BYTE_INDICES "{'bufferView': 1, 'componentType': 5121, 'type': 'SCALAR', 'count': 3}"
#define ACCESSOR(fields) "'accessors': [{'type': 'VEC3', 'componentType': 5126, " fields "}]"

// The triangles must join the sample's vertices with these numbers, which are their x.
static void assert_corners(const rpb_model_mesh *mesh, const char *numbers)
{
    assert_int_equal(mesh->triangle_count * 3, strlen(numbers));
    for (size_t i = 0; numbers[i]; i++) {
        int n = numbers[i] - '0';
        assert_vec3_near(corner_of(mesh, i / 3, i % 3), n, n * n, -n, 0);
    }
}

static void every_index_type_is_read(void **state)
{
    (void)state;
    const int types[] = {5121, 5123, 5125};
    reading read = {0};
    for (int i = 0; i < 3; i++) {
        char fields[512];
        snprintf(fields, sizeof fields,
                 INDEXED "," WITH_POSITIONS("{'bufferView': %d, 'byteOffset': %d, "
                                            "'componentType': %d, 'type': 'SCALAR', 'count': 3.0}"),
                 1 + i, 1 << i, types[i]);
        assert_ok(read_sample(&read, fields));
        assert_corners(read.model->meshes, "034");
    }
    end_reading(&read);
}

static void strips_and_fans_are_wound_as_the_specification_says(void **state)
{
    (void)state;
    reading read = {0};
    assert_ok(read_sample(&read, PRIMITIVE(", 'mode': 5")));
    assert_corners(read.model->meshes, "012132234354");
    assert_ok(read_sample(&read, PRIMITIVE(", 'mode': 6")));
    assert_corners(read.model->meshes, "120230340450");
    end_reading(&read);
}

static void triangles_are_numbered_across_primitives_and_keep_their_colours(void **state)
{
    (void)state;
    reading read = {0};
    assert_ok(read_sample(
        &read,
        WITH_POSITIONS(
            BYTE_INDICES) ", 'meshes': [{'name': 'm', 'primitives': ["
                          "{'attributes': {'POSITION': 0}, 'indices': 1, 'material': 0},"
                          "{'attributes': {'POSITION': 0}, 'mode': 1},"
                          "{'attributes': {'POSITION': 0, 'NORMAL': 99}, 'material': 99}]}],"
                          "'materials': [{'pbrMetallicRoughness': {'baseColorFactor': [0.5, 0.25, "
                          "0, 1],"
                          "'baseColorTexture': {'index': 0}}}], 'images': [{'uri': 'gone.png'}]"));
    const rpb_model_mesh *mesh = read.model->meshes;
    assert_string_equal(mesh->name, "m");
    assert_corners(mesh, "503012345");
    assert_int_equal(mesh->surface_count, 2);
    assert_int_equal(mesh->surfaces[1].first_triangle, 1);
    assert_memory_equal(mesh->surfaces[0].color, ((float[]){0.5f, 0.25f, 0, 1}), 16);
    assert_memory_equal(mesh->surfaces[1].color, ((float[]){1, 1, 1, 1}), 16);
    assert_int_equal(read.warning_count, 0);
    end_reading(&read);
}

static void quantised_positions_are_scaled_by_their_type(void **state)
{
    (void)state;
    const struct {
        int type, view;
        const char *normalized;
        double x, y, z;
    } cases[] = {
        {5120, 1, "false", 4, -128, 127},
        {5120, 1, "true", 4 / 127.0, -1, 1},
        {5121, 1, "true", 4 / 255.0, 128 / 255.0, 127 / 255.0},
        {5122, 2, "true", 4 / 32767.0, -1, 1},
        {5123, 2, "false", 4, 32768, 32767},
        {5123, 2, "true", 4 / 65535.0, 32768 / 65535.0, 32767 / 65535.0},
    };
    reading read = {0};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char fields[512];
        snprintf(fields, sizeof fields,
                 INDEXED ", 'accessors': [{'bufferView': %d, 'byteOffset': %d, 'componentType': %d,"
                         "'normalized': %s, 'type': 'VEC3', 'count': 1},"
                         "{'componentType': 5121, 'type': 'SCALAR', 'count': 3}]",
                 cases[i].view, 3 * cases[i].view, cases[i].type, cases[i].normalized);
        assert_ok(read_sample(&read, fields));
        assert_vec3_near(corner_of(read.model->meshes, 0, 2), (float)cases[i].x, (float)cases[i].y,
                         (float)cases[i].z, 0);
    }
    end_reading(&read);
}

#define SPARSE(count, index_offset)                                                                \
    "'sparse': {'count': " count ", 'values': {'bufferView': 0, 'byteOffset': 32},"                \
    "'indices': {'bufferView': 1, 'byteOffset': " index_offset ", 'componentType': 5121}}"

static void sparse_values_replace_data_or_zeros(void **state)
{
    (void)state;
    reading read = {0};
    assert_ok(read_sample(&read, ACCESSOR("'count': 6, 'bufferView': 0, " SPARSE("1", "3"))));
    assert_corners(read.model->meshes, "012325");
    assert_ok(read_sample(&read, ACCESSOR("'count': 6, " SPARSE("1", "0"))));
    assert_corners(read.model->meshes, "000002");
    end_reading(&read);
}

static void morph_targets_apply_at_the_weights_of_the_mesh(void **state)
{
    (void)state;
    reading read = {0};
    assert_ok(read_sample(&read,
                          "'meshes': [{'weights': [0, 0.5], 'primitives': [{'attributes':"
                          "{'POSITION': 0}, 'targets': [{'POSITION': 0}, {'POSITION': 0}]}]}]"));
    assert_triangle(read.model->meshes, 0, 0, 0, 0, 1.5, 1.5, -1.5, 3, 6, -3);
    end_reading(&read);
}

static void a_mesh_of_lines_is_a_part_with_no_triangles(void **state)
{
    (void)state;
    reading read = {0};
    assert_ok(read_sample(&read, PRIMITIVE(", 'mode': 3")));
    assert_int_equal(read.model->nodes[0].part, 0);
    assert_int_equal(placed_triangles(read.model), 0);
    assert_contains(read.warning.message, "no triangles");
    end_reading(&read);
}

static void an_unknown_extension_is_refused_only_where_geometry_requires_it(void **state)
{
    (void)state;
    reading read = {0};
    assert_ok(
        read_sample(&read, "'extensionsRequired': ['KHR_materials_new', 'KHR_texture_basisu']"));
    assert_int_equal(read.warning_count, 0);
    assert_ok(read_sample(&read, "'extensionsRequired': ['X_sound']"));
    assert_contains(read.warning.message, "X_sound");
    assert_ok(read_sample(&read, PRIMITIVE(", 'extensions': {'X_zip': {}}")));
    assert_corners(read.model->meshes, "012345");
    end_reading(&read);
    assert_sample_refused(
        "'extensionsRequired': ['X_zip'], " PRIMITIVE(", 'extensions': {'X_zip': {}}"),
        RPB_ERROR_UNSUPPORTED, "mesh 0: the geometry requires the unknown");
}

static void broken_geometry_is_refused_with_its_object(void **state)
{
    (void)state;
    const struct {
        const char *fields, *words;
    } cases[] = {
        {ACCESSOR("'bufferView': 0, 'count': 9"), "a.glb: accessor 0: it claims 9 elements"},
        {ACCESSOR("'bufferView': 0, 'count': 6, 'byteOffset': 8"), "accessor 0: it claims 6"},
        {ACCESSOR("'bufferView': 0, 'count': 5"), "mesh 0: 5 corners"},
        {ACCESSOR("'bufferView': 0, 'count': -3"), "\"count\" must be a whole number"},
        {ACCESSOR("'bufferView': 0, 'count': 1e30"), "\"count\" is too large"},
        {ACCESSOR("'bufferView': 4, 'count': 3"), "names bufferView 4, which does not exist"},
        {ACCESSOR("'count': 90000000"), "claims 90000000 elements, but has no bufferView"},
        {ACCESSOR("'bufferView': 0, 'count': 3, 'type': 'VEC2'"), "must be VEC3"},
        {ACCESSOR("'bufferView': 0, 'count': 3, 'componentType': 5124"), "componentType 5124"},
        {ACCESSOR("'count': 6, " SPARSE("2", "0")), "must rise"},
        {ACCESSOR("'count': 3, " SPARSE("1", "0")), "below its count"},
        {PRIMITIVE(", 'mode': 7"), "mode 7"},
        {"'buffers': [{'byteLength': 4000000000}]", "buffer 0: it claims 4000000000 bytes"},
        {"'buffers': [{'byteLength': 90}]", "bufferView 0: it ends at byte 96"},
        {"'buffers': [{'byteLength': 3, 'uri': 'data:;base64,A*AA'}]", "not valid base64"},
        {"'bufferViews': [{'buffer': 0, 'byteLength': 96, 'byteStride': 8}]", "byteStride"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_sample_refused(cases[i].fields, RPB_ERROR_FORMAT, cases[i].words);
    assert_sample_refused(ACCESSOR("'bufferView': 0, 'count': 3, 'byteOffset': 4"),
                          RPB_ERROR_NOT_FINITE, "mesh 0: vertex 0");
    assert_sample_refused(INDEXED
                          "," ACCESSOR("'bufferView': 0, 'count': 5}, {'bufferView': 1,"
                                       "'componentType': 5121, 'type': 'SCALAR', 'count': 3"),
                          RPB_ERROR_INDEX, "vertex index 5");
}

#define UNREADABLE_MESHOPT                                                                         \
    "'bufferViews': [{'buffer': 0, 'byteLength': 96, 'byteStride': 16, 'extensions': {"            \
    "'EXT_meshopt_compression': {'buffer': 0, 'byteLength': 99, 'byteStride': 16, 'count': 6, "    \
    "'mode': 'ATTRIBUTES'}}}]"

static void optional_compression_that_cannot_be_decoded_falls_back(void **state)
{
    (void)state;
    const char *files[] = {UNREADABLE_MESHOPT,
                           PRIMITIVE(", 'extensions': {'KHR_draco_mesh_compression': "
                                     "{'bufferView': 1, 'attributes': {'POSITION': 0}}}")};
    reading read = {0};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        assert_ok(read_sample(&read, files[i]));
        assert_triangle(read.model->meshes, 1, 3, 9, -3, 4, 16, -4, 5, 25, -5);
    }
    assert_int_not_equal(read_sample(&read, UNREADABLE_MESHOPT
                                     ", 'extensionsRequired': ['EXT_meshopt_compression']"),
                         RPB_OK);
    assert_contains(read.error.message, "meshopt data");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_index_type_is_read),
        cmocka_unit_test(strips_and_fans_are_wound_as_the_specification_says),
        cmocka_unit_test(triangles_are_numbered_across_primitives_and_keep_their_colours),
        cmocka_unit_test(quantised_positions_are_scaled_by_their_type),
        cmocka_unit_test(sparse_values_replace_data_or_zeros),
        cmocka_unit_test(morph_targets_apply_at_the_weights_of_the_mesh),
        cmocka_unit_test(a_mesh_of_lines_is_a_part_with_no_triangles),
        cmocka_unit_test(an_unknown_extension_is_refused_only_where_geometry_requires_it),
        cmocka_unit_test(broken_geometry_is_refused_with_its_object),
        cmocka_unit_test(optional_compression_that_cannot_be_decoded_falls_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
