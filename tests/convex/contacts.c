// What a game asks beside a sweep: the planes around a probe, a gap to keep, the surface's own
// normal, a ray that leaves a hit, and batches.
#include "blocks.h"

static size_t contacts_at(const rpb_world *world, rpb_probe probe, rpb_vec3 at, float margin,
                          rpb_hit hits[RPB_MAX_CONTACTS])
{
    probe.transform.position = at;
    size_t count =
        rpb_find_contacts(world, &probe, margin, RPB_ALL_LAYERS, NULL, hits, RPB_MAX_CONTACTS);
    assert_int_equal(rpb_find_contacts(world, &probe, margin, RPB_ALL_LAYERS, NULL, NULL, 0),
                     count);
    return count;
}

// `gap` is negative for a depth.
static void assert_has_plane(const level *plan, const rpb_hit *hits, size_t count, rpb_vec3 normal,
                             double gap)
{
    size_t found = 0;
    for (size_t i = 0; i < count; i++) {
        if (dot(widen(hits[i].normal), widen(level_direction(plan, normal))) < 1 - 1e-6) continue;
        assert_near(hits[i].distance - hits[i].depth, gap, 1e-4);
        assert_int_equal((hits[i].flags & RPB_HIT_OVERLAP) != 0, gap < 0);
        found++;
    }
    assert_int_equal(found, 1);
}

static void check_room(const level *plan, const rpb_world *world, int kind)
{
    body walker;
    rpb_hit hits[RPB_MAX_CONTACTS];
    make_walker(&walker, kind, plan);
    rpb_probe probe = body_probe(&walker);
    float half = kind == 1 || kind == 6 ? 0.5f : kind == 5 ? 0.35f : 0.25f;
    const float gaps[] = {0, 0.03125f, -0.015625f};
    for (size_t i = 0; i < 9; i++) {
        float floor = gaps[i % 3], wall = gaps[i / 3];
        rpb_vec3 open = V(-1 - (float)i / 8, 0.5f + floor, -1.25f);
        assert_int_equal(contacts_at(world, probe, level_point(plan, open), 0.125f, hits), 1);
        assert_has_plane(plan, hits, 1, V(0, 1, 0), floor);

        rpb_vec3 corner = level_point(plan, V(1 - half - wall, 0.5f + floor, 1 - half - 0.0625f));
        assert_int_equal(contacts_at(world, probe, corner, 0.046875f, hits), 2);
        assert_int_equal(contacts_at(world, probe, corner, 0.125f, hits), 3);
        assert_has_plane(plan, hits, 3, V(0, 1, 0), floor);
        assert_has_plane(plan, hits, 3, V(-1, 0, 0), wall);
        assert_has_plane(plan, hits, 3, V(0, 0, -1), 0.0625);
        for (size_t k = 1; k < 3; k++)
            assert_true(hits[k - 1].distance - hits[k - 1].depth <=
                        hits[k].distance - hits[k].depth);
    }
    assert_int_equal(contacts_at(world, probe, level_point(plan, V(-1, 1, -1)), 0.125f, hits), 0);
    assert_int_equal(contacts_at(world, probe, level_point(plan, V(-1, 0.5f, -1)), NAN, hits), 0);
    body_release(&walker);
}

static void corner_gives_a_contact_for_each_plane_however_it_is_built(void **state)
{
    (void)state;
    rng random = {20};
    for (int i = 0; i < 2 * BUILD_KINDS; i++) {
        level plan = make_level(ROOM, i % 2 ? placed(V(7, 3, -20), 5, V(1, 1, 1)) : rpb_identity());
        rpb_world *world = build_level(&plan, (build_kind)(i / 2), &random);
        for (int kind = 0; kind < WALKER_KINDS; kind++)
            check_room(&plan, world, kind);
        rpb_world_destroy(world);
    }
}

