// A history blends a figure through its joints.
#include "creature.h"

#include <stdlib.h>

enum { ATTACHMENTS = 5 };

// Two skins, and attached shapes of each family.
static rpb_world *creature_world(const creature *c, rpb_isa isa)
{
    rpb_world *world;
    assert_ok(rpb_world_create(&(rpb_world_options){.isa = isa}, &world));
    give_shape(world, 1, 9, creature_skin(c), rpb_identity());
    rpb_shape *empty,
        *loose[ATTACHMENTS] = {make_capsule(0.1f, 0.5f), make_box(0.1f, 0.2f, 1), make_square(),
                               make_sphere(0.02f), make_cone(0.2f, 0.3f)};
    assert_ok(rpb_shape_skin(&(rpb_skin_desc){0}, &empty));
    give_shape(world, 1, c->joint_count % 2 ? 7 : 11, empty, rpb_identity());
    for (uint32_t i = 0; i < ATTACHMENTS; i++) {
        rpb_shape *attached;
        rpb_transform offset = placed(V(0.3f * (float)i, 0, 0), i, V(1, 1, 1));
        assert_ok(rpb_shape_attach(loose[i], (uint32_t)(c->joint_count - 1) * i / (ATTACHMENTS - 1),
                                   &offset, &attached));
        rpb_shape_release(loose[i]);
        give_shape(world, 1, i, attached, rpb_identity());
    }
    return world;
}

static size_t assert_same_at(const rpb_history *history, double time, const rpb_world *expected,
                             rng *random)
{
    rpb_ray rays[SURVEY_RAYS];
    rpb_collider_desc own, other;
    assert_ok(rpb_world_get(expected, 1, 9, &own));
    aim_at_surface(own.shape, &own.transform, random, rays);
    const rpb_world *then;
    assert_ok(rpb_history_snapshot(history, time, &then));
    for (uint32_t part = 0; part < ATTACHMENTS; part++) {
        assert_ok(rpb_world_get(expected, 1, part, &own));
        assert_ok(rpb_world_get(then, 1, part, &other));
        assert_memory_equal(&other.transform, &own.transform, sizeof own.transform);
        for (size_t i = SURVEY_RAYS - 1 - part; i >= 110; i -= ATTACHMENTS)
            rays[i] = ray_towards(vec3_along(own.transform.position, rng_direction(random), 0.6f),
                                  own.transform.position);
    }
    survey *live = survey_world(expected, rays, 0.02f, NULL),
           *rewound = survey_world(then, rays, 0.02f, NULL);
    size_t hit_count = assert_same_survey(rays, rewound, live);
    for (size_t i = 0; i < SURVEY_RAYS; i++)
        rays[i].time = time;
    assert_ok(rpb_history_cast_batch(history, rays, SURVEY_RAYS, NULL, rewound->batch));
    assert_memory_equal(rewound->batch, live->batch, sizeof live->batch);

    rpb_transform joints[2];
    assert_ok(rpb_world_get_joint(then, 1, 0, &joints[0]));
    assert_ok(rpb_world_get_joint(expected, 1, 0, &joints[1]));
    assert_memory_equal(&joints[0], &joints[1], sizeof *joints);
    rpb_snapshot_release(then);
    free(live);
    free(rewound);
    return hit_count;
}

static size_t rewind_creature(uint64_t seed, rpb_isa isa)
{
    const float amounts[] = {0.002f, 0.03f, 0.2f, 1.5f};
    rng random = {seed};
    creature *c = creature_create(&random);
    rpb_world *world = creature_world(c, isa), *expected = creature_world(c, RPB_ISA_BEST);
    rpb_history *history;
    assert_ok(rpb_history_create(NULL, &history));
    rpb_joint joints[MOST_JOINTS];
    rpb_pose *poses[2];
    rpb_transform places[2];
    creature_joints(c, &random, joints);
    for (int tick = 0; tick < 2; tick++) {
        poses[tick] = tick && seed % 7 == 0 ? rpb_pose_retain(poses[0])
                                            : creature_pose(c, joints, seed % 3 == 0);
        places[tick] =
            placed(V(5, 0, (float)tick / 8), seed % 5 < 2 ? 1 + (uint64_t)tick : 1, V(1, 1, 1));
        assert_ok(rpb_world_pose(world, 1, poses[tick], &places[tick], 0));
        assert_ok(rpb_history_record(history, world, tick));
        creature_stir(c, &random, amounts[seed % COUNT_OF(amounts)], joints);
    }
    rpb_world_destroy(world);

    size_t hit_count = 0;
    const double shares[] = {0, 0.5, rng_float(&random, 0, 1), 1};
    for (size_t i = 0; i < COUNT_OF(shares); i++) {
        rpb_pose *pose;
        rpb_transform place = rpb_transform_blend(&places[0], &places[1], shares[i]);
        assert_ok(rpb_pose_blend(poses[0], poses[1], shares[i], &pose));
        assert_ok(rpb_world_pose(expected, 1, pose, &place, 0));
        rpb_pose_release(pose);
        hit_count += assert_same_at(history, shares[i], expected, &random);
    }
    rpb_pose_release(poses[0]);
    rpb_pose_release(poses[1]);
    rpb_history_destroy(history);
    rpb_world_destroy(expected);
    free(c);
    return hit_count;
}

