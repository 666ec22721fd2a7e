// A refitted mesh answers exactly as one that is built afresh from the same description.
#include "support/fixtures.h"

#include <string.h>

enum { CELLS = 7, TRIANGLES = 12 * CELLS * CELLS, CORNERS = 3 * TRIANGLES, RAY_COUNT = 300 };

static rpb_mesh_desc soup_of(const rpb_vec3 *corners, size_t triangle_count)
{
    return (rpb_mesh_desc){.vertices = corners, .vertex_count = 3 * triangle_count};
}

static rpb_shape *make_ball(rpb_vec3 corners[CORNERS])
{
    write_ball(CELLS, corners);
    return make_mesh(corners, TRIANGLES);
}

static rpb_shape *refit(const rpb_shape *mesh, rpb_mesh_desc desc)
{
    rpb_shape *shape;
    assert_ok(rpb_shape_refit(mesh, &desc, &shape));
    return shape;
}

// Compares what two meshes say of themselves, and writes the corners that they share.
static size_t assert_same_geometry(const rpb_shape *shape, const rpb_shape *fresh,
                                   rpb_vec3 corners[CORNERS])
{
    rpb_shape_info info = {0}, expected = {0};
    assert_ok(rpb_shape_get_info(shape, &info));
    assert_ok(rpb_shape_get_info(fresh, &expected));
    assert_int_equal(info.type, RPB_SHAPE_MESH);
    assert_memory_equal(&info.bounds, &expected.bounds, sizeof info.bounds);

    rpb_vec3 given_back[CORNERS];
    size_t count = rpb_shape_get_triangles(fresh, corners, TRIANGLES);
    assert_int_equal(rpb_shape_get_triangles(shape, given_back, TRIANGLES), count);
    assert_memory_equal(given_back, corners, 3 * count * sizeof *corners);
    return count;
}

// Takes over the reference to `shape`. Rays go through corners, where boxes are tightest, and
// through the middles of edges, where a triangle with no area would be met.
static void assert_as_built(rpb_shape *shape, rpb_mesh_desc desc)
{
    rpb_shape *fresh;
    assert_ok(rpb_shape_mesh(&desc, &fresh));
    rpb_vec3 corners[CORNERS];
    uint32_t count = (uint32_t)assert_same_geometry(shape, fresh, corners);
    rng random = {count};
    for (uint64_t turn = 0; turn < 2; turn++) {
        rpb_transform place = placed(V(0, 0, 0), turn, V(1, 1, 1));
        rpb_world *world = world_of(rpb_shape_retain(shape), place);
        rpb_world *expected = world_of(rpb_shape_retain(fresh), place);
        rpb_ray rays[RAY_COUNT];
        for (size_t i = 0; i < RAY_COUNT; i++) {
            const rpb_vec3 *pair = &corners[rng_below(&random, 3 * count - 1)];
            rpb_vec3 aim = i % 2 ? pair[0] : vec3_scale(vec3_along(pair[0], pair[1], 1), 0.5f);
            rays[i] = ray_towards(rng_vec3(&random, -3, 3), rpb_transform_point(&place, aim));
            assert_same_hit(&rays[i], cast_with(world, rays[i], NULL),
                            cast_with(expected, rays[i], NULL));
        }
        assert_int_equal(world_fingerprint(world, rays, RAY_COUNT),
                         world_fingerprint(expected, rays, RAY_COUNT));
        rpb_world_destroy(world);
        rpb_world_destroy(expected);
    }
    rpb_shape_release(shape);
    rpb_shape_release(fresh);
}

static void each_pose_of_a_chain_answers_as_built(void **state)
{
    (void)state;
    rpb_vec3 corners[CORNERS];
    rpb_shape *shape = make_ball(corners);
    for (int pose = 0; pose < 4; pose++) {
        for (size_t i = 0; i < CORNERS; i++) {
            rpb_vec3 v = corners[i];
            corners[i] = V(1.5f * v.y + 1, v.z + sinf(3 * v.x), -0.75f * v.x);
        }
        rpb_shape *next = refit(shape, soup_of(corners, TRIANGLES));
        rpb_shape_release(shape);
        shape = next;
        assert_as_built(rpb_shape_retain(shape), soup_of(corners, TRIANGLES));
    }
    rpb_shape_release(shape);
}

