// A tracer's instanced packing: its hits, its sharing, its size and its moves.
#include "trace/instance_walker.h"
#include "trace/menagerie.h"

#include <stdlib.h>
#include <string.h>

enum { COUNT = 150, COLLIDERS = 120 };

static const rpb_model_surface STRIPES[] = {{0, 5, {1, 0, 0, 1}, ""}, {8, 30, {0, 1, 0, 1}, ""}};

static rpb_packed instanced_pack(const rpb_occluder *occluders, size_t count, float tolerance)
{
    rpb_tracer *tracer = tracer_of(occluders, count);
    rpb_packed packed;
    const char *reason = "unset";
    rpb_pack_options options = {.tolerance = tolerance, .is_instanced = true};
    assert_ok(rpb_tracer_pack(tracer, &options, &packed, &reason));
    assert_null(reason);
    rpb_tracer_destroy(tracer);
    assert_int_equal(packed.occluder_count, count);
    check_instanced(&packed);
    return packed;
}

// The colliders come first, and each shape is used several times.
static rpb_occluder *mixed_scene(rng *random)
{
    rpb_occluder *scene = random_occluders(random, COUNT, 8);
    for (size_t i = 0; i < COLLIDERS; i++) {
        rpb_shape *shape = i < 2 * SPECIES ? random_shape(random, i % SPECIES)
                                           : rpb_shape_retain(scene[i - 2 * SPECIES].shape);
        scene[i] = shape_occluder(shape, random_place(random, 8));
        scene[i].material = random_material(random);
        scene[i].id = (uint64_t)(i % 50) << 40;
        scene[i].layers = 1u << i % 32;
        scene[i].surfaces = STRIPES;
        scene[i].surface_count = is_flat(&scene[i].transform) ? 0 : rng_below(random, 3);
    }
    return scene;
}

static void free_scene(rpb_occluder *scene)
{
    for (size_t i = 0; i < COLLIDERS; i++)
        rpb_shape_release(scene[i].shape);
    free(scene);
}

static void assert_agrees(const rpb_packed *packed, const rpb_occluder *scene, rng *random,
                          int rays)
{
    rpb_tracer *tracer = tracer_of(scene, COUNT);
    int hits = 0;
    for (int i = 0; i < rays; i++) {
        rpb_trace_ray ray = random_ray(random, 8);
        rpb_trace_hit expected;
        instance_hit hit = walk_instanced(packed, &ray, RPB_ALL_LAYERS);
        assert_int_equal(rpb_trace_closest(tracer, &ray, &expected), hit.t < INFINITY);
        if (hit.t == INFINITY) continue;
        hits++;
        assert_int_equal(hit.index, expected.occluder);
        assert_near((hit.t - expected.t) * length(widen(ray.direction)), 0, 1e-4);
        if (is_flat(&scene[hit.index].transform)) continue;
        assert_int_equal(hit.triangle, expected.triangle);
        assert_vector_near(hit.albedo, expected.material.albedo, 0);
    }
    assert_true(hits > rays / 8);
    rpb_tracer_destroy(tracer);
}

static void every_shape_under_every_transform_is_hit_as_by_the_tracer(void **state)
{
    (void)state;
    for (uint64_t seed = 1; seed <= 4; seed++) {
        rng random = {seed};
        rpb_occluder *scene = mixed_scene(&random);
        rpb_packed packed = instanced_pack(scene, COUNT, 0);
        for (size_t i = 0; i < COLLIDERS; i++) {
            bool is_hit = i % SPECIES >= SOLID_SPECIES || !is_flat(&scene[i].transform);
            assert_int_equal(record_slot(&packed, i, 0).w >= 3, is_hit);
            rpb_vec3 rules = {(float)(scene[i].layers & 0xFFFF), (float)(scene[i].layers >> 16),
                              (float)(i % 50)};
            if (is_hit) assert_vector_near(record_slot(&packed, i, 7).xyz, rules, 0);
        }
        assert_agrees(&packed, scene, &random, 4000);
        rpb_packed_destroy(&packed);
        free_scene(scene);
    }
}

static void ball_support(void *context, const double direction[3], double point[3])
{
    (void)context;
    memcpy(point, direction, 3 * sizeof *point);
}

