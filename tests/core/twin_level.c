// Makes a level and its twin, and compares their answers.
#include "twin_level.h"

#include "support/brute_force.h"

#include <stdlib.h>

enum { ROOM = 64 };

rpb_shape *make_spread_part(random_scene *scene, float spread)
{
    rpb_vec3 corners[3 * MOST_TRIANGLES], centre = V(0, 0, 0);
    size_t count = 1 + rng_below(&scene->random, MOST_TRIANGLES);
    for (size_t i = 0; i < 3 * count; i++) {
        if (i % 3 == 0) centre = rng_vec3(&scene->random, -spread, spread);
        rpb_vec3 p = vec3_along(centre, rng_vec3(&scene->random, -1, 1), 1);
        corners[i] = vec3_scale(V(roundf(p.x), roundf(p.y), roundf(p.z)), scene->plan.shape_unit);
    }
    return make_mesh(corners, count);
}

rpb_shape *make_part(random_scene *scene)
{
    return make_spread_part(scene, 3);
}

// Some parts are copies of the one before, and some are solids.
static void add_parts(random_scene *scene, layout kind)
{
    float unit = scene->plan.scale_unit;
    rpb_transform common = kind == AS_IS
                               ? rpb_identity()
                               : placed(scene->plan.centre, scene->plan.seed % 3,
                                        V(unit, scene->plan.seed % 2 ? unit : -unit, unit));
    for (size_t i = 0; i < PART_COUNT; i++) {
        rpb_collider_desc *part = &scene_add_random(scene)->collider;
        if (i % 8 == 7) continue;
        rpb_shape_release(part->shape);
        part->shape =
            i % 8 == 3 ? rpb_shape_retain(scene->members[i - 1].collider.shape) : make_part(scene);
        if (kind < MOSTLY_ONE_TRANSFORM || (kind == MOSTLY_ONE_TRANSFORM && i % 8 != 5))
            part->transform = common;
    }
}

static rpb_world *counted_world(test_allocator *memory, rpb_isa isa)
{
    rpb_world *world;
    test_allocator_init(memory);
    assert_ok(rpb_world_create(&(rpb_world_options){.allocator = &memory->allocator, .isa = isa},
                               &world));
    return world;
}

level *level_create(scene_plan plan, layout kind, rpb_isa isa)
{
    level *made = allocate(1, sizeof *made);
    made->scene = scene_create(plan);
    made->scene->plan.count = PART_COUNT;
    add_parts(made->scene, kind);
    made->world = counted_world(&made->memory, isa);
    made->twin = counted_world(&made->twin_memory, RPB_ISA_BEST);
    for (size_t i = 0; i < PART_COUNT; i++)
        assert_ok(rpb_world_add(made->twin, &made->scene->members[i].collider));
    float unit = made->scene->unit;
    made->probes[0] = make_sphere(unit / 4);
    made->probes[1] = make_box(unit, unit / 2, unit / 4);
    return made;
}

rpb_status load(level *l)
{
    rpb_collider_desc *colliders = scene_colliders(l->scene);
    rpb_status status = rpb_world_add_batch(l->world, colliders, l->scene->count);
    free(colliders);
    return status;
}

// A merged tree takes at least 40 bytes for each of its triangles, of which there are over 1,000.
bool is_merged(const level *l)
{
    return l->memory.live_bytes > l->twin_memory.live_bytes + 40000;
}

void level_destroy(level *l)
{
    rpb_world_destroy(l->world);
    rpb_world_destroy(l->twin);
    assert_int_equal(l->memory.live_bytes, 0);
    rpb_shape_release(l->probes[0]);
    rpb_shape_release(l->probes[1]);
    scene_destroy(l->scene);
    free(l);
}

static rpb_cast_options random_options(random_scene *scene)
{
    rpb_cast_options options = cast_variant(rng_below(&scene->random, CAST_VARIANTS));
    options.skip_overlaps = rng_below(&scene->random, 4) == 0;
    if (rng_below(&scene->random, 4) == 0) options.predicate = accept_some;
    options.ignored_ids = &scene->members[0].collider.id;
    options.ignored_count = rng_below(&scene->random, 4) == 0;
    return options;
}

