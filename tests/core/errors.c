// Bad input gets the status that names it, and leaves everything as it was.
#include "support/random_scene.h"

#include <stdlib.h>
#include <string.h>

enum { RAY_COUNT = 200, BATCH = 40, UNUSED_ID = 12345 };

static const rpb_vec3 tetrahedron[] = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}};

// A refused shape is set to NULL, so it starts as something else.
static rpb_shape *made;

static rpb_shape **result(void)
{
    made = (rpb_shape *)&made;
    return &made;
}

#define assert_no_shape(call, expected) (assert_status(call, expected), assert_null(made))

static void assert_size_refused(float bad, rpb_status status)
{
    const rpb_box_desc boxes[] = {
        {.size = {bad, 1, 1}}, {.size = {1, bad, 1}}, {.size = {1, 1, bad}}};
    const rpb_cylinder_desc cylinders[] = {
        {.radius_top = bad}, {.radius_bottom = bad}, {.height = bad}};
    for (size_t i = 0; i < 3; i++) {
        assert_no_shape(rpb_shape_box(&boxes[i], result()), status);
        assert_no_shape(rpb_shape_cylinder(&cylinders[i], result()), status);
    }
    assert_no_shape(rpb_shape_sphere(&(rpb_sphere_desc){.radius = bad}, result()), status);
    assert_no_shape(rpb_shape_capsule(&(rpb_capsule_desc){.radius = bad}, result()), status);
    assert_no_shape(rpb_shape_capsule(&(rpb_capsule_desc){.height = bad}, result()), status);
    assert_no_shape(rpb_shape_cone(&(rpb_cone_desc){.radius = bad}, result()), status);
    assert_no_shape(rpb_shape_cone(&(rpb_cone_desc){.height = bad}, result()), status);
}

static void sizes_must_be_finite_and_not_negative(void **state)
{
    (void)state;
    assert_size_refused(-1e-30f, RPB_ERROR_NEGATIVE_SIZE);
    assert_size_refused(NAN, RPB_ERROR_NOT_FINITE);
    assert_size_refused(INFINITY, RPB_ERROR_NOT_FINITE);
}

static void shapes_need_their_pointers(void **state)
{
    (void)state;
    assert_no_shape(rpb_shape_box(NULL, result()), RPB_ERROR_NULL);
    assert_no_shape(rpb_shape_sphere(NULL, result()), RPB_ERROR_NULL);
    assert_no_shape(rpb_shape_capsule(NULL, result()), RPB_ERROR_NULL);
    assert_no_shape(rpb_shape_cylinder(NULL, result()), RPB_ERROR_NULL);
    assert_no_shape(rpb_shape_cone(NULL, result()), RPB_ERROR_NULL);
    assert_no_shape(rpb_shape_hull(NULL, result()), RPB_ERROR_NULL);
    assert_no_shape(rpb_shape_mesh(NULL, result()), RPB_ERROR_NULL);
    assert_no_shape(rpb_shape_hull(&(rpb_hull_desc){.point_count = 4}, result()), RPB_ERROR_NULL);
    assert_no_shape(rpb_shape_mesh(&(rpb_mesh_desc){.vertex_count = 3}, result()), RPB_ERROR_NULL);
    assert_status(rpb_shape_sphere(&(rpb_sphere_desc){.radius = 1}, NULL), RPB_ERROR_NULL);
    assert_status(rpb_shape_get_info(NULL, &(rpb_shape_info){0}), RPB_ERROR_NULL);
}

static void allocator_needs_both_functions(void **state)
{
    (void)state;
    test_allocator counter;
    test_allocator_init(&counter);
    counter.allocator.release = NULL;
    rpb_sphere_desc sphere = {.allocator = &counter.allocator, .radius = 1};
    assert_no_shape(rpb_shape_sphere(&sphere, result()), RPB_ERROR_NULL);
    rpb_world *world;
    rpb_world_options options = {.allocator = &counter.allocator};
    assert_status(rpb_world_create(&options, &world), RPB_ERROR_NULL);
}

