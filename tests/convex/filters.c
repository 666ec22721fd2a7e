// The filters, ranges and options of queries with a volume, and what they make of bad input.
#include "bodies.h"

// Unit boxes with ids 1 to 4, each on the layer of that bit and at x = 4 * id, and a unit ball.
typedef struct row {
    test_allocator counter;
    rpb_world *world;
    rpb_shape *ball, *rod;
    rpb_probe probe;
    rpb_ray ray;
} row;

static int make_row(void **state)
{
    static row made;
    test_allocator_init(&made.counter);
    const rpb_allocator *allocator = &made.counter.allocator;
    assert_ok(rpb_world_create(&(rpb_world_options){.allocator = allocator}, &made.world));
    for (uint32_t id = 1; id <= 4; id++) {
        give_shape(made.world, id, 0, make_box(1, 1, 1), rpb_translation(4 * (float)id, 0, 0));
        assert_ok(rpb_world_set_layers(made.world, id, 0, 1u << id));
    }
    assert_ok(
        rpb_shape_sphere(&(rpb_sphere_desc){.allocator = allocator, .radius = 0.5f}, &made.ball));
    assert_ok(
        rpb_shape_box(&(rpb_box_desc){.allocator = allocator, .size = {40, 1, 1}}, &made.rod));
    made.probe = rpb_probe_from(made.ball);
    made.ray = rpb_ray_from(V(0, 0, 0), V(1, 0, 0));
    *state = &made;
    return 0;
}

static int free_row(void **state)
{
    row *made = *state;
    rpb_world_destroy(made->world);
    rpb_shape_release(made->ball);
    rpb_shape_release(made->rod);
    return 0;
}

// `ids` has the bit of each box that must be hit.
static void assert_sweeps_see(const row *given, rpb_ray ray, const rpb_cast_options *options,
                              uint32_t ids)
{
    rpb_hit hits[4];
    uint32_t seen = 0;
    size_t count = rpb_sweep_all(given->world, &given->probe, &ray, options, hits, 4);
    for (size_t i = 0; i < count; i++)
        seen |= 1u << hits[i].id;
    assert_int_equal(seen, ids);
    assert_int_equal(rpb_sweep_any(given->world, &given->probe, &ray, options), ids != 0);
    assert_same_hit(&ray, sweep_with(given->world, &given->probe, ray, options),
                    count ? hits[0] : missed_hit());
}

static void assert_all_see(const row *given, uint32_t mask, const rpb_cast_options *options,
                           uint32_t ids)
{
    rpb_ray ray = given->ray;
    ray.mask = mask;
    assert_sweeps_see(given, ray, options, ids);
    size_t count = 0;
    for (uint32_t id = 1; id <= 4; id++) {
        rpb_vec3 centre = V(4 * (float)id, 0, 0);
        rpb_hit hit;
        size_t seen = ids >> id & 1;
        assert_int_equal(rpb_find_containing(given->world, centre, mask, options, NULL, 0), seen);
        assert_int_equal(rpb_find_closest(given->world, centre, 1, mask, options, &hit), seen);
        count += seen;
    }
    rpb_probe rod = rpb_probe_from(given->rod);
    assert_int_equal(rpb_overlap(given->world, &rod, mask, options, NULL, 0), count);
    assert_int_equal(rpb_cast_through(given->world, &ray, options, NULL, 0), 2 * count);
}

static void mask_picks_layers(void **state)
{
    for (uint32_t mask = 0; mask < 32; mask++)
        assert_all_see(*state, mask, NULL, mask & 30);
}

static void ignored_ids_are_passed_through(void **state)
{
    const row *given = *state;
    const uint64_t ids[] = {3, 1};
    assert_all_see(given, RPB_ALL_LAYERS,
                   &(rpb_cast_options){.ignored_ids = ids, .ignored_count = 2}, 4 | 16);
    rpb_ray ray = given->ray;
    ray.ignore_id = 1;
    assert_sweeps_see(given, ray, NULL, 30);
    ray.flags = RPB_RAY_IGNORE_ID;
    assert_sweeps_see(given, ray, NULL, 28);
}

static bool is_above(void *context, size_t ray_index, uint64_t id, uint32_t part)
{
    return ray_index == 0 && part == 0 && id > *(const uint64_t *)context;
}

static void predicate_picks_colliders(void **state)
{
    uint64_t least = 2;
    assert_all_see(*state, RPB_ALL_LAYERS,
                   &(rpb_cast_options){.predicate = is_above, .context = &least}, 8 | 16);
}

static void options_that_make_no_sense_find_nothing(void **state)
{
    assert_all_see(*state, RPB_ALL_LAYERS, &(rpb_cast_options){.ignored_count = 1}, 0);
}

static void sweep_begins_at_min_distance_and_measures_from_the_origin(void **state)
{
    const row *given = *state;
    rpb_ray ray = ray_within(V(0, 0, 0), V(5, 0, 0), 6, 11);
    assert_sweeps_see(given, ray, NULL, 4 | 8);
    rpb_hit hit = sweep_with(given->world, &given->probe, ray, NULL);
    assert_true(hit.distance == 7);
    assert_vec3_near(hit.position, 7.5, 0, 0, 1e-6);
}

static void probe_sunk_at_min_distance_hits_there_unless_overlaps_are_skipped(void **state)
{
    const row *given = *state;
    rpb_ray ray = ray_within(V(0, 0, 0), V(1, 0, 0), 4.75f, INFINITY);
    rpb_hit hit = sweep_with(given->world, &given->probe, ray, NULL);
    assert_true(hit.id == 1 && hit.flags == RPB_HIT_OVERLAP && hit.distance == 4.75f);
    assert_near(hit.depth, 0.25, 1e-6);
    assert_vec3_near(hit.normal, 1, 0, 0, 1e-6);
    assert_sweeps_see(given, ray, &(rpb_cast_options){.skip_overlaps = true}, 28);
}