rpb_ray *level_rays(random_scene *scene)
{
    rpb_ray *rays = scene_rays(scene, RAY_COUNT + 32), *packet = rays + RAY_COUNT;
    rpb_vec3 way = rng_direction(&scene->random);
    rpb_vec3 eye = vec3_along(scene->plan.centre, way, -6 * scene->unit);
    bool are_alike = rng_below(&scene->random, 2);
    for (size_t i = 0; i < 32; i++) {
        uint32_t mask = packet[i].mask;
        packet[i] = rpb_ray_from(eye, vec3_along(way, rng_vec3(&scene->random, -1, 1), 0.05f));
        if (!are_alike) packet[i].mask = mask;
    }
    return rays;
}

typedef struct answers {
    rpb_hit batch[RAY_COUNT], packet[32], alone[RAY_COUNT], swept[RAY_COUNT], closest[RAY_COUNT];
    rpb_hit lists[4][ROOM];
    size_t totals[4];
    bool blocked[3][RAY_COUNT];
} answers;

static answers *ask_everything(const level *l, const rpb_world *world, const rpb_ray *rays,
                               const rpb_cast_options *options)
{
    answers *a = allocate(1, sizeof *a);
    rpb_cast_batch(world, rays, RAY_COUNT, options, a->batch);
    rpb_cast_batch(world, rays + RAY_COUNT, 32, options, a->packet);
    rpb_cast_any_batch(world, rays, RAY_COUNT, options, a->blocked[0]);
    for (size_t i = 0; i < RAY_COUNT; i++) {
        rpb_cast(world, &rays[i], options, &a->alone[i]);
        a->blocked[1][i] = rpb_cast_any(world, &rays[i], options);
        if (i % 3 != 0) continue;
        rpb_probe probe = rpb_probe_from(l->probes[i % 2]);
        rpb_sweep(world, &probe, &rays[i], options, &a->swept[i]);
        a->blocked[2][i] = rpb_sweep_any(world, &probe, &rays[i], options);
        rpb_find_closest(world, rays[i].origin, INFINITY, rays[i].mask, options, &a->closest[i]);
    }
    rpb_probe probe = rpb_probe_from(l->probes[0]);
    a->totals[0] = rpb_cast_all(world, rays + RAY_COUNT, options, a->lists[0], ROOM);
    a->totals[1] = rpb_cast_through(world, rays + RAY_COUNT, options, a->lists[1], ROOM);
    a->totals[2] = rpb_sweep_all(world, &probe, rays + RAY_COUNT, options, a->lists[2], ROOM);
    probe.transform.position = l->scene->plan.centre;
    a->totals[3] = rpb_overlap(world, &probe, RPB_ALL_LAYERS, options, a->lists[3], ROOM);
    return a;
}

void assert_same_answers(const level *l, const rpb_world *world, const rpb_world *twin)
{
    rpb_ray *rays = level_rays(l->scene);
    rpb_cast_options options = random_options(l->scene);
    answers *found = ask_everything(l, world, rays, &options);
    answers *expected = ask_everything(l, twin, rays, &options);
    for (size_t i = 0; i < RAY_COUNT; i++) {
        assert_same_hit(&rays[i], found->batch[i], expected->batch[i]);
        assert_same_hit(&rays[i], found->swept[i], expected->swept[i]);
        assert_same_hit(&rays[i], found->closest[i], expected->closest[i]);
    }
    assert_memory_equal(found, expected, sizeof *found);
    free(found);
    free(expected);
    free(rays);
}

size_t assert_matches_brute_force(const level *l)
{
    rpb_ray *rays = level_rays(l->scene);
    rpb_cast_options options = random_options(l->scene);
    size_t hit_count = assert_matches_members(l->world, l->scene, rays, RAY_COUNT + 32, &options);
    free(rays);
    return hit_count;
}