static void bad_hulls_are_refused(void **state)
{
    (void)state;
    rpb_hull_desc desc = {.points = tetrahedron, .point_count = 4, .point_stride = 8};
    assert_no_shape(rpb_shape_hull(&desc, result()), RPB_ERROR_ARGUMENT);
    desc = (rpb_hull_desc){.points = tetrahedron, .point_count = RPB_MAX_TRIANGLES + 1};
    assert_no_shape(rpb_shape_hull(&desc, result()), RPB_ERROR_LIMIT);
    const rpb_vec3 points[] = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0, NAN, 0}};
    desc = (rpb_hull_desc){.points = points, .point_count = COUNT_OF(points)};
    assert_no_shape(rpb_shape_hull(&desc, result()), RPB_ERROR_NOT_FINITE);
}

static void bad_meshes_are_refused(void **state)
{
    (void)state;
    const rpb_vec3 vertices[] = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, INFINITY}};
    const uint32_t indices[] = {0, 1, 2, 0, 1, 3};
    const uint16_t short_indices[] = {0, 1, UINT16_MAX};
    const rpb_mesh_desc good = {
        .vertices = vertices, .vertex_count = 4, .indices = indices, .triangle_count = 1};

    rpb_mesh_desc desc = good;
    desc.triangle_count = 2;
    assert_no_shape(rpb_shape_mesh(&desc, result()), RPB_ERROR_NOT_FINITE);
    desc.vertex_count = 3;
    assert_no_shape(rpb_shape_mesh(&desc, result()), RPB_ERROR_INDEX);
    desc.indices = NULL;
    assert_no_shape(rpb_shape_mesh(&desc, result()), RPB_ERROR_INDEX);

    desc = good;
    desc.indices = short_indices;
    desc.index_type = RPB_INDEX_16;
    assert_no_shape(rpb_shape_mesh(&desc, result()), RPB_ERROR_INDEX);
    desc.index_type = (rpb_index_type)2;
    assert_no_shape(rpb_shape_mesh(&desc, result()), RPB_ERROR_ARGUMENT);

    desc = good;
    desc.vertex_stride = 8;
    assert_no_shape(rpb_shape_mesh(&desc, result()), RPB_ERROR_ARGUMENT);
    desc = good;
    desc.triangle_count = RPB_MAX_TRIANGLES + 1;
    assert_no_shape(rpb_shape_mesh(&desc, result()), RPB_ERROR_LIMIT);
}

static void assert_no_world(rpb_world_options options, rpb_status status)
{
    rpb_world *world = (rpb_world *)&world;
    assert_status(rpb_world_create(&options, &world), status);
    assert_null(world);
}

static void bad_world_options_are_refused(void **state)
{
    (void)state;
    assert_no_world((rpb_world_options){.isa = (rpb_isa)99}, RPB_ERROR_ARGUMENT);
#ifdef __x86_64__
    assert_no_world((rpb_world_options){.isa = RPB_ISA_NEON}, RPB_ERROR_UNSUPPORTED);
#else
    assert_no_world((rpb_world_options){.isa = RPB_ISA_AVX512}, RPB_ERROR_UNSUPPORTED);
#endif
    assert_status(rpb_world_create(NULL, NULL), RPB_ERROR_NULL);
}

// A world whose every edit is to be refused.
typedef struct watched {
    random_scene *scene;
    rpb_world *world;
    rpb_ray *rays;
    uint64_t fingerprint;
} watched;

static watched watch(void)
{
    watched it = {.scene = scene_create((scene_plan){.seed = 1, .count = 90})};
    it.world = scene_world(it.scene, NULL);
    it.rays = scene_rays(it.scene, RAY_COUNT);
    it.fingerprint = world_fingerprint(it.world, it.rays, RAY_COUNT);
    return it;
}

static void unwatch(watched *it)
{
    free(it->rays);
    rpb_world_destroy(it->world);
    scene_destroy(it->scene);
}

#define assert_refused(it, call, expected)                                                         \
    (assert_status(call, expected),                                                                \
     assert_int_equal(world_fingerprint((it).world, (it).rays, RAY_COUNT), (it).fingerprint))

