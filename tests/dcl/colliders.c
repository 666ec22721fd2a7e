// MeshCollider's four shapes, and how they follow their entities.
#include "client.h"

#include <math.h>

static void add_shape(client *c, uint32_t shape, blob fields)
{
    place(c, 512, 0, 0, 4);
    put(c, 512, MESH_COLLIDER, nested(shape, fields));
}

static double depth_at(client *c, double x, double y)
{
    result r = cast_forward(c, x, y, 1);
    assert_hits(r, 512);
    return r.hits[0].length;
}

static void empty_collider_is_a_unit_box_on_the_first_two_layers(void **state)
{
    client *c = *state;
    place(c, 512, 0, 0, 4);
    put(c, 512, MESH_COLLIDER, EMPTY);
    assert_near(depth_at(c, 0.49, -0.49), 3.5, 0);
    assert_no_hits(cast_forward(c, 0.51, 0, 1));
    assert_hits(cast_forward(c, 0, 0, 2), 512);
    assert_no_hits(cast_forward(c, 0, 0, ~3u));
}

static void sphere_has_radius_one_half(void **state)
{
    client *c = *state;
    add_shape(c, SPHERE, EMPTY);
    assert_near(depth_at(c, 0.3, 0), 3.6, 1e-6);
    assert_vec3_near(result_of(c, PROBE).hits[0].normal, 0.6, 0, -0.8, 1e-6);
    assert_no_hits(cast_forward(c, 0.4, 0.4, 1));
}

static void cylinder_stands_along_y_and_is_capped(void **state)
{
    client *c = *state;
    add_shape(c, CYLINDER, EMPTY);
    assert_near(depth_at(c, 0.3, 0.49), 3.6, 1e-6);
    assert_no_hits(cast_forward(c, 0, 0.51, 1));
    result r = cast_all(c, (rpb_vec3){0.4f, 3, 4}, (rpb_vec3){0, -1, 0}, 1);
    assert_near(r.hits[0].length, 2.5, 1e-6);
    assert_vec3_near(r.hits[0].normal, 0, 1, 0, 1e-6);
}

static void cylinder_takes_each_radius_and_zero_is_not_the_default(void **state)
{
    client *c = *state;
    add_shape(c, CYLINDER, real(1, 0));
    assert_near(depth_at(c, 0, 0.25), 4 - 0.125, 1e-6);
    add_shape(c, CYLINDER, JOIN(real(1, 2), real(2, 1)));
    assert_near(depth_at(c, 0, 0.25), 4 - 1.75, 1e-6);
    assert_near(depth_at(c, 0, -0.25), 4 - 1.25, 1e-6);
}

static void plane_is_a_two_sided_square_a_centimetre_thick(void **state)
{
    client *c = *state;
    add_shape(c, PLANE, EMPTY);
    assert_near(depth_at(c, 0.49, 0.49), 3.995, 1e-6);
    assert_no_hits(cast_forward(c, 0, 0.51, 1));
    result r = cast_all(c, (rpb_vec3){0, 0, 8}, (rpb_vec3){0, 0, -1}, 1);
    assert_near(r.hits[0].length, 3.995, 1e-6);
    assert_vec3_near(r.hits[0].normal, 0, 0, 1, 0);
}

static void shape_takes_the_whole_world_matrix(void **state)
{
    client *c = *state;
    PLACE(c, 513, .at = {0, 0, 4}, .scale = {-1, 1, 2});
    PLACE(c, 512, .rotation = yaw(45), .parent = 513);
    put(c, 512, MESH_COLLIDER, EMPTY);
    assert_near(depth_at(c, 0.25, 0), 4 - 2 * (sqrt(0.5) - 0.25), 1e-6);
    assert_vec3_near(result_of(c, PROBE).hits[0].normal, 2 / sqrt(5), 0, -1 / sqrt(5), 1e-6);
}

static void zero_scale_hides_a_collider_while_it_lasts(void **state)
{
    client *c = *state;
    add_shape(c, BOX, EMPTY);
    PLACE(c, 512, .at = {0, 0, 4}, .is_literal = true);
    assert_no_hits(cast_forward(c, 0.1, 0, 1));
    PLACE(c, 512, .at = {0, 0, 4}, .scale = {1, 1, 0});
    assert_no_hits(cast_forward(c, 0.1, 0, 1));
    place(c, 512, 0, 0, 4);
    assert_near(depth_at(c, 0.1, 0), 3.5, 0);
    assert_int_equal(c->warnings, 0);
}

static void collider_comes_back_from_beyond_the_range_of_floats(void **state)
{
    client *c = *state;
    add_box(c, 514, 0, 0, 8, 1);
    PLACE(c, 512, .at = {0, 0, 4}, .parent = 513);
    put(c, 512, MESH_COLLIDER, EMPTY);
    assert_hits(cast_forward(c, 0, 0, 1), 512, 514);
    PLACE(c, 513, .scale = {3e38f, 3e38f, 3e38f});
    assert_no_hits(ask(c, 512, REACH));
    assert_hits(cast_forward(c, 0, 0, 1), 514);
    drop(c, 513, TRANSFORM);
    assert_hits(cast_forward(c, 0, 0, 1), 512, 514);
}

static void collider_can_be_replaced_and_removed(void **state)
{
    client *c = *state;
    add_shape(c, BOX, EMPTY);
    assert_near(depth_at(c, 0.3, 0), 3.5, 0);
    put(c, 512, MESH_COLLIDER, nested(SPHERE, EMPTY));
    assert_near(depth_at(c, 0.3, 0), 3.6, 1e-6);
    drop(c, 512, MESH_COLLIDER);
    assert_no_hits(cast_forward(c, 0.3, 0, 1));
}

static void there_is_no_ground(void **state)
{
    assert_no_hits(cast_all(*state, (rpb_vec3){8, 5, 8}, (rpb_vec3){0, -1, 0}, ALL_LAYERS));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scene_test(empty_collider_is_a_unit_box_on_the_first_two_layers),
        scene_test(sphere_has_radius_one_half),
        scene_test(cylinder_stands_along_y_and_is_capped),
        scene_test(cylinder_takes_each_radius_and_zero_is_not_the_default),
        scene_test(plane_is_a_two_sided_square_a_centimetre_thick),
        scene_test(shape_takes_the_whole_world_matrix),
        scene_test(zero_scale_hides_a_collider_while_it_lasts),
        scene_test(collider_comes_back_from_beyond_the_range_of_floats),
        scene_test(collider_can_be_replaced_and_removed),
        scene_test(there_is_no_ground),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
