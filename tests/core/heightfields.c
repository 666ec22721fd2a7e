// A height field answers as a mesh of its triangles does, which these tests make by themselves.
#include "support/survey.h"
#include "support/terrain.h"

#include <stdlib.h>

// Sizes on each side of a leaf, a patch, a tile and a node.
static const uint32_t sizes[][2] = {{2, 2},   {3, 2},    {4, 5},    {17, 18},  {33, 16}, {2, 131},
                                    {129, 9}, {130, 40}, {65, 258}, {1026, 4}, {3, 2100}};

static rpb_transform place_of(uint32_t kind, rng *random)
{
    rpb_transform place = placed(rng_vec3(random, -50, 50), kind == 1 ? 0 : kind, V(1, 1, 1));
    if (kind == 0) return rpb_identity();
    if (kind == 3) place = placed(V(4000, -300, 4000), 3, V(-2, 0.5f, 3));
    if (kind == 4) place.x = vec3_along(place.x, place.y, 0.7f);
    if (kind == 5) place.y = V(0, 0, 0);
    return place;
}

// Many pass exactly through a vertex or along an edge, and some start there.
static rpb_ray random_ray(const terrain *land, const rpb_transform *place, rng *random)
{
    rpb_vec3 target = terrain_point(land, random), from = terrain_point(land, random);
    uint32_t kind = rng_below(random, 8);
    if (kind < 3) from = vec3_along(target, rng_vec3(random, -1, 1), 6);
    if (kind == 3) from = vec3_along(target, V(0, 1, 0), rng_float(random, -9, 9));
    if (kind == 4) from = vec3_along(target, V(1, 0, 0), rng_float(random, -40, 40));
    if (kind == 5) from = vec3_along(target, rng_direction(random), 3000);
    if (kind == 0 || kind == 6) target = vec3_along(target, rng_vec3(random, -1, 1), 0.5f);
    rpb_ray ray =
        rpb_ray_between(rpb_transform_point(place, from), rpb_transform_point(place, target));
    if (rng_below(random, 3)) ray.max_distance = INFINITY;
    if (rng_below(random, 8) == 0) ray.min_distance = 0.5f;
    return ray;
}

static rpb_world *world_with(rpb_isa isa, rpb_shape *surface, rpb_transform place, rpb_shape *rock,
                             rpb_vec3 rock_position)
{
    rpb_world *world;
    assert_ok(rpb_world_create(&(rpb_world_options){.isa = isa}, &world));
    give_shape(world, 2, 0, rpb_shape_retain(surface), place);
    if (rock) give_shape(world, 1, 0, rpb_shape_retain(rock), placed(rock_position, 1, V(1, 1, 1)));
    return world;
}

// Returns how many rays hit.
static size_t assert_same_answers(const terrain *land, rpb_shape *field, uint32_t kind, rng *random)
{
    rpb_transform place = place_of(kind, random);
    rpb_shape *mesh = terrain_mesh(land);
    rpb_ray rays[SURVEY_RAYS];
    for (size_t i = 0; i < SURVEY_RAYS; i++)
        rays[i] = random_ray(land, &place, random);
    bundle_rays(rays, random);
    rpb_cast_options options = {.cull_back_faces = rng_below(random, 4) == 0};
    rpb_shape *rock = rng_below(random, 2) ? make_sphere(1) : NULL;
    rpb_vec3 where = rpb_transform_point(&place, terrain_point(land, random));
    rpb_world *world = world_with(RPB_ISA_BEST, mesh, place, rock, where);
    survey *expected = survey_world(world, rays, 1, &options);
    rpb_world_destroy(world);
    size_t hit_count = 0;
    for (rpb_isa isa = RPB_ISA_BEST; next_isa(&isa);) {
        world = world_with(isa, field, place, rock, where);
        survey *given = survey_world(world, rays, 1, &options);
        hit_count = assert_same_survey(rays, given, expected);
        free(given);
        rpb_world_destroy(world);
    }
    rpb_shape_release(rock);
    rpb_shape_release(mesh);
    free(expected);
    return hit_count;
}