// Alone, and as the first, a middle and the last of a batch of good ones.
static void assert_add_refused(watched it, rpb_collider_desc bad, rpb_status status)
{
    assert_refused(it, rpb_world_add(it.world, &bad), status);
    for (size_t place = 0; place < BATCH; place += (BATCH - 1) / 3) {
        rpb_collider_desc batch[BATCH];
        for (size_t i = 0; i < BATCH; i++)
            batch[i] = i == place ? bad : rpb_collider(100 + i, it.scene->specimens[i].shape);
        assert_refused(it, rpb_world_add_batch(it.world, batch, BATCH), status);
    }
}

static rpb_transform with_number(size_t index, float number)
{
    rpb_transform transform = rpb_identity();
    memcpy((char *)&transform + index * sizeof number, &number, sizeof number);
    return transform;
}

static void bad_colliders_are_not_added(void **state)
{
    (void)state;
    watched it = watch();
    assert_add_refused(it, it.scene->members[17].collider, RPB_ERROR_DUPLICATE);
    assert_add_refused(it, rpb_collider(UNUSED_ID, NULL), RPB_ERROR_NULL);

    rpb_collider_desc bad = rpb_collider(UNUSED_ID, it.scene->specimens[0].shape);
    const rpb_collider_desc twins[] = {bad, rpb_collider(1, bad.shape), bad};
    assert_refused(it, rpb_world_add_batch(it.world, twins, 3), RPB_ERROR_DUPLICATE);
    assert_refused(it, rpb_world_add_batch(it.world, twins, RPB_MAX_COLLIDERS), RPB_ERROR_LIMIT);

    bad.transform = (rpb_transform){0};
    assert_add_refused(it, bad, RPB_ERROR_ZERO_TRANSFORM);
    bad.transform = rpb_transform_from(V(0, 0, 0), (rpb_quat){0, 0, 0, 0}, V(1, 1, 1));
    assert_add_refused(it, bad, RPB_ERROR_NOT_FINITE);
    for (size_t i = 0; i < 12; i++) {
        bad.transform = with_number(i, i % 2 ? NAN : -INFINITY);
        assert_add_refused(it, bad, RPB_ERROR_NOT_FINITE);
    }
    unwatch(&it);
}

static void assert_move_refused(watched it, rpb_move bad, rpb_status status)
{
    if (bad.flags == 0)
        assert_refused(it, rpb_world_move(it.world, bad.id, bad.part, &bad.transform), status);
    rpb_move batch[BATCH];
    for (size_t i = 0; i < BATCH; i++) {
        const rpb_collider_desc *collider = &it.scene->members[i].collider;
        batch[i] =
            (rpb_move){.id = collider->id, .part = collider->part, .transform = rpb_identity()};
    }
    batch[BATCH - 1] = bad;
    assert_refused(it, rpb_world_move_batch(it.world, batch, BATCH), status);
}

static void bad_moves_move_nothing(void **state)
{
    (void)state;
    watched it = watch();
    rpb_move bad = {.id = UNUSED_ID, .transform = rpb_identity()};
    assert_move_refused(it, bad, RPB_ERROR_NOT_FOUND);
    bad.id = it.scene->members[60].collider.id;
    bad.part = 99;
    assert_move_refused(it, bad, RPB_ERROR_NOT_FOUND);
    bad.part = it.scene->members[60].collider.part;
    bad.flags = RPB_MOVE_TELEPORT << 1;
    assert_move_refused(it, bad, RPB_ERROR_ARGUMENT);
    bad.flags = 0;
    for (size_t i = 0; i < 12; i++) {
        bad.transform = with_number(i, i % 2 ? INFINITY : NAN);
        assert_move_refused(it, bad, RPB_ERROR_NOT_FINITE);
    }
    unwatch(&it);
}

static void unknown_collider_spoils_a_whole_batch(void **state)
{
    (void)state;
    watched it = watch();
    rpb_key keys[BATCH];
    const uint32_t layers[BATCH] = {0};
    rpb_world_list(it.world, keys, BATCH);
    keys[BATCH - 1].part = 99;
    assert_refused(it, rpb_world_set_layers_batch(it.world, keys, layers, BATCH),
                   RPB_ERROR_NOT_FOUND);
    assert_refused(it, rpb_world_remove_batch(it.world, keys, BATCH), RPB_ERROR_NOT_FOUND);
    assert_refused(it, rpb_world_set_layers(it.world, UNUSED_ID, 0, 1), RPB_ERROR_NOT_FOUND);
    assert_refused(it, rpb_world_remove(it.world, keys[0].id, 99), RPB_ERROR_NOT_FOUND);
    assert_refused(it, rpb_world_remove_id(it.world, UNUSED_ID), RPB_ERROR_NOT_FOUND);
    assert_status(rpb_world_get(it.world, UNUSED_ID, 0, &(rpb_collider_desc){0}),
                  RPB_ERROR_NOT_FOUND);
    unwatch(&it);
}

