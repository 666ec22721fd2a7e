// Trees keep the heights that queries size their stacks by, and their boxes, layers and links stay
// true.
#include "support/support.h"

#include "core/base/memory.h"
#include "core/bvh/build.h"
#include "core/world/read.h"

static uint32_t planned_height(const rpb_plan *plan, uint32_t index)
{
    uint32_t tallest = 0;
    for (int lane = 0; lane < RPB_NODE_WIDTH; lane++) {
        uint32_t child = plan->nodes[index].children[lane];
        uint32_t height = rpb_plan_is_node(child) ? planned_height(plan, rpb_plan_index(child)) : 0;
        tallest = height > tallest ? height : tallest;
    }
    return tallest + 1;
}

static void plan_keeps_to_any_height_that_can_hold_it(void **state)
{
    (void)state;
    enum { COUNT = 512 };
    rpb_allocator allocator;
    assert_ok(rpb_allocator_choose(NULL, &allocator));
    for (uint32_t limit = 3; limit <= 8; limit++) {
        rpb_box items[COUNT];
        for (uint32_t i = 0; i < COUNT; i++) {
            float size = 1e-15f * powf(1.14f, (float)i);
            items[i] = rpb_item((rpb_box){rpb_f4_splat(size), rpb_f4_splat(2 * size)}, i);
        }
        rpb_plan plan;
        assert_ok(rpb_plan_tree(&(rpb_build_input){items, COUNT, 0, limit, &allocator}, &plan));
        assert_int_equal(plan.leaf_count, COUNT);
        assert_in_range(planned_height(&plan, 0), 3, limit);
        rpb_plan_release(&plan, &allocator);
    }
}

// Checks everything under a subtree, and returns how many colliders that is.
static uint32_t check_subtree(const rpb_store *store, rpb_subtree subtree, uint32_t slot)
{
    bool is_branch = rpb_ref_step(subtree.ref) == RPB_STEP_BRANCH;
    const rpb_record *record = rpb_store_read(store, subtree.ref);
    const rpb_branch *branch = rpb_store_read(store, subtree.ref);
    rpb_box box = is_branch ? rpb_node_bounds(&branch->node) : rpb_record_box(record);
    assert_int_equal(rpb_f4_at_most(subtree.box.min, box.min) & 7, 7);
    assert_int_equal(rpb_f4_at_most(box.max, subtree.box.max) & 7, 7);
    assert_int_equal(is_branch ? branch->slot : record->slot, slot);
    assert_int_equal(subtree.height, is_branch ? rpb_branch_height(branch) : 0);
    assert_int_equal(subtree.layers, is_branch ? rpb_branch_layers(branch) : record->layers);
    if (!is_branch) return 1;

    uint32_t count = 0;
    assert_int_equal(branch->stale, 0);
    for (uint32_t lanes = rpb_branch_lanes(branch); lanes; lanes &= lanes - 1) {
        uint32_t lane = rpb_lowest_bit(lanes);
        count +=
            check_subtree(store, rpb_branch_child(branch, lane), rpb_ref_with(subtree.ref, lane));
    }
    return count;
}

static void check_world(const rpb_world *world)
{
    for (int i = 0; i < RPB_TREE_COUNT; i++) {
        const rpb_tree *tree = &world->trees[i];
        if (tree->count == 0) continue;
        rpb_subtree root = rpb_branch_subtree(&world->store, tree->root);
        assert_in_range(root.height, 1, RPB_TREE_MAX_HEIGHT);
        assert_int_equal(check_subtree(&world->store, root, RPB_NO_REF), tree->count);
    }
}

// Sizes and places spread over twenty powers of ten, which is what makes trees tall.
static rpb_transform lopsided_place(rng *random)
{
    float size = exp2f(rng_float(random, -30, 36));
    return rpb_transform_from(rng_vec3(random, 0, 4 * size), (rpb_quat){0, 0, 0, 1},
                              (rpb_vec3){size, size, size});
}

