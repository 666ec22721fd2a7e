// The packed scene of spheres, boxes and triangles, what packing refuses, and the frame array.
#include "trace/walker.h"

#include <stdlib.h>

static void assert_record_keeps(const rpb_occluder *record, const rpb_occluder *source)
{
    assert_int_equal(record->type, source->type);
    assert_memory_equal(&record->material, &source->material, sizeof source->material);
    rpb_vec3 a = source->points[0], b = source->points[1];
    if (source->type == RPB_OCCLUDER_SPHERE) {
        double drift = length(minus(widen(record->points[0]), widen(a)));
        assert_true(record->radius >= source->radius + drift);
        assert_near(record->radius, source->radius, 1e-6 * (source->radius + length(widen(a))));
    } else if (source->type == RPB_OCCLUDER_BOX) {
        assert_vec3_near(record->points[0], fminf(a.x, b.x), fminf(a.y, b.y), fminf(a.z, b.z), 0);
        assert_vec3_near(record->points[1], fmaxf(a.x, b.x), fmaxf(a.y, b.y), fmaxf(a.z, b.z), 0);
    } else {
        assert_memory_equal(record->points, source->points, sizeof source->points);
    }
}

static void assert_packs_faithfully(const rpb_occluder *occluders, size_t count)
{
    rpb_packed packed = checked_pack(occluders, count, 0);
    assert_int_equal(record_count(&packed), count);
    for (size_t r = 0; r < count; r++) {
        rpb_occluder record = record_at(&packed, r);
        const rpb_occluder *source = &occluders[record.id];
        assert_record_keeps(&record, source);
        assert_int_equal(packed.first_primitives[r], r);
        for (size_t k = 2; source->type != RPB_OCCLUDER_TRIANGLE && k < 5; k++)
            assert_vector_near(record_slot(&packed, r, k).xyz, source->points[0], 0);
    }
    rpb_packed_destroy(&packed);
    assert_null(packed.floats);
}

static void an_empty_scene_packs_as_two_slots(void **state)
{
    (void)state;
    rpb_packed packed = checked_pack(NULL, 0, 0);
    assert_memory_equal(packed.floats, ((float[8]){0, 0, 1, 0}), 8 * sizeof(float));
    rpb_packed_destroy(&packed);
}

static void nodes_enclose_records_and_records_their_sources(void **state)
{
    (void)state;
    const rpb_occluder awkward[] = {
        rpb_occluder_box(V(0.1f, -0.1f, 0.1f), V(-0.1f, 0.1f, -0.1f), MATTE),
        rpb_occluder_sphere(V(0.1f, -0.3f, 0.7f), 0.45f, MATTE),
        rpb_occluder_sphere(V(0, 1000.1f, 0), 0.45f, MATTE)};
    for (size_t i = 0; i < COUNT_OF(awkward); i++)
        assert_packs_faithfully(&awkward[i], 1);
    rng random = {6};
    for (size_t count = 1; count < 100; count++) {
        rpb_occluder *occluders = random_occluders(&random, count, count % 2 ? 3 : 1000);
        assert_packs_faithfully(occluders, count);
        free(occluders);
    }
}

static void lopsided_and_coincident_scenes_keep_leaves_small(void **state)
{
    (void)state;
    rpb_occluder balls[240];
    for (int i = 0; i < 240; i++)
        balls[i] = rpb_occluder_sphere(V(ldexpf(1, i - 120), 0, 0), ldexpf(0.1f, i - 120), MATTE);
    assert_packs_faithfully(balls, COUNT_OF(balls));
    for (int i = 0; i < 240; i++)
        balls[i] = rpb_occluder_sphere(V(0, 0, 2), 1, MATTE);
    assert_packs_faithfully(balls, COUNT_OF(balls));
}

static void walking_the_packed_scene_agrees_with_the_tracer(void **state)
{
    (void)state;
    rng random = {7};
    rpb_occluder *occluders = random_occluders(&random, 300, 6);
    for (size_t i = 0; i < 30; i++)
        occluders[270 + i] = occluders[i];
    for (size_t i = 30; i < 90; i += 3) {
        occluders[i].radius *= -1;
        occluders[i + 1].points[1].y = occluders[i + 1].points[0].y;
    }
    rpb_packed packed = checked_pack(occluders, 300, 0);
    rpb_tracer *tracer = tracer_of(occluders, 300);
    size_t hits = 0;
    for (int i = 0; i < 3000; i++) {
        rpb_trace_ray ray = random_ray(&random, 6);
        hits += assert_traces_to(tracer, &ray, walk(&packed, &ray));
    }
    assert_true(hits > 1000);
    rpb_tracer_destroy(tracer);
    rpb_packed_destroy(&packed);
    free(occluders);
}

