// rayprobe render: the pixels of its pictures, and what it does with mistakes.
#include "cli/dcl_frames.h"

#include <glob.h>
#include <math.h>
#include <png.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>

enum { SIDE = 41, MIDDLE = 20, RED = 0, GREEN = 1, BLUE = 2 };

typedef struct picture {
    uint8_t at[SIDE][SIDE][3]; // By row, then column.
} picture;

static picture decode(void)
{
    png_image image = {.version = PNG_IMAGE_VERSION};
    assert_true(png_image_begin_read_from_file(&image, "out.png"));
    assert_true(image.width == SIDE && image.height == SIDE && image.format == PNG_FORMAT_RGB);
    picture decoded;
    assert_true(png_image_finish_read(&image, NULL, decoded.at, 0, NULL));
    return decoded;
}

static picture render(const char *arguments)
{
    char line[256];
    snprintf(line, sizeof line, "render -o out.png --size 41x41 %s", arguments);
    assert_text(run_quietly(line, NULL), "");
    return decode();
}

static bool are_same(picture a, picture b)
{
    return memcmp(&a, &b, sizeof a) == 0;
}

static int byte_of(double linear)
{
    return (int)lround(255 * pow(linear, 1 / 2.2));
}

#define CAMERA "'camera': {'eye': [0, 0, 10], 'target': [0, 0, 0], 'fov': 90}"

// At z = 0 a unit is 2.05 pixels.
static void write_black_box(void)
{
    write_text("box.json",
               "{'colliders': [{'type': 'box', 'size': [8, 8, 2], 'position': [0, 0, -1]}],"
               "'ambient': [0, 0, 0], 'lights': [], " CAMERA "}");
}

static void pixels_follow_the_formulas(void **state)
{
    (void)state;
    write_text("scene.json",
               "{'colliders': [{'type': 'sphere', 'radius': 3, 'material':"
               " {'albedo': [0.5, 0.25, 0], 'emissive': [0, 0, 0.1]}}], 'ambient': [0.2, 0.4, 0.6],"
               " 'lights': [{'type': 'directional', 'direction': [3, 0, 4]}], " CAMERA "}");
    picture p = render("scene.json --samples 1");
    assert_int_equal(p.at[0][0][RED], 123);
    assert_int_equal(p.at[0][0][GREEN], 168);
    assert_int_equal(p.at[MIDDLE][MIDDLE][RED], byte_of(0.2 + 0.5 * 0.8));
    assert_int_equal(p.at[MIDDLE][MIDDLE][GREEN], byte_of(0.4 + 0.25 * 0.8));
    assert_int_equal(p.at[MIDDLE][MIDDLE][BLUE], byte_of(0.7));
}

static void bounces_limit_what_a_mirror_shows(void **state)
{
    (void)state;
    write_text("scene.json",
               "{'colliders': [{'type': 'sphere', 'radius': 3, 'material': {'specular': 1}},"
               " {'type': 'sphere', 'radius': 3, 'position': [0, 0, 15], 'material':"
               " {'emissive': [0, 1, 0]}}], 'ambient': [0, 0, 0], 'lights': [], " CAMERA "}");
    assert_int_equal(render("scene.json --samples 1").at[MIDDLE][MIDDLE][GREEN], 255);
    assert_int_equal(render("scene.json --bounces 0").at[MIDDLE][MIDDLE][GREEN], 0);
}

static void samples_round_up_and_threads_change_nothing(void **state)
{
    (void)state;
    write_text("scene.json", "{'colliders': [{'type': 'cone', 'radius': 1, 'height': 2}]}");
    picture usual = render("scene.json --threads 1");
    assert_true(are_same(usual, render("scene.json --threads 7")));
    assert_true(are_same(usual, render("scene.json --samples 2")));
    assert_false(are_same(usual, render("scene.json --samples 1")));
    picture finest = render("scene.json --samples 10");
    outcome result = run("render scene.json -o out.png --size 41x41 --samples 99", NULL);
    assert_int_equal(result.status, 0);
    assert_contains(result.err, "16 are taken");
    assert_true(are_same(finest, decode()));
}

static void a_bare_model_is_framed_and_lit_at_any_scale(void **state)
{
    (void)state;
    for (int power = -4; power <= 4; power += 4) {
        char text[256];
        double s = pow(10, power);
        snprintf(text, sizeof text, "v 0 0 0\nv %g 0 0\nv %g %g 0\nv 0 %g 0\nf 1 2 3 4\n", s, s, s,
                 s);
        write_text("square.obj", text);
        picture p = render("square.obj");
        assert_in_range(p.at[MIDDLE][MIDDLE][RED], 150, 254);
        for (int i = 0; i < SIDE; i++)
            assert_true(p.at[0][i][RED] < 60 && p.at[SIDE - 1][i][RED] < 60 &&
                        p.at[i][0][RED] < 60 && p.at[i][SIDE - 1][RED] < 60);
    }
}

static void each_view_shows_its_quantity(void **state)
{
    (void)state;
    write_text("scene.json",
               "{'colliders': [{'type': 'box', 'size': [4, 4, 4], 'position': [-4, 0, 0]},"
               " {'type': 'box', 'size': [8, 4, 1], 'position': [4, 0, -5]}], " CAMERA "}");
    picture p = render("scene.json --view normals");
    assert_memory_equal(p.at[MIDDLE][10], ((uint8_t[]){128, 128, 255}), 3);
    assert_memory_equal(p.at[0][0], ((uint8_t[]){0, 0, 0}), 3);
    p = render("scene.json --view depth");
    assert_true(p.at[MIDDLE][10][RED] > p.at[MIDDLE][30][RED] + 50);
    p = render("scene.json --view layers");
    assert_memory_equal(p.at[MIDDLE][10], p.at[MIDDLE][30], 3);
    p = render("scene.json --view ids");
    assert_memory_not_equal(p.at[MIDDLE][10], p.at[MIDDLE][30], 3);
}

