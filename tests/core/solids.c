// Where solids are hit: on entry, at a touch, from inside, from afar, and with no thickness.
#include "support/fixtures.h"

#include <float.h>

enum { SOLID_TYPES = 6 };

static const rpb_cast_options from_start = {.inside = RPB_INSIDE_START};
static const rpb_cast_options at_exit = {.inside = RPB_INSIDE_EXIT};

// Each is bounded on the X axis by -size and size. All but the cone face straight along it there.
static rpb_shape *make_solid(int type, float size)
{
    rpb_vec3 cube[8];
    switch (type) {
    case RPB_SHAPE_BOX:
        return make_box(2 * size, 2 * size, 2 * size);
    case RPB_SHAPE_SPHERE:
        return make_sphere(size);
    case RPB_SHAPE_CAPSULE:
        return make_capsule(size, 2 * size);
    case RPB_SHAPE_CYLINDER:
        return make_cylinder(size, size, 2 * size);
    case RPB_SHAPE_CONE:
        return make_cone(2 * size, 4 * size);
    default:
        for (size_t i = 0; i < 8; i++)
            cube[i] = V(i & 1 ? size : -size, i & 2 ? size : -size, i & 4 ? size : -size);
        return make_hull(cube, 8);
    }
}

static void assert_outward(rpb_hit hit, int type, double side)
{
    double rise = type == RPB_SHAPE_CONE ? sqrt(0.2) : 0;
    assert_vec3_near(hit.normal, side * sqrt(1 - rise * rise), rise, 0, FLT_EPSILON);
}

static rpb_hit cast_along_x(const rpb_world *world, float from, float min_distance,
                            float max_distance, const rpb_cast_options *options)
{
    rpb_ray ray = ray_within(V(from, 0, 0), V(2, 0, 0), min_distance, max_distance);
    rpb_hit hit = cast_with(world, ray, options), nearest = missed_hit();
    assert_int_equal(rpb_cast_any(world, &ray, options), !is_miss(hit));
    assert_int_equal(rpb_cast_all(world, &ray, options, &nearest, 1) > 0, !is_miss(hit));
    assert_same_hit(&ray, nearest, hit);
    return hit;
}

static void solid_is_hit_on_entry_under_every_rule(void **state)
{
    (void)state;
    for (int type = 0; type < SOLID_TYPES; type++) {
        rpb_world *world = world_of(make_solid(type, 1), rpb_identity());
        for (int rule = RPB_INSIDE_SKIP; rule <= RPB_INSIDE_EXIT; rule++) {
            rpb_cast_options options = {.inside = (rpb_inside_rule)rule, .cull_back_faces = true};
            rpb_hit hit = cast_along_x(world, -5, 0, INFINITY, &options);
            assert_true(hit.distance == 4 && hit.flags == 0 && hit.triangle == RPB_NO_TRIANGLE);
            assert_vec3_near(hit.position, -1, 0, 0, 0);
            assert_outward(hit, type, -1);
            assert_true(is_miss(cast_along_x(world, 5, 0, INFINITY, &options)));
        }
        rpb_world_destroy(world);
    }
}

static void range_is_closed_at_both_ends(void **state)
{
    (void)state;
    for (int type = 0; type < SOLID_TYPES; type++) {
        rpb_world *world = world_of(make_solid(type, 1), rpb_identity());
        assert_true(cast_along_x(world, -5, 4, 4, NULL).distance == 4);
        assert_true(is_miss(cast_along_x(world, -5, 0, nextafterf(4, 0), NULL)));
        assert_true(is_miss(cast_along_x(world, -5, nextafterf(4, 5), 9, NULL)));
        rpb_hit on_surface = cast_along_x(world, -1, 0, 0, &at_exit);
        assert_true(on_surface.distance == 0 && on_surface.flags == 0);
        rpb_world_destroy(world);
    }
}

