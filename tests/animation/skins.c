// A posed skin has the vertices that glTF defines, and answers as a mesh of them does.
#include "creature.h"

#include <stdlib.h>

static double weight_on(const creature *c, uint32_t vertex, uint32_t joint)
{
    const rpb_model_influence *own = c->influences + vertex * c->desc.influences_per_vertex;
    double total = 0, weight = 0;
    for (size_t k = 0; k < c->desc.influences_per_vertex; k++) {
        total += own[k].weight;
        if (c->bindings[own[k].joint].node == joint) weight += own[k].weight;
    }
    return total > 0 ? weight / total : joint == c->desc.node;
}

// Joint by joint up to the root, with no matrix of the library's but each joint's own.
static rpb_vec3 through_joints(const creature *c, const rpb_joint *joints, uint32_t joint,
                               rpb_vec3 p)
{
    for (; joint != RPB_NO_JOINT; joint = c->parents[joint]) {
        rpb_transform own =
            rpb_transform_from(joints[joint].position, joints[joint].rotation, joints[joint].scale);
        p = rpb_transform_point(&own, p);
    }
    return p;
}

static rpb_vec3 skinned(const creature *c, const rpb_joint *joints, uint32_t vertex)
{
    const rpb_model_influence *own = c->influences + vertex * c->desc.influences_per_vertex;
    rpb_vec3 sum = V(0, 0, 0);
    float total = 0;
    for (size_t k = 0; k < c->desc.influences_per_vertex; k++) {
        const rpb_model_joint *binding = &c->bindings[own[k].joint];
        rpb_vec3 p = rpb_transform_point(&binding->inverse_bind, c->vertices[vertex]);
        sum = vec3_along(sum, through_joints(c, joints, binding->node, p), own[k].weight);
        total += own[k].weight;
    }
    return total > 0 ? vec3_scale(sum, 1 / total)
                     : through_joints(c, joints, c->desc.node, c->vertices[vertex]);
}

static rpb_shape *pose_at_random(const creature *c, rng *random, rpb_joint *joints)
{
    rpb_shape *bound = creature_skin(c), *skin;
    creature_joints(c, random, joints);
    rpb_pose *pose = creature_pose(c, joints, rng_below(random, 2));
    assert_ok(rpb_skin_pose(bound, pose, &skin));
    rpb_pose_release(pose);
    rpb_shape_release(bound);
    return skin;
}

static void vertices_are_the_weighted_means_of_their_joints(void **state)
{
    (void)state;
    for (uint64_t seed = 1; seed <= 40; seed++) {
        rng random = {seed};
        creature *c = creature_create(&random);
        rpb_joint joints[MOST_JOINTS];
        rpb_shape *skin = pose_at_random(c, &random, joints);
        size_t count;
        rpb_vec3 *corners = corners_of(skin, &count);
        assert_int_equal(count, c->desc.mesh.triangle_count);
        for (size_t i = 0; i < 3 * count; i++) {
            rpb_vec3 expected = skinned(c, joints, c->indices[i]);
            assert_vec3_near(corners[i], expected.x, expected.y, expected.z, 5e-5);
        }
        free(corners);
        rpb_shape_release(skin);
        free(c);
    }
}

// Checks that no joint weighs more than the hit's, and then forgets it.
static void check_joint(void *context, rpb_hit *hit)
{
    const creature *c = context;
    const uint32_t *corners = c->indices + 3 * (size_t)hit->triangle;
    const double shares[3] = {1.0 - hit->u - hit->v, hit->u, hit->v};
    double named = 0;
    for (size_t k = 0; k < 3; k++)
        named += shares[k] * weight_on(c, corners[k], hit->joint);
    for (uint32_t joint = 0; joint < c->joint_count; joint++) {
        double weight = 0;
        bool has_none = false; // A vertex with no weight has a binding of its own to that joint.
        for (size_t k = 0; k < 3; k++) {
            weight += shares[k] * weight_on(c, corners[k], joint);
            has_none |= weight_on(c, corners[k], joint) == 1 && joint == c->desc.node;
        }
        assert_true(weight <= named + 1e-6 || has_none);
    }
    assert_true(named > 0);
    hit->joint = RPB_NO_JOINT;
}

