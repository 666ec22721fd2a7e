// A long thin collider is never missed between two ticks, however far it strays from both.
#include "support/fixtures.h"

enum { TICKS = 24, SHOTS = 32, BYSTANDERS = 100, BLADE = 1 };

typedef struct blade_plan {
    float offset; // From its own origin to its middle.
    bool scaling, sheared;
    float distance; // From the world's origin.
} blade_plan;

static const rpb_vec3 HALF_SIZE = {10, 0.05f, 0.05f};

static rpb_shape *make_blade(float offset, bool mesh)
{
    if (offset == 0 && !mesh) return make_box(2 * HALF_SIZE.x, 2 * HALF_SIZE.y, 2 * HALF_SIZE.z);
    rpb_vec3 points[8], corners[36];
    for (size_t i = 0; i < 8; i++)
        points[i] = V(offset + (i & 1 ? HALF_SIZE.x : -HALF_SIZE.x),
                      i & 2 ? HALF_SIZE.y : -HALF_SIZE.y, i & 4 ? HALF_SIZE.z : -HALF_SIZE.z);
    rpb_shape *hull = make_hull(points, 8);
    if (!mesh) return hull;
    assert_int_equal(rpb_shape_get_triangles(hull, corners, 12), 12);
    rpb_shape_release(hull);
    return make_mesh(corners, 12);
}

// Turns `*attitude` on. Some turns are exactly half, about an axis square to the blade.
static rpb_transform next_place(const blade_plan *plan, rng *random, rpb_transform *attitude)
{
    static const float half_angles[] = {0.01f, 0.1f, 0.4f, 0.785f, 1.2f, 1.55f, 1.5707f};
    uint32_t choice = rng_below(random, COUNT_OF(half_angles) + 1);
    rpb_quat turn = {0, 0, 1, 0};
    if (choice < COUNT_OF(half_angles)) {
        rpb_vec3 axis = vec3_scale(rng_direction(random), sinf(half_angles[choice]));
        turn = (rpb_quat){axis.x, axis.y, axis.z, cosf(half_angles[choice])};
    }
    rpb_transform step = rpb_transform_from(V(0, 0, 0), turn, V(1, 1, 1));
    *attitude = rpb_transform_multiply(attitude, &step);

    rpb_vec3 scale = plan->scaling ? rng_vec3(random, 0.5f, 6) : V(1, 1, 1);
    rpb_transform stretch = placed(V(0, 0, 0), 0, scale);
    if (plan->sheared) {
        stretch.x.y = rng_float(random, -2, 2);
        stretch.x.z = rng_float(random, -2, 2);
        stretch.y.z = rng_float(random, -2, 2);
    }
    rpb_transform place = rpb_transform_multiply(attitude, &stretch);
    place.position = V(plan->distance, 0, 0);
    if (rng_below(random, 2))
        place.position = vec3_along(place.position, rng_direction(random), 30);
    return place;
}

// Short rays out of the blade, mostly at its tips, so that only the right bounds are met.
static void assert_blade_is_hit(const rpb_history *history, rpb_collider_desc blade,
                                const blade_plan *plan, const rpb_transform *places, rng *random)
{
    rpb_cast_options options = {.inside = RPB_INSIDE_EXIT};
    rpb_ray rays[SHOTS];
    rpb_hit expected[SHOTS], hits[SHOTS];
    bool blocked[SHOTS];
    for (size_t i = 0; i < SHOTS; i++) {
        uint32_t tick = rng_below(random, TICKS - 1);
        double share = i % 4 ? rng_float(random, 0, 1) : 0.5;
        blade.transform = rpb_transform_blend(&places[tick], &places[tick + 1], share);
        float x = plan->offset + (i % 3 ? (i % 2 ? 9.9f : -9.9f) : rng_float(random, -9, 9));
        rays[i] = rpb_ray_between(rpb_transform_point(&blade.transform, V(x, 0, 0)),
                                  rpb_transform_point(&blade.transform, V(x, 0.1f, 0.02f)));
        rays[i].mask = blade.layers;
        rays[i].time = tick + share;

        rpb_world *alone = make_world();
        assert_ok(rpb_world_add(alone, &blade));
        expected[i] = cast_with(alone, rays[i], &options);
        rpb_world_destroy(alone);
        assert_false(is_miss(expected[i]));
        assert_ok(rpb_history_cast(history, &rays[i], &options, &hits[i]));
        assert_same_hit(&rays[i], hits[i], expected[i]);
    }
    assert_ok(rpb_history_cast_batch(history, rays, SHOTS, &options, hits));
    assert_ok(rpb_history_cast_any_batch(history, rays, SHOTS, &options, blocked));
    rpb_shape *pellet = make_sphere(0.01f);
    rpb_probe probe = rpb_probe_from(pellet);
    for (size_t i = 0; i < SHOTS; i++) {
        assert_same_hit(&rays[i], hits[i], expected[i]);
        assert_true(blocked[i]);
        assert_ok(rpb_history_sweep(history, &probe, &rays[i], NULL, &hits[i]));
        assert_true(!is_miss(hits[i]) && hits[i].id == BLADE);
    }
    rpb_shape_release(pellet);
}

