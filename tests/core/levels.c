// Levels whose parts share a merged tree, against brute force and against a twin world that is
// given its colliders one at a time, and so never merges them.
#include "support/brute_force.h"

#include <stdlib.h>

enum { PART_COUNT = 40, MOST_TRIANGLES = 120, RAY_COUNT = 96, ROOM = 64, LAST_TICK = 24 };

// How a level's parts are placed, as exporters and scene files do it.
typedef enum layout { AS_IS, ONE_TRANSFORM, MOSTLY_ONE_TRANSFORM, OWN_TRANSFORMS, LAYOUTS } layout;

typedef struct level {
    random_scene *scene;
    test_allocator memory, twin_memory;
    rpb_world *world, *twin;
    rpb_shape *probes[2];
} level;

// Triangles with corners on a grid all over the scene, so that parts overlap, touch and coincide.
static rpb_shape *make_spread_part(random_scene *scene, float spread)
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

static rpb_shape *make_part(random_scene *scene)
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

// With the twin filled, and the world still empty.
static level *level_create(scene_plan plan, layout kind, rpb_isa isa)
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

static rpb_status load(level *l)
{
    rpb_collider_desc *colliders = scene_colliders(l->scene);
    rpb_status status = rpb_world_add_batch(l->world, colliders, l->scene->count);
    free(colliders);
    return status;
}

// A merged tree takes at least 40 bytes for each of its triangles, of which there are over 1,000.
static bool is_merged(const level *l)
{
    return l->memory.live_bytes > l->twin_memory.live_bytes + 40000;
}

static void level_destroy(level *l)
{
    rpb_world_destroy(l->world);
    rpb_world_destroy(l->twin);
    assert_int_equal(l->memory.live_bytes, 0);
    rpb_shape_release(l->probes[0]);
    rpb_shape_release(l->probes[1]);
    scene_destroy(l->scene);
    free(l);
}

