// How a hold begins, and every way in which it can end.
#include "stage.h"

static void hold_ignoring_a_group(stage *s)
{
    stage_init(s);
    stage_start(s, V(0, 1.5f, 0));
    s->prop.groups = 7;
    s->prop.ignored_groups = 2;
    s->prop.velocity = s->prop.angular_velocity = V(1, 2, 3);
    assert_true(press(s, RPB_GRAB_KEY));
}

static void assert_let_go(stage *s)
{
    assert_false(rpb_grab_held(s->grab, NULL));
    assert_false(s->is_ignored || rpb_grab_ignores(s->grab, HOLDER, PROP));
    if (!s->is_gone) assert_int_equal(s->prop.groups, 7);
    stage_free(s);
}

static void grab_stills_the_prop_and_ignores_only_that_pair(void **state)
{
    (void)state;
    stage s;
    hold_ignoring_a_group(&s);
    uint64_t id = 0;
    assert_true(rpb_grab_held(s.grab, &id) && id == PROP);
    assert_int_equal(s.prop.groups, 5);
    assert_vec3_near(s.prop.velocity, 0, 0, 0, 0);
    assert_vec3_near(s.prop.angular_velocity, 0, 0, 0, 0);
    assert_true(s.is_ignored && s.ignoring == HOLDER);
    assert_true(rpb_grab_ignores(s.grab, HOLDER, PROP) && rpb_grab_ignores(s.grab, PROP, HOLDER));
    assert_false(rpb_grab_ignores(s.grab, HOLDER, WALL) || rpb_grab_ignores(s.grab, WALL, PROP));
    stage_free(&s);
}

static void drop_by_key_or_button_keeps_the_velocity(void **state)
{
    (void)state;
    const rpb_grab_button buttons[] = {RPB_GRAB_KEY, RPB_GRAB_DROP};
    for (size_t i = 0; i < COUNT_OF(buttons); i++) {
        stage s;
        hold_ignoring_a_group(&s);
        s.prop.velocity = V(1, 2, 3);
        press(&s, buttons[i]);
        assert_vec3_near(s.prop.velocity, 1, 2, 3, 0);
        assert_let_go(&s);
    }
}

static void throw_sets_the_velocity_and_keeps_the_spin(void **state)
{
    (void)state;
    stage s;
    hold_ignoring_a_group(&s);
    s.prop.velocity = s.prop.angular_velocity = V(1, 2, 3);
    s.view.forward = V(0, 0, -5);
    press(&s, RPB_GRAB_THROW);
    assert_vec3_near(s.prop.velocity, 0, 0, -12, 0);
    assert_vec3_near(s.prop.angular_velocity, 1, 2, 3, 0);
    assert_let_go(&s);
}

static void buttons_and_ticks_do_nothing_with_an_empty_hand(void **state)
{
    (void)state;
    stage s;
    stage_init(&s);
    stage_start(&s, V(0, 1, 0));
    s.prop.velocity = V(1, 2, 3);
    assert_false(press(&s, RPB_GRAB_THROW) || press(&s, RPB_GRAB_DROP) || tick(&s, TICK));
    assert_vec3_near(s.prop.velocity, 1, 2, 3, 0);
    stage_free(&s);
}

static void destroying_the_controller_drops(void **state)
{
    (void)state;
    stage s;
    hold_ignoring_a_group(&s);
    rpb_grab_destroy(s.grab);
    s.grab = NULL;
    assert_let_go(&s);
}

static void destroyed_prop_is_let_go_untouched_by_whatever_comes_next(void **state)
{
    (void)state;
    for (int next = 0; next < 5; next++) {
        stage s;
        hold_ignoring_a_group(&s);
        s.is_gone = true;
        if (next <= RPB_GRAB_DROP) press(&s, (rpb_grab_button)next);
        if (next == 3) tick(&s, TICK);
        if (next == 4) rpb_grab_drop(s.grab);
        assert_let_go(&s);
    }
}

static void prop_too_far_away_is_let_go(void **state)
{
    (void)state;
    stage s;
    hold_ignoring_a_group(&s);
    s.prop.max_hold_distance = 2;
    stage_move_prop(&s, V(10, 1.5f, 0));
    tick(&s, TICK);
    assert_vec3_near(s.prop.velocity, 0, 0, 0, 0);
    assert_let_go(&s);
}