// Bystanders on another layer, half of them moving, give the trees some depth.
static void move_bystanders(rpb_world *world, const blade_plan *plan, rng *random, bool add)
{
    for (uint64_t i = 0; i < BYSTANDERS; i++) {
        rpb_vec3 position = vec3_along(V(plan->distance, 0, 0), rng_vec3(random, -1, 1), 50);
        rpb_transform place = placed(position, 0, V(1, 1, 1));
        if (add) give_shape(world, 100 + i, 0, make_sphere(1), place);
        if (i % 2) assert_ok(rpb_world_move(world, 100 + i, 0, &place));
    }
}

static void spin_and_shoot(const blade_plan *plan, rpb_isa isa, uint64_t seed)
{
    rng random = {seed};
    rpb_world *world;
    rpb_history *history;
    assert_ok(rpb_world_create(&(rpb_world_options){.isa = isa}, &world));
    assert_ok(rpb_history_create(NULL, &history));
    rpb_collider_desc blade = rpb_collider(BLADE, make_blade(plan->offset, seed % 2));
    blade.layers = 2;
    assert_ok(rpb_world_add(world, &blade));

    rpb_transform places[TICKS], attitude = placed(V(0, 0, 0), 0, V(1, seed & 2 ? -1 : 1, 1));
    for (size_t tick = 0; tick < TICKS; tick++) {
        places[tick] = next_place(plan, &random, &attitude);
        assert_ok(rpb_world_move(world, BLADE, 0, &places[tick]));
        move_bystanders(world, plan, &random, tick == 0);
        assert_ok(rpb_history_record(history, world, (double)tick));
    }
    for (int round = 0; round < 20; round++)
        assert_blade_is_hit(history, blade, plan, places, &random);
    rpb_shape_release(blade.shape);
    rpb_history_destroy(history);
    rpb_world_destroy(world);
}

static void assert_never_missed(blade_plan plan)
{
    uint64_t seed = 0;
    for (rpb_isa isa = RPB_ISA_BEST; next_isa(&isa);)
        for (int i = 0; i < 4; i++)
            spin_and_shoot(&plan, isa, seed++);
}

static void blade_that_spins_up_to_half_a_turn_a_tick_is_never_missed(void **state)
{
    (void)state;
    assert_never_missed((blade_plan){0});
}

static void blade_far_from_its_own_origin_is_never_missed(void **state)
{
    (void)state;
    assert_never_missed((blade_plan){.offset = 500});
}

static void blade_far_from_the_worlds_origin_is_never_missed(void **state)
{
    (void)state;
    assert_never_missed((blade_plan){.offset = 10, .distance = 20000});
}

static void blade_that_grows_and_shrinks_as_it_spins_is_never_missed(void **state)
{
    (void)state;
    assert_never_missed((blade_plan){.scaling = true});
    assert_never_missed((blade_plan){.offset = 100, .scaling = true});
}

static void blade_that_shears_as_it_spins_is_never_missed(void **state)
{
    (void)state;
    assert_never_missed((blade_plan){.sheared = true});
    assert_never_missed((blade_plan){.offset = 100, .scaling = true, .sheared = true});
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(blade_that_spins_up_to_half_a_turn_a_tick_is_never_missed),
        cmocka_unit_test(blade_far_from_its_own_origin_is_never_missed),
        cmocka_unit_test(blade_far_from_the_worlds_origin_is_never_missed),
        cmocka_unit_test(blade_that_grows_and_shrinks_as_it_spins_is_never_missed),
        cmocka_unit_test(blade_that_shears_as_it_spins_is_never_missed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
