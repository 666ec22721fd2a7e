// Naming, listing and reading back colliders, and the transforms that place them.
#include "support/fixtures.h"

#include <float.h>
#include <stdlib.h>

static const rpb_key sorted_keys[] = {{0, 0},          {0, UINT32_MAX}, {3, 1},
                                      {3, 2},          {3, 9},          {1ull << 32, 0},
                                      {1ull << 63, 0}, {UINT64_MAX, 0}, {UINT64_MAX, UINT32_MAX}};
enum { KEY_COUNT = COUNT_OF(sorted_keys) };

// Key i is a ball at x = 10 i. They are added out of order.
static rpb_world *make_keyed_world(void)
{
    rpb_world *world = make_world();
    for (size_t step = 1; step <= KEY_COUNT; step++) {
        size_t i = 4 * step % KEY_COUNT;
        give_shape(world, sorted_keys[i].id, sorted_keys[i].part, make_sphere(1),
                   rpb_translation(10 * (float)i, 0, 0));
    }
    return world;
}

static rpb_hit cast_at_key(const rpb_world *world, size_t i)
{
    return cast(world, V(10 * (float)i, 5, 0), V(0, -1, 0));
}

static void any_id_and_part_can_name_a_collider(void **state)
{
    (void)state;
    rpb_world *world = make_keyed_world();
    for (size_t i = 0; i < KEY_COUNT; i++) {
        rpb_hit hit = cast_at_key(world, i);
        assert_true(!is_miss(hit) && hit.id == sorted_keys[i].id &&
                    hit.part == sorted_keys[i].part);
        assert_ok(rpb_world_remove(world, hit.id, hit.part));
        assert_true(is_miss(cast_at_key(world, i)));
    }
    rpb_world_destroy(world);
}

static void list_is_in_order_and_a_short_one_holds_the_first(void **state)
{
    (void)state;
    rpb_world *world = make_keyed_world();
    for (size_t capacity = 0; capacity <= KEY_COUNT; capacity++) {
        rpb_key keys[KEY_COUNT + 1];
        keys[capacity].id = 77;
        assert_int_equal(rpb_world_list(world, keys, capacity), KEY_COUNT);
        for (size_t i = 0; i < capacity; i++)
            assert_true(keys[i].id == sorted_keys[i].id && keys[i].part == sorted_keys[i].part);
        assert_int_equal(keys[capacity].id, 77);
    }
    rpb_world_destroy(world);
}

static void removing_an_id_takes_every_part_and_no_more(void **state)
{
    (void)state;
    rpb_world *world = make_keyed_world();
    assert_ok(rpb_world_remove_id(world, 3));
    assert_int_equal(rpb_world_list(world, NULL, 0), KEY_COUNT - 3);
    for (size_t i = 0; i < KEY_COUNT; i++)
        assert_int_equal(is_miss(cast_at_key(world, i)), sorted_keys[i].id == 3);
    rpb_world_destroy(world);
}

static void id_with_thousands_of_parts_is_edited_part_by_part(void **state)
{
    (void)state;
    enum { PARTS = 20000 };
    rpb_world *world = make_keyed_world();
    rpb_shape *ball = make_sphere(1);
    for (uint32_t part = 0; part < PARTS; part++)
        give_shape(world, 5, part, rpb_shape_retain(ball),
                   rpb_translation(0, 0, 3 + 3 * (float)part));
    for (uint32_t part = 0; part < PARTS; part += 2)
        assert_ok(rpb_world_remove(world, 5, part));
    rpb_ray ray = rpb_ray_from(V(0, 0, 1.5f), V(0, 0, 1));
    assert_int_equal(rpb_cast_all(world, &ray, NULL, NULL, 0), PARTS / 2);
    assert_ok(rpb_world_remove_id(world, 5));
    assert_false(rpb_cast_any(world, &ray, NULL));
    assert_int_equal(rpb_world_list(world, NULL, 0), KEY_COUNT);
    rpb_shape_release(ball);
    rpb_world_destroy(world);
}

static void removal_batch_may_repeat_a_collider(void **state)
{
    (void)state;
    rpb_world *world = make_keyed_world();
    const rpb_key keys[] = {{3, 2}, {0, 0}, {3, 2}, {3, 2}};
    assert_ok(rpb_world_remove_batch(world, keys, COUNT_OF(keys)));
    assert_int_equal(rpb_world_list(world, NULL, 0), KEY_COUNT - 2);
    rpb_world_destroy(world);
}

