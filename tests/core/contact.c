// Sweeps that start in contact: resting, sliding, lifting off, pressing in and sunk.
#include "support/fixtures.h"

enum { TILES = 8, FLOOR_KINDS = 5, PROBE_KINDS = 8 };

// Each floor's top is y = 0 in the space of `place`, from -4 to 4 at least.
static rpb_world *make_floor(int kind, rpb_transform place)
{
    rpb_vec3 corners[TILES * TILES * 6];
    rpb_world *world = make_world();
    for (int i = 0; i < TILES * TILES; i++) {
        int row = i / TILES;
        float x = (float)(i % TILES) - 4, z = (float)row - 4;
        const rpb_vec3 quad[4] = {{x, 0, z}, {x, 0, z + 1}, {x + 1, 0, z + 1}, {x + 1, 0, z}};
        static const int order[6] = {0, 1, 2, 0, 2, 3};
        for (int k = 0; k < 6; k++)
            corners[6 * i + k] =
                kind == 1 ? rpb_transform_point(&place, quad[order[k]]) : quad[order[k]];
        rpb_transform tile = rpb_translation(x + 0.5f, -0.5f, z + 0.5f);
        if (kind == 2)
            give_shape(world, (uint64_t)i, 0, make_box(1, 1, 1),
                       rpb_transform_multiply(&place, &tile));
    }
    rpb_transform lowered = rpb_translation(0, -0.5f, 0);
    lowered = rpb_transform_multiply(&place, &lowered);
    if (kind <= 1)
        give_shape(world, 1, 0, make_mesh(corners, TILES * TILES * 2),
                   kind ? rpb_identity() : place);
    if (kind == 3) give_shape(world, 1, 0, make_box(20, 1, 20), lowered);
    if (kind == 4) give_shape(world, 1, 0, make_cylinder(10, 10, 1), lowered);
    return world;
}

// Each reaches 0.5 below its origin.
static rpb_probe make_probe(int kind, rpb_transform place)
{
    const rpb_vec3 tetrahedron[] = {{0, -0.5f, 0}, {1, 1, 0}, {-1, 1, 1}, {-1, 1, -1}};
    rpb_transform own = rpb_identity();
    if (kind == 6) own = (rpb_transform){{0, 1, 0}, {-1, 0, 0}, {0, 0, 1}, {0, 0, 0}};
    if (kind == 7) own.x.x = 1.5f;
    rpb_shape *shape = kind == 1   ? make_capsule(0.375f, 0.25f)
                       : kind == 2 ? make_box(1, 1, 1)
                       : kind == 3 ? make_cylinder(0.5f, 0.5f, 1)
                       : kind == 4 ? make_cone(0.5f, 1)
                       : kind == 5 ? make_hull(tetrahedron, 4)
                       : kind == 6 ? make_capsule(0.5f, 1)
                                   : make_sphere(0.5f);
    place.position = V(0, 0, 0);
    return (rpb_probe){.shape = shape, .transform = rpb_transform_multiply(&place, &own)};
}

typedef struct trial {
    const rpb_world *world;
    rpb_probe probe;
    rpb_transform place;
    float x, z, heading;
    double tolerance; // For a length: what rounding the places to floats may cost.
} trial;

// From a height above rest, with a direction that rises by `climb` for each unit along the floor.
static rpb_hit sweep_from(const trial *t, float height, float along, float climb)
{
    rpb_transform turn = t->place;
    turn.position = V(0, 0, 0);
    rpb_vec3 way = V(along * cosf(t->heading), climb, along * sinf(t->heading));
    rpb_ray ray = ray_within(rpb_transform_point(&t->place, V(t->x, 0.5f + height, t->z)),
                             rpb_transform_point(&turn, way), 0, 30);
    rpb_hit hit = missed_hit();
    bool found = rpb_sweep(t->world, &t->probe, &ray, NULL, &hit);
    assert_int_equal(found, rpb_sweep_any(t->world, &t->probe, &ray, NULL));
    return hit;
}

