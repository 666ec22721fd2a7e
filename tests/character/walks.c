// Long walks over real levels, tiles, stairs and terrain, at the origin and 4 km from it. Each of
// the five is 20.4 km, or as many times that as RAYPROBE_WALKS says.
#include "rayprobe/scene.h"
#include "roamer.h"

#include <stdlib.h>

// Adds a course at a place, and returns its bounds about that.
typedef rpb_bounds builder(rpb_world *world, rpb_vec3 place, const void *context);

static void walk_everywhere(builder *build, const void *context)
{
    const char *factor = getenv("RAYPROBE_WALKS");
    const rpb_vec3 places[] = {{0, 0, 0}, {4100, 100, -4200}};
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        rpb_world *world = make_world();
        rpb_bounds own = build(world, places[i], context);
        course where = {world,
                        {vec3_along(own.min, places[i], 1), vec3_along(own.max, places[i], 1)}};
        for (figure kind = CAPSULE; kind <= CYLINDER; kind++)
            roam(&where, kind, 3400 * (factor ? strtod(factor, NULL) : 1), 3 * i + kind + 1);
        rpb_world_destroy(world);
    }
}

// The levels have 8 units to a metre.
static rpb_bounds add_level(rpb_world *world, rpb_vec3 place, const void *scene)
{
    rpb_scene_placement placement = {
        .id = 1, .layers = 1, .transform = placed(place, 0, V(0.125f, 0.125f, 0.125f))};
    assert_ok(rpb_scene_add_placed(scene, world, &placement));
    return (rpb_bounds){V(-54, 0, -38), V(54, 40, 38)};
}

static void walk_level(const char *name)
{
    char path[1024];
    if (!find_data(name, path, sizeof path)) skip();
    rpb_scene *scene;
    assert_ok(rpb_scene_read(path, NULL, &scene, NULL));
    walk_everywhere(add_level, scene);
    rpb_scene_destroy(scene);
}

static yard yard_at(rpb_world *world, rpb_vec3 place)
{
    return (yard){.world = world, .place = rpb_translation(place.x, place.y, place.z)};
}

// Most are flush. Some are raised or sunk, tilted, or have a post.
static rpb_bounds add_tiles(rpb_world *world, rpb_vec3 place, const void *context)
{
    (void)context;
    yard y = yard_at(world, place);
    rng random = {1};
    for (int i = 0; i < 40 * 40; i++) {
        uint32_t kind = rng_below(&random, 24);
        rpb_vec3 centre = V((float)(i % 40), -0.5f, floorf((float)i / 40));
        if (kind < 3) centre.y += rng_float(&random, -0.5f, 0.5f);
        if (kind == 3) centre.y += rng_float(&random, -0.002f, 0.002f);
        y.is_meshed = rng_below(&random, 2);
        add_turned_block(&y, centre, V(1, 1, 1), kind == 4 ? rng_float(&random, -45, 45) : 0, 0);
        float lean = rng_float(&random, -30, 30);
        if (kind == 5)
            add_turned_block(&y, centre, V(0.1f, 6, 1.5f), lean, rng_float(&random, 0, 180));
    }
    return (rpb_bounds){V(0, -1, 0), V(39, 4, 39)};
}

// Flights of every pitch cross each other at every angle.
static rpb_bounds add_stairs(rpb_world *world, rpb_vec3 place, const void *context)
{
    (void)context;
    yard y = yard_at(world, place);
    rng random = {2};
    add_block(&y, V(-20, -1, -20), V(20, 0, 20));
    for (int flight = 0; flight < 50; flight++) {
        float rise = rng_float(&random, 0.1f, 0.4f), run = rng_float(&random, 0.2f, 0.6f);
        float turn = flight % 2 ? rng_float(&random, 0, 360) : 90 * (float)rng_below(&random, 4);
        rpb_vec3 centre = rng_vec3(&random, -18, 18);
        y.is_meshed = rng_below(&random, 2);
        for (int k = 0; k < 8; k++) {
            centre.y = ((float)k + 0.5f) * rise;
            add_turned_block(&y, centre, V(1 + 2 * run * (float)(7 - k), rise, 3), 0, turn);
        }
    }
    return (rpb_bounds){V(-20, -1, -20), V(20, 6, 20)};
}

// Hills that are smooth at one side and broken at the other, with cliffs and pits.
static rpb_bounds add_terrain(rpb_world *world, rpb_vec3 place, const void *context)
{
    (void)context;
    enum { SIDE = 129 };
    static float heights[SIDE * SIDE];
    rng random = {3};
    for (int i = 0; i < SIDE * SIDE; i++) {
        float x = (float)(i % SIDE), z = floorf((float)i / SIDE);
        heights[i] =
            4 * sinf(x / 9) * cosf(z / 7) + sinf(x / 3 + z / 4) + rng_float(&random, 0, x / 150);
        if (rng_below(&random, 2000) == 0) heights[i] = NAN;
    }
    rpb_shape *field;
    rpb_heightfield_desc desc = {.grid = {SIDE, SIDE, .spacing = {0.7, 0.5}}, .samples = heights};
    assert_ok(rpb_shape_heightfield(&desc, &field));
    give_shape(world, 1, 0, field, rpb_translation(place.x, place.y, place.z));
    return (rpb_bounds){V(0, -5, 0), V(89, 9, 64)};
}

static void it_roams_an_arena(void **state)
{
    (void)state;
    walk_level("meshes/zdm2.obj");
}

static void it_roams_a_level_of_thin_triangles(void **state)
{
    (void)state;
    walk_level("meshes/pandora.obj");
}

static void it_roams_tiles(void **state)
{
    (void)state;
    walk_everywhere(add_tiles, NULL);
}

static void it_roams_stairs(void **state)
{
    (void)state;
    walk_everywhere(add_stairs, NULL);
}

static void it_roams_terrain(void **state)
{
    (void)state;
    walk_everywhere(add_terrain, NULL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_roams_an_arena), cmocka_unit_test(it_roams_a_level_of_thin_triangles),
        cmocka_unit_test(it_roams_tiles),    cmocka_unit_test(it_roams_stairs),
        cmocka_unit_test(it_roams_terrain),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
