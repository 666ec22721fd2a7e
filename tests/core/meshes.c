// What a hit on a mesh reports, and that a mesh answers as its triangles do one by one.
#include "support/brute_force.h"

#include <stdlib.h>

static const rpb_cast_options culling = {.cull_back_faces = true};

static void hit_gives_the_triangle_and_its_barycentrics(void **state)
{
    (void)state;
    const rpb_vec3 corners[] = {{9, 9, 9}, {9, 8, 9}, {8, 9, 9}, {0, 0, 0}, {4, 0, 0}, {0, 8, 0}};
    rpb_world *world = world_of(make_mesh(corners, 2), rpb_translation(10, 0, -1));
    rpb_hit hit = cast(world, V(12, 1, 5), V(0, 0, -3));
    assert_int_equal(hit.triangle, 1);
    assert_int_equal(hit.flags, 0);
    assert_true(hit.distance == 6 && hit.u == 0.5f && hit.v == 0.125f);
    assert_vec3_near(hit.position, 12, 1, -1, 0);
    assert_vec3_near(hit.normal, 0, 0, 1, 0);
    rpb_world_destroy(world);
}

static void back_is_hit_with_the_normal_facing_the_ray(void **state)
{
    (void)state;
    rpb_world *world = world_of(make_square(), rpb_identity());
    rpb_ray ray = rpb_ray_from(V(0.5f, 0, -2), V(0, 0, 1));
    rpb_hit hit = cast_with(world, ray, NULL);
    assert_int_equal(hit.flags, RPB_HIT_BACK_FACE);
    assert_vec3_near(hit.normal, 0, 0, -1, 0);
    assert_true(is_miss(cast_with(world, ray, &culling)));
    assert_false(rpb_cast_any(world, &ray, &culling));
    rpb_world_destroy(world);
}

static void mirroring_keeps_the_outside_of_a_mesh_its_front(void **state)
{
    (void)state;
    rpb_vec3 corners[3 * 12 * 4 * 4];
    write_ball(4, corners);
    for (uint32_t signs = 0; signs < 8; signs++) {
        rpb_vec3 scale = V(signs & 1 ? -2 : 2, signs & 2 ? -3 : 3, signs & 4 ? -2 : 2);
        rpb_world *world =
            world_of(make_mesh(corners, COUNT_OF(corners) / 3), placed(V(0, 0, 0), signs, scale));
        rpb_ray inward = rpb_ray_from(V(0.1f, 0.2f, 9), V(0, 0, -1));
        rpb_ray outward = rpb_ray_from(V(0.1f, 0.2f, 0), V(0, 0, -1));
        rpb_hit front = cast_with(world, inward, NULL);
        assert_true(front.flags == 0 && front.distance < 9 && front.normal.z > 0);
        assert_same_hit(&inward, cast_with(world, inward, &culling), front);
        assert_int_equal(cast_with(world, outward, NULL).flags, RPB_HIT_BACK_FACE);
        assert_true(is_miss(cast_with(world, outward, &culling)));
        rpb_world_destroy(world);
    }
}

static void culling_reaches_a_front_behind_a_back(void **state)
{
    (void)state;
    const rpb_vec3 corners[] = {{0, 0, 1}, {0, 4, 1}, {4, 0, 1}, {0, 0, 0}, {4, 0, 0}, {0, 4, 0}};
    rpb_world *world = world_of(make_mesh(corners, 2), rpb_identity());
    rpb_ray ray = rpb_ray_from(V(1, 1, 5), V(0, 0, -1));
    assert_int_equal(cast_with(world, ray, NULL).triangle, 0);
    assert_int_equal(cast_with(world, ray, &culling).triangle, 1);
    rpb_world_destroy(world);
}

static void edges_and_corners_count_and_go_to_the_lower_triangle(void **state)
{
    (void)state;
    rpb_world *world = world_of(make_square(), rpb_identity());
    assert_int_equal(cast(world, V(0.25f, 0.25f, 1), V(0, 0, -1)).triangle, 0);
    assert_int_equal(cast(world, V(1, 1, 1), V(0, 0, -1)).triangle, 0);
    assert_int_equal(cast(world, V(-1, 1, 1), V(0, 0, -1)).triangle, 1);
    assert_true(is_miss(cast(world, V(nextafterf(-1, -2), 1, 1), V(0, 0, -1))));
    rpb_world_destroy(world);
}

