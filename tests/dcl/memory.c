// Running out of memory: whichever allocation fails, a retry gives the same replies and no leak.
#include "busy.h"

#include <stdlib.h>
#include <string.h>

static void finish_tick(client *c)
{
    for (int frames = 0; rpb_dcl_scene_pending(c->scene); frames++) {
        assert_true(frames < 1000);
        recovers(c, rpb_dcl_host_frame(c->host, frames ? 0 : c->tick_seconds));
    }
}

// Returns whether the allocation with that number was reached.
static bool run_failing_from(client *c, size_t allocation, uint64_t quota)
{
    client_clear(c);
    c->memory.fail_from = allocation;
    add_box(c, 700, 0, 0, 70, 1);
    put(c, 700, GLTF_CONTAINER, text(1, "folded.glb"));
    put(c, 701, RAYCAST, REACH);
    const rpb_dcl_parcel land[] = {{0, 0}, {0, 1}};
    rpb_dcl_host_options host = {.allocator = &c->memory.allocator, .window_idle_component = 4000};
    rpb_dcl_scene_options scene = {.parcels = land,
                                   .parcel_count = COUNT_OF(land),
                                   .initial_state = c->batch.data,
                                   .initial_state_size = c->batch.size,
                                   .quota = quota};
    scene = client_options(c, scene);
    RETRY(c, rpb_dcl_host_create(&host, &c->host));
    RETRY(c, rpb_dcl_scene_create(c->host, &scene, &c->scene));
    finish_tick(c);
    for (int step = 0; step < BUSY_TICKS; step++) {
        c->batch.size = 0;
        busy_surround(c, step);
        busy_write(c, step);
        RETRY(c, rpb_dcl_scene_receive(c->scene, c->batch.data, c->batch.size));
        finish_tick(c);
    }
    return c->memory.calls >= allocation;
}

static void fail_each_allocation(client *c, uint64_t quota)
{
    run_failing_from(c, 0, quota);
    assert_int_equal(c->replies, 1 + BUSY_TICKS);
    size_t warnings = c->warnings, allocation = 1;
    buffer expected = c->log;
    c->log = (buffer){0};
    for (; run_failing_from(c, allocation, quota); allocation++) {
        if (c->log.size != expected.size || memcmp(c->log.data, expected.data, expected.size) != 0)
            fail_msg("the replies differ once allocation %zu has failed", allocation);
        assert_int_equal(c->warnings, warnings);
    }
    assert_true(allocation > 20);
    free(expected.data);
}

static void any_failed_allocation_can_be_retried(void **state)
{
    fail_each_allocation(*state, 0);
}

static void any_failed_allocation_can_be_retried_while_a_tick_spans_frames(void **state)
{
    fail_each_allocation(*state, 5);
}

static void host_may_be_destroyed_where_memory_ran_out(void **state)
{
    client *c = *state;
    for (size_t later = 1;; later++) {
        restart(c, DEFAULT_SCENE);
        busy_surround(c, 0);
        busy_write(c, 0);
        submit(c);
        c->memory.fail_from = c->memory.calls + later;
        rpb_status status = rpb_dcl_host_frame(c->host, 1);
        if (c->memory.calls < c->memory.fail_from) break;
        if (status != RPB_OK) assert_int_equal(c->replies, 1);
        client_clear(c);
    }
}

static void churn_does_not_grow_the_host(void **state)
{
    client *c = *state;
    size_t settled = 0;
    for (uint32_t version = 0; version < 2000; version++) {
        uint32_t entity = version << 16 | 512;
        PLACE(c, entity, .parent = entity + 1);
        put(c, entity, MESH_COLLIDER, nested(CYLINDER, real(1, version)));
        put(c, entity, GLTF_CONTAINER, text(1, version % 2 ? "lift.glb" : "names.glb"));
        put(c, entity, RAYCAST, JOIN(REACH, CONTINUOUS));
        tick(c);
        delete_entity(c, entity);
        if (version < 500 && c->memory.live_bytes > settled) settled = c->memory.live_bytes;
    }
    assert_true(c->memory.live_bytes <= settled);
    assert_int_equal(c->warnings, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scene_test(any_failed_allocation_can_be_retried),
        scene_test(any_failed_allocation_can_be_retried_while_a_tick_spans_frames),
        scene_test(host_may_be_destroyed_where_memory_ran_out),
        scene_test(churn_does_not_grow_the_host),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
