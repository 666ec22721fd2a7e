// No ray gets through a surface: at its edges, at its T-junctions, or past a full stack.
#include "gpu/scenes.h"

#include <string.h>

enum { MOST_RAYS = 256 * RAYS_A_ROW };

static const rpb_material PLAIN = {.albedo = {1, 1, 1}};

// Releases the scene.
static void assert_holds(test_scene scene, const shader_ray *rays, size_t count)
{
    static shader_answer answers[MOST_RAYS];
    cast_rays(&scene.packed, rays, count, answers);
    scene_release(&scene);
    int leaks = 0;
    for (size_t i = 0; i < count; i++)
        leaks += !(answers[i].index >= 0 && answers[i].is_occluded == 1 && answers[i].slope <= 0);
    assert_int_equal(leaks, 0);
}

static shader_ray ray_between(rpb_vec3 from, rpb_vec3 to)
{
    return (shader_ray){from, 0, {to.x - from.x, to.y - from.y, to.z - from.z}, 10};
}

// From inside, at every vertex and at a point of every edge.
static void assert_ball_holds_rays(float size)
{
    enum { COUNT = 4 * BALL_RINGS * BALL_SECTORS };
    static shader_ray rays[COUNT];
    rng random = {9};
    for (int i = 0; i < COUNT; i++) {
        int ring = i / 4 / BALL_SECTORS, sector = i / 4 % BALL_SECTORS;
        rpb_vec3 a = ball_vertex(size, ring, sector);
        rpb_vec3 b = ball_vertex(size, ring + i % 2, sector + i / 2 % 2);
        rpb_vec3 from = rng_vec3(&random, -0.3f * size, 0.3f * size);
        float share = rng_float(&random, 0, 1);
        rpb_vec3 way = {a.x + share * (b.x - a.x) - from.x, a.y + share * (b.y - a.y) - from.y,
                        a.z + share * (b.z - a.z) - from.z};
        rays[i] = (shader_ray){from, 0, way, 10};
    }
    assert_holds(ball_scene(size), rays, COUNT);
}

static void no_ray_leaks_out_of_a_closed_mesh(void **state)
{
    (void)state;
    assert_ball_holds_rays(0.005f);
    assert_ball_holds_rays(1);
    assert_ball_holds_rays(5000);
}

// A tetrahedron ABCD whose face ACB is split at M on AB, and stitched by AMB, which has no area.
static void assert_stitch_holds_rays(rpb_transform place)
{
    enum { A, B, C, D, M };
    const rpb_vec3 vertices[] = {{0, 0, 0}, {4, 0, 0}, {2, 3, 1}, {2, 1, 3}, {1, 0, 0}};
    const uint32_t indices[] = {A, C, M, M, C, B, A, M, B, A, B, D, B, C, D, C, A, D};
    rpb_collider_desc collider = rpb_collider(0, NULL);
    assert_ok(rpb_shape_mesh(
        &(rpb_mesh_desc){
            .vertices = vertices, .vertex_count = 5, .indices = indices, .triangle_count = 6},
        &collider.shape));
    collider.transform = place;
    const rpb_occluder occluder = rpb_occluder_collider(&collider, PLAIN);

    static shader_ray rays[MOST_RAYS];
    rng random = {4};
    for (size_t i = 0; i < MOST_RAYS; i++) {
        rpb_vec3 off = rng_vec3(&random, -0.2f, 0.2f), inside = {2 + off.x, 1 + off.y, 1 + off.z};
        rpb_vec3 on_edge = {rng_float(&random, 0, 4), 0, 0};
        rays[i] =
            ray_between(rpb_transform_point(&place, inside), rpb_transform_point(&place, on_edge));
    }
    assert_holds(scene_of(&occluder, 1), rays, MOST_RAYS);
    rpb_shape_release(collider.shape);
}

static void no_ray_leaks_at_a_stitched_t_junction(void **state)
{
    (void)state;
    const rpb_quat turn = {0.2f, 0.1f, 0.3f, 0.9f};
    assert_stitch_holds_rays(rpb_translation(0, 0, 0));
    assert_stitch_holds_rays(rpb_translation(4000, -4000, 4000));
    assert_stitch_holds_rays(
        rpb_transform_from((rpb_vec3){7, 8, 9}, turn, (rpb_vec3){-3, 0.1f, 1}));
}

