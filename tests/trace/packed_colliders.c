// How colliders pack: as themselves where they can, and else as triangles close to their surface.
#include "trace/walker.h"

#include <stdlib.h>
#include <string.h>

// Takes the caller's reference to the shape.
static rpb_occluder only_record(rpb_shape *shape, rpb_transform place)
{
    rpb_occluder occluder = shape_occluder(shape, place);
    rpb_packed packed = checked_pack(&occluder, 1, 0);
    assert_int_equal(record_count(&packed), 1);
    rpb_occluder record = record_at(&packed, 0);
    rpb_packed_destroy(&packed);
    rpb_shape_release(shape);
    return record;
}

static void evenly_scaled_spheres_and_aligned_boxes_stay_what_they_are(void **state)
{
    (void)state;
    rng random = {8};
    for (uint64_t seed = 0; seed < 100; seed++) {
        rpb_vec3 at = rng_vec3(&random, -50, 50);
        rpb_occluder ball = only_record(make_sphere(0.7f), placed(at, seed, V(3, -3, 3)));
        assert_int_equal(ball.type, RPB_OCCLUDER_SPHERE);
        assert_vector_near(ball.points[0], at, 0);
        assert_near(ball.radius, 2.1, 1e-5);
        if (!seed) assert_true(ball.radius >= 3.0 * 0.7f);

        rpb_transform quarter_turn = {{0, 3, 0}, {-1, 0, 0}, {0, 0, -2}, at};
        rpb_occluder box = only_record(make_box(0.1f, 0.3f, 0.7f), quarter_turn);
        assert_int_equal(box.type, RPB_OCCLUDER_BOX);
        for (int side = 0; side < 2; side++) {
            vector half = scaled(minus(widen(box.points[side]), widen(at)), side ? 1 : -1);
            vector spare = minus(half, (vector){0.5 * 0.3f, 1.5 * 0.1f, 0.7f});
            assert_true(spare.x >= 0 && spare.y >= 0 && spare.z >= 0 && length(spare) < 2e-5);
        }
    }
}

static void egg_support(void *context, const double direction[3], double point[3])
{
    (void)context;
    vector stretched = {direction[0], 2 * direction[1], 0.5 * direction[2]};
    for (int i = 0; i < 3; i++)
        point[i] = direction[i] * (const double[]){1, 4, 0.25}[i] / length(stretched);
}

static int compare_edges(const void *a, const void *b)
{
    return memcmp(a, b, 2 * sizeof(rpb_vec3));
}

// Every edge is run along as often in one direction as in the other.
static void assert_closed(const rpb_packed *packed)
{
    size_t count = 3 * record_count(packed), size = 2 * sizeof(rpb_vec3);
    rpb_vec3 *forth = allocate(count, size), *back = allocate(count, size);
    for (size_t e = 0; e < count; e++) {
        rpb_occluder record = record_at(packed, e / 3);
        assert_int_equal(record.type, RPB_OCCLUDER_TRIANGLE);
        forth[2 * e] = back[2 * e + 1] = record.points[e % 3];
        forth[2 * e + 1] = back[2 * e] = record.points[(e + 1) % 3];
    }
    qsort(forth, count, size, compare_edges);
    qsort(back, count, size, compare_edges);
    assert_true(memcmp(forth, back, count * size) == 0);
    free(forth);
    free(back);
}

// How far the shape reaches along a unit direction.
static double extent(const rpb_occluder *source, vector way)
{
    const rpb_transform *place = &source->transform;
    vector local = {dot(widen(place->x), way), dot(widen(place->y), way),
                    dot(widen(place->z), way)};
    rpb_vec3 point;
    assert_ok(rpb_shape_get_support(source->shape, narrow(local), &point));
    return dot(widen(rpb_transform_point(place, point)), way);
}

