// A level acts the same however it is cut into triangles and colliders, and shows no buried side.
#include "blocks.h"

typedef struct stage {
    level plan;
    level_kind kind;
    rpb_world *worlds[BUILD_KINDS];
    body walker;
    rpb_probe probe;
    rng *random;
    bool is_exact; // It is not turned, and all of it is whole in floats.
} stage;

// Each level in place, far off, and turned, with each walker.
static void for_every_stage(void (*check)(const stage *))
{
    rng random = {16};
    for (int i = 0; i < 3 * LEVEL_KINDS; i++) {
        stage s = {.kind = (level_kind)(i / 3), .random = &random, .is_exact = i % 3 < 2};
        s.plan = make_level(s.kind, i % 3 == 0   ? rpb_identity()
                                    : i % 3 == 1 ? rpb_translation(200, -40, 64)
                                                 : placed(V(7, 3, -20), (uint64_t)i, V(1, 1, 1)));
        for (build_kind build = AS_BOXES; build < BUILD_KINDS; build++)
            s.worlds[build] = build_level(&s.plan, build, &random);
        for (int kind = 0; kind < WALKER_KINDS; kind++) {
            make_walker(&s.walker, kind, &s.plan);
            s.probe = body_probe(&s.walker);
            check(&s);
            body_release(&s.walker);
        }
        for (build_kind build = AS_BOXES; build < BUILD_KINDS; build++)
            rpb_world_destroy(s.worlds[build]);
    }
}

static float quarters(rng *random, int low, int high)
{
    return 0.25f * (float)(low + (int)rng_below(random, (uint32_t)(high - low + 1)));
}

static rpb_ray level_ray(const stage *s, rpb_vec3 from, rpb_vec3 way, float length)
{
    return ray_within(level_point(&s->plan, from), level_direction(&s->plan, way), 0, length);
}

static double skin_at(const stage *s, vector at)
{
    piece probe = piece_moved(piece_of(&s->walker, 0), at, 1);
    return 2 * skin_of(&probe, 2);
}

// A true surface resists a push against its normal, at the place itself or a free one just beside.
static bool is_true_surface(const stage *s, vector at, vector normal)
{
    const double push = 0x1p-6, nudge = 0x1p-8, skin = skin_at(s, at);
    vector side = unit(cross(normal, (vector){0.3, 0.5, 0.8})), other = cross(normal, side);
    for (int i = 0; i <= 8; i++) {
        vector near = along(along(at, side, i ? nudge * cos(i * 0.785) : 0), other,
                            i ? nudge * sin(i * 0.785) : 0);
        if (depth_in_level(&s->plan, &s->walker, along(near, normal, -push)) > 3 * skin &&
            depth_in_level(&s->plan, &s->walker, near) <= skin)
            return true;
    }
    return false;
}

static void fail_at(const stage *s, const char *fault, int build, const rpb_ray *ray,
                    const rpb_hit *hit)
{
    print_body("walker", &s->walker);
    print_ray(ray);
    print_hit("hit", hit);
    fail_msg("%s, in level %d as build %d", fault, s->kind, build);
}

static void check_normals(const stage *s)
{
    static const float parts[] = {0, 0, 1, -1, 1, 0.25f, -0.25f, -0.0625f};
    for (int i = 0; i < 40; i++) {
        rpb_vec3 from = V(quarters(s->random, -4, 8), 0.5f + quarters(s->random, 0, i % 2 ? 0 : 4),
                          quarters(s->random, -4, 4));
        rpb_vec3 way = V(parts[rng_below(s->random, 8)], i % 8 ? -fabsf(parts[2 + i % 6]) : 0.5f,
                         parts[rng_below(s->random, 8)]);
        rpb_ray ray = level_ray(s, from, way, 1);
        vector start = widen(ray.origin), direction = unit(widen(ray.direction)), judged = {0};
        if (depth_in_level(&s->plan, &s->walker, start) > skin_at(s, start) / 2) continue;
        rpb_hit first = sweep_with(s->worlds[0], &s->probe, ray, NULL);
        for (build_kind build = AS_BOXES; build < BUILD_KINDS; build++) {
            rpb_hit hit = sweep_with(s->worlds[build], &s->probe, ray, NULL);
            vector end = along(start, direction, is_miss(hit) ? 1 : hit.distance);
            vector normal = widen(hit.normal);
            if (build == 0 && depth_in_level(&s->plan, &s->walker, end) > 2 * skin_at(s, end))
                fail_at(s, "It went in", (int)build, &ray, &hit);
            if (s->is_exact && (is_miss(hit) != is_miss(first) ||
                                (!is_miss(hit) && fabsf(hit.distance - first.distance) > 1e-4f)))
                fail_at(s, "It went another distance", (int)build, &ray, &hit);
            if (is_miss(hit) || dot(normal, judged) > 1 - 1e-6) continue;
            if (hit.depth > 0 || !is_true_surface(s, end, normal))
                fail_at(s, "A ghost", (int)build, &ray, &hit);
            judged = normal;
        }
    }
}