static void old_shape_keeps_its_pose(void **state)
{
    (void)state;
    rpb_vec3 rest[CORNERS], pose[CORNERS];
    rpb_shape *ball = make_ball(rest);
    for (size_t i = 0; i < CORNERS; i++)
        pose[i] = vec3_scale(rest[i], 3);
    rpb_shape_release(refit(ball, soup_of(pose, TRIANGLES)));
    assert_as_built(ball, soup_of(rest, TRIANGLES));
}

static void any_count_of_triangles_can_be_scattered(void **state)
{
    (void)state;
    rng random = {1};
    rpb_vec3 corners[CORNERS];
    for (size_t count = 1; count <= TRIANGLES; count += 1 + count / 3) {
        write_ball(CELLS, corners);
        rpb_shape *part = make_mesh(corners, count);
        for (size_t i = 0; i < 3 * count; i++)
            corners[i] = rng_vec3(&random, 1, 2);
        assert_as_built(refit(part, soup_of(corners, count)), soup_of(corners, count));
        rpb_shape_release(part);
    }
}

static void triangles_may_lose_their_area_and_gain_it_back(void **state)
{
    (void)state;
    rpb_vec3 rest[CORNERS], flat[CORNERS];
    rpb_shape *ball = make_ball(rest);
    memcpy(flat, rest, sizeof flat);
    for (size_t i = 0; i < CORNERS; i += 6) {
        flat[i + 1] = i % 12 ? flat[i] : vec3_scale(flat[i], 2);
        flat[i + 2] = i % 18 ? vec3_scale(flat[i], 4) : flat[i];
    }
    assert_as_built(refit(ball, soup_of(flat, TRIANGLES)), soup_of(flat, TRIANGLES));
    rpb_shape *ragged = make_mesh(flat, TRIANGLES);
    assert_as_built(refit(ragged, soup_of(rest, TRIANGLES)), soup_of(rest, TRIANGLES));
    rpb_shape_release(ragged);
    rpb_shape_release(ball);
}

// In floats, the first's normal rounds to zero and the second's does not.
static void area_is_judged_exactly(void **state)
{
    (void)state;
    const rpb_vec3 sliver[] = {{0, 0, 0}, {4097, 4096, 0}, {4098, 4097, 0}};
    const rpb_vec3 line[] = {{0x1p-24f, 0x3p-24f, 0}, {1, 3, 0}, {2, 6, 0}};
    rpb_shape *start = make_mesh(line, 1);
    rpb_shape *shape = refit(start, soup_of(sliver, 1));
    rpb_world *thin = world_of(shape, rpb_identity());
    rpb_world *none = world_of(refit(shape, soup_of(line, 1)), rpb_identity());
    assert_true(cast(thin, V(4097, 4096, 1), V(0, 0, -1)).distance == 1);
    assert_true(is_miss(cast(none, V(1, 3, 1), V(0, 0, -1))));
    rpb_world_destroy(thin);
    rpb_world_destroy(none);
    rpb_shape_release(start);
}

static void indices_and_layout_may_differ_from_the_first_build(void **state)
{
    (void)state;
    rpb_vec3 corners[CORNERS], spaced[CORNERS][2];
    rpb_shape *ball = make_ball(corners);
    uint32_t wide[CORNERS];
    uint16_t narrow[CORNERS];
    rng random = {2};
    for (size_t i = 0; i < CORNERS; i++) {
        wide[i] = narrow[i] = (uint16_t)(1 + rng_below(&random, CORNERS - 1));
        spaced[i][0] = i ? corners[i] : V(NAN, NAN, NAN); // No triangle uses the first.
        spaced[i][1] = V(NAN, NAN, NAN);
    }
    rpb_mesh_desc desc = {.vertices = spaced,
                          .vertex_count = CORNERS,
                          .vertex_stride = sizeof spaced[0],
                          .indices = wide,
                          .triangle_count = TRIANGLES};
    assert_as_built(refit(ball, desc), desc);
    desc.indices = narrow;
    desc.index_type = RPB_INDEX_16;
    assert_as_built(refit(ball, desc), desc);
    rpb_shape_release(ball);
}

static void mesh_with_no_triangles_refits_to_another(void **state)
{
    (void)state;
    rpb_shape *empty = make_mesh(NULL, 0), *shape = refit(empty, soup_of(NULL, 0));
    rpb_vec3 corners[CORNERS];
    assert_int_equal(assert_same_geometry(shape, empty, corners), 0);
    rpb_world *world = world_of(shape, rpb_identity());
    assert_true(is_miss(cast(world, V(0, 0, 1), V(0, 0, -1))));
    rpb_world_destroy(world);
    rpb_shape_release(empty);
}

