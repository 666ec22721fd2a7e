// Tweens, tick by tick. The bytes of their modes are as @dcl/ecs 7.28.0 encodes them.
#include "decentraland/scene/tween.h"
#include "rotations.h"

#define BYTES(text)                                                                                \
    {                                                                                              \
        (const uint8_t *)(text), sizeof(text) - 1                                                  \
    }

// From (2, 0, 0) to (12, 0, 0).
static const rpb_slice moving =
    BYTES("\x1A\x0E\x0A\x05\x0D\x00\x00\x00\x40\x12\x05\x0D\x00\x00\x40\x41");

// From the origin to (12, 0, 0), with face_direction.
static const rpb_slice facing = BYTES("\x1A\x0B\x0A\x00\x12\x05\x0D\x00\x00\x40\x41\x18\x01");

// From (1, 2, 3, 4) to (2, -1, 0, -3).
static const rpb_slice rotating =
    BYTES("\x22\x27\x0A\x14\x0D\x00\x00\x80\x3F\x15\x00\x00\x00\x40\x1D\x00\x00\x40\x40\x25\x00\x00"
          "\x80\x40\x12\x0F\x0D\x00\x00\x00\x40\x15\x00\x00\x80\xBF\x25\x00\x00\x40\xC0");

// From nothing to (3e38, 2, 0).
static const rpb_slice scaling =
    BYTES("\x2A\x0E\x0A\x00\x12\x0A\x0D\xE6\xB1\x61\x7F\x15\x00\x00\x00\x40");

// Both from zero: position to (4, 0, 0) and scale to (0, 8, 0).
static const rpb_slice moving_and_scaling =
    BYTES("\x62\x12\x0A\x00\x12\x05\x0D\x00\x00\x80\x40\x2A\x00\x32\x05\x15\x00\x00\x00\x41");

// Along (0, 3, 4) at 10 m/s.
static const rpb_slice drifting =
    BYTES("\x52\x11\x0A\x0A\x15\x00\x00\x40\x40\x1D\x00\x00\x80\x40\x15\x00\x00\x20\x41");

// About -Y at 90 degrees a second.
static const rpb_slice spinning =
    BYTES("\x4A\x11\x0A\x0A\x15\x9A\x99\x19\xBF\x25\xCD\xCC\x4C\x3F\x15\x00\x00\xB4\x42");

// A texture, to (1, 0).
static const rpb_slice scrolling = BYTES("\x42\x09\x0A\x00\x12\x05\x0D\x00\x00\x80\x3F");

enum { ACTIVE = RPB_TWEEN_ACTIVE, COMPLETED = RPB_TWEEN_COMPLETED, PAUSED = RPB_TWEEN_PAUSED };
enum { IN_QUAD = 1 };

typedef struct settings {
    float milliseconds, current_time;
    uint32_t easing;
    bool is_paused;
} settings;

typedef struct entity {
    uint8_t bytes[128];
    size_t size;
    rpb_tween_progress progress;
    rpb_trs place;
    rpb_tween_report report;
} entity;

static const entity fresh = {.place = {{7, 7, 7}, {0.6f, 0, 0, 0.8f}, {1, 1, 1}}};

static int step(entity *it, bool is_new, double seconds)
{
    rpb_slice tween = {it->bytes, it->size};
    it->report = rpb_tween_step(tween, is_new, seconds, &it->progress, &it->place);
    return (int)it->report.status;
}

static int tick(entity *it, double seconds)
{
    return step(it, false, seconds);
}

// Writes the component, and takes the tick that it arrives in.
static int put(entity *it, rpb_slice mode, settings given)
{
    memcpy(it->bytes, mode.data, mode.size);
    uint8_t *end = rpb_put_float(it->bytes + mode.size, 1, given.milliseconds);
    end = rpb_put_optional(rpb_put_integer(end, 2, given.easing), 6, !given.is_paused);
    it->size = (size_t)(rpb_put_float(end, 7, given.current_time) - it->bytes);
    assert_null(rpb_tween_check((rpb_slice){it->bytes, it->size}));
    return step(it, true, 0.125);
}

static void a_move_starts_at_its_start_and_ends_on_the_tick_it_is_due(void **state)
{
    (void)state;
    entity it = fresh;
    assert_int_equal(put(&it, moving, (settings){.milliseconds = 1000}), ACTIVE);
    for (int i = 0; i < 30; i++) {
        assert_vec3_near(it.place.position, 2 + i / 3.0, 0, 0, 1e-6);
        assert_near(it.report.current_time, i / 30.0, 1e-6);
        assert_int_equal(tick(&it, 1 / 30.0), i < 29 ? ACTIVE : COMPLETED);
    }
    assert_true(it.report.moved && it.report.current_time == 1 && it.place.position.x == 12);
    assert_true(it.place.rotation.x == 0.6f && it.place.scale.x == 1);

    it.place.position.x = 50;
    assert_int_equal(tick(&it, 1), COMPLETED);
    assert_true(!it.report.moved && it.place.position.x == 50);
}

