// Rendering: pixels, tiles, views, refused frames, and scenes of very different sizes.
#include "trace/occluders.h"

#include <stdlib.h>
#include <string.h>

enum { WIDTH = 67, HEIGHT = 41 };

typedef uint8_t picture[HEIGHT][WIDTH][3];

static void render(const rpb_tracer *tracer, const rpb_frame *frame, picture pixels)
{
    assert_ok(rpb_render(tracer, frame, (rpb_tile){0, 0, WIDTH, HEIGHT}, (uint8_t *)pixels,
                         sizeof pixels[0]));
}

static rpb_tracer *busy_scene(rng *random, rpb_light lights[3])
{
    random_lights(random, lights);
    rpb_occluder *occluders = random_occluders(random, 60, 4);
    rpb_tracer *tracer = tracer_of(occluders, 60);
    free(occluders);
    return tracer;
}

static vector expected_color(const rpb_tracer *tracer, const rpb_frame *frame, int x, int y)
{
    vector forward = unit(widen(frame->forward)), right = unit(cross(forward, widen(frame->up)));
    vector up = cross(right, forward), sum = {0};
    double slope = tan(frame->fov_degrees * acos(-1) / 360);
    int side = (int)frame->samples_per_axis;
    for (int j = 0; j < side; j++)
        for (int i = 0; i < side; i++) {
            double u = 2 * (x + (i + 0.5) / side) / WIDTH - 1;
            double v = 1 - 2 * (y + (j + 0.5) / side) / HEIGHT;
            vector way = along(along(forward, right, slope * u * WIDTH / HEIGHT), up, slope * v);
            rpb_trace_ray ray = rpb_trace_ray_from(frame->eye, narrow(unit(way)));
            ray.t_min = frame->near_distance;
            ray.t_max = frame->far_distance;
            rpb_vec3 color =
                rpb_trace_with_bounces(tracer, &ray, frame->lighting, frame->max_bounces);
            sum = along(sum, widen(color), 1.0 / (side * side));
        }
    return sum;
}

static bool encodes(uint8_t byte, double linear)
{
    return fabs(byte - 255 * pow(fmin(linear, 1), 1 / 2.2)) <= 0.6;
}

static void an_empty_scene_shows_the_ambient_colour(void **state)
{
    (void)state;
    rpb_tracer *tracer = tracer_of(NULL, 0);
    rpb_lighting lighting = rpb_lighting_from(NULL, 0, WHITE);
    lighting.ambient = V(0.2f, 0.4f, 0.6f);
    rpb_trace_ray ray = rpb_trace_ray_from(WHITE, WHITE);
    assert_vector_near(rpb_trace(tracer, &ray, &lighting), lighting.ambient, 0);
    rpb_frame frame = rpb_frame_from(WHITE, V(0, 0, 0), WIDTH, HEIGHT, &lighting);
    assert_ok(rpb_frame_fit(&frame, &lighting, tracer));
    picture pixels;
    render(tracer, &frame, pixels);
    assert_memory_equal(pixels[3][5], ((uint8_t[]){123, 168, 202}), 3);
    rpb_tracer_destroy(tracer);
}

static void pixels_are_the_mean_of_their_sample_rays(void **state)
{
    (void)state;
    rng random = {4};
    rpb_light lights[3];
    rpb_tracer *tracer = busy_scene(&random, lights);
    rpb_lighting lighting = rpb_lighting_from(lights, 3, V(2, 3, 8));
    rpb_frame frame = rpb_frame_from(V(3, 2, 8), V(0, 0, 0), WIDTH, HEIGHT, &lighting);
    frame.up = V(1, 3, 0);
    frame.near_distance = 5;
    frame.far_distance = 11;
    for (frame.samples_per_axis = 1; frame.samples_per_axis <= 4; frame.samples_per_axis++) {
        frame.max_bounces = frame.samples_per_axis - 1;
        frame.fov_degrees -= 4;
        picture pixels;
        render(tracer, &frame, pixels);
        size_t strays = 0;
        for (int y = 0; y < HEIGHT; y++)
            for (int x = 0; x < WIDTH; x++) {
                vector color = expected_color(tracer, &frame, x, y);
                const uint8_t *p = pixels[y][x];
                strays +=
                    !(encodes(p[0], color.x) && encodes(p[1], color.y) && encodes(p[2], color.z));
            }
        // A direction's last bit can carry a sample over an edge.
        assert_in_range(strays, 0, 2);
    }
    rpb_tracer_destroy(tracer);
}

