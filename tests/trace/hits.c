// What the tracer's rays hit: worked examples, ranges, ties, and random scenes by brute force.
#include "trace/occluders.h"

#include <stdlib.h>

#define MISS ((exact_hit){.t = INFINITY})
#define HIT(t, x, y, z, index) ((exact_hit){t, {x, y, z}, index})

static void expect(const rpb_tracer *tracer, rpb_vec3 origin, rpb_vec3 direction, exact_hit hit)
{
    rpb_trace_ray ray = rpb_trace_ray_from(origin, direction);
    assert_traces_to(tracer, &ray, hit);
}

// Along +X from x = -5.
static void expect_within(const rpb_tracer *tracer, float t_min, float t_max, exact_hit hit)
{
    rpb_trace_ray ray = {V(-5, 0, 0), t_min, V(1, 0, 0), t_max, 0};
    assert_traces_to(tracer, &ray, hit);
}

static void an_empty_scene_misses(void **state)
{
    (void)state;
    rpb_tracer *tracer = tracer_of(NULL, 0);
    expect(tracer, V(0, 0, 0), V(0, 0, 1), MISS);
    rpb_bounds bounds = rpb_tracer_bounds(tracer);
    assert_true(bounds.min.x > bounds.max.x);
    rpb_tracer_destroy(tracer);
}

static void a_triangle_faces_the_ray_within_the_default_range(void **state)
{
    (void)state;
    rpb_occluder triangle = rpb_occluder_triangle(V(0, 0, 0), V(1, 0, 0), V(0, 0, 1), MATTE);
    rpb_tracer *tracer = tracer_of(&triangle, 1);
    expect(tracer, V(0.25f, 1, 0.25f), V(0, -1, 0), HIT(1, 0, 1, 0, 0));
    expect(tracer, V(0.25f, -1, 0.25f), V(0, 1, 0), HIT(1, 0, -1, 0, 0));
    expect(tracer, V(0.25f, 1000, 0.25f), V(0, -1, 0), HIT(1000, 0, 1, 0, 0));
    expect(tracer, V(0.25f, 0.001f, 0.25f), V(0, -1, 0), HIT(0.001f, 0, 1, 0, 0));
    expect(tracer, V(0.25f, 2000, 0.25f), V(0, -1, 0), MISS);
    expect(tracer, V(0.25f, 0, 0.25f), V(0, -1, 0), MISS);
    rpb_tracer_destroy(tracer);
}

static void a_box_is_hit_from_inside_outside_and_along_a_face(void **state)
{
    (void)state;
    rpb_occluder box = rpb_occluder_box(V(1, -1, 1), V(-1, 1, -1), MATTE);
    rpb_tracer *tracer = tracer_of(&box, 1);
    expect(tracer, V(0, 0, 0), V(1, 0, 0), HIT(1, 1, 0, 0, 0));
    expect(tracer, V(-5, 0, 0), V(1, 0, 0), HIT(4, -1, 0, 0, 0));
    expect(tracer, V(-3, 1, 0), V(1, 0, 0), HIT(2, -1, 0, 0, 0));
    expect(tracer, V(-1.0005f, 0, 0), V(1, 0, 0), HIT(2.0005, 1, 0, 0, 0));
    rpb_tracer_destroy(tracer);
}