static void no_sweep_meets_a_buried_side(void **state)
{
    (void)state;
    for_every_stage(check_normals);
}

static void assert_level_normal(const stage *s, rpb_vec3 normal, rpb_vec3 expected)
{
    expected = level_direction(&s->plan, expected);
    assert_vec3_near(normal, expected.x, expected.y, expected.z, 1e-4);
}

static void check_floor_hits(const stage *s)
{
    if (s->kind != FLOOR && s->kind != LEDGE) return;
    for (int i = 0; i < 8 * BUILD_KINDS; i++) {
        rpb_vec3 from = V(quarters(s->random, -4, 3), 0.5f, quarters(s->random, -4, 4));
        rpb_vec3 way = V(quarters(s->random, -4, 4), -0.25f, quarters(s->random, -4, 4));
        rpb_ray ray = level_ray(s, from, way, 0.001f);
        rpb_hit hits[64];
        const rpb_world *world = s->worlds[i % BUILD_KINDS];
        assert_true(rpb_sweep(world, &s->probe, &ray, NULL, hits));
        if (dot(widen(hits->normal), widen(s->plan.place.y)) < 1 - 1e-6)
            fail_at(s, "Not the floor", i % BUILD_KINDS, &ray, hits);
        size_t count = rpb_sweep_all(world, &s->probe, &ray, NULL, hits, COUNT_OF(hits));
        assert_in_range(count, 1, COUNT_OF(hits));
        for (size_t k = 0; k < count; k++)
            if (hits[k].distance == 0 &&
                dot(widen(hits[k].normal), widen(s->plan.place.y)) < 1 - 1e-6)
                fail_at(s, "A side of a tile", i % BUILD_KINDS, &ray, &hits[k]);
    }
}

static void every_tile_under_a_foot_gives_the_floors_normal(void **state)
{
    (void)state;
    for_every_stage(check_floor_hits);
}

// Pressed into the floor, and in the room into a wall too, it crosses every seam at full speed.
static void check_walking(const stage *s)
{
    if (s->kind > ROOM || !s->is_exact) return;
    for (build_kind build = AS_BOXES; build < BUILD_KINDS; build++) {
        rpb_vec3 at = level_point(&s->plan, V(-2.5f, 0.5f, 0.5f));
        for (int step = 0; step < 20; step++)
            at = slide(s->worlds[build], &s->probe, at, V(0.125f, -0.03125f, 0.0625f));
        assert_near(at.x, level_point(&s->plan, V(0, 0, 0)).x, 1e-3);
        assert_near(at.y, level_point(&s->plan, V(0, 0.5f, 0)).y, 1e-3);
    }
}

static void walker_never_sticks(void **state)
{
    (void)state;
    for_every_stage(check_walking);
}

