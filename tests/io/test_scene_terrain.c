// Height fields in scene files, from lists and from pictures as programs save them.
#include "io/scene_scratch.h"
#include "rayprobe/scene.h"

#include <math.h>
#include <png.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { COLUMNS = 5, ROWS = 3, COUNT = COLUMNS * ROWS };

static rpb_status read_field(const char *fields, const rpb_read_options *options, rpb_scene **scene,
                             rpb_error *error)
{
    char text[512];
    snprintf(text, sizeof text, "{'colliders': [{'type': 'heightfield', %s}]}", fields);
    write_text("scene.json", text);
    return rpb_scene_read("scene.json", options, scene, error);
}

// The caller releases it.
static rpb_shape *field_of(const char *fields)
{
    rpb_scene *scene;
    rpb_error error;
    rpb_collider_desc collider;
    if (read_field(fields, NULL, &scene, &error) != RPB_OK) fail_msg("%s", error.message);
    assert_ok(rpb_scene_get(scene, 0, &collider));
    rpb_shape_retain(collider.shape);
    rpb_scene_destroy(scene);
    return collider.shape;
}

static void assert_refused(const char *fields, const rpb_read_options *options, const char *cause)
{
    rpb_scene *scene;
    rpb_error error;
    assert_int_not_equal(read_field(fields, options, &scene, &error), RPB_OK);
    assert_contains(error.message, "collider 1");
    assert_contains(error.message, cause);
}

static void rows_run_along_z_and_null_is_a_hole(void **state)
{
    (void)state;
    rpb_shape *field = field_of("'spacing': [2, 1], 'heights': [[0, 1, 2], [0, 1, null]]");
    rpb_vec3 corners[12];
    rpb_heightfield_info info;
    assert_int_equal(rpb_shape_get_triangles(field, corners, 4), 4);
    assert_ok(rpb_heightfield_get_info(field, &info));
    assert_int_equal(info.removed_triangles, 1);
    assert_vec3_near(corners[6], 2, 1, 0, 0);
    assert_vec3_near(corners[7], 2, 1, 1, 0);
    assert_vec3_near(corners[8], 4, 2, 0, 0);
    rpb_shape_release(field);

    field = field_of(
        "'spacing': [0.3, 2], 'first': [10, -1], 'height_scale': 3, 'heights': [[1, 0], [0, 0]]");
    rpb_shape_get_triangles(field, corners, 1);
    assert_vec3_near(corners[0], 3, 3, -2, 0);
    rpb_shape_release(field);
}

typedef struct style {
    int depth, color_type, interlace;
    double gamma; // Or 0.
} style;

// Pixel i is i fifteenths of white, which 4 bits can hold. Where there is alpha, the last has none.
static void write_picture(style s, uint16_t tint)
{
    FILE *file = fopen("hills.png", "wb");
    assert_non_null(file);
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    png_init_io(png, file);
    png_set_IHDR(png, info, COLUMNS, ROWS, s.depth, s.color_type, s.interlace, 0, 0);
    png_color palette[16];
    for (int i = 0; i < 16; i++)
        palette[i].red = palette[i].green = palette[i].blue = (png_byte)(17 * i);
    if (s.color_type == PNG_COLOR_TYPE_PALETTE) png_set_PLTE(png, info, palette, 16);
    if (s.gamma > 0) png_set_gAMA(png, info, s.gamma);
    size_t channels = png_get_channels(png, info), size = s.depth == 16 ? 2 : 1;
    png_byte bytes[COUNT * 8];
    for (size_t i = 0; i < COUNT * channels; i++) {
        size_t pixel = i / channels, level = pixel + 1;
        if (channels % 2 == 0 && i % channels == channels - 1) level = pixel + 1 < COUNT ? 7 : 0;
        memset(bytes + i * size, (int)(s.depth == 4 ? level : 17 * level), size);
    }
    bytes[(channels + 1) * size] ^= (png_byte)tint;
    png_bytep rows[ROWS];
    for (size_t row = 0; row < ROWS; row++)
        rows[row] = bytes + row * COLUMNS * channels * size;
    png_set_rows(png, info, rows);
    png_write_png(png, info, PNG_TRANSFORM_PACKING, NULL);
    png_destroy_write_struct(&png, &info);
    assert_int_equal(fclose(file), 0);
}

