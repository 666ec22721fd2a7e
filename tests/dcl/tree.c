// The entity tree: any order of arrival, missing parents, cycles, deletions and great depth.
#include "client.h"

#include <stdlib.h>

static void parent_may_arrive_after_its_child(void **state)
{
    client *c = *state;
    PLACE(c, 513, .at = {0, 0, 4}, .parent = 512);
    put(c, 513, MESH_COLLIDER, EMPTY);
    assert_hits(cast_forward(c, 0, 0, 1), 513);
    place(c, 512, 5, 0, 0);
    assert_no_hits(cast_forward(c, 0, 0, 1));
    assert_hits(cast_forward(c, 5, 0, 1), 513);
    drop(c, 512, TRANSFORM);
    assert_hits(cast_forward(c, 0, 0, 1), 513);
}

static void children_of_a_deleted_parent_fall_to_the_root(void **state)
{
    client *c = *state;
    place(c, 512, 5, 0, 0);
    PLACE(c, 513, .at = {0, 1, 0}, .parent = 512);
    assert_vec3_near(position_of(c, 513), 5, 1, 0, 0);
    delete_entity(c, 512);
    place(c, 0x10200, 7, 0, 0);
    assert_vec3_near(position_of(c, 513), 0, 1, 0, 0);
}

static void cycle_hangs_its_offender_on_the_root_until_it_ends(void **state)
{
    client *c = *state;
    PLACE(c, 512, .at = {1, 0, 0}, .parent = 513);
    PLACE(c, 513, .at = {0, 1, 0}, .parent = 512);
    assert_vec3_near(position_of(c, 513), 0, 1, 0, 0);
    assert_vec3_near(position_of(c, 512), 1, 1, 0, 0);
    place(c, 512, 1, 0, 0);
    assert_vec3_near(position_of(c, 513), 1, 1, 0, 0);
    PLACE(c, 512, .at = {2, 0, 0}, .parent = 512);
    assert_vec3_near(position_of(c, 513), 2, 1, 0, 0);
}

static void zero_quaternion_is_no_rotation_and_others_are_normalised(void **state)
{
    client *c = *state;
    PLACE(c, 512, .scale = {1, 1, 1}, .is_literal = true);
    PLACE(c, 513, .at = {0, 0, 1}, .parent = 512);
    assert_vec3_near(position_of(c, 513), 0, 0, 1, 0);
    PLACE(c, 512, .rotation = {0, 3, 0, 3});
    assert_vec3_near(position_of(c, 513), 1, 0, 0, 1e-7);
}

enum { NUMBERS = 8, NODES = 3 * NUMBERS, NO_PARENT = NODES };

typedef struct node {
    placement place;
    uint32_t parent, parent_changed_at;
    bool has_transform, is_deleted;
} node;

static uint32_t id_of(uint32_t index)
{
    return index == NO_PARENT ? ROOT : (index / NUMBERS) << 16 | (512 + index % NUMBERS);
}

static bool closed_a_cycle(const node *nodes, uint32_t index)
{
    uint32_t at = nodes[index].parent;
    for (int step = 0; step < NODES && at != NO_PARENT; step++, at = nodes[at].parent) {
        if (at == index) return true;
        if (nodes[at].parent_changed_at > nodes[index].parent_changed_at) return false;
    }
    return false;
}

static rpb_transform world_of(const node *nodes, uint32_t index)
{
    if (index == NO_PARENT || !nodes[index].has_transform) return rpb_identity();
    const placement *p = &nodes[index].place;
    rpb_transform own = rpb_transform_from(p->at, p->rotation, p->scale);
    if (closed_a_cycle(nodes, index)) return own;
    rpb_transform above = world_of(nodes, nodes[index].parent);
    return rpb_transform_multiply(&above, &own);
}

static void edit_at_random(client *c, node *nodes, rng *random, uint32_t now)
{
    uint32_t index = rng_below(random, NODES), kind = rng_below(random, 40);
    node *n = &nodes[index];
    if (kind == 0) {
        delete_entity(c, id_of(index));
        for (uint32_t i = index % NUMBERS; i <= index; i += NUMBERS)
            nodes[i] = (node){.parent = NO_PARENT, .is_deleted = true};
    } else if (kind < 4) {
        drop(c, id_of(index), TRANSFORM);
        *n = (node){.parent = NO_PARENT, .is_deleted = n->is_deleted};
    } else {
        uint32_t parent = kind < 12 ? n->parent : rng_below(random, NODES + 1);
        placement place = {.parent = id_of(parent)};
        place.at = rng_vec3(random, -2, 2);
        place.rotation = rng_rotation(random);
        place.scale = rng_vec3(random, 0.8f, 1.2f);
        put(c, id_of(index), TRANSFORM, transform_of(place));
        if (n->is_deleted) return;
        *n = (node){place, parent, parent == n->parent ? n->parent_changed_at : now, true, false};
    }
}

