// The animator, on a small model whose poses can be worked out by hand.
#include "decentraland/scene/animator.h"
#include "decentraland/protocol/components.h"
#include "kits/animation/check.h"
#include "kits/animation/clip.h"
#include "support/support.h"

#include <math.h>
#include <stdlib.h>

enum { ARM, HAND, SKIN, BONE, NODES };

#define NODE(parent_node, mesh_index, x, skinned)                                                  \
    {                                                                                              \
        .name = "", .parent = (parent_node), .mesh = (mesh_index),                                 \
        .transform = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {x, 0, 0}}, .position = {x, 0, 0},          \
        .rotation = {0, 0, 0, 1}, .scale = {1, 1, 1}, .is_skinned = (skinned)                      \
    }

static const rpb_model_node nodes[NODES] = {
    NODE(RPB_MODEL_NONE, RPB_MODEL_NONE, 0, false),
    NODE(ARM, 0, 1, false),
    NODE(ARM, 0, 2, true),
    NODE(SKIN, RPB_MODEL_NONE, 3, false),
};

static const float times[] = {0, 2}, rise[] = {0, 0, 0, 0, 8, 0}, push[] = {0, 0, 4, 0, 0, 8};
static const float half_turn[] = {0, 0, 0, 1, 0, 1, 0, 0};

// y = t^3, whose slopes at 0 and 2 are 0 and 12. The 9s are tangents that nothing uses.
static const float cube[] = {9, 9, 9, 0, 0, 0, 0, 0, 0, 0, 12, 0, 0, 8, 0, 9, 9, 9};

static const rpb_model_channel channels[] = {
    {ARM, RPB_MODEL_POSITION, RPB_MODEL_LINEAR, 2, times, rise},
    {ARM, RPB_MODEL_POSITION, RPB_MODEL_STEP, 2, times, push},
    {ARM, RPB_MODEL_POSITION, RPB_MODEL_CUBIC_SPLINE, 2, times, cube},
    {ARM, RPB_MODEL_ROTATION, RPB_MODEL_LINEAR, 2, times, half_turn},
    {SKIN, RPB_MODEL_POSITION, RPB_MODEL_LINEAR, 2, times, rise},
};

static const rpb_model_clip clips[] = {
    {"rise", 2, &channels[0], 1, NULL, 0}, {"push", 2, &channels[1], 1, NULL, 0},
    {"cube", 2, &channels[2], 1, NULL, 0}, {"turn", 2, &channels[3], 1, NULL, 0},
    {"skin", 2, &channels[4], 1, NULL, 0},
};

static const rpb_model model = {
    .nodes = nodes, .node_count = NODES, .clips = clips, .clip_count = COUNT_OF(clips)};

// A weight or speed of 0 is left out, which makes it 1.
typedef struct clip_state {
    const char *clip;
    float weight, speed;
    bool stopped, once, resets;
} clip_state;

static uint8_t *put_state(uint8_t *to, clip_state given)
{
    uint8_t *start = rpb_open_message(to, 1);
    to = rpb_put_bytes(start, 2, (rpb_slice){(const uint8_t *)given.clip, strlen(given.clip)});
    to = rpb_put_integer(to, 3, !given.stopped);
    to = rpb_put_float(rpb_put_float(to, 4, given.weight), 5, given.speed);
    if (given.once) to = rpb_put_optional(to, 6, 0);
    return rpb_close_message(start, rpb_put_integer(to, 7, given.resets));
}

static void set_states(rpb_animator *animator, const clip_state *states, size_t count)
{
    uint8_t bytes[256], *end = bytes;
    for (size_t i = 0; i < count; i++)
        end = put_state(end, states[i]);
    rpb_slice component = {bytes, (size_t)(end - bytes)};
    assert_null(rpb_component_check(RPB_ANIMATOR, component));
    rpb_animator_set(animator, &component);
}

#define SET(animator, ...)                                                                         \
    set_states(animator, (clip_state[]){__VA_ARGS__}, COUNT_OF(((clip_state[]){__VA_ARGS__})))

static rpb_vec3 hand_after(rpb_animator *animator, double seconds)
{
    rpb_animator_step(animator, seconds);
    return rpb_animator_pose(animator)[HAND].position;
}