static void ray_starting_on_a_triangle_hits_it_at_zero(void **state)
{
    (void)state;
    rpb_world *world = world_of(make_square(), rpb_identity());
    assert_true(cast(world, V(0.5f, 0, 0), V(1, 2, 1)).distance == 0);
    assert_true(cast(world, V(0.5f, 0, 0), V(1, 2, -1)).distance == 0);
    assert_true(is_miss(cast_with(world, ray_within(V(0.5f, 0, 0), V(1, 2, 1), 1e-6f, 9), NULL)));
    rpb_world_destroy(world);
}

static void triangle_seen_edge_on_or_with_no_area_is_not_hit(void **state)
{
    (void)state;
    const rpb_vec3 corners[] = {{0, 0, 0}, {3, 1, 1}, {1, 3, 3}, {5, 0, 0}, {6, 0, 0},
                                {8, 0, 0}, {9, 0, 0}, {9, 0, 0}, {9, 0, 0}};
    rpb_world *world = world_of(make_mesh(corners, 3), rpb_identity());
    assert_true(is_miss(cast(world, V(-3, 1, 1), V(7, 0.25f, 0.25f))));
    assert_true(is_miss(cast(world, V(7, 0, 1), V(0, 0, -1))));
    assert_true(is_miss(cast(world, V(9, 0, 1), V(0, 0, -1))));
    assert_false(is_miss(cast(world, V(1, 1, 9), V(0, 0, -1))));
    rpb_world_destroy(world);
}

static void flattened_mesh_keeps_the_triangles_that_still_have_area(void **state)
{
    (void)state;
    const rpb_vec3 corners[] = {{1, 0, 0}, {1, 4, 0}, {1, 0, 4}, {0, 0, 7}, {4, 0, 8}, {0, 4, 9}};
    rpb_world *world = world_of(make_mesh(corners, 2), placed(V(0, 0, 2), 0, V(1, 1, 0)));
    rpb_hit hit = cast(world, V(1, 1, 5), V(0, 0, -1));
    assert_true(hit.triangle == 1 && hit.distance == 3);
    assert_vec3_near(hit.normal, 0, 0, 1, 0);

    rpb_transform to_a_line = placed(V(0, 1, 2), 0, V(1, 0, 0));
    assert_ok(rpb_world_move(world, 1, 0, &to_a_line));
    assert_true(is_miss(cast(world, V(1, 1, 5), V(0, 0, -1))));
    rpb_world_destroy(world);
}

// Large and small, and one in four as thin as a needle.
static void write_soup(rng *random, rpb_vec3 *corners, size_t triangle_count)
{
    for (rpb_vec3 *triangle = corners; triangle < corners + 3 * triangle_count; triangle += 3) {
        float size = ldexpf(1, -(int)rng_below(random, 5));
        triangle[0] = rng_vec3(random, -1, 1);
        triangle[1] = vec3_along(triangle[0], rng_direction(random), size);
        if (rng_below(random, 4) == 0) size *= 1e-5f;
        triangle[2] = vec3_along(triangle[0], rng_direction(random), size);
    }
}

static void placed_meshes_match_their_triangles(void **state)
{
    (void)state;
    enum { TRIANGLES = 12 * 6 * 6, RAY_COUNT = 400, MESHES = 60 };
    static const float reaches[] = {1, 3, 100, 1e4f};
    random_scene *scene = scene_create((scene_plan){.seed = 1});
    rng *random = &scene->random;
    size_t hit_count = 0;
    for (size_t i = 0; i < MESHES; i++) {
        rpb_vec3 corners[3 * TRIANGLES];
        uint32_t count = i % 2 ? TRIANGLES : 1 + rng_below(random, i % 4 ? 20 : TRIANGLES);
        write_ball(6, corners);
        if (i % 2 == 0) write_soup(random, corners, count);
        rpb_transform place = scene_transform(scene);
        rpb_ray rays[RAY_COUNT];
        for (size_t j = 0; j < RAY_COUNT; j++) {
            rpb_vec3 target = corners[rng_below(random, 3 * count)];
            if (j % 3 == 0) target = vec3_along(target, rng_direction(random), 0.1f);
            rpb_vec3 origin = vec3_along(place.position, rng_direction(random), reaches[j % 4]);
            rays[j] = ray_towards(origin, rpb_transform_point(&place, target));
        }
        rpb_cast_options options = {.cull_back_faces = i % 3 == 0};
        hit_count += assert_matches_triangles(corners, count, place, rays, RAY_COUNT, &options);
    }
    assert_true(hit_count > MESHES * RAY_COUNT / 3);
    scene_destroy(scene);
}

