// Readers on snapshots and histories beside a writer. It is meant for ThreadSanitizer too.
//
// Nothing orders a reader's work before the writer's next edit but the library's own reference
// counts: a lock here would hide the races that these tests look for. cmocka's assertions are for
// the main thread, which is the writer, so the readers only write down what they find.
#include "history/replay.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum { READERS = 3, ROUNDS = 90, RAY_COUNT = 18, MOST_AHEAD = 3 };

typedef struct delivery {
    const rpb_world *snapshot; // With a reference for each reader.
    answers expected;
    double time;
    rpb_hit hits[RAY_COUNT];
} delivery;

typedef struct office {
    replay *play;
    const rpb_world *world;
    const rpb_history *history;
    questions asked;
    delivery deliveries[ROUNDS];
    atomic_size_t delivered, done, differences;
    pthread_t threads[READERS];
} office;

static office *office_open(uint64_t seed, size_t max_ticks)
{
    office *shared = allocate(1, sizeof *shared);
    shared->play =
        replay_create((replay_plan){.seed = seed, .count = 400, .history.max_ticks = max_ticks});
    shared->world = shared->play->world;
    shared->history = shared->play->history;
    shared->asked = questions_about(shared->play->scene, RAY_COUNT);
    return shared;
}

static void start_readers(office *shared, void *(*work)(void *))
{
    for (size_t i = 0; i < READERS; i++)
        assert_int_equal(pthread_create(&shared->threads[i], NULL, work, shared), 0);
}

static size_t rounds_done(office *shared)
{
    return atomic_load_explicit(&shared->done, memory_order_relaxed) / READERS;
}

static void office_close(office *shared)
{
    for (size_t i = 0; i < READERS; i++)
        assert_int_equal(pthread_join(shared->threads[i], NULL), 0);
    assert_int_equal(rounds_done(shared), ROUNDS);
    assert_int_equal(atomic_load(&shared->differences), 0);
    questions_free(&shared->asked);
    replay_destroy(shared->play);
    free(shared);
}

static void end_round(office *shared, bool same)
{
    atomic_fetch_add_explicit(&shared->differences, !same, memory_order_relaxed);
    atomic_fetch_add_explicit(&shared->done, 1, memory_order_relaxed);
}

static bool answers_as_expected(const office *shared, const rpb_world *world, size_t round)
{
    answers found = answers_of(world, &shared->asked);
    return memcmp(&found, &shared->deliveries[round].expected, sizeof found) == 0;
}

static void *read_snapshots(void *argument)
{
    office *shared = argument;
    for (size_t round = 0; round < ROUNDS; round++) {
        while (atomic_load_explicit(&shared->delivered, memory_order_acquire) <= round)
            sched_yield();
        const rpb_world *snapshot = shared->deliveries[round].snapshot;
        bool same = answers_as_expected(shared, rpb_snapshot_retain(snapshot), round);
        rpb_snapshot_release(snapshot);
        rpb_snapshot_release(snapshot);
        end_round(shared, same);
    }
    return NULL;
}

static void deliver(office *shared, size_t round, const rpb_world *snapshot, answers expected)
{
    for (size_t i = 1; i < READERS; i++)
        rpb_snapshot_retain(snapshot);
    shared->deliveries[round] = (delivery){.snapshot = snapshot, .expected = expected};
    while (round > rounds_done(shared) + MOST_AHEAD)
        sched_yield();
    atomic_store_explicit(&shared->delivered, round + 1, memory_order_release);
}

// The readers are left with the last references to everything.
static void writer_leaves(office *shared)
{
    rpb_world_destroy(shared->play->world);
    rpb_history_destroy(shared->play->history);
    shared->play->world = NULL;
    shared->play->history = NULL;
    office_close(shared);
}

static void readers_query_and_release_snapshots_while_the_world_is_edited(void **state)
{
    (void)state;
    office *shared = office_open(1, 0);
    replay *play = shared->play;
    start_readers(shared, read_snapshots);
    for (size_t round = 0; round < ROUNDS; round++) {
        // Now and then the edits meet pages that a reader has only just let go of.
        while (round % 4 == 0 && rounds_done(shared) < round)
            sched_yield();
        replay_stir(play);
        const rpb_world *snapshot;
        assert_ok(rpb_world_snapshot(play->world, &snapshot));
        deliver(shared, round, snapshot, answers_of(play->world, &shared->asked));
    }
    writer_leaves(shared);
}

