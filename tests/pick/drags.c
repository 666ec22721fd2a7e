// Dragging follows the pointer, and stays calm where its ray turns parallel.
#include "pick/views.h"

typedef rpb_status dragger(const rpb_camera *, rpb_vec2, rpb_vec3, rpb_vec3, rpb_vec3 *);

static rpb_vec3 dragged(dragger *drag, const rpb_camera *camera, rpb_vec2 point, rpb_vec3 direction)
{
    rpb_vec3 position;
    assert_ok(drag(camera, point, V(0, 0, 0), direction, &position));
    return position;
}

static void the_point_stays_under_the_pointer(void **state)
{
    (void)state;
    rng random = {2};
    for (int i = 0; i < 2000; i++) {
        rpb_vec3 eye = vec3_along(V(6, 6, 9), rng_vec3(&random, -2, 2), 1);
        rpb_camera camera = make_camera(view_from(eye, rng_vec3(&random, -1, 1), i % 2));
        float x = rng_float(&random, -4, 4), z = rng_float(&random, -4, 4);
        rpb_vec2 point = shown_at(&camera, V(x, 0, z));
        assert_vec3_near(dragged(rpb_drag_on_plane, &camera, point, V(0, -3, 0)), x, 0, z, 2e-5);
        point = shown_at(&camera, V(0, 0, z));
        assert_vec3_near(dragged(rpb_drag_along_axis, &camera, point, V(0, 0, 2)), 0, 0, z, 2e-5);
    }
}

static void moving_across_an_axis_does_not_move_along_it(void **state)
{
    (void)state;
    rpb_camera camera = make_camera(view_from(V(0, 2, 9), V(0, 0, 0), true));
    for (int y = 0; y <= 600; y += 50)
        assert_vec3_near(dragged(rpb_drag_along_axis, &camera, AT(400, (float)y), V(1, 0, 0)), 0, 0,
                         0, 1e-12);
}

static void the_horizon_is_a_limit_and_not_a_jump(void **state)
{
    (void)state;
    rpb_camera camera = make_camera(view_from(V(0, 2, 10), V(0, 2, 0), true));
    dragger *const drags[] = {rpb_drag_on_plane, rpb_drag_along_axis};
    const rpb_vec3 directions[] = {{0, 1, 0}, {0, 0, 1}};
    for (int i = 0; i < 2; i++) {
        float last = 10;
        for (int step = 0; step <= 60000; step++) {
            rpb_vec2 point = AT(400, 600 - (float)step / 100);
            rpb_vec3 now = dragged(drags[i], &camera, point, directions[i]);
            assert_true(now.y == 0 && now.z <= last && last - now.z < 5);
            last = now.z;
        }
        assert_near(last, 10 - 64 * 10, 1e-3);
    }
}

// The eye sinks through the plane and the axis, with the pointer held 3 pixels from the anchor.
static void turning_edge_on_is_smooth(void **state)
{
    (void)state;
    dragger *const drags[] = {rpb_drag_on_plane, rpb_drag_along_axis};
    const rpb_vec3 directions[] = {{0, 1, 0}, {0, 0, 1}};
    for (int i = 0; i < 4; i++) {
        float last = 0;
        for (int step = -1000; step <= 1000; step++) {
            rpb_camera camera =
                make_camera(view_from(V(0, (float)step / 1000, 10), V(0, 0, 0), i / 2));
            rpb_vec3 now = dragged(drags[i % 2], &camera, AT(400, 297), directions[i % 2]);
            if (step > -1000) assert_near(now.z, last, 0.1);
            if (step == 0) assert_vec3_near(now, 0, 0, 0, 1e-12);
            assert_vec3_near(dragged(drags[i % 2], &camera, AT(400, 300), directions[i % 2]), 0, 0,
                             0, 1e-12);
            last = now.z;
        }
    }
}

static void a_bad_drag_gets_its_status(void **state)
{
    (void)state;
    rpb_camera camera = make_camera(view_from(V(0, 0, 5), V(0, 0, 0), true));
    rpb_vec3 out, zero = {0, 0, 0}, up = {0, 1, 0};
    assert_status(rpb_drag_on_plane(&camera, AT(0, 0), zero, zero, &out), RPB_ERROR_ZERO_DIRECTION);
    assert_status(rpb_drag_on_plane(&camera, AT(0, 0), V(0, 0, 6), up, &out), RPB_ERROR_RANGE);
    assert_status(rpb_drag_along_axis(&camera, AT(0, NAN), zero, up, &out), RPB_ERROR_NOT_FINITE);
    assert_status(rpb_drag_along_axis(&camera, AT(0, 0), zero, up, NULL), RPB_ERROR_NULL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_point_stays_under_the_pointer),
        cmocka_unit_test(moving_across_an_axis_does_not_move_along_it),
        cmocka_unit_test(the_horizon_is_a_limit_and_not_a_jump),
        cmocka_unit_test(turning_edge_on_is_smooth),
        cmocka_unit_test(a_bad_drag_gets_its_status),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
