// Tracing allocates nothing, and creating and packing survive any allocation that fails.
#include "trace/walker.h"

#include <stdlib.h>

enum { COUNT = 30 };

static void ball_support(void *context, const double direction[3], double point[3])
{
    (void)context;
    for (int i = 0; i < 3; i++)
        point[i] = direction[i];
}

// The first three are colliders.
static rpb_occluder *mixed_occluders(rng *random)
{
    static const rpb_model_surface red = {0, 1, {1, 0, 0, 1}, ""};
    rpb_occluder *occluders = random_occluders(random, COUNT, 3);
    rpb_shape *ball;
    assert_ok(rpb_shape_convex(&(rpb_convex_desc){.support = ball_support}, &ball));
    occluders[0] = shape_occluder(make_square(), rpb_identity());
    occluders[0].surfaces = &red;
    occluders[0].surface_count = 1;
    occluders[1] = shape_occluder(make_capsule(0.5f, 1), rpb_translation(2, 0, 0));
    occluders[2] = shape_occluder(ball, rpb_translation(-2, 0, 0));
    return occluders;
}

static void free_mixed(rpb_occluder *occluders)
{
    for (int i = 0; i < 3; i++)
        rpb_shape_release(occluders[i].shape);
    free(occluders);
}

static void tracing_and_rendering_never_allocate(void **state)
{
    (void)state;
    rng random = {10};
    rpb_occluder *occluders = mixed_occluders(&random);
    test_allocator counter;
    test_allocator_init(&counter);
    rpb_tracer_options options = {.allocator = &counter.allocator};
    rpb_tracer *tracer;
    assert_ok(rpb_tracer_create(occluders, COUNT, &options, &tracer));
    free_mixed(occluders);
    assert_true(counter.calls > 0);
    counter.calls = 0;
    rpb_light lights[3];
    random_lights(&random, lights);
    rpb_lighting lighting = rpb_lighting_from(lights, 3, V(1, 2, 6));
    for (int i = 0; i < 1000; i++) {
        rpb_trace_ray ray = random_ray(&random, 3);
        rpb_trace_hit hit;
        lighting.shadows = (rpb_shadows)(i % 2);
        assert_int_equal(rpb_trace_closest(tracer, &ray, &hit), rpb_trace_occluded(tracer, &ray));
        assert_true(rpb_trace(tracer, &ray, &lighting).x >= 0.1f);
    }
    rpb_frame frame = rpb_frame_from(lighting.eye, V(0, 0, 0), 32, 32, &lighting);
    assert_ok(rpb_frame_fit(&frame, &lighting, tracer));
    uint8_t pixels[32 * 32 * 3];
    for (int view = RPB_VIEW_SHADED; view <= RPB_VIEW_LAYERS; view++) {
        frame.view = (rpb_view)view;
        assert_ok(rpb_render(tracer, &frame, (rpb_tile){0, 0, 32, 32}, pixels, 96));
    }
    assert_int_equal(counter.calls, 0);
    rpb_tracer_destroy(tracer);
    assert_int_equal(counter.live_bytes, 0);
}

static void fail_each_allocation(bool is_instanced)
{
    rng random = {11};
    rpb_occluder *occluders = mixed_occluders(&random);
    size_t failed_creates = 0, failed_packs = 0;
    for (rpb_status status = RPB_ERROR_OUT_OF_MEMORY; status != RPB_OK;) {
        test_allocator counter;
        test_allocator_init(&counter);
        counter.fail_from = 1 + failed_creates + failed_packs;
        rpb_tracer_options options = {.allocator = &counter.allocator};
        rpb_tracer *tracer;
        rpb_packed packed = {0};
        status = rpb_tracer_create(occluders, COUNT, &options, &tracer);
        assert_int_equal(tracer != NULL, status == RPB_OK);
        if (tracer) {
            const char *reason = NULL;
            status = rpb_tracer_pack(
                tracer, &(rpb_pack_options){.tolerance = 0.05f, .is_instanced = is_instanced},
                &packed, &reason);
            assert_int_equal(packed.floats != NULL, status == RPB_OK);
            assert_int_equal(reason == NULL, status == RPB_OK);
            failed_packs += status != RPB_OK;
        } else {
            failed_creates++;
        }
        if (status != RPB_OK) assert_status(status, RPB_ERROR_OUT_OF_MEMORY);
        rpb_tracer_destroy(tracer);
        rpb_packed_destroy(&packed);
        assert_int_equal(counter.live_bytes, 0);
    }
    assert_true(failed_creates > 0 && failed_packs > 0);
    free_mixed(occluders);
}

static void each_failed_allocation_is_reported_and_leaks_nothing(void **state)
{
    (void)state;
    fail_each_allocation(false);
    fail_each_allocation(true);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tracing_and_rendering_never_allocate),
        cmocka_unit_test(each_failed_allocation_is_reported_and_leaks_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