static void current_time_seeks_and_is_reported_without_easing(void **state)
{
    (void)state;
    entity it = fresh;
    put(&it, moving, (settings){.milliseconds = 2000, .current_time = 0.5f, .easing = IN_QUAD});
    assert_true(it.place.position.x == 4.5f && it.report.current_time == 0.5f);
    assert_int_equal(tick(&it, 1), COMPLETED);
    put(&it, moving, (settings){.milliseconds = 2000, .current_time = 9, .is_paused = true});
    assert_true(it.place.position.x == 12 && it.report.current_time == 1);
}

static void pausing_and_resuming_do_not_jump(void **state)
{
    (void)state;
    const rpb_slice modes[] = {moving, drifting};
    for (size_t i = 0; i < COUNT_OF(modes); i++) {
        entity it = fresh;
        put(&it, modes[i], (settings){.milliseconds = 1000});
        tick(&it, 0.25);
        rpb_vec3 at = it.place.position;
        for (int again = 0; again < 2; again++)
            assert_int_equal(
                put(&it, modes[i], (settings){.milliseconds = 1000, .is_paused = true}), PAUSED);
        assert_int_equal(tick(&it, 5), PAUSED);
        assert_false(it.report.moved);
        assert_int_equal(put(&it, modes[i], (settings){.milliseconds = 1000}), ACTIVE);
        assert_vec3_near(it.place.position, at.x, at.y, at.z, 0);
        assert_int_equal(tick(&it, 0.75), COMPLETED);
    }
}

static void the_same_tween_written_again_plays_again(void **state)
{
    (void)state;
    entity it = fresh;
    for (int lap = 0; lap < 2; lap++) {
        assert_int_equal(put(&it, moving, (settings){.milliseconds = 500}), ACTIVE);
        assert_true(it.place.position.x == 2);
        assert_int_equal(tick(&it, 9), COMPLETED);
    }
}

static void a_tween_of_no_duration_arrives_at_once_and_completes_a_tick_later(void **state)
{
    (void)state;
    entity it = fresh;
    assert_int_equal(put(&it, moving, (settings){0}), ACTIVE);
    assert_true(it.place.position.x == 12);
    assert_int_equal(tick(&it, 0), COMPLETED);
}

// The figures are those of three.js.
static void a_rotation_takes_the_short_way_round(void **state)
{
    (void)state;
    entity it = fresh;
    put(&it, rotating, (settings){.milliseconds = 1000});
    tick(&it, 0.3);
    assert_rotation(rpb_dquat_widen(it.place.rotation), -0.0461030, 0.3690136, 0.4151545,
                    0.8302712);
}

static void each_mode_writes_only_its_parts(void **state)
{
    (void)state;
    const settings halfway = {.milliseconds = 1000, .current_time = 0.5f};
    entity it = fresh;
    put(&it, scrolling, halfway);
    assert_true(!it.report.moved && it.report.current_time == 0.5f);
    put(&it, scaling, halfway);
    assert_true(it.place.scale.y == 1 && it.place.scale.z == 0 && it.place.position.x == 7);
    put(&it, moving_and_scaling, halfway);
    assert_true(it.place.position.x == 2 && it.place.scale.y == 4 && it.place.rotation.x == 0.6f);
    put(&it, facing, halfway);
    assert_rotation(rpb_dquat_widen(it.place.rotation), 0, sqrt(0.5), 0, sqrt(0.5));
}

static void continuous_tweens_set_out_from_where_the_entity_is(void **state)
{
    (void)state;
    entity it = fresh;
    put(&it, drifting, (settings){0});
    for (int i = 0; i < 3000; i++)
        assert_int_equal(tick(&it, 1 / 30.0), ACTIVE);
    assert_vec3_near(it.place.position, 7, 607, 807, 0);

    put(&it, spinning, (settings){.milliseconds = 1000});
    assert_int_equal(tick(&it, 1.5), COMPLETED);
    const double h = sqrt(0.5);
    assert_rotation(rpb_dquat_widen(it.place.rotation), 0.6 * h, -0.8 * h, 0.6 * h, 0.8 * h);
}

static void extreme_numbers_leave_the_transform_finite(void **state)
{
    (void)state;
    entity it = fresh;
    put(&it, moving, (settings){.milliseconds = INFINITY});
    assert_int_equal(tick(&it, 1000), ACTIVE);
    assert_true(it.place.position.x == 2);
    put(&it, drifting, (settings){0});
    tick(&it, 1e38);
    assert_true(!it.report.moved && rpb_vec3_is_finite(it.place.position));
}

static void a_tween_cut_short_is_a_fault(void **state)
{
    (void)state;
    for (size_t size = 1; size < rotating.size; size++)
        assert_non_null(rpb_tween_check((rpb_slice){rotating.data, size}));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_move_starts_at_its_start_and_ends_on_the_tick_it_is_due),
        cmocka_unit_test(current_time_seeks_and_is_reported_without_easing),
        cmocka_unit_test(pausing_and_resuming_do_not_jump),
        cmocka_unit_test(the_same_tween_written_again_plays_again),
        cmocka_unit_test(a_tween_of_no_duration_arrives_at_once_and_completes_a_tick_later),
        cmocka_unit_test(a_rotation_takes_the_short_way_round),
        cmocka_unit_test(each_mode_writes_only_its_parts),
        cmocka_unit_test(continuous_tweens_set_out_from_where_the_entity_is),
        cmocka_unit_test(extreme_numbers_leave_the_transform_finite),
        cmocka_unit_test(a_tween_cut_short_is_a_fault),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
