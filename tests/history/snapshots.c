// A snapshot keeps its answers whatever becomes of its world, and gives back all that it held.
#include "history/meter.h"
#include "history/replay.h"

enum { RAY_COUNT = 48 };

typedef struct kept {
    const rpb_world *snapshot;
    questions asked;
    answers expected;
    uint64_t fingerprint;
} kept;

static kept keep(replay *play)
{
    kept taken = {.asked = questions_about(play->scene, RAY_COUNT)};
    taken.expected = replay_answers_now(play, &taken.asked);
    assert_answers(play->world, &taken.asked, taken.expected);
    taken.fingerprint = world_fingerprint(play->world, taken.asked.rays, RAY_COUNT);
    assert_ok(rpb_world_snapshot(play->world, &taken.snapshot));
    assert_int_equal(rpb_world_isa(taken.snapshot), rpb_world_isa(play->world));
    return taken;
}

static void check_and_release(kept *taken)
{
    assert_answers(taken->snapshot, &taken->asked, taken->expected);
    assert_int_equal(world_fingerprint(taken->snapshot, taken->asked.rays, RAY_COUNT),
                     taken->fingerprint);
    rpb_snapshot_release(taken->snapshot);
    questions_free(&taken->asked);
}

static void snapshot_is_unchanged_by_every_kind_of_edit(void **state)
{
    (void)state;
    static const size_t counts[] = {1, 9, 700};
    for (rpb_isa isa = RPB_ISA_BEST; next_isa(&isa);) {
        replay *play = replay_create((replay_plan){.seed = isa, .count = 900, .world.isa = isa});
        kept first = keep(play);
        for (size_t i = 0; i < COUNT_OF(counts); i++) {
            for (edit_kind kind = EDIT_ADD; kind < EDIT_KINDS; kind++) {
                kept before = keep(play);
                for (int repeat = counts[i] == 1 ? 20 : 1; repeat > 0; repeat--)
                    replay_edit(play, kind, counts[i]);
                check_and_release(&before);
            }
        }
        check_and_release(&first);
        replay_destroy(play);
    }
}

static void snapshot_is_unchanged_as_its_world_fills_and_empties(void **state)
{
    (void)state;
    replay *play = replay_create((replay_plan){.seed = 10});
    kept taken[40];
    for (size_t i = 0; i < COUNT_OF(taken); i++) {
        taken[i] = keep(play);
        if (i % 20 < 8) replay_edit(play, EDIT_ADD, (size_t)1 << i % 20);
        if (i % 20 >= 8) replay_edit(play, EDIT_REMOVE, play->scene->count + 1);
    }
    assert_int_equal(rpb_world_list(play->world, NULL, 0), 0);
    for (size_t i = 0; i < COUNT_OF(taken); i++)
        check_and_release(&taken[i]);
    replay_destroy(play);
}

static void snapshot_keeps_every_part_of_an_id_that_is_removed(void **state)
{
    (void)state;
    replay *play = replay_create((replay_plan){.seed = 11, .count = 1});
    kept taken[5];
    for (size_t i = 0; i < 4; i++) {
        replay_edit(play, i < 3 ? EDIT_ADD_PARTS : EDIT_REMOVE, 300);
        taken[i] = keep(play);
    }
    replay_edit(play, EDIT_REMOVE_ID, 1);
    assert_int_equal(play->scene->count, 0);
    taken[4] = keep(play);
    for (size_t i = 0; i < COUNT_OF(taken); i++)
        check_and_release(&taken[i]);
    replay_destroy(play);
}

static void snapshots_are_released_in_any_order_and_outlive_their_world(void **state)
{
    (void)state;
    for (uint64_t seed = 20; seed < 24; seed++) {
        meter memory;
        meter_init(&memory);
        replay *play = replay_create(
            (replay_plan){.seed = seed, .count = 500, .world.allocator = &memory.allocator});
        kept taken[12];
        size_t count = 0;
        for (size_t step = 0; play->world || count > 0; step++) {
            rng *random = &play->scene->random;
            if (play->world && count < COUNT_OF(taken) && rng_below(random, 5) < 3) {
                taken[count++] = keep(play);
            } else if (count > 0) {
                size_t chosen = rng_below(random, (uint32_t)count);
                check_and_release(&taken[chosen]);
                taken[chosen] = taken[--count];
            }
            if (play->world) replay_stir(play);
            if (step < 60 || count < 3) continue;
            rpb_world_destroy(play->world);
            play->world = NULL;
        }
        assert_int_equal(memory.counter.live_bytes, 0);
        replay_destroy(play);
    }
}