static void world_trees_stay_sound_through_lopsided_edits(void **state)
{
    (void)state;
    enum { IDS = 3000 };
    rng random = {1};
    rpb_world *world;
    rpb_shape *ball;
    assert_ok(rpb_world_create(NULL, &world));
    assert_ok(rpb_shape_sphere(&(rpb_sphere_desc){.radius = 1}, &ball));
    const rpb_world *snapshot = NULL;
    uint32_t most_movers = 0;
    for (int step = 0; step < 40000; step++) {
        if (step % 1500 == 0) {
            rpb_snapshot_release(snapshot);
            assert_ok(rpb_world_snapshot(world, &snapshot));
        }
        if (world->trees[RPB_MOVING].count > most_movers)
            most_movers = world->trees[RPB_MOVING].count;
        rpb_collider_desc collider = rpb_collider(rng_below(&random, IDS), ball);
        collider.transform = lopsided_place(&random);
        collider.layers = rng_below(&random, 8) ? 1 : 1u << rng_below(&random, 32);
        (void)rpb_world_set_layers(world, rng_below(&random, IDS), 0, collider.layers ^ 1);
        if (rpb_world_add(world, &collider) == RPB_ERROR_DUPLICATE)
            assert_ok(rng_below(&random, 3)
                          ? rpb_world_move(world, collider.id, 0, &collider.transform)
                          : rpb_world_remove(world, collider.id, 0));
        if (step % 10000 == 9999) assert_ok(rpb_world_optimize(world));
        if (step < 50 || step % 200 == 0) check_world(world);
    }
    assert_true(world->trees[RPB_MAIN].count > 100 && most_movers > 100);
    rpb_snapshot_release(snapshot);
    rpb_shape_release(ball);
    rpb_world_destroy(world);
}

// Such colliders fit anywhere equally well, or best at the root. A tree that grew a level for every
// few of them would be rebuilt again and again.
static void tree_of_identical_or_nested_colliders_grows_as_the_logarithm(void **state)
{
    (void)state;
    enum { COUNT = 20000 };
    static const float growths[] = {1, 1.0001f, 1.001f, 0.999f};
    rpb_shape *ball;
    assert_ok(rpb_shape_sphere(&(rpb_sphere_desc){.radius = 1}, &ball));
    for (size_t kind = 0; kind < COUNT_OF(growths); kind++) {
        rpb_world *world;
        assert_ok(rpb_world_create(NULL, &world));
        float size = 1;
        for (uint64_t id = 0; id < COUNT; id++) {
            size *= growths[kind];
            rpb_collider_desc collider = rpb_collider(id, ball);
            collider.transform =
                (rpb_transform){{size, 0, 0}, {0, size, 0}, {0, 0, size}, {1, 0, 0}};
            assert_ok(rpb_world_add(world, &collider));
            rpb_subtree root = rpb_branch_subtree(&world->store, world->trees[RPB_MAIN].root);
            assert_true(root.height < RPB_TREE_MAX_HEIGHT);
        }
        check_world(world);
        rpb_world_destroy(world);
    }
    rpb_shape_release(ball);
}

enum { CROWD = 4000 };

typedef struct crowd {
    rpb_world *world;
    uint64_t ids[CROWD];
    rpb_vec3 positions[CROWD], steps[CROWD];
} crowd;

static crowd *crowd_create(void)
{
    static crowd made;
    rng random = {1};
    rpb_shape *ball;
    assert_ok(rpb_world_create(NULL, &made.world));
    assert_ok(rpb_shape_sphere(&(rpb_sphere_desc){.radius = 1}, &ball));
    for (uint64_t i = 0; i < CROWD; i++) {
        rpb_collider_desc collider = rpb_collider(made.ids[i] = i, ball);
        collider.transform.position = made.positions[i] = rng_vec3(&random, -40, 40);
        made.steps[i] = rng_vec3(&random, -0.1f, 0.1f);
        assert_ok(rpb_world_add(made.world, &collider));
    }
    rpb_shape_release(ball);
    return &made;
}

static void bounce(float *position, float *step)
{
    if (fabsf(*position += *step) > 40) *step = -*step;
}

static void crowd_walk(crowd *c, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        bounce(&c->positions[i].x, &c->steps[i].x);
        bounce(&c->positions[i].y, &c->steps[i].y);
        bounce(&c->positions[i].z, &c->steps[i].z);
    }
    assert_ok(rpb_world_move_arrays(
        c->world, &(rpb_move_arrays){count, .ids = {c->ids, 0}, .positions = {c->positions, 0}}));
}

