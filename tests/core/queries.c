// The rules that every cast follows: filters, ties, short arrays and invalid rays.
#include "support/fixtures.h"

#include <string.h>

enum { ROW = 5 };

// Ids 1 to ROW along +X, each on the layer of its number, with part 0 in front of part 1. The first
// parts are solids and the second are meshes.
static rpb_world *make_row(void)
{
    rpb_world *world = make_world();
    for (uint32_t id = ROW; id >= 1; id--) {
        float x = 10 * (float)id;
        give_shape(world, id, 0, make_sphere(1), rpb_translation(x + 1, 0, 0));
        give_shape(world, id, 1, make_square(),
                   (rpb_transform){{0, 0, 1}, {0, 1, 0}, {-1, 0, 0}, {x + 5, 0, 0}});
        for (uint32_t part = 0; part < 2; part++)
            assert_ok(rpb_world_set_layers(world, id, part, 1u << id));
    }
    return world;
}

static rpb_ray down_the_row(void)
{
    return rpb_ray_from(V(0, 0, 0), V(1, 0, 0));
}

// Asks in every way, and expects `total` hits of which the nearest is at `distance`.
static void assert_sees(const rpb_world *world, rpb_ray ray, const rpb_cast_options *options,
                        size_t total, float distance)
{
    rpb_hit hit;
    rpb_hit_range range;
    bool blocked = total == 0;
    assert_near(cast_with(world, ray, options).distance, distance, 0);
    assert_int_equal(rpb_cast_any(world, &ray, options), total > 0);
    assert_int_equal(rpb_cast_all(world, &ray, options, NULL, 0), total);
    assert_int_equal(rpb_cast_all_batch(world, &ray, 1, options, &hit, 1, &range), total);
    assert_int_equal(rpb_cast_any_batch(world, &ray, 1, options, &blocked), total > 0);
    assert_int_equal(blocked, total > 0);
    assert_int_equal(rpb_cast_batch(world, &ray, 1, options, &hit), total > 0);
    assert_near(hit.distance, distance, 0);
}

static void mask_must_share_a_bit_with_the_layers(void **state)
{
    (void)state;
    rpb_world *world = make_row();
    rpb_ray ray = down_the_row();
    assert_sees(world, ray, NULL, 2 * ROW, 10);
    ray.mask = 1u << 3 | 1u << 5;
    assert_sees(world, ray, NULL, 4, 30);
    ray.mask = 0;
    assert_sees(world, ray, NULL, 0, INFINITY);
    ray.mask = 1u << 31;
    assert_sees(world, ray, NULL, 0, INFINITY);
    assert_ok(rpb_world_set_layers(world, 4, 1, 1u << 31));
    assert_sees(world, ray, NULL, 1, 45);
    assert_ok(rpb_world_set_layers(world, 1, 0, 0));
    assert_sees(world, down_the_row(), NULL, 2 * ROW - 1, 15);
    rpb_world_destroy(world);
}

static void ignoring_an_id_passes_through_all_its_parts(void **state)
{
    (void)state;
    rpb_world *world = make_row();
    const uint64_t ignored[] = {99, 2, 1, 2, 3 + ((uint64_t)1 << 32)};
    rpb_cast_options options = {.ignored_ids = ignored, .ignored_count = COUNT_OF(ignored)};
    rpb_ray ray = down_the_row();
    assert_sees(world, ray, &options, 6, 30);
    ray.ignore_id = 3;
    assert_sees(world, ray, &options, 6, 30);
    ray.flags = RPB_RAY_IGNORE_ID;
    assert_sees(world, ray, &options, 4, 40);
    assert_sees(world, ray, NULL, 8, 10);
    rpb_world_destroy(world);
}

static void each_ray_of_a_batch_ignores_its_own_id(void **state)
{
    (void)state;
    enum { COUNT = 100 };
    rpb_world *world = make_row();
    rpb_ray rays[COUNT];
    rpb_hit hits[COUNT];
    for (size_t i = 0; i < COUNT; i++) {
        rays[i] = down_the_row();
        rays[i].flags = RPB_RAY_IGNORE_ID;
        rays[i].ignore_id = i % 3;
    }
    assert_int_equal(rpb_cast_batch(world, rays, COUNT, NULL, hits), COUNT);
    for (size_t i = 0; i < COUNT; i++)
        assert_int_equal(hits[i].id, i % 3 == 1 ? 2 : 1);
    rpb_world_destroy(world);
}

