// How shapes take their geometry in and give it back.
#include "support/fixtures.h"

#include <stdlib.h>
#include <string.h>

enum { TRIANGLES = 12 * 5 * 5, CORNERS = 3 * TRIANGLES };

static rpb_shape_info info_of(const rpb_shape *shape)
{
    rpb_shape_info info = {0};
    assert_ok(rpb_shape_get_info(shape, &info));
    return info;
}

// Releases the shape.
static void assert_solid_info(rpb_shape *shape, rpb_shape_type type, rpb_vec3 half, float top,
                              float bottom, float height)
{
    rpb_shape_info info = info_of(shape);
    assert_int_equal(info.type, type);
    assert_vec3_near(info.bounds.min, -half.x, -half.y, -half.z, 0);
    assert_vec3_near(info.bounds.max, half.x, half.y, half.z, 0);
    assert_true(info.radius_top == top && info.radius_bottom == bottom && info.height == height);
    assert_int_equal(info.triangle_count, 0);
    assert_int_equal(rpb_shape_get_triangles(shape, NULL, 0), 0);
    rpb_shape_release(shape);
}

static void solids_give_back_their_sizes(void **state)
{
    (void)state;
    assert_solid_info(make_box(1, 2, 0.3f), RPB_SHAPE_BOX, V(0.5f, 1, 0.15f), 0, 0, 0);
    assert_solid_info(make_sphere(0.7f), RPB_SHAPE_SPHERE, V(0.7f, 0.7f, 0.7f), 0.7f, 0.7f, 0);
    assert_solid_info(make_capsule(1, 3), RPB_SHAPE_CAPSULE, V(1, 2.5f, 1), 1, 1, 3);
    assert_solid_info(make_cylinder(2, 1, 5), RPB_SHAPE_CYLINDER, V(2, 2.5f, 2), 2, 1, 5);
    assert_solid_info(make_cone(3, 1), RPB_SHAPE_CONE, V(3, 0.5f, 3), 0, 3, 1);
}

static void hull_gives_back_only_its_surface(void **state)
{
    (void)state;
    const rpb_vec3 points[] = {{2, 2, 2}, {1, 1, 1}, {9, 1, 1}, {1, 8, 1}, {1, 1, 7}, {9, 1, 1}};
    rpb_shape *hull = make_hull(points, COUNT_OF(points));
    rpb_shape_info info = info_of(hull);
    assert_true(info.type == RPB_SHAPE_HULL && info.triangle_count == 4);
    assert_vec3_near(info.bounds.min, 1, 1, 1, 0);
    assert_vec3_near(info.bounds.max, 9, 8, 7, 0);
    rpb_shape_release(hull);
}

static void mesh_gives_back_every_triangle_as_it_came(void **state)
{
    (void)state;
    rpb_vec3 corners[CORNERS], copy[CORNERS + 1];
    write_ball(5, corners);
    corners[30] = corners[31] = corners[32] = V(-0.0f, 0.5f, 0);
    corners[61] = corners[60];
    rpb_shape *mesh = make_mesh(corners, TRIANGLES);
    assert_true(info_of(mesh).type == RPB_SHAPE_MESH && info_of(mesh).triangle_count == TRIANGLES);
    for (size_t capacity = 0; capacity <= TRIANGLES; capacity += TRIANGLES / 4) {
        copy[3 * capacity].x = 77;
        assert_int_equal(rpb_shape_get_triangles(mesh, copy, capacity), TRIANGLES);
        assert_memory_equal(copy, corners, 3 * capacity * sizeof *copy);
        assert_true(copy[3 * capacity].x == 77);
    }
    rpb_shape_release(mesh);
}

static void vertices_that_no_triangle_uses_do_not_count(void **state)
{
    (void)state;
    const rpb_vec3 vertices[] = {{NAN, 0, 0}, {1, 2, 3}, {99, 99, 99}, {4, 2, 3}, {1, 5, 6}};
    const uint32_t indices[] = {1, 3, 4};
    rpb_mesh_desc desc = {
        .vertices = vertices, .vertex_count = 5, .indices = indices, .triangle_count = 1};
    rpb_shape *mesh;
    assert_ok(rpb_shape_mesh(&desc, &mesh));
    assert_vec3_near(info_of(mesh).bounds.min, 1, 2, 3, 0);
    assert_vec3_near(info_of(mesh).bounds.max, 4, 5, 6, 0);
    rpb_shape_release(mesh);
}

static void empty_mesh_is_valid_and_never_hit(void **state)
{
    (void)state;
    rpb_shape *mesh = make_mesh(NULL, 0);
    assert_true(info_of(mesh).bounds.min.x > info_of(mesh).bounds.max.x);
    rpb_world *world = world_of(mesh, rpb_identity());
    give_shape(world, 2, 0, make_square(), rpb_translation(0, 0, -1));
    assert_int_equal(cast(world, V(0, 0, 1), V(0, 0, -1)).id, 2);
    rpb_world_destroy(world);
}

