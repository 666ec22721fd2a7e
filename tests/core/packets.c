// Rays that leave one point together are cast as packets, and must answer as they do alone.
#include "support/random_scene.h"

#include <stdlib.h>

enum { FAN_RAYS = 70, BALL_CELLS = 6, BALL_CORNERS = 36 * BALL_CELLS * BALL_CELLS };

// Returns how many hit.
static size_t assert_batch_matches_lone_rays(const rpb_world *world, const rpb_ray *rays,
                                             const rpb_cast_options *options, rpb_hit *hits)
{
    size_t reported = rpb_cast_batch(world, rays, FAN_RAYS, options, hits), found = 0;
    for (size_t i = 0; i < FAN_RAYS; i++) {
        assert_same_hit(&rays[i], hits[i], cast_with(world, rays[i], options));
        found += !is_miss(hits[i]);
    }
    assert_int_equal(reported, found);
    return found;
}

// Then again with each range ending exactly on its hit, which leaves the beam no slack.
static size_t check_fan(const rpb_world *world, rpb_ray *rays, const rpb_cast_options *options)
{
    rpb_hit hits[FAN_RAYS];
    size_t found = assert_batch_matches_lone_rays(world, rays, options, hits);
    for (size_t i = 0; i < FAN_RAYS; i++)
        if (!is_miss(hits[i])) rays[i].max_distance = hits[i].distance;
    assert_batch_matches_lone_rays(world, rays, options, hits);
    return found;
}

// Rays about a middle one, from a hair's breadth to too wide for a packet. Each has the filters of
// one of `others`.
static void make_fan(rng *random, const rpb_ray *middle, const rpb_ray *others, rpb_ray *rays)
{
    rpb_vec3 d = middle->direction;
    float width = exp2f(rng_float(random, -26, -1)) * (fabsf(d.x) + fabsf(d.y) + fabsf(d.z));
    bool is_flat = rng_below(random, 4) == 0;
    for (size_t i = 0; i < FAN_RAYS; i++) {
        rpb_vec3 aside = rng_vec3(random, -1, 1);
        if (is_flat) aside.y = 0;
        rays[i] = rng_below(random, 4) ? *middle : others[i];
        rays[i].origin = middle->origin;
        rays[i].direction = i % 8 ? vec3_along(d, aside, width) : d;
    }
}

static void fans_in_random_scenes_match_lone_rays(void **state)
{
    (void)state;
    enum { FANS = 150 };
    static const scene_plan plans[] = {
        {.seed = 1, .count = 1},
        {.seed = 2, .count = 12},
        {.seed = 3, .count = 300},
        {.seed = 4, .count = 40, .shape_unit = 1e-6f},
        {.seed = 5, .count = 40, .scale_unit = 1e6f},
        {.seed = 6, .count = 40, .shape_unit = 1e7f, .scale_unit = 1e-6f},
        {.seed = 7, .count = 40, .shape_unit = 1e-6f, .scale_unit = 1e7f},
        {.seed = 8, .count = 40, .centre = {1e4f, -30, 1e4f}},
        {.seed = 9, .count = 40, .shape_unit = 1e3f, .centre = {0, -1e7f, 1e7f}},
    };
    for (size_t p = 0; p < COUNT_OF(plans); p++) {
        random_scene *scene = scene_create(plans[p]);
        for (rpb_isa isa = RPB_ISA_BEST; next_isa(&isa);) {
            rpb_world *world = scene_world(scene, &(rpb_world_options){.isa = isa});
            rpb_ray *middles = scene_rays(scene, FANS + FAN_RAYS), rays[FAN_RAYS];
            size_t found = 0;
            for (size_t i = 0; i < FANS; i++) {
                rpb_cast_options options = cast_variant(i % CAST_VARIANTS);
                make_fan(&scene->random, &middles[i], &middles[i], rays);
                found += check_fan(world, rays, &options);
            }
            assert_true(plans[p].count == 1 || found > FANS * FAN_RAYS / 10);
            free(middles);
            rpb_world_destroy(world);
        }
        scene_destroy(scene);
    }
}

// Shear that is too slight to notice decides which way a collider is inverted.
static void no_ray_leaks_at_the_corners_of_a_slightly_sheared_ball(void **state)
{
    (void)state;
    static rpb_vec3 corners[BALL_CORNERS];
    rng random = {1};
    write_ball(BALL_CELLS, corners);
    rpb_shape *ball = make_mesh(corners, BALL_CORNERS / 3);
    for (uint64_t round = 0; round < 60; round++) {
        rpb_transform place = rpb_identity();
        if (round > 0) {
            place = placed(rng_vec3(&random, -9, 9), round, rng_vec3(&random, 1, 20));
            place.x = vec3_along(place.x, place.y, exp2f(rng_float(&random, -24, -16)));
        }
        rpb_world *world = world_of(rpb_shape_retain(ball), place);
        for (int fan = 0; fan < 20; fan++) {
            rpb_vec3 corner = corners[rng_below(&random, BALL_CORNERS)];
            rpb_vec3 eye = vec3_along(rng_vec3(&random, -0.01f, 0.01f), corner, fan % 2 ? 0.9f : 0);
            rpb_ray middle =
                ray_towards(rpb_transform_point(&place, eye), rpb_transform_point(&place, corner));
            rpb_ray rays[FAN_RAYS];
            for (size_t i = 0; i < FAN_RAYS; i++) {
                rays[i] = middle;
                rays[i].direction =
                    vec3_along(middle.direction, rng_vec3(&random, -1, 1), (float)i * 1e-8f);
            }
            assert_int_equal(check_fan(world, rays, NULL), FAN_RAYS);
        }
        rpb_world_destroy(world);
    }
    rpb_shape_release(ball);
}

