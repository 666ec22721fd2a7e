// What snapshots and histories cost in bytes, and the limit that a history keeps to.
#include "history/meter.h"
#include "history/replay.h"

#include <stdlib.h>

// Boxes at random in a cube, as crowded for any count. Their ids run from 0.
typedef struct crowd {
    meter memory;
    rng random;
    rpb_world *world;
    rpb_collider_desc *colliders;
    uint32_t count;
} crowd;

static void crowd_init(crowd *made, uint32_t count)
{
    *made = (crowd){.random = {count}, .count = count};
    meter_init(&made->memory);
    made->colliders = allocate(count, sizeof *made->colliders);
    rpb_shape *box = make_box(1, 2, 1);
    float spread = 3 * cbrtf((float)count);
    for (uint32_t i = 0; i < count; i++) {
        made->colliders[i] = rpb_collider(i, box);
        made->colliders[i].transform =
            placed(rng_vec3(&made->random, -spread, spread), 1 + i, V(1, 1, 1));
    }
    rpb_world_options options = {.allocator = &made->memory.allocator};
    assert_ok(rpb_world_create(&options, &made->world));
    assert_ok(rpb_world_add_batch(made->world, made->colliders, count));
    rpb_shape_release(box);
}

static void crowd_free(crowd *used)
{
    rpb_world_destroy(used->world);
    free(used->colliders);
    assert_int_equal(used->memory.counter.live_bytes, 0);
}

// Every `stride`th collider takes a step of its own, and turns.
static void crowd_walk(crowd *walkers, uint32_t stride)
{
    size_t count = walkers->count / stride;
    rpb_move *moves = allocate(count, sizeof *moves);
    rpb_transform turn = rpb_transform_from(V(0, 0, 0), (rpb_quat){0, 0.05f, 0, 1}, V(1, 1, 1));
    for (size_t i = 0; i < count; i++) {
        rpb_transform *place = &walkers->colliders[i * stride].transform;
        *place = rpb_transform_multiply(place, &turn);
        place->position = vec3_along(place->position, rng_direction(&(rng){i}), 0.2f);
        moves[i] = (rpb_move){i * stride, 0, 0, *place};
    }
    assert_ok(rpb_world_move_batch(walkers->world, moves, count));
    free(moves);
}

enum { SMALL_EDITS = 6, COST_ROUNDS = 32 };

static rpb_status small_edit(crowd *target, size_t kind, uint64_t id, rpb_shape *mesh)
{
    rpb_collider_desc collider = target->colliders[id];
    collider.transform.position.x += 0.5f;
    collider.part = 1;
    switch (kind) {
    case 0:
        return rpb_world_move(target->world, id, 0, &collider.transform);
    case 1:
        return rpb_world_teleport(target->world, id, 0, &target->colliders[id / 2].transform);
    case 2:
        return rpb_world_set_layers(target->world, id, 0, 2);
    case 3:
        return rpb_world_set_shape(target->world, id, 0, mesh);
    case 4:
        return rpb_world_add(target->world, &collider);
    default:
        return rpb_world_remove_id(target->world, id);
    }
}

// The mean bytes allocated by each kind of edit just after a snapshot, and last by the snapshot.
static void measure_costs(uint32_t count, size_t costs[SMALL_EDITS + 1])
{
    crowd target;
    crowd_init(&target, count);
    rpb_shape *mesh = make_square();
    size_t edits = SMALL_EDITS * COST_ROUNDS;
    for (size_t i = 0; i < edits; i++) {
        size_t start = target.memory.total_bytes;
        const rpb_world *snapshot;
        assert_ok(rpb_world_snapshot(target.world, &snapshot));
        size_t taken = target.memory.total_bytes;
        assert_ok(small_edit(&target, i % SMALL_EDITS, i * (count / edits), mesh));
        rpb_snapshot_release(snapshot);
        costs[SMALL_EDITS] += (taken - start) / SMALL_EDITS;
        costs[i % SMALL_EDITS] += target.memory.total_bytes - taken;
    }
    for (size_t i = 0; i <= SMALL_EDITS; i++)
        costs[i] /= COST_ROUNDS;
    rpb_shape_release(mesh);
    crowd_free(&target);
}

// A hundred times the colliders make deeper trees, and nothing more.
static void snapshot_and_small_edit_cost_about_the_same_in_any_world(void **state)
{
    (void)state;
    static const char *const names[] = {"move", "teleport", "set_layers", "set_shape",
                                        "add",  "remove",   "snapshot"};
    size_t small[SMALL_EDITS + 1] = {0}, large[SMALL_EDITS + 1] = {0};
    measure_costs(2000, small);
    measure_costs(200000, large);
    for (size_t i = 0; i <= SMALL_EDITS; i++)
        print_message("%s: %zu and %zu bytes\n", names[i], small[i], large[i]);
    for (size_t i = 0; i <= SMALL_EDITS; i++)
        assert_true(large[i] <= 4 * small[i]);
}

