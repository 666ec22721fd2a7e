// Which meshes a world merges and when, since no answer shows it.
#include "support/fixtures.h"

#include "core/world/world.h"

#include <stdlib.h>

enum { PARTS = 20, CELLS = 4 };

static rpb_shape *make_ball(uint32_t cells)
{
    size_t count = (size_t)12 * cells * cells;
    rpb_vec3 *corners = allocate(3 * count, sizeof *corners);
    write_ball(cells, corners);
    rpb_shape *ball = make_mesh(corners, count);
    free(corners);
    return ball;
}

// Adds a batch of balls, each a shape of its own, from id `first` on and `gap` apart along X.
static void add_balls(rpb_world *world, uint64_t first, size_t count, uint32_t cells,
                      rpb_transform place, float gap)
{
    rpb_collider_desc *colliders = allocate(count, sizeof *colliders);
    for (size_t i = 0; i < count; i++) {
        colliders[i] = rpb_collider(first + i, make_ball(cells));
        colliders[i].transform = place;
        place.position.x += gap;
    }
    assert_ok(rpb_world_add_batch(world, colliders, count));
    for (size_t i = 0; i < count; i++)
        rpb_shape_release(colliders[i].shape);
    free(colliders);
}

static void add_instances(rpb_world *world, uint64_t first, size_t count, rpb_shape *shape)
{
    rng random = {1};
    rpb_collider_desc *colliders = allocate(count, sizeof *colliders);
    for (size_t i = 0; i < count; i++) {
        colliders[i] = rpb_collider(first + i, shape);
        colliders[i].transform.position = rng_vec3(&random, -50, 50);
    }
    assert_ok(rpb_world_add_batch(world, colliders, count));
    rpb_shape_release(shape);
    free(colliders);
}

static uint32_t member_count(const rpb_world *world)
{
    return world->merge.tree ? world->trees[RPB_MERGED].count : 0;
}

static int load_level(void **state)
{
    *state = make_world();
    add_balls(*state, 0, PARTS, CELLS, rpb_identity(), 0);
    return member_count(*state) == PARTS ? 0 : -1;
}

static int destroy_world(void **state)
{
    rpb_world_destroy(*state);
    return 0;
}

#define level_test(name) cmocka_unit_test_setup_teardown(name, load_level, destroy_world)

static void edited_part_leaves_and_the_rest_keep_their_tree(void **state)
{
    rpb_world *world = *state;
    const rpb_merged_tree *tree = world->merge.tree;
    rpb_transform open = rpb_translation(0, 1, 0), shut = rpb_identity();
    rpb_shape *other = make_ball(1);
    assert_ok(rpb_world_move(world, 0, 0, &open));
    assert_ok(rpb_world_remove(world, 1, 0));
    assert_ok(rpb_world_set_shape(world, 2, 0, other));
    assert_ok(rpb_world_set_layers(world, 3, 0, 2));
    assert_ok(rpb_world_move(world, 4, 0, &shut));
    rpb_shape_release(other);
    assert_ptr_equal(rpb_merged_tree_for(&world->merge, 1), tree);
    assert_int_equal(member_count(world), PARTS - 3);

    assert_ok(rpb_world_optimize(world));
    assert_int_equal(member_count(world), PARTS - 1);
}

static void unchanged_level_is_not_merged_again(void **state)
{
    rpb_world *world = *state;
    const rpb_world *snapshot;
    assert_ok(rpb_world_snapshot(world, &snapshot));
    assert_ok(rpb_world_optimize(world));
    assert_ptr_equal(world->merge.tree, snapshot->merge.tree);
    rpb_snapshot_release(snapshot);
}

static void history_shares_the_tree_and_keeps_none_that_is_given_up(void **state)
{
    rpb_world *world = *state;
    rpb_history *history;
    rpb_history_info before = {0};
    assert_ok(rpb_history_create(NULL, &history));
    assert_ok(rpb_history_record(history, world, 0));
    assert_ok(rpb_world_set_layers(world, 0, 0, 3));
    assert_ok(rpb_history_record(history, world, 1));
    const rpb_world *between;
    assert_ok(rpb_history_snapshot(history, 0.5, &between));
    assert_ptr_equal(between->merge.tree, world->merge.tree);
    assert_ok(rpb_history_get_info(history, &before));

    assert_ok(rpb_world_remove(world, 1, 0));
    assert_ok(rpb_world_optimize(world));
    assert_ok(rpb_history_record(history, world, 2));
    assert_true(before.memory < between->merge.tree->placed.shape->memory);
    assert_ptr_not_equal(between->merge.tree, world->merge.tree);
    assert_true(rpb_references_sole(&between->merge.tree->references));
    rpb_snapshot_release(between);
    rpb_history_destroy(history);
}

static void mask_that_sees_little_of_the_level_goes_by_its_colliders(void **state)
{
    rpb_world *world = *state;
    for (uint32_t i = 0; i < PARTS; i++)
        assert_ok(rpb_world_set_layers(world, i, 0, 1u << i));
    assert_non_null(rpb_merged_tree_for(&world->merge, RPB_ALL_LAYERS));
    assert_non_null(rpb_merged_tree_for(&world->merge, 0xFF));
    assert_null(rpb_merged_tree_for(&world->merge, 1));
    assert_null(rpb_merged_tree_for(&world->merge, 1u << PARTS));
}

static void tree_is_let_go_once_little_of_it_is_left(void **state)
{
    rpb_world *world = *state;
    for (uint32_t i = 0; i < PARTS - 1; i++) {
        if (i <= PARTS / 2) assert_int_equal(member_count(world), PARTS - i);
        assert_ok(rpb_world_remove(world, i, 0));
    }
    assert_null(world->merge.tree);
}