static void every_query_answers_as_on_a_mesh(void **state)
{
    (void)state;
    size_t hit_count = 0, count = 6 * COUNT_OF(sizes);
    for (uint32_t i = 0; i < count; i++) {
        rng random = {i + 1};
        const uint32_t *size = sizes[i % COUNT_OF(sizes)];
        terrain land = terrain_random(size[0], size[1], &random);
        rpb_shape *field = terrain_field(&land, NULL);
        hit_count += assert_same_answers(&land, field, i % 6, &random);
        rpb_shape_release(field);
        terrain_free(&land);
    }
    assert_in_range(hit_count, count * SURVEY_RAYS / 3, count * SURVEY_RAYS);
}

static void its_triangles_and_bounds_are_those_of_the_mesh(void **state)
{
    (void)state;
    for (uint32_t i = 0; i < 3 * COUNT_OF(sizes); i++) {
        rng random = {i + 1};
        terrain land = terrain_random(sizes[i / 3][0], sizes[i / 3][1], &random);
        rpb_shape *field = terrain_field(&land, NULL);
        rpb_shape_info info;
        rpb_heightfield_info more;
        assert_ok(rpb_shape_get_info(field, &info));
        assert_ok(rpb_heightfield_get_info(field, &more));
        size_t count = 2 * (size_t)(land.grid.columns - 1) * (land.grid.rows - 1), removed = 0;
        assert_int_equal(info.triangle_count, count);
        rpb_vec3 *corners = allocate(3 * count, sizeof *corners), expected[3];
        assert_int_equal(rpb_shape_get_triangles(field, corners, count), count);
        for (size_t k = 0; k < count; k++) {
            bool is_left = terrain_triangle(&land, k, expected);
            removed += !is_left;
            for (size_t j = 0; !is_left && j < 3; j++)
                expected[j] = corners[3 * k];
            assert_memory_equal(corners + 3 * k, expected, sizeof expected);
        }
        assert_int_equal(more.removed_triangles, removed);

        // That mesh has the points which stand for the holes, so they must lie on the surface.
        rpb_shape *meshes[2] = {terrain_mesh(&land), make_mesh(corners, count)};
        for (size_t k = 0; k < 2; k++) {
            rpb_shape_info of_mesh;
            assert_ok(rpb_shape_get_info(meshes[k], &of_mesh));
            if (removed < count)
                assert_memory_equal(&info.bounds, &of_mesh.bounds, sizeof info.bounds);
            rpb_shape_release(meshes[k]);
        }
        free(corners);
        rpb_shape_release(field);
        terrain_free(&land);
    }
}

static rpb_heightfield_region random_region(const rpb_heightfield_grid *grid, rng *random)
{
    rpb_heightfield_region region = {rng_below(random, grid->columns),
                                     rng_below(random, grid->rows), 0, 0};
    if (grid->columns > 128 && rng_below(random, 2)) region.column = 126 + rng_below(random, 3);
    if (grid->rows > 128 && rng_below(random, 2)) region.row = 126 + rng_below(random, 3);
    region.columns =
        1 + rng_below(random, grid->columns - region.column) % (rng_below(random, 2) ? 3 : 40);
    region.rows = 1 + rng_below(random, grid->rows - region.row) % (rng_below(random, 2) ? 3 : 40);
    return region;
}

// Gives each sample of a region the height, or the hole, of some other one.
static rpb_shape *shuffle_region(terrain *land, const rpb_shape *field, rng *random)
{
    rpb_heightfield_region region = random_region(&land->grid, random);
    float heights[40 * 40];
    for (uint32_t i = 0; i < region.columns * region.rows; i++) {
        size_t at = (region.row + i / region.columns) * land->grid.columns + region.column +
                    i % region.columns;
        land->heights[at] = heights[i] =
            land->heights[rng_below(random, land->grid.columns * land->grid.rows)];
    }
    rpb_shape *edited;
    assert_ok(rpb_heightfield_edit(field, &region, heights, &edited));
    return edited;
}

static void assert_holds(const rpb_shape *field, const terrain *land)
{
    size_t count = (size_t)land->grid.columns * land->grid.rows;
    float *heights = allocate(count, sizeof *heights);
    rpb_heightfield_region whole = {0, 0, land->grid.columns, land->grid.rows};
    assert_ok(rpb_heightfield_read(field, &whole, heights));
    for (size_t i = 0; i < count; i++)
        assert_true(heights[i] == land->heights[i] ||
                    (isnan(heights[i]) && isnan(land->heights[i])));
    free(heights);
}

