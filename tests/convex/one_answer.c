// A whole world answers, bit for bit, as its colliders do one by one, however it came to be.
#include "bodies.h"

#include <stdlib.h>

enum { MEMBERS = 90, QUERIES = 250 };

typedef enum query_kind { SWEEP, OVERLAP, CLOSEST, QUERY_KINDS } query_kind;

typedef struct question {
    rpb_probe probe;
    rpb_ray ray; // A point query asks at its origin, within its range.
    rpb_cast_options options;
} question;

static size_t ask(const rpb_world *world, const question *asked, query_kind kind, rpb_hit *hits,
                  size_t capacity)
{
    const rpb_ray *ray = &asked->ray;
    if (kind == SWEEP)
        return rpb_sweep_all(world, &asked->probe, ray, &asked->options, hits, capacity);
    if (kind == CLOSEST)
        return rpb_find_closest(world, ray->origin, ray->max_distance, ray->mask, &asked->options,
                                hits);
    rpb_probe probe = asked->probe;
    probe.transform.position = ray->origin;
    return rpb_overlap(world, &probe, ray->mask, &asked->options, hits, capacity);
}

static int by_distance_then_name(const void *first, const void *second)
{
    const rpb_hit *a = first, *b = second;
    if (a->distance != b->distance) return a->distance < b->distance ? -1 : 1;
    if (a->id != b->id) return a->id < b->id ? -1 : 1;
    return (a->part > b->part) - (a->part < b->part);
}

static size_t ask_each(random_scene *scene, const question *asked, query_kind kind, rpb_hit *hits)
{
    size_t count = 0;
    for (scene_member *member = scene->members; member < scene->members + scene->count; member++)
        if (member->collider.layers & asked->ray.mask)
            count += ask(member_alone(member), asked, kind, &hits[count], 1);
    qsort(hits, count, sizeof *hits, by_distance_then_name);
    return kind == CLOSEST && count ? 1 : count;
}

static void assert_same_holders(const rpb_world *world, random_scene *scene, const rpb_ray *ray)
{
    rpb_hit expected[MEMBERS];
    rpb_key keys[MEMBERS];
    size_t count = 0;
    for (scene_member *member = scene->members; member < scene->members + scene->count; member++)
        if (rpb_find_containing(member_alone(member), ray->origin,
                                member->collider.layers & ray->mask, NULL, NULL, 0))
            expected[count++] = (rpb_hit){.id = member->collider.id, .part = member->collider.part};
    qsort(expected, count, sizeof *expected, by_distance_then_name);
    const size_t capacities[] = {1, MEMBERS};
    for (size_t i = 0; i < COUNT_OF(capacities); i++) {
        assert_int_equal(
            rpb_find_containing(world, ray->origin, ray->mask, NULL, keys, capacities[i]), count);
        for (size_t j = 0; j < count && j < capacities[i]; j++)
            assert_true(keys[j].id == expected[j].id && keys[j].part == expected[j].part);
    }
}

// A side that is buried in another collider takes the normal with which that one is met.
static void allow_giving_way(const rpb_hit *hit, rpb_hit *each, size_t count, size_t own)
{
    for (size_t i = 0; i < count && hit->depth == 0; i++) {
        if (i == own || fabsf(each[i].distance - hit->distance) > 1e-5f * hit->distance ||
            dot(widen(each[i].normal), widen(hit->normal)) < 0.999)
            continue;
        each[own].normal = hit->normal;
        each[own].flags = hit->flags;
    }
}

// What such a sweep passes through depends on all that it starts in, and seams.c checks that.
static bool skips_a_surface(const rpb_world *world, const question *asked)
{
    rpb_cast_options stopping = asked->options;
    stopping.skip_overlaps = false;
    return asked->options.skip_overlaps &&
           sweep_with(world, &asked->probe, asked->ray, &stopping).depth > 0;
}