// The ray is at `from + start` when its range begins, which is inside or on the far surface.
static void assert_inside_rules(const rpb_world *world, int type, float from, float start)
{
    assert_true(is_miss(cast_along_x(world, from, start, INFINITY, NULL)));

    rpb_hit begun = cast_along_x(world, from, start, start, &from_start);
    assert_true(begun.flags == RPB_HIT_INSIDE && begun.distance == start);
    assert_vec3_near(begun.position, from + start, 0, 0, 0);
    assert_vec3_near(begun.normal, -1, 0, 0, 0);

    rpb_hit left = cast_along_x(world, from, start, 1 - from, &at_exit);
    assert_true(left.flags == (RPB_HIT_INSIDE | RPB_HIT_EXIT) && left.distance == 1 - from);
    assert_vec3_near(left.position, 1, 0, 0, 0);
    assert_outward(left, type, 1);
}

static void inside_rules_apply_at_min_distance(void **state)
{
    (void)state;
    for (int type = 0; type < SOLID_TYPES; type++) {
        rpb_world *world = world_of(make_solid(type, 1), rpb_identity());
        assert_inside_rules(world, type, 0.25f, 0);
        assert_inside_rules(world, type, -5, 4.5f);
        assert_inside_rules(world, type, -0.5f, 1);
        rpb_world_destroy(world);
    }
}

static void leaving_the_surface_counts_as_inside(void **state)
{
    (void)state;
    for (int type = 0; type < SOLID_TYPES; type++) {
        rpb_world *world = world_of(make_solid(type, 1), rpb_identity());
        assert_inside_rules(world, type, 1, 0);
        assert_inside_rules(world, type, -5, 6);
        rpb_world_destroy(world);
    }
}

static void solid_left_outside_the_range_is_not_hit(void **state)
{
    (void)state;
    for (int type = 0; type < SOLID_TYPES; type++) {
        rpb_world *world = world_of(make_solid(type, 1), rpb_identity());
        assert_true(is_miss(cast_along_x(world, 0, 0, 0.5f, &at_exit)));
        assert_true(is_miss(cast_along_x(world, 0, 1.5f, 9, &at_exit)));
        assert_true(is_miss(cast_along_x(world, 0, 1.5f, 9, &from_start)));
        rpb_world_destroy(world);
    }
}

static void skipped_solid_does_not_hide_what_is_within_it(void **state)
{
    (void)state;
    rpb_world *world = world_of(make_sphere(10), rpb_identity());
    give_shape(world, 2, 0, make_box(2, 2, 2), rpb_translation(5, 0, 0));
    assert_int_equal(cast_along_x(world, 0, 0, 99, NULL).id, 2);
    assert_int_equal(cast_along_x(world, 0, 0, 99, &at_exit).id, 2);
    assert_int_equal(cast_along_x(world, 0, 0, 99, &from_start).id, 1);
    rpb_world_destroy(world);
}

static void touching_counts_and_an_ulp_further_does_not(void **state)
{
    (void)state;
    for (int type = 0; type < SOLID_TYPES; type++) {
        rpb_world *world = world_of(make_solid(type, 1), rpb_identity());
        bool flat_sided = type == RPB_SHAPE_BOX || type == RPB_SHAPE_HULL;
        assert_near(cast(world, V(1, 0, -5), V(0, 0, 1)).distance, flat_sided ? 4 : 5, 0);
        assert_true(is_miss(cast(world, V(nextafterf(1, 2), 0, -5), V(0, 0, 1))));
        rpb_world_destroy(world);
    }
}

