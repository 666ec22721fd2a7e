// A merged level as it is loaded, against brute force and its unmerged twin.
#include "twin_level.h"

static void check_level(scene_plan plan, layout kind, rpb_isa isa)
{
    level *l = level_create(plan, kind, isa);
    assert_ok(load(l));
    assert_true(is_merged(l));
    size_t hit_count = 0;
    for (int round = 0; round < 3; round++) {
        hit_count += assert_matches_brute_force(l);
        assert_same_answers(l, l->world, l->twin);
    }
    assert_true(hit_count > RAY_COUNT / 2);
    level_destroy(l);
}

static void merged_level_answers_as_its_parts_do_on_every_instruction_set(void **state)
{
    (void)state;
    for (rpb_isa isa = RPB_ISA_BEST; next_isa(&isa);)
        for (uint64_t seed = 0; seed < 3 * (uint64_t)LAYOUTS; seed++)
            check_level((scene_plan){.seed = seed + 100 * (uint64_t)isa}, (layout)(seed % LAYOUTS),
                        isa);
}

static void merged_level_of_any_magnitude_answers_as_its_parts_do(void **state)
{
    (void)state;
    static const scene_plan magnitudes[] = {
        {.shape_unit = 1e-6f},
        {.scale_unit = 1e-6f},
        {.shape_unit = 1e6f},
        {.shape_unit = 1e7f, .scale_unit = 1e-6f},
        {.shape_unit = 1e-6f, .scale_unit = 1e7f},
        {.shape_unit = 0.01f, .centre = {-1e4f, 0, 0}},
        {.centre = {5.4e6f, 300, -4e5f}},
        {.shape_unit = 1e3f, .centre = {0, -1e7f, 1e7f}},
    };
    for (size_t i = 0; i < 3 * COUNT_OF(magnitudes); i++) {
        scene_plan plan = magnitudes[i / 3];
        plan.seed = 1000 + i / 2;
        check_level(plan, (layout)(ONE_TRANSFORM + i % 3), RPB_ISA_BEST);
    }
}

// Makes the triangles small beside their distance from the middle, which is what rounding follows.
static void spread_out(level *l)
{
    for (size_t i = 0; i < PART_COUNT; i++) {
        rpb_collider_desc *part = &l->scene->members[i].collider;
        rpb_shape_release(part->shape);
        part->shape = make_spread_part(l->scene, 1000);
        assert_ok(rpb_world_set_shape(l->twin, part->id, part->part, part->shape));
    }
}

// The tree's corners are rounded, and these rays leave them no slack: each aims at a corner as
// floats place it, and then has a range of just its hit.
static void rays_at_the_corners_of_rounded_triangles_are_kept(void **state)
{
    (void)state;
    size_t hit_count = 0;
    for (uint64_t seed = 2000; seed < 2012; seed++) {
        level *l = level_create((scene_plan){.seed = seed},
                                (layout)(MOSTLY_ONE_TRANSFORM + seed % 2), RPB_ISA_BEST);
        spread_out(l);
        assert_ok(load(l));
        assert_true(is_merged(l));
        for (size_t i = 0; i < PART_COUNT; i++) {
            const rpb_collider_desc *part = &l->scene->members[i].collider;
            rpb_vec3 corners[3 * MOST_TRIANGLES];
            size_t count = rpb_shape_get_triangles(part->shape, corners, MOST_TRIANGLES);
            for (size_t k = 0; k < 3 * count; k += 2) {
                rpb_vec3 target = rpb_transform_point(&part->transform, corners[k]);
                float range = exp2f(rng_float(&l->scene->random, -12, 8));
                rpb_ray ray = ray_towards(
                    vec3_along(target, rng_direction(&l->scene->random), range), target);
                rpb_hit hit = cast_with(l->twin, ray, NULL);
                assert_int_equal(rpb_cast_any(l->world, &ray, NULL), !is_miss(hit));
                if (is_miss(hit)) continue;
                ray.min_distance = ray.max_distance = hit.distance;
                assert_same_hit(&ray, cast_with(l->world, ray, NULL),
                                cast_with(l->twin, ray, NULL));
                assert_true(rpb_cast_any(l->world, &ray, NULL));
                hit_count++;
            }
        }
        level_destroy(l);
    }
    assert_true(hit_count > 2000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(merged_level_answers_as_its_parts_do_on_every_instruction_set),
        cmocka_unit_test(merged_level_of_any_magnitude_answers_as_its_parts_do),
        cmocka_unit_test(rays_at_the_corners_of_rounded_triangles_are_kept),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