static void ranges_are_inclusive_and_bad_rays_miss(void **state)
{
    (void)state;
    const rpb_occluder solids[] = {rpb_occluder_box(V(-1, -1, -1), WHITE, MATTE),
                                   rpb_occluder_sphere(V(0, 0, 0), 1, MATTE)};
    const float bad[][2] = {{10, 1}, {NAN, 10}, {0, NAN}, {0.001f, INFINITY}, {-INFINITY, 10}};
    for (size_t i = 0; i < COUNT_OF(solids); i++) {
        rpb_tracer *tracer = tracer_of(&solids[i], 1);
        expect_within(tracer, 4, 4, HIT(4, -1, 0, 0, 0));
        expect_within(tracer, 4, 9, HIT(4, -1, 0, 0, 0));
        expect_within(tracer, 0, FLT_MAX, HIT(4, -1, 0, 0, 0));
        expect_within(tracer, nextafterf(4, 5), 6, HIT(6, 1, 0, 0, 0));
        expect_within(tracer, 6, 9, HIT(6, 1, 0, 0, 0));
        expect_within(tracer, 0, nextafterf(4, 0), MISS);
        expect_within(tracer, 4.5f, 5.5f, MISS);
        for (size_t j = 0; j < COUNT_OF(bad); j++)
            expect_within(tracer, bad[j][0], bad[j][1], MISS);
        expect(tracer, V(0, 0, 0), V(0, 0, 0), MISS);
        expect(tracer, V(0, 0, 0), V(INFINITY, 0, 0), MISS);
        expect(tracer, V(0, NAN, 0), V(1, 0, 0), MISS);
        rpb_tracer_destroy(tracer);
    }
}

static void a_range_may_start_far_below_zero(void **state)
{
    (void)state;
    const rpb_occluder balls[] = {rpb_occluder_sphere(V(0, 0, 0), 1, MATTE),
                                  rpb_occluder_sphere(V(-8.3f, 0, 0), 1, MATTE)};
    rpb_tracer *tracer = tracer_of(balls, 2);
    expect_within(tracer, -3, -1, HIT(-2.3, 1, 0, 0, 1));
    expect_within(tracer, -2, 9, HIT(4, -1, 0, 0, 0));
    const float starts[] = {-5, -1000, -1e9f, -FLT_MAX};
    for (size_t i = 0; i < COUNT_OF(starts); i++)
        expect_within(tracer, starts[i], 9, HIT(-4.3, -1, 0, 0, 1));
    rpb_tracer_destroy(tracer);
}

static void t_counts_direction_lengths_and_ties_go_to_the_lowest_index(void **state)
{
    (void)state;
    rpb_occluder balls[5];
    for (size_t i = 0; i < COUNT_OF(balls); i++) {
        balls[i] = rpb_occluder_sphere(V(0, 0, 2), 1, MATTE);
        balls[i].id = 9 - i;
    }
    rpb_tracer *tracer = tracer_of(balls, COUNT_OF(balls));
    expect(tracer, V(0, 0, 0), V(0, 0, 4), HIT(0.25, 0, 0, -1, 0));
    expect(tracer, V(0, 0, 0), V(0, 0, 1), HIT(1, 0, 0, -1, 0));
    rpb_tracer_destroy(tracer);

    rpb_occluder kinds[5] = {balls[0], rpb_occluder_box(V(-1, -1, 1), V(1, 1, 2), MATTE),
                             rpb_occluder_triangle(V(-1, -1, 1), V(1, -1, 1), V(0, 1, 1), MATTE)};
    kinds[3] = kinds[0];
    kinds[4] = kinds[1];
    for (size_t first = 0; first < 3; first++) {
        tracer = tracer_of(kinds + first, 3);
        expect(tracer, V(0, 0, 0), V(0, 0, 1), HIT(1, 0, 0, -1, 0));
        rpb_tracer_destroy(tracer);
    }
}

static void degenerate_occluders_are_never_hit_but_keep_their_index(void **state)
{
    (void)state;
    const rpb_occluder occluders[] = {
        rpb_occluder_sphere(V(0, 0, 3), 0, MATTE),
        rpb_occluder_sphere(V(0, 0, 3), -1, MATTE),
        rpb_occluder_sphere(V(NAN, 0, 3), 1, MATTE),
        rpb_occluder_sphere(V(0, 0, 3), INFINITY, MATTE),
        rpb_occluder_box(V(-1, -1, 3), V(1, 1, 3), MATTE),
        rpb_occluder_box(V(0, -1, 2), V(0, 1, 3), MATTE),
        rpb_occluder_box(V(-1, -1, 2), V(1, INFINITY, 3), MATTE),
        rpb_occluder_box(V(-1, -1, 2), V(1, NAN, 3), MATTE),
        rpb_occluder_triangle(V(-1, 0, 3), V(0, 0, 3), V(1, 0, 3), MATTE),
        rpb_occluder_triangle(V(-1, -1, 3), V(1, -1, 3), V(0, NAN, 3), MATTE),
        rpb_occluder_sphere(V(0, 0, 9), 1, MATTE)};
    rpb_tracer *tracer = tracer_of(occluders, COUNT_OF(occluders));
    expect(tracer, V(0, 0, 0), V(0, 0, 1), HIT(8, 0, 0, -1, 10));
    rpb_tracer_destroy(tracer);
}