static size_t assert_same_as_mesh(const creature *c, rpb_shape *skin, rpb_transform place,
                                  rng *random)
{
    rpb_ray rays[SURVEY_RAYS];
    aim_at_surface(skin, &place, random, rays);
    rpb_cast_options options = {.cull_back_faces = rng_below(random, 4) == 0};
    rpb_shape *mesh = mesh_like(skin);
    rpb_shape_info own, plain;
    assert_ok(rpb_shape_get_info(skin, &own));
    assert_ok(rpb_shape_get_info(mesh, &plain));
    assert_memory_equal(&own.bounds, &plain.bounds, sizeof own.bounds);

    rpb_world *world = make_world();
    give_shape(world, 1, 0, mesh, place);
    survey *expected = survey_world(world, rays, 0.02f, &options);
    rpb_world_destroy(world);
    size_t hit_count = 0;
    for (rpb_isa isa = RPB_ISA_BEST; next_isa(&isa);) {
        assert_ok(rpb_world_create(&(rpb_world_options){.isa = isa}, &world));
        give_shape(world, 1, 0, rpb_shape_retain(skin), place);
        survey *given = survey_world(world, rays, 0.02f, &options);
        survey_each_hit(given, check_joint, (void *)c);
        hit_count = assert_same_survey(rays, given, expected);
        free(given);
        rpb_world_destroy(world);
    }
    free(expected);
    return hit_count;
}

static void every_query_answers_as_on_a_mesh(void **state)
{
    (void)state;
    enum { CREATURES = 40 };
    rpb_transform places[] = {rpb_identity(), placed(V(1, 2, 3), 1, V(1, 1, 1)),
                              placed(V(4000, -300, 4000), 2, V(-2, 0.5f, 3)),
                              placed(V(1, 0, 0), 3, V(1, 0, 1))};
    size_t hit_count = 0;
    for (uint64_t seed = 1; seed <= CREATURES; seed++) {
        rng random = {seed};
        creature *c = creature_create(&random);
        rpb_joint joints[MOST_JOINTS];
        rpb_shape *skin = seed % 10 ? pose_at_random(c, &random, joints) : creature_skin(c);
        hit_count += assert_same_as_mesh(c, skin, places[seed % COUNT_OF(places)], &random);
        rpb_shape_release(skin);
        free(c);
    }
    assert_true(hit_count > CREATURES * SURVEY_RAYS / 3);
}

static void a_refit_keeps_the_weights_and_the_pose(void **state)
{
    (void)state;
    for (uint64_t seed = 1; seed <= 6; seed++) {
        rng random = {seed};
        creature *c = creature_create(&random);
        rpb_joint joints[MOST_JOINTS];
        rpb_shape *skin = pose_at_random(c, &random, joints), *morphed;
        for (size_t i = 0; i < MOST_VERTICES; i++)
            c->vertices[i] = vec3_along(c->vertices[i], rng_direction(&random), 2);
        assert_ok(rpb_shape_refit(skin, &c->desc.mesh, &morphed));
        rpb_shape_release(skin);
        rpb_vec3 first[3], expected = skinned(c, joints, c->indices[0]);
        rpb_shape_get_triangles(morphed, first, 1);
        assert_vec3_near(first[0], expected.x, expected.y, expected.z, 5e-5);
        assert_true(assert_same_as_mesh(c, morphed, rpb_identity(), &random) > 0);
        rpb_shape_release(morphed);
        free(c);
    }
}

