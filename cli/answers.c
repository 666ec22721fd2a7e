// Runs each kind of query through the batch API.
#include "answers.h"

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

void answers_cast(answers *batch, const query *asked, const rpb_ray *rays, size_t count)
{
    const rpb_world *world = asked->loaded->world;
    batch->rays = rays;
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
    }
}

// The array filled in order, so once a ray did not fit, the hits in it have all been written.
static const rpb_hit *all_hits_of(answers *batch, const query *asked, size_t index)
{
    const rpb_hit_range *range = &batch->ranges[index];
    if (range->count == range->total) return batch->hits + (range->count ? range->offset : 0);
    reserve_hits(batch, range->total);
    rpb_cast_all(asked->loaded->world, &batch->rays[index], &asked->options, batch->hits,
                 range->total);
    return batch->hits;
}

void answers_add(answers *batch, const query *asked, size_t index, text *out)
{
    const rpb_scene *scene = asked->loaded->scene;
    switch (asked->kind) {
    case QUERY_CLOSEST:
        asked->format->add_hits(out, scene, &batch->hits[index],
                                !(batch->hits[index].flags & RPB_HIT_MISS));
        break;
    case QUERY_ANY:
        asked->format->add_blocked(out, batch->blocked[index]);
        break;
    case QUERY_ALL:
        asked->format->add_hits(out, scene, all_hits_of(batch, asked, index),
                                batch->ranges[index].total);
        break;
    }
}

void answers_free(answers *batch)
{
    free(batch->hits);
}

int answer_one_ray(const query *asked, const rpb_ray *ray)
{
    answers batch = {0};
    text out = {0};
    answers_cast(&batch, asked, ray, 1);
    answers_add(&batch, asked, 0, &out);
    answers_free(&batch);
    return finish_with(&out);
}