static void a_picture_gives_its_stored_values_however_it_was_saved(void **state)
{
    (void)state;
    const style styles[] = {
        {8, PNG_COLOR_TYPE_GRAY, 0, 0},        {16, PNG_COLOR_TYPE_GRAY, 0, 0},
        {8, PNG_COLOR_TYPE_GRAY, 0, 1},        {16, PNG_COLOR_TYPE_GRAY, 1, 0.45455},
        {4, PNG_COLOR_TYPE_GRAY, 1, 0},        {4, PNG_COLOR_TYPE_PALETTE, 0, 0.45455},
        {8, PNG_COLOR_TYPE_RGB, 0, 0.45455},   {8, PNG_COLOR_TYPE_RGBA, 0, 0},
        {16, PNG_COLOR_TYPE_GRAY_ALPHA, 0, 0}, {16, PNG_COLOR_TYPE_RGBA, 1, 0}};
    for (size_t i = 0; i < COUNT_OF(styles); i++) {
        write_picture(styles[i], 0);
        rpb_shape *field = field_of("'file': 'hills.png', 'height_scale': 30");
        float heights[COUNT];
        assert_ok(
            rpb_heightfield_read(field, &(rpb_heightfield_region){0, 0, COLUMNS, ROWS}, heights));
        bool has_hole = styles[i].color_type & PNG_COLOR_MASK_ALPHA;
        for (size_t k = 0; k < COUNT; k++)
            assert_true(has_hole && k == COUNT - 1 ? isnan(heights[k])
                                                   : heights[k] == 2 * (float)(k + 1));
        rpb_shape_release(field);
    }
}

static void a_bad_picture_is_refused_with_the_cause(void **state)
{
    (void)state;
    const char *fields = "'file': 'hills.png'";
    write_picture((style){8, PNG_COLOR_TYPE_RGB, 0, 0}, 1);
    assert_refused(fields, NULL,
                   "hills.png must be greyscale, and has a colour in column 1 of row 0");
    write_picture((style){8, PNG_COLOR_TYPE_GRAY, 0, 0}, 0);
    assert_refused(fields, &(rpb_read_options){.max_triangles = 15}, "triangles");
    for (off_t size = 50; size >= 0; size -= 5) {
        assert_int_equal(truncate("hills.png", size), 0);
        assert_refused(fields, NULL, "hills.png cannot be read as a PNG: it is cut short");
    }
    write_text("hills.png", "P2 2 2 255 0 0 0 0");
    assert_refused(fields, NULL, "Not a PNG");
    assert_refused("'file': 'nowhere.png'", NULL, "nowhere.png");
    assert_refused("'file': '../hills.png'", NULL, "folder");
}

static void a_bad_list_is_refused_with_the_cause(void **state)
{
    (void)state;
    const char *const cases[][2] = {
        {"'spacing': [1, 1]", "either 'heights' or 'file'"},
        {"'heights': [[0, 0], [0, 0]], 'file': 'a.png'", "either 'heights' or 'file'"},
        {"'heights': [0, 0, 0, 0]", "a list of rows"},
        {"'heights': [[0, 0]]", "from 2 to 8193 samples each way, and this has 2 by 1"},
        {"'heights': [[0, 0], [0]]", "'heights'[1] must be a list of 2 heights"},
        {"'heights': [[0, 0], [0, '1']]", "'heights'[1][1] must be a number"},
        {"'heights': [[0, -3.4e38], [0, 0]]", "or null for a hole"},
        {"'spacing': [1, 0]", "'spacing' must be a list of two numbers above 0"},
        {"'spacing': 2", "'spacing' must be a list"},
        {"'first': [0.5, 0]", "'first' must be a list of two whole numbers"},
        {"'height_scale': '2'", "'height_scale' must be a number"},
        {"'heights': [[0, 0], [0, 0]], 'first': [1000000000, 0]", "too fine"},
        {"'heights': [[0, 0], [0, 0]], 'spacing': [1e30, 1]", "at most 1e18"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_refused(cases[i][0], NULL, cases[i][1]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rows_run_along_z_and_null_is_a_hole),
        cmocka_unit_test(a_picture_gives_its_stored_values_however_it_was_saved),
        cmocka_unit_test(a_bad_picture_is_refused_with_the_cause),
        cmocka_unit_test(a_bad_list_is_refused_with_the_cause),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
