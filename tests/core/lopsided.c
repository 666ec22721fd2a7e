// Input that would make a naive tree as deep as it is large, and so overflow a traversal's stack.
#include "support/brute_force.h"

#include <float.h>
#include <stdlib.h>

// Steps of 1.25 from the least normal float to nearly the greatest.
enum { TERMS = 780, RAY_COUNT = 4 * TERMS };

static void write_progression(float terms[TERMS])
{
    terms[0] = FLT_MIN;
    for (size_t i = 1; i < TERMS; i++)
        terms[i] = 1.25f * terms[i - 1];
}

// Across each term, and from it along the whole progression in both directions and askew.
static rpb_ray *progression_rays(const float terms[TERMS])
{
    rpb_ray *rays = allocate(RAY_COUNT, sizeof *rays);
    for (size_t i = 0; i < TERMS; i++) {
        float x = terms[i];
        rays[4 * i] = rpb_ray_from(V(0.5f * x, x, 0), V(0.5f, -1, 0));
        rays[4 * i + 1] = rpb_ray_from(V(1.12f * x, 0, 0), V(1, 0, 0));
        rays[4 * i + 2] = rpb_ray_from(V(1.12f * x, 0, 0), V(-1, 0, 0));
        rays[4 * i + 3] = rpb_ray_from(V(0, 0.5f * x, 0), V(1, 0.01f, 0.01f));
    }
    return rays;
}

static void triangles_in_geometric_progression_are_all_found(void **state)
{
    (void)state;
    float terms[TERMS];
    write_progression(terms);
    rpb_vec3 corners[3 * TERMS];
    for (size_t i = 0; i < TERMS; i++) {
        float x = terms[i], side = x / 16;
        corners[3 * i] = V(x, -side, -side);
        corners[3 * i + 1] = V(x, side, -side);
        corners[3 * i + 2] = V(x, 0, side);
    }
    rpb_ray *rays = progression_rays(terms);
    assert_true(assert_matches_triangles(corners, TERMS, rpb_identity(), rays, RAY_COUNT, NULL) >=
                3 * TERMS - 1);
    free(rays);
}

static rpb_world *world_added_in_order(const random_scene *scene, bool backwards)
{
    rpb_world *world = make_world();
    for (size_t i = 0; i < scene->count; i++)
        assert_ok(
            rpb_world_add(world, &scene->members[backwards ? scene->count - 1 - i : i].collider));
    return world;
}

// Added in one batch, then one at a time from each end; each is also tried optimized.
static void assert_found_however_added(random_scene *scene, const rpb_ray *rays, size_t count)
{
    rpb_cast_options options = {.inside = RPB_INSIDE_EXIT};
    rpb_world *batched = scene_world(scene, NULL);
    assert_true(assert_matches_members(batched, scene, rays, count, &options) > count / 2);
    uint64_t expected = world_fingerprint(batched, rays, count);
    rpb_world_destroy(batched);
    for (int backwards = 0; backwards < 2; backwards++) {
        rpb_world *world = world_added_in_order(scene, backwards);
        assert_int_equal(world_fingerprint(world, rays, count), expected);
        assert_ok(rpb_world_optimize(world));
        assert_int_equal(world_fingerprint(world, rays, count), expected);
        rpb_world_destroy(world);
    }
}

// Collider i is one of the scene's specimens, of each type in turn.
static void add_specimen(random_scene *scene, rpb_vec3 position, float scale)
{
    rpb_shape *shape = scene->specimens[scene->count % (RPB_SHAPE_MESH + 1)].shape;
    rpb_collider_desc collider = rpb_collider(scene->count, shape);
    collider.transform = placed(position, 0, V(scale, scale, scale));
    scene_add(scene, collider);
}

static void colliders_in_geometric_progression_are_all_found(void **state)
{
    (void)state;
    float terms[TERMS];
    write_progression(terms);
    random_scene *scene = scene_create((scene_plan){.seed = 1});
    for (size_t i = 0; i < TERMS; i++)
        add_specimen(scene, V(terms[i], 0, 0), terms[i] / 16);
    rpb_ray *rays = progression_rays(terms);
    // Most of these rays pass most of the colliders, so a sample of them is enough work.
    for (size_t i = 0; i < RAY_COUNT / 33; i++)
        rays[i] = rays[33 * i];
    assert_found_however_added(scene, rays, RAY_COUNT / 33);
    free(rays);
    scene_destroy(scene);
}

static void nested_colliders_are_all_found(void **state)
{
    (void)state;
    float terms[TERMS];
    write_progression(terms);
    random_scene *scene = scene_create((scene_plan){.seed = 2});
    rpb_ray rays[TERMS / 4];
    for (size_t i = 0; i < TERMS; i++) {
        add_specimen(scene, V(0, 0, 0), terms[i]);
        rpb_vec3 direction = rng_direction(&scene->random);
        rays[i / 4] = rpb_ray_from(vec3_scale(direction, -terms[i]), direction);
    }
    assert_found_however_added(scene, rays, COUNT_OF(rays));
    scene_destroy(scene);
}

