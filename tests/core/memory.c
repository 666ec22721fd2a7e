// Memory: any allocation may fail, a query makes none, and everything comes back.
#include "support/random_scene.h"

#include <stdlib.h>

enum { COLLIDERS = 1500, RAY_COUNT = 120, STEPS = 400, BALL_TRIANGLES = 12 * 8 * 8 };

static rpb_status make_shape(rpb_shape_type type, const rpb_allocator *from, rpb_shape **shape)
{
    rpb_vec3 ball[3 * BALL_TRIANGLES];
    write_ball(8, ball);
    switch (type) {
    case RPB_SHAPE_BOX:
        return rpb_shape_box(&(rpb_box_desc){from, {1, 1, 1}}, shape);
    case RPB_SHAPE_SPHERE:
        return rpb_shape_sphere(&(rpb_sphere_desc){from, 1}, shape);
    case RPB_SHAPE_CAPSULE:
        return rpb_shape_capsule(&(rpb_capsule_desc){from, 1, 1}, shape);
    case RPB_SHAPE_CYLINDER:
        return rpb_shape_cylinder(&(rpb_cylinder_desc){from, 1, 2, 1}, shape);
    case RPB_SHAPE_CONE:
        return rpb_shape_cone(&(rpb_cone_desc){from, 1, 1}, shape);
    case RPB_SHAPE_HULL: // Large enough to have trees.
        for (size_t i = 0; i < COUNT_OF(ball); i++)
            ball[i] = rng_direction(&(rng){i});
        return rpb_shape_hull(&(rpb_hull_desc){from, ball, COUNT_OF(ball), 0}, shape);
    default:
        return rpb_shape_mesh(
            &(rpb_mesh_desc){.allocator = from, .vertices = ball, .vertex_count = COUNT_OF(ball)},
            shape);
    }
}

static void shape_survives_each_allocation_failing(void **state)
{
    (void)state;
    for (rpb_shape_type type = RPB_SHAPE_BOX; type <= RPB_SHAPE_MESH; type++) {
        for (size_t failing = 1;; failing++) {
            test_allocator counter;
            test_allocator_init(&counter);
            counter.fail_from = failing;
            rpb_shape *shape;
            rpb_status status = make_shape(type, &counter.allocator, &shape);
            assert_int_equal(shape != NULL, status == RPB_OK);
            rpb_shape_release(shape);
            assert_int_equal(counter.live_bytes, 0);
            if (status == RPB_OK && failing > 1) break;
            assert_status(status, RPB_ERROR_OUT_OF_MEMORY);
        }
    }
}

static void shape_reports_its_memory_and_lives_as_long_as_its_last_holder(void **state)
{
    (void)state;
    for (rpb_shape_type type = RPB_SHAPE_BOX; type <= RPB_SHAPE_MESH; type++) {
        test_allocator counter;
        test_allocator_init(&counter);
        rpb_shape *shape;
        rpb_shape_info info = {0};
        assert_ok(make_shape(type, &counter.allocator, &shape));
        assert_ok(rpb_shape_get_info(shape, &info));
        assert_int_equal(info.memory, counter.live_bytes);

        rpb_world *first = world_of(rpb_shape_retain(shape), rpb_identity());
        rpb_world *second = world_of(shape, rpb_identity());
        rpb_world_destroy(first);
        assert_int_equal(counter.live_bytes, info.memory);
        assert_false(is_miss(cast(second, V(0, 0, 5), V(0, 0, -1))));
        assert_ok(rpb_world_remove(second, 1, 0));
        assert_int_equal(counter.live_bytes, 0);
        rpb_world_destroy(second);
    }
}

// A fixed series of edits, with what the world must answer before and after each.
typedef struct script {
    random_scene *scene;
    rpb_collider_desc *colliders;
    rpb_ray *rays;
    uint64_t fingerprints[STEPS + 1];
} script;

static rpb_status move_run(const script *play, rpb_world *world, size_t first, size_t count,
                           float by)
{
    rpb_move moves[COLLIDERS];
    for (size_t i = 0; i < count; i++) {
        const rpb_collider_desc *collider = &play->colliders[first + i];
        moves[i] = (rpb_move){collider->id, collider->part, 0, collider->transform};
        moves[i].transform.position.x += i % 2 ? by : -by;
    }
    return rpb_world_move_batch(world, moves, count);
}

static rpb_status remove_run(const script *play, rpb_world *world, size_t first, size_t count)
{
    rpb_key keys[COLLIDERS];
    for (size_t i = 0; i < count; i++)
        keys[i] = (rpb_key){play->colliders[first + i].id, play->colliders[first + i].part};
    return rpb_world_remove_batch(world, keys, count);
}

// Each step is one call, so that it can be tried again.
static rpb_status play_step(const script *play, rpb_world *world, size_t step)
{
    const rpb_collider_desc *colliders = play->colliders;
    if (step < 150) return rpb_world_add(world, &colliders[step]);
    if (step == 150) return rpb_world_add_batch(world, colliders + 150, 450);
    if (step < 200) return move_run(play, world, 3 * (step - 150), 1, 9);
    if (step < 280) return move_run(play, world, 100, 400, 0.1f * (float)(step - 200));
    if (step == 280 || step == STEPS - 1) return rpb_world_optimize(world);
    if (step < 371) return rpb_world_add_batch(world, colliders + 600 + 10 * (step - 281), 10);
    if (step == 371) return move_run(play, world, 0, COLLIDERS, 3);
    if (step == 372) return rpb_world_set_layers(world, colliders[9].id, colliders[9].part, 0);
    if (step == 373) return rpb_world_remove_id(world, colliders[0].id);
    return remove_run(play, world, 3 + 50 * (step - 374), 50);
}

