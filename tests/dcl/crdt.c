// The CRDT layer: the SDK's own bytes, last-write-wins, entity versions and the initial state.
#include "client.h"

#include <stdlib.h>

static void add_hex(client *c, const char *digits)
{
    blob bytes = blob_from_hex(digits);
    buffer_add(&c->batch, bytes.data, bytes.size);
}

static void assert_replied(client *c, uint32_t entity, uint32_t component, uint32_t timestamp,
                           blob value)
{
    message m = replied(c, entity, component);
    assert_int_equal(m.type, PUT);
    assert_int_equal(m.timestamp, timestamp);
    assert_int_equal(m.value.size, value.size);
    assert_memory_equal(m.value.data, value.data, value.size);
}

static void bytes_from_the_sdk_get_the_bytes_it_would_write(void **state)
{
    client *c = *state;
    add_hex(c, "44000000 01000000 00020000 01000000 01000000 2c000000 00000041 0000803f 00008040"
               "00000000 00000000 00000000 0000803f 0000803f 0000803f 0000803f 00000000"
               "1a000000 01000000 00020000 fb030000 01000000 02000000 1200"
               "2a000000 01000000 01020000 2b040000 01000000 12000000"
               "0807 1a05 1d0000803f 2500008041 2801 4802");
    place(c, 513, 8, 1, 0);
    tick(c);
    assert_replied(c, 513, RAYCAST_RESULT, 1,
                   blob_from_hex("0807 120a 0d00000041 150000803f 1a05 1d0000803f"
                                 "2233 0a0f 0d00000041 150000803f 1d00006040"
                                 "120a 0d00000041 150000803f 1a05 1d0000803f 2205 1d000080bf"
                                 "2d00006040 388004 2801"));

    add_hex(c, "14000000 02000000 01020000 2c040000 02000000");
    write_put(&c->batch, 513, RAYCAST, 2, REACH);
    tick(c);
    assert_int_equal(replied(c, 513, RAYCAST_RESULT).timestamp, 3);
    assert_int_equal(c->warnings, 0);
}

static void one_shot_fires_again_after_its_result_is_deleted(void **state)
{
    client *c = *state;
    for (uint32_t round = 0; round < 4; round++) {
        ask(c, 512, REACH);
        assert_int_equal(cell_of(c, 512, RAYCAST_RESULT)->timestamp, 2 * round + 1);
        drop(c, 512, RAYCAST);
        drop(c, 512, RAYCAST_RESULT);
        if (round % 2) continue;
        tick(c);
        assert_int_equal(replied(c, 512, RAYCAST_RESULT).type, 0);
    }
}

typedef struct collider_write {
    uint32_t timestamp;
    const char *value; // NULL for a delete.
    uint32_t layers;
} collider_write;

static void send_write(client *c, uint32_t entity, collider_write w)
{
    if (w.value)
        write_put(&c->batch, entity, MESH_COLLIDER, w.timestamp, blob_from_hex(w.value));
    else
        write_delete(&c->batch, entity, MESH_COLLIDER, w.timestamp);
}

static void stronger_write_wins_in_either_order_and_the_loser_is_corrected(void **state)
{
    client *c = *state;
    const collider_write weakest_first[] = {
        {0, "0810", 16},    {1, NULL, 0},          {1, "", 3},
        {1, "0804", 4},     {1, "0808", 8},        {1, "087f", 127},
        {1, "088001", 128}, {1, "08011200", 1},    {2, NULL, 0},
        {2, "0802", 2},     {0x80000000, NULL, 0}, {0xFFFFFFFF, "0820", 32},
    };
    for (size_t first = 0; first < COUNT_OF(weakest_first); first++) {
        for (size_t second = 0; second < COUNT_OF(weakest_first); second++) {
            collider_write best = weakest_first[first > second ? first : second];
            restart(c, DEFAULT_SCENE);
            place(c, 512, 0, 0, 4);
            send_write(c, 512, weakest_first[first]);
            tick(c);
            send_write(c, 512, weakest_first[second]);
            tick(c);

            message correction = replied(c, 512, MESH_COLLIDER);
            if (second >= first) {
                assert_int_equal(correction.type, 0);
            } else if (best.value) {
                assert_replied(c, 512, MESH_COLLIDER, best.timestamp, blob_from_hex(best.value));
            } else {
                assert_int_equal(correction.type, DELETE_COMPONENT);
                assert_int_equal(correction.timestamp, best.timestamp);
            }
            assert_int_equal(cast_forward(c, 0, 0, best.layers).count, best.layers != 0);
            assert_no_hits(cast_forward(c, 0, 0, ~best.layers));
        }
    }
}

static void losing_transform_is_corrected_with_the_bytes_that_won(void **state)
{
    client *c = *state;
    blob winner = transform_of((placement){.at = {-0.0f, 2, 3}, .rotation = {0, 0, 0, 2}});
    write_put(&c->batch, 512, TRANSFORM, 5, winner);
    write_put(&c->batch, 512, TRANSFORM, 4, transform_of((placement){.at = {9, 9, 9}}));
    assert_vec3_near(position_of(c, 512), 0, 2, 3, 0);
    assert_replied(c, 512, TRANSFORM, 5, winner);
}