// Of colliders that are met at one instant, a sweep picks by their normals and depths.
static void assert_among_first(const rpb_world *world, const question *asked, const rpb_hit *each,
                               size_t count)
{
    rpb_hit hit = sweep_with(world, &asked->probe, asked->ray, &asked->options), own = missed_hit();
    for (size_t i = 0; i < count && each[i].distance == each[0].distance; i++)
        if (i == 0 || (each[i].id == hit.id && each[i].part == hit.part)) own = each[i];
    if (own.depth > 0) {
        assert_true(hit.id == own.id && hit.distance == own.distance);
        assert_true(hit.depth >= 0.99f * own.depth || own.triangle != RPB_NO_TRIANGLE);
    } else {
        assert_same_hit(&asked->ray, hit, own);
    }
}

static size_t assert_same_answers(const rpb_world *world, random_scene *scene,
                                  const question *asked)
{
    const rpb_ray *ray = &asked->ray;
    size_t total = 0;
    for (query_kind kind = SWEEP; kind < QUERY_KINDS; kind++) {
        rpb_hit expected[MEMBERS], all[MEMBERS], few[2];
        size_t count = kind == SWEEP && skips_a_surface(world, asked)
                           ? ask(world, asked, kind, expected, MEMBERS)
                           : ask_each(scene, asked, kind, expected);
        assert_int_equal(ask(world, asked, kind, all, MEMBERS), count);
        assert_int_equal(ask(world, asked, kind, few, 2), count);
        for (size_t i = 0; i < count; i++) {
            if (kind == SWEEP) allow_giving_way(&all[i], expected, count, i);
            assert_same_hit(ray, all[i], expected[i]);
            if (i < 2) assert_same_hit(ray, few[i], expected[i]);
        }
        total += count;
        if (kind != SWEEP) continue;
        assert_among_first(world, asked, expected, count);
        assert_int_equal(rpb_sweep_any(world, &asked->probe, ray, &asked->options), count > 0);
    }
    assert_same_holders(world, scene, ray);
    return total;
}

// Every third probe has whole sizes and no turn, to touch and tie with the colliders on the grid.
static void assert_matches_each(const rpb_world *world, random_scene *scene)
{
    rpb_ray *rays = scene_rays(scene, QUERIES);
    rng *random = &scene->random;
    size_t total = 0;
    for (size_t i = 0; i < QUERIES; i++) {
        body mover;
        rpb_shape_type type = random_probe_type(random);
        if (i % 3)
            body_make_random(&mover, random, type, scene->unit);
        else
            body_make(&mover, random, type, vec3_scale(V(2, 2, 2), scene->unit));
        question asked = {body_probe(&mover),
                          rays[i],
                          {.cull_back_faces = i % 4 == 0, .skip_overlaps = i % 5 < 2}};
        total += assert_same_answers(world, scene, &asked);
        body_release(&mover);
    }
    assert_true(total > 2 * QUERIES);
    free(rays);
}

static void world_answers_as_its_colliders_do_alone(void **state)
{
    (void)state;
    const scene_plan plans[] = {{.seed = 51, .count = MEMBERS},
                                {.seed = 52, .count = MEMBERS, .shape_unit = 1e-3f},
                                {.seed = 53, .count = MEMBERS, .scale_unit = 1e4f},
                                {.seed = 54, .count = MEMBERS, .centre = {6000, -4000, 7000}}};
    for (size_t i = 0; i < COUNT_OF(plans); i++) {
        random_scene *scene = scene_create(plans[i]);
        rpb_world *world = scene_world(scene, NULL);
        assert_matches_each(world, scene);
        rpb_world_destroy(world);
        scene_destroy(scene);
    }
}

static void order_moves_and_instruction_set_change_no_answer(void **state)
{
    (void)state;
    for (rpb_isa isa = RPB_ISA_BEST; next_isa(&isa);) {
        random_scene *scene = scene_create((scene_plan){.seed = 55 + isa, .count = MEMBERS});
        rpb_world *world;
        assert_ok(rpb_world_create(&(rpb_world_options){.isa = isa}, &world));
        for (size_t i = 0; i < MEMBERS; i++)
            assert_ok(rpb_world_add(world, &scene->members[i * 37 % MEMBERS].collider));
        for (size_t i = 0; i < MEMBERS; i++) {
            scene_member *member = &scene->members[rng_below(&scene->random, MEMBERS)];
            const rpb_collider_desc *moved = &member->collider;
            member_move(member, scene_transform(scene));
            assert_ok(rpb_world_move(world, moved->id, moved->part, &moved->transform));
        }
        assert_matches_each(world, scene);
        rpb_world_destroy(world);
        scene_destroy(scene);
    }
}