static void cylinder_has_a_radius_for_each_end(void **state)
{
    (void)state;
    rpb_world *world = world_of(make_cylinder(1, 4, 4), rpb_identity());
    rpb_hit side = cast(world, V(9, 0, 0), V(-1, 0, 0));
    assert_near(side.distance, 6.5, 0);
    assert_vec3_near(side.normal, 0.8, 0.6, 0, FLT_EPSILON);
    assert_near(cast(world, V(0.5f, 9, 0), V(0, -1, 0)).distance, 7, 0);
    assert_near(cast(world, V(2.5f, 9, 0), V(0, -1, 0)).distance, 9, 0);
    assert_vec3_near(cast(world, V(3.5f, -9, 0), V(0, 1, 0)).normal, 0, -1, 0, 0);
    rpb_world_destroy(world);
}

static void cone_has_no_twin_beyond_its_apex(void **state)
{
    (void)state;
    rpb_world *world = world_of(make_cone(2, 4), rpb_identity());
    assert_true(is_miss(cast(world, V(-5, 2.5f, 0), V(1, 0, 0))));
    assert_near(cast(world, V(0, 7, 0), V(0, -1, 0)).distance, 5, 0);
    assert_near(cast(world, V(1, 7, 0), V(0, -1, 0)).distance, 7, 0);
    // Parallel to the side, where the quadratic turns linear.
    assert_vec3_near(cast(world, V(-3, 4, 0), V(1, -2, 0)).position, -1, 0, 0, 0);
    rpb_world_destroy(world);
}

static void tiny_solid_is_hit_from_far_away(void **state)
{
    (void)state;
    static const float sizes[] = {1e-6f, 1e-3f, 1, 1e3f}, distances[] = {1e4f, 1e7f};
    for (int type = 0; type < SOLID_TYPES; type++) {
        for (size_t i = 0; i < COUNT_OF(sizes) * COUNT_OF(distances); i++) {
            float size = sizes[i / 2], far = distances[i % 2];
            rpb_world *world = world_of(make_solid(type, size), rpb_identity());
            rpb_hit hit = cast_along_x(world, -far, 0, INFINITY, NULL);
            assert_near(hit.distance, (double)far - size, FLT_EPSILON * far);
            assert_outward(hit, type, -1);
            rpb_vec3 off_centre = V(-far, 0, 0.6f * size), near_by = V(-2 * size, 0, 0.6f * size);
            rpb_vec3 normal = cast(world, near_by, V(1, 0, 0)).normal;
            assert_vec3_near(cast(world, off_centre, V(1, 0, 0)).normal, normal.x, normal.y,
                             normal.z, 2 * FLT_EPSILON);
            assert_false(is_miss(cast(world, V(-far, 0, 0.999f * size), V(1, 0, 0))));
            assert_true(is_miss(cast(world, V(-far, 0, 1.001f * size), V(1, 0, 0))));
            rpb_world_destroy(world);
        }
    }
}

static void direction_may_have_any_length(void **state)
{
    (void)state;
    static const float lengths[] = {FLT_TRUE_MIN, FLT_MIN, 1e-20f, 3, 1e20f, FLT_MAX};
    rpb_world *world = world_of(make_sphere(1), rpb_translation(3, 3, 3));
    for (size_t i = 0; i < COUNT_OF(lengths); i++) {
        rpb_hit hit = cast(world, V(0, 0, 0), V(lengths[i], lengths[i], lengths[i]));
        assert_near(hit.distance, sqrt(27) - 1, 4 * FLT_EPSILON);
    }
    rpb_world_destroy(world);
}

static void zero_scale_hides_a_solid_and_nothing_else(void **state)
{
    (void)state;
    static const rpb_vec3 scales[] = {{0, 1, 1}, {1, 0, 1}, {1, 1, -0.0f}, {1, 0, 0}, {0, 0, 0}};
    for (int type = 0; type < SOLID_TYPES; type++) {
        for (size_t i = 0; i < COUNT_OF(scales); i++) {
            rpb_world *world = world_of(make_solid(type, 1), placed(V(1, 0, 0), i % 2, scales[i]));
            give_shape(world, 2, 0, make_sphere(1), rpb_translation(4, 0, 0));
            assert_int_equal(cast_along_x(world, -5, 0, INFINITY, NULL).id, 2);
            assert_int_equal(cast_along_x(world, 1, 0, INFINITY, &from_start).id, 2);
            rpb_world_destroy(world);
        }
    }
}

