// Runs each kind of query, through the batch API where it has one.
#include "commands/answers.h"

#include <stdlib.h>

// The room for an all-hits batch. Rays that do not fit are cast again singly, so memory follows
// the one ray with the most hits and not their sum.
enum { HITS_PER_RAY = 32 };

static void reserve_hits(answers *batch, size_t count)
{
    if (batch->hits && count <= batch->hit_capacity) return;
    batch->hits = resize(batch->hits, count, sizeof *batch->hits);
    batch->hit_capacity = count;
}

// Returns whether the rays are all at one site.
static bool take_rays(answers *batch, loaded_scene *loaded, const given_ray *rays, size_t count)
{
    const site *opened[MOST_SITES] = {0};
    bool is_one_site = true;
    for (size_t i = 0; i < count; i++) {
        size_t nearest = nearest_site(&loaded->sites, rays[i].origin);
        if (!opened[nearest]) opened[nearest] = open_site(loaded, nearest);
        batch->sites[i] = opened[nearest];
        batch->rays[i] = rays[i].ray;
        batch->rays[i].origin = about_origin(rays[i].origin, opened[nearest]->origin);
        is_one_site &= batch->sites[i] == batch->sites[0];
    }
    return is_one_site;
}

void answers_cast(answers *batch, const query *asked, const given_ray *given,
                  const rpb_probe *const *probes, size_t count)
{
    batch->probes = probes;
    batch->is_batched = take_rays(batch, asked->loaded, given, count) && count > 0 &&
                        asked->kind != QUERY_THROUGH && !asked->probe;
    for (size_t i = 0; i < count; i++)
        if (probes[i]) batch->is_batched = false;
    if (!batch->is_batched) return;

    const rpb_world *world = batch->sites[0]->world;
    const rpb_ray *rays = batch->rays;
    switch (asked->kind) {
    case QUERY_CLOSEST:
        reserve_hits(batch, count);
        rpb_cast_batch(world, rays, count, &asked->options, batch->hits);
        break;
    case QUERY_ANY:
        rpb_cast_any_batch(world, rays, count, &asked->options, batch->blocked);
        break;
    case QUERY_ALL:
        reserve_hits(batch, count * HITS_PER_RAY);
        rpb_cast_all_batch(world, rays, count, &asked->options, batch->hits, batch->hit_capacity,
                           batch->ranges);
        break;
    case QUERY_THROUGH:
        break;
    }
}

// Casts or sweeps one ray of the batch, and returns how many hits it has. Those that fit are kept.
static size_t cast_singly(answers *batch, const query *asked, size_t index)
{
    const rpb_world *world = batch->sites[index]->world;
    const rpb_ray *ray = &batch->rays[index];
    const rpb_probe *probe = batch->probes[index] ? batch->probes[index] : asked->probe;
    const rpb_cast_options *options = &asked->options;
    switch (asked->kind) {
    case QUERY_CLOSEST:
        return probe ? rpb_sweep(world, probe, ray, options, batch->hits)
                     : rpb_cast(world, ray, options, batch->hits);
    case QUERY_ANY:
        return probe ? rpb_sweep_any(world, probe, ray, options)
                     : rpb_cast_any(world, ray, options);
    case QUERY_ALL:
        return probe ? rpb_sweep_all(world, probe, ray, options, batch->hits, batch->hit_capacity)
                     : rpb_cast_all(world, ray, options, batch->hits, batch->hit_capacity);
    case QUERY_THROUGH:
        break;
    }
    return rpb_cast_through(world, ray, options, batch->hits, batch->hit_capacity);
}

static void add_singly(answers *batch, const query *asked, size_t index, text *out)
{
    reserve_hits(batch, HITS_PER_RAY);
    size_t count = cast_singly(batch, asked, index);
    if (count > batch->hit_capacity) {
        reserve_hits(batch, count);
        cast_singly(batch, asked, index);
    }
    if (asked->kind == QUERY_ANY)
        asked->format->add_blocked(out, count > 0);
    else
        asked->format->add_hits(out, asked->loaded->scene, batch->sites[index]->origin, batch->hits,
                                count);
}

void answers_add(answers *batch, const query *asked, size_t index, text *out)
{
    const rpb_scene *scene = asked->loaded->scene;
    rpb_dvec origin = batch->sites[index]->origin;
    const rpb_hit_range *range = &batch->ranges[index];

    // The array filled in order, so once a ray did not fit, the hits in it have all been written.
    if (!batch->is_batched || (asked->kind == QUERY_ALL && range->count < range->total))
        add_singly(batch, asked, index, out);
    else if (asked->kind == QUERY_ALL)
        asked->format->add_hits(out, scene, origin,
                                batch->hits + (range->count ? range->offset : 0), range->count);
    else if (asked->kind == QUERY_ANY)
        asked->format->add_blocked(out, batch->blocked[index]);
    else
        asked->format->add_hits(out, scene, origin, &batch->hits[index],
                                !(batch->hits[index].flags & RPB_HIT_MISS));
}

void answers_free(answers *batch)
{
    free(batch->hits);
}

int answer_one_ray(const query *asked, const given_ray *ray)
{
    answers batch = {0};
    text out = {0};
    const rpb_probe *no_shape = NULL;
    answers_cast(&batch, asked, ray, &no_shape, 1);
    answers_add(&batch, asked, 0, &out);
    answers_free(&batch);
    return finish_with(&out);
}
