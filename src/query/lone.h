// Casts one ray at a time.
#ifndef RPB_QUERY_LONE_H
#define RPB_QUERY_LONE_H

#include "base/shortlist.h"
#include "query/walk.h"

// Walks from `ref` until RPB_NO_REF comes off the stack.
RPB_INLINE void walk_alone(const query *q, walker *w, rpb_ref ref, bool any)
{
    const walk_mode mode = {.any = any, .lone = true};
    while (ref != RPB_NO_REF) {
        while (rpb_ref_step(ref) == RPB_STEP_BRANCH)
            ref = take_step(q, w, RPB_STEP_BRANCH, ref, mode);
        if (rpb_ref_step(ref) == RPB_STEP_SOLID) {
            ref = take_step(q, w, RPB_STEP_SOLID, ref, mode);
            if (rpb_ref_step(ref) == RPB_STEP_CROSS_SOLID)
                ref = take_step(q, w, RPB_STEP_CROSS_SOLID, ref, mode);
            continue;
        }
        if (rpb_ref_step(ref) == RPB_STEP_MESH) ref = take_step(q, w, RPB_STEP_MESH, ref, mode);
        for (;;) {
            while (rpb_ref_step(ref) == RPB_STEP_NODE)
                ref = take_step(q, w, RPB_STEP_NODE, ref, mode);
            if (rpb_ref_step(ref) != RPB_STEP_LEAF) break;
            ref = take_step(q, w, RPB_STEP_LEAF, ref, mode);
            while (rpb_ref_step(ref) == RPB_STEP_CROSS_LEAF)
                ref = take_step(q, w, RPB_STEP_CROSS_LEAF, ref, mode);
        }
        if (RPB_RARELY(ref == RPB_NO_CHILD)) ref = pop(w, mode);
    }
}

static bool cast_closest(const rpb_world *world, const rpb_ray *ray,
                         const rpb_cast_options *options, rpb_hit *hit)
{
    const query q = {world, options};
    walker w;
    prepare_walker(&w);
    walk_alone(&q, &w, start_walk(&q, &w, ray, 0), false);
    if (!w.search.best) return false;
    rpb_search_report(&w.search, hit);
    return true;
}

static bool cast_any(const rpb_world *world, const rpb_ray *ray, const rpb_cast_options *options)
{
    const query q = {world, options};
    walker w;
    prepare_walker(&w);
    walk_alone(&q, &w, start_walk(&q, &w, ray, 0), true);
    return w.search.best != NULL;
}

// Each collider gets a search of its own, over the whole range, on a fresh floor of the stack.
static void cast_all(const rpb_world *world, const rpb_ray *ray, size_t index,
                     const rpb_cast_options *options, rpb_shortlist *hits)
{
    const query q = {world, options};
    const walk_mode mode = {.lone = true};
    walker w;
    prepare_walker(&w);
    for (rpb_ref ref = start_walk(&q, &w, ray, index); ref != RPB_NO_REF;) {
        if (rpb_ref_step(ref) == RPB_STEP_BRANCH) {
            ref = take_step(&q, &w, RPB_STEP_BRANCH, ref, mode);
            continue;
        }
        float max = w.search.line.max;
        w.refs[w.top] = RPB_NO_REF;
        w.distances[w.top++] = 0;
        walk_alone(&q, &w, ref, false);
        if (w.search.best) {
            rpb_hit hit;
            rpb_search_report(&w.search, &hit);
            rpb_shortlist_offer(hits, &hit);
        }
        w.search.best = NULL;
        w.search.line.max = max;
        ref = pop(&w, mode);
    }
}

#endif