static void assert_refused(const rpb_occluder *occluders, size_t count, float tolerance,
                           rpb_status status)
{
    rpb_tracer *tracer = tracer_of(occluders, count);
    rpb_packed packed = {.float_count = 1};
    const char *reason = NULL;
    assert_status(
        rpb_tracer_pack(tracer, &(rpb_pack_options){.tolerance = tolerance}, &packed, &reason),
        status);
    assert_true(reason && *reason);
    assert_true(!packed.floats && !packed.float_count && !packed.first_primitives);
    rpb_tracer_destroy(tracer);
}

static void what_floats_cannot_hold_is_refused_with_a_reason(void **state)
{
    (void)state;
    rpb_occluder ball = rpb_occluder_sphere(WHITE, 1, MATTE), bad[8];
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        bad[i] = ball;
    bad[0].points[0].z = NAN;
    bad[1].radius = INFINITY;
    bad[2].material.albedo.y = NAN;
    bad[3].material.emissive.x = INFINITY;
    bad[4].material.specular = NAN;
    bad[5].material.shininess = INFINITY;
    bad[6] = rpb_occluder_box(WHITE, V(0, NAN, 0), MATTE);
    bad[7] = rpb_occluder_triangle(WHITE, V(0, 1, 0), V(0, 0, -INFINITY), MATTE);
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        assert_refused(&bad[i], 1, 0, RPB_ERROR_NOT_FINITE);
    rpb_occluder huge = rpb_occluder_sphere(V(3e38f, 0, 0), 1e38f, MATTE);
    assert_refused(&huge, 1, 0, RPB_ERROR_LIMIT);
    assert_refused(&ball, 1, 0.3f, RPB_ERROR_ARGUMENT);
    assert_refused(&ball, 1, 1e-6f, RPB_ERROR_ARGUMENT);
}

static void too_many_triangles_are_refused_with_a_reason(void **state)
{
    (void)state;
    enum { CELLS = 20, TRIANGLES = 12 * CELLS * CELLS, COPIES = (1 << 24) / TRIANGLES + 1 };
    rpb_vec3 *corners = allocate(TRIANGLES, 3 * sizeof *corners);
    write_ball(CELLS, corners);
    rpb_shape *mesh = make_mesh(corners, TRIANGLES);
    rpb_occluder *copies = allocate(COPIES, sizeof *copies);
    for (int i = 0; i < COPIES; i++)
        copies[i] = shape_occluder(mesh, rpb_translation((float)i, 0, 0));
    assert_refused(copies, COPIES, 0, RPB_ERROR_LIMIT);
    assert_refused(copies, COPIES / 4 + 1, 0, RPB_ERROR_LIMIT);
    rpb_shape_release(mesh);
    free(copies);
    free(corners);
}

static void the_frame_array_holds_the_camera_and_the_lights(void **state)
{
    (void)state;
    rpb_light spot = rpb_light_spot(V(7, 8, 9), V(0, -2, 0), V(0.5f, 0.25f, 1), 6, 60);
    spot.falloff = 3;
    rpb_lighting lighting = rpb_lighting_from(&spot, 1, V(4, 5, 6));
    lighting.bias = 0.5f;
    lighting.reach = 70;
    rpb_frame frame = rpb_frame_from(V(1, 2, 3), V(1, 2, -3), 200, 100, &lighting);
    frame.up = V(0, 2, 1);
    const double expected[][4] = {{1, 2, 3, 1 / sqrt(3)}, {0, 0, -1, 2},      {1, 0, 0, 200},
                                  {0, 1, 0, 100},         {0.1, 0.1, 0.1, 1}, {4, 5, 6, 4},
                                  {0.1, 1000, 1, 0},      {0.5, 70, 0, 0},    {7, 8, 9, 2},
                                  {0, -1, 0, 6},          {0.5, 0.25, 1, 3},  {0.5, 0, 0, 0}};
    float floats[48];
    const char *reason = NULL;
    assert_int_equal(rpb_frame_float_count(&frame), 48);
    assert_status(rpb_frame_pack(&frame, floats, 47, &reason), RPB_ERROR_LIMIT);
    assert_non_null(reason);
    assert_ok(rpb_frame_pack(&frame, floats, 48, NULL));
    for (size_t i = 0; i < COUNT_OF(floats); i++)
        assert_near(floats[i], expected[i / 4][i % 4], 1e-7);
    frame.eye.x = NAN;
    assert_status(rpb_frame_pack(&frame, floats, 48, NULL), RPB_ERROR_NOT_FINITE);
}

