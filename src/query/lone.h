// Casts one ray at a time.
#ifndef RPB_QUERY_LONE_H
#define RPB_QUERY_LONE_H

#include "base/shortlist.h"
#include "query/walk.h"

// Goes down through nodes of one kind, and returns the first ref of another.
RPB_INLINE rpb_ref descend(const query *q, walker *w, rpb_ref ref, bool in_world, bool any)
{
    while (rpb_ref_step(ref) == (in_world ? RPB_STEP_BRANCH : RPB_STEP_NODE)) {
        const rpb_node *node = item_at(q, w, ref, in_world);
        uint64_t waiting = open_node(w, node, in_world, any);
        ref = waiting ? take_first(&w->top, w->top + 1, waiting, node->children) : pop(&w->top);
        if (in_world) continue;
        if (ref == RPB_NO_REF) break;
        fetch_item(q, w, ref, false);
        fetch_item(q, w, peek(w->top), false);
    }
    return ref;
}

// Walks from `ref` until RPB_NO_REF comes off the stack. Returns whether anything was hit.
RPB_INLINE bool walk_alone(const query *q, walker *w, rpb_ref ref, bool any)
{
    for (;;) {
        ref = descend(q, w, ref, true, any);
        if (rpb_ref_step(ref) == RPB_STEP_SOLID) {
            const rpb_record *record = item_at(q, w, ref, true);
            if (screen_solid(w, record) && cross_solid(q, w, record, any)) return true;
            ref = pop(&w->top);
            continue;
        }
        if (rpb_ref_step(ref) == RPB_STEP_MESH) ref = enter_mesh(q, w, item_at(q, w, ref, true));
        while (rpb_ref_step(ref = descend(q, w, ref, false, any)) == RPB_STEP_LEAF) {
            const rpb_leaf *leaf = item_at(q, w, ref, false);
            if (screen_leaf(q, w, leaf, any)) return true;
            if (w->candidates && cross_leaf(q, w, leaf, any)) return true;
            ref = pop(&w->top);
        }
        if (ref == RPB_NO_REF) return w->search.best != NULL;
        if (RPB_RARELY(ref == RPB_NO_CHILD)) ref = pop(&w->top);
    }
}

static bool cast_closest(const rpb_world *world, const rpb_ray *ray,
                         const rpb_cast_options *options, rpb_hit *hit)
{
    const query q = make_query(world, options);
    walker w;
    if (!walk_alone(&q, &w, start_walk(&q, &w, ray, 0), false)) return false;
    rpb_search_report(&w.search, hit);
    return true;
}

static bool cast_any(const rpb_world *world, const rpb_ray *ray, const rpb_cast_options *options)
{
    const query q = make_query(world, options);
    walker w;
    return walk_alone(&q, &w, start_walk(&q, &w, ray, 0), true);
}

// Each collider gets a search of its own, over the whole range, above a group that ends it.
static void cast_all(const rpb_world *world, const rpb_ray *ray, size_t index,
                     const rpb_cast_options *options, rpb_shortlist *hits)
{
    const query q = make_query(world, options);
    walker w;
    rpb_ref ref = start_walk(&q, &w, ray, index);
    for (; (ref = descend(&q, &w, ref, true, true)) != RPB_NO_REF; ref = pop(&w.top)) {
        float max = w.max;
        w.top = w.floor = push_refs(w.top, &q.entries[RPB_TREE_COUNT], 1);
        if (!walk_alone(&q, &w, ref, false)) continue;
        rpb_hit hit;
        rpb_search_report(&w.search, &hit);
        rpb_shortlist_offer(hits, &hit);
        w.search.best = NULL;
        w.max = w.search.line.max = max;
    }
}

#endif