// Each tile is turned by other quarters, so as instances no two round a ray alike.
static void no_ray_leaks_between_tiles(void **state)
{
    (void)state;
    enum { SIDE = 8 };
    const rpb_vec3 corners[] = {{-1, 0, -1}, {-1, 0, 1}, {1, 0, 1},
                                {-1, 0, -1}, {1, 0, 1},  {1, 0, -1}};
    rpb_collider_desc tile = rpb_collider(0, NULL);
    assert_ok(
        rpb_shape_mesh(&(rpb_mesh_desc){.vertices = corners, .vertex_count = 6}, &tile.shape));
    rpb_occluder tiles[SIDE * SIDE];
    for (int i = 0; i < SIDE * SIDE; i++) {
        const rpb_vec3 ways[] = {{3, 0, 0}, {0, 0, 3}, {-3, 0, 0}, {0, 0, -3}};
        const int row = i / SIDE, quarters = i + row;
        tile.transform = (rpb_transform){ways[quarters % 4],
                                         {0, 0.01f, 0},
                                         ways[(quarters + 1) % 4],
                                         {6 * (float)(i % SIDE), 0, 6 * (float)row}};
        tiles[i] = rpb_occluder_collider(&tile, PLAIN);
    }
    static shader_ray rays[MOST_RAYS];
    rng random = {6};
    for (size_t i = 0; i < MOST_RAYS; i++) {
        float seam = 3 + 6 * (float)rng_below(&random, SIDE - 1), along = rng_float(&random, 0, 42);
        rpb_vec3 from = rng_vec3(&random, 1, 90);
        rays[i] =
            ray_between(from, i % 2 ? (rpb_vec3){seam, 0, along} : (rpb_vec3){along, 0, seam});
    }
    assert_holds(scene_of(tiles, COUNT_OF(tiles)), rays, MOST_RAYS);
    rpb_shape_release(tile.shape);
}

// By hand, since the packer makes no tree so deep: each inner node has a leaf, and then the rest.
// Leaf i is a small ball at x = i and z = -i, in a box that every ray meets. From below, each is
// therefore kept for later.
static void a_full_stack_loses_nothing(void **state)
{
    (void)state;
    enum { LEAVES = 60, NODES = 2 * LEAVES - 1, RECORDS = 1 + 3 * NODES };
    static float slots[RECORDS + 8 * LEAVES][4] = {{NODES, LEAVES, RECORDS, 0}};
    shader_ray rays[LEAVES];
    for (int node = 0; node < NODES; node++) {
        bool is_leaf = node % 2 == 1 || node == NODES - 1;
        const int leaf = node / 2;
        float i = (float)leaf, (*at)[4] = &slots[1 + 3 * node];
        const float box[3][4] = {{-1, -1, is_leaf ? -i - 1 : -LEAVES, is_leaf ? i : 0},
                                 {LEAVES, 1, 1 - i, is_leaf},
                                 {is_leaf ? (float)node + 1 : NODES, 0, 0, 0}};
        const float ball[3][4] = {{i, 0, -i, 0}, {0.25f, 0, 0, 0}, {0, 0, 0, i}};
        memcpy(at, box, sizeof box);
        memcpy(slots[RECORDS + 8 * leaf], ball, sizeof ball);
        rays[leaf] = (shader_ray){{i, 0, -99}, 0, {0, 0, 1}, 999};
    }
    shader_answer answers[LEAVES];
    cast_rays(&(rpb_packed){.floats = slots[0], .float_count = 4 * COUNT_OF(slots)}, rays, LEAVES,
              answers);
    for (int i = 0; i < LEAVES; i++)
        assert_true(answers[i].index == (float)i && answers[i].is_occluded == 1);
}

int run_leak_tests(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_ray_leaks_out_of_a_closed_mesh),
        cmocka_unit_test(no_ray_leaks_at_a_stitched_t_junction),
        cmocka_unit_test(no_ray_leaks_between_tiles),
        cmocka_unit_test(a_full_stack_loses_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