// Adds one to each pair of a sample and a light that a pass draws. The last light is the ambient.
static void tally_pass(const rpb_frame *frame, size_t pass, uint8_t drawn[16][201])
{
    static float floats[32 + 16 * 200], whole[32 + 16 * 200];
    assert_ok(rpb_frame_pack(frame, whole, COUNT_OF(whole), NULL));
    assert_ok(rpb_frame_pack_pass(frame, pass, floats, COUNT_OF(floats), NULL));
    size_t lights = (size_t)floats[19], first = (size_t)floats[27], samples = (size_t)floats[30];
    assert_in_range(samples * (frame->max_bounces + 1) * (1 + lights), 1, 128);
    assert_in_range(first + samples, 1, frame->samples_per_axis * frame->samples_per_axis);
    for (size_t i = 0; i < 30; i++)
        assert_true(floats[i] == whole[i] || i == 19 || i == 27);
    for (size_t sample = first; sample < first + samples; sample++) {
        if (floats[31] == 0) drawn[sample][frame->lighting->light_count]++;
        for (size_t i = 0; i < lights; i++)
            drawn[sample][(size_t)floats[32 + 16 * i]]++;
    }
    size_t size = 32 + 16 * lights;
    assert_ok(rpb_frame_pack_pass(frame, pass, floats, size, NULL));
    assert_status(rpb_frame_pack_pass(frame, pass, floats, size - 1, NULL), RPB_ERROR_LIMIT);
}

static void passes_draw_each_sample_with_each_light_once_within_128_rays(void **state)
{
    (void)state;
    rpb_light lights[200];
    for (size_t i = 0; i < COUNT_OF(lights); i++)
        lights[i] = rpb_light_point(V((float)i, 0, 0), WHITE, 1);
    const size_t light_counts[] = {0, 1, 4, 6, 7, 24, 25, 127, 128, 200};
    for (uint32_t i = 0; i < COUNT_OF(light_counts) * 4 * 17; i++) {
        rpb_lighting lighting = rpb_lighting_from(lights, light_counts[i / 68], WHITE);
        rpb_frame frame = rpb_frame_from(WHITE, V(0, 0, 0), 4, 4, &lighting);
        frame.samples_per_axis = 1 + i % 4;
        frame.max_bounces = i / 4 % 17;
        size_t count = rpb_frame_pass_count(&frame);
        size_t samples = (size_t)frame.samples_per_axis * frame.samples_per_axis;
        assert_int_equal(count == 1,
                         samples * (frame.max_bounces + 1) * (1 + lighting.light_count) <= 128);
        uint8_t drawn[16][201] = {0};
        for (size_t pass = 0; pass < count; pass++)
            tally_pass(&frame, pass, drawn);
        for (size_t k = 0; k < samples * (lighting.light_count + 1); k++)
            assert_int_equal(drawn[k % samples][k / samples], 1);
        assert_status(rpb_frame_pack_pass(&frame, count, (float[32]){0}, 32, NULL),
                      RPB_ERROR_ARGUMENT);
    }
    assert_int_equal(rpb_frame_pass_count(NULL), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_empty_scene_packs_as_two_slots),
        cmocka_unit_test(nodes_enclose_records_and_records_their_sources),
        cmocka_unit_test(lopsided_and_coincident_scenes_keep_leaves_small),
        cmocka_unit_test(walking_the_packed_scene_agrees_with_the_tracer),
        cmocka_unit_test(what_floats_cannot_hold_is_refused_with_a_reason),
        cmocka_unit_test(too_many_triangles_are_refused_with_a_reason),
        cmocka_unit_test(the_frame_array_holds_the_camera_and_the_lights),
        cmocka_unit_test(passes_draw_each_sample_with_each_light_once_within_128_rays),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
