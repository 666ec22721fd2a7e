// The helpers of answers.h.
#include "history/answers.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_HITS = 6, RAYS_A_PROBE = 6 };

questions questions_about(random_scene *scene, size_t count)
{
    rng *random = &scene->random;
    questions asked = {.count = count, .points = allocate(count, sizeof(rpb_vec3))};
    asked.rays = scene_rays(scene, count);
    for (size_t i = 0; i < count && scene->count > 0; i++) {
        const scene_member *near = &scene->members[rng_below(random, (uint32_t)scene->count)];
        asked.points[i] = vec3_along(near->collider.transform.position, rng_vec3(random, -1, 1), 1);
    }
    asked.probe = rpb_probe_from(scene->specimens[rng_below(random, RPB_SHAPE_MESH)].shape);
    asked.probe.transform = placed(V(0, 0, 0), rng_bits(random), V(0.2f, 0.3f, 0.25f));
    asked.options = cast_variant(rng_below(random, CAST_VARIANTS));
    asked.options.skip_overlaps = rng_below(random, 2);
    return asked;
}

void questions_free(questions *asked)
{
    free(asked->rays);
    free(asked->points);
}

static void mix_number(uint64_t *hash, uint64_t number)
{
    *hash = rng_bits(&(rng){*hash ^ number});
}

// The size is a multiple of 8.
static void mix(uint64_t *hash, const void *data, size_t size)
{
    for (size_t i = 0; i < size; i += sizeof(uint64_t)) {
        uint64_t word;
        memcpy(&word, (const char *)data + i, sizeof word);
        mix_number(hash, word);
    }
}

static void mix_hits(uint64_t *hash, const rpb_hit *hits, size_t total)
{
    mix_number(hash, total);
    mix(hash, hits, (total < MOST_HITS ? total : MOST_HITS) * sizeof *hits);
}

static void mix_keys(uint64_t *hash, const rpb_key *keys, size_t capacity, size_t total)
{
    mix_number(hash, total);
    for (size_t i = 0; i < total && i < capacity; i++) {
        mix_number(hash, keys[i].id);
        mix_number(hash, keys[i].part);
    }
}

static void ask_for_colliders(const rpb_world *world, uint64_t *hashes)
{
    size_t count = rpb_world_list(world, NULL, 0);
    rpb_key *keys = allocate(count, sizeof *keys), first[MOST_HITS];
    mix_keys(&hashes[QUERY_LIST], first, MOST_HITS, rpb_world_list(world, first, MOST_HITS));
    mix_keys(&hashes[QUERY_LIST], keys, count, rpb_world_list(world, keys, count));
    for (size_t i = 0; i < count; i++) {
        rpb_collider_desc collider = {0};
        mix_number(&hashes[QUERY_GET], rpb_world_get(world, keys[i].id, keys[i].part, &collider));
        mix_number(&hashes[QUERY_GET], collider.id);
        mix_number(&hashes[QUERY_GET], (uint64_t)collider.part << 32 | collider.layers);
        mix_number(&hashes[QUERY_GET], (uintptr_t)collider.shape);
        mix(&hashes[QUERY_GET], &collider.transform, sizeof collider.transform);
    }
    free(keys);
}

static void ask_in_batches(const rpb_world *world, const questions *asked, uint64_t *hash)
{
    size_t count = asked->count;
    rpb_hit *hits = allocate(count, sizeof *hits);
    bool *blocked = allocate(count, sizeof *blocked);
    mix_number(hash, rpb_cast_batch(world, asked->rays, count, &asked->options, hits));
    mix_number(hash, rpb_cast_any_batch(world, asked->rays, count, &asked->options, blocked));
    mix(hash, hits, count * sizeof *hits);
    for (size_t i = 0; i < count; i++)
        mix_number(hash, blocked[i]);
    free(blocked);
    free(hits);
}

static void ask_with_ray(const rpb_world *world, const questions *asked, size_t i, uint64_t *hashes)
{
    const rpb_cast_options *options = &asked->options;
    const rpb_ray *ray = &asked->rays[i];
    rpb_hit hits[MOST_HITS];
    mix_hits(&hashes[QUERY_CAST], hits, rpb_cast(world, ray, options, hits));
    mix_number(&hashes[QUERY_CAST], rpb_cast_any(world, ray, options));
    mix_hits(&hashes[QUERY_ALL], hits, rpb_cast_all(world, ray, options, hits, MOST_HITS));
    mix_hits(&hashes[QUERY_THROUGH], hits, rpb_cast_through(world, ray, options, hits, MOST_HITS));
}

static void ask_with_probe(const rpb_world *world, const questions *asked, size_t i,
                           uint64_t *hashes)
{
    const rpb_cast_options *options = &asked->options;
    const rpb_ray *ray = &asked->rays[i];
    rpb_vec3 point = asked->points[i];
    rpb_probe probe = asked->probe;
    rpb_hit hits[MOST_HITS];
    rpb_key keys[MOST_HITS];
    mix_hits(&hashes[QUERY_SWEEP], hits, rpb_sweep(world, &probe, ray, options, hits));
    mix_number(&hashes[QUERY_SWEEP], rpb_sweep_any(world, &probe, ray, options));
    if (i == 0)
        mix_hits(&hashes[QUERY_SWEEP], hits,
                 rpb_sweep_all(world, &probe, ray, options, hits, MOST_HITS));
    probe.transform.position = point;
    mix_hits(&hashes[QUERY_OVERLAP], hits,
             rpb_overlap(world, &probe, ray->mask, options, hits, MOST_HITS));
    mix_hits(&hashes[QUERY_CLOSEST], hits,
             rpb_find_closest(world, point, ray->max_distance, ray->mask, options, hits));
    mix_keys(&hashes[QUERY_CONTAINING], keys, MOST_HITS,
             rpb_find_containing(world, point, ray->mask, options, keys, MOST_HITS));
    mix_number(&hashes[QUERY_CONTAINING], rpb_contains(world, point, ray->mask, options));
}

answers answers_of(const rpb_world *world, const questions *asked)
{
    answers found = {0};
    ask_for_colliders(world, found.hashes);
    ask_in_batches(world, asked, &found.hashes[QUERY_BATCH]);
    for (size_t i = 0; i < asked->count; i++) {
        ask_with_ray(world, asked, i, found.hashes);
        if (i % RAYS_A_PROBE == 0) ask_with_probe(world, asked, i, found.hashes);
    }
    return found;
}

void check_answers(answers found, answers expected, const char *file, int line)
{
    static const char *const names[QUERY_KINDS] = {"list",    "get",       "cast",  "batch",
                                                   "all",     "through",   "sweep", "overlap",
                                                   "closest", "containing"};
    if (memcmp(&found, &expected, sizeof found) == 0) return;
    for (size_t i = 0; i < QUERY_KINDS; i++)
        if (found.hashes[i] != expected.hashes[i]) print_error("%s differs\n", names[i]);
    _fail(file, line);
}