static void real_wall_met_with_the_floor_stops_the_probe(void **state)
{
    (void)state;
    rng random = {3};
    level plan = make_level(ROOM, rpb_identity());
    body walker;
    make_walker(&walker, 0, &plan);
    rpb_probe probe = body_probe(&walker);
    for (int i = 0; i < 4 * BUILD_KINDS; i++) {
        rpb_world *world = build_level(&plan, (build_kind)(i % BUILD_KINDS), &random);
        rpb_vec3 corner = V(0.75f, 0.5f, -0.25f);
        rpb_hit wall = sweep_with(world, &probe, rpb_ray_from(corner, V(0.5f, -0.25f, 1)), NULL);
        rpb_hit floor = sweep_with(world, &probe, rpb_ray_from(corner, V(0.25f, -0.5f, 1)), NULL);
        assert_true(wall.distance == 0 && floor.distance == 0);
        assert_vec3_near(wall.normal, -1, 0, 0, 0);
        assert_vec3_near(floor.normal, 0, 1, 0, 0);
        rpb_world_destroy(world);
    }
    body_release(&walker);
}

static void check_skipping(const stage *s)
{
    const rpb_cast_options skipping = {.skip_overlaps = true};
    if (s->kind > ROOM) return;
    for (int i = 0; i < 4 * BUILD_KINDS; i++) {
        float sunk = i % 4 < 2 ? 0.002f : 0.05f;
        rpb_vec3 from = V(quarters(s->random, -8, -4), 0.5f - sunk, quarters(s->random, -6, -2));
        rpb_ray ray = level_ray(s, from, V(1, 0, i % 2 ? 0 : 0.25f), 3.5f);
        const rpb_world *world = s->worlds[i / 4];
        rpb_hit hit = sweep_with(world, &s->probe, ray, &skipping);
        if (is_miss(hit) != (s->kind == FLOOR)) fail_at(s, "Skipping", i / 4, &ray, &hit);
        assert_int_equal(rpb_sweep_any(world, &s->probe, &ray, &skipping), !is_miss(hit));
        assert_int_equal(rpb_sweep_all(world, &s->probe, &ray, &skipping, NULL, 0) > 0,
                         !is_miss(hit));
        if (!is_miss(hit)) assert_level_normal(s, hit.normal, V(-1, 0, 0));
    }
}

static void skipping_overlaps_passes_the_whole_floor_and_no_wall(void **state)
{
    (void)state;
    for_every_stage(check_skipping);
}

static void skipping_overlaps_stops_at_what_is_not_the_same_surface(void **state)
{
    (void)state;
    const rpb_cast_options skipping = {.skip_overlaps = true};
    rpb_shape *foot = make_box(0.5f, 1, 0.5f);
    rpb_probe probe = rpb_probe_from(foot);
    rpb_world *world = world_of(make_box(2, 1, 2), rpb_translation(0, -0.5f, 0));
    give_shape(world, 2, 0, make_box(2, 1, 2), rpb_translation(3, -0.5f, 0));    // Beyond a gap.
    give_shape(world, 3, 0, make_box(2, 1, 2), rpb_translation(-2, -0.499f, 0)); // A low step.
    give_shape(world, 4, 0, make_box(20, 20, 20), rpb_translation(100, 0, 0));
    give_shape(world, 5, 0, make_box(1, 1, 1), rpb_translation(108, 0, 0)); // Within the last.
    const rpb_ray rays[] = {rpb_ray_from(V(0, 0.498f, 0), V(1, 0, 0)),
                            rpb_ray_from(V(0, 0.498f, 0), V(-1, 0, 0)),
                            rpb_ray_from(V(108, 0, -3), V(0, 0, 1))};
    const uint64_t ids[] = {2, 3, 5};
    for (size_t i = 0; i < COUNT_OF(rays); i++)
        assert_int_equal(sweep_with(world, &probe, rays[i], &skipping).id, ids[i]);
    rpb_world_destroy(world);
    rpb_shape_release(foot);
}

// A turned box has only a corner in the wall, which also reaches the edges of its top.
static void skipping_overlaps_passes_along_a_whole_wall(void **state)
{
    (void)state;
    rng random = {4};
    level plan = make_level(STAIRS, rpb_identity());
    body walker;
    make_walker(&walker, 5, &plan);
    rpb_probe probe = body_probe(&walker);
    for (int i = 0; i < 8 * BUILD_KINDS; i++) {
        rpb_world *world = build_level(&plan, (build_kind)(i % BUILD_KINDS), &random);
        rpb_ray ray = ray_within(V(0.68f, 0.5f, rng_float(&random, -2.5f, -1)), V(0, 0, 1), 0, 3);
        assert_true(sweep_with(world, &probe, ray, NULL).depth > 0);
        assert_false(
            rpb_sweep_any(world, &probe, &ray, &(rpb_cast_options){.skip_overlaps = true}));
        rpb_world_destroy(world);
    }
    body_release(&walker);
}

