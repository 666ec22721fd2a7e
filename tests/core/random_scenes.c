// Random scenes at every magnitude, against brute force and against an independent reference.
#include "support/brute_force.h"
#include "support/reference.h"

#include <stdlib.h>

// Small and large by the shape, by the transform and by both; then far from the origin.
static const scene_plan magnitudes[] = {
    {.shape_unit = 1e-6f},
    {.scale_unit = 1e-6f},
    {.shape_unit = 1e-3f, .scale_unit = 1e-3f},
    {.shape_unit = 1e6f},
    {.scale_unit = 1e6f},
    {.shape_unit = 1e7f, .scale_unit = 1e-6f},
    {.shape_unit = 1e-6f, .scale_unit = 1e7f},
    {.centre = {1e4f, -30, 1e4f}},
    {.shape_unit = 0.01f, .centre = {-1e4f, 0, 0}},
    {.centre = {1e7f, 1e7f, -1e7f}},
    {.shape_unit = 1e3f, .centre = {0, -1e7f, 1e7f}},
};

static void check_brute_force(scene_plan plan, size_t ray_count)
{
    random_scene *scene = scene_create(plan);
    rpb_world *world = scene_world(scene, NULL);
    size_t hit_count = 0;
    for (size_t variant = 0; variant < CAST_VARIANTS; variant++) {
        rpb_cast_options options = cast_variant(variant);
        rpb_ray *rays = scene_rays(scene, ray_count);
        hit_count += assert_matches_members(world, scene, rays, ray_count, &options);
        free(rays);
    }
    if (plan.count >= 50) assert_true(hit_count > CAST_VARIANTS * ray_count / 4);
    rpb_world_destroy(world);
    scene_destroy(scene);
}

static void small_scenes_match_brute_force(void **state)
{
    (void)state;
    for (size_t count = 0; count <= 70; count++)
        check_brute_force((scene_plan){.seed = count, .count = count}, 100);
}

static void large_scenes_match_brute_force(void **state)
{
    (void)state;
    check_brute_force((scene_plan){.seed = 101, .count = 600}, 500);
    check_brute_force((scene_plan){.seed = 102, .count = 4000}, 100);
}

static void scenes_of_every_magnitude_match_brute_force(void **state)
{
    (void)state;
    for (size_t i = 0; i < COUNT_OF(magnitudes); i++) {
        scene_plan plan = magnitudes[i];
        plan.seed = 200 + i;
        plan.count = 150;
        check_brute_force(plan, 200);
    }
}

static void filtered_casts_match_brute_force(void **state)
{
    (void)state;
    enum { RAY_COUNT = 2000 };
    random_scene *scene = scene_create((scene_plan){.seed = 301, .count = 200});
    rpb_world *world = scene_world(scene, NULL);
    uint64_t ignored[20];
    for (size_t i = 0; i < COUNT_OF(ignored); i++)
        ignored[i] = scene->members[7 * i].collider.id;
    rpb_cast_options options = {
        .ignored_ids = ignored, .ignored_count = COUNT_OF(ignored), .predicate = accept_some};
    rpb_ray *rays = scene_rays(scene, RAY_COUNT);
    assert_true(assert_matches_members(world, scene, rays, RAY_COUNT, &options) > RAY_COUNT / 4);
    free(rays);
    rpb_world_destroy(world);
    scene_destroy(scene);
}

// Such a ray may only touch a solid, and one that begins at that touch is heading out.
static bool follows_the_grid(const rpb_ray *ray)
{
    float step = fabsf(ray->direction.x);
    return step == 0 || step == 1;
}

// Ending a ray exactly on a hit leaves the trees no slack at all.
static void range_of_just_the_hit_keeps_it(void **state)
{
    (void)state;
    enum { RAY_COUNT = 4000 };
    for (size_t i = 0; i < COUNT_OF(magnitudes); i++) {
        scene_plan plan = magnitudes[i];
        plan.seed = 400 + i;
        plan.count = 100;
        random_scene *scene = scene_create(plan);
        rpb_world *world = scene_world(scene, NULL);
        rpb_ray *rays = scene_rays(scene, RAY_COUNT);
        for (rpb_ray *ray = rays; ray < rays + RAY_COUNT; ray++) {
            rpb_hit hit = cast_with(world, *ray, NULL);
            if (is_miss(hit)) continue;
            ray->max_distance = hit.distance;
            if (!follows_the_grid(ray)) ray->min_distance = hit.distance;
            assert_same_hit(ray, cast_with(world, *ray, NULL), hit);
        }
        free(rays);
        rpb_world_destroy(world);
        scene_destroy(scene);
    }
}

typedef struct tally {
    size_t hits[RPB_SHAPE_MESH + 1]; // That the reference confirmed, for each type of shape.
    size_t undecided;
} tally;

static void judge_member(scene_member *member, const rpb_ray *ray, const rpb_cast_options *options,
                         tally *counts)
{
    rpb_ray bare = ray_within(ray->origin, ray->direction, ray->min_distance, ray->max_distance);
    rpb_hit hit = cast_with(member_alone(member), bare, options);
    verdict found = reference_judge(member, &bare, options, &hit);
    counts->undecided += !found.decided;
    counts->hits[member->source->type] += found.decided && !is_miss(hit);
    if (!found.fault) return;
    print_transform(&member->collider.transform);
    print_ray(&bare);
    print_hit("found", &hit);
    fail_msg("shape type %d, inside rule %d: %s", member->source->type, options->inside,
             found.fault);
}

static void check_reference(scene_plan plan, tally *counts)
{
    enum { RAY_COUNT = 240 };
    plan.count = 24;
    random_scene *scene = scene_create(plan);
    rpb_ray *rays = scene_rays(scene, RAY_COUNT);
    for (size_t i = 0; i < RAY_COUNT; i++) {
        rpb_cast_options options = cast_variant(i % CAST_VARIANTS);
        for (size_t j = 0; j < scene->count; j++)
            judge_member(&scene->members[j], &rays[i], &options, counts);
    }
    free(rays);
    scene_destroy(scene);
}

// The reference must have had its say on every type, and passed over few rays.
static void assert_thorough(const tally *counts)
{
    size_t total = 0;
    for (size_t type = 0; type < COUNT_OF(counts->hits); type++) {
        assert_true(counts->hits[type] > 500);
        total += counts->hits[type];
    }
    assert_true(counts->undecided < total / 4);
}

static void every_shape_agrees_with_the_reference(void **state)
{
    (void)state;
    tally counts = {0};
    for (uint64_t seed = 500; seed < 550; seed++)
        check_reference((scene_plan){.seed = seed}, &counts);
    assert_thorough(&counts);
}

static void every_magnitude_agrees_with_the_reference(void **state)
{
    (void)state;
    tally counts = {0};
    for (size_t i = 0; i < 5 * COUNT_OF(magnitudes); i++) {
        scene_plan plan = magnitudes[i % COUNT_OF(magnitudes)];
        plan.seed = 600 + i;
        check_reference(plan, &counts);
    }
    assert_thorough(&counts);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(small_scenes_match_brute_force),
        cmocka_unit_test(large_scenes_match_brute_force),
        cmocka_unit_test(scenes_of_every_magnitude_match_brute_force),
        cmocka_unit_test(filtered_casts_match_brute_force),
        cmocka_unit_test(range_of_just_the_hit_keeps_it),
        cmocka_unit_test(every_shape_agrees_with_the_reference),
        cmocka_unit_test(every_magnitude_agrees_with_the_reference),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