typedef struct fixture {
    test_allocator memory;
    rpb_animator *animator;
} fixture;

static int create(void **state)
{
    fixture *made = *state = calloc(1, sizeof *made);
    if (!made) return 1;
    test_allocator_init(&made->memory);
    made->animator = rpb_animator_create(&model, &made->memory.allocator);
    return !made->animator;
}

static int destroy(void **state)
{
    fixture *made = *state;
    rpb_animator_destroy(made->animator);
    bool has_leaked = made->memory.live_bytes != 0;
    free(made);
    return has_leaked;
}

static rpb_animator *animator_of(void **state)
{
    return ((fixture *)*state)->animator;
}

static void the_first_clip_loops_while_there_is_no_component(void **state)
{
    rpb_animator *animator = animator_of(state);
    assert_vec3_near(hand_after(animator, 2.5), 1, 2, 0, 0);
    assert_false(rpb_animator_step(animator, 0));
    rpb_animator_set(animator, &(rpb_slice){0});
    assert_true(rpb_animator_step(animator, 1));
    assert_vec3_near(hand_after(animator, 1), 1, 0, 0, 0);
    rpb_animator_set(animator, NULL);
    assert_vec3_near(hand_after(animator, 1), 1, 4, 0, 0);
}

static void each_interpolation_follows_its_curve(void **state)
{
    rpb_animator *animator = animator_of(state);
    SET(animator, {.clip = "push", .once = true});
    assert_vec3_near(hand_after(animator, 1.75), 1, 0, 4, 0);
    assert_vec3_near(hand_after(animator, 0.25), 1, 0, 8, 0);
    SET(animator, {.clip = "cube"}, {.clip = "turn"});
    assert_vec3_near(hand_after(animator, 0.5), sqrt(0.5), 0.125, -sqrt(0.5), 1e-6);
}

static void weights_share_a_node_with_each_other_and_with_its_rest(void **state)
{
    rpb_animator *animator = animator_of(state);
    SET(animator, {.clip = "rise", .weight = 3}, {.clip = "push"});
    assert_vec3_near(hand_after(animator, 1), 1, 3, 1, 1e-6);
    SET(animator, {.clip = "rise", .weight = 0.25f}, {.clip = "push", .weight = 0.5f});
    assert_vec3_near(hand_after(animator, 0), 1, 1, 2, 1e-6);
    SET(animator, {.clip = "rise", .weight = -1});
    assert_vec3_near(hand_after(animator, 0), 1, 0, 0, 0);
}

static void a_negative_speed_starts_from_the_last_frame(void **state)
{
    rpb_animator *animator = animator_of(state);
    SET(animator, {.clip = "rise", .speed = -2, .once = true});
    assert_vec3_near(hand_after(animator, 0.25), 1, 6, 0, 0);
    assert_vec3_near(hand_after(animator, 9), 1, 0, 0, 0);
    SET(animator, {.clip = "rise", .speed = -1});
    assert_vec3_near(hand_after(animator, 4.5), 1, 6, 0, 0);
}

static void a_stopped_clip_holds_its_pose_unless_it_resets(void **state)
{
    rpb_animator *animator = animator_of(state);
    SET(animator, {.clip = "rise"});
    rpb_animator_step(animator, 0.5);
    SET(animator, {.clip = "rise", .stopped = true});
    assert_false(rpb_animator_step(animator, 1));
    SET(animator, {.clip = "rise"});
    assert_vec3_near(hand_after(animator, 0.5), 1, 4, 0, 0);
    SET(animator, {.clip = "rise", .stopped = true, .resets = true});
    assert_vec3_near(hand_after(animator, 0.5), 1, 0, 0, 0);
}

static void should_reset_replays_a_clip_that_ended_but_not_one_under_way(void **state)
{
    rpb_animator *animator = animator_of(state);
    const clip_state single = {.clip = "rise", .once = true, .resets = true};
    SET(animator, single);
    rpb_animator_step(animator, 1);
    SET(animator, single);
    assert_vec3_near(hand_after(animator, 1.5), 1, 8, 0, 0);
    SET(animator, {.clip = "rise", .once = true});
    assert_false(rpb_animator_step(animator, 0.5));
    SET(animator, single);
    assert_vec3_near(hand_after(animator, 0.5), 1, 2, 0, 0);
}

