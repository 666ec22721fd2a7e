// When the Decentraland host has its world merge a scene's models, since no reply shows it.
#include "core/world/world.h"
#include "decentraland/scene/scene.h"

#include "../dcl/client.h"

enum { LEVEL = 512, COLLIDING_PARTS = 3 };

static uint32_t member_count(const client *c)
{
    const rpb_world *world = c->scene->world;
    return world->merge.tree ? world->trees[RPB_MERGED].count : 0;
}

static void add_level(client *c)
{
    place(c, LEVEL, 0, 0, 4);
    put(c, LEVEL, GLTF_CONTAINER, text(1, "names.glb"));
    tick(c);
}

static int ticks_until_merged(client *c)
{
    int count = 0;
    for (; member_count(c) == 0 && count < 100; count++)
        tick(c);
    return count;
}

static void model_is_merged_in_the_tick_that_loads_it(void **state)
{
    client *c = *state;
    add_level(c);
    assert_int_equal(member_count(c), COLLIDING_PARTS);
    assert_hits(cast_forward(c, 0, 0, 1), LEVEL, LEVEL, LEVEL);
}

static void model_is_merged_again_only_once_it_rests_and_ever_later(void **state)
{
    client *c = *state;
    add_level(c);
    for (int rest = 1; rest < 32; rest = 2 * rest + 1) {
        for (int step = 1; step <= 5; step++) {
            place(c, LEVEL, 0, 0, 10 * rest + step);
            tick(c);
            assert_int_equal(member_count(c), 0);
        }
        assert_int_equal(ticks_until_merged(c), rest);
    }
}

static void small_newcomer_to_a_large_scene_is_left_apart(void **state)
{
    client *c = *state;
    for (uint32_t i = 1; i < 10; i++)
        put(c, LEVEL + i, GLTF_CONTAINER, text(1, "names.glb"));
    add_level(c);
    put(c, 600, GLTF_CONTAINER, text(1, "wall.glb"));
    for (int i = 0; i < 10; i++)
        tick(c);
    assert_int_equal(member_count(c), 10 * COLLIDING_PARTS);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scene_test(model_is_merged_in_the_tick_that_loads_it),
        scene_test(model_is_merged_again_only_once_it_rests_and_ever_later),
        scene_test(small_newcomer_to_a_large_scene_is_left_apart),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