static void sweep_stops_a_gap_short_of_any_shape(void **state)
{
    (void)state;
    rng random = {21};
    size_t hits = 0;
    for (size_t i = 0; i < 1500; i++) {
        body mover, fixed;
        body_make_random(&mover, &random, random_probe_type(&random), 1);
        body_make_random(&fixed, &random, (rpb_shape_type)(i % ALL_TYPES), 1);
        rpb_world *world = body_world(&fixed);
        rpb_probe probe = body_probe(&mover);
        probe.gap = i % 2 ? 0.01f : 0.5f;
        rpb_ray ray = ray_towards(vec3_scale(rng_direction(&random), 12), rng_vec3(&random, -1, 1));
        rpb_hit hit = sweep_with(world, &probe, ray, NULL);
        piece swept = piece_moved(piece_of(&mover, 0), widen(ray.origin), 1);
        swept.path = scaled(unit(widen(ray.direction)), is_miss(hit) ? 30 : hit.distance);
        double nearest = INFINITY;
        for (size_t k = 0; k < piece_count(&fixed); k++) {
            piece other = piece_of(&fixed, k);
            nearest = fmin(distance_between(&swept, &other), nearest);
        }
        assert_true(nearest > probe.gap - 2e-4 && (is_miss(hit) || nearest < probe.gap + 1e-5));
        hits += !is_miss(hit);
        rpb_world_destroy(world);
        body_release(&mover);
        body_release(&fixed);
    }
    assert_true(hits > 700);
}

static void sliding_with_a_gap_never_ends_sunk(void **state)
{
    (void)state;
    rng random = {22};
    for (int run = 0; run < 150; run++) {
        rpb_vec3 centre = vec3_scale(rng_direction(&random), run % 3 ? 50 : 2000);
        level plan = {.place = placed(centre, (uint64_t)run + 1, V(1, 1, 1))};
        rpb_transform turn = placed(centre, (uint64_t)run + 1, V(80, 80, 1));
        rpb_world *world = world_of(run % 2 ? make_square() : make_box(2, 2, 1), turn);
        body walker;
        make_walker(&walker, run % WALKER_KINDS, &(level){.place = rpb_identity()});
        rpb_probe bare = body_probe(&walker), probe = bare;
        probe.gap = 0.01f;
        rpb_vec3 at = level_point(&plan, V(-20, 0, 2));
        at = slide(world, &probe, at, level_direction(&plan, V(0, 0, -3)));
        for (int step = 0; step < 400; step++) {
            at = slide(world, &probe, at,
                       level_direction(&plan, V(0.1f, 0, run % 4 < 2 ? 0 : -0.03f)));
            bare.transform.position = at;
            assert_false(rpb_overlap_any(world, &bare, RPB_ALL_LAYERS, NULL));
        }
        assert_near(dot(minus(widen(at), widen(centre)), widen(plan.place.x)), 20, 0.25);
        body_release(&walker);
        rpb_world_destroy(world);
    }
}

static void stairs_edge_has_the_normal_of_its_tread_or_its_riser(void **state)
{
    (void)state;
    rng random = {23};
    rpb_shape *ball = make_sphere(0.35f);
    rpb_probe probe = rpb_probe_from(ball);
    for (int i = 0; i < 3 * BUILD_KINDS; i++) {
        level plan = make_level(STAIRS, i % 3 ? placed(V(70, 3, -200), (uint64_t)i, V(1, 1, 1))
                                              : rpb_identity());
        rpb_world *world = build_level(&plan, (build_kind)(i / 3), &random);
        const rpb_vec3 starts[] = {{0.7f, 2, 0}, {0, 0.4f, 0.3f}, {-1, 2, -1}};
        const rpb_vec3 ways[] = {{0, -1, 0}, {1, 0, 0.2f}, {1, -2, 1}};
        const rpb_vec3 normals[] = {{0, 1, 0}, {-1, 0, 0}, {0, 1, 0}};
        for (size_t k = 0; k < COUNT_OF(starts); k++) {
            rpb_ray ray =
                rpb_ray_from(level_point(&plan, starts[k]), level_direction(&plan, ways[k]));
            rpb_hit hit = sweep_with(world, &probe, ray, NULL);
            rpb_vec3 expected = level_direction(&plan, normals[k]);
            if (k == 0) assert_near(dot(widen(hit.normal), widen(expected)), 0.515, 1e-3); // 59°
            assert_vec3_near(rpb_surface_normal(world, &ray, NULL, &hit), expected.x, expected.y,
                             expected.z, 1e-5);
        }
        rpb_world_destroy(world);
    }
    rpb_shape_release(ball);
}