static void rays_are_drawn_and_fainter_where_hidden(void **state)
{
    (void)state;
    write_black_box();
    write_text("rays.csv", "-100,0,-5,1,0,0\n");
    picture p = render("box.json --rays rays.csv");
    assert_int_equal(p.at[MIDDLE][2][BLUE], 255);
    assert_int_equal(p.at[MIDDLE][SIDE - 1][BLUE], 255);
    assert_in_range(p.at[MIDDLE][MIDDLE][BLUE], 50, 100);
    assert_int_equal(p.at[MIDDLE + 3][2][BLUE], 0);
}

static void a_ray_from_behind_the_eye_is_clipped_and_ends_at_its_hit(void **state)
{
    (void)state;
    write_black_box();
    write_text("rays.jsonl", "{'origin': [2, 0, 30], 'direction': [0, 0, -1]}\n");
    picture p = render("box.json --rays rays.jsonl");
    assert_memory_equal(p.at[MIDDLE][SIDE - 1], ((uint8_t[]){255, 214, 0}), 3);
    assert_memory_equal(p.at[MIDDLE][24], ((uint8_t[]){255, 32, 64}), 3);
    for (int x = 0; x < MIDDLE - 1; x++)
        assert_int_equal(p.at[MIDDLE][x][RED], 0);
}

static void a_decentraland_scene_is_not_mirrored(void **state)
{
    (void)state;
    assert_int_equal(mkdir("yard", 0700), 0);
    write_text("yard/scene.json", "{'scene': {'base': '3,4'}}");
    packet saved = {0};
    add_box(&saved, 512, 2, 0, 4, 1);
    add_box(&saved, 513, -2, 0, 4, 0);
    write_bytes("yard/main.crdt", saved.bytes, saved.size);
    picture p = render("yard --eye 0,0,0 --target 0,0,1 --fov 90 --view normals");
    assert_memory_equal(p.at[MIDDLE][32], ((uint8_t[]){128, 128, 0}), 3);
    assert_memory_equal(p.at[MIDDLE][8], ((uint8_t[]){0, 0, 0}), 3);
}

static void mistakes_leave_the_old_picture(void **state)
{
    (void)state;
    static const struct {
        const char *arguments;
        int status;
        const char *cause;
    } cases[] = {
        {"render box.json", 2, "needs -o"},
        {"render box.json -o out.png --size 30000x30000", 2, "--size may be"},
        {"render box.json -o out.png --size 20x20 --max-pixels 399", 2, "up to --max-pixels"},
        {"render box.json -o out.png --max-pixels 268435457", 2, "--max-pixels must be"},
        {"render box.json -o out.png --size 1000001x1", 2, "1000000 each way"},
        {"render box.json -o out.png --bounces 17", 2, "from 0 to 16"},
        {"render box.json -o out.png --samples 0", 2, "--samples must be"},
        {"render box.json -o out.png --fov 180", 2, "--fov must be"},
        {"render box.json -o out.png --eye 0,0,0", 1, "bad camera"},
        {"render box.json -o out.png --up 0,0,1", 1, "bad camera"},
        {"render box.json -o out.png --rays bad.jsonl", 1, "line 1"},
        {"render absent.json -o out.png", 1, "absent.json"},
        {"render box.json -o absent/out.png", 1, "cannot write"},
    };
    write_black_box();
    write_text("bad.jsonl", "{'origin': [0, 0, 0]}\n");
    picture old = render("box.json --view ids --max-pixels 1681");
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        outcome result = run(cases[i].arguments, NULL);
        assert_int_equal(result.status, cases[i].status);
        assert_contains(result.err, cases[i].cause);
        assert_true(are_same(old, decode()));
    }
}

static void a_failed_write_leaves_the_old_picture_and_no_draft(void **state)
{
    (void)state;
    write_black_box();
    picture old = render("box.json");
    struct rlimit usual;
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &usual), 0);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &(struct rlimit){200, usual.rlim_max}), 0);
    pid_t child = start_program("render box.json -o out.png --size 300x300 --view ids", -1, -1, -1);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &usual), 0);
    assert_int_equal(finish_program(child).status, 1);
    assert_true(are_same(old, decode()));
    glob_t drafts;
    assert_int_equal(glob(".rayprobe-*", 0, NULL, &drafts), GLOB_NOMATCH);
    globfree(&drafts);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pixels_follow_the_formulas),
        cmocka_unit_test(bounces_limit_what_a_mirror_shows),
        cmocka_unit_test(samples_round_up_and_threads_change_nothing),
        cmocka_unit_test(a_bare_model_is_framed_and_lit_at_any_scale),
        cmocka_unit_test(each_view_shows_its_quantity),
        cmocka_unit_test(rays_are_drawn_and_fainter_where_hidden),
        cmocka_unit_test(a_ray_from_behind_the_eye_is_clipped_and_ends_at_its_hit),
        cmocka_unit_test(a_decentraland_scene_is_not_mirrored),
        cmocka_unit_test(mistakes_leave_the_old_picture),
        cmocka_unit_test(a_failed_write_leaves_the_old_picture_and_no_draft),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
