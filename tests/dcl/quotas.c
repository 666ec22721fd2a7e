// Many scenes in one host: their order, their quotas, and replies that wait for their rays.
#include "busy.h"

#include <stdlib.h>

static void frame(client *c)
{
    assert_ok(rpb_dcl_host_frame(c->host, 0.25));
}

static void add_continuous_rays(client *c, uint32_t count)
{
    blob ray = JOIN(REACH, CONTINUOUS);
    for (uint32_t i = 0; i < count; i++)
        write_put(&c->batch, (i / 50000) << 16 | (512 + i % 50000), RAYCAST, 1, ray);
}

static void scenes_see_only_their_own_colliders_in_their_own_coordinates(void **state)
{
    client *c = *state;
    client *other = add_neighbour(c, (rpb_dcl_scene_options){.base = {0, 1}});
    add_box(c, 512, 0, 0, 20, 1);
    add_box(other, 513, 0, 0, 8, 1);
    tick(c);
    assert_hits(cast_forward(other, 0, 0, 1), 513);
    assert_near(result_of(other, PROBE).hits[0].position.z, 7.5, 0);
    assert_hits(cast_forward(c, 0, 0, 1), 512);
}

static void assert_order(client *const *order, size_t count)
{
    for (size_t i = 0; i < count; i++)
        submit(order[i]);
    frame(order[0]);
    for (size_t i = 1; i < count; i++)
        assert_true(order[i - 1]->replied_at < order[i]->replied_at);
}

static void global_scenes_go_first_and_then_the_nearest_by_any_parcel(void **state)
{
    client *c = *state;
    const rpb_dcl_parcel land[] = {{50, 50}, {2, 0}};
    client *far = add_neighbour(c, (rpb_dcl_scene_options){.base = {9, 0}});
    client *wide = add_neighbour(
        c, (rpb_dcl_scene_options){.base = {50, 50}, .parcels = land, .parcel_count = 2});
    client *global = add_neighbour(c, (rpb_dcl_scene_options){.is_global = true, .base = {99, 99}});
    settle(global);
    assert_ok(rpb_dcl_host_set_player(c->host, &(rpb_dcl_avatar){.pose = {.x = 8, .z = 8}}));
    assert_order((client *[]){global, c, wide, far}, 4);
    assert_ok(rpb_dcl_host_set_player(c->host, &(rpb_dcl_avatar){.pose = {.x = 150, .z = 8}}));
    assert_order((client *[]){global, far, wide, c}, 4);
}

static void each_batch_is_a_tick_and_a_frame_ends_at_most_one(void **state)
{
    client *c = *state;
    for (uint32_t i = 1; i <= 3; i++) {
        put(c, 512, RAYCAST, number(TIMESTAMP, i));
        submit(c);
    }
    for (uint32_t i = 1; i <= 3; i++) {
        assert_int_equal(rpb_dcl_scene_pending(c->scene), 4 - i);
        frame(c);
        assert_int_equal(result_of(c, 512).timestamp, i);
        assert_int_equal(tick_number(c), i);
    }
}

static void send_again(void *context, const void *batch, size_t size)
{
    client *c = context;
    assert_true(batch && size);
    c->replies++;
    put(c, 512, RAYCAST, REACH);
    submit(c);
}

static void reply_may_send_the_next_batch(void **state)
{
    client *c = *state;
    rpb_dcl_scene_destroy(c->scene);
    c->replies = 0;
    rpb_dcl_scene_options options = {.reply = send_again, .context = c};
    assert_ok(rpb_dcl_scene_create(c->host, &options, &c->scene));
    for (size_t i = 1; i <= 5; i++) {
        frame(c);
        assert_int_equal(c->replies, i);
        assert_int_equal(rpb_dcl_scene_pending(c->scene), 1);
    }
}

static void messages_count_against_the_quota(void **state)
{
    client *c = *state;
    restart(c, (rpb_dcl_scene_options){.quota = 100});
    for (int i = 0; i < 950; i++)
        put(c, 512, 5000, EMPTY);
    assert_int_equal(tick(c), 10);
}

static void rays_count_against_the_quota_and_the_reply_waits_for_all(void **state)
{
    client *c = *state;
    restart(c, (rpb_dcl_scene_options){.quota = 100});
    add_continuous_rays(c, 950);
    assert_true(tick(c) >= 19);
    assert_int_equal(tick(c), 10);
    for (uint32_t i = 0; i < 950; i++) {
        assert_int_equal(result_of(c, 512 + i).tick, 2);
        assert_int_equal(cell_of(c, 512 + i, RAYCAST_RESULT)->host_writes, 2);
    }
}

static void further_hits_count_against_the_quota(void **state)
{
    client *c = *state;
    restart(c, (rpb_dcl_scene_options){.quota = 100});
    for (uint32_t i = 0; i < 100; i++) {
        add_box(c, 1000 + i, 0, 0, 2 + i, 1);
        put(c, 512 + i, RAYCAST, JOIN(real(MAX_DISTANCE, 1000), QUERY_ALL, CONTINUOUS));
    }
    tick(c);
    assert_true(tick(c) >= 50);
}

