// The comparisons of compare.h.
#include "gpu/compare.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { RAY_COUNT = 256 * RAYS_A_ROW, PIXEL_COUNT = PICTURE_WIDTH * PICTURE_HEIGHT };

bool packs_instanced;

test_scene scene_of(const rpb_occluder *occluders, size_t count)
{
    // The CPU traces round shapes exactly, so their facets must be too fine to shade differently.
    const rpb_pack_options options = {.tolerance = packs_instanced ? 0 : 1e-4f,
                                      .is_instanced = packs_instanced};
    test_scene scene;
    assert_ok(rpb_tracer_create(occluders, count, NULL, &scene.tracer));
    assert_ok(rpb_tracer_pack(scene.tracer, &options, &scene.packed, NULL));
    return scene;
}

void scene_release(test_scene *scene)
{
    rpb_packed_destroy(&scene->packed);
    rpb_tracer_destroy(scene->tracer);
}

void cast_rays(const rpb_packed *packed, const shader_ray *rays, size_t count,
               shader_answer *answers)
{
    size_t rows = (count + RAYS_A_ROW - 1) / RAYS_A_ROW;
    shader_ray *padded = test_calloc(rows * RAYS_A_ROW, sizeof *padded);
    shader_answer *output = test_calloc(rows * RAYS_A_ROW, sizeof *output);
    memcpy(padded, rays, count * sizeof *rays);
    const draw_call call = {.kind = DRAW_RAYS,
                            .width = RAYS_A_ROW,
                            .height = (uint32_t)rows,
                            .scene = packed->floats,
                            .scene_bytes = packed->float_count * sizeof(float),
                            .input = padded,
                            .input_bytes = rows * RAYS_A_ROW * sizeof *padded};
    shaders.draw(&call, output);
    memcpy(answers, output, count * sizeof *answers);
    test_free(padded);
    test_free(output);
}

// In a box, or up to `spread` times as far from its middle.
static rpb_vec3 point_about(rng *random, rpb_bounds box, float spread)
{
    rpb_vec3 share = rng_vec3(random, 0.5f - spread / 2, 0.5f + spread / 2);
    return (rpb_vec3){box.min.x + share.x * (box.max.x - box.min.x),
                      box.min.y + share.y * (box.max.y - box.min.y),
                      box.min.z + share.z * (box.max.z - box.min.z)};
}

// Some have one or two zero components, and some a range that starts or ends within the scene.
static shader_ray random_ray(rng *random, rpb_bounds box)
{
    rpb_vec3 from = point_about(random, box, 2), to = point_about(random, box, 1);
    shader_ray ray = {from, 0.001f, {to.x - from.x, to.y - from.y, to.z - from.z}, 1000};
    if (rng_below(random, 8) == 0) ray.direction.x = 0;
    if (rng_below(random, 8) == 0) ray.direction.z = -0.0f;
    if (rng_below(random, 4) == 0) ray.t_min = rng_float(random, 0, 1);
    if (rng_below(random, 4) == 0) ray.t_max = rng_float(random, 1, 2);
    return ray;
}

static bool is_near(float t, float expected)
{
    return fabsf(t - expected) <= 1e-4f * (1 + expected);
}

static bool is_cpu_answer(const test_scene *scene, shader_ray given, shader_answer answer)
{
    const rpb_trace_ray ray = {.origin = given.origin,
                               .t_min = given.t_min,
                               .direction = given.direction,
                               .t_max = given.t_max};
    if (answer.is_occluded != (float)rpb_trace_occluded(scene->tracer, &ray)) return false;
    rpb_trace_hit hit;
    if (!rpb_trace_closest(scene->tracer, &ray, &hit)) return answer.index == -1;

    // A round collider has no triangles on the CPU, so any of its facets will do.
    const uint32_t *first = &scene->packed.first_primitives[hit.occluder];
    if (packs_instanced) return answer.index == (float)hit.occluder && is_near(answer.t, hit.t);
    if (hit.triangle != RPB_NO_TRIANGLE) return answer.index == (float)(*first + hit.triangle);
    return answer.index >= (float)first[0] && answer.index < (float)first[1];
}