static void an_edit_changes_its_region_and_leaves_the_old_version(void **state)
{
    (void)state;
    for (uint32_t i = 0; i < 2 * COUNT_OF(sizes); i++) {
        rng random = {i + 100}, again = random;
        terrain land = terrain_random(sizes[i / 2][0], sizes[i / 2][1], &random);
        terrain first = terrain_random(sizes[i / 2][0], sizes[i / 2][1], &again);
        rpb_shape *old = terrain_field(&land, NULL), *field = rpb_shape_retain(old);
        for (int edit = 0; edit < 12; edit++) {
            rpb_shape *next = shuffle_region(&land, field, &random);
            rpb_shape_release(field);
            field = next;
        }
        assert_holds(old, &first);
        rpb_shape_release(old);
        assert_holds(field, &land);
        assert_same_answers(&land, field, i % 3, &random);
        rpb_shape_release(field);
        terrain_free(&first);
        terrain_free(&land);
    }
}

static void no_ray_passes_between_cells_or_tiles(void **state)
{
    (void)state;
    enum { TILE = 10, TILES = 4, SIDE = TILE * TILES + 1 };
    rng random = {7};
    float heights[SIDE * SIDE];
    for (size_t i = 0; i < COUNT_OF(heights); i++)
        heights[i] = rng_float(&random, 0, 0.1f);
    terrain land = {{SIDE, SIDE, {0.3, 0.7}, 1000, -20, RPB_SAMPLE_FLOAT, 0, 0}, heights, NULL};
    for (uint32_t kind = 0; kind < 5; kind++) {
        rpb_transform place = place_of(kind, &random);
        rpb_world *world = make_world();
        for (int32_t i = 0; i < TILES * TILES; i++) {
            int32_t column = i % TILES * TILE, row = i / TILES * TILE;
            rpb_heightfield_desc tile = {.grid = land.grid,
                                         .samples = &heights[row * SIDE + column],
                                         .row_stride = SIDE * sizeof(float)};
            tile.grid.columns = tile.grid.rows = TILE + 1;
            tile.grid.first_column += column;
            tile.grid.first_row += row;
            rpb_shape *shape;
            assert_ok(rpb_shape_heightfield(&tile, &shape));
            give_shape(world, (uint64_t)i, 0, shape, place);
        }
        assert_ok(rpb_world_optimize(world));
        for (int i = 0; i < 20000; i++) {
            uint32_t column = TILE * (1 + rng_below(&random, TILES - 1)),
                     row = 1 + rng_below(&random, SIDE - 3);
            rpb_vec3 a = terrain_vertex(&land, i % 2 ? column : row, i % 2 ? row : column);
            rpb_vec3 b = terrain_vertex(&land, i % 2 ? column : row + 1, i % 2 ? row + 1 : column);
            rpb_vec3 target =
                vec3_along(a, vec3_along(b, a, -1), i % 3 ? rng_float(&random, 0, 1) : 0);
            rpb_vec3 from =
                vec3_along(target, vec3_along(V(0, 1, 0), rng_direction(&random), 0.4f), 5);
            rpb_ray ray =
                ray_towards(rpb_transform_point(&place, from), rpb_transform_point(&place, target));
            assert_true(rpb_cast_any(world, &ray, NULL));
        }
        rpb_world_destroy(world);
    }
}

static rpb_shape *make_plain(uint32_t side, const rpb_allocator *allocator)
{
    terrain land = {
        {side, side, .spacing = {1, 1}}, allocate((size_t)side * side, sizeof(float)), NULL};
    rpb_shape *field = terrain_field(&land, allocator);
    terrain_free(&land);
    return field;
}

static void a_float_sample_takes_under_six_bytes(void **state)
{
    (void)state;
    const uint32_t sides[] = {64, 65, 66, 100, 130, 258, 1025};
    for (size_t i = 0; i < COUNT_OF(sides); i++) {
        test_allocator memory;
        test_allocator_init(&memory);
        rpb_shape *field = make_plain(sides[i], &memory.allocator);
        rpb_shape_info info;
        assert_ok(rpb_shape_get_info(field, &info));
        assert_int_equal(info.memory, memory.live_bytes);
        assert_in_range(info.memory, 1, 6 * sides[i] * sides[i]);
        rpb_shape_release(field);
        assert_int_equal(memory.live_bytes, 0);
    }
}

