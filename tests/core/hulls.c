// Hulls of points that trouble an inexact builder: coplanar, repeated, nearly flat or far away.
#include "support/fixtures.h"

#include <float.h>
#include <stdlib.h>

static bool same_point(rpb_vec3 a, rpb_vec3 b)
{
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

static size_t next_corner(size_t corner)
{
    return corner - corner % 3 + (corner + 1) % 3;
}

// Every corner is one of the points, and every edge is shared by two triangles in opposite senses.
static void assert_closed(const rpb_vec3 *corners, size_t corner_count, const rpb_vec3 *points,
                          size_t count)
{
    for (size_t i = 0; i < corner_count; i++) {
        size_t twins = 0, sources = 0;
        for (size_t j = 0; j < corner_count; j++)
            twins += same_point(corners[i], corners[next_corner(j)]) &&
                     same_point(corners[j], corners[next_corner(i)]);
        for (size_t j = 0; j < count; j++)
            sources += same_point(corners[i], points[j]);
        assert_int_equal(twins, 1);
        assert_true(sources > 0);
    }
}

// Whether a point is in front of a triangle by more than the rounding of this test.
static bool is_outside(const rpb_vec3 triangle[3], rpb_vec3 point)
{
    double rows[3][3];
    for (size_t i = 0; i < 3; i++) {
        rpb_vec3 v = i < 2 ? triangle[i + 1] : point;
        rows[i][0] = (double)v.x - triangle[0].x;
        rows[i][1] = (double)v.y - triangle[0].y;
        rows[i][2] = (double)v.z - triangle[0].z;
    }
    double volume = 0, magnitude = 0;
    for (size_t i = 0; i < 3; i++) {
        double plus = rows[0][i] * rows[1][(i + 1) % 3] * rows[2][(i + 2) % 3];
        double minus = rows[0][i] * rows[1][(i + 2) % 3] * rows[2][(i + 1) % 3];
        volume += plus - minus;
        magnitude += fabs(plus) + fabs(minus);
    }
    return volume > 16 * DBL_EPSILON * magnitude;
}

// Touching counts, so a ray through a point must hit the hull no later than there, to an ulp.
static void assert_point_is_reached(const rpb_world *world, rpb_vec3 point)
{
    rpb_ray rays[] = {rpb_ray_between(V(-3e4f, point.y, point.z), point),
                      rpb_ray_between(V(point.x, 3e4f, point.z), point),
                      rpb_ray_between(V(point.x, point.y, 3e4f), point)};
    for (size_t i = 0; i < COUNT_OF(rays); i++) {
        rays[i].max_distance = nextafterf(rays[i].max_distance, INFINITY);
        bool reached = rpb_cast_any(world, &rays[i], NULL);
        if (!reached) print_ray(&rays[i]);
        assert_true(reached);
    }
}

static void assert_true_hull(const rpb_vec3 *points, size_t count)
{
    rpb_shape *hull = make_hull(points, count);
    size_t triangle_count = rpb_shape_get_triangles(hull, NULL, 0);
    assert_true(triangle_count >= 4);
    rpb_vec3 *corners = allocate(3 * triangle_count, sizeof *corners);
    rpb_shape_get_triangles(hull, corners, triangle_count);
    assert_closed(corners, 3 * triangle_count, points, count);

    rpb_world *world = world_of(hull, rpb_identity());
    for (size_t i = 0; i < count; i++) {
        for (size_t j = 0; j < triangle_count; j++)
            assert_false(is_outside(corners + 3 * j, points[i]));
        assert_point_is_reached(world, points[i]);
    }
    rpb_world_destroy(world);
    free(corners);
}

static rpb_vec3 lattice_point(rng *random, float reach)
{
    rpb_vec3 v = rng_vec3(random, -reach, reach);
    return V(roundf(v.x), roundf(v.y), roundf(v.z));
}

static void repeated_and_coplanar_lattice_points_give_a_true_hull(void **state)
{
    (void)state;
    rng random = {1};
    for (size_t round = 0; round < 300; round++) {
        rpb_vec3 points[120] = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
        size_t count = 4 + round % 116;
        for (size_t i = 4; i < count; i++)
            points[i] = lattice_point(&random, 1.4f + (float)(round % 3));
        assert_true_hull(points, count);
    }
}

static void nearly_coplanar_points_give_a_true_hull(void **state)
{
    (void)state;
    rng random = {2};
    for (uint64_t round = 1; round <= 100; round++) {
        // Turning a lattice rounds its faces into many that differ by an ulp.
        rpb_vec3 points[150], centre = round % 2 ? V(0, 0, 0) : V(1e4f, -1e3f, 1e4f);
        rpb_transform turn = placed(centre, round, V(1, 1, 1));
        for (size_t i = 0; i < COUNT_OF(points); i++)
            points[i] = rpb_transform_point(&turn, lattice_point(&random, 2.4f));
        assert_true_hull(points, COUNT_OF(points));
    }
}

static void slivers_and_needles_give_a_true_hull(void **state)
{
    (void)state;
    static const rpb_vec3 scales[] = {
        {1, 1, 1e-7f}, {1, 1e-7f, 1e-7f}, {1e-6f, 1e-6f, 1e-6f}, {1e4f, 1e-6f, 1}, {1, 1e-20f, 1}};
    rng random = {3};
    for (uint64_t round = 0; round < 20 * COUNT_OF(scales); round++) {
        rpb_vec3 points[60];
        rpb_transform squash =
            placed(V(0, 0, 0), round % 2 * round, scales[round % COUNT_OF(scales)]);
        for (size_t i = 0; i < COUNT_OF(points); i++)
            points[i] = rpb_transform_point(&squash, rng_vec3(&random, -1, 1));
        assert_true_hull(points, COUNT_OF(points));
    }
}

static void round_clouds_give_a_true_hull(void **state)
{
    (void)state;
    enum { COUNT = 900 };
    rpb_vec3 ball[COUNT], drum[COUNT], spire[COUNT];
    rng random = {4};
    for (size_t i = 0; i < COUNT; i++) {
        size_t spoke = i / 3;
        float angle = 6.2831853f * (float)(3 * spoke) / COUNT;
        ball[i] = rng_direction(&random);
        drum[i] = V(cosf(angle), (float)(i % 3), sinf(angle));
        spire[i] = i ? V(cosf((float)i), 0, sinf((float)i)) : V(0, 5, 0);
    }
    assert_true_hull(ball, COUNT);
    assert_true_hull(drum, COUNT);
    assert_true_hull(spire, COUNT);
}

static void hull_of_a_full_lattice_answers_as_its_box(void **state)
{
    (void)state;
    rpb_vec3 points[125];
    for (size_t i = 0; i < COUNT_OF(points); i++) {
        size_t x = i % 5, y = i / 5 % 5, z = i / 25;
        points[i] = V((float)x - 2, (float)y - 2, (float)z - 2);
    }
    rpb_world *hull = world_of(make_hull(points, COUNT_OF(points)), rpb_identity());
    rpb_world *box = world_of(make_box(4, 4, 4), rpb_identity());
    rng random = {5};
    for (size_t i = 0; i < 30000; i++) {
        rpb_vec3 origin = lattice_point(&random, 4.4f);
        rpb_ray ray = rpb_ray_from(origin, lattice_point(&random, 2.4f));
        rpb_cast_options options = {.inside = (rpb_inside_rule)(i % 3)};
        rpb_hit hit = cast_with(hull, ray, &options), expected = cast_with(box, ray, &options);
        hit.normal = expected.normal; // On an edge, each may choose either face.
        assert_same_hit(&ray, hit, expected);
    }
    rpb_world_destroy(hull);
    rpb_world_destroy(box);
}

static void flat_hull_is_never_hit(void **state)
{
    (void)state;
    // A repeated point, then more on a line, then more in a slanting plane.
    const rpb_vec3 points[] = {{0, 0, 0},  {0, 0, 0},  {3, -3, 0}, {-1, 1, 0},
                               {0, 2, -2}, {-4, 0, 4}, {1, 1, -2}};
    rpb_cast_options options = {.inside = RPB_INSIDE_START};
    for (size_t count = 1; count <= COUNT_OF(points); count++) {
        rpb_world *world = world_of(make_hull(points, count), rpb_identity());
        assert_true(is_miss(cast(world, V(1, 1, 1), V(-1, -1, -1))));
        assert_true(is_miss(cast_with(world, rpb_ray_from(V(0, 0, 0), V(1, -1, 0)), &options)));
        rpb_world_destroy(world);
    }
}

static void assert_hull_answers_as_its_surface(const rpb_vec3 *points, size_t count,
                                               rpb_transform place)
{
    rpb_shape *shape = make_hull(points, count), *ball = make_sphere(0.1f);
    size_t triangle_count = rpb_shape_get_triangles(shape, NULL, 0);
    rpb_vec3 *corners = allocate(3 * triangle_count, sizeof *corners);
    assert_true(rpb_shape_get_triangles(shape, corners, triangle_count) > 2000);
    rpb_world *hull = world_of(shape, place);
    rpb_world *mesh = world_of(make_mesh(corners, triangle_count), place);
    rpb_probe probe = {.shape = ball, .transform = rpb_identity()};
    rpb_cast_options exits = {.inside = RPB_INSIDE_EXIT};
    rng random = {count};
    size_t hit_count = 0;
    for (size_t i = 0; i < 1500; i++) {
        rpb_vec3 from = vec3_scale(rng_direction(&random), i % 3 ? 4 : 0.2f);
        rpb_vec3 to =
            vec3_scale(points[rng_below(&random, (uint32_t)count)], i % 2 ? 1.5f : 0.999f);
        rpb_ray ray =
            ray_towards(rpb_transform_point(&place, from), rpb_transform_point(&place, to));
        rpb_hit hit = cast_with(hull, ray, &exits), expected = cast_with(mesh, ray, NULL);
        assert_int_equal(is_miss(hit), is_miss(expected));
        if (!is_miss(hit)) assert_near(hit.distance, expected.distance, 2e-7 * expected.distance);
        hit_count += !is_miss(hit);
        if (i % 30 != 1) continue;
        bool is_stopped = rpb_sweep(mesh, &probe, &ray, NULL, &expected);
        assert_int_equal(rpb_sweep(hull, &probe, &ray, NULL, &hit), is_stopped);
        if (is_stopped) assert_near(hit.distance, expected.distance, 1e-3);
    }
    assert_in_range(hit_count, 750, 1450);
    rpb_shape_release(ball);
    rpb_world_destroy(hull);
    rpb_world_destroy(mesh);
    free(corners);
}

static void large_hulls_answer_as_their_surfaces_do(void **state)
{
    (void)state;
    enum { COUNT = 3000 };
    static rpb_vec3 ball[COUNT], drum[COUNT], spire[COUNT];
    rng random = {6};
    for (size_t i = 0; i < COUNT; i++) {
        ball[i] = rng_direction(&random);
        drum[i] = V(cosf((float)i), i % 2 ? 1 : -1, sinf((float)i));
        spire[i] = i ? V(drum[i].x, -1, drum[i].z) : V(0, 2, 0);
    }
    const rpb_transform places[] = {rpb_identity(), placed(V(5, -3, 9), 7, V(1, -2, 3))};
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        assert_hull_answers_as_its_surface(ball, COUNT, places[i]);
        assert_hull_answers_as_its_surface(drum, COUNT, places[i]);
        assert_hull_answers_as_its_surface(spire, COUNT, places[i]);
    }
}