static void ray_leaves_a_hit_without_meeting_it_again(void **state)
{
    (void)state;
    static const float sizes[] = {1e-6f, 1e-3f, 1, 1e4f, 1e9f};
    rng random = {24};
    size_t hits = 0;
    for (size_t i = 0; i < 20000; i++) {
        body fixed;
        float size = sizes[i % 5], range = size * (i % 7 ? 8 : 4000);
        body_make_random(&fixed, &random, (rpb_shape_type)(i / 5 % ALL_TYPES), size);
        if (i % 3) fixed.place.position = rng_vec3(&random, -300 * size, 300 * size);
        rpb_world *world = body_world(&fixed);
        rpb_vec3 shooter = vec3_along(fixed.place.position, rng_direction(&random), range);
        rpb_vec3 target = vec3_along(fixed.place.position, rng_direction(&random), size / 4);
        rpb_ray shot = ray_towards(shooter, target);
        rpb_hit hit = cast_with(world, shot, NULL);
        for (int k = 0; k < 8 && !is_miss(hit); k++) {
            rpb_ray ray =
                rpb_ray_leaving(&hit, k ? rng_direction(&random) : vec3_scale(shot.direction, -1));
            rpb_hit next = cast_with(world, ray, NULL);
            bool goes_in = dot(widen(ray.direction), widen(hit.normal)) < 0;
            if (!is_miss(next) && next.triangle == hit.triangle) // Only past a solid's sharp edge.
                assert_true(goes_in && next.triangle == RPB_NO_TRIANGLE &&
                            dot(widen(next.normal), widen(hit.normal)) < 0.99);
            assert_true(length(minus(widen(ray.origin), widen(hit.position))) <=
                        0x1p-20 * (length(widen(hit.position)) + hit.distance));
        }
        hits += !is_miss(hit);
        rpb_world_destroy(world);
        body_release(&fixed);
    }
    assert_true(hits > 10000);
    rpb_hit miss = missed_hit();
    rpb_ray none = rpb_ray_leaving(&miss, V(0, 1, 0));
    assert_int_not_equal(rpb_ray_check(&none), RPB_OK);
}

static bool admits_even_rays(void *context, size_t ray_index, uint64_t id, uint32_t part)
{
    (void)context, (void)id, (void)part;
    return ray_index % 2 == 0;
}

static void batches_answer_as_single_calls_do(void **state)
{
    (void)state;
    enum { COUNT = 200 };
    rng random = {25};
    level plan = make_level(STAIRS, rpb_identity());
    rpb_world *world = build_level(&plan, AS_MESHES, &random);
    rpb_shape *box = make_box(0.5f, 1, 0.5f);
    rpb_probe probe = rpb_probe_from(box);
    rpb_ray rays[COUNT];
    rpb_vec3 points[COUNT];
    rpb_hit swept[COUNT], closest[COUNT];
    for (size_t i = 0; i < COUNT; i++) {
        points[i] = i == 4 ? V(NAN, 0, 0) : rng_vec3(&random, -3, 3);
        rays[i] = rpb_ray_from(points[i], rng_direction(&random));
    }
    rpb_cast_options options = {.predicate = admits_even_rays};
    size_t sweeps = rpb_sweep_batch(world, &probe, rays, COUNT, &options, swept);
    size_t found = rpb_find_closest_batch(world, points, COUNT, 1, 1, &options, closest);
    assert_true(sweeps > 20 && found > 20);
    for (size_t i = 0; i < COUNT; i++) {
        rpb_hit near = missed_hit();
        if (i % 2 == 0) rpb_find_closest(world, points[i], 1, 1, NULL, &near);
        assert_same_hit(&rays[i], closest[i], near);
        assert_same_hit(&rays[i], swept[i],
                        i % 2 ? missed_hit() : sweep_with(world, &probe, rays[i], NULL));
        sweeps -= !is_miss(swept[i]);
        found -= !is_miss(near);
    }
    assert_true(sweeps == 0 && found == 0);
    rpb_shape_release(box);
    rpb_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(corner_gives_a_contact_for_each_plane_however_it_is_built),
        cmocka_unit_test(sweep_stops_a_gap_short_of_any_shape),
        cmocka_unit_test(sliding_with_a_gap_never_ends_sunk),
        cmocka_unit_test(stairs_edge_has_the_normal_of_its_tread_or_its_riser),
        cmocka_unit_test(ray_leaves_a_hit_without_meeting_it_again),
        cmocka_unit_test(batches_answer_as_single_calls_do),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