static void grab_works_again_after_a_prop_lets_itself_go(void **state)
{
    (void)state;
    stage s;
    stage_init(&s);
    s.desc.hold_distance = 2;
    stage_start(&s, s.view.eye);
    s.prop.max_hold_distance = 0.001f;
    assert_true(press(&s, RPB_GRAB_KEY));
    assert_false(tick(&s, TICK) || s.is_ignored);
    assert_true(press(&s, RPB_GRAB_KEY) && s.is_ignored);
    stage_free(&s);
}

static int ticks_held(stage *s, int most)
{
    int count = 0;
    for (; count < most && tick(s, TICK); count++)
        s->prop.velocity = V(0, 0, 0);
    return count;
}

static void prop_out_of_sight_is_let_go_unless_it_reappears(void **state)
{
    (void)state;
    stage s;
    hold_ignoring_a_group(&s);
    stage_add_wall(&s, V(0, 1, 0), V(0.5f, 0.1f, 4));
    assert_int_equal(ticks_held(&s, 50), 50);
    stage_move_prop(&s, V(1, 1.5f, 0));
    assert_int_equal(ticks_held(&s, 200), 200);
    stage_move_prop(&s, V(0, 1.5f, 0));
    assert_in_range(ticks_held(&s, 200), 60, 61);
    assert_let_go(&s);
}

static void prop_snagged_in_plain_sight_is_let_go(void **state)
{
    (void)state;
    stage s;
    hold_ignoring_a_group(&s);
    stage_move_prop(&s, V(0, 4, 0));
    assert_in_range(ticks_held(&s, 200), 60, 62);
    assert_let_go(&s);
}

static void inactive_controller_ignores_all_but_a_release(void **state)
{
    (void)state;
    stage s;
    hold_ignoring_a_group(&s);
    stage_move_prop(&s, V(0, 1, 0));
    assert_ok(rpb_grab_set_active(s.grab, false));
    assert_true(press(&s, RPB_GRAB_THROW) && press(&s, RPB_GRAB_KEY) && tick(&s, TICK));
    assert_vec3_near(s.prop.velocity, 0, 0, 0, 0);
    assert_ok(rpb_grab_set_active(s.grab, true));
    assert_true(tick(&s, TICK) && s.prop.velocity.y > 0);
    assert_ok(rpb_grab_set_active(s.grab, false));
    rpb_grab_drop(s.grab);
    assert_false(press(&s, RPB_GRAB_KEY));
    assert_let_go(&s);
}

static void ignored_pair_follows_a_change_of_holder(void **state)
{
    (void)state;
    stage s;
    hold_ignoring_a_group(&s);
    s.holder.id = 9;
    assert_true(tick(&s, TICK) && s.is_ignored && s.ignoring == 9);
    assert_false(rpb_grab_ignores(s.grab, HOLDER, PROP));
    s.view.holder = NULL;
    assert_true(tick(&s, TICK) && !s.is_ignored);
    stage_free(&s);
}

static void free_camera_grabs_and_throws_with_no_pair(void **state)
{
    (void)state;
    stage s;
    stage_init(&s);
    s.view = (rpb_grab_view){.eye = {5, 0, 0}, .forward = {0, 0, -1}};
    s.desc.throw_speed = 10;
    stage_hold(&s, V(5, 0, -1));
    assert_true(tick(&s, TICK) && !s.is_ignored);
    assert_false(press(&s, RPB_GRAB_THROW));
    assert_vec3_near(s.prop.velocity, 0, 0, -10, 0);
    stage_free(&s);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(grab_stills_the_prop_and_ignores_only_that_pair),
        cmocka_unit_test(drop_by_key_or_button_keeps_the_velocity),
        cmocka_unit_test(throw_sets_the_velocity_and_keeps_the_spin),
        cmocka_unit_test(buttons_and_ticks_do_nothing_with_an_empty_hand),
        cmocka_unit_test(destroying_the_controller_drops),
        cmocka_unit_test(destroyed_prop_is_let_go_untouched_by_whatever_comes_next),
        cmocka_unit_test(prop_too_far_away_is_let_go),
        cmocka_unit_test(grab_works_again_after_a_prop_lets_itself_go),
        cmocka_unit_test(prop_out_of_sight_is_let_go_unless_it_reappears),
        cmocka_unit_test(prop_snagged_in_plain_sight_is_let_go),
        cmocka_unit_test(inactive_controller_ignores_all_but_a_release),
        cmocka_unit_test(ignored_pair_follows_a_change_of_holder),
        cmocka_unit_test(free_camera_grabs_and_throws_with_no_pair),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