static uint64_t fingerprint(const script *play, const rpb_world *world)
{
    return world_fingerprint(world, play->rays, RAY_COUNT);
}

// Plays it with all the memory it wants, and returns how many allocations that took.
static size_t rehearse(script *play)
{
    test_allocator counter;
    test_allocator_init(&counter);
    rpb_world *world;
    assert_ok(rpb_world_create(&(rpb_world_options){.allocator = &counter.allocator}, &world));
    play->fingerprints[0] = fingerprint(play, world);
    for (size_t step = 0; step < STEPS; step++) {
        assert_ok(play_step(play, world, step));
        play->fingerprints[step + 1] = fingerprint(play, world);
    }
    rpb_world_destroy(world);
    return counter.calls;
}

// An edit may do without memory that was only for upkeep. One that cannot must change nothing, and
// must work once there is memory again.
static void play_with_failure(const script *play, rpb_world *world, test_allocator *counter)
{
    bool starved = false;
    for (size_t step = 0; step < STEPS; step++) {
        rpb_status status = play_step(play, world, step);
        if (status != RPB_OK) {
            assert_status(status, RPB_ERROR_OUT_OF_MEMORY);
            assert_int_equal(fingerprint(play, world), play->fingerprints[step]);
            counter->fail_from = 0;
            assert_ok(play_step(play, world, step));
        }
        bool just_starved = !starved && counter->fail_from && counter->calls >= counter->fail_from;
        starved |= just_starved;
        if (status != RPB_OK || just_starved || step == STEPS - 2)
            assert_int_equal(fingerprint(play, world), play->fingerprints[step + 1]);
    }
}

static void world_survives_each_allocation_failing(void **state)
{
    (void)state;
    script play = {.scene = scene_create((scene_plan){.seed = 1, .count = COLLIDERS})};
    play.colliders = scene_colliders(play.scene);
    play.rays = scene_rays(play.scene, RAY_COUNT);
    size_t calls = rehearse(&play);
    for (size_t failing = 1; failing <= calls; failing++) {
        test_allocator counter;
        test_allocator_init(&counter);
        counter.fail_from = failing;
        rpb_world *world;
        rpb_status status =
            rpb_world_create(&(rpb_world_options){.allocator = &counter.allocator}, &world);
        assert_status(status, world ? RPB_OK : RPB_ERROR_OUT_OF_MEMORY);
        if (world) play_with_failure(&play, world, &counter);
        rpb_world_destroy(world);
        assert_int_equal(counter.live_bytes, 0);
    }
    free(play.colliders);
    free(play.rays);
    scene_destroy(play.scene);
}

static void queries_never_allocate(void **state)
{
    (void)state;
    test_allocator counter;
    test_allocator_init(&counter);
    random_scene *scene = scene_create((scene_plan){.seed = 2, .count = 500});
    rpb_world *world = scene_world(scene, &(rpb_world_options){.allocator = &counter.allocator});
    for (rpb_shape_type type = RPB_SHAPE_BOX; type <= RPB_SHAPE_MESH; type++) {
        rpb_shape *shape;
        assert_ok(make_shape(type, &counter.allocator, &shape));
        give_shape(world, 99, type, shape, placed(V(0, 0, 0), 1 + type, V(5, 5, 5)));
    }
    rpb_transform moved = rpb_translation(1, 2, 3);
    assert_ok(rpb_world_move(world, 99, 0, &moved));
    rpb_ray *rays = scene_rays(scene, RAY_COUNT);
    rpb_hit hits[RAY_COUNT];
    rpb_hit_range ranges[RAY_COUNT];
    bool blocked[RAY_COUNT];

    size_t calls = counter.calls;
    world_fingerprint(world, rays, RAY_COUNT);
    assert_true(rpb_cast_any_batch(world, rays, RAY_COUNT, NULL, blocked) > 0);
    assert_true(rpb_cast_all_batch(world, rays, RAY_COUNT, NULL, hits, RAY_COUNT, ranges) > 0);
    for (size_t i = 0; i < RAY_COUNT; i++)
        assert_int_equal(rpb_cast(world, &rays[i], NULL, &hits[i]), blocked[i]);
    assert_int_equal(counter.calls, calls);

    free(rays);
    rpb_world_destroy(world);
    scene_destroy(scene);
    assert_int_equal(counter.live_bytes, 0);
}

static void steady_churn_does_not_grow_a_world(void **state)
{
    (void)state;
    enum { ALIVE = 500, LIFETIMES = 100 };
    test_allocator counter;
    test_allocator_init(&counter);
    rpb_world *world;
    assert_ok(rpb_world_create(&(rpb_world_options){.allocator = &counter.allocator}, &world));
    rpb_shape *ball = make_sphere(1);
    rng random = {3};
    size_t settled_bytes = 0;
    for (uint64_t id = 0; id < LIFETIMES * ALIVE; id++) {
        rpb_transform place = placed(rng_vec3(&random, -50, 50), 0, V(1, 1, 1));
        give_shape(world, id, 0, rpb_shape_retain(ball), place);
        if (id < ALIVE) continue;
        assert_ok(rpb_world_remove(world, id - ALIVE, 0));
        assert_ok(rpb_world_move(world, id - ALIVE / 2, 0, &place));
        if (id == 5 * ALIVE) settled_bytes = counter.live_bytes;
    }
    assert_true(counter.live_bytes <= 2 * settled_bytes);
    rpb_shape_release(ball);
    rpb_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shape_survives_each_allocation_failing),
        cmocka_unit_test(shape_reports_its_memory_and_lives_as_long_as_its_last_holder),
        cmocka_unit_test(world_survives_each_allocation_failing),
        cmocka_unit_test(queries_never_allocate),
        cmocka_unit_test(steady_churn_does_not_grow_a_world),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
