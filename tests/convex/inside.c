// What holds a point, against voxels on a lattice and sums of solid angles; and signed distance.
#include "support/fixtures.h"

#include <string.h>

enum { SIDE = 4, MOST_CORNERS = 2 * 36 * SIDE * SIDE * SIDE, PIECES = 5 };
enum { BALL_CELLS = 6, BALL_TRIANGLES = 12 * BALL_CELLS * BALL_CELLS };

typedef struct soup {
    rpb_vec3 corners[MOST_CORNERS];
    size_t count; // Of triangles.
} soup;

static void add_triangle(soup *s, const rpb_vec3 *corners, bool is_flipped)
{
    for (size_t k = 0; k < 3; k++)
        s->corners[3 * s->count + k] = corners[is_flipped ? 2 - k : k];
    s->count++;
}

// One side of a cube, facing out.
static void add_side(soup *s, const int low[3], int size, int axis, bool is_high)
{
    rpb_vec3 ring[5];
    for (int k = 0; k < 5; k++) {
        int p[3] = {low[0], low[1], low[2]};
        p[axis] += is_high * size;
        p[(axis + 1) % 3] += (k == 1 || k == 2) * size;
        p[(axis + 2) % 3] += (k == 2 || k == 3) * size;
        ring[k] = V((float)p[0], (float)p[1], (float)p[2]);
    }
    add_triangle(s, ring, !is_high);
    add_triangle(s, ring + 2, !is_high);
}

static void add_cube(soup *s, int low, int size, bool is_inside_out)
{
    soup cube = {.count = 0};
    for (int side = 0; side < 6; side++)
        add_side(&cube, (const int[]){low, low, low}, size, side / 2, side % 2);
    for (size_t i = 0; i < cube.count; i++)
        add_triangle(s, &cube.corners[3 * i], is_inside_out);
}

static rpb_shape *make_cube(int low, int size, bool is_inside_out)
{
    soup s = {.count = 0};
    add_cube(&s, low, size, is_inside_out);
    return make_mesh(s.corners, s.count);
}

static bool holds(const rpb_world *world, rpb_vec3 point)
{
    return rpb_contains(world, point, UINT32_MAX, NULL);
}

static float distance_to(const rpb_world *world, rpb_vec3 point)
{
    return rpb_signed_distance(world, point, UINT32_MAX, NULL);
}

// A bit for each cell of a grid. Cells are 2 wide, so that whole points meet every kind of place.
typedef uint64_t voxels;

static bool has_cell(voxels cells, const int at[3])
{
    for (int k = 0; k < 3; k++)
        if (at[k] < 0 || at[k] >= SIDE) return false;
    return cells >> (at[0] + SIDE * (at[1] + SIDE * at[2])) & 1;
}

static bool voxels_hold(voxels cells, const int point[3])
{
    for (int i = 0; i < 8; i++) {
        int at[3];
        for (int k = 0; k < 3; k++)
            at[k] = (point[k] + 2 - (i >> k & 1)) / 2 - 1;
        if (has_cell(cells, at)) return true;
    }
    return false;
}

static void write_voxels(voxels cells, soup *s)
{
    s->count = 0;
    for (int i = 0; i < 6 * SIDE * SIDE * SIDE; i++) {
        int cell = i / 6, axis = i % 6 / 2;
        int at[3] = {cell % SIDE, cell / SIDE % SIDE, cell / SIDE / SIDE};
        const int low[3] = {2 * at[0], 2 * at[1], 2 * at[2]};
        if (!has_cell(cells, at)) continue;
        at[axis] += i % 2 ? 1 : -1;
        if (!has_cell(cells, at)) add_side(s, low, 2, axis, i % 2);
    }
}

typedef enum form {
    PLAIN,
    INSIDE_OUT,
    WOUND_AT_RANDOM,
    DOUBLED,
    TWO_SIDED,
    SKINNED,
    IN_PARTS,
    IN_PARTS_AT_RANDOM,
    IN_IDS,
    FORMS,
} form;

static rpb_shape *make_skin(const soup *s)
{
    rpb_shape *skin;
    const rpb_skin_desc desc = {.mesh = {.vertices = s->corners, .vertex_count = 3 * s->count}};
    assert_ok(rpb_shape_skin(&desc, &skin));
    return skin;
}