static void any_tiling_gives_the_same_pixels_in_every_view(void **state)
{
    (void)state;
    rng random = {5};
    rpb_light lights[3];
    rpb_tracer *tracer = busy_scene(&random, lights);
    rpb_lighting lighting = rpb_lighting_from(lights, 3, V(3, 2, 8));
    rpb_frame frame = rpb_frame_from(lighting.eye, V(0, 0, 0), WIDTH, HEIGHT, &lighting);
    for (uint32_t i = 0; i < 20; i++) {
        frame.view = (rpb_view)(i % 5);
        frame.samples_per_axis = 1 + i / 5;
        picture whole, tiled = {0};
        render(tracer, &frame, whole);
        rpb_tile tile = {0};
        for (; tile.y < HEIGHT; tile.y += tile.height) {
            tile.height = 1 + rng_below(&random, HEIGHT - tile.y);
            for (uint32_t end = WIDTH; end > 0; end = tile.x) {
                tile.x = rng_below(&random, end);
                tile.width = end - tile.x;
                uint8_t *first = (uint8_t *)tiled + 3 * (size_t)(tile.y * WIDTH + tile.x);
                assert_ok(rpb_render(tracer, &frame, tile, first, sizeof tiled[0]));
            }
        }
        assert_memory_equal(whole, tiled, sizeof whole);
    }
    rpb_tracer_destroy(tracer);
}

typedef struct swatches {
    uint8_t left[3], middle[3], right[3];
} swatches;

// Two boxes that mirror each other, the left with id 7, part 0 and layers 2; and one farther off.
static swatches view_of_boxes(rpb_view view, uint64_t id, uint32_t part, uint32_t layers)
{
    rpb_occluder boxes[] = {rpb_occluder_box(V(-9, -1, 0), V(-1, 1, 1), MATTE),
                            rpb_occluder_box(V(-1, -1, -5), V(1, 1, -4), MATTE),
                            rpb_occluder_box(V(1, -1, 0), V(9, 1, 1), MATTE)};
    boxes[0].id = 7;
    boxes[0].layers = 2;
    boxes[1].layers = 0;
    boxes[2].id = id;
    boxes[2].part = part;
    boxes[2].layers = layers;
    rpb_tracer *tracer = tracer_of(boxes, 3);
    rpb_lighting lighting = rpb_lighting_from(NULL, 0, V(0, 0, 8));
    rpb_frame frame = rpb_frame_from(lighting.eye, V(0, 0, 0), WIDTH, HEIGHT, &lighting);
    frame.view = view;
    picture pixels;
    render(tracer, &frame, pixels);
    rpb_tracer_destroy(tracer);
    assert_memory_equal(pixels[0][0], ((uint8_t[]){0, 0, 0}), 3);
    swatches seen;
    memcpy(seen.left, pixels[20][18], 3);
    memcpy(seen.middle, pixels[20][33], 3);
    memcpy(seen.right, pixels[20][48], 3);
    return seen;
}

static bool is_grey(const uint8_t pixel[3])
{
    return pixel[0] > 0 && pixel[0] == pixel[1] && pixel[1] == pixel[2];
}

static void views_show_normals_depth_ids_and_layers(void **state)
{
    (void)state;
    swatches seen = view_of_boxes(RPB_VIEW_NORMALS, 7, 0, 2);
    assert_memory_equal(seen.middle, ((uint8_t[]){128, 128, 255}), 3);
    seen = view_of_boxes(RPB_VIEW_DEPTH, 7, 0, 2);
    assert_true(is_grey(seen.middle) && seen.left[0] > seen.middle[0]);
    for (uint32_t changed = 0; changed < 8; changed++) {
        uint32_t id = 7 + (changed & 1), part = (changed >> 1) & 1, layers = 2 + (changed >> 2);
        seen = view_of_boxes(RPB_VIEW_IDS, id, part, layers);
        assert_int_equal(memcmp(seen.left, seen.right, 3) == 0, id == 7 && part == 0);
        seen = view_of_boxes(RPB_VIEW_LAYERS, id, part, layers);
        assert_int_equal(memcmp(seen.left, seen.right, 3) == 0, layers == 2);
        assert_true(is_grey(seen.middle) && !is_grey(seen.left));
    }
}