static void the_nearest_of_balls_growing_a_hundredfold_is_found(void **state)
{
    (void)state;
    rpb_occluder balls[19];
    for (size_t i = 0; i < COUNT_OF(balls); i++) {
        float x = (float)pow(100, (double)i);
        balls[i] = rpb_occluder_sphere(V(x, 0, 0), x / 10, MATTE);
    }
    rpb_tracer *tracer = tracer_of(balls, COUNT_OF(balls));
    rpb_trace_ray ray = {V(0, 0, 0), 0.001f, V(1, 0, 0), 1e38f, 0};
    assert_traces_to(tracer, &ray, HIT(0.9, -1, 0, 0, 0));
    rpb_tracer_destroy(tracer);
}

static void a_meshs_surfaces_replace_its_albedo(void **state)
{
    (void)state;
    rpb_vec3 corners[4][3];
    for (int i = 0; i < 4; i++)
        for (int k = 0; k < 3; k++)
            corners[i][k] = V((float)(i + (k == 1)), k == 2, 0);
    rpb_model_surface surfaces[] = {{0, 1, {1, 0, 0, 1}, ""}, {2, 1, {0.25f, 0, 0, 1}, ""}};
    rpb_occluder mesh = shape_occluder(make_mesh(corners[0], 4), rpb_translation(0, 0, 2));
    mesh.surfaces = surfaces;
    mesh.surface_count = 2;
    mesh.layers = 0;
    rpb_tracer *tracer = tracer_of(&mesh, 1);
    rpb_shape_release(mesh.shape);
    surfaces[0].color[0] = 0;
    const float reds[] = {1, 0.5f, 0.25f, 0.5f};
    for (uint32_t i = 0; i < 4; i++) {
        rpb_trace_ray ray = rpb_trace_ray_from(V((float)i + 0.25f, 0.25f, 0), V(0, 0, 1));
        rpb_trace_hit hit;
        assert_true(rpb_trace_closest(tracer, &ray, &hit));
        assert_int_equal(hit.triangle, i);
        assert_true(hit.material.albedo.x == reds[i]);
        assert_vec3_near(hit.normal, 0, 0, -1, 0);
    }
    rpb_tracer_destroy(tracer);
}

static void random_scenes_match_brute_force_in_every_octant(void **state)
{
    (void)state;
    const size_t counts[] = {96, 600};
    rng random = {1};
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        rpb_occluder *occluders = random_occluders(&random, counts[i], 6);
        rpb_tracer *tracer = tracer_of(occluders, counts[i]);
        size_t hits[8] = {0};
        for (int r = 0; r < 3000; r++) {
            rpb_trace_ray ray = random_ray(&random, 6);
            exact_hit expected = exact_closest(occluders, counts[i], &ray);
            if (!assert_traces_to(tracer, &ray, expected)) continue;
            hits[(ray.direction.x < 0) + 2 * (ray.direction.y < 0) + 4 * (ray.direction.z < 0)]++;
            rpb_trace_hit hit;
            rpb_trace_closest(tracer, &ray, &hit);
            assert_memory_equal(&hit.material, &occluders[hit.occluder].material,
                                sizeof hit.material);
            assert_int_equal(hit.triangle, RPB_NO_TRIANGLE);
        }
        for (int octant = 0; octant < 8; octant++)
            assert_true(hits[octant] > 40);
        rpb_tracer_destroy(tracer);
        free(occluders);
    }
}