static rpb_world *build(const soup *whole, form kind, rpb_transform place, rng *random)
{
    rpb_world *world = make_world();
    uint32_t pieces = kind >= IN_PARTS ? PIECES : 1;
    for (uint32_t piece = 0; piece < pieces; piece++) {
        soup s = {.count = 0};
        for (size_t i = piece; i < whole->count; i += pieces) {
            bool is_random = kind == WOUND_AT_RANDOM || kind == IN_PARTS_AT_RANDOM;
            add_triangle(&s, &whole->corners[3 * i],
                         is_random ? rng_below(random, 2) : kind == INSIDE_OUT);
            if (kind == DOUBLED || kind == TWO_SIDED)
                add_triangle(&s, &whole->corners[3 * i], kind == TWO_SIDED);
        }
        give_shape(world, kind == IN_IDS ? piece + 1 : 1, piece,
                   kind == SKINNED ? make_skin(&s) : make_mesh(s.corners, s.count), place);
    }
    return world;
}

// Points of the floor, at y = 0, are left out if there is one.
static void check_lattice(const rpb_world *world, voxels cells, rpb_transform place, bool has_floor)
{
    enum { ROW = 2 * SIDE + 3, COUNT = ROW * ROW * ROW };
    rpb_vec3 points[COUNT];
    bool expected[COUNT], found[COUNT];
    size_t count = 0, inside_count = 0;
    for (int i = 0; i < COUNT; i++) {
        const int p[3] = {i % ROW - 1, i / ROW % ROW - 1, i / ROW / ROW - 1};
        if (has_floor && p[1] == 0) continue;
        points[count] = rpb_transform_point(&place, V((float)p[0], (float)p[1], (float)p[2]));
        expected[count] = voxels_hold(cells, p);
        inside_count += expected[count++];
    }
    size_t total = rpb_contains_batch(world, points, count, UINT32_MAX, NULL, found);
    assert_memory_equal(found, expected, count);
    assert_int_equal(total, inside_count);
}

static void closed_meshes_are_exact_in_line_with_edges_and_vertices(void **state)
{
    (void)state;
    // As it is, far off, mirrored, turned and scaled, and sheared: all with no rounding.
    const rpb_transform places[] = {
        rpb_identity(),
        rpb_translation(3e6f, -7, 0.5f),
        {.x = {0, 2, 0}, .y = {1, 0, 0}, .z = {0, 0, 0.5f}, .position = {1, 2, 3}},
        {.x = {1, 2, 2}, .y = {2, 1, -2}, .z = {-2, 2, -1}, .position = {-9, 0, 4}},
        {.x = {1, 1, 0}, .y = {3, -1, 1}, .z = {0, 5, 2}},
    };
    rng random = {1};
    for (form kind = 0; kind < FORMS; kind++) {
        for (size_t i = 0; i < COUNT_OF(places); i++) {
            voxels cells = rng_bits(&random);
            soup s;
            write_voxels(cells, &s);
            rpb_world *world = build(&s, kind, places[i], &random);
            check_lattice(world, cells, places[i], false);
            rpb_world_destroy(world);
        }
    }
}

static void add_floor(rpb_world *world, uint64_t id, uint32_t part, float height)
{
    const rpb_transform level = {
        .x = {0, 0, 999}, .y = {999, 0, 0}, .z = {0, 1, 0}, .position = {0, height, 0}};
    give_shape(world, id, part, make_square(), level);
}

static void a_floor_changes_nothing_on_it_or_under_it(void **state)
{
    (void)state;
    rng random = {2};
    for (form kind = 0; kind < IN_IDS; kind++) {
        voxels cells = rng_bits(&random);
        soup s;
        write_voxels(cells, &s);
        rpb_world *world = build(&s, kind, rpb_identity(), &random);
        add_floor(world, kind == PLAIN ? 1 : 0, 9, 0);
        check_lattice(world, cells, rpb_identity(), true);
        rpb_world_destroy(world);
    }
}