// Every probe on every floor: level and on the seams, then tilted, and then also 1 km out.
static void for_every_trial(void (*check)(const trial *))
{
    rng random = {1};
    for (int i = 0; i < 9 * FLOOR_KINDS * PROBE_KINDS; i++) {
        int round = i / (FLOOR_KINDS * PROBE_KINDS);
        rpb_vec3 position = round < 3 ? V(0, 0, 0) : rng_vec3(&random, -1, 1);
        if (round >= 6) position = vec3_scale(position, 1000);
        trial t = {.place = placed(position, round < 3 ? 0 : (uint64_t)i, V(1, 1, 1)),
                   .tolerance = round < 3   ? 1e-7
                                : round < 6 ? 2e-6
                                            : 3e-4};
        rpb_world *world = make_floor(i % FLOOR_KINDS, t.place);
        t.world = world;
        int probe_kind = i / FLOOR_KINDS % PROBE_KINDS;
        t.probe = make_probe(probe_kind, t.place);
        for (int k = 0; k < 12; k++) {
            t.x = k < 6 ? 0.5f * (float)rng_below(&random, 4) : rng_float(&random, -2, 2);
            t.z = k < 6 ? 0.5f * (float)rng_below(&random, 4) : rng_float(&random, -2, 2);
            t.heading = k < 6 ? 0.78539816f * (float)k : rng_float(&random, 0, 6.3f);
            check(&t);
        }
        rpb_shape_release((rpb_shape *)t.probe.shape);
        rpb_world_destroy(world);
    }
}

// A floor whose corners are rounded to floats leans by about their error.
static void assert_floors_normal(const trial *t, rpb_hit hit)
{
    assert_false(is_miss(hit));
    assert_vec3_near(hit.normal, t->place.y.x, t->place.y.y, t->place.y.z, 1e-5 + 4 * t->tolerance);
}

static void check_sliding(const trial *t)
{
    assert_true(is_miss(sweep_from(t, 0, 1, 0)));
    assert_true(is_miss(sweep_from(t, 0, 0, 1)));
    assert_true(is_miss(sweep_from(t, 0, 1, 0.01f)));
}

static void resting_shape_slides_over_seams_and_lifts_off(void **state)
{
    (void)state;
    for_every_trial(check_sliding);
}

static void check_pressing(const trial *t)
{
    for (int along = 0; along <= 2; along++) {
        rpb_hit hit = sweep_from(t, 0, (float)along, -1);
        assert_floors_normal(t, hit);
        assert_near(hit.distance, 0, (1 + along) * t->tolerance);
        assert_true(!(hit.flags & RPB_HIT_OVERLAP) && hit.depth == 0);
    }
}

static void shape_pressed_into_a_floor_hits_it_at_once(void **state)
{
    (void)state;
    for_every_trial(check_pressing);
}

static void check_sinking(const trial *t)
{
    for (int climb = -1; climb <= 1; climb++) {
        rpb_hit hit = sweep_from(t, -0.25f, climb == 0, (float)climb);
        assert_floors_normal(t, hit);
        assert_true((hit.flags & RPB_HIT_OVERLAP) && hit.distance == 0);
        assert_near(hit.depth, 0.25, t->tolerance);
    }
}

static void sunk_shape_is_flagged_with_its_depth(void **state)
{
    (void)state;
    for_every_trial(check_sinking);
}

static void check_landing(const trial *t)
{
    rpb_hit hit = sweep_from(t, 2, 0, -1);
    assert_floors_normal(t, hit);
    assert_near(hit.distance, 2, 2 * t->tolerance);
}

static void falling_shape_lands_with_the_floors_normal(void **state)
{
    (void)state;
    for_every_trial(check_landing);
}

