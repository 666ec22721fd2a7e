// A rig's figures in a world: their skins, rigid parts, morphs and hitboxes.
#include "creature.h"

#include <stdlib.h>

static void hitboxes_follow_the_skin_closely(void **state)
{
    (void)state;
    rpb_rig *rig = mannequin_rig(1, NULL);
    rpb_world *world = figure_world(rig, 1, 2);
    const rpb_rig_info *info = rpb_rig_get_info(rig);
    assert_in_range(info->hitbox_count, 12, 24);
    assert_int_equal(rpb_world_list(world, NULL, 0), 1 + info->hitbox_count);
    assert_int_equal(info->free_part, info->hitboxes[info->hitbox_count - 1].part + 1);

    rng random = {1};
    size_t on_skin = 0, on_hitbox = 0, on_both = 0;
    for (int i = 0; i < 20000; i++) {
        if (i % 500 == 0) play(rig, world, "Run", i / 20000.0, rpb_identity());
        rpb_ray ray = ray_towards(vec3_scale(rng_direction(&random), 9),
                                  vec3_along(V(0, 1, 0), rng_vec3(&random, -1, 1), 0.8f));
        ray.mask = 1;
        bool hits_skin = rpb_cast_any(world, &ray, NULL);
        ray.mask = 2;
        bool hits_hitbox = rpb_cast_any(world, &ray, NULL);
        on_skin += hits_skin, on_hitbox += hits_hitbox, on_both += hits_skin && hits_hitbox;
    }
    print_message("%zu hitboxes: %zu shots hit the skin, %zu a hitbox, %zu both\n",
                  info->hitbox_count, on_skin, on_hitbox, on_both);
    assert_true(100 * on_both > 97 * on_skin && 100 * on_both > 80 * on_hitbox);
    rpb_world_destroy(world);
    rpb_rig_destroy(rig);
}

static void a_weapon_follows_a_hand_and_other_parts_stay(void **state)
{
    (void)state;
    rpb_rig *rig = mannequin_rig(4, NULL);
    rpb_world *world = figure_world(rig, 0, 0);
    uint32_t hand = rpb_rig_find_joint(rig, "RightHand"), part = rpb_rig_get_info(rig)->free_part;
    rpb_shape *blade = make_square(), *held;
    rpb_transform offset = placed(V(0, 0, 0), 0, V(0.1f, 0.1f, 0.1f));
    assert_ok(rpb_shape_attach(blade, hand, &offset, &held));
    give_shape(world, 1, part, held, rpb_identity());
    give_shape(world, 1, part + 1, blade, rpb_translation(9, 9, 9));
    play(rig, world, "Run", 0.2, rpb_translation(3, 0, 0));

    rpb_vec3 at = joint_position(rig, world, "RightHand");
    rpb_ray rays[SURVEY_RAYS];
    rng random = {1};
    for (size_t i = 0; i < SURVEY_RAYS; i++)
        rays[i] = ray_towards(vec3_along(at, rng_direction(&random), 1), at);
    bundle_rays(rays, &random);
    survey *answers = survey_world(world, rays, 0.02f, NULL);
    for (size_t i = 0; i < SURVEY_RAYS; i += 80) {
        assert_true(answers->batch[i].part == part && answers->batch[i].joint == hand);
        assert_true(answers->alone[i].joint == hand && answers->lists[i][0][0].joint == hand);
        assert_true(answers->swept[i].joint == hand && answers->closest[i].joint == hand);
    }
    free(answers);
    rpb_hit hit = cast(world, V(9, 9, 0), V(0, 0, 1));
    assert_true(hit.distance == 9 && hit.joint == RPB_NO_JOINT);
    rpb_world_destroy(world);
    rpb_rig_destroy(rig);
}

