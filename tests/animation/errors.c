// Bad input and failed allocations are refused, and change nothing.
#include "creature.h"
#include "mannequin.h"

#include <stdlib.h>
#include <string.h>

static void assert_pose_refused(rpb_pose_desc desc, rpb_status status)
{
    rpb_pose *pose = (rpb_pose *)&desc;
    assert_status(rpb_pose_create(&desc, &pose), status);
    assert_null(pose);
}

static void a_bad_pose_is_refused(void **state)
{
    (void)state;
    enum { COUNT = RPB_MAX_JOINT_DEPTH + 1 };
    uint32_t parents[COUNT];
    rpb_joint joints[COUNT];
    for (uint32_t i = 0; i < COUNT; i++) {
        parents[i] = i - 1;
        joints[i] = (rpb_joint){V(1, 0, 0), NO_TURN, V(1, 1, 1)};
    }
    rpb_pose *pose;
    rpb_transform tip;
    assert_ok(rpb_pose_create(&(rpb_pose_desc){NULL, COUNT - 1, parents, joints, NULL}, &pose));
    assert_ok(rpb_pose_get_joint(pose, COUNT - 2, &tip));
    assert_vec3_near(tip.position, COUNT - 1, 0, 0, 0);
    assert_status(rpb_pose_get_joint(pose, COUNT - 1, &tip), RPB_ERROR_INDEX);
    rpb_pose_release(pose);

    assert_pose_refused((rpb_pose_desc){NULL, COUNT, parents, joints, NULL}, RPB_ERROR_LIMIT);
    assert_pose_refused((rpb_pose_desc){NULL, RPB_MAX_JOINTS + 1, parents, joints, NULL},
                        RPB_ERROR_LIMIT);
    assert_pose_refused((rpb_pose_desc){NULL, 2, parents + 1, joints, NULL}, RPB_ERROR_INDEX);
    assert_pose_refused((rpb_pose_desc){NULL, 2, NULL, joints, NULL}, RPB_ERROR_NULL);
    assert_pose_refused((rpb_pose_desc){NULL, 1, parents, joints, &tip}, RPB_ERROR_ARGUMENT);
    tip.y.x = NAN;
    assert_pose_refused((rpb_pose_desc){NULL, 1, parents, NULL, &tip}, RPB_ERROR_NOT_FINITE);
    joints[1].rotation.w = 0;
    assert_pose_refused((rpb_pose_desc){NULL, 2, parents, joints, NULL}, RPB_ERROR_NOT_FINITE);
}

static void a_bad_skin_is_refused(void **state)
{
    (void)state;
    const rpb_status expected[] = {RPB_ERROR_INDEX,      RPB_ERROR_NOT_FINITE, RPB_ERROR_ARGUMENT,
                                   RPB_ERROR_NOT_FINITE, RPB_ERROR_LIMIT,      RPB_ERROR_LIMIT,
                                   RPB_ERROR_NULL,       RPB_ERROR_NOT_FINITE, RPB_ERROR_INDEX};
    for (size_t i = 0; i < COUNT_OF(expected); i++) {
        creature *c = creature_create(&(rng){1});
        rpb_model_influence *influence =
            &c->influences[c->indices[0] * c->desc.influences_per_vertex];
        *influence = (rpb_model_influence){i == 0 ? (uint32_t)c->joint_count : 0, i == 1   ? NAN
                                                                                  : i == 2 ? -1.0f
                                                                                           : 1.0f};
        if (i == 3 || i == 4) c->vertices[c->indices[0]].y = i == 3 ? INFINITY : 1e30f;
        if (i == 5) c->desc.influences_per_vertex = RPB_MAX_INFLUENCES + 1;
        if (i == 6) c->desc.joints = NULL;
        if (i == 7) c->bindings[0].inverse_bind.x.x = NAN;
        if (i == 8) c->indices[1] = MOST_VERTICES;
        rpb_shape *skin;
        assert_status(rpb_shape_skin(&c->desc, &skin), expected[i]);
        assert_null(skin);
        free(c);
    }
}

static uint64_t fingerprint(const rpb_world *world)
{
    rpb_ray rays[16];
    for (size_t i = 0; i < COUNT_OF(rays); i++)
        rays[i] = rpb_ray_from(V(0.08f, (float)i / 9, -5), V(0, 0, 1));
    return world_fingerprint(world, rays, COUNT_OF(rays));
}

