// Clips are sampled and blended as glTF defines, which these tests work out with libm.
#include "creature.h"

static const float times[] = {0, 2};
static const float slide[] = {0, 0, 0, 4, 0, 0}, lift[] = {0, 8, 0, 0, 8, 0};
static const rpb_model_channel channels[] = {
    {0, RPB_MODEL_POSITION, RPB_MODEL_LINEAR, 2, times, slide},
    {0, RPB_MODEL_POSITION, RPB_MODEL_STEP, 2, times, lift},
    {1, RPB_MODEL_SCALE, RPB_MODEL_STEP, 2, times, lift}};

static rpb_rig *make_rig(void)
{
    rpb_model_node nodes[2] = {{.name = "base", .parent = RPB_MODEL_NONE, .position = {0, 0, 2}},
                               {.name = "tip"}};
    for (size_t i = 0; i < 2; i++) {
        nodes[i].mesh = RPB_MODEL_NONE;
        nodes[i].rotation = NO_TURN;
        nodes[i].scale = V(1, 1, 1);
        nodes[i].transform = rpb_transform_from(nodes[i].position, NO_TURN, V(1, 1, 1));
    }
    const rpb_model_clip clips[] = {
        {.name = "slide", .duration = 2, .channels = channels, .channel_count = 1},
        {.name = "lift", .duration = 2, .channels = channels + 1, .channel_count = 2}};
    rpb_rig *rig;
    assert_ok(rpb_rig_create(
        &(rpb_model){.nodes = nodes, .node_count = 2, .clips = clips, .clip_count = 2}, NULL,
        &rig));
    return rig;
}

static void a_time_is_clamped_or_wrapped(void **state)
{
    (void)state;
    const struct {
        double time;
        bool loops;
        float x;
    } cases[] = {{0.5, false, 1}, {-3, false, 0},  {9, false, 4},
                 {4.5, true, 1},  {-0.5, true, 3}, {2, true, 0}};
    rpb_rig *rig = make_rig();
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        rpb_joint joints[2];
        assert_ok(
            rpb_rig_sample(rig, &(rpb_playback){0, 1, cases[i].time, cases[i].loops}, 1, joints));
        assert_vec3_near(joints[0].position, cases[i].x, 0, 0, 0);
    }
    rpb_rig_destroy(rig);
}

static void weights_make_a_mean_and_rest_has_the_remainder(void **state)
{
    (void)state;
    rpb_rig *rig = make_rig();
    assert_int_equal(rpb_rig_find_clip(rig, "lift"), 1);
    assert_int_equal(rpb_rig_find_clip(rig, "Lift"), RPB_MODEL_NONE);
    assert_int_equal(rpb_rig_find_joint(rig, "tip"), 1);
    assert_int_equal(rpb_rig_find_joint(rig, "toe"), RPB_NO_JOINT);
    rpb_joint joints[2];
    rpb_playback both[] = {{0, 0.5f, 2, false}, {1, 0.25f, 0, false}};
    assert_ok(rpb_rig_sample(rig, both, 2, joints));
    assert_vec3_near(joints[0].position, 2, 2, 0.5, 1e-6);
    assert_vec3_near(joints[1].scale, 0.75, 2.75, 0.75, 1e-6);
    both[0].weight = 3, both[1].weight = 1;
    assert_ok(rpb_rig_sample(rig, both, 2, joints));
    assert_vec3_near(joints[0].position, 3, 2, 0, 1e-6);
    assert_ok(rpb_rig_sample(rig, NULL, 0, joints));
    assert_vec3_near(joints[0].position, 0, 0, 2, 0);
    rpb_rig_destroy(rig);
}

static void rotations_turn_evenly_by_any_angle(void **state)
{
    (void)state;
    rng random = {1};
    for (int i = 0; i < 4000; i++) {
        rpb_vec3 axis = rng_direction(&random);
        double half = i % 2 ? rng_float(&random, 0, 1.5707f) : 1.0 / (i + 1),
               t = rng_float(&random, 0, 1);
        float size = i % 3 ? 1 : -2.5f, sine = (float)sin(half) * size, found[4];
        const float keys[] = {
            0, 0, 0, 1, axis.x * sine, axis.y * sine, axis.z * sine, (float)cos(half) * size};
        rpb_model_channel channel = {0, RPB_MODEL_ROTATION, RPB_MODEL_LINEAR, 2, times, keys};
        assert_ok(rpb_channel_sample(&channel, 2 * t, found, 4));
        assert_vec3_near(V(found[0], found[1], found[2]), axis.x * sin(t * half),
                         axis.y * sin(t * half), axis.z * sin(t * half), 3e-7);
        assert_near(found[3], cos(t * half), 3e-7);
    }
}

static void uneven_and_repeated_keys_are_found(void **state)
{
    (void)state;
    enum { KEYS = 40 };
    rng random = {2};
    float at[KEYS] = {-1}, values[KEYS] = {0};
    for (int i = 1; i < KEYS; i++) {
        at[i] = at[i - 1] + (float)rng_below(&random, 4) / 8;
        values[i] = (float)i;
    }
    for (int step = -20; step < 200; step++) {
        float time = (float)step / 16, found;
        int key = 0;
        while (key + 1 < KEYS && at[key + 1] <= time)
            key++;
        assert_ok(rpb_channel_sample(
            &(rpb_model_channel){0, RPB_MODEL_WEIGHTS, RPB_MODEL_STEP, KEYS, at, values}, time,
            &found, 1));
        assert_true(found == (float)key);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_time_is_clamped_or_wrapped),
        cmocka_unit_test(weights_make_a_mean_and_rest_has_the_remainder),
        cmocka_unit_test(rotations_turn_evenly_by_any_angle),
        cmocka_unit_test(uneven_and_repeated_keys_are_found),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