// Takes over the shape.
static uint64_t shape_fingerprint(rpb_shape *shape)
{
    rpb_ray rays[300];
    rng random = {1};
    for (size_t i = 0; i < COUNT_OF(rays); i++) {
        rpb_vec3 origin = vec3_scale(rng_direction(&random), 3);
        rays[i] = ray_towards(origin, rng_vec3(&random, -0.4f, 0.4f));
    }
    rpb_world *world = world_of(shape, rpb_identity());
    assert_true(rpb_cast_any(world, &rays[0], NULL));
    uint64_t fingerprint = world_fingerprint(world, rays, COUNT_OF(rays));
    rpb_world_destroy(world);
    return fingerprint;
}

// For free(). The gaps hold NaN, and the block ends with the last point.
static void *spread_out(const rpb_vec3 *points, size_t stride, bool reversed)
{
    size_t size = (CORNERS - 1) * stride + sizeof *points;
    char *bytes = memset(allocate(size, 1), 0xFF, size);
    for (size_t i = 0; i < CORNERS; i++)
        memcpy(bytes + i * stride, &points[reversed ? CORNERS - 1 - i : i], sizeof *points);
    return bytes;
}

static const size_t strides[] = {12, 13, 16, 44};

static void strides_and_index_types_give_the_same_mesh(void **state)
{
    (void)state;
    rpb_vec3 corners[CORNERS];
    uint32_t wide[CORNERS];
    uint16_t narrow[CORNERS];
    write_ball(5, corners);
    for (size_t i = 0; i < CORNERS; i++)
        wide[i] = narrow[i] = (uint16_t)(CORNERS - 1 - i);
    uint64_t expected = shape_fingerprint(make_mesh(corners, TRIANGLES));

    const void *indices[] = {NULL, wide, narrow};
    for (size_t i = 0; i < 3 * COUNT_OF(strides); i++) {
        void *vertices = spread_out(corners, strides[i / 3], indices[i % 3] != NULL);
        rpb_mesh_desc desc = {.vertices = vertices,
                              .vertex_count = CORNERS,
                              .vertex_stride = strides[i / 3],
                              .indices = indices[i % 3],
                              .index_type = i % 3 == 2 ? RPB_INDEX_16 : RPB_INDEX_32,
                              .triangle_count = TRIANGLES};
        rpb_shape *mesh;
        assert_ok(rpb_shape_mesh(&desc, &mesh));
        free(vertices);
        assert_int_equal(shape_fingerprint(mesh), expected);
    }
}

static void strides_give_the_same_hull(void **state)
{
    (void)state;
    rpb_vec3 points[CORNERS];
    write_ball(5, points);
    uint64_t expected = shape_fingerprint(make_hull(points, CORNERS));
    for (size_t i = 0; i < COUNT_OF(strides); i++) {
        void *spread = spread_out(points, strides[i], false);
        rpb_hull_desc desc = {.points = spread, .point_count = CORNERS, .point_stride = strides[i]};
        rpb_shape *hull;
        assert_ok(rpb_shape_hull(&desc, &hull));
        free(spread);
        assert_int_equal(shape_fingerprint(hull), expected);
    }
}

static void sixteen_bit_indices_reach_the_last_vertex(void **state)
{
    (void)state;
    rpb_vec3 *vertices = allocate(UINT16_MAX + 1, sizeof *vertices);
    vertices[0x8000] = V(4, 0, 0);
    vertices[UINT16_MAX] = V(0, 4, 0);
    const uint16_t indices[] = {0, 0x8000, UINT16_MAX};
    rpb_mesh_desc desc = {.vertices = vertices,
                          .vertex_count = UINT16_MAX + 1,
                          .indices = indices,
                          .index_type = RPB_INDEX_16,
                          .triangle_count = 1};
    rpb_shape *mesh;
    assert_ok(rpb_shape_mesh(&desc, &mesh));
    assert_vec3_near(info_of(mesh).bounds.max, 4, 4, 0, 0);
    rpb_shape_release(mesh);
    free(vertices);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(solids_give_back_their_sizes),
        cmocka_unit_test(hull_gives_back_only_its_surface),
        cmocka_unit_test(mesh_gives_back_every_triangle_as_it_came),
        cmocka_unit_test(vertices_that_no_triangle_uses_do_not_count),
        cmocka_unit_test(empty_mesh_is_valid_and_never_hit),
        cmocka_unit_test(strides_and_index_types_give_the_same_mesh),
        cmocka_unit_test(strides_give_the_same_hull),
        cmocka_unit_test(sixteen_bit_indices_reach_the_last_vertex),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