static void a_refused_posing_changes_nothing(void **state)
{
    (void)state;
    rpb_rig *rig = mannequin_rig(4, NULL);
    rpb_world *world = figure_world(rig, 1, 1);
    uint64_t before = fingerprint(world);
    rpb_playback run = rpb_playback_from(0, 0.1), unknown = rpb_playback_from(2, 0),
                 lost = rpb_playback_from(0, NAN);
    rpb_transform nowhere = rpb_translation(NAN, 0, 0);
    assert_status(rpb_rig_animate(rig, world, 1, &unknown, 1, NULL, 0), RPB_ERROR_INDEX);
    assert_status(rpb_rig_animate(rig, world, 1, &lost, 1, NULL, 0), RPB_ERROR_NOT_FINITE);
    assert_status(rpb_rig_animate(rig, world, 1, &run, 1, &nowhere, 0), RPB_ERROR_NOT_FINITE);
    assert_status(rpb_rig_animate(rig, world, 1, &run, 1, NULL, 2), RPB_ERROR_ARGUMENT);
    assert_status(rpb_rig_animate(rig, world, 2, &run, 1, NULL, 0), RPB_ERROR_NOT_FOUND);
    assert_status(rpb_rig_add(rig, world, &(rpb_figure){1, 1, 0, rpb_identity()}),
                  RPB_ERROR_DUPLICATE);

    rpb_joint joints[MANNEQUIN_JOINTS];
    rpb_pose *pose;
    assert_ok(rpb_rig_sample(rig, &run, 1, joints));
    assert_ok(rpb_pose_create(
        &(rpb_pose_desc){NULL, 9, rpb_rig_get_info(rig)->parents, joints, NULL}, &pose));
    assert_status(rpb_world_pose(world, 1, pose, NULL, 0), RPB_ERROR_INDEX);
    rpb_pose_release(pose);
    joints[3].position.x = 1e30f;
    assert_ok(rpb_rig_pose(rig, joints, &pose));
    assert_status(rpb_world_pose(world, 1, pose, NULL, 0), RPB_ERROR_LIMIT);
    rpb_pose_release(pose);
    assert_int_equal(fingerprint(world), before);
    rpb_world_destroy(world);
    rpb_rig_destroy(rig);
}

// Each step is tried with its first allocation failing, then its second, and so on until it works.
static void each_failed_allocation_changes_nothing(void **state)
{
    (void)state;
    test_allocator counter;
    test_allocator_init(&counter);
    rpb_model *model = mannequin_create(4);
    rpb_rig *rig = NULL;
    rpb_world *world;
    rpb_history *history;
    assert_ok(rpb_world_create(&(rpb_world_options){.allocator = &counter.allocator}, &world));
    assert_ok(rpb_history_create(NULL, &history));
    for (int step = 0; step < 14; step++) {
        rpb_playback both[] = {rpb_playback_from(0, 0.03 * step),
                               rpb_playback_from(1, 0.03 * step)};
        uint64_t before = fingerprint(world);
        for (size_t allowed = 0;; allowed++) {
            counter.fail_from = counter.calls + 1 + allowed;
            rpb_status status =
                step == 0 ? rpb_rig_create(
                                model, &(rpb_rig_options){.allocator = &counter.allocator}, &rig)
                : step == 1 ? rpb_rig_add(rig, world, &(rpb_figure){1, 1, 1, rpb_identity()})
                : step % 2  ? rpb_rig_animate(rig, world, 1, both, 2, NULL, 0)
                            : rpb_history_record(history, world, step);
            counter.fail_from = 0;
            if (status == RPB_OK) break;
            assert_status(status, RPB_ERROR_OUT_OF_MEMORY);
            assert_int_equal(fingerprint(world), before);
        }
    }
    free(model);
    rpb_rig_destroy(rig);
    rpb_history_destroy(history);
    rpb_world_destroy(world);
    assert_int_equal(counter.live_bytes, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_bad_pose_is_refused),
        cmocka_unit_test(a_bad_skin_is_refused),
        cmocka_unit_test(a_refused_posing_changes_nothing),
        cmocka_unit_test(each_failed_allocation_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
