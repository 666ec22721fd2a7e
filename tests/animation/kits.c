// The other kits meet a skin as they would the same triangles in a mesh.
#include "creature.h"

#include "rayprobe/character.h"
#include "rayprobe/pick.h"

// A world with a square skin in the plane y = 0, on one joint.
static rpb_world *floor_world(float half)
{
    const rpb_vec3 corners[] = {
        {-half, 0, -half}, {-half, 0, half}, {half, 0, half}, {half, 0, -half}};
    const rpb_model_influence influences[] = {{0, 1}, {0, 1}, {0, 1}, {0, 1}};
    rpb_shape *skin;
    assert_ok(rpb_shape_skin(&(rpb_skin_desc){{.vertices = corners,
                                               .vertex_count = 4,
                                               .indices = (const uint32_t[]){0, 1, 2, 0, 2, 3},
                                               .triangle_count = 2},
                                              influences,
                                              1,
                                              &(rpb_model_joint){0, rpb_identity()},
                                              .joint_count = 1},
                             &skin));
    rpb_world *world = make_world();
    give_shape(world, 1, 0, skin, rpb_identity());
    return world;
}

static void place_joint(rpb_world *world, rpb_vec3 position, rpb_quat rotation)
{
    rpb_pose *pose;
    rpb_joint joint = {position, rotation, V(1, 1, 1)};
    assert_ok(
        rpb_pose_create(&(rpb_pose_desc){NULL, 1, &(uint32_t){RPB_NO_JOINT}, &joint, NULL}, &pose));
    assert_ok(rpb_world_pose(world, 1, pose, NULL, 0));
    rpb_pose_release(pose);
}

// The floor slides 2 m along X, and makes a quarter turn.
static void a_character_rides_a_skin(void **state)
{
    (void)state;
    rpb_world *world = floor_world(5);
    rpb_shape *capsule = make_capsule(0.3f, 1.8f);
    rpb_character hero = rpb_character_from(capsule, V(1, 1, 0));
    for (int tick = -20; tick <= 100; tick++) {
        float share = tick < 0 ? 0 : (float)tick / 100, half = share * 0.7853982f;
        place_joint(world, V(2 * share, 0, 0), (rpb_quat){0, sinf(half), 0, cosf(half)});
        assert_ok(rpb_character_move(world, &hero, V(0, -0.1f, 0), NULL));
    }
    assert_true(hero.is_grounded);
    assert_near(hero.position.x, 2, 1e-4);
    assert_near(hero.position.z, -1, 1e-4);
    rpb_shape_release(capsule);
    rpb_world_destroy(world);
}

// The camera looks down, with 100 pixels to a metre. `left` and `right` are in metres.
static size_t count_selected(const rpb_world *world, float left, float right, bool wholly_inside)
{
    rpb_camera camera;
    assert_ok(rpb_camera_look_at(&(rpb_camera_desc){.viewport = {.width = 800, .height = 600},
                                                    .eye = {0, 9, 0},
                                                    .view_height = 6},
                                 &camera));
    rpb_marquee marquee = {{400 + 100 * left, 100}, {400 + 100 * right, 500}, wholly_inside};
    size_t count;
    assert_ok(rpb_pick_marquee(world, &camera, &marquee, RPB_ALL_LAYERS, NULL, NULL, 0, &count));
    return count;
}

static void a_marquee_sees_the_pose_between_two_ticks(void **state)
{
    (void)state;
    rpb_world *world = floor_world(0.5f);
    rpb_history *history;
    assert_ok(rpb_history_create(NULL, &history));
    for (int tick = 0; tick < 2; tick++) {
        place_joint(world, V(tick ? 2 : -2, 0, 0), NO_TURN);
        assert_ok(rpb_history_record(history, world, tick));
    }
    const rpb_world *then;
    assert_ok(rpb_history_snapshot(history, 0.5, &then));
    assert_int_equal(count_selected(then, -1, 1, false), 1);
    assert_int_equal(count_selected(then, -1, 1, true), 1);
    assert_int_equal(count_selected(then, -3, -1, false), 0);
    assert_int_equal(count_selected(then, -3, 0, true), 0);
    rpb_snapshot_release(then);
    rpb_history_destroy(history);
    rpb_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_character_rides_a_skin),
        cmocka_unit_test(a_marquee_sees_the_pose_between_two_ticks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
