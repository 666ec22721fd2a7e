// One move frees a sunk probe from all that is around it, and no much shorter move would.
#include "blocks.h"

static rpb_hit way_out(const rpb_world *world, const rpb_probe *probe, rpb_vec3 at)
{
    return sweep_with(world, probe, ray_within(at, V(0.3f, 0.2f, -1), 0, 0), NULL);
}

// Tries directions all over the sphere, at four fifths of a length.
static bool has_shorter_way(const level *plan, const body *walker, vector at, double depth)
{
    enum { DIRECTIONS = 150 };
    for (int i = 0; i < DIRECTIONS; i++) {
        double y = 1 - (2 * i + 1.0) / DIRECTIONS, radius = sqrt(1 - y * y), turn = 2.39996 * i;
        vector direction = {radius * cos(turn), y, radius * sin(turn)};
        if (!touches_level(plan, walker, along(at, direction, 0.8 * depth))) return true;
    }
    return false;
}

// Sets a walker against something, as a sweep leaves it, and then a little way in.
static rpb_vec3 sink(const level *plan, const rpb_world *world, const rpb_probe *probe, rng *random)
{
    rpb_vec3 at = level_point(plan, V(rng_float(random, -1, 0.25f), rng_float(random, 0.6f, 1.6f),
                                      0.25f * (float)rng_below(random, 4) - 0.5f));
    const rpb_vec3 ways[] = {{1, 0, 0}, {0, -1, 0}, {0, 0, 1}};
    for (size_t i = 0; i < 3; i++) {
        rpb_ray ray = ray_within(at, level_direction(plan, ways[i]), 0, 1.25f);
        rpb_hit hit = sweep_with(world, probe, ray, NULL);
        at = vec3_along(at, ray.direction, is_miss(hit) ? ray.max_distance : hit.distance);
    }
    rpb_vec3 in = V(rng_float(random, 0, 1), -rng_float(random, 0, 1), rng_float(random, 0, 1));
    return vec3_along(at, level_direction(plan, in), rng_below(random, 2) ? 0.004f : 0.1f);
}

static void judge_ways(const level *plan, rpb_world **worlds, const body *walker, rpb_vec3 at,
                       tally *count)
{
    rpb_probe probe = body_probe(walker);
    piece start = piece_moved(piece_of(walker, 0), widen(at), 1);
    double skin = 2 * skin_of(&start, 0), sunk = depth_in_level(plan, walker, widen(at)), least = 0;
    for (build_kind build = AS_BOXES; build < BUILD_KINDS && sunk > 4 * skin; build++) {
        rpb_hit hit = way_out(worlds[build], &probe, at);
        rpb_vec3 freed = vec3_along(at, hit.normal, hit.depth);
        const char *fault = NULL;
        if (!(hit.flags & RPB_HIT_OVERLAP)) fault = "not seen to be sunk";
        if (depth_in_level(plan, walker, widen(freed)) > skin) fault = "still sunk";
        if (way_out(worlds[build], &probe, freed).depth > 0) fault = "still said to be sunk";
        if (hit.depth > least * 1.01 && has_shorter_way(plan, walker, widen(at), hit.depth))
            fault = "a long way out";
        least = fmax(hit.depth, least);
        if (!fault || !tally_fault(count, fault)) continue;
        print_body("walker", walker);
        print_hit("hit", &hit);
        print_message("build %d at {%.9g, %.9g, %.9g}, sunk %g, depth %g\n", build, (double)at.x,
                      (double)at.y, (double)at.z, sunk, (double)hit.depth);
    }
}