static void nearly_zero_scale_leaves_a_sheet(void **state)
{
    (void)state;
    static const float scales[] = {1e-6f, -1e-12f, 1e-20f, 1e-30f};
    for (int type = 0; type < SOLID_TYPES; type++) {
        for (size_t i = 0; i < COUNT_OF(scales); i++) {
            rpb_transform place = placed(V(0, 0, 0), 0, V(scales[i], 1, 1));
            rpb_world *world = world_of(make_solid(type, 1), place);
            rpb_hit hit = cast(world, V(-5, 0.25f, 0.25f), V(1, 0, 0));
            assert_near(hit.distance, 5, 2e-6);
            assert_vec3_near(hit.normal, -1, 0, 0, 2e-6);
            assert_true(is_miss(cast(world, V(-5, 0.25f, 1.25f), V(1, 0, 0))));
            rpb_world_destroy(world);
        }
    }
}

static void zero_sizes_give_a_sheet_a_line_or_a_point(void **state)
{
    (void)state;
    rpb_shape *shapes[] = {
        make_box(0, 2, 2),      make_box(0, 0, 0), make_sphere(0),         make_capsule(0, 2),
        make_cylinder(0, 0, 2), make_cone(0, 2),   make_cylinder(0, 0, 0), NULL};
    for (size_t i = 0; shapes[i]; i++) {
        rpb_world *world = world_of(shapes[i], rpb_identity());
        rpb_hit hit = cast_along_x(world, -5, 0, INFINITY, NULL);
        assert_near(hit.distance, 5, 0);
        assert_near(hypotf(hypotf(hit.normal.x, hit.normal.y), hit.normal.z), 1, FLT_EPSILON);
        assert_true(is_miss(cast(world, V(-5, 0, 1.5f), V(1, 0, 0))));
        rpb_world_destroy(world);
    }
}

static void zero_height_gives_a_disc_or_a_ball(void **state)
{
    (void)state;
    rpb_shape *shapes[] = {make_cylinder(1, 2, 0), make_cone(2, 0), make_capsule(2, 0), NULL};
    static const double distances[] = {5, 5, 3.8};
    for (size_t i = 0; shapes[i]; i++) {
        rpb_world *world = world_of(shapes[i], rpb_identity());
        assert_near(cast(world, V(1.6f, 5, 0), V(0, -1, 0)).distance, distances[i], 1e-6);
        assert_true(is_miss(cast(world, V(1.6f, 5, 1.6f), V(0, -1, 0))));
        rpb_world_destroy(world);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(solid_is_hit_on_entry_under_every_rule),
        cmocka_unit_test(range_is_closed_at_both_ends),
        cmocka_unit_test(inside_rules_apply_at_min_distance),
        cmocka_unit_test(leaving_the_surface_counts_as_inside),
        cmocka_unit_test(solid_left_outside_the_range_is_not_hit),
        cmocka_unit_test(skipped_solid_does_not_hide_what_is_within_it),
        cmocka_unit_test(touching_counts_and_an_ulp_further_does_not),
        cmocka_unit_test(cylinder_has_a_radius_for_each_end),
        cmocka_unit_test(cone_has_no_twin_beyond_its_apex),
        cmocka_unit_test(tiny_solid_is_hit_from_far_away),
        cmocka_unit_test(direction_may_have_any_length),
        cmocka_unit_test(zero_scale_hides_a_solid_and_nothing_else),
        cmocka_unit_test(nearly_zero_scale_leaves_a_sheet),
        cmocka_unit_test(zero_sizes_give_a_sheet_a_line_or_a_point),
        cmocka_unit_test(zero_height_gives_a_disc_or_a_ball),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
