// Threads that cast at one world, and that share shapes between worlds of their own.
//
// cmocka's assertions are for the main thread, so the others only write down what they find.
#include "support/random_scene.h"

#include <pthread.h>
#include <stdlib.h>

enum { THREADS = 4, RAY_COUNT = 4000, ROUNDS = 5 };

typedef struct worker {
    pthread_t thread;
    const rpb_world *world;
    const rpb_collider_desc *colliders;
    size_t collider_count;
    const rpb_ray *rays;
    const rpb_hit *expected;
    size_t rounds_done, differences;
} worker;

static bool differs(const rpb_hit *a, const rpb_hit *b)
{
    return a->id != b->id || a->part != b->part || a->flags != b->flags ||
           a->distance != b->distance || a->triangle != b->triangle || a->normal.x != b->normal.x;
}

static void cast_in_every_way(worker *self, const rpb_world *world)
{
    rpb_hit *hits = allocate(RAY_COUNT, sizeof *hits);
    rpb_cast_batch(world, self->rays, RAY_COUNT, NULL, hits);
    for (size_t i = 0; i < RAY_COUNT; i++) {
        const rpb_hit *expected = &self->expected[i];
        rpb_hit single = cast_with(world, self->rays[i], NULL), nearest = missed_hit();
        rpb_cast_all(world, &self->rays[i], NULL, &nearest, 1);
        self->differences += differs(&hits[i], expected) || differs(&single, expected) ||
                             differs(&nearest, expected) ||
                             rpb_cast_any(world, &self->rays[i], NULL) == is_miss(*expected);
    }
    free(hits);
    self->rounds_done++;
}

static void *cast_at_shared_world(void *argument)
{
    worker *self = argument;
    for (int round = 0; round < ROUNDS; round++)
        cast_in_every_way(self, self->world);
    return NULL;
}

static void *cast_at_own_worlds(void *argument)
{
    worker *self = argument;
    for (int round = 0; round < ROUNDS; round++) {
        rpb_world *world;
        if (rpb_world_create(NULL, &world) == RPB_OK &&
            rpb_world_add_batch(world, self->colliders, self->collider_count) == RPB_OK)
            cast_in_every_way(self, world);
        rpb_world_destroy(world);
        for (int i = 0; i < 100000; i++)
            rpb_shape_release(rpb_shape_retain(self->colliders[0].shape));
    }
    return NULL;
}

static void assert_threads_agree(void *(*work)(void *))
{
    random_scene *scene = scene_create((scene_plan){.seed = 1, .count = 1000});
    rpb_collider_desc *colliders = scene_colliders(scene);
    rpb_ray *rays = scene_rays(scene, RAY_COUNT);
    rpb_hit *expected = allocate(RAY_COUNT, sizeof *expected);
    rpb_world *world = scene_world(scene, NULL);
    assert_true(rpb_cast_batch(world, rays, RAY_COUNT, NULL, expected) > RAY_COUNT / 2);
    // Any upkeep that these leave undone must not fall to the queries.
    for (size_t i = 0; i < scene->count; i += 3)
        assert_ok(
            rpb_world_move(world, colliders[i].id, colliders[i].part, &colliders[i].transform));

    worker workers[THREADS];
    for (size_t i = 0; i < THREADS; i++) {
        workers[i] = (worker){.world = world,
                              .colliders = colliders,
                              .collider_count = scene->count,
                              .rays = rays,
                              .expected = expected};
        assert_int_equal(pthread_create(&workers[i].thread, NULL, work, &workers[i]), 0);
    }
    for (size_t i = 0; i < THREADS; i++)
        assert_int_equal(pthread_join(workers[i].thread, NULL), 0);
    for (size_t i = 0; i < THREADS; i++)
        assert_true(workers[i].rounds_done == ROUNDS && workers[i].differences == 0);
    rpb_world_destroy(world);
    free(expected);
    free(rays);
    free(colliders);
    scene_destroy(scene);
}

static void threads_cast_at_one_world_at_once(void **state)
{
    (void)state;
    assert_threads_agree(cast_at_shared_world);
}

static void threads_share_shapes_between_their_worlds(void **state)
{
    (void)state;
    assert_threads_agree(cast_at_own_worlds);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(threads_cast_at_one_world_at_once),
        cmocka_unit_test(threads_share_shapes_between_their_worlds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