// What the history and its world hold after 64 ticks, beyond the world before it first moved.
static size_t bytes_added_by_64_ticks(int moves_before_the_first)
{
    crowd walkers;
    crowd_init(&walkers, 100000);
    size_t before = walkers.memory.counter.live_bytes;
    rpb_history *history;
    rpb_history_options options = {.allocator = &walkers.memory.allocator};
    assert_ok(rpb_history_create(&options, &history));
    for (int tick = -moves_before_the_first; tick < 64; tick++) {
        if (tick >= 0) assert_ok(rpb_history_record(history, walkers.world, tick));
        crowd_walk(&walkers, 100);
    }
    rpb_history_info info = history_info(history);
    assert_int_equal(info.tick_count, 64);
    size_t added = walkers.memory.counter.live_bytes - before;
    print_message("%zu bytes added, %zu reported\n", added, info.memory);
    rpb_history_destroy(history);
    crowd_free(&walkers);
    return added;
}

static void history_of_a_large_world_is_small_if_it_starts_before_anything_moves(void **state)
{
    (void)state;
    assert_in_range(bytes_added_by_64_ticks(0), 1, 16000000 - 1);
}

static void history_of_a_large_world_is_small_if_it_starts_after_things_move(void **state)
{
    (void)state;
    assert_in_range(bytes_added_by_64_ticks(1), 1, 16000000 - 1);
    assert_in_range(bytes_added_by_64_ticks(40), 1, 16000000 - 1);
}

static void assert_clearing_frees_no_more_than_reported(rpb_history *history, const meter *memory)
{
    size_t reported = history_info(history).memory, before = memory->counter.live_bytes;
    rpb_history_clear(history);
    assert_in_range(before - memory->counter.live_bytes, 0, reported);
}

static void history_keeps_within_its_memory_and_never_understates_it(void **state)
{
    (void)state;
    static const size_t limits[] = {1, 100000, 600000, 1200000};
    for (size_t i = 0; i < COUNT_OF(limits); i++) {
        meter memory;
        meter_init(&memory);
        replay *play = replay_create((replay_plan){.seed = i,
                                                   .count = 1000,
                                                   .world.allocator = &memory.allocator,
                                                   .history.max_memory = limits[i]});
        size_t most_held = 0;
        for (int tick = 1; tick <= 200; tick++) {
            replay_stir(play);
            assert_ok(rpb_history_record(play->history, play->world, tick));
            rpb_history_info info = history_info(play->history);
            assert_true(info.newest_time == tick && info.tick_count > 0);
            assert_true(info.memory <= limits[i] || info.tick_count == 1);
            if (info.tick_count > most_held) most_held = info.tick_count;
            if (tick < 8 || tick % 40 == 0)
                assert_clearing_frees_no_more_than_reported(play->history, &memory);
            if (tick < 8) assert_ok(rpb_history_record(play->history, play->world, tick));
        }
        assert_in_range(most_held, limits[i] > 1000000 ? 4 : 1, 39);
        replay_destroy(play);
    }
}

static void shapes_that_were_given_up_count_towards_the_limit(void **state)
{
    (void)state;
    rpb_vec3 corners[3 * 12 * 16 * 16];
    write_ball(16, corners);
    meter memory;
    meter_init(&memory);
    rpb_mesh_desc desc = {
        .allocator = &memory.allocator, .vertices = corners, .vertex_count = COUNT_OF(corners)};
    rpb_world *world = world_of(make_sphere(1), rpb_identity());
    rpb_history *history;
    size_t limit = 1000000;
    assert_ok(rpb_history_create(&(rpb_history_options){.max_memory = limit}, &history));
    for (int tick = 0; tick < 40; tick++) {
        rpb_shape *mesh;
        rpb_shape_info shape = {0};
        assert_ok(rpb_shape_mesh(&desc, &mesh));
        assert_ok(rpb_shape_get_info(mesh, &shape));
        if (tick < 20) {
            assert_ok(rpb_world_set_shape(world, 1, 0, mesh));
            rpb_shape_release(mesh);
        } else {
            assert_ok(rpb_world_remove(world, 1, 0));
            give_shape(world, 1, 0, mesh, rpb_identity());
        }
        assert_ok(rpb_history_record(history, world, tick));
        size_t reported = history_info(history).memory;
        assert_in_range(reported, memory.counter.live_bytes - shape.memory, limit);
    }
    assert_in_range(history_info(history).tick_count, 2, 19);
    rpb_world_destroy(world);
    rpb_history_destroy(history);
    assert_int_equal(memory.counter.live_bytes, 0);
}

