// Moves from arrays give the bits of the same moves made one at a time, or else change nothing.
#include "support/random_scene.h"

#include <stdlib.h>
#include <string.h>

enum { MOST = 700, RAY_COUNT = 60 };

// As an engine might hold it, but with nothing aligned.
enum { ID = 1, PART = 9, FLAGS = 13, ROTATION = 17, SCALE = 33, POSITION = 45, BODY_SIZE = 57 };

static rpb_transform transform_of(const rpb_world *world, uint64_t id, uint32_t part)
{
    rpb_collider_desc collider = {0};
    assert_ok(rpb_world_get(world, id, part, &collider));
    return collider.transform;
}

static void assert_placed(const rpb_world *world, uint64_t id, rpb_transform expected)
{
    rpb_transform found = transform_of(world, id, 0);
    assert_memory_equal(&found, &expected, sizeof found);
}

// A rotation may have any length, but a scale keeps to the range in which answers are promised.
static float any_number(rng *random, bool is_scale)
{
    static const float special[] = {0, -0.0f, 1, -1, 0.70710677f, 1e-5f, 50, 1e30f, 1e-42f};
    uint32_t kind = rng_below(random, 40);
    return kind < COUNT_OF(special) - (is_scale ? 2 : 0) ? special[kind] : rng_float(random, -2, 2);
}

// Writes a body for a collider, and makes the same move in the other world.
static void draw_body(random_scene *scene, const rpb_collider_desc *collider, char *body,
                      rpb_world *twin)
{
    rng *random = &scene->random;
    rpb_vec3 position = vec3_along(collider->transform.position, rng_vec3(random, -1, 1), 0.4f);
    rpb_quat rotation = {any_number(random, false), any_number(random, false),
                         any_number(random, false), any_number(random, false)};
    rpb_vec3 scale = {any_number(random, true), any_number(random, true), any_number(random, true)};
    if (rotation.x == 0 && rotation.y == 0 && rotation.z == 0) rotation.w = 1;
    if (rng_below(random, 20) == 0)
        position = rng_below(random, 2) ? V(0, 0, 0) : rng_vec3(random, -30, 30);
    uint32_t flags = rng_below(random, 10) == 0 ? RPB_MOVE_TELEPORT : 0;
    memcpy(body + ID, &collider->id, sizeof collider->id);
    memcpy(body + PART, &collider->part, sizeof collider->part);
    memcpy(body + FLAGS, &flags, sizeof flags);
    memcpy(body + ROTATION, &rotation, sizeof rotation);
    memcpy(body + SCALE, &scale, sizeof scale);
    memcpy(body + POSITION, &position, sizeof position);
    rpb_transform place = rpb_transform_from(position, rotation, scale);
    assert_ok(rpb_world_move(twin, collider->id, collider->part, &place));
}

// The answers must also be those of a world that was made in one go from what this one holds.
static void assert_answers_as_if_fresh(const rpb_world *world, const random_scene *scene,
                                       const rpb_ray *rays)
{
    rpb_world *fresh = make_world();
    for (size_t i = 0; i < scene->count; i++) {
        rpb_collider_desc collider = scene->members[i].collider;
        rpb_transform place = transform_of(world, collider.id, collider.part);
        collider.transform = place;
        if (rpb_world_add(fresh, &collider) != RPB_ERROR_ZERO_TRANSFORM) continue;
        collider.transform = rpb_identity();
        assert_ok(rpb_world_add(fresh, &collider));
        assert_ok(rpb_world_move(fresh, collider.id, collider.part, &place));
    }
    assert_ok(rpb_world_optimize(fresh));
    assert_int_equal(world_fingerprint(world, rays, RAY_COUNT),
                     world_fingerprint(fresh, rays, RAY_COUNT));
    rpb_world_destroy(fresh);
}