static void a_history_of_digging_keeps_only_what_was_dug(void **state)
{
    (void)state;
    test_allocator memory;
    test_allocator_init(&memory);
    rpb_shape *field = make_plain(1025, &memory.allocator);
    size_t whole = memory.live_bytes;
    rpb_world *world = world_of(field, rpb_identity());
    rpb_history *history;
    assert_ok(rpb_history_create(NULL, &history));
    for (uint32_t tick = 0; tick < 100; tick++) {
        float depth = -(float)tick;
        assert_ok(
            rpb_heightfield_edit(field, &(rpb_heightfield_region){300, 500, 1, 1}, &depth, &field));
        assert_ok(rpb_world_set_shape(world, 1, 0, field));
        rpb_shape_release(field);
        assert_ok(rpb_history_record(history, world, tick));
    }
    rpb_history_info info;
    assert_ok(rpb_history_get_info(history, &info));
    assert_int_equal(info.tick_count, 64);
    assert_in_range(info.memory, memory.live_bytes - whole, 2 * whole);
    rpb_ray ray = rpb_ray_from(V(300, 1, 500), V(0, -1, 0));
    for (uint32_t tick = 36; tick < 99; tick++) {
        rpb_hit hit;
        ray.time = tick + 0.5;
        assert_ok(rpb_history_cast_batch(history, &ray, 1, NULL, &hit));
        assert_true(hit.distance == (float)tick + 1);
    }
    rpb_history_destroy(history);
    rpb_world_destroy(world);
    assert_int_equal(memory.live_bytes, 0);
}

static void a_failed_allocation_leaks_nothing(void **state)
{
    (void)state;
    rng random = {3};
    terrain land = terrain_random(260, 130, &random);
    const float heights[4] = {NAN, NAN, NAN, NAN};
    rpb_status status = RPB_ERROR_OUT_OF_MEMORY;
    for (size_t calls = 1; status != RPB_OK; calls++) {
        test_allocator memory;
        test_allocator_init(&memory);
        memory.fail_from = calls;
        rpb_heightfield_desc desc = {
            &memory.allocator, {260, 130, .spacing = {1, 1}}, land.heights, 0, NULL};
        rpb_shape *field, *edited = NULL;
        status = rpb_shape_heightfield(&desc, &field);
        if (status == RPB_OK)
            status = rpb_heightfield_edit(field, &(rpb_heightfield_region){127, 127, 2, 2}, heights,
                                          &edited);
        // Two versions and the ancestry that they share, six tiles, and the four that are edited.
        assert_status(status, calls > 2 + 1 + 6 + 4 ? RPB_OK : RPB_ERROR_OUT_OF_MEMORY);
        rpb_shape_release(field);
        rpb_shape_release(edited);
        assert_int_equal(memory.live_bytes, 0);
    }
    terrain_free(&land);
}