// Ray i accepts only the collider numbered i, modulo the number in `context`.
static bool accept_own(void *context, size_t ray_index, uint64_t id, uint32_t part)
{
    return 2 * (id - 1) + part == ray_index % *(const size_t *)context;
}

static void predicate_gets_the_context_the_ray_and_the_collider(void **state)
{
    (void)state;
    enum { COUNT = 700 };
    size_t period = 2 * ROW + 1;
    rpb_world *world = make_row();
    rpb_cast_options options = {.predicate = accept_own, .context = &period};
    rpb_ray rays[COUNT];
    rpb_hit closest[COUNT], all[COUNT];
    rpb_hit_range ranges[COUNT];
    bool blocked[COUNT];
    for (size_t i = 0; i < COUNT; i++)
        rays[i] = down_the_row();
    rpb_cast_batch(world, rays, COUNT, &options, closest);
    rpb_cast_any_batch(world, rays, COUNT, &options, blocked);
    rpb_cast_all_batch(world, rays, COUNT, &options, all, COUNT, ranges);
    for (size_t i = 0; i < COUNT; i++) {
        bool has_one = i % period < 2 * ROW;
        assert_near(closest[i].distance, has_one ? 10 + 5 * (double)(i % period) : INFINITY, 0);
        assert_int_equal(blocked[i], has_one);
        assert_int_equal(ranges[i].total, has_one);
        if (has_one) assert_same_hit(&rays[i], all[ranges[i].offset], closest[i]);
    }
    assert_sees(world, down_the_row(), &options, 1, 10);
    rpb_world_destroy(world);
}

static void ties_go_to_the_lower_id_then_part(void **state)
{
    (void)state;
    static const rpb_key sorted[] = {{0, 0},          {0, 1},          {0, UINT32_MAX}, {5, 0},
                                     {1ull << 32, 0}, {1ull << 63, 2}, {UINT64_MAX, 0}};
    enum { COUNT = COUNT_OF(sorted) };
    for (size_t step = 1; step < COUNT; step++) {
        rpb_world *world = make_world();
        for (size_t i = 1; i <= COUNT; i++) {
            rpb_key key = sorted[i * step % COUNT];
            float depth = (float)(i % 3);
            give_shape(world, key.id, key.part,
                       depth > 0 ? make_box(4, 4, 2 * depth) : make_square(),
                       rpb_translation(0, 0, depth));
        }
        rpb_ray ray = rpb_ray_from(V(0.5f, 0, -3), V(0, 0, 1));
        for (size_t capacity = 1; capacity <= COUNT; capacity++) {
            rpb_hit hits[COUNT];
            assert_int_equal(rpb_cast_all(world, &ray, NULL, hits, capacity), COUNT);
            for (size_t i = 0; i < capacity; i++)
                assert_true(hits[i].id == sorted[i].id && hits[i].part == sorted[i].part);
            assert_same_hit(&ray, cast_with(world, ray, NULL), hits[0]);
        }
        rpb_world_destroy(world);
    }
}

static void all_hits_gives_a_mesh_only_once(void **state)
{
    (void)state;
    rpb_vec3 corners[3 * 12 * 3 * 3];
    write_ball(3, corners);
    rpb_world *world =
        world_of(make_mesh(corners, COUNT_OF(corners) / 3), rpb_translation(5, 0, 0));
    rpb_ray ray = down_the_row();
    rpb_hit hits[2];
    assert_int_equal(rpb_cast_all(world, &ray, NULL, hits, 2), 1);
    assert_true(hits[0].distance < 5);
    rpb_world_destroy(world);
}

