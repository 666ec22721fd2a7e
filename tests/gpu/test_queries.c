// The contract at the top of query.glsl and query.wgsl, on rays whose answers are known.
#include "gpu/scenes.h"

#include <math.h>
#include <string.h>

typedef struct known_ray {
    shader_ray ray;
    float index, t, slope; // As in shader_answer.
} known_ray;

static const rpb_material PLAIN = {.albedo = {1, 1, 1}};

static void assert_answers(const rpb_packed *packed, const known_ray *known, size_t count)
{
    shader_ray rays[RAYS_A_ROW];
    shader_answer answers[RAYS_A_ROW];
    assert_in_range(count, 1, RAYS_A_ROW);
    for (size_t i = 0; i < count; i++)
        rays[i] = known[i].ray;
    cast_rays(packed, rays, count, answers);
    for (size_t i = 0; i < count; i++) {
        const shader_answer answer = answers[i];
        if (answer.index != known[i].index)
            fail_msg("Ray %zu hit %.0f, not %.0f", i, answer.index, known[i].index);
        assert_near(answer.is_occluded, known[i].index >= 0, 0);
        if (known[i].index < 0) continue;
        assert_near(answer.t, known[i].t, 1e-6 * known[i].t);
        assert_near(answer.slope, known[i].slope, 1e-5);
    }
}

static void assert_alone(rpb_occluder occluder, const known_ray *known, size_t count)
{
    test_scene scene = scene_of(&occluder, 1);
    assert_answers(&scene.packed, known, count);
    scene_release(&scene);
}

static void sphere_is_hit_from_outside_inside_and_afar(void **state)
{
    (void)state;
    const known_ray known[] = {
        {{{0, 0, 0}, 0, {0, 0, 4}, 9}, 0, 0.25f, -4},
        {{{0, 0, 2}, 0, {1, 0, 0}, 9}, 0, 1, 1},
        {{{0, 0, 0}, 2, {0, 0, 1}, 9}, 0, 3, 1},
        {{{0.6f, 0, 100002}, 0, {0, 0, -1}, 1e6f}, 0, 99999.2f, -0.8f},
        {{{1.001f, 0, 100002}, 0, {0, 0, -1}, 1e6f}, .index = -1},
        {{{0, 0, 0}, 0, {0, 0, -1}, 9}, .index = -1},
    };
    assert_alone(rpb_occluder_sphere((rpb_vec3){0, 0, 2}, 1, PLAIN), known, COUNT_OF(known));
}

static void box_is_hit_from_outside_inside_and_along_a_face(void **state)
{
    (void)state;
    const known_ray known[] = {
        {{{-5, 0, 0}, 0, {1, 0, 0}, 9}, 0, 4, -1},
        {{{-5, 0, 0}, 4, {1, 0, 0}, 4}, 0, 4, -1},
        {{{0, 0, 0}, 0, {1, 0, 0}, 9}, 0, 1, 1},
        {{{0, 0, 5}, 5, {0, 0, -1}, 9}, 0, 6, 1},
        {{{-3, 1, 0}, 0, {1, 0, 0}, 9}, 0, 2, -1},
        {{{-3, -1, 1}, 0, {1, -0.0f, -0.0f}, 9}, 0, 2, -1},
        {{{-3, 1.0000002f, 0}, 0, {1, 0, 0}, 9}, .index = -1},
        {{{0, 0, 0}, 0, {1, 0, 0}, 0.5f}, .index = -1},
    };
    assert_alone(rpb_occluder_box((rpb_vec3){1, -1, 1}, (rpb_vec3){-1, 1, -1}, PLAIN), known,
                 COUNT_OF(known));
}

static void triangle_of_any_size_faces_the_ray(void **state)
{
    (void)state;
    const float sizes[] = {1, 1e-9f, 1e9f};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        float s = sizes[i];
        const known_ray known[] = {
            {{{s / 4, s, s / 4}, 0, {0, -1, 0}, 2 * s}, 0, s, -1},
            {{{s / 4, -s, s / 4}, 0, {0, 1, 0}, 2 * s}, 0, s, -1},
            {{{s, s, s}, 0, {0, -1, 0}, 2 * s}, .index = -1},
            {{{-s, 0, s / 4}, 0, {1, 0, 0}, 2 * s}, .index = -1},
        };
        assert_alone(rpb_occluder_triangle((rpb_vec3){0, 0, 0}, (rpb_vec3){s, 0, 0},
                                           (rpb_vec3){0, 0, s}, PLAIN),
                     known, COUNT_OF(known));
    }
}

static void invalid_ray_misses(void **state)
{
    (void)state;
    const known_ray known[] = {
        {{{0, 0, 0}, 10, {0, 0, 1}, 1}, .index = -1},
        {{{0, 0, 0}, NAN, {0, 0, 1}, 10}, .index = -1},
        {{{0, 0, 0}, 0, {0, 0, 1}, INFINITY}, .index = -1},
        {{{0, 0, 0}, 0, {0, 0, 0}, 10}, .index = -1},
        {{{NAN, 0, 0}, 0, {0, 0, 1}, 10}, .index = -1},
        {{{0, 0, 0}, 0, {0, 0, INFINITY}, 10}, .index = -1},
    };
    assert_alone(rpb_occluder_sphere((rpb_vec3){0, 0, 0}, 2, PLAIN), known, COUNT_OF(known));
}