static void check_node(client *c, const node *nodes, uint32_t index)
{
    rpb_transform world = world_of(nodes, index);
    rpb_vec3 p = rpb_transform_point(&world, (rpb_vec3){1, 2, 3});
    assert_vec3_near(result_of(c, id_of(index)).origin, p.x, p.y, p.z, 1e-4);

    rpb_vec3 above = {world.position.x, world.position.y + 50, world.position.z};
    rpb_ray ray = rpb_ray_from(above, (rpb_vec3){0, -1, 0});
    ray.mask = 256u << index;
    rpb_dcl_finding findings[NODES];
    size_t total, hits = 0;
    assert_ok(rpb_dcl_scene_explain(c->scene, &ray, findings, NODES, &total));
    for (size_t i = 0; i < total; i++)
        hits += findings[i].verdict == RPB_DCL_HIT && findings[i].entity == id_of(index);
    assert_int_equal(hits, 1);
}

static void random_edits_agree_with_a_plain_recomputation(void **state)
{
    client *c = *state;
    for (uint64_t seed = 1; seed <= 40; seed++) {
        rng random = {seed};
        restart(c, (rpb_dcl_scene_options){.quota = seed % 2 ? 0 : 7});
        node nodes[NODES];
        for (uint32_t i = 0; i < NODES; i++) {
            nodes[i] = (node){.parent = NO_PARENT};
            put(c, id_of(i), MESH_COLLIDER, number(1, 256u << i));
            put(c, id_of(i), RAYCAST, JOIN(vector(ORIGIN_OFFSET, 1, 2, 3), CONTINUOUS));
        }
        for (uint32_t now = 1; now < 300; now++) {
            edit_at_random(c, nodes, &random, now);
            if (rng_below(&random, 5)) continue;
            tick(c);
            for (uint32_t i = 0; i < NODES; i++)
                if (!nodes[i].is_deleted) check_node(c, nodes, i);
        }
    }
}

enum { DEPTH = 100000 };

static uint32_t link_id(uint32_t depth)
{
    return (depth / 50000) << 16 | (512 + depth % 50000);
}

static void check_chain(client *c, bool is_reversed, bool is_shuffled)
{
    uint32_t *order = malloc(DEPTH * sizeof *order), tip = link_id(DEPTH - 1);
    assert_non_null(order);
    rng random = {7};
    for (uint32_t i = 0; i < DEPTH; i++) {
        uint32_t other = is_shuffled ? rng_below(&random, i + 1) : i;
        if (other != i) order[i] = order[other];
        order[other] = is_reversed ? DEPTH - 1 - i : i;
    }
    for (uint32_t i = 0; i < DEPTH; i++) {
        placement place = {.at = {1, 0, 0}, .parent = order[i] ? link_id(order[i] - 1) : ROOT};
        write_put(&c->batch, link_id(order[i]), TRANSFORM, 0, transform_of(place));
    }
    free(order);
    assert_vec3_near(position_of(c, tip), DEPTH, 0, 0, 0);

    PLACE(c, link_id(0), .at = {1, 5, 0}, .parent = tip);
    assert_vec3_near(position_of(c, tip), DEPTH, 5, 0, 0);
    delete_entity(c, link_id(9));
    assert_vec3_near(position_of(c, link_id(0)), DEPTH - 9, 5, 0, 0);
    assert_int_equal(c->warnings, 0);
}

static void deep_chain_may_arrive_parents_first(void **state)
{
    check_chain(*state, false, false);
}

static void deep_chain_may_arrive_children_first(void **state)
{
    check_chain(*state, true, false);
}

static void deep_chain_may_arrive_shuffled(void **state)
{
    check_chain(*state, false, true);
}

static void only_what_changed_costs_work(void **state)
{
    client *c = *state;
    restart(c, (rpb_dcl_scene_options){.quota = 10});
    for (uint32_t i = 0; i < 1000; i++) {
        PLACE(c, 513 + i, .at = {(float)i, 0, 4}, .parent = 512);
        put(c, 513 + i, MESH_COLLIDER, EMPTY);
    }
    tick(c);
    assert_int_equal(tick(c), 1);
    PLACE(c, 600, .at = {0, 1, 0}, .parent = 512);
    assert_int_equal(tick(c), 1);
    place(c, 512, 0, 1, 0);
    assert_true(tick(c) >= 100);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scene_test(parent_may_arrive_after_its_child),
        scene_test(children_of_a_deleted_parent_fall_to_the_root),
        scene_test(cycle_hangs_its_offender_on_the_root_until_it_ends),
        scene_test(zero_quaternion_is_no_rotation_and_others_are_normalised),
        scene_test(random_edits_agree_with_a_plain_recomputation),
        scene_test(deep_chain_may_arrive_parents_first),
        scene_test(deep_chain_may_arrive_children_first),
        scene_test(deep_chain_may_arrive_shuffled),
        scene_test(only_what_changed_costs_work),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
