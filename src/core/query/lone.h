// Casts one ray at a time.
#pragma once

#include "core/base/shortlist.h"
#include "core/query/walk.h"

RPB_INLINE rpb_ref first_child(walker *w, const rpb_node *node, bool in_world, bool any)
{
    uint64_t waiting = open_node(w, node, in_world, any);
    return waiting ? take_first(&w->top, w->top + 1, waiting, node->children) : pop(&w->top);
}

// Goes down through branches, and returns the first ref of another kind. A ray in a world opens
// most of the branches that it meets, and two at once take little longer than one.
RPB_INLINE rpb_ref descend_world(walker *w, rpb_ref ref, bool any)
{
    while (rpb_ref_step(ref) == RPB_STEP_BRANCH) {
        const rpb_node *branch = item_at(w, ref, true);
        if (rpb_ref_step(peek(w->top)) == RPB_STEP_BRANCH) {
            push_children(w, item_at(w, pop(&w->top), true), true, any);
            push_children(w, branch, true, any);
            ref = pop(&w->top);
        } else if ((ref = first_child(w, branch, true, any)) != RPB_NO_REF) {
            fetch_in_world(w, item_at(w, peek(w->top), true));
        }
    }
    return ref;
}

// The same through the nodes of a mesh.
RPB_INLINE rpb_ref descend_mesh(walker *w, rpb_ref ref, bool any)
{
    while (rpb_ref_step(ref) == RPB_STEP_NODE) {
        ref = first_child(w, item_at(w, ref, false), false, any);
        if (ref == RPB_NO_REF) break;
        fetch_in_mesh(w, ref);
        fetch_in_mesh(w, peek(w->top));
    }
    return ref;
}

// Walks from `ref` until RPB_NO_REF comes off the stack. Returns whether anything was hit.
RPB_INLINE bool walk_alone(walker *w, rpb_ref ref, bool any)
{
    for (;;) {
        ref = descend_world(w, ref, any);
        if (rpb_ref_step(ref) == RPB_STEP_SOLID) {
            const rpb_record *record = item_at(w, ref, true);
            if (screen_solid(w, record) && cross_solid(w, record, any)) return true;
            ref = pop(&w->top);
            continue;
        }
        if (rpb_ref_step(ref) == RPB_STEP_MESH) ref = enter_mesh(w, item_at(w, ref, true));
        if (RPB_RARELY(rpb_ref_step(ref) == RPB_STEP_PASSAGE))
            ref = meet_passage(w, item_at(w, ref, true), any);
        while (rpb_ref_step(ref = descend_mesh(w, ref, any)) == RPB_STEP_LEAF) {
            const rpb_leaf *leaf = item_at(w, ref, false);
            screen_leaf(w, leaf, any);
            if (w->candidates && cross_leaf(w, leaf, any)) return true;
            ref = pop(&w->top);
        }
        if (ref == RPB_NO_REF) return w->search.best != NULL;
        if (RPB_RARELY(ref == RPB_NO_CHILD)) ref = pop(&w->top);
    }
}

RPB_NOINLINE bool walk_to_closest(walker *w, rpb_ref ref)
{
    return walk_alone(w, ref, false);
}

RPB_NOINLINE bool walk_to_any(walker *w, rpb_ref ref)
{
    return walk_alone(w, ref, true);
}

// A walker with its room.
typedef struct lone_ray {
    walker walker;
    group stack[STACK_GROUPS];
    rpb_record placed[2];
} lone_ray;

// False if the ray is invalid.
RPB_INLINE bool take_lone_ray(lone_ray *r, const rpb_world *world, const rpb_ray *ray, size_t index,
                              const rpb_cast_options *options)
{
    r->walker.options = options;
    r->walker.placed = r->placed;
    return take_ray(&r->walker, world, ray, index);
}

static bool cast_closest(const rpb_world *world, const rpb_ray *ray,
                         const rpb_cast_options *options, rpb_hit *hit)
{
    lone_ray r;
    if (!take_lone_ray(&r, world, ray, 0, options) ||
        !walk_to_closest(&r.walker, start_walk(&r.walker, world, r.stack, false)))
        return false;
    rpb_search_report(&r.walker.search, hit);
    return true;
}

static bool cast_any(const rpb_world *world, const rpb_ray *ray, const rpb_cast_options *options)
{
    lone_ray r;
    return take_lone_ray(&r, world, ray, 0, options) &&
           walk_to_any(&r.walker, start_walk(&r.walker, world, r.stack, true));
}

// Each collider gets a search of its own, over the whole range, above a group that ends it.
static void cast_all(const rpb_world *world, const rpb_ray *ray, size_t index,
                     const rpb_cast_options *options, rpb_shortlist *hits)
{
    lone_ray r;
    walker *w = &r.walker;
    if (!take_lone_ray(&r, world, ray, index, options)) return;
    rpb_ref ref = start_at_colliders(w, world, r.stack);
    for (; (ref = descend_world(w, ref, true)) != RPB_NO_REF; ref = pop(&w->top)) {
        float max = w->max;
        w->top = w->floor = push_end(w->top);
        if (!walk_to_closest(w, ref)) continue;
        rpb_hit hit;
        rpb_search_report(&w->search, &hit);
        rpb_shortlist_offer(hits, &hit);
        w->search.best = NULL;
        w->max = w->search.line.max = max;
    }
}