static void bad_frames_are_refused_with_a_reason_and_draw_nothing(void **state)
{
    (void)state;
    rpb_tracer *tracer = tracer_of(NULL, 0);
    rpb_light light = rpb_light_point(V(NAN, 0, 0), WHITE, 1);
    rpb_lighting lighting = rpb_lighting_from(NULL, 0, WHITE),
                 broken = rpb_lighting_from(&light, 1, WHITE);
    rpb_frame good = rpb_frame_from(V(0, 0, 5), V(0, 0, 0), 1, 1, &lighting), bad[16];
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        bad[i] = good;
    bad[0].samples_per_axis = 0;
    bad[1].samples_per_axis = 5;
    bad[2].max_bounces = 17;
    bad[3].width = 0;
    bad[4].height = 0;
    bad[5].fov_degrees = 0;
    bad[6].fov_degrees = 180;
    bad[7].forward = V(0, 0, 0);
    bad[8].up = good.forward;
    bad[9].near_distance = -1;
    bad[10].near_distance = good.far_distance;
    bad[11].far_distance = INFINITY;
    bad[12].eye.y = NAN;
    bad[13].lighting = NULL;
    bad[14].lighting = &broken;
    bad[15].view = (rpb_view)5;
    uint8_t pixel[6] = {0};
    const char *reason;
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        reason = NULL;
        rpb_status status = rpb_frame_check(&bad[i], &reason);
        assert_int_not_equal(status, RPB_OK);
        assert_true(reason && *reason);
        assert_status(rpb_render(tracer, &bad[i], (rpb_tile){0, 0, 1, 1}, pixel, 3), status);
    }
    good.max_bounces = 16;
    good.near_distance = 0;
    assert_ok(rpb_frame_check(&good, &reason));
    assert_null(reason);
    const rpb_tile outside[] = {{1, 0, 1, 1}, {0, 0, 1, 2}, {UINT32_MAX, 0, 2, 1}};
    for (size_t i = 0; i < COUNT_OF(outside); i++)
        assert_int_not_equal(rpb_render(tracer, &good, outside[i], pixel, 6), RPB_OK);
    assert_memory_equal(pixel, (uint8_t[6]){0}, sizeof pixel);
    rpb_tracer_destroy(tracer);
}

// How many pixels are lit inside a closed, tilted room of triangles with a ball in it.
static size_t lit_in_a_room(float size, uint64_t seed, bool lamp_inside)
{
    rpb_vec3 centre = vec3_scale(V(0.7f, -0.3f, 0.9f), size), corners[36];
    write_ball(1, corners);
    rpb_occluder occluders[] = {
        shape_occluder(make_mesh(corners, 12), placed(centre, seed, V(size, size, size))),
        rpb_occluder_sphere(vec3_along(centre, V(0.2f, 0, 0), size), size / 20, MATTE)};
    occluders[0].material.specular = lamp_inside ? 0 : 0.5f;
    rpb_tracer *tracer = tracer_of(occluders, 2);
    rpb_shape_release(occluders[0].shape);
    rpb_light lights[] = {rpb_light_point(centre, WHITE, 1),
                          rpb_light_point(vec3_along(centre, WHITE, 2 * size), WHITE, 1),
                          rpb_light_directional(V(-1, 2, -0.5f), WHITE)};
    lights[0].falloff = lights[1].falloff = 0;
    rpb_lighting lighting = rpb_lighting_from(lights + !lamp_inside, 2, centre);
    lighting.ambient = V(0, 0, 0);
    rpb_frame frame = rpb_frame_from(centre, occluders[1].points[0], WIDTH, HEIGHT, &lighting);
    frame.fov_degrees = 110;
    frame.samples_per_axis = lamp_inside ? 1 : 2;
    assert_ok(rpb_frame_fit(&frame, &lighting, tracer));
    picture pixels;
    render(tracer, &frame, pixels);
    size_t lit = 0;
    for (int i = 0; i < WIDTH * HEIGHT; i++)
        lit += pixels[i / WIDTH][i % WIDTH][0] > 0;
    rpb_tracer_destroy(tracer);
    return lit;
}

static void a_lamp_at_the_eye_lights_every_pixel_at_any_scale(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 8; seed++) {
        assert_int_equal(lit_in_a_room(0.01f, seed, true), WIDTH * HEIGHT);
        assert_int_equal(lit_in_a_room(10000, seed, true), WIDTH * HEIGHT);
    }
}

static void no_light_leaks_into_a_closed_room_at_any_scale(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 8; seed++) {
        assert_int_equal(lit_in_a_room(0.01f, seed, false), 0);
        assert_int_equal(lit_in_a_room(10000, seed, false), 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_empty_scene_shows_the_ambient_colour),
        cmocka_unit_test(pixels_are_the_mean_of_their_sample_rays),
        cmocka_unit_test(any_tiling_gives_the_same_pixels_in_every_view),
        cmocka_unit_test(views_show_normals_depth_ids_and_layers),
        cmocka_unit_test(bad_frames_are_refused_with_a_reason_and_draw_nothing),
        cmocka_unit_test(a_lamp_at_the_eye_lights_every_pixel_at_any_scale),
        cmocka_unit_test(no_light_leaks_into_a_closed_room_at_any_scale),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