void assert_rays_agree(const char *name, const test_scene *scene)
{
    static shader_ray rays[RAY_COUNT];
    static shader_answer answers[RAY_COUNT];
    rng random = {5};
    for (size_t i = 0; i < RAY_COUNT; i++)
        rays[i] = random_ray(&random, rpb_tracer_bounds(scene->tracer));
    cast_rays(&scene->packed, rays, RAY_COUNT, answers);

    int same = 0, hits = 0;
    for (size_t i = 0; i < RAY_COUNT; i++) {
        same += is_cpu_answer(scene, rays[i], answers[i]);
        hits += answers[i].index >= 0;
    }
    print_message("%s: %d of %d rays agree (%.3f%%), and %d hit\n", name, same, RAY_COUNT,
                  100.0 * same / RAY_COUNT, hits);
    assert_true(same >= 0.999 * RAY_COUNT);
    assert_in_range(hits, RAY_COUNT / 10, RAY_COUNT - RAY_COUNT / 10);
}

static void save_pictures(const char *name, const uint8_t *rgba, const uint8_t *rgb)
{
    const char *folder = getenv("RAYPROBE_PICTURES");
    if (!folder) return;
    char path[4096];
    snprintf(path, sizeof path, "%s/%s%s.ppm", folder, name, packs_instanced ? "-instanced" : "");
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    fprintf(file, "P6 %d %d 255\n", PICTURE_WIDTH, 2 * PICTURE_HEIGHT);
    for (size_t i = 0; i < PIXEL_COUNT; i++)
        fwrite(&rgba[4 * i], 3, 1, file);
    fwrite(rgb, 3, PIXEL_COUNT, file);
    assert_int_equal(fclose(file), 0);
}

static void draw_frame(const test_scene *scene, draw_kind kind, const float *frame, void *output)
{
    enum { LIGHT_COUNT = 19 };
    const draw_call call = {.kind = kind,
                            .width = PICTURE_WIDTH,
                            .height = PICTURE_HEIGHT,
                            .scene = scene->packed.floats,
                            .scene_bytes = scene->packed.float_count * sizeof(float),
                            .input = frame,
                            .input_bytes = (32 + 16 * (size_t)frame[LIGHT_COUNT]) * sizeof(float)};
    shaders.draw(&call, output);
}

static void assert_is_cpu_picture(const char *name, const test_scene *scene, const rpb_frame *frame,
                                  const uint8_t *drawn)
{
    static uint8_t expected[3 * PIXEL_COUNT];
    assert_true(frame->width == PICTURE_WIDTH && frame->height == PICTURE_HEIGHT);
    const rpb_tile whole = {0, 0, PICTURE_WIDTH, PICTURE_HEIGHT};
    assert_ok(rpb_render(scene->tracer, frame, whole, expected, 3 * (size_t)PICTURE_WIDTH));
    save_pictures(name, drawn, expected);

    int close = 0;
    for (size_t i = 0; i < PIXEL_COUNT; i++) {
        bool is_close = drawn[4 * i + 3] == 255;
        for (size_t channel = 0; channel < 3; channel++)
            is_close &= abs(drawn[4 * i + channel] - expected[3 * i + channel]) <= 2;
        close += is_close;
    }
    print_message("%s: %d of %d pixels agree (%.3f%%)\n", name, close, PIXEL_COUNT,
                  100.0 * close / PIXEL_COUNT);
    assert_true(close >= 0.995 * PIXEL_COUNT);
}

void assert_pictures_agree(const char *name, const test_scene *scene, const rpb_frame *frame)
{
    static uint8_t drawn[4 * PIXEL_COUNT];
    float floats[256];
    assert_ok(rpb_frame_pack(frame, floats, COUNT_OF(floats), NULL));
    draw_frame(scene, DRAW_PICTURE, floats, drawn);
    assert_is_cpu_picture(name, scene, frame, drawn);
}

void assert_passes_agree(const char *name, const test_scene *scene, const rpb_frame *frame)
{
    static float sums[4 * PIXEL_COUNT], colors[4 * PIXEL_COUNT];
    static uint8_t drawn[4 * PIXEL_COUNT];
    memset(sums, 0, sizeof sums);
    for (size_t pass = 0; pass < rpb_frame_pass_count(frame); pass++) {
        float floats[256];
        assert_ok(rpb_frame_pack_pass(frame, pass, floats, COUNT_OF(floats), NULL));
        draw_frame(scene, DRAW_PASS, floats, colors);
        for (size_t i = 0; i < COUNT_OF(sums); i++)
            sums[i] += colors[i];
    }
    for (size_t i = 0; i < COUNT_OF(sums); i++)
        drawn[i] = (uint8_t)lroundf(255 * powf(fminf(sums[i], 1), 1 / 2.2f));
    assert_is_cpu_picture(name, scene, frame, drawn);
}