// At any depth within its skin, a prism that slides past a pillar's corner meets only the floor.
static void slanted_side_slides_past_a_corner(void **state)
{
    (void)state;
    const rpb_vec3 corners[] = {{-9, 0, -9}, {0, 0, 9}, {9, 0, -9}, {0, 0, 0}, {0, 0, 1},
                                {0, 1, 1},   {0, 0, 0}, {0, 1, 1},  {0, 1, 0}};
    rpb_vec3 points[12];
    for (int i = 0; i < 12; i++) {
        float angle = 1.0471976f * (float)(i % 6);
        points[i] = V(0.3f * cosf(angle), i < 6 ? 0.9f : -0.9f, 0.3f * sinf(angle));
    }
    rpb_world *world = world_of(make_mesh(corners, 3), rpb_identity());
    rpb_shape *prism = make_hull(points, 12);
    rpb_probe probe = rpb_probe_from(prism);
    for (int i = 0; i < 100; i++) {
        float apothem = 0.25980762f - 0x1p-15f * 1.8f * (float)i / 101;
        rpb_ray ray = rpb_ray_from(V(-0.8660254f * apothem, 0.900002f, -0.5f * apothem),
                                   V(-0.5f, -1, 0.8660254f));
        assert_vec3_near(sweep_with(world, &probe, ray, NULL).normal, 0, 1, 0, 0);
    }
    rpb_world_destroy(world);
    rpb_shape_release(prism);
}

// The box's side reaches the ramp's lowest edge at the same instant as its corner does the plane.
static void box_at_the_foot_of_a_ramp_meets_the_slope(void **state)
{
    (void)state;
    const rpb_vec3 corners[] = {{-9, 0, -9}, {0, 0, 9}, {0, 0, -9},
                                {0, 0, -9},  {0, 0, 9}, {4, 3, 0}};
    rpb_world *world = world_of(make_mesh(corners, 2), rpb_identity());
    rpb_shape *box = make_box(1, 1, 1);
    rpb_probe probe = rpb_probe_from(box);
    for (int gap = 0; gap < 2; gap++) {
        rpb_ray ray = rpb_ray_from(V(-0.5f - (float)gap, 0.5f, 0), V(1, 0, 0));
        rpb_hit hit = sweep_with(world, &probe, ray, NULL);
        assert_near(hit.distance, gap, 1e-6);
        assert_vec3_near(hit.normal, -0.6, 0.8, 0, 1e-6);

        rpb_hit contacts[3];
        rpb_probe near = probe;
        near.transform.position = V(-0.52f, 0.5f + 0.01f * (float)gap, 0);
        near.gap = 0.01f * (float)gap;
        assert_int_equal(rpb_find_contacts(world, &near, 0.05f, 1, NULL, contacts, 3), 2);
        assert_vec3_near(contacts[1].normal, -0.6, 0.8, 0, 1e-6);
    }
    rpb_world_destroy(world);
    rpb_shape_release(box);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_sweep_meets_a_buried_side),
        cmocka_unit_test(every_tile_under_a_foot_gives_the_floors_normal),
        cmocka_unit_test(walker_never_sticks),
        cmocka_unit_test(real_wall_met_with_the_floor_stops_the_probe),
        cmocka_unit_test(skipping_overlaps_passes_the_whole_floor_and_no_wall),
        cmocka_unit_test(skipping_overlaps_stops_at_what_is_not_the_same_surface),
        cmocka_unit_test(skipping_overlaps_passes_along_a_whole_wall),
        cmocka_unit_test(slanted_side_slides_past_a_corner),
        cmocka_unit_test(box_at_the_foot_of_a_ramp_meets_the_slope),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
