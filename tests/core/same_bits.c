// One answer: the instruction set, the call, the history and the floating-point mode change no bit.
#include "support/random_scene.h"

#include <stdlib.h>

#ifdef __SSE__
#include <xmmintrin.h>
#endif

enum { RAY_COUNT = 3000, MOST_HITS = 6 };

static const scene_plan plans[] = {
    {.seed = 1, .count = 900},
    {.seed = 2, .count = 30},
    {.seed = 3, .count = 300, .shape_unit = 1e-6f},
    {.seed = 4, .count = 300, .shape_unit = 1e-3f, .scale_unit = 1e-3f},
    {.seed = 5, .count = 300, .scale_unit = 1e6f},
    {.seed = 6, .count = 300, .centre = {1e4f, 0, -1e4f}},
};

// A scene and its rays, with the scalar world whose answers all others must give.
typedef struct baseline {
    random_scene *scene;
    rpb_ray *rays;
    rpb_world *world;
} baseline;

static baseline baseline_create(scene_plan plan)
{
    random_scene *scene = scene_create(plan);
    return (baseline){scene, scene_rays(scene, RAY_COUNT),
                      scene_world(scene, &(rpb_world_options){.isa = RPB_ISA_SCALAR})};
}

static void baseline_destroy(baseline *base)
{
    rpb_world_destroy(base->world);
    free(base->rays);
    scene_destroy(base->scene);
}

static void assert_same_world(const baseline *base, const rpb_world *world)
{
    for (size_t i = 0; i < RAY_COUNT; i++) {
        rpb_cast_options options = cast_variant(i % CAST_VARIANTS);
        assert_same_hit(&base->rays[i], cast_with(world, base->rays[i], &options),
                        cast_with(base->world, base->rays[i], &options));
    }
    assert_int_equal(world_fingerprint(world, base->rays, RAY_COUNT),
                     world_fingerprint(base->world, base->rays, RAY_COUNT));
}

static void every_instruction_set_gives_the_same_bits(void **state)
{
    (void)state;
    for (size_t i = 0; i < COUNT_OF(plans); i++) {
        baseline base = baseline_create(plans[i]);
        for (rpb_isa isa = RPB_ISA_SCALAR; next_isa(&isa);) {
            rpb_world *world = scene_world(base.scene, &(rpb_world_options){.isa = isa});
            assert_int_equal(rpb_world_isa(world), isa);
            assert_same_world(&base, world);
            rpb_world_destroy(world);
        }
        baseline_destroy(&base);
    }
}

// The arrays have no spare room, so that a sanitizer sees any step past them.
static void assert_batch_matches_singles(const rpb_world *world, const rpb_ray *rays, size_t count)
{
    rpb_cast_options options = cast_variant(count % CAST_VARIANTS);
    rpb_hit *hits = allocate(count, sizeof *hits);
    bool *blocked = allocate(count, sizeof *blocked);
    size_t hit_count = rpb_cast_batch(world, rays, count, &options, hits);
    assert_int_equal(rpb_cast_any_batch(world, rays, count, &options, blocked), hit_count);
    for (size_t i = 0; i < count; i++) {
        assert_same_hit(&rays[i], hits[i], cast_with(world, rays[i], &options));
        assert_int_equal(blocked[i], !is_miss(hits[i]));
        hit_count -= blocked[i];
    }
    assert_int_equal(hit_count, 0);
    free(hits);
    free(blocked);
}

static void batches_of_any_size_match_single_rays(void **state)
{
    (void)state;
    static const size_t large_sizes[] = {127, 128, 129, 255, 256, 257, 1025, RAY_COUNT};
    baseline base = baseline_create(plans[0]);
    for (rpb_isa isa = RPB_ISA_BEST; next_isa(&isa);) {
        rpb_world *world = scene_world(base.scene, &(rpb_world_options){.isa = isa});
        for (size_t size = 0; size <= 70; size++)
            assert_batch_matches_singles(world, base.rays + RAY_COUNT - size, size);
        for (size_t i = 0; i < COUNT_OF(large_sizes); i++)
            assert_batch_matches_singles(world, base.rays, large_sizes[i]);
        rpb_world_destroy(world);
    }
    baseline_destroy(&base);
}

static void camera_batches_match_single_rays(void **state)
{
    (void)state;
    enum { SIDE = 54 };
    baseline base = baseline_create(plans[0]);
    for (size_t i = 0; i < SIDE * SIDE; i++) {
        size_t line = i / SIDE;
        rpb_vec3 direction = V((float)(i % SIDE) - SIDE / 2.0f, (float)line - SIDE / 2.0f, SIDE);
        base.rays[i] = rpb_ray_from(V(0, 0, -15), direction);
    }
    for (rpb_isa isa = RPB_ISA_BEST; next_isa(&isa);) {
        rpb_world *world = scene_world(base.scene, &(rpb_world_options){.isa = isa});
        assert_batch_matches_singles(world, base.rays, SIDE * SIDE);
        rpb_world_destroy(world);
    }
    baseline_destroy(&base);
}