static void repeated_or_losing_raycast_does_not_fire(void **state)
{
    client *c = *state;
    write_put(&c->batch, 512, RAYCAST, 2, REACH);
    tick(c);
    write_put(&c->batch, 512, RAYCAST, 2, REACH);
    write_put(&c->batch, 512, RAYCAST, 1, QUERY_NONE);
    tick(c);
    assert_int_equal(cell_of(c, 512, RAYCAST_RESULT)->host_writes, 1);
}

static void deleted_entity_loses_everything_and_stays_deleted(void **state)
{
    client *c = *state;
    add_box(c, 512, 0, 0, 4, 1);
    ask(c, 512, CONTINUOUS);
    delete_entity(c, 512);
    add_box(c, 512, 0, 0, 4, 1);
    put(c, 512, RAYCAST, CONTINUOUS);
    assert_no_hits(cast_forward(c, 0, 0, 1));
    assert_int_equal(cell_of(c, 512, RAYCAST_RESULT)->host_writes, 1);

    put(c, 0x10200, MESH_COLLIDER, EMPTY);
    assert_vec3_near(position_of(c, 0x10200), 0, 0, 0, 0);
    assert_int_equal(replied(c, 0x10200, RAYCAST_RESULT).timestamp, 1);
    place(c, 0x10200, 0, 0, 4);
    delete_entity(c, 512);
    assert_hits(cast_forward(c, 0, 0, 1), 0x10200);
}

static void deleting_a_version_retires_the_older_ones(void **state)
{
    client *c = *state;
    for (uint32_t version = 0; version < 6; version += 2)
        add_box(c, version << 16 | 512, 0, 0, 2 + version, 1);
    assert_hits(cast_forward(c, 0, 0, 1), 0x200, 0x20200, 0x40200);
    delete_entity(c, 0x30200);
    add_box(c, 0x10200, 0, 0, 9, 1);
    add_box(c, 0x30200, 0, 0, 9, 1);
    assert_hits(cast_forward(c, 0, 0, 1), 0x40200);
    delete_entity(c, 0xFFFF0200);
    add_box(c, 0xFFFF0200, 0, 0, 9, 1);
    assert_no_hits(cast_forward(c, 0, 0, 1));
}

static void ray_that_is_deleted_within_its_batch_does_not_fire(void **state)
{
    client *c = *state;
    put(c, 512, RAYCAST, REACH);
    put(c, 513, RAYCAST, REACH);
    drop(c, 512, RAYCAST);
    delete_entity(c, 513);
    tick(c);
    assert_false(has(c, 512, RAYCAST_RESULT) || has(c, 513, RAYCAST_RESULT));
}

static void unknown_messages_components_and_fields_are_skipped(void **state)
{
    client *c = *state;
    place(c, 512, 0, 0, 4);
    put(c, 512, MESH_COLLIDER, JOIN(text(99, "new"), blob_from_hex("a106 0102030405060708")));
    ADD_WORDS(&c->batch, 8, 99);
    ADD_WORDS(&c->batch, 24, 6, 512, MESH_COLLIDER, 9, 1);
    ADD_WORDS(&c->batch, 16, 7, 512, 1);
    ADD_WORDS(&c->batch, 28, APPEND, 512, 5000, 0, 4, 0xFFFFFFFF);
    put(c, 512, 0xF0000001, blob_from_hex("ffffff"));
    put(c, 512, 1081, number(1, 0));
    assert_hits(ask(c, 513, JOIN(number(11, 1), REACH, real(12, 1))), 512);
}

static void tick_zero_applies_and_returns_the_initial_state(void **state)
{
    client *c = *state;
    buffer initial = {0};
    write_put(&initial, 512, TRANSFORM, 0, transform_of((placement){.at = {0, 0, 4}}));
    write_put(&initial, 512, MESH_COLLIDER, 0, EMPTY);
    write_put(&initial, 512, 3000, 0, text(1, "the scene's own"));
    write_put(&initial, 513, RAYCAST, 0, REACH);
    reopen(
        c, DEFAULT_HOST,
        (rpb_dcl_scene_options){.initial_state = initial.data, .initial_state_size = initial.size});
    buffer copy = {0};
    buffer_add(&copy, initial.data, initial.size);
    free(initial.data);

    assert_int_equal(rpb_dcl_scene_pending(c->scene), 1);
    settle(c);
    assert_true(c->reply.size > copy.size);
    assert_memory_equal(c->reply.data, copy.data, copy.size);
    free(copy.data);
    assert_int_equal(tick_number(c), 0);
    assert_hits(result_of(c, 513), 512);
    place(c, 512, 0, 0, 6);
    assert_near(ask(c, 513, REACH).hits[0].length, 5.5, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scene_test(bytes_from_the_sdk_get_the_bytes_it_would_write),
        scene_test(one_shot_fires_again_after_its_result_is_deleted),
        scene_test(stronger_write_wins_in_either_order_and_the_loser_is_corrected),
        scene_test(losing_transform_is_corrected_with_the_bytes_that_won),
        scene_test(repeated_or_losing_raycast_does_not_fire),
        scene_test(deleted_entity_loses_everything_and_stays_deleted),
        scene_test(deleting_a_version_retires_the_older_ones),
        scene_test(ray_that_is_deleted_within_its_batch_does_not_fire),
        scene_test(unknown_messages_components_and_fields_are_skipped),
        scene_test(tick_zero_applies_and_returns_the_initial_state),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