static void small_batch_costs_no_merge_until_many_have_come_in_a_row(void **state)
{
    rpb_world *world = *state;
    for (uint64_t id = 100; id < 120; id += 2) {
        add_balls(world, id, 2, CELLS, rpb_identity(), 1);
        assert_int_equal(member_count(world), PARTS);
        assert_ok(rpb_world_remove_batch(world, (const rpb_key[]){{id, 0}, {id + 1, 0}}, 2));
    }
    for (uint64_t id = 100; id < 106; id += 2)
        add_balls(world, id, 2, CELLS, rpb_identity(), 1);
    assert_int_equal(member_count(world), PARTS + 6);
}

static void forest_stays_apart_and_a_few_instances_are_merged(void **state)
{
    rpb_world *world = *state;
    add_instances(world, 1000, 100000, make_square());
    add_instances(world, 200000, 1000, make_ball(10));
    add_instances(world, 300000, 50, make_ball(CELLS));
    assert_ok(rpb_world_optimize(world));
    assert_int_equal(member_count(world), PARTS + 50);
}

static void parts_that_nothing_sees_or_that_are_far_off_stay_apart(void **state)
{
    rpb_world *world = *state;
    assert_ok(rpb_world_set_layers(world, 0, 0, 0));
    add_balls(world, 100, 2, CELLS, rpb_translation(1e6f, 0, 0), 1);
    assert_ok(rpb_world_optimize(world));
    assert_int_equal(member_count(world), PARTS - 1);
    assert_false(world->merge.tree->is_rounded);
}

static void level_is_merged_where_its_transform_leaves_it_unrounded(void **state)
{
    (void)state;
    rpb_world *world = make_world();
    add_balls(world, 0, PARTS, CELLS, placed(V(5e6f, 0, 4e5f), 1, V(3, 3, -3)), 0);
    assert_int_equal(member_count(world), PARTS);
    assert_false(world->merge.tree->is_rounded);
    rpb_world_destroy(world);
}

static void huge_scenes_are_merged_only_where_their_parts_overlap(void **state)
{
    (void)state;
    enum { HUGE_CELLS = 150 }; // Four such balls have over a million triangles.
    for (uint32_t overlap = 0; overlap < 2; overlap++) {
        rpb_world *world = make_world();
        add_balls(world, 0, 4, HUGE_CELLS, rpb_identity(), overlap ? 0.1f : 2);
        assert_int_equal(member_count(world), 4 * overlap);
        rpb_world_destroy(world);
    }
}

static void meshes_with_no_area_make_no_tree(void **state)
{
    (void)state;
    rpb_world *world = world_of(make_box(1, 1, 1), rpb_translation(0, 0, 5));
    add_instances(world, 10, 2, make_mesh((const rpb_vec3[]){{0, 0, 0}, {1, 0, 0}, {2, 0, 0}}, 1));
    assert_null(world->merge.tree);
    assert_true(cast(world, V(0, 0, 0), V(0, 0, 1)).distance == 4.5f);
    rpb_world_destroy(world);
}

static void add_solids(rpb_world *world, uint64_t first, size_t count)
{
    add_instances(world, first, count, make_sphere(1));
}

static void props_among_other_colliders_stay_apart(void **state)
{
    (void)state;
    for (size_t solids = 0; solids <= 300; solids += 300) {
        rpb_world *world = make_world();
        add_solids(world, 1000, solids);
        add_instances(world, 0, 100, make_ball(CELLS));
        assert_ok(rpb_world_optimize(world));
        assert_int_equal(member_count(world), solids ? 0 : 100);
        rpb_world_destroy(world);
    }
}

static void level_stays_merged_as_its_world_shrinks(void **state)
{
    rpb_world *world = *state;
    add_solids(world, 1000, 5000);
    assert_ok(rpb_world_remove(world, 0, 0));
    const rpb_shape *mesh = world->merge.tree->placed.shape;
    const rpb_world *before;
    assert_ok(rpb_world_snapshot(world, &before));
    for (uint64_t id = 1000; id < 6000; id++)
        assert_ok(rpb_world_remove(world, id, 0));
    assert_true(world->store.block_count < before->store.block_count / 4);
    assert_ptr_equal(world->merge.tree->placed.shape, mesh);

    // The parts coincide, so the first that is left is the one that is hit.
    for (uint64_t id = 1; id < PARTS / 2; id++) {
        assert_int_equal(cast(world, V(0, 0, 0), V(0.1f, 0.2f, 1)).id, id);
        assert_ok(rpb_world_remove(world, id, 0));
    }
    assert_int_equal(cast(before, V(0, 0, 0), V(0.1f, 0.2f, 1)).id, 1);
    rpb_snapshot_release(before);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        level_test(edited_part_leaves_and_the_rest_keep_their_tree),
        level_test(unchanged_level_is_not_merged_again),
        level_test(history_shares_the_tree_and_keeps_none_that_is_given_up),
        level_test(mask_that_sees_little_of_the_level_goes_by_its_colliders),
        level_test(tree_is_let_go_once_little_of_it_is_left),
        level_test(small_batch_costs_no_merge_until_many_have_come_in_a_row),
        level_test(forest_stays_apart_and_a_few_instances_are_merged),
        level_test(parts_that_nothing_sees_or_that_are_far_off_stay_apart),
        cmocka_unit_test(level_is_merged_where_its_transform_leaves_it_unrounded),
        cmocka_unit_test(huge_scenes_are_merged_only_where_their_parts_overlap),
        cmocka_unit_test(meshes_with_no_area_make_no_tree),
        cmocka_unit_test(props_among_other_colliders_stay_apart),
        level_test(level_stays_merged_as_its_world_shrinks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