static void a_floor_in_the_same_mesh_or_id_changes_nothing(void **state)
{
    (void)state;
    const form kinds[] = {PLAIN, PLAIN, SKINNED, IN_PARTS};
    rng random = {5};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        voxels cells = rng_bits(&random);
        soup s;
        write_voxels(cells, &s);
        if (kinds[i] != IN_PARTS) add_side(&s, (const int[]){-999, -2000, -999}, 2000, 1, true);
        rpb_world *world = build(&s, kinds[i], rpb_identity(), &random);
        if (kinds[i] == IN_PARTS) add_floor(world, 1, 9, 0);
        check_lattice(world, cells, rpb_identity(), true);
        rpb_world_destroy(world);
    }
}

static void a_height_field_holds_nothing(void **state)
{
    (void)state;
    const float pit[9] = {99, 99, 99, 99, 0, 99, 99, 99, 99};
    const rpb_heightfield_desc desc = {.grid = {.columns = 3, .rows = 3, .spacing = {1, 1}},
                                       .samples = pit};
    rpb_shape *field;
    assert_ok(rpb_shape_heightfield(&desc, &field));
    rpb_world *world = world_of(field, rpb_identity());
    assert_false(holds(world, V(1, 9, 1)) || holds(world, V(1, -1, 1)));
    assert_true(distance_to(world, V(1, -1, 1)) == 1);
    rpb_world_destroy(world);
}

static void the_nearest_floats_to_a_slanted_face_fall_on_their_own_sides(void **state)
{
    (void)state;
    const rpb_vec3 o = {0, 0, 0}, x = {1, 0, 0}, y = {0, 1, 0}, z = {0, 0, 1};
    const rpb_vec3 corners[] = {x, y, z, V(-0.0f, 0, 0), z, y, o, x, z, o, y, x};
    rpb_world *world = world_of(make_mesh(corners, 4), rpb_identity());
    rng random = {3};
    for (int i = 0; i < 3000; i++) {
        rpb_vec3 p = rng_vec3(&random, 0.01f, 0.49f);
        p.z = 1 - p.x - p.y;
        if (i % 3) p.z = nextafterf(p.z, i % 3 == 1 ? 0 : 1);
        assert_true(holds(world, p) == ((double)p.x + p.y + p.z <= 1));
    }
    rpb_world_destroy(world);
}

// In two halves it is found by other rays, in the world's space.
static void a_turned_ball_is_the_same_whole_and_halved(void **state)
{
    (void)state;
    enum { HALF = BALL_TRIANGLES / 2 };
    rpb_vec3 ball[3 * BALL_TRIANGLES];
    write_ball(BALL_CELLS, ball);
    rng random = {6};
    for (uint64_t round = 1; round <= 12; round++) {
        rpb_vec3 position = rng_vec3(&random, 0, round % 3 ? 1 : 1e4f);
        rpb_transform place = placed(position, round, V(round % 2 ? 3 : -0.01f, 1.7f, 20));
        rpb_world *whole = world_of(make_mesh(ball, BALL_TRIANGLES), place), *halves = make_world();
        for (uint32_t part = 0; part < 2; part++)
            give_shape(halves, 1, part, make_mesh(&ball[3 * HALF * part], HALF), place);
        for (int i = 0; i < 400; i++) {
            rpb_vec3 corner = ball[rng_below(&random, COUNT_OF(ball))];
            if (i % 2) corner.x *= rng_float(&random, 0, 2);
            rpb_vec3 point = rpb_transform_point(&place, corner);
            assert_true(holds(whole, point) == holds(halves, point));
        }
        rpb_world_destroy(whole);
        rpb_world_destroy(halves);
    }
}

// By Van Oosterom and Strackee's formula for a triangle's solid angle.
static double winding_number(const soup *s, rpb_vec3 point)
{
    double sum = 0;
    for (size_t i = 0; i < s->count; i++) {
        double v[3][3], volume = 0, below = 1;
        for (size_t k = 0; k < 3; k++) {
            rpb_vec3 c = s->corners[3 * i + k];
            double dx = c.x - point.x, dy = c.y - point.y, dz = c.z - point.z;
            double length = sqrt(dx * dx + dy * dy + dz * dz);
            memcpy(v[k], (const double[]){dx / length, dy / length, dz / length}, sizeof v[k]);
        }
        for (int k = 0; k < 3; k++) {
            int a = (k + 1) % 3, b = (k + 2) % 3;
            volume += v[0][k] * (v[1][a] * v[2][b] - v[1][b] * v[2][a]);
            below += v[0][k] * v[1][k] + v[1][k] * v[2][k] + v[2][k] * v[0][k];
        }
        sum += atan2(volume, below);
    }
    return sum / (2 * acos(-1));
}