// Each triangle has vertices of its own, whose influences are listed in any order.
static rpb_shape *make_ball(size_t triangle_count, rpb_vec3 *corners, rng *random)
{
    enum { JOINTS = 4 };
    write_ball(5, corners);
    rpb_model_influence *influences = allocate(3 * triangle_count, JOINTS * sizeof *influences);
    for (size_t i = 0; i < 3 * triangle_count; i++) {
        const float weights[JOINTS] = {fmaxf(corners[i].x, 0), fabsf(corners[i].y), 0.3f,
                                       fmaxf(corners[i].z, 0)};
        for (uint32_t k = 0, turn = rng_below(random, JOINTS); k < JOINTS; k++)
            influences[i * JOINTS + (k + turn) % JOINTS] = (rpb_model_influence){k, weights[k]};
    }
    rpb_model_joint bindings[JOINTS];
    rpb_joint joints[JOINTS];
    for (uint32_t k = 0; k < JOINTS; k++) {
        bindings[k] = (rpb_model_joint){k, rpb_identity()};
        rpb_vec3 turn = rng_vec3(random, -0.15f, 0.15f);
        joints[k] =
            (rpb_joint){rng_vec3(random, -0.1f, 0.1f), {turn.x, turn.y, turn.z, 1}, V(1, 1, 1)};
    }
    rpb_shape *bound, *ball;
    rpb_pose *pose;
    assert_ok(rpb_shape_skin(
        &(rpb_skin_desc){.mesh = {.vertices = corners, .vertex_count = 3 * triangle_count},
                         .influences = influences,
                         .influences_per_vertex = JOINTS,
                         .joints = bindings,
                         .joint_count = JOINTS},
        &bound));
    assert_ok(rpb_pose_create(
        &(rpb_pose_desc){NULL, JOINTS, (const uint32_t[]){RPB_NO_JOINT, 0, 1, 1}, joints, NULL},
        &pose));
    assert_ok(rpb_skin_pose(bound, pose, &ball));
    rpb_shape_release(bound);
    rpb_pose_release(pose);
    free(influences);
    rpb_shape_get_triangles(ball, corners, triangle_count);
    return ball;
}

static void no_ray_leaves_a_posed_ball_by_an_edge_or_a_vertex(void **state)
{
    (void)state;
    enum { TRIANGLES = 12 * 5 * 5 };
    rpb_vec3 corners[3 * TRIANGLES];
    for (uint64_t seed = 0; seed < 8; seed++) {
        rng random = {seed + 1};
        rpb_transform place = seed % 2 ? placed(V(30, 5, -70), seed, V(1, 2, 1)) : rpb_identity();
        rpb_world *world = world_of(make_ball(TRIANGLES, corners, &random), place);
        for (size_t i = 0; i < 12 * COUNT_OF(corners); i++) {
            size_t a = i / 12, b = a - a % 3 + (a + 1) % 3;
            float share = i % 4 ? rng_float(&random, 0, 1) : 0;
            rpb_vec3 target = vec3_along(vec3_scale(corners[a], 1 - share), corners[b], share);
            rpb_ray ray = ray_towards(rpb_transform_point(&place, rng_vec3(&random, -0.1f, 0.1f)),
                                      rpb_transform_point(&place, target));
            assert_true(rpb_cast_any(world, &ray, NULL));
            assert_int_equal(rpb_cast_through(world, &ray, NULL, NULL, 0) % 2, 1);
        }
        rpb_world_destroy(world);
    }
}

static void a_mirrored_skin_swaps_its_sides_and_nothing_else(void **state)
{
    (void)state;
    const rpb_vec3 corners[] = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}};
    const rpb_model_influence influences[] = {{0, 1}, {1, 1}, {2, 1}};
    const rpb_model_joint joints[] = {
        {7, rpb_identity()}, {8, rpb_identity()}, {9, rpb_identity()}};
    for (int is_mirrored = 0; is_mirrored < 2; is_mirrored++) {
        rpb_shape *skin;
        assert_ok(rpb_shape_skin(
            &(rpb_skin_desc){
                {.vertices = corners, .vertex_count = 3}, influences, 1, joints, 3, 0, is_mirrored},
            &skin));
        rpb_world *world = world_of(skin, rpb_identity());
        rpb_hit hit = cast(world, V(0.625f, 0.25f, 1), V(0, 0, -1));
        assert_int_equal(hit.flags, is_mirrored ? RPB_HIT_BACK_FACE : 0);
        assert_true(hit.u == 0.625f && hit.v == 0.25f && hit.joint == 8);
        rpb_world_destroy(world);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(vertices_are_the_weighted_means_of_their_joints),
        cmocka_unit_test(every_query_answers_as_on_a_mesh),
        cmocka_unit_test(a_refit_keeps_the_weights_and_the_pose),
        cmocka_unit_test(no_ray_leaves_a_posed_ball_by_an_edge_or_a_vertex),
        cmocka_unit_test(a_mirrored_skin_swaps_its_sides_and_nothing_else),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