static void assert_refused(rpb_shape *mesh, rpb_mesh_desc desc, rpb_status expected)
{
    test_allocator counter;
    test_allocator_init(&counter);
    desc.allocator = &counter.allocator;
    rpb_shape *shape = mesh;
    assert_status(rpb_shape_refit(mesh, &desc, &shape), expected);
    assert_null(shape);
    assert_int_equal(counter.live_bytes, 0);
}

static void bad_arguments_are_refused(void **state)
{
    (void)state;
    rpb_vec3 corners[CORNERS];
    rpb_shape *ball = make_ball(corners), *hull = make_hull(corners, 60), *shape;
    rpb_mesh_desc desc = soup_of(corners, TRIANGLES);
    assert_refused(NULL, desc, RPB_ERROR_NULL);
    assert_status(rpb_shape_refit(ball, NULL, &shape), RPB_ERROR_NULL);
    assert_status(rpb_shape_refit(ball, &desc, NULL), RPB_ERROR_NULL);
    assert_refused(ball, soup_of(NULL, TRIANGLES), RPB_ERROR_NULL);
    assert_refused(ball, soup_of(corners, TRIANGLES - 1), RPB_ERROR_ARGUMENT);
    assert_refused(ball, soup_of(corners, 0), RPB_ERROR_ARGUMENT);
    assert_refused(hull, soup_of(corners, rpb_shape_get_triangles(hull, NULL, 0)),
                   RPB_ERROR_ARGUMENT);

    uint32_t indices[CORNERS] = {[CORNERS - 1] = CORNERS};
    desc.indices = indices;
    desc.triangle_count = TRIANGLES;
    assert_refused(ball, desc, RPB_ERROR_INDEX);
    rpb_shape_release(hull);
    rpb_shape_release(ball);
}

static void any_coordinate_that_is_not_finite_is_refused(void **state)
{
    (void)state;
    enum { COUNT = 21 };
    const float faults[] = {NAN, INFINITY, -INFINITY};
    rpb_vec3 corners[CORNERS];
    write_ball(CELLS, corners);
    rpb_shape *part = make_mesh(corners, COUNT);
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        for (size_t offset = 0; offset < sizeof(rpb_vec3[3 * COUNT]); offset += sizeof(float)) {
            write_ball(CELLS, corners);
            memcpy((char *)corners + offset, &faults[i], sizeof(float));
            assert_refused(part, soup_of(corners, COUNT), RPB_ERROR_NOT_FINITE);
        }
    }
    rpb_shape_release(part);
}

static void each_allocation_may_fail(void **state)
{
    (void)state;
    rpb_vec3 corners[CORNERS];
    rpb_shape *ball = make_ball(corners), *shape = NULL;
    test_allocator counter;
    rpb_mesh_desc desc = soup_of(corners, TRIANGLES);
    desc.allocator = &counter.allocator;
    for (size_t failing = 1; !shape; failing++) {
        test_allocator_init(&counter);
        counter.fail_from = failing;
        rpb_status status = rpb_shape_refit(ball, &desc, &shape);
        assert_status(status, counter.calls < failing ? RPB_OK : RPB_ERROR_OUT_OF_MEMORY);
        assert_int_equal(counter.live_bytes > 0, status == RPB_OK);
    }
    assert_as_built(shape, soup_of(corners, TRIANGLES));
    assert_int_equal(counter.live_bytes, 0);
    rpb_shape_release(ball);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_pose_of_a_chain_answers_as_built),
        cmocka_unit_test(old_shape_keeps_its_pose),
        cmocka_unit_test(any_count_of_triangles_can_be_scattered),
        cmocka_unit_test(triangles_may_lose_their_area_and_gain_it_back),
        cmocka_unit_test(area_is_judged_exactly),
        cmocka_unit_test(indices_and_layout_may_differ_from_the_first_build),
        cmocka_unit_test(mesh_with_no_triangles_refits_to_another),
        cmocka_unit_test(bad_arguments_are_refused),
        cmocka_unit_test(any_coordinate_that_is_not_finite_is_refused),
        cmocka_unit_test(each_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