static void every_query_answers_as_in_the_blended_pose(void **state)
{
    (void)state;
    enum { CREATURES = 42 };
    size_t hit_count = 0;
    rpb_isa isa = RPB_ISA_BEST;
    for (uint64_t seed = 1; seed <= CREATURES; seed++) {
        if (!next_isa(&isa)) isa = RPB_ISA_BEST;
        hit_count += rewind_creature(seed, isa);
    }
    assert_true(hit_count > (size_t)CREATURES * 2 * SURVEY_RAYS);
}

// Each shot is aimed where a client that plays the clip itself sees the runner's chest.
static void a_thousand_shots_at_a_runner_hit(void **state)
{
    (void)state;
    rpb_rig *rig = mannequin_rig(2, NULL);
    rpb_world *world = figure_world(rig, 1, 2), *client = figure_world(rig, 1, 0);
    rpb_history *history;
    assert_ok(rpb_history_create(NULL, &history));
    for (int tick = 0; tick <= 20; tick++) {
        play(rig, world, "Run", tick / 20.0, placed(V(9 * (float)tick / 20, 0, 10), 0, V(1, 1, 1)));
        assert_ok(rpb_history_record(history, world, tick / 20.0));
    }
    rng random = {1};
    for (int i = 0; i < 1000; i++) {
        double time = rng_float(&random, 0, 1);
        play(rig, client, "Run", time, rpb_translation(9 * (float)time, 0, 10));
        rpb_ray ray = ray_towards(V(4, 1.5f, 0), joint_position(rig, client, "Ribs"));
        ray.time = time;
        for (ray.mask = 1; ray.mask <= 2; ray.mask++) {
            rpb_hit hit;
            assert_ok(rpb_history_cast(history, &ray, NULL, &hit));
            assert_true(!is_miss(hit) && hit.joint != RPB_NO_JOINT);
        }
    }
    rpb_history_destroy(history);
    rpb_world_destroy(client);
    rpb_world_destroy(world);
    rpb_rig_destroy(rig);
}

// The turn, of 170 degrees in one tick, is made by the figure's transform or by its first joint.
static void a_hand_stays_out_in_a_quick_turn(void **state)
{
    (void)state;
    const uint32_t parents[] = {RPB_NO_JOINT, 0};
    for (int by_joint = 0; by_joint < 2; by_joint++) {
        rpb_shape *carrier, *ball = make_sphere(0.05f), *hand;
        assert_ok(rpb_shape_skin(&(rpb_skin_desc){0}, &carrier));
        assert_ok(rpb_shape_attach(ball, 1, NULL, &hand));
        rpb_shape_release(ball);
        rpb_world *world = make_world();
        give_shape(world, 1, 0, carrier, rpb_identity());
        give_shape(world, 1, 1, hand, rpb_identity());
        rpb_history *history;
        assert_ok(rpb_history_create(NULL, &history));
        for (int tick = 0; tick < 2; tick++) {
            rpb_quat turn = {0, tick ? 11.43f : -11.43f, 0, 12.474f};
            rpb_joint joints[] = {{V(0, 0, 0), by_joint ? turn : NO_TURN, V(1, 1, 1)},
                                  {V(0.5f, 0, 0), NO_TURN, V(1, 1, 1)}};
            rpb_transform place =
                rpb_transform_from(V(0, 0, 0), by_joint ? NO_TURN : turn, V(1, 1, 1));
            rpb_pose *pose;
            assert_ok(rpb_pose_create(&(rpb_pose_desc){NULL, 2, parents, joints, NULL}, &pose));
            assert_ok(rpb_world_pose(world, 1, pose, &place, 0));
            rpb_pose_release(pose);
            assert_ok(rpb_history_record(history, world, tick));
        }
        rpb_ray ray = rpb_ray_from(V(0.5f, 1, 0), V(0, -1, 0));
        ray.time = 0.5;
        rpb_hit hit;
        assert_ok(rpb_history_cast(history, &ray, NULL, &hit));
        assert_near(hit.distance, 0.95, 1e-6);
        assert_int_equal(hit.joint, 1);
        rpb_history_destroy(history);
        rpb_world_destroy(world);
    }
}