// The planes are rounded, and a ray that only touches a corner must still hit.
static void large_hull_is_hit_at_each_of_its_corners(void **state)
{
    (void)state;
    enum { COUNT = 2000 };
    static rpb_vec3 points[COUNT];
    rng random = {7};
    for (size_t i = 0; i < COUNT; i++)
        points[i] = rng_direction(&random);
    rpb_world *world = world_of(make_hull(points, COUNT), rpb_identity());
    for (size_t i = 0; i < COUNT; i++) {
        rpb_vec3 p = points[i];
        rpb_hit hit = cast(world, V(p.x, p.y, copysignf(3, p.z)), V(0, 0, copysignf(1, -p.z)));
        assert_near(hit.position.z, p.z, 1e-6);
    }
    rpb_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(repeated_and_coplanar_lattice_points_give_a_true_hull),
        cmocka_unit_test(nearly_coplanar_points_give_a_true_hull),
        cmocka_unit_test(slivers_and_needles_give_a_true_hull),
        cmocka_unit_test(round_clouds_give_a_true_hull),
        cmocka_unit_test(hull_of_a_full_lattice_answers_as_its_box),
        cmocka_unit_test(flat_hull_is_never_hit),
        cmocka_unit_test(large_hulls_answer_as_their_surfaces_do),
        cmocka_unit_test(large_hull_is_hit_at_each_of_its_corners),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
