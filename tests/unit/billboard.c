// Billboards, against rotations that three.js makes from yaw, pitch and roll.
#include "decentraland/scene/billboard.h"
#include "rotations.h"

static const rpb_dvec place = {1, 2, 3}, target = {4, 6, 15};
static const rpb_dquat own = {0, 0.6, 0, 0.8}, level = {0, 0, 0, 1};

// A yaw of 2, a pitch of 0.3 and a roll of 0.5 radians.
static const rpb_dquat camera = {0.2840773, 0.7861808, 0.0103333, 0.5487377};

static void each_mode_turns_about_its_axes(void **state)
{
    (void)state;
    assert_rotation(rpb_billboard_rotation(0, place, own, target, camera), 0, 0.6, 0, 0.8);
    assert_rotation(rpb_billboard_rotation(2, place, own, target, camera), 0, -0.9925076, 0,
                    0.1221833);
    assert_rotation(rpb_billboard_rotation(3, place, own, target, camera), 0.0190296, -0.9803960,
                    0.1545798, 0.1206923);
    const uint32_t as_all[] = {7, 5, 6, 8};
    for (size_t i = 0; i < COUNT_OF(as_all); i++)
        assert_rotation(rpb_billboard_rotation(as_all[i], place, own, target, camera), -0.2241158,
                        -0.9546259, 0.1796340, 0.0786966);
}

static void a_target_in_the_same_place_changes_nothing(void **state)
{
    (void)state;
    for (uint32_t mode = 0; mode < 8; mode++)
        assert_rotation(rpb_billboard_rotation(mode, place, own, place, camera), 0, 0.6, 0, 0.8);
}

static void a_target_straight_above_keeps_the_heading(void **state)
{
    (void)state;
    const double h = sqrt(0.5);
    const rpb_dvec above = {1, 9, 3};
    const rpb_dquat looking_down = {h, 0, 0, h};
    assert_rotation(rpb_billboard_rotation(2, place, own, above, looking_down), 0, 0.6, 0, 0.8);
    assert_rotation(rpb_billboard_rotation(7, place, own, above, looking_down), 0.8 * h, 0.6 * h,
                    -0.6 * h, 0.8 * h);
}

static void a_target_straight_ahead_is_half_a_turn(void **state)
{
    (void)state;
    assert_rotation(rpb_billboard_rotation(7, place, own, (rpb_dvec){1, 2, 9}, level), 0, 1, 0, 0);
    assert_rotation(rpb_billboard_rotation(7, place, own, (rpb_dvec){1, 2, 0}, level), 0, 0, 0, 1);
}

static void x_alone_pitches_and_ignores_how_far_aside_the_target_is(void **state)
{
    (void)state;
    // The pitch's cosine is 0.6, so its half's sine and cosine are as 1 to 2.
    const double fifth = sqrt(0.2);
    for (int x = -9; x <= 9; x += 9)
        assert_rotation(rpb_billboard_rotation(1, place, own, (rpb_dvec){x, 6, 0}, camera), fifth,
                        0, 0, 2 * fifth);
    assert_rotation(rpb_billboard_rotation(1, place, own, (rpb_dvec){9, 2, 3}, camera), 0, 0.6, 0,
                    0.8);
}

static void z_alone_keeps_its_own_front_and_takes_the_targets_roll(void **state)
{
    (void)state;
    const double s = sin(0.25), c = cos(0.25);
    assert_rotation(rpb_billboard_rotation(4, place, own, target, camera), 0.6 * s, 0.6 * c,
                    0.8 * s, 0.8 * c);
    assert_rotation(rpb_billboard_rotation(4, place, own, target, level), 0, 0.6, 0, 0.8);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_mode_turns_about_its_axes),
        cmocka_unit_test(a_target_in_the_same_place_changes_nothing),
        cmocka_unit_test(a_target_straight_above_keeps_the_heading),
        cmocka_unit_test(a_target_straight_ahead_is_half_a_turn),
        cmocka_unit_test(x_alone_pitches_and_ignores_how_far_aside_the_target_is),
        cmocka_unit_test(z_alone_keeps_its_own_front_and_takes_the_targets_roll),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