// A triangle in the plane z = 0 whose morph target raises it by 1, under a node given as a matrix.
// Its clip goes from its weight at rest to 1.25.
static rpb_rig *make_flag(rpb_transform matrix, bool is_skinned, size_t clip_count)
{
    const rpb_vec3 vertices[] = {{-9, -9, 0}, {9, -9, 0}, {0, 9, 0}},
                   up[] = {{0, 0, 1}, {0, 0, 1}, {0, 0, 1}};
    const rpb_model_influence influences[] = {{0, 1}, {0, 1}, {0, 0}};
    const float times[] = {0, 1}, weights[] = {0.25f, 1.25f};
    rpb_model_mesh mesh = {.vertices = vertices,
                           .vertex_count = 3,
                           .indices = (const uint32_t[]){0, 1, 2},
                           .triangle_count = 1,
                           .influences = influences,
                           .influences_per_vertex = 1,
                           .morph_offsets = up,
                           .morph_weights = weights,
                           .morph_count = 1};
    rpb_model_skin skin = {"", &(rpb_model_joint){0, rpb_identity()}, 1};
    rpb_model_node node = {.parent = RPB_MODEL_NONE,
                           .part = 4,
                           .transform = matrix,
                           .rotation = NO_TURN,
                           .scale = {1, 1, 1},
                           .skin = is_skinned ? &skin : NULL};
    rpb_model_channel channel = {0, RPB_MODEL_WEIGHTS, RPB_MODEL_LINEAR, 2, times, weights};
    rpb_model_clip clip = {
        .name = "rise", .duration = 1, .morph_channels = &channel, .morph_channel_count = 1};
    rpb_rig *rig;
    assert_ok(rpb_rig_create(&(rpb_model){.meshes = &mesh,
                                          .mesh_count = 1,
                                          .nodes = &node,
                                          .node_count = 1,
                                          .clips = &clip,
                                          .clip_count = clip_count},
                             NULL, &rig));
    return rig;
}

static void morphs_and_matrices_place_a_part(void **state)
{
    (void)state;
    rpb_transform matrices[] = {rpb_identity(), placed(V(1, 2, 3), 1, V(2, 1, 3)),
                                placed(V(0, 1, 0), 2, V(-1, 1, 2)),
                                placed(V(1, 0, 0), 3, V(1, 1, 1))};
    matrices[3].z = vec3_along(matrices[3].z, matrices[3].x, 0.5f);
    for (size_t i = 0; i < 2 * COUNT_OF(matrices); i++) {
        const rpb_transform *matrix = &matrices[i / 2];
        rpb_rig *rig = make_flag(*matrix, i % 2, 1);
        rpb_world *world = figure_world(rig, 1, 0);
        const double times[] = {0.5, 0.75, 0};
        for (size_t k = 0; k < COUNT_OF(times); k++) {
            play(rig, world, "rise", times[k], rpb_identity());
            rpb_vec3 expected = rpb_transform_point(matrix, V(1, 1, (float)times[k]));
            rpb_hit hit = cast_with(
                world, ray_towards(rpb_transform_point(matrix, V(1, 1, 5)), matrix->position),
                NULL);
            assert_true(hit.flags == 0 && hit.part == 4 && hit.joint == 0);
            hit = cast(world, rpb_transform_point(matrix, V(1, 1, 5)), vec3_scale(matrix->z, -1));
            assert_vec3_near(hit.position, expected.x, expected.y, expected.z, 2e-5);
        }
        rpb_world_destroy(world);
        rpb_rig_destroy(rig);
    }
}

static void a_morph_of_the_users_own_is_kept(void **state)
{
    (void)state;
    const rpb_vec3 raised[] = {{-9, -9, 3}, {9, -9, 3}, {0, 9, 3}};
    rpb_rig *rig = make_flag(rpb_identity(), true, 0);
    rpb_world *world = figure_world(rig, 1, 0);
    rpb_collider_desc flag;
    rpb_shape *morphed;
    assert_ok(rpb_world_get(world, 1, 4, &flag));
    assert_ok(rpb_shape_refit(flag.shape,
                              &(rpb_mesh_desc){.vertices = raised,
                                               .vertex_count = 3,
                                               .indices = (const uint32_t[]){0, 1, 2},
                                               .triangle_count = 1},
                              &morphed));
    assert_ok(rpb_world_set_shape(world, 1, 4, morphed));
    rpb_shape_release(morphed);
    assert_ok(rpb_rig_animate(rig, world, 1, NULL, 0, NULL, 0));
    assert_true(cast(world, V(1, 1, 5), V(0, 0, -1)).distance == 2);
    rpb_world_destroy(world);
    rpb_rig_destroy(rig);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(hitboxes_follow_the_skin_closely),
        cmocka_unit_test(a_weapon_follows_a_hand_and_other_parts_stay),
        cmocka_unit_test(morphs_and_matrices_place_a_part),
        cmocka_unit_test(a_morph_of_the_users_own_is_kept),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
