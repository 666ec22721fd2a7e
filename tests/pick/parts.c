// Picking the usual parts of a building tool, with known entries and exits.
#include "pick/views.h"

typedef struct crossing {
    rpb_vec3 origin, direction;
    double enter, normal[3], leave;
} crossing;

static void check_part(rpb_shape *shape, rpb_quat turn, crossing expected)
{
    rpb_world *world = world_of(shape, rpb_transform_from(V(0, 0, 0), turn, V(1, 1, 1)));
    rpb_vec3 target = vec3_along(expected.origin, expected.direction, 1);
    for (int is_perspective = 0; is_perspective < 2; is_perspective++) {
        rpb_camera camera = make_camera(view_from(expected.origin, target, is_perspective));
        rpb_hit hit, both[2];
        assert_true(rpb_pick(world, &camera, AT(400, 300), RPB_ALL_LAYERS, NULL, &hit));
        assert_near(hit.distance, expected.enter, 1e-6);
        const double *n = expected.normal;
        assert_vec3_near(hit.normal, n[0], n[1], n[2], 1e-6);

        rpb_ray ray;
        assert_ok(rpb_camera_ray(&camera, AT(400, 300), &ray));
        assert_int_equal(rpb_cast_through(world, &ray, NULL, both, 2), 2);
        assert_near(both[0].distance, expected.enter, 1e-6);
        assert_near(both[1].distance, expected.leave, 1e-6);
    }
    rpb_world_destroy(world);
}

static void each_part_is_entered_and_left_where_it_should_be(void **state)
{
    (void)state;
    const double r = sqrt(0.5);
    rpb_shape *wedge, *corner;
    assert_ok(rpb_shape_wedge(&(rpb_box_desc){.size = {2, 2, 2}}, &wedge));
    assert_ok(rpb_shape_corner_wedge(&(rpb_box_desc){.size = {2, 2, 2}}, &corner));
    check_part(make_sphere(1), NO_TURN,
               (crossing){{0.6f, 0, 5}, {0, 0, -1}, 4.2, {0.6, 0, 0.8}, 5.8});
    check_part(make_box(2, 2, 2), (rpb_quat){0, 0.38268343f, 0, 0.92387953f},
               (crossing){{0.2f, 0, 5}, {0, 0, -1}, 3.785786, {r, 0, r}, 6.214214});
    check_part(make_cylinder(1, 1, 4), (rpb_quat){0, 0, 1, 1},
               (crossing){{5, 0, 0}, {-1, 0, 0}, 3, {1, 0, 0}, 7});
    check_part(wedge, NO_TURN, (crossing){{0, 5, 0.5f}, {0, -1, 0}, 4.5, {0, r, -r}, 6});
    check_part(corner, NO_TURN, (crossing){{0.5f, 5, -0.25f}, {0, -1, 0}, 4.75, {0, r, r}, 6});
}

static void a_ball_is_missed_where_only_its_box_is_hit(void **state)
{
    (void)state;
    rpb_world *world = world_of(make_sphere(1), rpb_identity());
    rpb_camera camera = make_camera(view_from(V(0.9f, 0.9f, 5), V(0.9f, 0.9f, 0), true));
    rpb_hit hit;
    rpb_ray ray;
    assert_false(rpb_pick(world, &camera, AT(400, 300), RPB_ALL_LAYERS, NULL, &hit));
    assert_ok(rpb_camera_ray(&camera, AT(400, 300), &ray));
    assert_true(rpb_clip_to_bounds(&ray, &(rpb_bounds){{-1, -1, -1}, {1, 1, 1}}, NULL, NULL));
    rpb_world_destroy(world);
}

static void a_pick_keeps_to_the_viewport_the_depths_and_the_mask(void **state)
{
    (void)state;
    rpb_world *world = make_world();
    for (uint32_t i = 1; i <= 4; i++)
        give_shape(world, i, 0, make_box(99, 99, 1), rpb_translation(0, 0, -2.0f * (float)i));
    rpb_camera_desc desc = view_from(V(0, 0, 0), V(0, 0, -1), true);
    desc.near_depth = 3;
    desc.far_depth = 7;
    rpb_camera camera = make_camera(desc);
    rpb_hit hits[4];
    assert_int_equal(rpb_pick_all(world, &camera, AT(800, 600), 1, NULL, hits, 4), 2);
    assert_true(hits[0].id == 2 && hits[1].id == 3);
    assert_int_equal(rpb_pick_all(world, &camera, AT(801, 600), 1, NULL, hits, 4), 0);
    assert_false(rpb_pick(world, &camera, AT(5, -1), 1, NULL, hits));
    assert_false(rpb_pick(world, &camera, AT(5, 5), 2, NULL, hits));
    assert_false(rpb_pick(world, NULL, AT(5, 5), 1, NULL, hits));
    rpb_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_part_is_entered_and_left_where_it_should_be),
        cmocka_unit_test(a_ball_is_missed_where_only_its_box_is_hit),
        cmocka_unit_test(a_pick_keeps_to_the_viewport_the_depths_and_the_mask),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