static rpb_vec3 head_at(const rpb_rig *rig, const rpb_history *history, double time)
{
    const rpb_world *then;
    assert_ok(rpb_history_snapshot(history, time, &then));
    rpb_vec3 position = joint_position(rig, then, "Head");
    rpb_ray ray = ray_towards(vec3_along(position, V(0, 1, 0), 3), position);
    for (ray.mask = 1; ray.mask <= 2; ray.mask++)
        assert_int_equal(cast_with(then, ray, NULL).joint, rpb_rig_find_joint(rig, "Head"));
    rpb_snapshot_release(then);
    return position;
}

static void a_figure_may_rest_and_be_teleported(void **state)
{
    (void)state;
    rpb_rig *rig = mannequin_rig(4, NULL);
    rpb_world *world = figure_world(rig, 1, 2);
    rpb_history *history;
    assert_ok(rpb_history_create(NULL, &history));
    for (int tick = 0; tick < 40; tick++) {
        rpb_transform place = rpb_translation((float)tick, 0, 0);
        rpb_playback spin = rpb_playback_from(1, 0.02 * tick);
        if (tick < 6 || tick >= 30)
            assert_ok(rpb_rig_animate(rig, world, 1, &spin, 1, &place,
                                      tick == 30 ? RPB_MOVE_TELEPORT : 0));
        assert_ok(rpb_history_record(history, world, tick));
    }
    for (int tick = 0; tick < 39; tick++)
        assert_near(head_at(rig, history, tick + 0.5).x, tick < 5 || tick >= 30 ? tick + 0.5 : 5,
                    1e-5);
    rpb_history_destroy(history);
    rpb_world_destroy(world);
    rpb_rig_destroy(rig);
}

// A square moves 2 m along X, while its shape is replaced. Returns whether it is hit halfway.
static bool is_blended(rpb_shape *first, rpb_shape *second)
{
    rpb_world *world = make_world();
    rpb_history *history;
    rpb_transform place = rpb_translation(2, 0, 0);
    give_shape(world, 1, 0, first, rpb_identity());
    assert_ok(rpb_history_create(NULL, &history));
    assert_ok(rpb_history_record(history, world, 0));
    assert_ok(rpb_world_set_shape(world, 1, 0, second));
    assert_ok(rpb_world_move(world, 1, 0, &place));
    assert_ok(rpb_history_record(history, world, 1));
    rpb_ray ray = rpb_ray_from(V(1.2f, 1, 0.2f), V(0, -1, 0));
    ray.time = 0.5;
    rpb_hit hit;
    assert_ok(rpb_history_cast(history, &ray, NULL, &hit));
    assert_true(is_miss(hit) || hit.distance == 1);
    rpb_shape_release(second);
    rpb_history_destroy(history);
    rpb_world_destroy(world);
    return !is_miss(hit);
}

static void a_refit_or_an_edit_still_has_its_transform_blended(void **state)
{
    (void)state;
    const rpb_vec3 low[] = {{0, 0, 0}, {0, 0, 1}, {1, 0, 0}},
                   high[] = {{0, 0.5f, 0}, {0, 0, 1}, {1, 0, 0}};
    rpb_shape *original = make_mesh(low, 1), *first, *second;
    assert_ok(
        rpb_shape_refit(original, &(rpb_mesh_desc){.vertices = low, .vertex_count = 3}, &first));
    assert_ok(
        rpb_shape_refit(original, &(rpb_mesh_desc){.vertices = high, .vertex_count = 3}, &second));
    rpb_shape_release(original);
    assert_true(is_blended(first, second));
    assert_false(is_blended(make_mesh(low, 1), make_mesh(low, 1)));

    const float heights[4] = {0}, raised = 0.5f;
    assert_ok(rpb_shape_heightfield(
        &(rpb_heightfield_desc){.grid = {.columns = 2, .rows = 2, .spacing = {1, 1}},
                                .samples = heights},
        &first));
    assert_ok(rpb_heightfield_edit(first, &(rpb_heightfield_region){0, 0, 1, 1}, &raised, &second));
    assert_true(is_blended(first, second));
}

static void count_drops(void *total, size_t tick_count)
{
    *(size_t *)total += tick_count;
}