static void one_short_move_frees_a_probe_from_a_level(void **state)
{
    (void)state;
    rng random = {17};
    tally count = {0};
    for (int i = 0; i < 2 * LEVEL_KINDS; i++) {
        level plan = make_level((level_kind)(i / 2),
                                i % 2 ? placed(V(7, 3, -20), 5, V(1, 1, 1)) : rpb_identity());
        rpb_world *worlds[BUILD_KINDS];
        for (build_kind build = AS_BOXES; build < BUILD_KINDS; build++)
            worlds[build] = build_level(&plan, build, &random);
        for (int k = 0; k < 8 * WALKER_KINDS; k++) {
            body walker;
            make_walker(&walker, k % WALKER_KINDS, &plan);
            rpb_probe probe = body_probe(&walker);
            judge_ways(&plan, worlds, &walker, sink(&plan, worlds[0], &probe, &random), &count);
            body_release(&walker);
        }
        for (build_kind build = AS_BOXES; build < BUILD_KINDS; build++)
            rpb_world_destroy(worlds[build]);
    }
    assert_no_faults(&count);
}

// Its own shortest way from the beam's edge is downwards, into the floor.
static void capsule_under_a_beam_backs_out_along_the_floor(void **state)
{
    (void)state;
    rng random = {18};
    level plan = make_level(LINTEL, rpb_identity());
    rpb_shape *capsule = make_capsule(0.5f, 0.7f);
    rpb_probe probe = rpb_probe_from(capsule);
    const float ins[] = {0.001f, 0.05f, 0.3f, 0.6f};
    for (size_t i = 0; i < BUILD_KINDS * COUNT_OF(ins); i++) {
        rpb_world *world = build_level(&plan, (build_kind)(i % BUILD_KINDS), &random);
        float in = ins[i / BUILD_KINDS];
        rpb_hit hit = way_out(world, &probe, V(0.6f + in, 0.85f, 0.25f));
        assert_near(hit.depth, in, 0.02 * in);
        assert_vec3_near(hit.normal, -1, 0, 0, 0.02);
        rpb_world_destroy(world);
    }
    rpb_shape_release(capsule);
}

static void hit_names_what_the_probe_is_deepest_in(void **state)
{
    (void)state;
    rpb_shape *foot = make_box(0.5f, 1, 0.5f);
    rpb_probe probe = rpb_probe_from(foot);
    for (uint64_t under = 1; under <= 2; under++) {
        rpb_world *world = make_world();
        give_shape(world, under, 0, make_box(2, 1, 2), rpb_translation(-1, -0.5f, 0));
        give_shape(world, 3 - under, 0, make_box(2, 1, 2), rpb_translation(1, -0.5f, 0));
        rpb_hit hit = way_out(world, &probe, V(-0.245f, 0.48f, 0));
        assert_int_equal(hit.id, under);
        assert_near(hit.depth, 0.02, 1e-6);
        assert_vec3_near(hit.normal, 0, 1, 0, 0);
        rpb_world_destroy(world);
    }
    rpb_shape_release(foot);
}

// Far more triangles than the search has the work for.
static void probe_lost_in_a_thicket_is_still_freed(void **state)
{
    (void)state;
    enum { TRIANGLES = 6000 };
    static rpb_vec3 corners[3 * TRIANGLES];
    rng random = {19};
    for (size_t i = 0; i < COUNT_OF(corners); i++)
        corners[i] = i % 3 ? vec3_along(corners[i - 1], rng_direction(&random), 0.5f)
                           : rng_vec3(&random, -4, 4);
    rpb_world *world = world_of(make_mesh(corners, TRIANGLES), rpb_identity());
    for (int i = 0; i < 40; i++) {
        body mover;
        body_make_random(&mover, &random, random_probe_type(&random), i % 4 ? 1 : 4);
        rpb_probe probe = body_probe(&mover);
        rpb_vec3 at = rng_vec3(&random, -2, 2);
        rpb_hit hit = way_out(world, &probe, at);
        assert_true(hit.depth < 20);
        assert_true(way_out(world, &probe, vec3_along(at, hit.normal, hit.depth)).depth == 0);
        body_release(&mover);
    }
    rpb_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_short_move_frees_a_probe_from_a_level),
        cmocka_unit_test(capsule_under_a_beam_backs_out_along_the_floor),
        cmocka_unit_test(hit_names_what_the_probe_is_deepest_in),
        cmocka_unit_test(probe_lost_in_a_thicket_is_still_freed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
