// Works out answers with no tree, filter or ordering of the library's, and compares them.
#include "support/brute_force.h"

#include <stdlib.h>

static bool takes_part(const rpb_collider_desc *collider, const rpb_ray *ray,
                       const rpb_cast_options *options)
{
    if (!(collider->layers & ray->mask)) return false;
    if (ray->flags & RPB_RAY_IGNORE_ID && ray->ignore_id == collider->id) return false;
    for (size_t i = 0; i < options->ignored_count; i++)
        if (options->ignored_ids[i] == collider->id) return false;
    return !options->predicate ||
           options->predicate(options->context, 0, collider->id, collider->part);
}

static int compare_hits(const void *left, const void *right)
{
    const rpb_hit *a = left, *b = right;
    if (a->distance != b->distance) return a->distance < b->distance ? -1 : 1;
    if (a->id != b->id) return a->id < b->id ? -1 : 1;
    return (a->part > b->part) - (a->part < b->part);
}

// Writes every member's hit in order, and returns how many there are.
static size_t cast_at_each(random_scene *scene, const rpb_ray *ray, const rpb_cast_options *given,
                           rpb_hit *hits)
{
    rpb_cast_options options = given ? *given : (rpb_cast_options){0};
    rpb_cast_options unfiltered = {.inside = options.inside,
                                   .cull_back_faces = options.cull_back_faces};
    rpb_ray bare = ray_within(ray->origin, ray->direction, ray->min_distance, ray->max_distance);
    size_t count = 0;
    for (size_t i = 0; i < scene->count; i++) {
        scene_member *member = &scene->members[i];
        if (takes_part(&member->collider, ray, &options))
            count += rpb_cast(member_alone(member), &bare, &unfiltered, &hits[count]);
    }
    qsort(hits, count, sizeof *hits, compare_hits);
    return count;
}

// Checks the closest and any-hit calls, and returns how many rays hit.
static size_t assert_closest(const rpb_world *world, const rpb_ray *rays, size_t count,
                             const rpb_cast_options *options, const rpb_hit *expected)
{
    rpb_hit *hits = allocate(count, sizeof *hits);
    bool *blocked = allocate(count, sizeof *blocked);
    size_t batch_hits = rpb_cast_batch(world, rays, count, options, hits);
    size_t batch_blocked = rpb_cast_any_batch(world, rays, count, options, blocked);
    size_t hit_count = 0;
    for (size_t i = 0; i < count; i++) {
        assert_same_hit(&rays[i], cast_with(world, rays[i], options), expected[i]);
        assert_same_hit(&rays[i], hits[i], expected[i]);
        assert_int_equal(rpb_cast_any(world, &rays[i], options), !is_miss(expected[i]));
        assert_int_equal(blocked[i], !is_miss(expected[i]));
        hit_count += !is_miss(expected[i]);
    }
    assert_int_equal(batch_hits, hit_count);
    assert_int_equal(batch_blocked, hit_count);
    free(hits);
    free(blocked);
    return hit_count;
}

// `hits` is room to work in, for `capacity` of them.
static void assert_all(const rpb_world *world, const rpb_ray *ray, const rpb_cast_options *options,
                       const rpb_hit *expected, size_t total, rpb_hit *hits, size_t capacity)
{
    size_t found = rpb_cast_all(world, ray, options, hits, capacity);
    for (size_t i = 0; i < found && i < total && i < capacity; i++)
        assert_same_hit(ray, hits[i], expected[i]);
    if (found != total) print_ray(ray);
    assert_int_equal(found, total);
}

size_t assert_matches_members(const rpb_world *world, random_scene *scene, const rpb_ray *rays,
                              size_t count, const rpb_cast_options *options)
{
    rpb_hit *expected = allocate(scene->count, sizeof *expected);
    rpb_hit *found = allocate(scene->count, sizeof *found);
    rpb_hit *closest = allocate(count, sizeof *closest);
    for (size_t i = 0; i < count; i++) {
        size_t total = cast_at_each(scene, &rays[i], options, expected);
        closest[i] = total ? expected[0] : missed_hit();
        assert_all(world, &rays[i], options, expected, total, found, scene->count);
        assert_all(world, &rays[i], options, expected, total, found, total / 2);
    }
    size_t hit_count = assert_closest(world, rays, count, options, closest);
    free(expected);
    free(found);
    free(closest);
    return hit_count;
}

// Lets one triangle replace the hits that it beats. Ties stay with those that came before.
static void cast_at_triangle(const rpb_world *alone, uint32_t triangle, const rpb_ray *rays,
                             size_t count, const rpb_cast_options *options, rpb_hit *closest)
{
    for (size_t i = 0; i < count; i++) {
        rpb_hit hit;
        if (!rpb_cast(alone, &rays[i], options, &hit)) continue;
        hit.triangle = triangle;
        if (is_miss(closest[i]) || hit.distance < closest[i].distance) closest[i] = hit;
    }
}

size_t assert_matches_triangles(const rpb_vec3 *corners, size_t triangle_count, rpb_transform place,
                                const rpb_ray *rays, size_t count, const rpb_cast_options *options)
{
    rpb_hit *closest = allocate(count, sizeof *closest);
    for (size_t i = 0; i < count; i++)
        closest[i] = missed_hit();
    for (size_t i = 0; i < triangle_count; i++) {
        rpb_world *alone = world_of(make_mesh(corners + 3 * i, 1), place);
        cast_at_triangle(alone, (uint32_t)i, rays, count, options, closest);
        rpb_world_destroy(alone);
    }

    size_t hit_count = 0;
    rpb_shape *mesh = make_mesh(corners, triangle_count);
    for (rpb_isa isa = RPB_ISA_BEST; next_isa(&isa);) {
        rpb_world *world;
        assert_ok(rpb_world_create(&(rpb_world_options){.isa = isa}, &world));
        give_shape(world, 1, 0, rpb_shape_retain(mesh), place);
        hit_count = assert_closest(world, rays, count, options, closest);
        rpb_world_destroy(world);
    }
    rpb_shape_release(mesh);
    free(closest);
    return hit_count;
}