// In proportion to how many branches a ray opens.
static double area_under(const rpb_store *store, rpb_ref ref)
{
    if (rpb_ref_step(ref) != RPB_STEP_BRANCH) return 0;
    const rpb_node *node = rpb_store_read(store, ref);
    double area = rpb_box_area(rpb_node_bounds(node));
    for (int lane = 0; lane < RPB_NODE_WIDTH; lane++)
        area += area_under(store, node->children[lane]);
    return area;
}

static void tree_stays_near_a_fresh_one_however_many_colliders_wander(void **state)
{
    (void)state;
    for (size_t count = CROWD / 100; count <= CROWD; count *= 10) {
        crowd *c = crowd_create();
        for (int tick = 0; tick < 800; tick++)
            crowd_walk(c, count);
        check_world(c->world);
        const rpb_tree *tree = &c->world->trees[RPB_MAIN];
        assert_int_equal(tree->count, CROWD);
        double worn = area_under(&c->world->store, tree->root);
        assert_ok(rpb_world_optimize(c->world));
        assert_true(worn < 1.4 * area_under(&c->world->store, tree->root));
        rpb_world_destroy(c->world);
    }
}

static void movers_have_a_tree_only_while_they_keep_moving_beside_a_history(void **state)
{
    (void)state;
    crowd *c = crowd_create();
    const uint32_t *movers = &c->world->trees[RPB_MOVING].count;
    rpb_history *history;
    assert_ok(rpb_history_create(NULL, &history));
    for (int tick = 0; tick < 80; tick++) {
        assert_ok(rpb_history_record(history, c->world, tick));
        crowd_walk(c, tick < 10 ? 500 : 100);
        check_world(c->world);
        if (tick == 0 || tick == 9) assert_int_equal(*movers, tick ? 500 : 0);
    }
    assert_int_equal(*movers, 100);
    rpb_history_destroy(history);
    for (int tick = 0; tick < 8; tick++)
        crowd_walk(c, 100);
    assert_int_equal(*movers, 0);
    check_world(c->world);
    rpb_world_destroy(c->world);
}

static void every_part_of_an_id_is_found_at_a_time_in_the_past(void **state)
{
    (void)state;
    rpb_world *world;
    rpb_history *history;
    rpb_shape *ball;
    assert_ok(rpb_world_create(NULL, &world));
    assert_ok(rpb_history_create(NULL, &history));
    assert_ok(rpb_shape_sphere(&(rpb_sphere_desc){.radius = 1}, &ball));

    // Part n is there from tick n - 4 to tick n, so at 2.5 there are 3 to 6.
    for (uint32_t tick = 0; tick < 8; tick++) {
        for (uint32_t part = tick ? tick + 4 : 0; part <= tick + 4; part++)
            assert_ok(rpb_world_add(world, &(rpb_collider_desc){1, 7, part, ball, rpb_identity()}));
        assert_ok(rpb_world_teleport(world, 7, tick + 1,
                                     &(rpb_transform){{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {5, 0, 0}}));
        assert_ok(rpb_history_record(history, world, tick));
        assert_ok(rpb_world_remove(world, 7, tick));
    }
    const rpb_world *then;
    assert_ok(rpb_history_snapshot(history, 2.5, &then));
    static const uint32_t ring[] = {0, 3, 4, 5, 6, 0};
    for (size_t i = 0; i + 1 < COUNT_OF(ring); i++)
        assert_int_equal(rpb_world_next_part(then, (rpb_key){7, ring[i]}), ring[i + 1]);
    assert_int_equal(rpb_world_next_part(then, (rpb_key){8, 0}), 0);
    rpb_snapshot_release(then);
    rpb_history_destroy(history);
    rpb_shape_release(ball);
    rpb_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(plan_keeps_to_any_height_that_can_hold_it),
        cmocka_unit_test(world_trees_stay_sound_through_lopsided_edits),
        cmocka_unit_test(tree_of_identical_or_nested_colliders_grows_as_the_logarithm),
        cmocka_unit_test(tree_stays_near_a_fresh_one_however_many_colliders_wander),
        cmocka_unit_test(movers_have_a_tree_only_while_they_keep_moving_beside_a_history),
        cmocka_unit_test(every_part_of_an_id_is_found_at_a_time_in_the_past),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