// It lacks a cap, and one in 25 of its other triangles.
static void write_holed_ball(soup *s, bool is_inside_out, rng *random)
{
    rpb_vec3 ball[3 * BALL_TRIANGLES];
    write_ball(BALL_CELLS, ball);
    s->count = 0;
    for (size_t i = 0; i < BALL_TRIANGLES; i++)
        if (ball[3 * i].x < 0.75f && rng_below(random, 25))
            add_triangle(s, &ball[3 * i], is_inside_out);
}

static void a_ball_with_holes_follows_its_winding_number(void **state)
{
    (void)state;
    rng random = {4};
    for (int round = 0; round < 4; round++) {
        soup s;
        write_holed_ball(&s, round == 1, &random);
        rpb_world *world = world_of(make_mesh(s.corners, s.count), rpb_identity());
        if (round >= 2) add_floor(world, (uint64_t)round - 1, 9, -1.5f);
        int inside_count = 0;
        for (int i = 0; i < 2000; i++) {
            rpb_vec3 point = rng_vec3(&random, -1.2f, 1.2f);
            double winding = fabs(winding_number(&s, point));
            if (winding > 0.5 && winding < 0.85) continue;
            assert_true(holds(world, point) == (winding > 0.5));
            inside_count += winding > 0.5;
        }
        assert_true(inside_count > 150);
        rpb_world_destroy(world);
    }
}

static void overlaps_are_inside_and_cavities_are_not(void **state)
{
    (void)state;
    soup s = {.count = 0};
    add_cube(&s, 0, 10, false);
    add_cube(&s, 8, 4, false);
    add_cube(&s, 1, 2, true);
    add_cube(&s, 4, 2, false);
    rpb_world *worlds[2] = {world_of(make_mesh(s.corners, s.count), rpb_identity()), make_world()};
    for (uint32_t part = 0; part < 4; part++)
        give_shape(worlds[1], 1, part, make_mesh(&s.corners[36 * part], 12), rpb_identity());
    for (int i = 0; i < 2; i++) {
        assert_true(holds(worlds[i], V(9, 9, 9)) && holds(worlds[i], V(5, 5, 5)));
        assert_true(holds(worlds[i], V(1, 2, 2)) && !holds(worlds[i], V(2, 2, 2)));
        assert_true(distance_to(worlds[i], V(2, 2, 2)) == 1);
        assert_true(distance_to(worlds[i], V(5, 5, 6.5f)) == -0.5f);
        rpb_world_destroy(worlds[i]);
    }
}

static void each_id_has_cavities_of_its_own(void **state)
{
    (void)state;
    const uint64_t ids[] = {UINT64_MAX, 0, 7, 3};
    rpb_world *world = make_world();
    for (size_t i = 0; i < COUNT_OF(ids); i++) {
        give_shape(world, ids[i], 0, make_cube(-4, 8, false), rpb_identity());
        give_shape(world, ids[i], 1, make_cube(-2, 4, true), rpb_identity());
    }
    assert_false(holds(world, V(0, 0, 0)));
    give_shape(world, 9, 0, make_cube(-1, 2, true), rpb_identity());
    assert_true(holds(world, V(0, 0, 0)));
    const rpb_cast_options without = {.ignored_ids = (const uint64_t[]){9}, .ignored_count = 1};
    assert_false(rpb_contains(world, V(0, 0, 0), UINT32_MAX, &without));
    assert_int_equal(rpb_find_containing(world, V(0, 0, 0), UINT32_MAX, NULL, NULL, 0), 0);
    rpb_world_destroy(world);
}