static void play_both_ways(rpb_isa isa, bool is_shared)
{
    random_scene *scene = scene_create((scene_plan){.seed = isa + 10u * is_shared, .count = 300});
    rpb_world *world = scene_world(scene, &(rpb_world_options){.isa = isa}),
              *twin = scene_world(scene, NULL);
    rpb_ray *rays = scene_rays(scene, RAY_COUNT);
    const rpb_world *snapshot = NULL;
    for (size_t tick = 0; tick < 48; tick++) {
        // Most ticks keep one order. The others are of any length, and name some colliders twice.
        bool is_ordered = tick % 4 != 0;
        size_t count = is_ordered ? 290 - tick % 3 : tick < 40 ? 1 + tick : MOST;
        char *bodies = allocate(count, BODY_SIZE);
        for (size_t i = 0; i < count; i++) {
            size_t which = is_ordered ? (i + tick / 16) * 7 % 300 : rng_below(&scene->random, 300);
            draw_body(scene, &scene->members[which].collider, bodies + i * BODY_SIZE, twin);
        }
        rpb_snapshot_release(snapshot);
        if (is_shared) assert_ok(rpb_world_snapshot(world, &snapshot));
        uint64_t before = world_fingerprint(snapshot, rays, RAY_COUNT);
        assert_ok(rpb_world_move_arrays(
            world, &(rpb_move_arrays){.count = count,
                                      .ids = {bodies + ID, BODY_SIZE},
                                      .parts = {bodies + PART, BODY_SIZE},
                                      .positions = {bodies + POSITION, BODY_SIZE},
                                      .rotations = {bodies + ROTATION, BODY_SIZE},
                                      .scales = {bodies + SCALE, BODY_SIZE},
                                      .flags = {bodies + FLAGS, BODY_SIZE}}));
        free(bodies);
        assert_int_equal(world_fingerprint(world, rays, RAY_COUNT),
                         world_fingerprint(twin, rays, RAY_COUNT));
        assert_int_equal(world_fingerprint(snapshot, rays, RAY_COUNT), before);
        if (tick % 8 == 7) assert_answers_as_if_fresh(world, scene, rays);
    }
    rpb_snapshot_release(snapshot);
    free(rays);
    rpb_world_destroy(world);
    rpb_world_destroy(twin);
    scene_destroy(scene);
}

static void arrays_give_the_bits_of_single_moves_on_every_instruction_set(void **state)
{
    (void)state;
    for (rpb_isa isa = RPB_ISA_BEST; next_isa(&isa);) {
        play_both_ways(isa, false);
        play_both_ways(isa, true);
    }
}

static rpb_status pose(rpb_world *world, rpb_vec3 position, const rpb_quat *rotation,
                       const rpb_vec3 *scale)
{
    const uint64_t id = 1;
    return rpb_world_move_arrays(
        world, &(rpb_move_arrays){1, .ids = {&id, 0}, .positions = {&position, 0},
                                  .rotations = {rotation, 0}, .scales = {scale, 0}});
}

static float typed_number(rng *random)
{
    return (float)((1 + rng_below(random, 99999)) / pow(10, rng_below(random, 7)));
}

static void typed_scale_is_kept_exactly_whatever_the_rotation_was(void **state)
{
    (void)state;
    rng random = {1};
    rpb_world *world = world_of(make_box(1, 1, 1), rpb_identity());
    for (int i = 0; i < 20000; i++) {
        rpb_vec3 scale = i % 2 ? V(1, 0.3f, 2) : V(typed_number(&random), typed_number(&random), 0);
        rpb_transform start = rpb_transform_from(V(1, 2, 3), rng_rotation(&random), scale);
        assert_ok(rpb_world_move(world, 1, 0, &start));
        rpb_quat rotation = rng_rotation(&random);
        assert_ok(pose(world, V(4, 5, 6), &rotation, NULL));
        assert_placed(world, 1, rpb_transform_from(V(4, 5, 6), rotation, scale));
    }
    rpb_world_destroy(world);
}

