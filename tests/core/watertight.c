// No ray slips between triangles: at vertices, along edges, or through the seam of a T-junction.
#include "support/fixtures.h"

#include <stdlib.h>

enum { BALL_CELLS = 24, BALL_TRIANGLES = 12 * BALL_CELLS * BALL_CELLS, BATCH = 1000 };

// A float point could not lie on an edge, so the target stays in doubles until it is a direction.
static rpb_ray ray_at_edge(rpb_vec3 origin, const rpb_transform *place, rpb_vec3 a, rpb_vec3 b,
                           double share)
{
    double x = a.x + share * ((double)b.x - a.x);
    double y = a.y + share * ((double)b.y - a.y);
    double z = a.z + share * ((double)b.z - a.z);
    const rpb_vec3 *i = &place->x, *j = &place->y, *k = &place->z, *at = &place->position;
    return rpb_ray_from(origin, V((float)(i->x * x + j->x * y + k->x * z + at->x - origin.x),
                                  (float)(i->y * x + j->y * y + k->y * z + at->y - origin.y),
                                  (float)(i->z * x + j->z * y + k->z * z + at->z - origin.z)));
}

// Every ray must hit. A sample of them goes through the other kinds of call too.
static void assert_none_leaks(const rpb_world *world, const rpb_ray rays[BATCH],
                              rpb_hit hits[BATCH])
{
    bool blocked[BATCH];
    rpb_cast_batch(world, rays, BATCH, NULL, hits);
    for (size_t i = 0; i < BATCH; i++) {
        if (is_miss(hits[i])) print_ray(&rays[i]);
        assert_false(is_miss(hits[i]));
    }
    assert_int_equal(rpb_cast_any_batch(world, rays, BATCH / 4, NULL, blocked), BATCH / 4);
    for (size_t i = 0; i < BATCH; i += 9)
        assert_same_hit(&rays[i], cast_with(world, rays[i], NULL), hits[i]);
}

// A million rays from inside a ball, half at its vertices and half at its edges. `baked` goes into
// the vertices, and `place` into the collider.
static void assert_ball_is_tight(rpb_transform baked, rpb_transform place)
{
    rpb_vec3 *corners = allocate(3 * BALL_TRIANGLES, sizeof *corners);
    write_ball(BALL_CELLS, corners);
    for (size_t i = 0; i < 3 * BALL_TRIANGLES; i++)
        corners[i] = rpb_transform_point(&baked, corners[i]);
    rpb_world *world = world_of(make_mesh(corners, BALL_TRIANGLES), place);

    rng random = {1};
    for (size_t batch = 0; batch < 1000000 / BATCH; batch++) {
        rpb_ray rays[BATCH];
        rpb_hit hits[BATCH];
        for (size_t i = 0; i < BATCH; i++) {
            const rpb_vec3 *triangle = corners + 3 * (size_t)rng_below(&random, BALL_TRIANGLES);
            uint32_t edge = rng_below(&random, 3);
            rpb_vec3 inside = rpb_transform_point(&baked, rng_vec3(&random, -0.3f, 0.3f));
            rays[i] = ray_at_edge(rpb_transform_point(&place, inside), &place, triangle[edge],
                                  triangle[(edge + 1) % 3], i % 2 ? rng_float(&random, 0, 1) : 0);
        }
        assert_none_leaks(world, rays, hits);
    }
    rpb_world_destroy(world);
    free(corners);
}

static void closed_mesh_does_not_leak(void **state)
{
    (void)state;
    assert_ball_is_tight(rpb_identity(), rpb_identity());
}

static void scaled_mesh_does_not_leak(void **state)
{
    (void)state;
    assert_ball_is_tight(rpb_identity(), placed(V(1, 2, 3), 1, V(30, 0.02f, 1.7f)));
}

static void mirrored_and_sheared_mesh_does_not_leak(void **state)
{
    (void)state;
    rpb_transform place = placed(V(-4, 0, 1), 2, V(-3, 5, 4));
    place.y = vec3_along(place.y, place.x, 0.8f);
    assert_ball_is_tight(rpb_identity(), place);
}

static void mesh_placed_10_km_out_does_not_leak(void **state)
{
    (void)state;
    assert_ball_is_tight(rpb_identity(), placed(V(1e4f, 50, -1e4f), 3, V(5, 5, 5)));
}