static void culling_passes_through_backs_even_of_a_mirrored_mesh(void **state)
{
    const row *given = *state;
    for (int i = 0; i < 8; i++) {
        float side = i & 1 ? -1 : 1;
        rpb_vec3 scale = V(i & 2 ? -1 : 1, 1, i & 4 ? -1 : 1);
        bool back = side * scale.z < 0;
        rpb_world *world = world_of(make_square(), placed(V(0, 0, 0), 0, scale));
        rpb_ray ray = rpb_ray_from(V(0.25f, 0.5f, 3 * side), V(0, 0, -side));
        rpb_hit hit = sweep_with(world, &given->probe, ray, NULL);
        assert_true(hit.distance == 2.5f);
        assert_int_equal(hit.flags, back ? RPB_HIT_BACK_FACE : 0);
        assert_vec3_near(hit.normal, 0, 0, side, 1e-6);
        rpb_hit thin = cast_with(world, ray, NULL);
        assert_int_equal(hit.triangle, thin.triangle);
        assert_near(hit.u, thin.u, 1e-6);
        assert_near(hit.v, thin.v, 1e-6);
        rpb_cast_options culling = {.cull_back_faces = true};
        assert_same_hit(&ray, sweep_with(world, &given->probe, ray, &culling),
                        back ? missed_hit() : hit);
        rpb_world_destroy(world);
    }
}

static void queries_allocate_nothing(void **state)
{
    const row *given = *state;
    size_t calls = given->counter.calls;
    assert_all_see(given, RPB_ALL_LAYERS, NULL, 30);
    rpb_probe rod = rpb_probe_from(given->rod);
    rpb_hit hits[4];
    assert_int_equal(rpb_overlap(given->world, &rod, RPB_ALL_LAYERS, NULL, hits, 4), 4);
    assert_int_equal(given->counter.calls, calls);
}

static void assert_refused(row given, rpb_probe probe, rpb_status cause)
{
    assert_status(rpb_probe_check(&probe), cause);
    given.probe = probe;
    assert_sweeps_see(&given, given.ray, NULL, 0);
    probe.transform.position.x += 4;
    assert_int_equal(rpb_overlap(given.world, &probe, RPB_ALL_LAYERS, NULL, NULL, 0), 0);
}

static void invalid_probe_says_why_and_hits_nothing(void **state)
{
    const row *given = *state;
    assert_ok(rpb_probe_check(&given->probe));
    assert_status(rpb_probe_check(NULL), RPB_ERROR_NULL);
    assert_false(rpb_sweep_any(given->world, NULL, &given->ray, NULL));
    assert_refused(*given, rpb_probe_from(NULL), RPB_ERROR_NULL);

    const rpb_vec3 flat[] = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {1, 1, 0}};
    rpb_shape *shapes[] = {make_square(), make_hull(flat, 4)};
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        assert_refused(*given, rpb_probe_from(shapes[i]), RPB_ERROR_ARGUMENT);
        rpb_shape_release(shapes[i]);
    }
    rpb_probe probe = given->probe;
    probe.transform.y.z = NAN;
    assert_refused(*given, probe, RPB_ERROR_NOT_FINITE);
    probe.transform = rpb_translation(0, INFINITY, 0);
    assert_refused(*given, probe, RPB_ERROR_NOT_FINITE);
}

static void invalid_ray_or_point_finds_nothing(void **state)
{
    const row *given = *state;
    assert_sweeps_see(given, rpb_ray_from(V(4, 0, 0), V(0, 0, 0)), NULL, 0);
    assert_sweeps_see(given, rpb_ray_from(V(NAN, 0, 0), V(1, 0, 0)), NULL, 0);
    assert_sweeps_see(given, ray_within(V(0, 0, 0), V(1, 0, 0), 8, 4), NULL, 0);
    rpb_hit hit = missed_hit();
    assert_false(
        rpb_find_closest(given->world, V(NAN, 0, 0), INFINITY, RPB_ALL_LAYERS, NULL, &hit));
    assert_false(rpb_find_closest(given->world, V(4, 0, 0), NAN, RPB_ALL_LAYERS, NULL, &hit));
    assert_false(rpb_find_closest(given->world, V(4, 0, 0), -1, RPB_ALL_LAYERS, NULL, &hit));
    assert_same_hit(&given->ray, hit, missed_hit());
    assert_int_equal(rpb_find_containing(given->world, V(4, NAN, 0), RPB_ALL_LAYERS, NULL, NULL, 0),
                     0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(mask_picks_layers),
        cmocka_unit_test(ignored_ids_are_passed_through),
        cmocka_unit_test(predicate_picks_colliders),
        cmocka_unit_test(options_that_make_no_sense_find_nothing),
        cmocka_unit_test(sweep_begins_at_min_distance_and_measures_from_the_origin),
        cmocka_unit_test(probe_sunk_at_min_distance_hits_there_unless_overlaps_are_skipped),
        cmocka_unit_test(culling_passes_through_backs_even_of_a_mirrored_mesh),
        cmocka_unit_test(queries_allocate_nothing),
        cmocka_unit_test(invalid_probe_says_why_and_hits_nothing),
        cmocka_unit_test(invalid_ray_or_point_finds_nothing),
    };
    return cmocka_run_group_tests(tests, make_row, free_row);
}