static void any_scale_is_kept_to_within_a_float_and_never_drifts(void **state)
{
    (void)state;
    rng random = {2};
    rpb_world *world = world_of(make_box(1, 1, 1), rpb_identity());
    for (int i = 0; i < 2000; i++) {
        rpb_vec3 scale = rng_vec3(&random, 0.01f, 9);
        bool was_turned = i % 2;
        rpb_transform start =
            rpb_transform_from(V(1, 2, 3), was_turned ? rng_rotation(&random) : NO_TURN, scale);
        assert_ok(rpb_world_move(world, 1, 0, &start));
        assert_ok(pose(world, V(1, 2, 3), &NO_TURN, NULL));
        rpb_transform first = transform_of(world, 1, 0);
        const float kept[] = {first.x.x, first.y.y, first.z.z},
                    given[] = {scale.x, scale.y, scale.z};
        for (int k = 0; k < 3; k++)
            assert_true(kept[k] == (was_turned ? nextafterf(given[k], kept[k]) : given[k]));
        for (int turn = 0; turn < 20; turn++) {
            rpb_quat rotation = rng_rotation(&random);
            assert_ok(pose(world, V(1, 2, 3), &rotation, NULL));
        }
        assert_ok(pose(world, V(1, 2, 3), &NO_TURN, NULL));
        assert_placed(world, 1, first);
    }
    rpb_world_destroy(world);
}

static void mirrored_or_sheared_collider_must_be_told_its_scale_once(void **state)
{
    (void)state;
    const rpb_quat turn = {0.1f, 0.2f, 0.3f, 0.9f};
    const rpb_vec3 scale = {2, -3, 0.123456789f};
    const rpb_transform unclear[] = {rpb_transform_from(V(1, 1, 1), turn, scale),
                                     {{1, 0, 0}, {0.1f, 1, 0}, {0, 0, 1}, {1, 1, 1}}};
    for (size_t i = 0; i < COUNT_OF(unclear); i++) {
        rpb_world *world = world_of(make_box(1, 1, 1), unclear[i]);
        assert_status(pose(world, V(7, 8, 9), &turn, NULL), RPB_ERROR_NO_SCALE);
        assert_placed(world, 1, unclear[i]);

        rpb_transform slid = unclear[i];
        slid.position = V(4, 5, 6);
        assert_ok(pose(world, slid.position, NULL, NULL));
        assert_placed(world, 1, slid);

        assert_ok(pose(world, V(7, 8, 9), &NO_TURN, &scale));
        assert_ok(pose(world, V(0, 8, 9), NULL, NULL));
        assert_ok(pose(world, V(7, 8, 9), &turn, NULL));
        assert_placed(world, 1, rpb_transform_from(V(7, 8, 9), turn, scale));

        assert_ok(rpb_world_move(world, 1, 0, &unclear[i]));
        assert_status(pose(world, V(7, 8, 9), &turn, NULL), RPB_ERROR_NO_SCALE);
        rpb_world_destroy(world);
    }
}

enum { ROW = 100 };

typedef struct row {
    uint64_t ids[ROW];
    uint32_t flags[ROW];
    rpb_vec3 positions[ROW], scales[ROW];
    rpb_quat rotations[ROW];
    rpb_move_arrays moves;
} row;

static void row_init(row *made)
{
    for (size_t i = 0; i < ROW; i++) {
        made->ids[i] = i;
        made->flags[i] = 0;
        made->positions[i] = V(3.0f * (float)i, 9, 0);
        made->scales[i] = V(1, 1, 1);
        made->rotations[i] = NO_TURN;
    }
    made->moves = (rpb_move_arrays){ROW,
                                    .ids = {made->ids, 0},
                                    .positions = {made->positions, 0},
                                    .rotations = {made->rotations, 0},
                                    .scales = {made->scales, 0},
                                    .flags = {made->flags, 0}};
}