static void upright_cylinder_stops_on_a_very_wide_floor(void **state)
{
    (void)state;
    const float w = 5000;
    const rpb_vec3 corners[] = {{-w, 0, -w}, {-w, 0, w}, {w, 0, w},
                                {-w, 0, -w}, {w, 0, w},  {w, 0, -w}};
    rpb_world *floors[] = {world_of(make_box(2 * w, 1, 2 * w), rpb_translation(0, -0.5f, 0)),
                           world_of(make_mesh(corners, 2), rpb_identity())};
    rpb_shape *cylinder = make_cylinder(0.5f, 0.5f, 1);
    rpb_probe probe = rpb_probe_from(cylinder);
    rng random = {2};
    for (int i = 0; i < 400; i++) {
        rpb_vec3 start = i < 2 ? V(0, 0, 0) : rng_vec3(&random, -4000, 4000);
        rpb_ray ray =
            ray_within(V(start.x, 1.5f, start.z), V(0, -1, 0), 0, i % 4 < 2 ? 1 : INFINITY);
        rpb_hit hit;
        assert_true(rpb_sweep(floors[i % 2], &probe, &ray, NULL, &hit));
        assert_true(hit.distance == 1 && hit.position.y == 0 && hit.flags == 0);
        assert_vec3_near(hit.normal, 0, 1, 0, 0);
    }
    rpb_shape_release(cylinder);
    rpb_world_destroy(floors[0]);
    rpb_world_destroy(floors[1]);
}

static void sliding_shape_is_stopped_by_a_wall_or_a_low_step(void **state)
{
    (void)state;
    for (int i = 0; i < 2 * FLOOR_KINDS; i++) {
        rpb_world *world = make_floor(i / 2, rpb_identity());
        give_shape(world, 99, 0, make_box(1, i % 2 ? 4 : 0.002f, 8), rpb_translation(3, 0, 0));
        trial t = {world, make_probe(2, rpb_identity()), rpb_identity(), .x = -2, .z = 0.25f};
        rpb_hit hit = sweep_from(&t, 0, 1, 0);
        assert_true(hit.id == 99 && hit.distance == 4);
        assert_vec3_near(hit.normal, -1, 0, 0, 0);
        rpb_shape_release((rpb_shape *)t.probe.shape);
        rpb_world_destroy(world);
    }
}

// What a character controller does: go as far as the hit, and then along the surface.
static void shape_moved_to_its_hit_can_slide_on(void **state)
{
    (void)state;
    rng random = {3};
    for (int i = 0; i < 2000; i++) {
        rpb_transform place = placed(rng_vec3(&random, -50, 50), (uint64_t)i + 1, V(1, 1, 1));
        rpb_world *world = world_of(make_box(200, 1, 200), place);
        rpb_probe probe =
            make_probe(i % PROBE_KINDS, placed(V(0, 0, 0), (uint64_t)i + 7, V(1, 1, 1)));
        rpb_ray ray = rpb_ray_from(rpb_transform_point(&place, V(0, rng_float(&random, 3, 40), 0)),
                                   vec3_along(vec3_scale(place.x, 0.6f), place.y, -0.8f));
        rpb_hit hit;
        assert_true(rpb_sweep(world, &probe, &ray, NULL, &hit));
        ray = rpb_ray_from(vec3_along(ray.origin, ray.direction, hit.distance), place.z);
        assert_false(rpb_sweep_any(world, &probe, &ray, NULL));
        rpb_shape_release((rpb_shape *)probe.shape);
        rpb_world_destroy(world);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(resting_shape_slides_over_seams_and_lifts_off),
        cmocka_unit_test(shape_pressed_into_a_floor_hits_it_at_once),
        cmocka_unit_test(sunk_shape_is_flagged_with_its_depth),
        cmocka_unit_test(falling_shape_lands_with_the_floors_normal),
        cmocka_unit_test(upright_cylinder_stops_on_a_very_wide_floor),
        cmocka_unit_test(sliding_shape_is_stopped_by_a_wall_or_a_low_step),
        cmocka_unit_test(shape_moved_to_its_hit_can_slide_on),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