// A sheet of squares at z = 1, from -0.1 to 0.1. Returns how many corners it wrote.
static size_t write_sheet(size_t cells, rpb_vec3 *corners)
{
    static const float steps[6][2] = {{0, 0}, {1, 0}, {1, 1}, {0, 0}, {1, 1}, {0, 1}};
    size_t count = 0;
    for (size_t row = 0; row < cells; row++)
        for (size_t column = 0; column < cells; column++)
            for (size_t i = 0; i < 6; i++)
                corners[count++] = V(((float)column + steps[i][0]) / (float)cells * 0.2f - 0.1f,
                                     ((float)row + steps[i][1]) / (float)cells * 0.2f - 0.1f, 1);
    return count;
}

// Sheets lie exactly on one another, or a float's last bit apart, and some are mirrored.
static void ties_and_near_ties_in_a_packet_go_as_they_do_alone(void **state)
{
    (void)state;
    rpb_vec3 corners[6 * 3 * 3];
    rng random = {1};
    for (int round = 0; round < 200; round++) {
        rpb_world *world = make_world();
        for (uint32_t part = 0; part < 4; part++) {
            size_t count = write_sheet(1 + rng_below(&random, 3), corners);
            rpb_transform place = rpb_translation(0, 0, 0x1p-23f * (float)rng_below(&random, 2));
            if (rng_below(&random, 2)) place.x.x = -1;
            give_shape(world, rng_below(&random, 3), part, make_mesh(corners, count / 3), place);
        }
        rpb_ray rays[FAN_RAYS];
        for (size_t i = 0; i < FAN_RAYS; i++) {
            rpb_vec3 aside = rng_vec3(&random, -0.09f, 0.09f);
            rays[i] = rpb_ray_from(V(0, 0, 0), V(aside.x, i % 5 ? aside.y : aside.x, 1));
            if (i % 7 == 0) rays[i].min_distance = cast_with(world, rays[i], NULL).distance;
        }
        assert_int_equal(check_fan(world, rays, NULL), FAN_RAYS);
        check_fan(world, rays, &(rpb_cast_options){.cull_back_faces = true});
        rpb_world_destroy(world);
    }
}

static void each_kind_of_invalid_ray_in_a_packet_is_a_miss(void **state)
{
    (void)state;
    const rpb_ray good = rpb_ray_from(V(0.1f, 0.2f, 0), V(0, 0, 1));
    rpb_ray bad[9];
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        bad[i] = good;
    bad[0].direction.z = 0;
    bad[1].direction.z = INFINITY;
    bad[2].origin.z = -INFINITY;
    bad[3].min_distance = -1;
    bad[4].min_distance = INFINITY;
    bad[5].min_distance = NAN;
    bad[6].max_distance = NAN;
    bad[7].max_distance = -1;
    bad[8].flags = 1u << 31;
    rpb_world *world = world_of(make_square(), rpb_translation(0, 0, 1));
    for (size_t kind = 0; kind < COUNT_OF(bad); kind++) {
        rpb_ray rays[FAN_RAYS];
        for (size_t i = 0; i < FAN_RAYS; i++)
            rays[i] = i == 3 * kind + 1 ? bad[kind] : good;
        assert_int_equal(check_fan(world, rays, NULL), FAN_RAYS - 1);
    }
    rpb_world_destroy(world);
}

static bool is_own_number(void *context, size_t ray_index, uint64_t id, uint32_t part)
{
    (void)context;
    (void)part;
    return ray_index % 3 == id;
}

static void stray_and_invalid_rays_among_packets_keep_their_places(void **state)
{
    (void)state;
    enum { COUNT = 3000 };
    static rpb_ray rays[COUNT];
    static rpb_hit hits[COUNT];
    rpb_world *world = make_world();
    for (uint64_t id = 0; id < 3; id++)
        give_shape(world, id, 0, id == 1 ? make_box(2, 2, 0) : make_square(),
                   rpb_translation(0, 0, 1 + (float)id));
    for (size_t i = 0; i < COUNT; i++) {
        rays[i] = rpb_ray_from(V(i % 500 == 77 ? 0.5f : 0, 0, 0), V(0, (float)i * 1e-5f, 1));
        if (i % 700 == 333) rays[i].direction.x = NAN;
    }
    rpb_cast_options options = {.predicate = is_own_number};
    assert_int_equal(rpb_cast_batch(world, rays, COUNT, &options, hits), COUNT - 4);
    for (size_t i = 0; i < COUNT; i++) {
        assert_int_equal(is_miss(hits[i]), i % 700 == 333);
        if (is_miss(hits[i])) continue;
        assert_int_equal(hits[i].id, i % 3);
        assert_near(hits[i].position.x, rays[i].origin.x, 0);
    }
    rpb_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(fans_in_random_scenes_match_lone_rays),
        cmocka_unit_test(no_ray_leaks_at_the_corners_of_a_slightly_sheared_ball),
        cmocka_unit_test(ties_and_near_ties_in_a_packet_go_as_they_do_alone),
        cmocka_unit_test(each_kind_of_invalid_ray_in_a_packet_is_a_miss),
        cmocka_unit_test(stray_and_invalid_rays_among_packets_keep_their_places),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