static void all_hits_batch_matches_single_rays(void **state)
{
    (void)state;
    baseline base = baseline_create(plans[0]);
    rpb_world *world = scene_world(base.scene, NULL);
    rpb_hit_range *ranges = allocate(RAY_COUNT, sizeof *ranges);
    size_t total = rpb_cast_all_batch(world, base.rays, RAY_COUNT, NULL, NULL, 0, ranges);
    assert_true(total > RAY_COUNT);
    rpb_hit *hits = allocate(total, sizeof *hits);
    assert_int_equal(rpb_cast_all_batch(world, base.rays, RAY_COUNT, NULL, hits, total, ranges),
                     total);
    size_t offset = 0;
    for (size_t i = 0; i < RAY_COUNT; i++) {
        rpb_hit own[MOST_HITS];
        size_t count = rpb_cast_all(base.world, &base.rays[i], NULL, own, MOST_HITS);
        assert_true(ranges[i].offset == offset && ranges[i].count == count &&
                    ranges[i].total == count);
        for (size_t j = 0; j < count && j < MOST_HITS; j++)
            assert_same_hit(&base.rays[i], hits[offset + j], own[j]);
        offset += count;
    }
    free(hits);
    free(ranges);
    rpb_world_destroy(world);
    baseline_destroy(&base);
}

static rpb_world *shuffled_world(random_scene *scene, size_t batch_size)
{
    rpb_collider_desc *colliders = scene_colliders(scene);
    for (size_t left = scene->count; left > 1; left--) {
        size_t chosen = rng_below(&scene->random, (uint32_t)left);
        rpb_collider_desc last = colliders[left - 1];
        colliders[left - 1] = colliders[chosen];
        colliders[chosen] = last;
    }
    rpb_world *world = make_world();
    for (size_t i = 0; i < scene->count; i += batch_size) {
        size_t left = scene->count - i;
        assert_ok(rpb_world_add_batch(world, colliders + i, left < batch_size ? left : batch_size));
    }
    free(colliders);
    return world;
}

static void order_of_insertion_and_optimizing_change_nothing(void **state)
{
    (void)state;
    static const size_t batch_sizes[] = {1, 17, 1000};
    for (size_t i = 0; i < COUNT_OF(plans); i++) {
        baseline base = baseline_create(plans[i]);
        for (size_t j = 0; j < COUNT_OF(batch_sizes); j++) {
            rpb_world *world = shuffled_world(base.scene, batch_sizes[j]);
            assert_same_world(&base, world);
            assert_ok(rpb_world_optimize(world));
            assert_same_world(&base, world);
            rpb_world_destroy(world);
        }
        baseline_destroy(&base);
    }
}

// Turns flush-to-zero on or off where we know how, and returns whether it was on.
static bool set_flush_to_zero(bool on)
{
#if defined(__SSE__)
    const unsigned bits = 0x8040; // Denormal inputs too.
    unsigned mode = _mm_getcsr();
    _mm_setcsr(on ? mode | bits : mode & ~bits);
    return (mode & bits) == bits;
#elif defined(__aarch64__)
    const uint64_t bit = 1u << 24;
    uint64_t mode;
    __asm__ volatile("mrs %0, fpcr" : "=r"(mode));
    __asm__ volatile("msr fpcr, %0" : : "r"(on ? mode | bit : mode & ~bit));
    return mode & bit;
#else
    (void)on;
    return false;
#endif
}

// From the making of the shapes on.
static uint64_t fingerprint_of_plan(scene_plan plan, rpb_isa isa, const rpb_ray *rays)
{
    random_scene *scene = scene_create(plan);
    rpb_world *world = scene_world(scene, &(rpb_world_options){.isa = isa});
    uint64_t fingerprint = world_fingerprint(world, rays, RAY_COUNT);
    rpb_world_destroy(world);
    scene_destroy(scene);
    return fingerprint;
}

static void flush_to_zero_changes_nothing_and_is_left_alone(void **state)
{
    (void)state;
    set_flush_to_zero(true);
    if (!set_flush_to_zero(false)) skip();
    for (size_t i = 0; i < COUNT_OF(plans); i++) {
        baseline base = baseline_create(plans[i]);
        uint64_t expected = world_fingerprint(base.world, base.rays, RAY_COUNT);
        for (rpb_isa isa = RPB_ISA_BEST; next_isa(&isa);) {
            assert_false(set_flush_to_zero(true));
            uint64_t flushed = fingerprint_of_plan(plans[i], isa, base.rays);
            assert_true(set_flush_to_zero(false));
            assert_int_equal(flushed, expected);
        }
        baseline_destroy(&base);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_instruction_set_gives_the_same_bits),
        cmocka_unit_test(batches_of_any_size_match_single_rays),
        cmocka_unit_test(camera_batches_match_single_rays),
        cmocka_unit_test(all_hits_batch_matches_single_rays),
        cmocka_unit_test(order_of_insertion_and_optimizing_change_nothing),
        cmocka_unit_test(flush_to_zero_changes_nothing_and_is_left_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
