// Any allocation may fail while a world is shared: a call has its whole effect, or none.
#include "history/meter.h"
#include "history/replay.h"

enum { COLLIDERS = 200, RAY_COUNT = 6 };

// The same every time, with still and moving colliders, and with every page shared.
static replay *shared_world(meter *memory, size_t ticks)
{
    meter_init(memory);
    replay *play = replay_create((replay_plan){
        .seed = 1,
        .count = COLLIDERS,
        .world.allocator = &memory->allocator,
        .history = {.allocator = &memory->allocator, .max_ticks = 20},
    });
    for (size_t i = 0; i < ticks; i++) {
        replay_edit(play, EDIT_NUDGE, 40);
        replay_record(play, (double)i);
    }
    return play;
}

static void assert_last_ticks_match_their_copies(const replay *play, const questions *asked)
{
    double newest = play->ticks[play->tick_count - 1].time;
    for (int i = 0; i < 2 && play->tick_count > 1; i++) {
        double time = newest - 0.5 * i;
        assert_history_answers(play->history, time, asked, replay_answers_at(play, asked, time));
    }
}

// Moves what the last edit named and records, which would show a jump left by one that failed.
static void assert_life_goes_on(replay *play, const questions *asked, bool move_the_same)
{
    if (move_the_same) {
        play->next.kind = EDIT_NUDGE;
        for (size_t i = 0; i < play->next.count; i++)
            play->next.colliders[i].transform.position.y += 0.25f;
        assert_ok(replay_call(play));
        replay_note(play);
    } else {
        replay_edit(play, EDIT_NUDGE, 20);
    }
    replay_record(play, (double)play->tick_count);
    assert_last_ticks_match_their_copies(play, asked);
}

static void finish(replay *play, questions *asked, const meter *memory)
{
    questions_free(asked);
    replay_destroy(play);
    assert_int_equal(memory->counter.live_bytes, 0);
}

// These return whether the call reached the allocation that fails.
static bool starve_edit(edit_kind kind, size_t count, size_t failing, bool once)
{
    meter memory;
    replay *play = shared_world(&memory, 2);
    questions asked = questions_about(play->scene, RAY_COUNT);
    answers before = answers_of(play->world, &asked);
    const rpb_world *snapshot;
    assert_ok(rpb_world_snapshot(play->world, &snapshot));

    replay_choose(play, kind, count);
    meter_starve(&memory, failing, once);
    rpb_status status = replay_call(play);
    bool refused = meter_relent(&memory);
    if (status == RPB_OK) replay_note(play);
    if (status != RPB_OK) assert_status(status, refused ? RPB_ERROR_OUT_OF_MEMORY : RPB_OK);

    assert_answers(play->world, &asked, status ? before : replay_answers_now(play, &asked));
    assert_answers(snapshot, &asked, before);
    assert_history_answers(play->history, 1, &asked, before);
    rpb_snapshot_release(snapshot);
    assert_life_goes_on(play, &asked, kind >= EDIT_NUDGE && kind <= EDIT_TELEPORT);
    finish(play, &asked, &memory);
    return refused;
}

static bool starve_record(size_t ticks, size_t failing, bool once)
{
    meter memory;
    replay *play = shared_world(&memory, ticks);
    for (edit_kind kind = EDIT_ADD; kind < EDIT_OPTIMIZE; kind++)
        replay_edit(play, kind, 20);
    questions asked = questions_about(play->scene, RAY_COUNT);
    rpb_history_info before = history_info(play->history);

    meter_starve(&memory, failing, once);
    rpb_status status = rpb_history_record(play->history, play->world, (double)ticks);
    bool refused = meter_relent(&memory);
    if (status == RPB_OK) {
        replay_note_tick(play, (double)ticks);
    } else {
        assert_status(status, refused ? RPB_ERROR_OUT_OF_MEMORY : RPB_OK);
        rpb_history_info after = history_info(play->history);
        assert_true(after.tick_count == before.tick_count && after.memory == before.memory);
        assert_true(after.oldest_time == before.oldest_time);
        assert_true(after.newest_time == before.newest_time);
    }
    if (play->tick_count > 0) assert_last_ticks_match_their_copies(play, &asked);
    assert_answers(play->world, &asked, replay_answers_now(play, &asked));
    assert_life_goes_on(play, &asked, false);
    finish(play, &asked, &memory);
    return refused;
}