static void edits_need_their_pointers(void **state)
{
    (void)state;
    watched it = watch();
    rpb_collider_desc collider = it.scene->members[0].collider;
    rpb_key key = {collider.id, collider.part};
    assert_refused(it, rpb_world_add(it.world, NULL), RPB_ERROR_NULL);
    assert_refused(it, rpb_world_add_batch(it.world, NULL, 1), RPB_ERROR_NULL);
    assert_refused(it, rpb_world_move(it.world, key.id, key.part, NULL), RPB_ERROR_NULL);
    assert_refused(it, rpb_world_move_batch(it.world, NULL, 1), RPB_ERROR_NULL);
    assert_refused(it, rpb_world_set_layers_batch(it.world, &key, NULL, 1), RPB_ERROR_NULL);
    assert_refused(it, rpb_world_set_layers_batch(it.world, NULL, &key.part, 1), RPB_ERROR_NULL);
    assert_refused(it, rpb_world_remove_batch(it.world, NULL, 1), RPB_ERROR_NULL);
    assert_status(rpb_world_get(it.world, key.id, key.part, NULL), RPB_ERROR_NULL);
    assert_status(rpb_world_add(NULL, &collider), RPB_ERROR_NULL);
    assert_status(rpb_world_move(NULL, 0, 0, &collider.transform), RPB_ERROR_NULL);
    assert_status(rpb_world_set_layers(NULL, 0, 0, 1), RPB_ERROR_NULL);
    assert_status(rpb_world_remove(NULL, 0, 0), RPB_ERROR_NULL);
    assert_status(rpb_world_remove_id(NULL, 0), RPB_ERROR_NULL);
    assert_status(rpb_world_optimize(NULL), RPB_ERROR_NULL);
    assert_status(rpb_world_get(NULL, 0, 0, &collider), RPB_ERROR_NULL);
    unwatch(&it);
}

static void options_that_cannot_be_honoured_hit_nothing(void **state)
{
    (void)state;
    rpb_world *world = world_of(make_box(2, 2, 2), rpb_identity());
    rpb_ray ray = rpb_ray_from(V(0, 0, -5), V(0, 0, 1));
    assert_true(rpb_cast_any(world, &ray, &(rpb_cast_options){0}));
    assert_false(rpb_cast_any(world, &ray, &(rpb_cast_options){.inside = (rpb_inside_rule)3}));
    rpb_world_destroy(world);
}

static void every_status_has_its_own_text(void **state)
{
    (void)state;
    const char *unknown = rpb_status_text((rpb_status)999);
    assert_non_null(unknown);
    for (rpb_status status = RPB_OK; status <= RPB_ERROR_NO_SCALE; status++) {
        if (status == RPB_ERROR_ARGUMENT + 1) status = RPB_ERROR_NOT_FINITE; // No status is 4.
        assert_string_not_equal(rpb_status_text(status), unknown);
        for (rpb_status other = RPB_OK; other < status; other++)
            assert_string_not_equal(rpb_status_text(status), rpb_status_text(other));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sizes_must_be_finite_and_not_negative),
        cmocka_unit_test(shapes_need_their_pointers),
        cmocka_unit_test(allocator_needs_both_functions),
        cmocka_unit_test(bad_hulls_are_refused),
        cmocka_unit_test(bad_meshes_are_refused),
        cmocka_unit_test(bad_world_options_are_refused),
        cmocka_unit_test(bad_colliders_are_not_added),
        cmocka_unit_test(bad_moves_move_nothing),
        cmocka_unit_test(unknown_collider_spoils_a_whole_batch),
        cmocka_unit_test(edits_need_their_pointers),
        cmocka_unit_test(options_that_cannot_be_honoured_hit_nothing),
        cmocka_unit_test(every_status_has_its_own_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
