// A merged level through edits, snapshots, histories and failed allocations.
#include "twin_level.h"

#include <stdlib.h>

enum { LAST_TICK = 24 };

typedef enum edit_kind {
    MOVE,
    STAY,
    TELEPORT,
    RELAYER,
    RESHAPE,
    REMOVE,
    ADD,
    OPTIMIZE,
    EDIT_KINDS
} edit_kind;

typedef struct edit {
    edit_kind kind;
    size_t index;
    rpb_collider_desc after; // With a reference to its shape.
} edit;

static edit random_edit(random_scene *scene)
{
    edit e = {.kind = (edit_kind)rng_below(&scene->random, EDIT_KINDS),
              .index = rng_below(&scene->random, (uint32_t)scene->count)};
    e.after = scene->members[e.index].collider;
    if (e.kind == MOVE) e.after.transform.position.y += scene->unit;
    if (e.kind == TELEPORT || e.kind == ADD) e.after.transform = scene_transform(scene);
    if (e.kind == RELAYER) e.after.layers = rng_below(&scene->random, 8);
    if (e.kind == ADD) e.after.id = scene->serial++;
    e.after.shape =
        e.kind == RESHAPE || e.kind == ADD ? make_part(scene) : rpb_shape_retain(e.after.shape);
    return e;
}

static rpb_status apply(const edit *e, rpb_world *world)
{
    const rpb_collider_desc *c = &e->after;
    switch (e->kind) {
    case TELEPORT:
        return rpb_world_teleport(world, c->id, c->part, &c->transform);
    case RELAYER:
        return rpb_world_set_layers(world, c->id, c->part, c->layers);
    case RESHAPE:
        return rpb_world_set_shape(world, c->id, c->part, c->shape);
    case REMOVE:
        return rpb_world_remove(world, c->id, c->part);
    case ADD:
        return rpb_world_add(world, c);
    case OPTIMIZE:
        return rpb_world_optimize(world);
    default:
        return rpb_world_move(world, c->id, c->part, &c->transform);
    }
}

// Edits the world, with this many allocations allowed or else all; and if that works, the others.
static rpb_status edit_level(level *l, const edit *e, size_t allowed)
{
    l->memory.fail_from = allowed == SIZE_MAX ? 0 : l->memory.calls + 1 + allowed;
    rpb_status status = apply(e, l->world);
    l->memory.fail_from = 0;
    if (status != RPB_OK) assert_status(status, RPB_ERROR_OUT_OF_MEMORY);
    if (status == RPB_OK && e->kind != OPTIMIZE) {
        assert_ok(apply(e, l->twin));
        if (e->kind != ADD) scene_remove(l->scene, e->index);
        if (e->kind != REMOVE) scene_add(l->scene, e->after);
    }
    rpb_shape_release(e->after.shape);
    return status;
}

static void each_edit_is_seen_at_once_and_by_no_earlier_snapshot(void **state)
{
    (void)state;
    for (uint64_t seed = 3000; seed < 3008; seed++) {
        level *l = level_create((scene_plan){.seed = seed}, (layout)(seed % LAYOUTS), RPB_ISA_BEST);
        assert_ok(load(l));
        const rpb_world *snapshot = NULL, *twin_snapshot = NULL;
        for (int step = 0; step < 40; step++) {
            if (step % 10 == 4) {
                rpb_snapshot_release(snapshot);
                rpb_snapshot_release(twin_snapshot);
                assert_ok(rpb_world_snapshot(l->world, &snapshot));
                assert_ok(rpb_world_snapshot(l->twin, &twin_snapshot));
            }
            edit e = random_edit(l->scene);
            assert_ok(edit_level(l, &e, SIZE_MAX));
            assert_matches_brute_force(l);
            assert_same_answers(l, step % 2 && snapshot ? snapshot : l->world,
                                step % 2 && snapshot ? twin_snapshot : l->twin);
        }
        rpb_world_destroy(l->world);
        l->world = NULL;
        assert_same_answers(l, snapshot, twin_snapshot);
        rpb_snapshot_release(snapshot);
        rpb_snapshot_release(twin_snapshot);
        level_destroy(l);
    }
}

static void assert_same_pasts(const level *l, rpb_history *const histories[2], double time)
{
    rpb_ray *rays = level_rays(l->scene);
    for (size_t i = 0; i < RAY_COUNT; i++)
        rays[i].time = 0.5 * rng_below(&l->scene->random, 2 * LAST_TICK + 1);
    rpb_hit hits[2][RAY_COUNT];
    bool blocked[2][RAY_COUNT];
    const rpb_world *then[2];
    for (int i = 0; i < 2; i++) {
        assert_ok(rpb_history_cast_batch(histories[i], rays, RAY_COUNT, NULL, hits[i]));
        assert_ok(rpb_history_cast_any_batch(histories[i], rays, RAY_COUNT, NULL, blocked[i]));
        assert_ok(rpb_history_snapshot(histories[i], time, &then[i]));
    }
    for (size_t i = 0; i < RAY_COUNT; i++)
        assert_same_hit(&rays[i], hits[0][i], hits[1][i]);
    assert_memory_equal(blocked[0], blocked[1], sizeof blocked[0]);
    assert_same_answers(l, then[0], then[1]);
    rpb_snapshot_release(then[0]);
    rpb_snapshot_release(then[1]);
    free(rays);
}