static void collider_reads_back_as_last_edited(void **state)
{
    (void)state;
    rpb_shape *box = make_box(1, 2, 3);
    rpb_world *world = world_of(box, rpb_identity());
    const rpb_move moves[] = {{.id = 1, .transform = rpb_translation(1, 2, 3)},
                              {.id = 1, .transform = placed(V(0.1f, 0, -7), 1, V(-1, 0.3f, 5))}};
    assert_ok(rpb_world_move_batch(world, moves, COUNT_OF(moves)));
    assert_ok(rpb_world_set_layers(world, 1, 0, 0xF0));
    rpb_collider_desc collider = {0};
    assert_ok(rpb_world_get(world, 1, 0, &collider));
    assert_true(collider.id == 1 && collider.part == 0 && collider.layers == 0xF0);
    assert_ptr_equal(collider.shape, box);
    assert_memory_equal(&collider.transform, &moves[1].transform, sizeof(rpb_transform));
    rpb_world_destroy(world);
}

static void collider_moved_to_nothing_can_come_back(void **state)
{
    (void)state;
    rpb_shape *shapes[] = {make_box(2, 2, 2), make_square(), NULL};
    for (size_t i = 0; shapes[i]; i++) {
        rpb_world *world = world_of(shapes[i], rpb_identity());
        rpb_transform nothing = {0}, back = rpb_identity();
        assert_ok(rpb_world_move(world, 1, 0, &nothing));
        assert_ok(rpb_world_optimize(world));
        assert_true(is_miss(cast(world, V(0, 0, 5), V(0, 0, -1))));
        assert_ok(rpb_world_move(world, 1, 0, &back));
        assert_false(is_miss(cast(world, V(0, 0, 5), V(0, 0, -1))));
        rpb_world_destroy(world);
    }
}

static void empty_batches_need_no_arrays(void **state)
{
    (void)state;
    rpb_world *world = make_world();
    assert_ok(rpb_world_add_batch(world, NULL, 0));
    assert_ok(rpb_world_move_batch(world, NULL, 0));
    assert_ok(rpb_world_set_layers_batch(world, NULL, NULL, 0));
    assert_ok(rpb_world_remove_batch(world, NULL, 0));
    assert_ok(rpb_world_optimize(world));
    assert_int_equal(rpb_cast_batch(world, NULL, 0, NULL, NULL), 0);
    assert_int_equal(rpb_cast_any_batch(world, NULL, 0, NULL, NULL), 0);
    assert_int_equal(rpb_cast_all_batch(world, NULL, 0, NULL, NULL, 0, NULL), 0);
    rpb_world_destroy(world);
    rpb_world_destroy(NULL);
}

static void default_world_takes_the_last_instruction_set_that_works(void **state)
{
    (void)state;
    rpb_isa best = RPB_ISA_BEST;
    for (rpb_isa isa = RPB_ISA_BEST; next_isa(&isa);)
        best = isa;
    rpb_world *world = make_world();
    assert_int_equal(rpb_world_isa(world), best);
    rpb_world_destroy(world);
}

static void transform_scales_then_rotates_then_moves(void **state)
{
    (void)state;
    static const float lengths[] = {1e-30f, 1, 7, 1e30f};
    for (size_t i = 0; i < COUNT_OF(lengths); i++) {
        rpb_quat quarter_turn = {0, 0, lengths[i], lengths[i]};
        rpb_transform place = rpb_transform_from(V(10, 20, 30), quarter_turn, V(2, 3, -4));
        assert_vec3_near(rpb_transform_point(&place, V(1, 1, 1)), 7, 22, 26, 32 * FLT_EPSILON);
    }
}

static void product_applies_the_child_first(void **state)
{
    (void)state;
    rpb_transform parent = placed(V(1, 0, 0), 0, V(2, 3, 4)), child = rpb_translation(1, 1, 1);
    rpb_transform both = rpb_transform_multiply(&parent, &child);
    assert_vec3_near(rpb_transform_point(&both, V(1, 0, -2)), 5, 3, -4, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_id_and_part_can_name_a_collider),
        cmocka_unit_test(list_is_in_order_and_a_short_one_holds_the_first),
        cmocka_unit_test(removing_an_id_takes_every_part_and_no_more),
        cmocka_unit_test(id_with_thousands_of_parts_is_edited_part_by_part),
        cmocka_unit_test(removal_batch_may_repeat_a_collider),
        cmocka_unit_test(collider_reads_back_as_last_edited),
        cmocka_unit_test(collider_moved_to_nothing_can_come_back),
        cmocka_unit_test(empty_batches_need_no_arrays),
        cmocka_unit_test(default_world_takes_the_last_instruction_set_that_works),
        cmocka_unit_test(transform_scales_then_rotates_then_moves),
        cmocka_unit_test(product_applies_the_child_first),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