static void snapshot_lasts_until_its_last_reference_goes(void **state)
{
    (void)state;
    rpb_world *world = world_of(make_sphere(1), rpb_identity());
    const rpb_world *snapshot;
    assert_ok(rpb_world_snapshot(world, &snapshot));
    rpb_world_destroy(world);
    assert_ptr_equal(rpb_snapshot_retain(snapshot), snapshot);
    rpb_snapshot_release(snapshot);
    assert_near(cast(snapshot, V(0, 0, 5), V(0, 0, -1)).distance, 4, 0);
    rpb_snapshot_release(snapshot);
}

static rpb_shape *counted_shape(test_allocator *counter, bool mesh)
{
    static const rpb_vec3 corners[] = {{-1, -1, 1}, {1, -1, 1}, {0, 1, 1}};
    test_allocator_init(counter);
    rpb_mesh_desc sheet = {
        .allocator = &counter->allocator, .vertices = corners, .vertex_count = 3};
    rpb_shape *shape;
    assert_ok(mesh ? rpb_shape_mesh(&sheet, &shape)
                   : rpb_shape_sphere(&(rpb_sphere_desc){&counter->allocator, 1}, &shape));
    return shape;
}

// The world gives the shape up by removal, for another shape, or by being destroyed.
static void assert_shape_goes_with_its_snapshots(bool mesh, int way, size_t first_to_go)
{
    test_allocator counter;
    rpb_world *world = world_of(counted_shape(&counter, mesh), rpb_identity());
    rpb_shape *other = mesh ? make_sphere(3) : make_square();
    const rpb_world *snapshots[2];
    assert_ok(rpb_world_snapshot(world, &snapshots[0]));
    assert_ok(rpb_world_set_layers(world, 1, 0, 2));
    assert_ok(rpb_world_snapshot(world, &snapshots[1]));
    if (way == 0) assert_ok(rpb_world_remove(world, 1, 0));
    if (way == 1) assert_ok(rpb_world_set_shape(world, 1, 0, other));
    if (way == 2) rpb_world_destroy(world);

    for (size_t i = 0; i < 2; i++) {
        const rpb_world *snapshot = snapshots[i ^ first_to_go];
        assert_true(counter.live_bytes > 0);
        assert_near(cast(snapshot, V(0, 0, 5), V(0, 0, -1)).distance, 4, 0);
        rpb_snapshot_release(snapshot);
    }
    assert_int_equal(counter.live_bytes, 0);
    if (way != 2) rpb_world_destroy(world);
    rpb_shape_release(other);
}

static void shape_is_freed_when_its_last_holder_goes(void **state)
{
    (void)state;
    for (int i = 0; i < 12; i++)
        assert_shape_goes_with_its_snapshots(i % 2, i / 4, (size_t)i / 2 % 2);
}

static void snapshot_does_not_hold_shapes_that_came_after_it(void **state)
{
    (void)state;
    for (int mesh = 0; mesh < 2; mesh++) {
        test_allocator counter;
        rpb_world *world = world_of(make_sphere(1), rpb_identity());
        const rpb_world *earlier, *later;
        assert_ok(rpb_world_snapshot(world, &earlier));
        give_shape(world, 2, 0, counted_shape(&counter, mesh), rpb_identity());
        assert_ok(rpb_world_snapshot(world, &later));
        assert_ok(rpb_world_remove(world, 2, 0));
        rpb_snapshot_release(later);
        assert_int_equal(counter.live_bytes, 0);
        rpb_snapshot_release(earlier);
        rpb_world_destroy(world);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(snapshot_is_unchanged_by_every_kind_of_edit),
        cmocka_unit_test(snapshot_is_unchanged_as_its_world_fills_and_empties),
        cmocka_unit_test(snapshot_keeps_every_part_of_an_id_that_is_removed),
        cmocka_unit_test(snapshots_are_released_in_any_order_and_outlive_their_world),
        cmocka_unit_test(snapshot_lasts_until_its_last_reference_goes),
        cmocka_unit_test(shape_is_freed_when_its_last_holder_goes),
        cmocka_unit_test(snapshot_does_not_hold_shapes_that_came_after_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