static bool accept_some(void *context, size_t ray_index, uint64_t id, uint32_t part)
{
    (void)context;
    (void)ray_index;
    return (id >> 20 ^ part) % 3 != 0;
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

// The last 32 make a packet.
static rpb_ray *level_rays(random_scene *scene)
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

static void assert_same_answers(const level *l, const rpb_world *world, const rpb_world *twin)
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

static size_t assert_matches_brute_force(const level *l)
{
    rpb_ray *rays = level_rays(l->scene);
    rpb_cast_options options = random_options(l->scene);
    size_t hit_count = assert_matches_members(l->world, l->scene, rays, RAY_COUNT + 32, &options);
    free(rays);
    return hit_count;
}

static void check_level(scene_plan plan, layout kind, rpb_isa isa)
{
    level *l = level_create(plan, kind, isa);
    assert_ok(load(l));
    assert_true(is_merged(l));
    size_t hit_count = 0;
    for (int round = 0; round < 3; round++) {
        hit_count += assert_matches_brute_force(l);
        assert_same_answers(l, l->world, l->twin);
    }
    assert_true(hit_count > RAY_COUNT / 2);
    level_destroy(l);
}

static void merged_level_answers_as_its_parts_do_on_every_instruction_set(void **state)
{
    (void)state;
    for (rpb_isa isa = RPB_ISA_BEST; next_isa(&isa);)
        for (uint64_t seed = 0; seed < 3 * (uint64_t)LAYOUTS; seed++)
            check_level((scene_plan){.seed = seed + 100 * (uint64_t)isa}, (layout)(seed % LAYOUTS),
                        isa);
}

static void merged_level_of_any_magnitude_answers_as_its_parts_do(void **state)
{
    (void)state;
    static const scene_plan magnitudes[] = {
        {.shape_unit = 1e-6f},
        {.scale_unit = 1e-6f},
        {.shape_unit = 1e6f},
        {.shape_unit = 1e7f, .scale_unit = 1e-6f},
        {.shape_unit = 1e-6f, .scale_unit = 1e7f},
        {.shape_unit = 0.01f, .centre = {-1e4f, 0, 0}},
        {.centre = {5.4e6f, 300, -4e5f}},
        {.shape_unit = 1e3f, .centre = {0, -1e7f, 1e7f}},
    };
    for (size_t i = 0; i < 3 * COUNT_OF(magnitudes); i++) {
        scene_plan plan = magnitudes[i / 3];
        plan.seed = 1000 + i / 2;
        check_level(plan, (layout)(ONE_TRANSFORM + i % 3), RPB_ISA_BEST);
    }
}

// Makes the triangles small beside their distance from the middle, which is what rounding follows.
static void spread_out(level *l)
{
    for (size_t i = 0; i < PART_COUNT; i++) {
        rpb_collider_desc *part = &l->scene->members[i].collider;
        rpb_shape_release(part->shape);
        part->shape = make_spread_part(l->scene, 1000);
        assert_ok(rpb_world_set_shape(l->twin, part->id, part->part, part->shape));
    }
}

// The tree's corners are rounded, and these rays leave them no slack: each aims at a corner as
// floats place it, and then has a range of just its hit.
static void rays_at_the_corners_of_rounded_triangles_are_kept(void **state)
{
    (void)state;
    size_t hit_count = 0;
    for (uint64_t seed = 2000; seed < 2012; seed++) {
        level *l = level_create((scene_plan){.seed = seed},
                                (layout)(MOSTLY_ONE_TRANSFORM + seed % 2), RPB_ISA_BEST);
        spread_out(l);
        assert_ok(load(l));
        assert_true(is_merged(l));
        for (size_t i = 0; i < PART_COUNT; i++) {
            const rpb_collider_desc *part = &l->scene->members[i].collider;
            rpb_vec3 corners[3 * MOST_TRIANGLES];
            size_t count = rpb_shape_get_triangles(part->shape, corners, MOST_TRIANGLES);
            for (size_t k = 0; k < 3 * count; k += 2) {
                rpb_vec3 target = rpb_transform_point(&part->transform, corners[k]);
                float range = exp2f(rng_float(&l->scene->random, -12, 8));
                rpb_ray ray = ray_towards(
                    vec3_along(target, rng_direction(&l->scene->random), range), target);
                rpb_hit hit = cast_with(l->twin, ray, NULL);
                assert_int_equal(rpb_cast_any(l->world, &ray, NULL), !is_miss(hit));
                if (is_miss(hit)) continue;
                ray.min_distance = ray.max_distance = hit.distance;
                assert_same_hit(&ray, cast_with(l->world, ray, NULL),
                                cast_with(l->twin, ray, NULL));
                assert_true(rpb_cast_any(l->world, &ray, NULL));
                hit_count++;
            }
        }
        level_destroy(l);
    }
    assert_true(hit_count > 2000);
}

typedef enum edit_kind {
    MOVE,
    STAY,
    TELEPORT,
    RELAYER,
    RESHAPE,
    REMOVE,
    ADD,
    OPTIMIZE,
    EDIT_KINDS
} edit_kind;

typedef struct edit {
    edit_kind kind;
    size_t index;
    rpb_collider_desc after; // With a reference to its shape.
} edit;

static edit random_edit(random_scene *scene)
{
    edit e = {.kind = (edit_kind)rng_below(&scene->random, EDIT_KINDS),
              .index = rng_below(&scene->random, (uint32_t)scene->count)};
    e.after = scene->members[e.index].collider;
    if (e.kind == MOVE) e.after.transform.position.y += scene->unit;
    if (e.kind == TELEPORT || e.kind == ADD) e.after.transform = scene_transform(scene);
    if (e.kind == RELAYER) e.after.layers = rng_below(&scene->random, 8);
    if (e.kind == ADD) e.after.id = scene->serial++;
    e.after.shape =
        e.kind == RESHAPE || e.kind == ADD ? make_part(scene) : rpb_shape_retain(e.after.shape);
    return e;
}

static rpb_status apply(const edit *e, rpb_world *world)
{
    const rpb_collider_desc *c = &e->after;
    switch (e->kind) {
    case TELEPORT:
        return rpb_world_teleport(world, c->id, c->part, &c->transform);
    case RELAYER:
        return rpb_world_set_layers(world, c->id, c->part, c->layers);
    case RESHAPE:
        return rpb_world_set_shape(world, c->id, c->part, c->shape);
    case REMOVE:
        return rpb_world_remove(world, c->id, c->part);
    case ADD:
        return rpb_world_add(world, c);
    case OPTIMIZE:
        return rpb_world_optimize(world);
    default:
        return rpb_world_move(world, c->id, c->part, &c->transform);
    }
}

// Edits the world, with this many allocations allowed or else all; and if that works, the others.
static rpb_status edit_level(level *l, const edit *e, size_t allowed)
{
    l->memory.fail_from = allowed == SIZE_MAX ? 0 : l->memory.calls + 1 + allowed;
    rpb_status status = apply(e, l->world);
    l->memory.fail_from = 0;
    if (status != RPB_OK) assert_status(status, RPB_ERROR_OUT_OF_MEMORY);
    if (status == RPB_OK && e->kind != OPTIMIZE) {
        assert_ok(apply(e, l->twin));
        if (e->kind != ADD) scene_remove(l->scene, e->index);
        if (e->kind != REMOVE) scene_add(l->scene, e->after);
    }
    rpb_shape_release(e->after.shape);
    return status;
}

static void each_edit_is_seen_at_once_and_by_no_earlier_snapshot(void **state)
{
    (void)state;
    for (uint64_t seed = 3000; seed < 3008; seed++) {
        level *l = level_create((scene_plan){.seed = seed}, (layout)(seed % LAYOUTS), RPB_ISA_BEST);
        assert_ok(load(l));
        const rpb_world *snapshot = NULL, *twin_snapshot = NULL;
        for (int step = 0; step < 40; step++) {
            if (step % 10 == 4) {
                rpb_snapshot_release(snapshot);
                rpb_snapshot_release(twin_snapshot);
                assert_ok(rpb_world_snapshot(l->world, &snapshot));
                assert_ok(rpb_world_snapshot(l->twin, &twin_snapshot));
            }
            edit e = random_edit(l->scene);
            assert_ok(edit_level(l, &e, SIZE_MAX));
            assert_matches_brute_force(l);
            assert_same_answers(l, step % 2 && snapshot ? snapshot : l->world,
                                step % 2 && snapshot ? twin_snapshot : l->twin);
        }
        rpb_world_destroy(l->world);
        l->world = NULL;
        assert_same_answers(l, snapshot, twin_snapshot);
        rpb_snapshot_release(snapshot);
        rpb_snapshot_release(twin_snapshot);
        level_destroy(l);
    }
}

static void assert_same_pasts(const level *l, rpb_history *const histories[2], double time)
{
    rpb_ray *rays = level_rays(l->scene);
    for (size_t i = 0; i < RAY_COUNT; i++)
        rays[i].time = 0.5 * rng_below(&l->scene->random, 2 * LAST_TICK + 1);
    rpb_hit hits[2][RAY_COUNT];
    bool blocked[2][RAY_COUNT];
    const rpb_world *then[2];
    for (int i = 0; i < 2; i++) {
        assert_ok(rpb_history_cast_batch(histories[i], rays, RAY_COUNT, NULL, hits[i]));
        assert_ok(rpb_history_cast_any_batch(histories[i], rays, RAY_COUNT, NULL, blocked[i]));
        assert_ok(rpb_history_snapshot(histories[i], time, &then[i]));
    }
    for (size_t i = 0; i < RAY_COUNT; i++)
        assert_same_hit(&rays[i], hits[0][i], hits[1][i]);
    assert_memory_equal(blocked[0], blocked[1], sizeof blocked[0]);
    assert_same_answers(l, then[0], then[1]);
    rpb_snapshot_release(then[0]);
    rpb_snapshot_release(then[1]);
    free(rays);
}

// The level is loaded between the first two ticks, and is often merged afresh just after a move.
static void history_of_a_merged_level_is_that_of_its_parts(void **state)
{
    (void)state;
    for (uint64_t seed = 4000; seed < 4008; seed++) {
        level *l = level_create((scene_plan){.seed = seed}, (layout)(seed % LAYOUTS), RPB_ISA_BEST);
        rpb_world_destroy(l->twin);
        l->twin = make_world();
        rpb_history *histories[2];
        assert_ok(rpb_history_create(NULL, &histories[0]));
        assert_ok(rpb_history_create(NULL, &histories[1]));
        for (int tick = 0; tick <= LAST_TICK; tick++) {
            if (tick == 1) assert_ok(load(l));
            for (size_t i = 0; tick == 1 && i < PART_COUNT; i++)
                assert_ok(rpb_world_add(l->twin, &l->scene->members[i].collider));
            for (int i = 0; tick > 1 && i < 3; i++) {
                edit e = random_edit(l->scene);
                assert_ok(edit_level(l, &e, SIZE_MAX));
            }
            assert_ok(rpb_history_record(histories[0], l->world, tick));
            assert_ok(rpb_history_record(histories[1], l->twin, tick));
        }
        for (int half_ticks = 0; half_ticks <= 2 * LAST_TICK; half_ticks++)
            assert_same_pasts(l, histories, 0.5 * half_ticks);
        for (int round = 0; round < 20; round++) // Here every member is just arriving.
            assert_same_pasts(l, histories, 1);
        rpb_history_destroy(histories[0]);
        rpb_history_destroy(histories[1]);
        level_destroy(l);
    }
}

static void level_is_loaded_whole_or_not_at_all_whichever_allocation_fails(void **state)
{
    (void)state;
    size_t unmerged_count = 0;
    for (size_t allowed = 0;; allowed++) {
        level *l = level_create((scene_plan){.seed = 5000}, OWN_TRANSFORMS, RPB_ISA_BEST);
        l->memory.fail_from = l->memory.calls + 1 + allowed;
        rpb_status status = load(l);
        bool had_enough = l->memory.calls < l->memory.fail_from;
        if (status == RPB_OK) {
            assert_same_answers(l, l->world, l->twin);
            unmerged_count += !is_merged(l);
        } else {
            assert_status(status, RPB_ERROR_OUT_OF_MEMORY);
            assert_int_equal(rpb_world_list(l->world, NULL, 0), 0);
        }
        assert_true(is_merged(l) || !had_enough);
        level_destroy(l);
        if (had_enough) break;
    }
    assert_true(unmerged_count > 5);
}

// With no snapshot, only adding and optimising may fail.
static void edits_that_are_short_of_memory_leave_the_answers_right(void **state)
{
    (void)state;
    size_t failures = 0;
    for (uint64_t seed = 6000; seed < 6008; seed++) {
        level *l =
            level_create((scene_plan){.seed = seed}, (layout)(seed / 2 % LAYOUTS), RPB_ISA_BEST);
        assert_ok(load(l));
        for (int step = 0; step < 50; step++) {
            if (step % 5 == 0) assert_ok(rpb_world_optimize(l->world));
            const rpb_world *snapshot = NULL;
            if (seed % 2) assert_ok(rpb_world_snapshot(l->world, &snapshot));
            edit e = random_edit(l->scene);
            size_t allowed = rng_below(&l->scene->random,
                                       e.kind == OPTIMIZE ? 30 : 1 + 7 * (uint32_t)(seed % 2));
            rpb_status status = edit_level(l, &e, allowed);
            assert_true(status == RPB_OK || snapshot || e.kind >= ADD);
            failures += status != RPB_OK;
            assert_same_answers(l, l->world, l->twin);
            rpb_snapshot_release(snapshot);
        }
        level_destroy(l);
    }
    assert_true(failures > 30);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(merged_level_answers_as_its_parts_do_on_every_instruction_set),
        cmocka_unit_test(merged_level_of_any_magnitude_answers_as_its_parts_do),
        cmocka_unit_test(rays_at_the_corners_of_rounded_triangles_are_kept),
        cmocka_unit_test(each_edit_is_seen_at_once_and_by_no_earlier_snapshot),
        cmocka_unit_test(history_of_a_merged_level_is_that_of_its_parts),
        cmocka_unit_test(level_is_loaded_whole_or_not_at_all_whichever_allocation_fails),
        cmocka_unit_test(edits_that_are_short_of_memory_leave_the_answers_right),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
