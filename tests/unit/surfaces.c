// The contract for surfaces, with one that stores no triangle and has no tree: a strip of waves.
#include "support/fixtures.h"

#include "core/shape/mesh_hull.h"
#include "core/shape/surface.h"

enum { LEAVES = 12, TRIANGLES = LEAVES * RPB_LEAF_SIZE, CORNERS = 3 * TRIANGLES, MOST_HITS = 64 };

static rpb_vec3 corner_of(uint32_t triangle, uint32_t corner)
{
    uint32_t vertex = triangle + (triangle % 2 && corner ? 3 - corner : corner), row = vertex / 2;
    return V((float)row / 8, (float)(row * row % 5) / 2, (float)(vertex % 2) * 4);
}

static const rpb_leaf *get_leaf(const rpb_shape *shape, double share, uint32_t number,
                                rpb_leaf *room)
{
    (void)share;
    (void)shape;
    for (uint32_t lane = 0; lane < RPB_LEAF_SIZE; lane++) {
        room->triangles[lane] = number * RPB_LEAF_SIZE + lane;
        for (uint32_t k = 0; k < 3; k++)
            for (int axis = 0; axis < 3; axis++)
                room->corners[k][axis][lane] =
                    (float)rpb_axis_of(rpb_widen(corner_of(room->triangles[lane], k)), axis);
    }
    return room;
}

// One room serves every leaf, so a query that kept a pointer to one would go wrong.
static void find_near(const rpb_shape *shape, rpb_surface_query *query)
{
    rpb_leaf room;
    for (uint32_t number = LEAVES; number-- > 0;)
        query->take(query, get_leaf(shape, 0, number, &room), number);
}

static rpb_shape *make_strip(void)
{
    static const rpb_shape_class strip_class = {RPB_SHAPE_MESH, RPB_FAMILY_SURFACE,
                                                .surface = {find_near, get_leaf, NULL}};
    rpb_shape *strip;
    assert_ok(rpb_shape_create(&strip_class, NULL, 0, &strip));
    strip->triangle_count = TRIANGLES;
    strip->bounds = (rpb_bounds){V(0, 0, 0), V(6, 2, 4)};
    strip->reach = 4;
    return strip;
}

static rpb_shape *mesh_of(const rpb_shape *surface)
{
    rpb_vec3 corners[CORNERS];
    assert_int_equal(rpb_shape_get_triangles(surface, corners, TRIANGLES), TRIANGLES);
    for (uint32_t i = 0; i < CORNERS; i++)
        assert_true(rpb_vec3_equal(corners[i], corner_of(i / 3, i % 3)));
    return make_mesh(corners, TRIANGLES);
}

typedef struct answers {
    size_t counts[4];
    rpb_hit swept, overlapped, closest, crossed[MOST_HITS];
} answers;

static answers ask(const rpb_world *world, rpb_probe probe, rpb_ray ray)
{
    answers a = {0};
    a.counts[0] = rpb_sweep(world, &probe, &ray, NULL, &a.swept);
    a.counts[1] = rpb_find_closest(world, ray.origin, 3, RPB_ALL_LAYERS, NULL, &a.closest);
    a.counts[2] = rpb_cast_through(world, &ray, NULL, a.crossed, MOST_HITS);
    probe.transform.position = ray.origin;
    a.counts[3] = rpb_overlap(world, &probe, RPB_ALL_LAYERS, NULL, &a.overlapped, 1);
    return a;
}

static void a_surface_answers_as_a_mesh_of_its_triangles_does(void **state)
{
    (void)state;
    rng random = {15};
    rpb_transform place = placed(V(1, 2, 3), 4, V(1, -2, 1));
    rpb_shape *strip = make_strip(), *box = make_box(1, 0.5f, 2);
    rpb_world *meshed = world_of(mesh_of(strip), place), *generated = world_of(strip, place);
    size_t found[4] = {0};
    for (int i = 0; i < 500; i++) {
        rpb_vec3 from = rpb_transform_point(&place, rng_vec3(&random, -2, 6));
        rpb_ray ray = ray_towards(from, rpb_transform_point(&place, rng_vec3(&random, 0, 3)));
        answers given = ask(generated, rpb_probe_from(box), ray);
        answers expected = ask(meshed, rpb_probe_from(box), ray);
        assert_memory_equal(&given, &expected, sizeof given);
        for (size_t kind = 0; kind < 4; kind++)
            found[kind] += given.counts[kind] > 0;
    }
    for (size_t kind = 0; kind < 4; kind++)
        assert_in_range(found[kind], 30, 500);
    rpb_world_destroy(generated);
    rpb_world_destroy(meshed);
    rpb_shape_release(box);
}

static void info_names_the_family(void **state)
{
    (void)state;
    rpb_shape *shapes[] = {make_box(1, 1, 1), make_square()};
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        rpb_shape_info info;
        assert_ok(rpb_shape_get_info(shapes[i], &info));
        assert_int_equal(info.family, i ? RPB_FAMILY_SURFACE : RPB_FAMILY_SOLID);
        rpb_shape_release(shapes[i]);
    }
}

// A held prop is swept by this hull.
static void the_hull_of_any_surface_is_that_of_its_mesh(void **state)
{
    (void)state;
    rng random = {16};
    const float heights[12] = {NAN, NAN, NAN, 3, NAN, NAN, NAN, 1, -2, 0, 1, 2};
    rpb_shape *field;
    assert_ok(rpb_shape_heightfield(
        &(rpb_heightfield_desc){.grid = {4, 3, .spacing = {1, 2}}, .samples = heights}, &field));
    rpb_shape *mesh = make_mesh((const rpb_vec3[]){V(2, 1, 4), V(3, 2, 4), V(3, 1, 2)}, 1);
    rpb_shape hulls[2] = {rpb_hull_of_mesh(field), rpb_hull_of_mesh(mesh)};
    for (int i = 0; i < 100; i++) {
        rpb_vec3 direction = rng_direction(&random), points[2];
        for (size_t k = 0; k < 2; k++)
            assert_ok(rpb_shape_get_support(&hulls[k], direction, &points[k]));
        assert_true(rpb_vec3_equal(points[0], points[1]));
    }
    rpb_shape_release(field);
    rpb_shape_release(mesh);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_surface_answers_as_a_mesh_of_its_triangles_does),
        cmocka_unit_test(info_names_the_family),
        cmocka_unit_test(the_hull_of_any_surface_is_that_of_its_mesh),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