static void colliders_at_the_ends_of_the_floats_spoil_nothing(void **state)
{
    (void)state;
    enum { COUNT = 500 };
    random_scene *scene = scene_create((scene_plan){.seed = 3, .count = 100});
    rpb_ray *rays = scene_rays(scene, COUNT);
    for (size_t i = 0; i < 28; i++) {
        rpb_vec3 corner = V(i & 1 ? FLT_MAX : -FLT_MAX, i & 2 ? FLT_MAX : -FLT_MAX, FLT_MAX);
        add_specimen(scene, corner, i & 4 ? FLT_MAX : 1);
    }
    assert_found_however_added(scene, rays, COUNT);
    free(rays);
    scene_destroy(scene);
}

static void first_of_very_many_identical_triangles_wins(void **state)
{
    (void)state;
    enum { COPIES = 100000, BATCH = 40 };
    rpb_vec3 *corners = allocate(3 * COPIES, sizeof *corners);
    for (size_t i = 0; i < 3 * COPIES; i++)
        corners[i] = V(i % 3 == 1 ? 4 : 0, i % 3 == 2 ? 4 : 0, 0);
    rpb_world *world = world_of(make_mesh(corners, COPIES), rpb_identity());
    rpb_ray rays[BATCH];
    rpb_hit hits[BATCH];
    for (size_t i = 0; i < BATCH; i++)
        rays[i] = rpb_ray_from(i % 4 ? V(3, 3, 2) : V(1, 1, 2), V(0, 0, -1));
    assert_int_equal(rpb_cast_batch(world, rays, BATCH, NULL, hits), BATCH / 4);
    assert_true(hits[0].triangle == 0 && hits[0].distance == 2);
    for (size_t i = 0; i < BATCH; i++)
        assert_same_hit(&rays[i], cast_with(world, rays[i], NULL), hits[i % 4]);
    rpb_world_destroy(world);
    free(corners);
}

static void assert_first_of_all_wins(const rpb_world *world, rpb_ray ray, size_t total)
{
    rpb_ray rays[20];
    rpb_hit hits[COUNT_OF(rays)];
    assert_int_equal(rpb_cast_all(world, &ray, NULL, hits, COUNT_OF(hits)), total);
    for (size_t i = 0; i < COUNT_OF(rays); i++) {
        assert_int_equal(hits[i].id, i);
        rays[i] = ray;
    }
    rpb_hit first = hits[0];
    assert_same_hit(&ray, cast_with(world, ray, NULL), first);
    rpb_cast_batch(world, rays, COUNT_OF(rays), NULL, hits);
    for (size_t i = 0; i < COUNT_OF(rays); i++)
        assert_same_hit(&ray, hits[i], first);
}

static void first_of_very_many_identical_colliders_wins(void **state)
{
    (void)state;
    enum { COPIES = 30000 };
    rpb_shape *shapes[] = {make_sphere(1), make_square(), NULL};
    rpb_ray ray = rpb_ray_from(V(0.5f, 0, 5), V(0, 0, -1));
    for (size_t i = 0; shapes[i]; i++) {
        rpb_world *world = make_world();
        for (uint64_t id = COPIES; id-- > 0;)
            give_shape(world, id, 0, rpb_shape_retain(shapes[i]), rpb_identity());
        assert_first_of_all_wins(world, ray, COPIES);
        assert_ok(rpb_world_optimize(world));
        assert_first_of_all_wins(world, ray, COPIES);
        rpb_world_destroy(world);
        rpb_shape_release(shapes[i]);
    }
}

static void colliders_added_and_moved_in_sorted_order_are_all_found(void **state)
{
    (void)state;
    enum { COUNT = 100000 };
    rpb_shape *box = make_box(1, 1, 1);
    rpb_world *world = make_world();
    for (uint32_t id = 0; id < COUNT; id++)
        give_shape(world, id, 0, rpb_shape_retain(box), rpb_translation(2 * (float)id, 0, 0));
    assert_first_of_all_wins(world, rpb_ray_from(V(-5, 0, 0), V(1, 0, 0)), COUNT);

    for (uint32_t id = 0; id < COUNT; id++) {
        assert_int_equal(cast(world, V(2 * (float)id, 0, 5), V(0, 0, -1)).id, id);
        rpb_transform place = rpb_translation(0, 9 + 2 * (float)id, 0);
        assert_ok(rpb_world_move(world, id, 0, &place));
    }
    assert_first_of_all_wins(world, rpb_ray_from(V(0, -5, 0), V(0, 1, 0)), COUNT);
    rpb_world_destroy(world);
    rpb_shape_release(box);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(triangles_in_geometric_progression_are_all_found),
        cmocka_unit_test(colliders_in_geometric_progression_are_all_found),
        cmocka_unit_test(nested_colliders_are_all_found),
        cmocka_unit_test(colliders_at_the_ends_of_the_floats_spoil_nothing),
        cmocka_unit_test(first_of_very_many_identical_triangles_wins),
        cmocka_unit_test(first_of_very_many_identical_colliders_wins),
        cmocka_unit_test(colliders_added_and_moved_in_sorted_order_are_all_found),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