static void bad_input_is_refused(void **state)
{
    (void)state;
    const struct {
        rpb_heightfield_grid grid;
        float height;
        rpb_status status;
    } cases[] = {
        {{1, 2, .spacing = {1, 1}}, 0, RPB_ERROR_ARGUMENT},
        {{2, 8194, .spacing = {1, 1}}, 0, RPB_ERROR_LIMIT},
        {{2, 2, .spacing = {1, 0}}, 0, RPB_ERROR_ARGUMENT},
        {{2, 2, .spacing = {-1, 1}}, 0, RPB_ERROR_NEGATIVE_SIZE},
        {{2, 2, .spacing = {NAN, 1}}, 0, RPB_ERROR_NOT_FINITE},
        {{2, 2, .spacing = {1, 1}, .first_row = 1 << 30}, 0, RPB_ERROR_ARGUMENT},
        {{2, 2, .spacing = {1e17, 1}, .first_column = 10}, 0, RPB_ERROR_LIMIT},
        {{2, 2, .spacing = {1, 1}}, -INFINITY, RPB_ERROR_NOT_FINITE},
        {{2, 2, .spacing = {1, 1}}, -3e38f, RPB_ERROR_LIMIT},
        {{2, 2, .spacing = {1, 1}, .sample_type = RPB_SAMPLE_16}, 0, RPB_ERROR_ARGUMENT},
        {{2, 2, .spacing = {1, 1}, .sample_type = (rpb_sample_type)2}, 0, RPB_ERROR_ARGUMENT},
    };
    rpb_shape *shape, *box = make_box(1, 1, 1), *field;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        float heights[4] = {0, 0, 0, cases[i].height};
        rpb_heightfield_desc desc = {.grid = cases[i].grid, .samples = heights};
        assert_status(rpb_shape_heightfield(&desc, &shape), cases[i].status);
        assert_null(shape);
    }
    const uint16_t samples[4] = {0};
    rpb_heightfield_desc desc = {.grid = {2, 2, {1, 1}, 0, 0, RPB_SAMPLE_16, 0.5, -1},
                                 .samples = samples};
    assert_ok(rpb_shape_heightfield(&desc, &field));
    rpb_heightfield_region one = {1, 1, 1, 1}, outside = {1, UINT32_MAX, 1, 2};
    float height = -1.3f;
    assert_status(rpb_heightfield_edit(field, &one, &height, &shape), RPB_ERROR_LIMIT);
    assert_status(rpb_heightfield_edit(field, &outside, &height, &shape), RPB_ERROR_ARGUMENT);
    assert_status(rpb_heightfield_edit(box, &one, &height, &shape), RPB_ERROR_ARGUMENT);
    assert_status(rpb_heightfield_read(field, &outside, &height), RPB_ERROR_ARGUMENT);
    assert_status(rpb_heightfield_read(field, &one, NULL), RPB_ERROR_NULL);
    height = 2.3f;
    assert_ok(rpb_heightfield_edit(field, &one, &height, &shape));
    assert_ok(rpb_heightfield_read(shape, &one, &height));
    assert_true(height == 2.5f);
    rpb_shape_release(shape);
    rpb_shape_release(field);
    rpb_shape_release(box);
}

// Sizes in geometric progression make a tree so tall that a batch's stacks are nearly full.
static void a_batch_finds_fields_deep_in_a_world(void **state)
{
    (void)state;
    rng random = {9};
    terrain land = terrain_random(5, 5, &random);
    land.grid.first_column = land.grid.first_row = -2;
    rpb_shape *shapes[2] = {terrain_field(&land, NULL), terrain_mesh(&land)};
    rpb_ray rays[SURVEY_RAYS];
    rpb_hit hits[2][SURVEY_RAYS];
    for (size_t i = 0; i < SURVEY_RAYS; i++)
        rays[i] = rpb_ray_from(vec3_scale(rng_vec3(&random, -1, 1), 1e-9f),
                               vec3_along(V(0, 1, 0), rng_direction(&random), 0.01f));
    for (size_t side = 0; side < 2; side++) {
        rpb_world *world = make_world();
        rpb_collider_desc colliders[100];
        for (size_t i = 0; i < COUNT_OF(colliders); i++) {
            float size = powf(1.4f, (float)i - 50);
            colliders[i] = rpb_collider(i, shapes[side]);
            colliders[i].transform = placed(V(0, size, 0), 0, V(size, size / 99, size));
        }
        assert_ok(rpb_world_add_batch(world, colliders, COUNT_OF(colliders)));
        assert_int_equal(rpb_cast_batch(world, rays, SURVEY_RAYS, NULL, hits[side]), SURVEY_RAYS);
        rpb_world_destroy(world);
        rpb_shape_release(shapes[side]);
    }
    assert_memory_equal(hits[0], hits[1], sizeof hits[0]);
    terrain_free(&land);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_query_answers_as_on_a_mesh),
        cmocka_unit_test(its_triangles_and_bounds_are_those_of_the_mesh),
        cmocka_unit_test(an_edit_changes_its_region_and_leaves_the_old_version),
        cmocka_unit_test(no_ray_passes_between_cells_or_tiles),
        cmocka_unit_test(a_float_sample_takes_under_six_bytes),
        cmocka_unit_test(a_history_of_digging_keeps_only_what_was_dug),
        cmocka_unit_test(a_failed_allocation_leaks_nothing),
        cmocka_unit_test(bad_input_is_refused),
        cmocka_unit_test(a_batch_finds_fields_deep_in_a_world),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