static void steady_recording_does_not_grow_and_queries_never_allocate(void **state)
{
    (void)state;
    crowd walkers;
    crowd_init(&walkers, 2000);
    rpb_history *history;
    rpb_history_options options = {.allocator = &walkers.memory.allocator, .max_ticks = 16};
    assert_ok(rpb_history_create(&options, &history));
    size_t settled = 0;
    for (int tick = 0; tick <= 2000; tick++) {
        crowd_walk(&walkers, 20);
        assert_ok(rpb_history_record(history, walkers.world, tick));
        if (tick == 100) settled = walkers.memory.counter.live_bytes;
    }
    assert_in_range(walkers.memory.counter.live_bytes, 0, settled + settled / 4);

    rpb_ray rays[100];
    rpb_hit hits[COUNT_OF(rays)];
    bool blocked[COUNT_OF(rays)];
    rpb_probe probe = rpb_probe_from(walkers.colliders[0].shape);
    size_t calls = walkers.memory.counter.calls;
    for (size_t i = 0; i < COUNT_OF(rays); i++) {
        rays[i] = ray_towards(V(0, 0, 0), walkers.colliders[20 * i].transform.position);
        rays[i].time = 2000 - (double)i / 8;
        assert_ok(rpb_history_cast(history, &rays[i], NULL, &hits[i]));
        assert_ok(rpb_history_sweep(history, &probe, &rays[i], NULL, &hits[i]));
    }
    assert_ok(rpb_history_cast_batch(history, rays, COUNT_OF(rays), NULL, hits));
    assert_ok(rpb_history_cast_any_batch(history, rays, COUNT_OF(rays), NULL, blocked));
    assert_int_equal(walkers.memory.counter.calls, calls);
    rpb_history_destroy(history);
    crowd_free(&walkers);
}

// Nudges `count` colliders, in a stride or else at random.
static void crowd_nudge(crowd *walkers, uint32_t count, bool is_scattered)
{
    for (uint32_t i = 0; i < count; i++) {
        uint32_t id = is_scattered ? rng_below(&walkers->random, walkers->count)
                                   : i * (walkers->count / count);
        rpb_transform *place = &walkers->colliders[id].transform;
        place->position.x += 0.05f;
        assert_ok(rpb_world_move(walkers->world, id, 0, place));
    }
}

static void history_costs_what_moved_whichever_colliders_those_are(void **state)
{
    (void)state;
    enum { MOVERS = 300 };
    crowd walkers;
    crowd_init(&walkers, 100 * MOVERS);
    rpb_history *history;
    assert_ok(rpb_history_create(NULL, &history));
    for (int tick = 0; tick < 140; tick++) {
        crowd_nudge(&walkers, MOVERS, true);
        assert_ok(rpb_history_record(history, walkers.world, tick));
    }
    rpb_history_info info = history_info(history);
    assert_int_equal(info.tick_count, 64);
    assert_in_range(info.memory, 1, 64 * MOVERS * 700);
    assert_clearing_frees_no_more_than_reported(history, &walkers.memory);
    rpb_history_destroy(history);
    crowd_free(&walkers);
}

// Some games send every transform each tick, and some send none.
static void history_of_a_world_that_has_stopped_costs_next_to_nothing(void **state)
{
    (void)state;
    enum { COUNT = 2000 };
    static rpb_move moves[COUNT];
    for (size_t resent = 0; resent <= COUNT; resent += COUNT) {
        crowd walkers;
        crowd_init(&walkers, COUNT);
        rpb_history *history;
        assert_ok(rpb_history_create(&(rpb_history_options){.max_ticks = 16}, &history));
        for (int tick = 0; tick < 120; tick++) {
            if (tick < 10) crowd_nudge(&walkers, 200, false);
            for (size_t i = 0; i < COUNT; i++)
                moves[i] = (rpb_move){i, 0, 0, walkers.colliders[i].transform};
            assert_ok(rpb_world_move_batch(walkers.world, moves, resent));
            assert_ok(rpb_history_record(history, walkers.world, tick));
        }
        assert_int_equal(history_info(history).tick_count, 16);
        assert_in_range(history_info(history).memory, 1, resent ? 5000 : 60000);
        rpb_history_destroy(history);
        crowd_free(&walkers);
    }
}

static void world_gives_memory_back_as_it_empties(void **state)
{
    (void)state;
    crowd walkers;
    crowd_init(&walkers, 40000);
    const size_t *bytes = &walkers.memory.counter.live_bytes;
    for (uint32_t left = walkers.count; left-- > 10;) {
        assert_ok(rpb_world_remove(walkers.world, (uint64_t)left * 7 % walkers.count, 0));
        assert_in_range(*bytes, 0, 300000 + 2000 * (size_t)left);
    }
    for (uint64_t i = 0; i < 10; i++) {
        rpb_vec3 centre = walkers.colliders[7 * i].transform.position;
        assert_int_equal(cast(walkers.world, vec3_along(centre, V(0, 1, 0), 2), V(0, -1, 0)).id,
                         7 * i);
    }
    crowd_free(&walkers);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(snapshot_and_small_edit_cost_about_the_same_in_any_world),
        cmocka_unit_test(history_of_a_large_world_is_small_if_it_starts_before_anything_moves),
        cmocka_unit_test(history_of_a_large_world_is_small_if_it_starts_after_things_move),
        cmocka_unit_test(history_keeps_within_its_memory_and_never_understates_it),
        cmocka_unit_test(shapes_that_were_given_up_count_towards_the_limit),
        cmocka_unit_test(steady_recording_does_not_grow_and_queries_never_allocate),
        cmocka_unit_test(history_costs_what_moved_whichever_colliders_those_are),
        cmocka_unit_test(history_of_a_world_that_has_stopped_costs_next_to_nothing),
        cmocka_unit_test(world_gives_memory_back_as_it_empties),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