static void a_support_function_becomes_a_solid_subtree_within_the_tolerance(void **state)
{
    (void)state;
    rpb_shape *ball;
    assert_ok(rpb_shape_convex(&(rpb_convex_desc){.support = ball_support}, &ball));
    rpb_occluder occluder = shape_occluder(ball, rpb_identity());
    rpb_packed packed = instanced_pack(&occluder, 1, 0.001f);
    rpb_shape_release(ball);
    assert_true(record_slot(&packed, 0, 0).w == 3 && record_slot(&packed, 0, 0).xyz.y == 1);
    rng random = {5};
    for (int i = 0; i < 500; i++) {
        rpb_trace_ray ray = rpb_trace_ray_from(V(0, 0, 0), rng_direction(&random));
        assert_near(walk_instanced(&packed, &ray, RPB_ALL_LAYERS).t, 0.999, 0.001);
    }
    rpb_packed_destroy(&packed);
}

static void what_cannot_be_hit_is_a_point_and_nothing_is_two_slots(void **state)
{
    (void)state;
    const rpb_occluder scene[] = {
        rpb_occluder_sphere(WHITE, -1, MATTE), rpb_occluder_box(WHITE, V(1, 2, 3), MATTE),
        shape_occluder(make_mesh(NULL, 0), rpb_identity()),
        shape_occluder(make_square(), placed(WHITE, 0, V(0, 0, 0))),
        shape_occluder(make_hull((const rpb_vec3[]){{0, 0, 0}, {1, 0, 0}, {0, 1, 1}}, 3),
                       rpb_identity())};
    for (size_t i = 0; i < COUNT_OF(scene); i++) {
        rpb_packed packed = instanced_pack(&scene[i], 1, 0);
        rpb_occluder record = record_at(&packed, 0);
        assert_true(record.type == RPB_OCCLUDER_SPHERE && record.radius == 0);
        assert_vector_near(node_at(&packed, 0).lower, node_at(&packed, 0).upper, 0);
        rpb_packed_destroy(&packed);
        rpb_shape_release(scene[i].shape);
    }
    rpb_packed packed = instanced_pack(NULL, 0, 0);
    assert_memory_equal(packed.floats, ((float[8]){0, 0, 1}), sizeof(float[8]));
    rpb_packed_destroy(&packed);
}

static void a_thousand_capsules_and_ten_thousand_instances_take_under_4_mb(void **state)
{
    (void)state;
    enum { CAPSULES = 1000, ALL = 11000 };
    rng random = {6};
    rpb_shape *capsule = make_capsule(0.5f, 1), *mesh = ball_mesh(6);
    rpb_occluder *scene = allocate(ALL, sizeof *scene);
    for (size_t i = 0; i < ALL; i++) {
        rpb_transform place = placed(rng_vec3(&random, -99, 99), i, WHITE);
        scene[i] = shape_occluder(i < CAPSULES ? capsule : mesh, place);
        scene[i].surfaces = STRIPES;
        scene[i].surface_count = i % 2;
    }
    rpb_packed packed = instanced_pack(scene, ALL, 0);
    assert_int_equal(check_instanced(&packed), 2);
    assert_true(packed.float_count * sizeof(float) < 4000000);
    rpb_packed_destroy(&packed);

    rpb_tracer *tracer = tracer_of(scene, ALL);
    test_allocator counter;
    test_allocator_init(&counter);
    const char *reason;
    rpb_pack_options options = {.allocator = &counter.allocator};
    assert_status(rpb_tracer_pack(tracer, &options, &packed, &reason), RPB_ERROR_LIMIT);
    assert_non_null(strstr(reason, "is_instanced"));
    assert_true(counter.calls > 0 && counter.live_bytes == 0);
    rpb_tracer_destroy(tracer);
    rpb_shape_release(capsule);
    rpb_shape_release(mesh);
    free(scene);
}

