// Casts one ray at a time.
#pragma once

#include "core/base/shortlist.h"
#include "core/query/skin_walk.h"

RPB_INLINE rpb_ref first_child(walker *w, const rpb_node *node, bool in_world, bool any)
{
    uint64_t waiting = open_node(w, node, in_world, any);
    return waiting ? take_first(&w->top, w->top + 1, waiting, node->children) : pop(&w->top);
}

// Opens a branch, and starts fetching whatever is then next.
RPB_INLINE void open_branch(walker *w, rpb_ref ref, bool any)
{
    push_children(w, item_at(w, ref, true), true, any);
    fetch_in_world(w, item_at(w, peek(w->top), true));
}

// Goes down through branches, and returns the first ref of another kind. A ray in a world opens
// most of the branches that it meets, and two at once take little longer than one.
RPB_INLINE rpb_ref descend_world(walker *w, rpb_ref ref, bool any)
{
    while (rpb_ref_step(ref) == RPB_STEP_BRANCH) {
        const rpb_node *branch = item_at(w, ref, true);
        if (rpb_ref_step(peek(w->top)) == RPB_STEP_BRANCH) {
            open_branch(w, pop(&w->top), any);
            push_children(w, branch, true, any);
            ref = pop(&w->top);
        } else {
            ref = first_child(w, branch, true, any);
        }
        if (ref != RPB_NO_REF) fetch_in_world(w, item_at(w, peek(w->top), true));
    }
    return ref;
}

// A record is seldom in a near cache, so the next branch is opened while it comes.
RPB_INLINE const rpb_record *await_record(walker *w, rpb_ref ref, bool any)
{
    const rpb_record *record = item_at(w, ref, true);
    rpb_fetch_lines(record, 0, 2);
    if (rpb_ref_step(peek(w->top)) == RPB_STEP_BRANCH) open_branch(w, pop(&w->top), any);
    rpb_fetch_lines(record->shape, 0, 2);
    return record;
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

// Crosses all of the height field that the ray has entered. Returns true if the walk has ended.
RPB_NOINLINE bool cross_field(walker *w, bool any)
{
    field_walk f;
    for (uint32_t stop = start_in_field(w, &f); descend_field(&f, stop, false);
         stop = advance_in_field(&f)) {
        rpb_leaf leaf;
        make_field_leaf(&f, &leaf);
        screen_leaf(w, &leaf, any);
        if (w->candidates && cross_field_leaf(w, &f, &leaf, any)) return true;
    }
    return false;
}

RPB_INLINE bool cross_unstored(walker *w, bool any)
{
    if (!rpb_shape_is_skin(w->record->shape)) return cross_field(w, any);
    return approach_skin(w) && cross_skin(w, any);
}

// Walks from `ref` until RPB_NO_REF comes off the stack. Returns whether anything was hit.
RPB_LONG_INLINE bool walk_alone(walker *w, rpb_ref ref, bool any)
{
    for (;;) {
        ref = descend_world(w, ref, any);
        if (rpb_ref_step(ref) == RPB_STEP_SOLID) {
            const rpb_record *record = await_record(w, ref, any);
            if (screen_solid(w, record) && cross_solid(w, record, any)) return true;
            ref = pop(&w->top);
            continue;
        }
        if (rpb_ref_step(ref) == RPB_STEP_MESH) ref = enter_mesh(w, await_record(w, ref, any));
        if (RPB_RARELY(rpb_ref_step(ref) == RPB_STEP_PASSAGE))
            ref = meet_passage(w, item_at(w, ref, true), any);
        while (rpb_ref_step(ref = descend_mesh(w, ref, any)) == RPB_STEP_LEAF) {
            const rpb_leaf *leaf = item_at(w, ref, false);
            screen_leaf(w, leaf, any);
            if (w->candidates && cross_leaf(w, leaf, any)) return true;
            ref = pop(&w->top);
        }
        if (ref == RPB_NO_REF) return w->search.best != NULL;
        bool is_unstored = rpb_ref_step(ref) == RPB_STEP_UNSTORED;
        if (RPB_RARELY(is_unstored) && cross_unstored(w, any)) return true;
        if (RPB_RARELY(is_unstored || ref == RPB_NO_CHILD)) ref = pop(&w->top);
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

// Walks a world, and the rest of its chain. Returns whether anything was hit.
RPB_LONG_INLINE bool walk_worlds(lone_ray *r, const rpb_world *world, bool any)
{
    walker *w = &r->walker;
    for (rpb_ref ref = start_walk(w, world, r->stack, any);; ref = start_next_world(w, r->stack)) {
        bool has_hit = any ? walk_to_any(w, ref) : walk_to_closest(w, ref);
        if (!RPB_RARELY(w->next) || (any && has_hit)) return has_hit;
    }
}

static bool cast_closest(const rpb_world *world, const rpb_ray *ray,
                         const rpb_cast_options *options, rpb_hit *hit)
{
    lone_ray r;
    if (!take_lone_ray(&r, world, ray, 0, options) || !walk_worlds(&r, world, false)) return false;
    rpb_search_report(&r.walker.search, hit);
    return true;
}

static bool cast_any(const rpb_world *world, const rpb_ray *ray, const rpb_cast_options *options)
{
    lone_ray r;
    return take_lone_ray(&r, world, ray, 0, options) && walk_worlds(&r, world, true);
}

// Each collider gets a search of its own, over the whole range, above a group that ends it.
RPB_INLINE void walk_to_each(walker *w, rpb_ref ref, rpb_shortlist *hits)
{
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

static void cast_all(const rpb_world *world, const rpb_ray *ray, size_t index,
                     const rpb_cast_options *options, rpb_shortlist *hits)
{
    lone_ray r;
    walker *w = &r.walker;
    if (!take_lone_ray(&r, world, ray, index, options)) return;
    rpb_ref ref = start_at_colliders(w, world, r.stack);
    do
        walk_to_each(w, ref, hits);
    while ((ref = start_next_world(w, r.stack)) != RPB_NO_REF);
}