// From just above a floor at `height`, mostly at a shallow angle.
static void write_floor_rays(rng *random, const rpb_transform *place, float height, rpb_ray *rays,
                             size_t count)
{
    for (size_t i = 0; i < count; i++) {
        rpb_vec3 eye = rng_vec3(random, -500, 500);
        rpb_vec3 target = vec3_along(eye, rng_vec3(random, -1, 1), i % 2 ? 3 : 300);
        eye.y = height + ldexpf(rng_float(random, 1, 2), (int)rng_below(random, 12) - 8);
        target.y = height;
        rays[i] = ray_towards(rpb_transform_point(place, eye), rpb_transform_point(place, target));
    }
}

static void overlapping_coplanar_floors_match_their_triangles(void **state)
{
    (void)state;
    enum { TRIANGLES = 200, RAY_COUNT = 1500 };
    const rpb_transform places[] = {rpb_identity(), placed(V(7, -3, 1), 1, V(1, 1, 1)),
                                    placed(V(1e4f, 0, 0), 0, V(-1, 1, 3))};
    rng random = {2};
    for (size_t i = 0; i < 2 * COUNT_OF(places); i++) {
        float height = i % 2 ? 0 : 12.3f;
        rpb_vec3 corners[3 * TRIANGLES];
        for (size_t j = 0; j < COUNT_OF(corners); j++) {
            corners[j] = rng_vec3(&random, -1000, 1000);
            corners[j].y = height;
        }
        rpb_ray rays[RAY_COUNT];
        write_floor_rays(&random, &places[i / 2], height, rays, RAY_COUNT);
        assert_true(assert_matches_triangles(corners, TRIANGLES, places[i / 2], rays, RAY_COUNT,
                                             NULL) > RAY_COUNT * 9 / 10);
    }
}

static void overlapping_coplanar_colliders_match_brute_force(void **state)
{
    (void)state;
    enum { FLOORS = 80, RAY_COUNT = 3000 };
    random_scene *scene = scene_create((scene_plan){.seed = 3});
    rng *random = &scene->random;
    rpb_shape *square = make_square(), *slab = make_box(2, 2, 2);
    for (uint64_t i = 0; i < FLOORS; i++) {
        rpb_vec3 at = rng_vec3(random, -500, 500), side = rng_vec3(random, -1000, 1000);
        rpb_collider_desc floor = rpb_collider(i * 37 % FLOORS, i % 2 ? square : slab);
        floor.transform = (rpb_transform){.x = {side.x, 0, side.z},
                                          .y = {side.z, 0, -side.x},
                                          .z = {0, 1, 0},
                                          .position = {at.x, i % 2 ? 3 : 2, at.z}};
        scene_add(scene, floor);
    }
    rpb_world *world = scene_world(scene, NULL);
    rpb_ray *rays = allocate(RAY_COUNT, sizeof *rays);
    rpb_transform unmoved = rpb_identity();
    write_floor_rays(random, &unmoved, 3, rays, RAY_COUNT);
    assert_int_equal(assert_matches_members(world, scene, rays, RAY_COUNT, NULL), RAY_COUNT);
    free(rays);
    rpb_world_destroy(world);
    rpb_shape_release(square);
    rpb_shape_release(slab);
    scene_destroy(scene);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(hit_gives_the_triangle_and_its_barycentrics),
        cmocka_unit_test(back_is_hit_with_the_normal_facing_the_ray),
        cmocka_unit_test(mirroring_keeps_the_outside_of_a_mesh_its_front),
        cmocka_unit_test(culling_reaches_a_front_behind_a_back),
        cmocka_unit_test(edges_and_corners_count_and_go_to_the_lower_triangle),
        cmocka_unit_test(ray_starting_on_a_triangle_hits_it_at_zero),
        cmocka_unit_test(triangle_seen_edge_on_or_with_no_area_is_not_hit),
        cmocka_unit_test(flattened_mesh_keeps_the_triangles_that_still_have_area),
        cmocka_unit_test(placed_meshes_match_their_triangles),
        cmocka_unit_test(overlapping_coplanar_floors_match_their_triangles),
        cmocka_unit_test(overlapping_coplanar_colliders_match_brute_force),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