// The level is loaded between the first two ticks, and is often merged afresh just after a move.
static void history_of_a_merged_level_is_that_of_its_parts(void **state)
{
    (void)state;
    for (uint64_t seed = 4000; seed < 4008; seed++) {
        level *l = level_create((scene_plan){.seed = seed}, (layout)(seed % LAYOUTS), RPB_ISA_BEST);
        rpb_world_destroy(l->twin);
        l->twin = make_world();
        rpb_history *histories[2];
        assert_ok(rpb_history_create(NULL, &histories[0]));
        assert_ok(rpb_history_create(NULL, &histories[1]));
        for (int tick = 0; tick <= LAST_TICK; tick++) {
            if (tick == 1) assert_ok(load(l));
            for (size_t i = 0; tick == 1 && i < PART_COUNT; i++)
                assert_ok(rpb_world_add(l->twin, &l->scene->members[i].collider));
            for (int i = 0; tick > 1 && i < 3; i++) {
                edit e = random_edit(l->scene);
                assert_ok(edit_level(l, &e, SIZE_MAX));
            }
            assert_ok(rpb_history_record(histories[0], l->world, tick));
            assert_ok(rpb_history_record(histories[1], l->twin, tick));
        }
        for (int half_ticks = 0; half_ticks <= 2 * LAST_TICK; half_ticks++)
            assert_same_pasts(l, histories, 0.5 * half_ticks);
        for (int round = 0; round < 20; round++) // Here every member is just arriving.
            assert_same_pasts(l, histories, 1);
        rpb_history_destroy(histories[0]);
        rpb_history_destroy(histories[1]);
        level_destroy(l);
    }
}

static void level_is_loaded_whole_or_not_at_all_whichever_allocation_fails(void **state)
{
    (void)state;
    size_t unmerged_count = 0;
    for (size_t allowed = 0;; allowed++) {
        level *l = level_create((scene_plan){.seed = 5000}, OWN_TRANSFORMS, RPB_ISA_BEST);
        l->memory.fail_from = l->memory.calls + 1 + allowed;
        rpb_status status = load(l);
        bool had_enough = l->memory.calls < l->memory.fail_from;
        if (status == RPB_OK) {
            assert_same_answers(l, l->world, l->twin);
            unmerged_count += !is_merged(l);
        } else {
            assert_status(status, RPB_ERROR_OUT_OF_MEMORY);
            assert_int_equal(rpb_world_list(l->world, NULL, 0), 0);
        }
        assert_true(is_merged(l) || !had_enough);
        level_destroy(l);
        if (had_enough) break;
    }
    assert_true(unmerged_count > 5);
}

// With no snapshot, only adding and optimising may fail.
static void edits_that_are_short_of_memory_leave_the_answers_right(void **state)
{
    (void)state;
    size_t failures = 0;
    for (uint64_t seed = 6000; seed < 6008; seed++) {
        level *l =
            level_create((scene_plan){.seed = seed}, (layout)(seed / 2 % LAYOUTS), RPB_ISA_BEST);
        assert_ok(load(l));
        for (int step = 0; step < 50; step++) {
            if (step % 5 == 0) assert_ok(rpb_world_optimize(l->world));
            const rpb_world *snapshot = NULL;
            if (seed % 2) assert_ok(rpb_world_snapshot(l->world, &snapshot));
            edit e = random_edit(l->scene);
            size_t allowed = rng_below(&l->scene->random,
                                       e.kind == OPTIMIZE ? 30 : 1 + 7 * (uint32_t)(seed % 2));
            rpb_status status = edit_level(l, &e, allowed);
            assert_true(status == RPB_OK || snapshot || e.kind >= ADD);
            failures += status != RPB_OK;
            assert_same_answers(l, l->world, l->twin);
            rpb_snapshot_release(snapshot);
        }
        level_destroy(l);
    }
    assert_true(failures > 30);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_edit_is_seen_at_once_and_by_no_earlier_snapshot),
        cmocka_unit_test(history_of_a_merged_level_is_that_of_its_parts),
        cmocka_unit_test(level_is_loaded_whole_or_not_at_all_whichever_allocation_fails),
        cmocka_unit_test(edits_that_are_short_of_memory_leave_the_answers_right),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
