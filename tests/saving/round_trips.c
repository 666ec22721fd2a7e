// A loaded shape answers as the saved one did, to the bit.
#include "saved.h"

#include "animation/creature.h"
#include "support/terrain.h"

#include <stdlib.h>

// Takes both references. Returns how many rays hit.
static size_t assert_alike(rpb_shape *given, rpb_shape *expected, rng *random)
{
    rpb_shape_info info, wanted;
    assert_ok(rpb_shape_get_info(given, &info));
    assert_ok(rpb_shape_get_info(expected, &wanted));
    assert_int_equal(info.type, wanted.type);
    assert_int_equal(info.triangle_count, wanted.triangle_count);
    assert_memory_equal(&info.bounds, &wanted.bounds, sizeof info.bounds);

    rpb_transform place = placed(rng_vec3(random, -3, 3), rng_below(random, 3), V(1, 1, 1));
    rpb_shape *square = make_square();
    rpb_ray rays[SURVEY_RAYS];
    aim_at_surface(wanted.triangle_count > 0 ? expected : square, &place, random, rays);
    rpb_shape_release(square);
    rpb_world *worlds[] = {world_of(given, place), world_of(expected, place)};
    survey *answers[] = {survey_world(worlds[0], rays, 0.3f, NULL),
                         survey_world(worlds[1], rays, 0.3f, NULL)};
    size_t hit_count = assert_same_survey(rays, answers[0], answers[1]);
    for (int i = 0; i < 2; i++) {
        free(answers[i]);
        rpb_world_destroy(worlds[i]);
    }
    return hit_count;
}

// The copy saves to the same bytes, unless it is a skin whose pose has a joint that is flat.
static rpb_shape *copy_of(const rpb_shape *shape)
{
    saved first = save_shape(shape);
    rpb_shape *copy;
    assert_ok(try_loading(first.bytes, first.size, NULL, &copy));
    saved second = save_shape(copy);
    assert_int_equal(first.size, second.size);
    rpb_shape_info info;
    assert_ok(rpb_shape_get_info(shape, &info));
    if (info.type != RPB_SHAPE_SKIN) assert_memory_equal(first.bytes, second.bytes, first.size);
    free(first.bytes);
    free(second.bytes);
    return copy;
}

static size_t check_round_trip(rpb_shape *shape, rng *random)
{
    return assert_alike(copy_of(shape), shape, random);
}

static void solids_come_back(void **state)
{
    (void)state;
    rng random = {1};
    rpb_shape *shapes[7] = {make_box(1, 2, 0.3f), make_sphere(0.7f), make_capsule(0.4f, 1.1f),
                            make_cylinder(0.3f, 0.9f, 2), make_cone(0.8f, 1.3f)};
    assert_ok(rpb_shape_wedge(&(rpb_box_desc){NULL, {1, 2, 0.7f}}, &shapes[5]));
    assert_ok(rpb_shape_corner_wedge(&(rpb_box_desc){NULL, {1, 2, 0.7f}}, &shapes[6]));
    for (size_t i = 0; i < COUNT_OF(shapes); i++)
        assert_true(check_round_trip(shapes[i], &random) > 0);
}

// Points of a lattice give faces with many ways to be cut into triangles.
static void hulls_come_back_with_their_own_triangles(void **state)
{
    (void)state;
    rng random = {2};
    rpb_vec3 points[900];
    const size_t counts[] = {0, 1, 3, 4, 9, 40, 200, COUNT_OF(points)};
    size_t hit_count = 0;
    for (size_t i = 0; i < 3 * COUNT_OF(counts); i++) {
        for (size_t k = 0; k < COUNT_OF(points); k++) {
            rpb_vec3 p = rng_direction(&random);
            points[k] = i % 3 == 0   ? p
                        : i % 3 == 1 ? V(p.x, p.y * 1e-7f + 0.5f, p.z)
                                     : V(floorf(3 * p.x), floorf(3 * p.y), floorf(3 * p.z));
        }
        hit_count += check_round_trip(make_hull(points, counts[i / 3]), &random);
    }
    assert_true(hit_count > 1000);
}