static void readers_query_the_past_while_ticks_are_recorded_and_dropped(void **state)
{
    (void)state;
    office *shared = office_open(2, 3);
    replay *play = shared->play;
    replay_record(play, -1);
    start_readers(shared, read_snapshots);
    for (size_t round = 0; round < ROUNDS; round++) {
        replay_stir(play);
        replay_record(play, (double)round);
        double time = (double)round - (double)(round % 5) / 4;
        const rpb_world *snapshot;
        assert_ok(rpb_history_snapshot(play->history, time, &snapshot));
        deliver(shared, round, snapshot, replay_answers_at(play, &shared->asked, time));
    }
    writer_leaves(shared);
}

static void *read_history(void *argument)
{
    office *shared = argument;
    for (size_t round = 0; round < ROUNDS; round++) {
        const delivery *due = &shared->deliveries[round];
        rpb_ray rays[RAY_COUNT];
        rpb_hit hits[RAY_COUNT];
        for (size_t i = 0; i < RAY_COUNT; i++) {
            rays[i] = shared->asked.rays[i];
            rays[i].time = due->time;
        }
        const rpb_world *snapshot = NULL;
        bool same =
            rpb_history_cast_batch(shared->history, rays, RAY_COUNT, NULL, hits) == RPB_OK &&
            memcmp(hits, due->hits, sizeof hits) == 0 &&
            rpb_history_snapshot(shared->history, due->time, &snapshot) == RPB_OK &&
            answers_as_expected(shared, snapshot, round);
        rpb_snapshot_release(snapshot);
        end_round(shared, same);
    }
    return NULL;
}

static void readers_share_a_history_while_its_world_is_edited(void **state)
{
    (void)state;
    office *shared = office_open(3, 0);
    replay *play = shared->play;
    for (int tick = 0; tick < 9; tick++) {
        replay_stir(play);
        replay_record(play, tick);
    }
    for (size_t round = 0; round < ROUNDS; round++) {
        delivery *due = &shared->deliveries[round];
        due->time = (double)(round * 7 % 33) / 4;
        rpb_world *fresh = replay_world_at(play, due->time);
        due->expected = answers_of(fresh, &shared->asked);
        rpb_cast_batch(fresh, shared->asked.rays, RAY_COUNT, NULL, due->hits);
        rpb_world_destroy(fresh);
    }
    start_readers(shared, read_history);
    for (size_t round = 0; round < ROUNDS; round++) {
        while (rounds_done(shared) < round)
            sched_yield();
        replay_stir(play);
    }
    office_close(shared);
}

static void *read_live_world(void *argument)
{
    office *shared = argument;
    for (size_t round = 0; round < ROUNDS; round++)
        end_round(shared, answers_as_expected(shared, shared->world, 0));
    return NULL;
}

static void world_is_recorded_and_snapshotted_beside_its_own_readers(void **state)
{
    (void)state;
    office *shared = office_open(4, 4);
    replay *play = shared->play;
    replay_record(play, -1);
    for (edit_kind kind = EDIT_ADD; kind < EDIT_OPTIMIZE; kind++)
        replay_edit(play, kind, 30);
    shared->deliveries[0].expected = answers_of(play->world, &shared->asked);
    start_readers(shared, read_live_world);
    for (size_t round = 0; round < ROUNDS; round++) {
        while (rounds_done(shared) <= round)
            sched_yield();
        const rpb_world *snapshot;
        assert_ok(rpb_history_record(play->history, play->world, (double)round));
        assert_ok(rpb_world_snapshot(play->world, &snapshot));
        rpb_snapshot_release(snapshot);
    }
    office_close(shared);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(readers_query_and_release_snapshots_while_the_world_is_edited),
        cmocka_unit_test(readers_query_the_past_while_ticks_are_recorded_and_dropped),
        cmocka_unit_test(readers_share_a_history_while_its_world_is_edited),
        cmocka_unit_test(world_is_recorded_and_snapshotted_beside_its_own_readers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