static void assert_finds(const rpb_tracer *tracer, rpb_trace_ray ray, float t_min, float t_max,
                         const rpb_trace_hit *expected)
{
    ray.t_min = t_min;
    ray.t_max = t_max;
    rpb_trace_hit hit;
    assert_int_equal(rpb_trace_closest(tracer, &ray, &hit), expected != NULL);
    assert_int_equal(rpb_trace_occluded(tracer, &ray), expected != NULL);
    if (expected) assert_memory_equal(&hit, expected, sizeof hit);
    rpb_lighting dark = rpb_lighting_from(NULL, 0, WHITE);
    dark.ambient = V(0, 0, 0);
    assert_near(rpb_trace_with_bounces(tracer, &ray, &dark, 0).x, expected ? 1 : 0, 0);
}

static void a_range_that_ends_at_a_hits_own_t_keeps_it_and_no_shorter_one_does(void **state)
{
    (void)state;
    enum { COUNT = 90 };
    rng random = {22};
    rpb_occluder *occluders = random_occluders(&random, COUNT, 4);
    for (size_t i = 0; i < COUNT; i++)
        occluders[i].material.emissive = WHITE;
    rpb_tracer *tracer = tracer_of(occluders, COUNT);
    size_t ahead = 0, behind = 0;
    for (int i = 0; i < 20000; i++) {
        float length = powf(10, i % 3 ? rng_float(&random, -2, 2) : rng_float(&random, -30, 30));
        rpb_trace_ray ray = random_ray(&random, 4);
        ray.direction = vec3_scale(rng_direction(&random), length);
        ray.t_min = rng_float(&random, i % 4 ? -2 : -40, 2) / length;
        ray.t_max = 50 / length;
        rpb_trace_hit hit, next;
        if (!rpb_trace_closest(tracer, &ray, &hit)) continue;
        ++*(hit.t < 0 ? &behind : &ahead);
        assert_finds(tracer, ray, ray.t_min, hit.t, &hit);
        assert_finds(tracer, ray, hit.t, ray.t_max, &hit);
        assert_finds(tracer, ray, hit.t, hit.t, &hit);
        assert_finds(tracer, ray, ray.t_min, nextafterf(hit.t, -INFINITY), NULL);
        ray.t_min = nextafterf(hit.t, INFINITY);
        if (rpb_trace_closest(tracer, &ray, &next)) assert_true(next.t > hit.t);
    }
    assert_true(ahead > 2000 && behind > 2000);
    rpb_tracer_destroy(tracer);
    free(occluders);
}

static void hits_behind_the_origin_match_brute_force(void **state)
{
    (void)state;
    enum { COUNT = 90 };
    rng random = {23};
    rpb_occluder *occluders = random_occluders(&random, COUNT, 4);
    rpb_tracer *tracer = tracer_of(occluders, COUNT);
    size_t hits = 0;
    for (int i = 0; i < 3000; i++) {
        rpb_trace_ray ray = random_ray(&random, 4);
        ray.t_min = -ray.t_max;
        if (i % 2) ray.t_max = ray.t_min / 8;
        hits += assert_traces_to(tracer, &ray, exact_closest(occluders, COUNT, &ray));
    }
    assert_true(hits > 500);
    rpb_tracer_destroy(tracer);
    free(occluders);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_empty_scene_misses),
        cmocka_unit_test(a_triangle_faces_the_ray_within_the_default_range),
        cmocka_unit_test(a_box_is_hit_from_inside_outside_and_along_a_face),
        cmocka_unit_test(ranges_are_inclusive_and_bad_rays_miss),
        cmocka_unit_test(a_range_may_start_far_below_zero),
        cmocka_unit_test(a_range_that_ends_at_a_hits_own_t_keeps_it_and_no_shorter_one_does),
        cmocka_unit_test(hits_behind_the_origin_match_brute_force),
        cmocka_unit_test(t_counts_direction_lengths_and_ties_go_to_the_lowest_index),
        cmocka_unit_test(degenerate_occluders_are_never_hit_but_keep_their_index),
        cmocka_unit_test(the_nearest_of_balls_growing_a_hundredfold_is_found),
        cmocka_unit_test(a_meshs_surfaces_replace_its_albedo),
        cmocka_unit_test(random_scenes_match_brute_force_in_every_octant),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