// Packed by hand, for what the packer would leave out or put in another order: one leaf holding
// two records. They are a sphere or a box about the origin, and end `depth` along Z.
static void assert_pair(float type, float depth, const float indices[2], float expected)
{
    float slots[20][4] = {{1, 2, 4, 0}, {-1, -1, -1, 0}, {1, 1, 1, 2}, {1, 0, 0, 0}};
    const float sphere[2][4] = {{0, 0, 0, 0}, {depth, 0, 0, 0}};
    const float box[2][4] = {{-1, -1, -depth, 1}, {1, 1, depth, 0}};
    for (size_t i = 0; i < 2; i++) {
        memcpy(slots[4 + 8 * i], type == 0 ? sphere : box, sizeof box);
        slots[6 + 8 * i][3] = indices[i];
    }
    const rpb_packed packed = {.floats = slots[0], .float_count = 4 * COUNT_OF(slots)};
    assert_answers(&packed, &(known_ray){{{0, 0, 5}, 0, {0, 0, -1}, 9}, expected, 5 - depth, -1},
                   1);
}

static void tie_goes_to_the_lowest_index_however_large(void **state)
{
    (void)state;
    assert_pair(0, 1, (const float[]){7, 3}, 3);
    assert_pair(0, 1, (const float[]){3, 7}, 3);
    assert_pair(1, 1, (const float[]){8388610, 8388609}, 8388609);
}

static void solid_with_no_volume_is_never_hit(void **state)
{
    (void)state;
    assert_pair(0, 0, (const float[]){0, 1}, -1);
    assert_pair(0, -1, (const float[]){0, 1}, -1);
    assert_pair(1, 0, (const float[]){0, 1}, -1);
}

static void triangle_with_no_area_is_never_hit(void **state)
{
    (void)state;
    const known_ray known[] = {{{{0.3f, 0.7f, 2}, 0, {0.7f, -0.7f, -2}, 9}, .index = -1},
                               {{{1, 1, 0}, 0, {0, -1, 0}, 9}, .index = -1}};
    const rpb_vec3 a = {0, 0, 0}, b = {4, 0, 0};
    assert_alone(rpb_occluder_triangle(a, (rpb_vec3){1, 0, 0}, b, PLAIN), known, COUNT_OF(known));
    assert_alone(rpb_occluder_triangle(a, b, b, PLAIN), known, COUNT_OF(known));
}

static void assert_shape(rpb_shape *shape, const known_ray *known, size_t count)
{
    const rpb_collider_desc collider = rpb_collider(0, shape);
    assert_alone(rpb_occluder_collider(&collider, PLAIN), known, count);
    rpb_shape_release(shape);
}

static void collider_is_hit_along_its_axis_and_from_afar(void **state)
{
    (void)state;
    const known_ray on_rod[] = {
        {{{0, 60, 0}, 0, {0, -1, 0}, 99}, 0, 9.99f, -1},
        {{{0, 0, 0}, 0, {0, 1, 0}, 99}, 0, 50.01f, 1},
        {{{0.006f, 49, 1000}, 0, {0, 0, -1}, 1e4f}, 0, 999.992f, -0.8f},
        {{{0.0101f, 49, 1000}, 0, {0, 0, -1}, 1e4f}, .index = -1},
        {{{0.0101f, 60, 0}, 0, {0, -1, 0}, 999}, .index = -1},
    };
    const known_ray on_cone[] = {
        {{{1.5f, 9, 0}, 0, {0, -1, 0}, 99}, 0, 9, -0.6f},
        {{{1.5f, -9, 0}, 0, {0, 1, 0}, 99}, 0, 7, -1},
        {{{0, 9, 0}, 0, {0, -1, 0}, 99}, 0, 7, -1},
        {{{-9, 3, 0}, 0, {1, 0, 0}, 99}, .index = -1},
        {{{-3, 4, 0}, 0, {3, -4, 0}, 99}, 0, 0.75f, -4.8f},
    };
    rpb_shape *rod, *cone;
    assert_ok(rpb_shape_capsule(&(rpb_capsule_desc){.radius = 0.01f, .height = 100}, &rod));
    assert_shape(rod, on_rod, COUNT_OF(on_rod));
    assert_ok(rpb_shape_cone(&(rpb_cone_desc){.radius = 3, .height = 4}, &cone));
    assert_shape(cone, on_cone, COUNT_OF(on_cone));
}

static void links_that_lead_back_end_the_walk(void **state)
{
    (void)state;
    float slots[10][4] = {{3, 0, 10, 0}};
    for (size_t node = 0; node < 3; node++)
        memcpy(slots[1 + 3 * node], (const float[2][4]){{-1, -1, -1, 0}, {1, 1, 1, 0}}, 32);
    const rpb_packed packed = {.floats = slots[0], .float_count = 4 * COUNT_OF(slots)};
    assert_answers(&packed, &(known_ray){{{0, 0, 5}, 0, {0, 0, -1}, 9}, .index = -1}, 1);
}

int run_query_tests(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sphere_is_hit_from_outside_inside_and_afar),
        cmocka_unit_test(box_is_hit_from_outside_inside_and_along_a_face),
        cmocka_unit_test(triangle_of_any_size_faces_the_ray),
        cmocka_unit_test(invalid_ray_misses),
        cmocka_unit_test(tie_goes_to_the_lowest_index_however_large),
        cmocka_unit_test(solid_with_no_volume_is_never_hit),
        cmocka_unit_test(triangle_with_no_area_is_never_hit),
        cmocka_unit_test(links_that_lead_back_end_the_walk),
    };
    const struct CMUnitTest exact[] = {
        cmocka_unit_test(collider_is_hit_along_its_axis_and_from_afar)};
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    return failures + (packs_instanced ? cmocka_run_group_tests(exact, NULL, NULL) : 0);
}