static void mesh_modelled_10_km_out_does_not_leak(void **state)
{
    (void)state;
    assert_ball_is_tight(placed(V(1e4f, 50, -1e4f), 4, V(5, 5, 5)), rpb_identity());
}

// A long edge from `a` to `b` meets two short ones that join at `middle`. Triangle 0 has no area
// and fills the seam; the others are real.
static void assert_seam_is_sealed(rpb_vec3 a, rpb_vec3 middle, rpb_vec3 b, rpb_transform place)
{
    const rpb_vec3 left = {-1, 3, 0.3f}, right = {4, -2, -0.2f};
    const rpb_vec3 corners[] = {a, middle, b, a, b, left, middle, a, right, b, middle, right};
    rpb_world *world = world_of(make_mesh(corners, 4), place);
    rng random = {2};
    for (int batch = 0; batch < 40; batch++) {
        rpb_ray rays[BATCH];
        rpb_hit hits[BATCH];
        for (size_t i = 0; i < BATCH; i++) {
            rpb_vec3 eye = vec3_along(middle, rng_vec3(&random, -1, 1), 2);
            eye.z += i % 2 ? 9 : -9;
            bool at_junction = i % 10 == 0;
            rays[i] =
                ray_at_edge(rpb_transform_point(&place, eye), &place, at_junction ? middle : a, b,
                            at_junction ? 0 : rng_float(&random, 0.05f, 0.95f));
        }
        assert_none_leaks(world, rays, hits);
        for (size_t i = 0; i < BATCH; i++) {
            rpb_vec3 n = hits[i].normal, d = rays[i].direction;
            assert_in_range(hits[i].triangle, 1, 3);
            assert_near(n.x * n.x + n.y * n.y + n.z * n.z, 1, 1e-6);
            assert_true(n.x * d.x + n.y * d.y + n.z * d.z < 0);
        }
    }
    rpb_world_destroy(world);
}

static void collinear_triangle_seals_a_t_junction(void **state)
{
    (void)state;
    const rpb_transform places[] = {rpb_identity(), placed(V(3, 1, -7), 5, V(1, 1, 1)),
                                    placed(V(1e4f, 0, 1e4f), 6, V(-2, 3, 1.5f))};
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        assert_seam_is_sealed(V(0, 0, 0), V(1, 0, 0), V(3, 0, 0), places[i]);
        assert_seam_is_sealed(V(0, -1, 0), V(0.75f, -0.375f, 0.125f), V(3, 1.5f, 0.5f), places[i]);
    }
}

// Rounding moves the junction off the line, so the filler is a real triangle an ulp or so wide.
static void sliver_seals_a_rounded_t_junction(void **state)
{
    (void)state;
    rng random = {3};
    for (int seam = 0; seam < 100; seam++) {
        rpb_vec3 a = rng_vec3(&random, -0.3f, 0.3f);
        rpb_vec3 b = vec3_along(V(3, 1, 0), rng_vec3(&random, -1, 1), 0.3f);
        rpb_vec3 middle = vec3_along(a, vec3_along(b, a, -1), rng_float(&random, 0.2f, 0.8f));
        const rpb_vec3 left = {-1, 3, 0.3f}, right = {4, -2, -0.2f};
        const rpb_vec3 corners[] = {a, middle, b, a, b, left, middle, a, right, b, middle, right};
        rpb_transform place = placed(V(0, 0, 0), (uint64_t)seam, V(1, 1, 1));
        rpb_world *world = world_of(make_mesh(corners, 4), place);
        rpb_ray rays[BATCH];
        rpb_hit hits[BATCH];
        for (size_t i = 0; i < BATCH; i++) {
            rpb_vec3 eye = vec3_along(V(1, 0, 6), rng_vec3(&random, -1, 1), 2);
            rays[i] = ray_at_edge(rpb_transform_point(&place, eye), &place, a, b,
                                  rng_float(&random, 0.05f, 0.95f));
        }
        assert_none_leaks(world, rays, hits);
        rpb_world_destroy(world);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(closed_mesh_does_not_leak),
        cmocka_unit_test(scaled_mesh_does_not_leak),
        cmocka_unit_test(mirrored_and_sheared_mesh_does_not_leak),
        cmocka_unit_test(mesh_placed_10_km_out_does_not_leak),
        cmocka_unit_test(mesh_modelled_10_km_out_does_not_leak),
        cmocka_unit_test(collinear_triangle_seals_a_t_junction),
        cmocka_unit_test(sliver_seals_a_rounded_t_junction),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