static void a_refit_that_tears_a_mesh_opens_it(void **state)
{
    (void)state;
    soup s = {.count = 0};
    add_cube(&s, -1, 2, false);
    rpb_shape *cube = make_mesh(s.corners, s.count), *attached, *torn;
    assert_ok(rpb_shape_attach(cube, 0, NULL, &attached));
    rpb_world *world = world_of(attached, rpb_identity());
    assert_true(holds(world, V(0.5f, 0, 0)));
    for (size_t i = 6; i < 12; i++)
        s.corners[i].x = 50;
    assert_ok(
        rpb_shape_refit(cube, &(rpb_mesh_desc){.vertices = s.corners, .vertex_count = 36}, &torn));
    give_shape(world, 2, 0, torn, rpb_translation(0, 9, 0));
    assert_false(holds(world, V(-1.5f, 9, 0)) || holds(world, V(1.5f, 9, 0)));
    assert_true(holds(world, V(-0.5f, 9, 0)) && !holds(world, V(0.99f, 9, 0)));
    rpb_shape_release(cube);
    rpb_world_destroy(world);
}

static void the_past_holds_what_it_held(void **state)
{
    (void)state;
    rpb_world *world = make_world();
    rpb_history *history;
    const rpb_world *past;
    const rpb_transform later = rpb_translation(8, 0, 0);
    give_shape(world, 1, 0, make_cube(-1, 2, false), rpb_identity());
    assert_ok(rpb_history_create(NULL, &history));
    assert_ok(rpb_history_record(history, world, 0));
    assert_ok(rpb_world_move(world, 1, 0, &later));
    assert_ok(rpb_history_record(history, world, 1));
    assert_ok(rpb_history_snapshot(history, 0.5, &past));
    assert_true(holds(past, V(5, 1, 0)) && !holds(past, V(8, 0, 0)) && !holds(past, V(0, 0, 0)));
    assert_true(distance_to(past, V(4, 0, 0)) == -1);
    rpb_snapshot_release(past);
    rpb_history_destroy(history);
    rpb_world_destroy(world);
}

static bool spares_the_second(void *context, size_t index, uint64_t id, uint32_t part)
{
    (void)context;
    (void)id;
    (void)part;
    return index != 1;
}

static void signed_distance_reaches_the_nearest_surface_of_anything(void **state)
{
    (void)state;
    rpb_world *world = world_of(make_sphere(4), rpb_identity());
    give_shape(world, 2, 0, make_box(2, 2, 2), rpb_translation(3, 0, 0));
    const rpb_vec3 points[] = {{-3, 0, 0}, {0, 0, 0},   {0, 0, 0},       {0, 4, 0},
                               {0, 7, 0},  {NAN, 0, 0}, {0, INFINITY, 0}};
    const rpb_cast_options options = {.predicate = spares_the_second};
    float found[COUNT_OF(points)];
    bool inside[COUNT_OF(points)];
    rpb_signed_distance_batch(world, points, COUNT_OF(points), UINT32_MAX, &options, found);
    assert_true(found[0] == -1 && found[1] == INFINITY && found[3] == 0 && found[4] == 3);
    assert_near(found[2], -2, 1e-6);
    assert_true(isnan(found[5]) && isnan(found[6]));
    assert_int_equal(
        rpb_contains_batch(world, points, COUNT_OF(points), UINT32_MAX, &options, inside), 3);
    assert_true(inside[0] && inside[2] && inside[3]);
    assert_true(rpb_signed_distance(world, points[0], 0, NULL) == INFINITY);
    assert_true(distance_to(NULL, points[0]) == INFINITY && !holds(NULL, points[0]));
    assert_int_equal(rpb_contains_batch(world, NULL, 1, UINT32_MAX, NULL, inside), 0);
    rpb_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(closed_meshes_are_exact_in_line_with_edges_and_vertices),
        cmocka_unit_test(a_floor_changes_nothing_on_it_or_under_it),
        cmocka_unit_test(a_floor_in_the_same_mesh_or_id_changes_nothing),
        cmocka_unit_test(a_height_field_holds_nothing),
        cmocka_unit_test(the_nearest_floats_to_a_slanted_face_fall_on_their_own_sides),
        cmocka_unit_test(a_turned_ball_is_the_same_whole_and_halved),
        cmocka_unit_test(a_ball_with_holes_follows_its_winding_number),
        cmocka_unit_test(overlaps_are_inside_and_cavities_are_not),
        cmocka_unit_test(each_id_has_cavities_of_its_own),
        cmocka_unit_test(a_refit_that_tears_a_mesh_opens_it),
        cmocka_unit_test(the_past_holds_what_it_held),
        cmocka_unit_test(signed_distance_reaches_the_nearest_surface_of_anything),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
