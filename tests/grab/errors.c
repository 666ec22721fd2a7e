// Bad input and failed allocations return a status and change nothing.
#include "stage.h"

#include <string.h>

#define assert_refused(object, field, value, call, status)                                         \
    do {                                                                                           \
        unsigned char saved[sizeof(object)];                                                       \
        memcpy(saved, &(object), sizeof saved);                                                    \
        (object).field = value;                                                                    \
        assert_status(call, status);                                                               \
        memcpy(&(object), saved, sizeof saved);                                                    \
    } while (0)

static void bad_description_makes_no_controller(void **state)
{
    (void)state;
    stage s;
    stage_init(&s);
    assert_status(rpb_grab_create(NULL, &s.grab), RPB_ERROR_NULL);
    assert_status(rpb_grab_create(&s.desc, NULL), RPB_ERROR_NULL);
    assert_refused(s.desc, world, NULL, rpb_grab_create(&s.desc, &s.grab), RPB_ERROR_NULL);
    assert_refused(s.desc, get_prop, NULL, rpb_grab_create(&s.desc, &s.grab), RPB_ERROR_NULL);
    assert_refused(s.desc, reach, NAN, rpb_grab_create(&s.desc, &s.grab), RPB_ERROR_NOT_FINITE);
    assert_refused(s.desc, holder_margin, -1, rpb_grab_create(&s.desc, &s.grab),
                   RPB_ERROR_NEGATIVE_SIZE);
    assert_null(s.grab);
    stage_free(&s);
}

static rpb_status try_tick(stage *s)
{
    return rpb_grab_tick(s->grab, &s->view, TICK);
}

static void bad_view_step_or_prop_leaves_the_hold_alone(void **state)
{
    (void)state;
    stage s;
    stage_init(&s);
    stage_hold(&s, V(0, 1, 0));
    assert_status(rpb_grab_tick(NULL, &s.view, TICK), RPB_ERROR_NULL);
    assert_status(rpb_grab_tick(s.grab, NULL, TICK), RPB_ERROR_NULL);
    assert_status(rpb_grab_tick(s.grab, &s.view, NAN), RPB_ERROR_NOT_FINITE);
    assert_status(rpb_grab_tick(s.grab, &s.view, -1), RPB_ERROR_NEGATIVE_SIZE);
    assert_status(rpb_grab_press(s.grab, &s.view, (rpb_grab_button)3), RPB_ERROR_ARGUMENT);
    assert_status(rpb_grab_hold_point(s.grab, &s.view, NULL), RPB_ERROR_NULL);
    assert_status(rpb_grab_set_active(NULL, true), RPB_ERROR_NULL);
    assert_refused(s.view, forward.y, 0, try_tick(&s), RPB_ERROR_ZERO_DIRECTION);
    assert_refused(s.view, right.x, INFINITY, try_tick(&s), RPB_ERROR_NOT_FINITE);
    assert_refused(s.holder, up.z, 0, try_tick(&s), RPB_ERROR_ZERO_DIRECTION);
    assert_refused(s.holder, radius, -1, try_tick(&s), RPB_ERROR_NEGATIVE_SIZE);
    assert_refused(s.prop, position.x, NAN, try_tick(&s), RPB_ERROR_NOT_FINITE);
    assert_refused(s.prop, max_speed, NAN, try_tick(&s), RPB_ERROR_NOT_FINITE);
    assert_refused(s.prop, stuck_time, -1, try_tick(&s), RPB_ERROR_NEGATIVE_SIZE);
    rpb_shape *mesh = make_square();
    assert_refused(s.prop, shape, mesh, try_tick(&s), RPB_ERROR_ARGUMENT);
    rpb_shape_release(mesh);
    assert_true(rpb_grab_held(s.grab, NULL) && s.is_ignored);
    assert_vec3_near(s.prop.velocity, 0, 0, 0, 0);
    stage_free(&s);
}

static void hold_nowhere(void *context, const rpb_grab *grab, const rpb_grab_view *view,
                         rpb_hold *hold)
{
    (void)context, (void)grab, (void)view;
    hold->point.x = NAN;
}

static void bad_hold_point_never_reaches_the_engine(void **state)
{
    (void)state;
    stage s;
    stage_init(&s);
    s.desc.hold_point = hold_nowhere;
    stage_hold(&s, V(0, 1, 0));
    assert_status(try_tick(&s), RPB_ERROR_NOT_FINITE);
    assert_vec3_near(s.prop.velocity, 0, 0, 0, 0);
    stage_free(&s);
}

static void exit_and_boom_refuse_bad_input(void **state)
{
    (void)state;
    stage s;
    stage_init(&s);
    float exit;
    rpb_vec3 zero = {0, 0, 0}, ahead = {0, 1, 0};
    assert_status(rpb_holder_exit(NULL, zero, ahead, 3, &exit), RPB_ERROR_NULL);
    assert_status(rpb_holder_exit(&s.holder, zero, zero, 3, &exit), RPB_ERROR_ZERO_DIRECTION);
    assert_status(rpb_holder_exit(&s.holder, zero, ahead, -1, &exit), RPB_ERROR_RANGE);

    rpb_boom *boom;
    rpb_boom_pose pose = {0};
    rpb_boom_desc desc = rpb_boom_defaults();
    rpb_cast_options no_ids = {.ignored_count = 1};
    assert_refused(desc, radius, -1, rpb_boom_create(&desc, &boom), RPB_ERROR_NEGATIVE_SIZE);
    assert_refused(desc, distance, NAN, rpb_boom_create(&desc, &boom), RPB_ERROR_NOT_FINITE);
    assert_ok(rpb_boom_create(&desc, &boom));
    assert_status(rpb_boom_place(boom, NULL, &s.holder, ahead, NULL, &pose), RPB_ERROR_NULL);
    assert_status(rpb_boom_place(boom, s.world, &s.holder, ahead, &no_ids, &pose), RPB_ERROR_NULL);
    assert_status(rpb_boom_place(boom, s.world, &s.holder, zero, NULL, &pose),
                  RPB_ERROR_ZERO_DIRECTION);
    rpb_boom_destroy(boom);
    stage_free(&s);
}

static void failed_allocation_leaks_nothing(void **state)
{
    (void)state;
    stage s;
    stage_init(&s);
    for (size_t failing = 1; failing <= 2; failing++) {
        test_allocator counter;
        test_allocator_init(&counter);
        counter.fail_from = failing;
        rpb_boom *boom;
        rpb_boom_desc desc = rpb_boom_defaults();
        desc.allocator = s.desc.allocator = &counter.allocator;
        assert_status(rpb_boom_create(&desc, &boom), RPB_ERROR_OUT_OF_MEMORY);
        assert_status(rpb_grab_create(&s.desc, &s.grab), RPB_ERROR_OUT_OF_MEMORY);
        assert_true(!boom && !s.grab && counter.live_bytes == 0);
    }
    stage_free(&s);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bad_description_makes_no_controller),
        cmocka_unit_test(bad_view_step_or_prop_leaves_the_hold_alone),
        cmocka_unit_test(bad_hold_point_never_reaches_the_engine),
        cmocka_unit_test(exit_and_boom_refuse_bad_input),
        cmocka_unit_test(failed_allocation_leaks_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