static void unknown_clips_and_repeated_states_are_ignored(void **state)
{
    rpb_animator *animator = animator_of(state);
    size_t allocations = ((fixture *)*state)->memory.calls;
    SET(animator, {.clip = "ris"}, {.clip = "rises"}, {.clip = ""}, {.clip = "zoom"},
        {.clip = "cube"}, {.clip = "cube", .speed = 9}, {.clip = "Push"});
    assert_vec3_near(hand_after(animator, 1), 1, 1, 0, 0);
    assert_int_equal(((fixture *)*state)->memory.calls, allocations);
    assert_non_null(
        rpb_component_check(RPB_ANIMATOR, (rpb_slice){(const uint8_t *)"\x0A\x02\x25\x00", 4}));
}

static void a_skinned_mesh_stays_at_rest_but_carries_its_children(void **state)
{
    rpb_animator *animator = animator_of(state);
    SET(animator, {.clip = "skin"});
    assert_false(rpb_animator_step(animator, 1));
    assert_vec3_near(rpb_animator_pose(animator)[SKIN].position, 2, 0, 0, 0);
    assert_vec3_near(rpb_animator_pose(animator)[BONE].position, 3, 4, 0, 0);
    assert_true(rpb_animator_moved(animator, BONE) && !rpb_animator_moved(animator, SKIN));

    rpb_model only_skin = {
        .nodes = nodes, .node_count = NODES, .clips = &clips[4], .clip_count = 1};
    assert_true(rpb_clips_move_meshes(&model) && !rpb_clips_move_meshes(&only_skin));
}

static void unsound_channels_are_refused(void **state)
{
    (void)state;
    const float falling[] = {2, 0}, infinite[] = {0, 0, 0, 0, 0, INFINITY};
    const rpb_model_channel unsound[] = {
        {NODES, RPB_MODEL_SCALE, RPB_MODEL_STEP, 2, times, rise},
        {ARM, (rpb_model_property)3, RPB_MODEL_STEP, 2, times, rise},
        {ARM, RPB_MODEL_SCALE, RPB_MODEL_STEP, 0, times, rise},
        {ARM, RPB_MODEL_SCALE, RPB_MODEL_STEP, 2, falling, rise},
        {ARM, RPB_MODEL_SCALE, RPB_MODEL_STEP, 2, times, infinite},
        {ARM, RPB_MODEL_SCALE, RPB_MODEL_STEP, 2, times, NULL},
    };
    assert_true(rpb_clips_are_valid(&model));
    for (size_t i = 0; i < COUNT_OF(unsound); i++) {
        rpb_model_clip clip = {"", 2, &unsound[i], 1, NULL, 0};
        rpb_model broken = {.nodes = nodes, .node_count = NODES, .clips = &clip, .clip_count = 1};
        assert_false(rpb_clips_are_valid(&broken));
    }
}

static void a_failed_allocation_leaks_nothing(void **state)
{
    for (size_t call = ((fixture *)*state)->memory.calls; call > 0; call--) {
        test_allocator memory;
        test_allocator_init(&memory);
        memory.fail_from = call;
        assert_null(rpb_animator_create(&model, &memory.allocator));
        assert_int_equal(memory.live_bytes, 0);
    }
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, create, destroy)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(the_first_clip_loops_while_there_is_no_component),
        TEST(each_interpolation_follows_its_curve),
        TEST(weights_share_a_node_with_each_other_and_with_its_rest),
        TEST(a_negative_speed_starts_from_the_last_frame),
        TEST(a_stopped_clip_holds_its_pose_unless_it_resets),
        TEST(should_reset_replays_a_clip_that_ended_but_not_one_under_way),
        TEST(unknown_clips_and_repeated_states_are_ignored),
        TEST(a_skinned_mesh_stays_at_rest_but_carries_its_children),
        TEST(unsound_channels_are_refused),
        TEST(a_failed_allocation_leaks_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