static void short_array_holds_the_nearest_and_nothing_past_it_is_written(void **state)
{
    (void)state;
    rpb_world *world = make_row();
    rpb_ray ray = down_the_row();
    for (size_t capacity = 0; capacity <= 2 * ROW + 1; capacity++) {
        rpb_hit hits[2 * ROW + 2] = {[2 * ROW + 1].id = 77};
        hits[capacity].id = 77;
        assert_int_equal(rpb_cast_all(world, &ray, NULL, hits, capacity), 2 * ROW);
        for (size_t i = 0; i < capacity && i < 2 * ROW; i++)
            assert_near(hits[i].distance, 10 + 5 * (double)i, 0);
        assert_int_equal(hits[capacity].id, 77);
    }
    rpb_world_destroy(world);
}

static void full_batch_array_still_counts_every_hit(void **state)
{
    (void)state;
    static const float reaches[] = {20, 5, 30, 15};
    static const rpb_hit_range expected[] = {{0, 3, 3}, {3, 0, 0}, {3, 2, 5}, {5, 0, 2}};
    rpb_world *world = make_row();
    rpb_ray rays[4];
    for (size_t i = 0; i < 4; i++)
        rays[i] = ray_within(V(0, 0, 0), V(1, 0, 0), 0, reaches[i]);
    rpb_hit hits[6] = {[5].id = 77};
    rpb_hit_range ranges[4];
    assert_int_equal(rpb_cast_all_batch(world, rays, 4, NULL, hits, 5, ranges), 10);
    assert_memory_equal(ranges, expected, sizeof expected);
    assert_true(hits[2].distance == 20 && hits[3].distance == 10 && hits[4].distance == 15);
    assert_int_equal(hits[5].id, 77);
    rpb_world_destroy(world);
}

static void miss_leaves_a_single_hit_untouched_and_is_marked_in_a_batch(void **state)
{
    (void)state;
    rpb_world *worlds[] = {make_row(), make_world()};
    rpb_ray ray = rpb_ray_from(V(0, 0, 0), V(-1, 0, 0));
    for (size_t i = 0; i < 2; i++) {
        rpb_hit hit, before;
        memset(&before, 0xA5, sizeof before);
        hit = before;
        assert_false(rpb_cast(worlds[i], &ray, NULL, &hit));
        assert_memory_equal(&hit, &before, sizeof hit);
        assert_int_equal(rpb_cast_batch(worlds[i], &ray, 1, NULL, &hit), 0);
        assert_same_hit(&ray, hit, missed_hit());
        rpb_world_destroy(worlds[i]);
    }
}

static void ray_between_includes_its_end_and_no_more(void **state)
{
    (void)state;
    rpb_world *world = world_of(make_box(2, 2, 2), rpb_identity());
    rng random = {1};
    for (int i = 0; i < 2000; i++) {
        // On a grid, so that the direction is exact and the ray really ends on the face.
        rpb_vec3 from = rng_vec3(&random, 2, 900);
        from = V(roundf(from.x), roundf(from.y), roundf(from.z));
        rpb_ray ray = rpb_ray_between(from, V(0.25f, 1, -0.5f));
        assert_true(rpb_cast_any(world, &ray, NULL));
    }
    assert_sees(world, rpb_ray_between(V(0, 5, 0), V(0, 1.001f, 0)), NULL, 0, INFINITY);
    rpb_world_destroy(world);
}

// The distance between two floats often lies just halfway between two others.
static void ray_between_reaches_an_end_whose_distance_is_rounded(void **state)
{
    (void)state;
    rng random = {2};
    for (int i = 0; i < 2000; i++) {
        float face = rng_float(&random, 1, 2), from = rng_float(&random, 4, 6);
        rpb_world *world = world_of(make_box(2 * face, 2, 2), rpb_identity());
        rpb_ray ray = rpb_ray_between(V(from, 0, 0), V(face, 0, 0));
        bool reached = rpb_cast_any(world, &ray, NULL);
        rpb_world_destroy(world);
        if (!reached) fail_msg("from %.9g, a face at %.9g is not reached", from, face);
    }
}