// The shape stands no farther than the tolerance beyond any triangle's plane, and holds its
// corners.
static void assert_hugs(const rpb_packed *packed, const rpb_occluder *source, double tolerance)
{
    rng random = {9};
    double width = 0;
    for (int i = 0; i < 500; i++) {
        vector way = widen(rng_direction(&random));
        width = fmax(width, extent(source, way) + extent(source, scaled(way, -1)));
    }
    for (size_t r = 0; r < record_count(packed); r++) {
        rpb_occluder record = record_at(packed, r);
        vector a = widen(record.points[0]);
        vector way =
            unit(cross(minus(widen(record.points[1]), a), minus(widen(record.points[2]), a)));
        double gap =
            fmin(extent(source, way) - dot(a, way), extent(source, scaled(way, -1)) + dot(a, way));
        assert_true(gap >= -1e-5);
        assert_near(gap, 0, tolerance * width);
    }
}

static void other_solids_become_closed_surfaces_within_the_tolerance(void **state)
{
    (void)state;
    rpb_shape *egg, *wedge;
    assert_ok(rpb_shape_convex(&(rpb_convex_desc){.support = egg_support}, &egg));
    assert_ok(rpb_shape_wedge(&(rpb_box_desc){.size = {1, 2, 3}}, &wedge));
    rpb_shape *shapes[] = {
        make_box(1, 2, 3), wedge, make_sphere(1), make_capsule(0.5f, 2), make_cylinder(0.5f, 1, 2),
        make_cone(1, 2),   egg};
    const float tolerances[] = {0.25f, 0.02f, 0, 0.001f};
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        for (size_t j = 0; j < COUNT_OF(tolerances); j++) {
            rpb_vec3 scale = j % 2 ? V(1, 1.01f, 1) : V(2, -1, 0.5f);
            rpb_occluder source = shape_occluder(shapes[i], placed(V(1, 2, 3), j + 1, scale));
            rpb_packed packed = checked_pack(&source, 1, tolerances[j]);
            assert_true(record_count(&packed) >= 4);
            assert_closed(&packed);
            assert_hugs(&packed, &source, tolerances[j] > 0 ? tolerances[j] : 0.003);
            rpb_packed_destroy(&packed);
        }
        rpb_shape_release(shapes[i]);
    }
}

static void a_mesh_packs_in_world_space_with_its_order_and_colours(void **state)
{
    (void)state;
    rpb_vec3 corners[3 * 48];
    write_ball(2, corners);
    const rpb_model_surface red = {10, 20, {1, 0, 0, 1}, ""};
    rpb_occluder scene[] = {rpb_occluder_sphere(WHITE, 1, MATTE),
                            shape_occluder(make_mesh(corners, 48), placed(WHITE, 3, V(2, 1, 3)))};
    scene[1].surfaces = &red;
    scene[1].surface_count = 1;
    rpb_packed packed = checked_pack(scene, 2, 0);
    assert_memory_equal(packed.first_primitives, ((uint32_t[]){0, 1, 49}), 3 * sizeof(uint32_t));
    assert_int_equal(record_count(&packed), 49);
    for (size_t r = 0; r < 49; r++) {
        rpb_occluder record = record_at(&packed, r);
        if (record.id == 0) continue;
        size_t triangle = (size_t)record.id - 1;
        assert_near(record.material.albedo.x, triangle >= 10 && triangle < 30 ? 1 : 0.5, 0);
        for (size_t k = 0; k < 3; k++) {
            rpb_vec3 corner = rpb_transform_point(&scene[1].transform, corners[3 * triangle + k]);
            assert_vector_near(record.points[k], corner, 1e-6);
        }
    }
    rpb_packed_destroy(&packed);
    rpb_shape_release(scene[1].shape);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(evenly_scaled_spheres_and_aligned_boxes_stay_what_they_are),
        cmocka_unit_test(other_solids_become_closed_surfaces_within_the_tolerance),
        cmocka_unit_test(a_mesh_packs_in_world_space_with_its_order_and_colours),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