static void meshes_come_back_and_can_be_refitted(void **state)
{
    (void)state;
    enum { CELLS = 20, BALL = 12 * CELLS * CELLS };
    static rpb_vec3 corners[3 * BALL];
    const size_t counts[] = {0, 1, 8, 9, 100, BALL};
    rng random = {3};
    size_t hit_count = 0;
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        write_ball(CELLS, corners);
        corners[7] = corners[6];
        rpb_shape *mesh = make_mesh(corners, counts[i]), *copy = copy_of(mesh), *moved;
        for (size_t k = 0; k < COUNT_OF(corners); k++)
            corners[k].y += corners[k].x * corners[k].z + (k == 7 ? 0.5f : 0);
        rpb_mesh_desc desc = {.vertices = corners, .vertex_count = 3 * counts[i]};
        assert_ok(rpb_shape_refit(copy, &desc, &moved));
        hit_count += assert_alike(copy, mesh, &random);
        hit_count += assert_alike(copy_of(moved), make_mesh(corners, counts[i]), &random);
        rpb_shape_release(moved);
    }
    assert_true(hit_count > 500);
}

static void height_fields_come_back_with_their_edits(void **state)
{
    (void)state;
    rng random = {4};
    size_t hit_count = 0;
    for (uint32_t i = 0; i < 16; i++) {
        terrain land = terrain_random(2 + rng_below(&random, 140), 2 + 9 * i, &random);
        rpb_shape *field = terrain_field(&land, NULL), *edited;
        const float heights[] = {1, i % 2 ? NAN : 2};
        assert_ok(
            rpb_heightfield_edit(field, &(rpb_heightfield_region){0, 1, 2, 1}, heights, &edited));
        hit_count += check_round_trip(field, &random) + check_round_trip(edited, &random);
        terrain_free(&land);
    }
    assert_true(hit_count > 1000);
}

static void skins_come_back_in_their_pose_and_take_others(void **state)
{
    (void)state;
    rng random = {5};
    size_t hit_count = 0;
    for (int i = 0; i < 16; i++) {
        creature *c = creature_create(&random);
        c->desc.is_mirrored = i % 4 == 0;
        rpb_joint joints[MOST_JOINTS];
        creature_joints(c, &random, joints);
        rpb_pose *pose = creature_pose(c, joints, i % 2);
        rpb_shape *bound = creature_skin(c), *copy = copy_of(bound), *posed, *posed_copy;
        assert_ok(rpb_skin_pose(bound, pose, &posed));
        assert_ok(rpb_skin_pose(copy, pose, &posed_copy));
        hit_count += assert_alike(copy, bound, &random);
        hit_count += assert_alike(posed_copy, rpb_shape_retain(posed), &random);
        hit_count += check_round_trip(posed, &random);
        rpb_pose_release(pose);
        free(c);
    }
    assert_true(hit_count > 1000);
    rpb_shape *bare;
    assert_ok(rpb_shape_skin(&(rpb_skin_desc){0}, &bare));
    assert_int_equal(check_round_trip(bare, &random), 0);
}

static void an_attached_shape_keeps_its_joint(void **state)
{
    (void)state;
    rng random = {6};
    rpb_shape *square = make_square(), *attached;
    rpb_transform offset = placed(V(1, 2, 3), 4, V(1, 1, 1));
    assert_ok(rpb_shape_attach(square, 5, &offset, &attached));
    assert_true(check_round_trip(attached, &random) > 0);
    rpb_shape_release(square);
}

static void the_bytes_are_those_of_a_32_bit_build(void **state)
{
    (void)state;
    for (int i = 0; i < SEED_COUNT; i++) {
        saved seed = read_seed(i);
        rpb_shape *shape;
        assert_ok(try_loading(seed.bytes, seed.size, NULL, &shape));
        saved again = save_shape(shape);
        assert_int_equal(again.size, seed.size);
        assert_memory_equal(again.bytes, seed.bytes, seed.size);
        rpb_shape_release(shape);
        free(again.bytes);
        free(seed.bytes);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(solids_come_back),
        cmocka_unit_test(hulls_come_back_with_their_own_triangles),
        cmocka_unit_test(meshes_come_back_and_can_be_refitted),
        cmocka_unit_test(height_fields_come_back_with_their_edits),
        cmocka_unit_test(skins_come_back_in_their_pose_and_take_others),
        cmocka_unit_test(an_attached_shape_keeps_its_joint),
        cmocka_unit_test(the_bytes_are_those_of_a_32_bit_build),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