static void hundred_thousand_continuous_rays_do_not_delay_a_neighbour(void **state)
{
    client *c = *state;
    client *other = add_neighbour(c, (rpb_dcl_scene_options){.base = {5, 5}});
    add_box(other, 513, 0, 0, 4, 1);
    tick(other);
    add_continuous_rays(c, 100000);
    submit(c);
    submit(c);
    size_t frames = 0;
    for (; rpb_dcl_scene_pending(c->scene); frames++) {
        put(other, 512, RAYCAST, REACH);
        assert_int_equal(tick(other), 1);
        assert_hits(result_of(other, 512), 513);
        assert_true(frames < 100);
    }
    assert_true(frames >= 30);
    view rest = {c->reply.data, c->reply.size};
    size_t results = 0;
    for (message m; next_message(&rest, &m);)
        results += m.component == RAYCAST_RESULT && number_of(m.value, 5) == 2;
    assert_int_equal(results, 100000);
}

static void frame_quota_is_spent_on_the_nearest_scene_first(void **state)
{
    client *c = *state;
    reopen(c, (rpb_dcl_host_options){.frame_quota = 100}, (rpb_dcl_scene_options){.base = {9, 9}});
    client *near = add_neighbour(c, DEFAULT_SCENE);
    assert_ok(rpb_dcl_host_set_player(c->host, &(rpb_dcl_avatar){0}));
    settle(c);
    for (int i = 0; i < 475; i++) {
        put(c, 512, 5000, EMPTY);
        put(near, 512, 5000, EMPTY);
    }
    submit(c);
    assert_int_equal(tick(near), 5);
    assert_int_equal(settle(c), 5);
}

typedef struct mock_clock {
    uint64_t now, step;
} mock_clock;

static uint64_t read_clock(void *context)
{
    mock_clock *clock = context;
    return clock->now += clock->step;
}

static void clock_takes_the_place_of_units_of_work(void **state)
{
    client *c = *state;
    mock_clock clock = {0};
    reopen(c, (rpb_dcl_host_options){.clock = read_clock, .context = &clock},
           (rpb_dcl_scene_options){.quota = 10});
    settle(c);
    add_continuous_rays(c, 5000);
    assert_int_equal(tick(c), 1);
    clock.step = 1000;
    assert_true(tick(c) > 1);
    assert_int_equal(result_of(c, 512 + 4999).tick, 2);
    client_clear(c);
}

static void run_busy_scene(client *c, rpb_dcl_host_options host, uint64_t quota)
{
    reopen(c, host, (rpb_dcl_scene_options){.quota = quota});
    settle(c);
    for (int step = 0; step < BUSY_TICKS; step++) {
        busy_surround(c, step);
        busy_write(c, step);
        tick(c);
    }
}

static void replies_are_the_same_for_any_quota_and_instruction_set(void **state)
{
    client *c = *state;
    run_busy_scene(c, DEFAULT_HOST, UINT64_MAX);
    assert_true(result_of(c, 522).count > 10);
    buffer expected = c->log;
    c->log = (buffer){0};
    for (uint64_t quota = 1; quota <= 120; quota++) {
        rpb_dcl_host_options host = {.frame_quota = quota % 3 ? 0 : quota / 3,
                                     .isa = quota % 2 ? RPB_ISA_SCALAR : RPB_ISA_BEST};
        run_busy_scene(c, host, quota);
        assert_int_equal(c->log.size, expected.size);
        assert_memory_equal(c->log.data, expected.data, expected.size);
    }
    free(expected.data);
}

static void scene_may_be_destroyed_at_any_point_of_a_tick(void **state)
{
    client *c = *state;
    for (int frames = 0; frames < 60; frames++) {
        restart(c, (rpb_dcl_scene_options){.quota = 3});
        client *other = add_neighbour(c, DEFAULT_SCENE);
        busy_surround(c, 0);
        busy_write(c, 0);
        submit(c);
        submit(c);
        for (int i = 0; i < frames; i++)
            frame(c);
        rpb_dcl_scene_destroy(c->scene);
        assert_int_equal(c->models.on_loan, 0);
        assert_no_hits(cast_forward(other, 0, 0, 1));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scene_test(scenes_see_only_their_own_colliders_in_their_own_coordinates),
        scene_test(global_scenes_go_first_and_then_the_nearest_by_any_parcel),
        scene_test(each_batch_is_a_tick_and_a_frame_ends_at_most_one),
        scene_test(reply_may_send_the_next_batch),
        scene_test(messages_count_against_the_quota),
        scene_test(rays_count_against_the_quota_and_the_reply_waits_for_all),
        scene_test(further_hits_count_against_the_quota),
        scene_test(hundred_thousand_continuous_rays_do_not_delay_a_neighbour),
        scene_test(frame_quota_is_spent_on_the_nearest_scene_first),
        scene_test(clock_takes_the_place_of_units_of_work),
        scene_test(replies_are_the_same_for_any_quota_and_instruction_set),
        scene_test(scene_may_be_destroyed_at_any_point_of_a_tick),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