static void mesh_is_met_at_the_distance_of_its_nearest_triangle(void **state)
{
    (void)state;
    enum { TRIANGLES = 12 * 3 * 3 };
    rpb_vec3 corners[3 * TRIANGLES];
    write_ball(3, corners);
    rng random = {61};
    size_t hits = 0;
    for (size_t round = 0; round < 12; round++) {
        rpb_transform place = random_place(&random);
        if (round % 3 == 0) place.position = V(6000, -4000, 7000);
        rpb_world *whole = world_of(make_mesh(corners, TRIANGLES), place), *apart = make_world();
        for (size_t i = 0; i < TRIANGLES; i++)
            give_shape(apart, i, 0, make_mesh(&corners[3 * i], 1), place);
        for (size_t i = 0; i < 400; i++) {
            body mover;
            body_make_random(&mover, &random, random_probe_type(&random), i % 2 ? 0.1f : 0.6f);
            rpb_probe probe = body_probe(&mover);
            rpb_vec3 origin = vec3_along(place.position, rng_direction(&random), i % 4 ? 6 : 0.3f);
            rpb_ray ray =
                ray_towards(origin, vec3_along(place.position, rng_direction(&random), 1));
            rpb_cast_options options = {.cull_back_faces = i % 5 == 0, .skip_overlaps = i % 3 == 0};
            rpb_hit hit = sweep_with(whole, &probe, ray, &options), near[2];
            assert_true(hit.distance == sweep_with(apart, &probe, ray, &options).distance);
            hits += !is_miss(hit);
            assert_true(rpb_find_closest(whole, origin, INFINITY, 1, NULL, &near[0]));
            assert_true(rpb_find_closest(apart, origin, INFINITY, 1, NULL, &near[1]));
            assert_true(near[0].distance == near[1].distance);
            body_release(&mover);
        }
        rpb_world_destroy(whole);
        rpb_world_destroy(apart);
    }
    assert_true(hits > 2400);
}

static void range_that_ends_at_a_hit_keeps_it_and_an_ulp_less_does_not(void **state)
{
    (void)state;
    rng random = {62};
    size_t hits = 0;
    for (size_t i = 0; i < 5000; i++) {
        body mover, fixed;
        body_make_random(&mover, &random, random_probe_type(&random), 1);
        body_make_random(&fixed, &random, (rpb_shape_type)(i % ALL_TYPES), 1);
        rpb_world *world = body_world(&fixed);
        rpb_probe probe = body_probe(&mover);
        rpb_vec3 origin = vec3_scale(rng_direction(&random), 12);
        rpb_ray ray = ray_towards(origin, rng_vec3(&random, -1, 1));
        if (i % 3 == 0) ray.min_distance = rng_float(&random, 0, 2);
        rpb_hit hit = sweep_with(world, &probe, ray, NULL), near, again = missed_hit();
        if (!is_miss(hit)) {
            hits++;
            ray.max_distance = hit.distance;
            assert_same_hit(&ray, sweep_with(world, &probe, ray, NULL), hit);
            ray.max_distance = nextafterf(hit.distance, 0);
            assert_same_hit(&ray, sweep_with(world, &probe, ray, NULL), missed_hit());
        }
        assert_true(rpb_find_closest(world, origin, INFINITY, 1, NULL, &near));
        assert_false(
            rpb_find_closest(world, origin, nextafterf(near.distance, 0), 1, NULL, &again));
        assert_true(rpb_find_closest(world, origin, near.distance, 1, NULL, &again));
        assert_same_hit(&ray, again, near);
        rpb_world_destroy(world);
        body_release(&mover);
        body_release(&fixed);
    }
    assert_true(hits > 2500);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(world_answers_as_its_colliders_do_alone),
        cmocka_unit_test(order_moves_and_instruction_set_change_no_answer),
        cmocka_unit_test(mesh_is_met_at_the_distance_of_its_nearest_triangle),
        cmocka_unit_test(range_that_ends_at_a_hit_keeps_it_and_an_ulp_less_does_not),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