static const struct {
    rpb_vec3 origin, direction;
    float min_distance, max_distance;
    rpb_status status;
} invalid_rays[] = {
    {{NAN, 0, 0}, {1, 0, 0}, 0, 99, RPB_ERROR_NOT_FINITE},
    {{-INFINITY, 0, 0}, {1, 0, 0}, 0, INFINITY, RPB_ERROR_NOT_FINITE},
    {{0, 0, NAN}, {1, 0, 0}, 0, 99, RPB_ERROR_NOT_FINITE},
    {{0, 0, 0}, {1, NAN, 0}, 0, 99, RPB_ERROR_NOT_FINITE},
    {{0, 0, 0}, {INFINITY, 0, 0}, 0, 99, RPB_ERROR_NOT_FINITE},
    {{11, 0, 0}, {0, -0.0f, 0}, 0, 99, RPB_ERROR_ZERO_DIRECTION},
    {{0, 0, 0}, {1, 0, 0}, -1, 99, RPB_ERROR_RANGE},
    {{0, 0, 0}, {1, 0, 0}, 11, 10.5f, RPB_ERROR_RANGE},
    {{0, 0, 0}, {1, 0, 0}, 0, -INFINITY, RPB_ERROR_RANGE},
};

static rpb_ray invalid_ray(size_t i)
{
    return ray_within(invalid_rays[i].origin, invalid_rays[i].direction,
                      invalid_rays[i].min_distance, invalid_rays[i].max_distance);
}

static void invalid_ray_misses_and_the_check_says_why(void **state)
{
    (void)state;
    rpb_world *world = make_row();
    rpb_cast_options options = {.inside = RPB_INSIDE_START};
    for (size_t i = 0; i < COUNT_OF(invalid_rays); i++) {
        rpb_ray ray = invalid_ray(i);
        assert_status(rpb_ray_check(&ray), invalid_rays[i].status);
        assert_sees(world, ray, &options, 0, INFINITY);
    }
    for (int end = 0; end < 2; end++) {
        rpb_ray ray = ray_within(V(0, 0, 0), V(1, 0, 0), end ? 0 : NAN, end ? NAN : 99);
        assert_int_not_equal(rpb_ray_check(&ray), RPB_OK);
        assert_sees(world, ray, &options, 0, INFINITY);
    }
    rpb_ray ray = down_the_row();
    assert_ok(rpb_ray_check(&ray));
    ray.flags = 1u << 30;
    assert_status(rpb_ray_check(&ray), RPB_ERROR_ARGUMENT);
    assert_sees(world, ray, NULL, 0, INFINITY);
    assert_status(rpb_ray_check(NULL), RPB_ERROR_NULL);
    rpb_world_destroy(world);
}

static void invalid_rays_do_not_disturb_the_rest_of_a_batch(void **state)
{
    (void)state;
    enum { COUNT = 200 };
    rpb_world *world = make_row();
    rpb_ray rays[COUNT];
    rpb_hit hits[COUNT], valid = cast_with(world, down_the_row(), NULL);
    for (size_t period = 2; period <= COUNT; period *= 10) {
        for (size_t i = 0; i < COUNT; i++)
            rays[i] = (i + 1) % period ? invalid_ray(i % COUNT_OF(invalid_rays)) : down_the_row();
        assert_int_equal(rpb_cast_batch(world, rays, COUNT, NULL, hits), COUNT / period);
        for (size_t i = 0; i < COUNT; i++)
            assert_same_hit(&rays[i], hits[i], (i + 1) % period ? missed_hit() : valid);
    }
    rpb_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(mask_must_share_a_bit_with_the_layers),
        cmocka_unit_test(ignoring_an_id_passes_through_all_its_parts),
        cmocka_unit_test(each_ray_of_a_batch_ignores_its_own_id),
        cmocka_unit_test(predicate_gets_the_context_the_ray_and_the_collider),
        cmocka_unit_test(ties_go_to_the_lower_id_then_part),
        cmocka_unit_test(all_hits_gives_a_mesh_only_once),
        cmocka_unit_test(short_array_holds_the_nearest_and_nothing_past_it_is_written),
        cmocka_unit_test(full_batch_array_still_counts_every_hit),
        cmocka_unit_test(miss_leaves_a_single_hit_untouched_and_is_marked_in_a_batch),
        cmocka_unit_test(ray_between_includes_its_end_and_no_more),
        cmocka_unit_test(ray_between_reaches_an_end_whose_distance_is_rounded),
        cmocka_unit_test(invalid_ray_misses_and_the_check_says_why),
        cmocka_unit_test(invalid_rays_do_not_disturb_the_rest_of_a_batch),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
