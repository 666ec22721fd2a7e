// Bad messages are reported and skipped, and leave the scene as it was.
#include "busy.h"

#include <math.h>

static void bad_component_is_reported_and_leaves_the_old_value(void **state)
{
    client *c = *state;
    const struct {
        uint32_t component;
        blob value;
    } bad[] = {
        {TRANSFORM, EMPTY},
        {TRANSFORM, {.size = 43}},
        {TRANSFORM, transform_of((placement){.at = {NAN, 0, 0}})},
        {TRANSFORM, transform_of((placement){.rotation = {0, INFINITY, 0, 1}})},
        {TRANSFORM, transform_of((placement){.scale = {1, 1, -INFINITY}})},
        {MESH_COLLIDER, blob_from_hex("08")},
        {MESH_COLLIDER, blob_from_hex("08 ffffffffffffffffffffff01")},
        {MESH_COLLIDER, blob_from_hex("1205 00")},
        {MESH_COLLIDER, blob_from_hex("12 ffffffffffffffffff01")},
        {MESH_COLLIDER, blob_from_hex("0f00")},
        {MESH_COLLIDER, nested(CYLINDER, real(1, NAN))},
        {RAYCAST, blob_from_hex("25 0000")},
        {RAYCAST, real(MAX_DISTANCE, NAN)},
        {RAYCAST, vector(ORIGIN_OFFSET, INFINITY, 0, 0)},
        {RAYCAST, nested(GLOBAL_TARGET, blob_from_hex("0d00"))},
        {GLTF_CONTAINER, blob_from_hex("0a7f 61")},
        {POINTER_EVENTS, nested(1, nested(2, blob_from_hex("1d00")))},
        {TWEEN, real(1, NAN)},
        {ANIMATOR, nested(1, real(5, INFINITY))},
        {BILLBOARD, blob_from_hex("08")},
        {AVATAR_ATTACH, blob_from_hex("0a02")},
        {POINTER_EVENTS, nested(1, nested(2, real(8, NAN)))},
        {TRIGGER_AREA, real(2, 1)},
        {CAMERA_MODE_AREA, vector(1, 0, INFINITY, 0)},
        {MAIN_CAMERA, blob_from_hex("08")},
        {VIRTUAL_CAMERA, nested(1, real(2, NAN))},
    };
    add_box(c, 512, 0, 0, 4, 1);
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        write_put(&c->batch, 512, bad[i].component, 100, bad[i].value);
        assert_near(cast_forward(c, 0, 0, 1).hits[0].length, 3.5, 0);
        assert_int_equal(c->warnings, i + 1);
    }
    assert_false(has(c, 512, RAYCAST_RESULT));
    place(c, 512, 0, 0, 6);
    assert_near(cast_forward(c, 0, 0, 1).hits[0].length, 5.5, 0);
}

static void message_too_short_for_its_type_is_skipped_by_its_length(void **state)
{
    client *c = *state;
    add_box(c, 512, 0, 0, 4, 1);
    ADD_WORDS(&c->batch, 8, DELETE_ENTITY);
    ADD_WORDS(&c->batch, 16, DELETE_COMPONENT, 512, MESH_COLLIDER);
    ADD_WORDS(&c->batch, 20, PUT, 512, MESH_COLLIDER, 9);
    ADD_WORDS(&c->batch, 24, PUT, 512, MESH_COLLIDER, 9, 1);
    ADD_WORDS(&c->batch, 24, PUT, 512, MESH_COLLIDER, 9, 0xFFFFFFF0);
    assert_hits(cast_forward(c, 0, 0, 1), 512);
    assert_int_equal(c->warnings, 5);
}

static void lost_framing_costs_the_rest_of_its_batch_and_no_more(void **state)
{
    client *c = *state;
    const uint32_t lengths[] = {0, 7, 1000, 0xFFFFFFFF};
    for (uint32_t i = 0; i < COUNT_OF(lengths); i++) {
        add_box(c, 512 + i, i, 0, 4, 1);
        ADD_WORDS(&c->batch, lengths[i], PUT);
        add_box(c, 600 + i, i, 0, 6, 1);
        tick(c);
        assert_int_equal(c->warnings, i + 1);
        assert_hits(cast_forward(c, i, 0, 1), 512 + i);
    }
}

static void batch_cut_anywhere_keeps_its_whole_messages(void **state)
{
    client *c = *state;
    for (size_t size = 0; size <= 68 + 28; size++) {
        restart(c, DEFAULT_SCENE);
        add_box(c, 512, 0, 0, 4, 1);
        c->batch.size = size;
        tick(c);
        assert_int_equal(c->warnings, size != 0 && size != 68 && size != 96);
        assert_int_equal(cast_forward(c, 0, 0, 1).count, size == 96);
        assert_near(position_of(c, 512).z, size >= 68 ? 4 : 0, 0);
    }
}

static void damaged_initial_state_does_not_spoil_the_first_reply(void **state)
{
    client *c = *state;
    add_box(c, 512, 0, 0, 4, 1);
    ADD_WORDS(&c->batch, 1000, PUT, 512);
    client *other = add_neighbour(c, (rpb_dcl_scene_options){.initial_state = c->batch.data,
                                                             .initial_state_size = c->batch.size});
    settle(other);
    assert_int_equal(other->warnings, 1);
    assert_int_equal(tick_number(other), 0);
    assert_hits(cast_forward(other, 0, 0, 1), 512);
}

static void mutate(buffer *batch, rng *random)
{
    const uint8_t edges[] = {0, 1, 2, 0x7F, 0x80, 0xFF};
    for (uint32_t edits = 1 + rng_below(random, 4); edits; edits--) {
        uint8_t *byte = &batch->data[rng_below(random, (uint32_t)batch->size)];
        if (rng_below(random, 2))
            *byte ^= (uint8_t)(1u << rng_below(random, 8));
        else
            *byte = edges[rng_below(random, COUNT_OF(edges))];
    }
}

static void scene_still_answers_after_mutated_batches(void **state)
{
    client *c = *state;
    size_t warnings = 0;
    for (uint64_t seed = 1; seed <= 300; seed++) {
        rng random = {seed};
        restart(c, (rpb_dcl_scene_options){.quota = seed % 4 ? 0 : 9});
        for (int step = 0; step < BUSY_TICKS; step++) {
            busy_surround(c, step);
            busy_write(c, step);
            mutate(&c->batch, &random);
            tick(c);
        }
        warnings += c->warnings;
        add_box(c, 50001, 500, 0, 4, 0x40000000);
        assert_hits(cast_forward(c, 500, 0, 0x40000000), 50001);
        assert_int_equal(tick_number(c), BUSY_TICKS + 1);
    }
    assert_true(warnings > 300);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scene_test(bad_component_is_reported_and_leaves_the_old_value),
        scene_test(message_too_short_for_its_type_is_skipped_by_its_length),
        scene_test(lost_framing_costs_the_rest_of_its_batch_and_no_more),
        scene_test(batch_cut_anywhere_keeps_its_whole_messages),
        scene_test(damaged_initial_state_does_not_spoil_the_first_reply),
        scene_test(scene_still_answers_after_mutated_batches),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