static void a_vast_height_field_is_refused_before_its_triangles_are_made(void **state)
{
    (void)state;
    enum { SIDE = 1500 };
    float *heights = allocate((size_t)SIDE * SIDE, sizeof *heights);
    heights[SIDE + 1] = NAN;
    rpb_heightfield_desc desc = {.grid = {.columns = SIDE, .rows = SIDE, .spacing = {1, 1}},
                                 .samples = heights};
    rpb_shape *field;
    assert_ok(rpb_shape_heightfield(&desc, &field));
    rpb_occluder occluder = shape_occluder(field, rpb_identity());
    rpb_tracer *tracer = tracer_of(&occluder, 1);
    for (size_t is_instanced = 0; is_instanced < 2; is_instanced++) {
        test_allocator counter;
        test_allocator_init(&counter);
        rpb_pack_options options = {.is_instanced = is_instanced, .allocator = &counter.allocator};
        rpb_packed packed;
        assert_status(rpb_tracer_pack(tracer, &options, &packed, NULL), RPB_ERROR_LIMIT);
        assert_in_range(counter.calls, 1, is_instanced ? 5 : 2); // Only its lists.
    }
    rpb_tracer_destroy(tracer);
    rpb_shape_release(field);
    free(heights);
}

static void moved_occluders_are_hit_as_by_a_new_tracer(void **state)
{
    (void)state;
    rng random = {7};
    rpb_occluder *scene = mixed_scene(&random);
    rpb_packed packed = instanced_pack(scene, COUNT, 0);
    mirror copy = {0};
    follow_changes(&copy, &packed);
    for (int round = 0; round < 60; round++) {
        rpb_occluder_move moves[40];
        size_t count = rng_below(&random, COUNT_OF(moves));
        for (size_t i = 0; i < count; i++) {
            moves[i].occluder = rng_below(&random, COLLIDERS);
            moves[i].transform = scene[moves[i].occluder].transform = random_place(&random, 8);
        }
        assert_ok(rpb_packed_move(&packed, moves, count, NULL));
        assert_int_equal(follow_changes(&copy, &packed) > 0, count > 0);
        assert_false(packed.has_new_keys);
        check_instanced(&packed);
        assert_agrees(&packed, scene, &random, 200);
    }
    free(copy.floats);
    rpb_packed_destroy(&packed);
    free_scene(scene);
}

static void a_bad_move_spoils_its_whole_batch(void **state)
{
    (void)state;
    rng random = {8};
    rpb_occluder *scene = mixed_scene(&random);
    rpb_packed packed = instanced_pack(scene, COUNT, 0), flat = checked_pack(scene, 1, 0);
    mirror copy = {0};
    follow_changes(&copy, &packed);
    const struct {
        rpb_occluder_move move;
        rpb_status status;
    } cases[] = {{{COUNT, rpb_identity()}, RPB_ERROR_ARGUMENT},
                 {{COLLIDERS, rpb_identity()}, RPB_ERROR_ARGUMENT},
                 {{1, rpb_translation(NAN, 0, 0)}, RPB_ERROR_NOT_FINITE},
                 {{.occluder = 1}, RPB_ERROR_ZERO_TRANSFORM},
                 {{1, rpb_translation(FLT_MAX, 0, 0)}, RPB_ERROR_LIMIT}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const rpb_occluder_move moves[] = {{9, placed(WHITE, 1, V(1, 0, 1))}, cases[i].move};
        const char *reason = NULL;
        assert_status(rpb_packed_move(&packed, moves, 2, &reason), cases[i].status);
        assert_non_null(reason);
        assert_status(rpb_packed_move(&flat, moves, 1, NULL), RPB_ERROR_ARGUMENT);
        assert_ok(rpb_packed_move(&packed, &(rpb_occluder_move){0, scene[0].transform}, 1, NULL));
        assert_int_equal(follow_changes(&copy, &packed), 0);
    }
    assert_status(rpb_packed_move(&packed, NULL, 1, NULL), RPB_ERROR_NULL);
    free(copy.floats);
    rpb_packed_destroy(&packed);
    rpb_packed_destroy(&flat);
    free_scene(scene);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_shape_under_every_transform_is_hit_as_by_the_tracer),
        cmocka_unit_test(a_support_function_becomes_a_solid_subtree_within_the_tolerance),
        cmocka_unit_test(what_cannot_be_hit_is_a_point_and_nothing_is_two_slots),
        cmocka_unit_test(a_thousand_capsules_and_ten_thousand_instances_take_under_4_mb),
        cmocka_unit_test(a_vast_height_field_is_refused_before_its_triangles_are_made),
        cmocka_unit_test(moved_occluders_are_hit_as_by_a_new_tracer),
        cmocka_unit_test(a_bad_move_spoils_its_whole_batch),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