// Spoils move `at`, or the whole batch, in one of several ways; returns the status that must bring.
static rpb_status spoil(row *r, int way, size_t at)
{
    switch (way) {
    case 0:
        r->ids[at] = ROW;
        return RPB_ERROR_NOT_FOUND;
    case 1:
        r->flags[at] = 2;
        return RPB_ERROR_ARGUMENT;
    case 2:
        r->positions[at].z = INFINITY;
        return RPB_ERROR_NOT_FINITE;
    case 3:
        r->scales[at].x = NAN;
        return RPB_ERROR_NOT_FINITE;
    case 4:
        r->rotations[at].w = NAN;
        return RPB_ERROR_NOT_FINITE;
    case 5:
        r->rotations[at].w = -0.0f;
        return RPB_ERROR_NOT_FINITE;
    case 6:
        r->moves.rotations.stride = sizeof(rpb_vec3);
        return RPB_ERROR_ARGUMENT;
    case 7:
        r->moves.transforms.first = r;
        return RPB_ERROR_ARGUMENT;
    case 8:
        r->moves.ids.first = NULL;
        return RPB_ERROR_NULL;
    case 9:
        r->moves.positions.first = NULL;
        return RPB_ERROR_NULL;
    default:
        r->moves.rotations.first = NULL;
        return RPB_ERROR_NULL;
    }
}

static void bad_batch_moves_nothing(void **state)
{
    (void)state;
    row r;
    row_init(&r);
    rpb_world *world = make_world();
    assert_status(rpb_world_move_arrays(world, &r.moves), RPB_ERROR_NOT_FOUND);
    assert_status(rpb_world_move_arrays(world, NULL), RPB_ERROR_NULL);
    assert_status(rpb_world_move_arrays(NULL, &r.moves), RPB_ERROR_NULL);
    assert_ok(rpb_world_move_arrays(world, &(rpb_move_arrays){0}));
    for (size_t i = 0; i < ROW; i++)
        give_shape(world, i, 0, make_sphere(1), rpb_translation(3.0f * (float)i, 0, 0));
    for (int way = 0; way <= 10; way++) {
        for (size_t at = 0; at < ROW; at += 11) {
            row_init(&r);
            rpb_status expected = spoil(&r, way, at);
            assert_status(rpb_world_move_arrays(world, &r.moves), expected);
            for (size_t i = 0; i < ROW; i++)
                assert_placed(world, i, rpb_translation(3.0f * (float)i, 0, 0));
        }
    }
    rpb_world_destroy(world);
}

static void batch_needs_no_memory_and_follows_colliders_that_were_replaced(void **state)
{
    (void)state;
    test_allocator counter;
    test_allocator_init(&counter);
    rpb_world *world;
    assert_ok(rpb_world_create(&(rpb_world_options){.allocator = &counter.allocator}, &world));
    for (size_t i = 0; i < ROW; i++)
        give_shape(world, i, 0, make_sphere(1), rpb_translation(3.0f * (float)i, 0, 0));
    row r;
    row_init(&r);
    for (size_t tick = 0; tick < 20; tick++) {
        // Two colliders come back in each other's records.
        counter.fail_from = 0;
        const size_t replaced[] = {3 * tick, 99 - tick};
        for (size_t k = 0; k < 2; k++)
            assert_ok(rpb_world_remove(world, replaced[k], 0));
        for (size_t k = 0; k < 2; k++)
            give_shape(world, replaced[k], 0, make_sphere(1), rpb_translation(0, -9, 0));
        for (size_t i = 0; i < ROW; i++)
            r.positions[i].z = (float)tick;
        counter.fail_from = tick % 2;
        assert_ok(rpb_world_move_arrays(world, &r.moves));
        for (size_t i = 0; i < ROW; i++) {
            rpb_hit hit = cast(world, V(3.0f * (float)i, 20, (float)tick), V(0, -1, 0));
            assert_true(hit.id == i && hit.distance == 10);
        }
    }
    rpb_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(arrays_give_the_bits_of_single_moves_on_every_instruction_set),
        cmocka_unit_test(typed_scale_is_kept_exactly_whatever_the_rotation_was),
        cmocka_unit_test(any_scale_is_kept_to_within_a_float_and_never_drifts),
        cmocka_unit_test(mirrored_or_sheared_collider_must_be_told_its_scale_once),
        cmocka_unit_test(bad_batch_moves_nothing),
        cmocka_unit_test(batch_needs_no_memory_and_follows_colliders_that_were_replaced),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