static void its_memory_is_counted_and_early_drops_are_told(void **state)
{
    (void)state;
    for (size_t limit = 0; limit <= 300000; limit += 300000) {
        test_allocator counter;
        test_allocator_init(&counter);
        rpb_rig *rig = mannequin_rig(2, &(rpb_rig_options){.allocator = &counter.allocator});
        rpb_world *world = figure_world(rig, 1, 0);
        size_t told = 0, before = counter.live_bytes;
        rpb_history *history;
        assert_ok(rpb_history_create(
            &(rpb_history_options){.max_memory = limit, .note_drop = count_drops, .context = &told},
            &history));
        for (int tick = 0; tick < 100; tick++) {
            play(rig, world, "Run", tick / 60.0, rpb_identity());
            assert_ok(rpb_history_record(history, world, tick));
        }
        rpb_history_info info;
        assert_ok(rpb_history_get_info(history, &info));
        assert_int_equal(told, limit ? 100 - info.tick_count : 0);
        assert_int_equal(told, info.dropped_count);
        assert_true(limit ? info.tick_count < 64 : info.tick_count == 64);
        assert_in_range(counter.live_bytes - before, 1, info.memory + 10000);
        assert_in_range(counter.live_bytes - before, 1, 64 * 10000);
        rpb_history_destroy(history);
        rpb_world_destroy(world);
        rpb_rig_destroy(rig);
        assert_int_equal(counter.live_bytes, 0);
    }
}

static void give_ball(const rpb_rig *rig, rpb_world *world, uint32_t part)
{
    rpb_shape *ball = make_sphere(0.1f), *held;
    assert_ok(rpb_shape_attach(ball, rpb_rig_find_joint(rig, "RightHand"), NULL, &held));
    rpb_shape_release(ball);
    give_shape(world, 1, part, held, rpb_identity());
}

static void assert_all_parts_near(const rpb_history *history, double time, float x)
{
    const rpb_world *then;
    rpb_key keys[40];
    assert_ok(rpb_history_snapshot(history, time, &then));
    size_t count = rpb_world_list(then, keys, COUNT_OF(keys));
    assert_in_range(count, 14, COUNT_OF(keys));
    for (size_t i = 0; i < count; i++) {
        rpb_collider_desc part;
        assert_ok(rpb_world_get(then, 1, keys[i].part, &part));
        assert_near(part.transform.position.x, x, 1);
    }
    rpb_snapshot_release(then);
}

static void a_weapon_and_a_second_skin_arrive_and_jump_with_their_figure(void **state)
{
    (void)state;
    rpb_rig *rig = mannequin_rig(4, NULL);
    rpb_world *world = figure_world(rig, 1, 2);
    uint32_t part = rpb_rig_get_info(rig)->free_part;
    rpb_history *history;
    rpb_shape *visor;
    assert_ok(rpb_history_create(NULL, &history));
    assert_ok(rpb_shape_skin(&(rpb_skin_desc){0}, &visor));
    give_shape(world, 1, part + 1, visor, rpb_identity());
    play(rig, world, "Run", 0, rpb_translation(100, 0, 0));
    give_ball(rig, world, part);
    assert_ok(rpb_history_record(history, world, 0));
    play(rig, world, "Run", 0.1, rpb_translation(100, 0, 0));
    assert_ok(rpb_history_record(history, world, 1));
    rpb_transform spawn = rpb_translation(-50, 0, 0);
    assert_ok(rpb_world_teleport(world, 1, 0, &spawn));
    play(rig, world, "Run", 0.2, spawn);
    assert_ok(rpb_history_record(history, world, 2));

    for (int half = 0; half <= 4; half++)
        assert_all_parts_near(history, half / 2.0, half < 4 ? 100 : -50);
    rpb_history_destroy(history);
    rpb_world_destroy(world);
    rpb_rig_destroy(rig);
}

static void a_figure_in_the_same_pose_costs_no_memory(void **state)
{
    (void)state;
    rpb_rig *rig = mannequin_rig(4, NULL);
    rpb_world *world = figure_world(rig, 1, 2);
    rpb_history *history;
    rpb_history_info info;
    assert_ok(rpb_history_create(NULL, &history));
    size_t early = 0;
    for (int tick = 0; tick < 40; tick++) {
        play(rig, world, "Run", 0.2, rpb_identity());
        assert_ok(rpb_history_record(history, world, tick));
        assert_ok(rpb_history_get_info(history, &info));
        if (tick == 10) early = info.memory;
    }
    assert_int_equal(info.memory, early);
    rpb_history_destroy(history);
    rpb_world_destroy(world);
    rpb_rig_destroy(rig);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_query_answers_as_in_the_blended_pose),
        cmocka_unit_test(a_thousand_shots_at_a_runner_hit),
        cmocka_unit_test(a_hand_stays_out_in_a_quick_turn),
        cmocka_unit_test(a_figure_may_rest_and_be_teleported),
        cmocka_unit_test(a_refit_or_an_edit_still_has_its_transform_blended),
        cmocka_unit_test(its_memory_is_counted_and_early_drops_are_told),
        cmocka_unit_test(a_weapon_and_a_second_skin_arrive_and_jump_with_their_figure),
        cmocka_unit_test(a_figure_in_the_same_pose_costs_no_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