// A time below zero stands for the world itself.
static bool starve_snapshot(double time, size_t failing, bool once)
{
    meter memory;
    replay *play = shared_world(&memory, 3);
    replay_edit(play, EDIT_TELEPORT, 20);
    questions asked = questions_about(play->scene, RAY_COUNT);
    answers now = answers_of(play->world, &asked);

    const rpb_world *snapshot = play->world;
    meter_starve(&memory, failing, once);
    rpb_status status = time < 0 ? rpb_world_snapshot(play->world, &snapshot)
                                 : rpb_history_snapshot(play->history, time, &snapshot);
    bool refused = meter_relent(&memory);
    assert_status(status, refused && !snapshot ? RPB_ERROR_OUT_OF_MEMORY : RPB_OK);
    assert_answers(play->world, &asked, now);
    assert_life_goes_on(play, &asked, true);
    if (snapshot)
        assert_answers(snapshot, &asked, time < 0 ? now : replay_answers_at(play, &asked, time));
    rpb_snapshot_release(snapshot);
    finish(play, &asked, &memory);
    return refused;
}

static void edit_of_a_shared_world_survives_each_allocation_failing(void **state)
{
    (void)state;
    for (edit_kind kind = EDIT_ADD; kind < EDIT_KINDS; kind++) {
        bool has_batch = kind != EDIT_SET_SHAPE && kind < EDIT_REMOVE_ID;
        for (int variant = 0; variant < (has_batch ? 4 : 2); variant++) {
            size_t failing = 1;
            while (starve_edit(kind, variant < 2 ? 1 : 80, failing, variant % 2))
                failing++;
            assert_true(failing > 1);
        }
    }
}

static void recording_survives_each_allocation_failing(void **state)
{
    (void)state;
    static const size_t ticks[] = {0, 1, 8, 16, 20};
    for (size_t i = 0; i < 2 * COUNT_OF(ticks); i++) {
        size_t failing = 1;
        while (starve_record(ticks[i / 2], failing, i % 2))
            failing++;
        assert_true(failing > 1);
    }
}

static void taking_a_snapshot_survives_each_allocation_failing(void **state)
{
    (void)state;
    static const double times[] = {-1, 0, 0.5, 2};
    for (size_t i = 0; i < 2 * COUNT_OF(times); i++) {
        size_t failing = 1;
        while (starve_snapshot(times[i / 2], failing, i % 2))
            failing++;
    }
}

static void making_a_history_survives_each_allocation_failing(void **state)
{
    (void)state;
    for (size_t failing = 1;; failing++) {
        meter memory;
        meter_init(&memory);
        meter_starve(&memory, failing, false);
        rpb_history *history;
        rpb_status status =
            rpb_history_create(&(rpb_history_options){.allocator = &memory.allocator}, &history);
        assert_status(status, history ? RPB_OK : RPB_ERROR_OUT_OF_MEMORY);
        rpb_history_destroy(history);
        assert_int_equal(memory.counter.live_bytes, 0);
        if (status == RPB_OK) break;
    }
}

static void letting_go_needs_no_memory(void **state)
{
    (void)state;
    meter memory;
    replay *play = shared_world(&memory, 5);
    const rpb_world *snapshot;
    assert_ok(rpb_history_snapshot(play->history, 1.5, &snapshot));
    meter_starve(&memory, 1, false);
    rpb_history_clear(play->history);
    replay_destroy(play);
    rpb_snapshot_release(snapshot);
    assert_false(meter_relent(&memory));
    assert_int_equal(memory.counter.live_bytes, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(edit_of_a_shared_world_survives_each_allocation_failing),
        cmocka_unit_test(recording_survives_each_allocation_failing),
        cmocka_unit_test(taking_a_snapshot_survives_each_allocation_failing),
        cmocka_unit_test(making_a_history_survives_each_allocation_failing),
        cmocka_unit_test(letting_go_needs_no_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
