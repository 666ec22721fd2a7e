// One ray's walk through a world, as steps. Each step takes the ref it is at and returns the next,
// so the same steps serve a lone ray's loop and the interleaving of a batch.
#ifndef RPB_QUERY_WALK_H
#define RPB_QUERY_WALK_H

#include "base/lanes.h"
#include "query/cull.h"
#include "query/search.h"
#include "world/mesh_tree.h"
#include "world/world.h"

// Constants, so that each combination is compiled apart.
typedef struct walk_mode {
    bool any;  // Stop at the first hit.
    bool lone; // Branch where that is quicker for one ray. A batch's steps avoid branches.
} walk_mode;

// What the rays of one call share.
typedef struct query {
    const rpb_world *world;
    const rpb_cast_options *options;
} query;

// Each level leaves at most seven entries behind. Below them lie RPB_NO_REF, which ends the walk,
// and the second tree. Eight lanes are read or written at a time, so there is room at both ends.
enum {
    STACK_FLOOR = RPB_NODE_WIDTH,
    STACK_SIZE = STACK_FLOOR + 2 + RPB_NODE_WIDTH +
                 (RPB_NODE_WIDTH - 1) * (RPB_TREE_MAX_HEIGHT + RPB_MESH_MAX_HEIGHT),
};

typedef struct walker {
    _Alignas(64) box_aim mesh_aim;
    leaf_aim leaves;
    uint32_t top;        // Entries on the stack.
    const char *mesh;    // The data of the mesh that the ray is in.
    uint32_t candidates; // The lanes of the present leaf that are still to be crossed.
    box_aim world_aim;
    rpb_f4 origin, direction; // In the world; the direction is unit.
    const rpb_record *record; // Of that mesh.
    rpb_search search;
    rpb_ref refs[STACK_SIZE];
    float distances[STACK_SIZE]; // At which the ray enters each entry's box.
} walker;

RPB_INLINE rpb_ref choose(bool condition, rpb_ref yes, rpb_ref no)
{
    return no ^ ((yes ^ no) & (0 - (rpb_ref)condition));
}

// Lays the floor of the stack, which then serves for any number of rays.
RPB_INLINE void prepare_walker(walker *w)
{
    rpb_f8_store(w->refs, rpb_f8_splat(0));
    rpb_f8_store(w->distances, rpb_f8_splat(0));
}

RPB_INLINE rpb_ref pop(walker *w, walk_mode mode)
{
    uint32_t top = w->top - 1;
    while (mode.lone && !mode.any && w->distances[top] > w->search.line.max)
        top--;
    w->top = top;
    return w->refs[top];
}

// Goes on to `next` if the condition holds, and else pops.
RPB_INLINE rpb_ref go_on_if(walker *w, bool condition, rpb_ref next, walk_mode mode)
{
    if (mode.lone) return condition ? next : pop(w, mode);
    rpb_ref popped = w->refs[w->top - 1];
    w->top -= !condition;
    return choose(condition, next, popped);
}

// Drops those of the top entries that lie beyond the best hit. Deeper ones are few, and harmless.
RPB_INLINE void prune(walker *w)
{
    uint32_t base = w->top - RPB_NODE_WIDTH;
    rpb_f8 distances = rpb_f8_load(w->distances + base);
    uint32_t kept = rpb_f8_at_most(distances, rpb_f8_splat(w->search.line.max));
    rpb_f8_store(w->refs + base, rpb_f8_pick(rpb_f8_load(w->refs + base), rpb_lanes_of(kept)));
    rpb_f8_store(w->distances + base, rpb_f8_pick(distances, rpb_lanes_of(kept)));
    w->top = base + rpb_count_bits(kept);
}

// Pushes the children whose boxes the ray meets, and pops the nearest.
RPB_INLINE rpb_ref descend(walker *w, const rpb_node *node, const box_aim *aim, walk_mode mode)
{
    box_spans spans = cross_boxes(node, aim, w->search.line.min, w->search.line.max);
    if (mode.lone) {
        uint32_t met = rpb_f8_at_most(spans.enter, spans.leave);
        if (met == 0) return pop(w, mode);
        if ((met & (met - 1)) == 0) return node->children[rpb_lowest_bit(met)];
    }
    uint32_t order = node->order[aim->octant], top = w->top;
    rpb_f8 enter = rpb_f8_pick(spans.enter, order);
    rpb_f8 children = rpb_f8_pick(rpb_f8_load(node->children), order);
    uint32_t met = rpb_f8_at_most(enter, rpb_f8_pick(spans.leave, order));
    rpb_f8_store(w->refs + top, rpb_f8_pick(children, rpb_lanes_of(met)));
    if (!mode.any) rpb_f8_store(w->distances + top, rpb_f8_pick(enter, rpb_lanes_of(met)));
    w->top = top = top + rpb_count_bits(met) - 1;
    return w->refs[top];
}

RPB_INLINE rpb_ref step_solid(const query *q, walker *w, rpb_ref ref, walk_mode mode)
{
    const rpb_record *record = rpb_store_read(&q->world->store, ref);
    rough_ray local = rough_local_ray(record, w->origin, w->direction);
    bool touches = may_touch_solid(local, w->search.line.min, w->search.line.max);
    bool seen = (record->layers & w->search.ray->mask) != 0;
    return go_on_if(w, touches & seen, rpb_ref_with(ref, RPB_STEP_CROSS_SOLID), mode);
}

// The world's entries stay on the stack beneath the mesh's, so there is no step for leaving.
RPB_INLINE rpb_ref step_mesh(const query *q, walker *w, rpb_ref ref, walk_mode mode)
{
    const rpb_record *record = rpb_store_read(&q->world->store, ref);
    if (!(record->layers & w->search.ray->mask) ||
        !rpb_search_admits(&w->search, q->options, record))
        return pop(w, mode);
    rough_ray local = record->placement == RPB_PLACED_AS_IS
                          ? rough_world_ray(w->origin, w->direction)
                          : rough_local_ray(record, w->origin, w->direction);
    aim_at_boxes(&w->mesh_aim, local);
    aim_at_leaves(&w->leaves, local);
    w->record = record;
    w->mesh = record->shape->data;
    return record->shape->root;
}

RPB_INLINE rpb_ref step_leaf(const query *q, walker *w, rpb_ref ref, walk_mode mode)
{
    const rpb_leaf *leaf = (const rpb_leaf *)(w->mesh + rpb_ref_offset(ref));
    leaf_verdict verdict = judge_leaf(leaf, &w->leaves, w->search.line.min, w->search.line.max);
    w->candidates = verdict.possible;
    rpb_ref next = rpb_ref_with(ref, RPB_STEP_CROSS_LEAF);
    if (mode.any && !q->options->cull_back_faces) {
        w->search.best = verdict.certain ? w->record : NULL;
        next = choose(verdict.certain != 0, RPB_NO_REF, next);
    }
    return go_on_if(w, verdict.possible != 0, next, mode);
}

// What follows a crossing, which may have found a hit.
RPB_INLINE rpb_ref after_crossing(walker *w, bool more, rpb_ref ref, walk_mode mode)
{
    if (mode.any && w->search.best) return RPB_NO_REF;
    if (!mode.any && !mode.lone) prune(w);
    return go_on_if(w, more, ref, mode);
}

RPB_INLINE rpb_ref step_cross_leaf(const query *q, walker *w, rpb_ref ref, walk_mode mode)
{
    const rpb_leaf *leaf = (const rpb_leaf *)(w->mesh + rpb_ref_offset(ref));
    rpb_search_triangle(&w->search, q->options, w->record, leaf, rpb_lowest_bit(w->candidates));
    w->candidates &= w->candidates - 1;
    return after_crossing(w, w->candidates != 0, ref, mode);
}

RPB_INLINE rpb_ref take_step(const query *q, walker *w, rpb_step step, rpb_ref ref, walk_mode mode)
{
    switch (step) {
    case RPB_STEP_BRANCH:
        return descend(w, rpb_store_read(&q->world->store, ref), &w->world_aim, mode);
    case RPB_STEP_NODE:
        return descend(w, (const rpb_node *)(w->mesh + rpb_ref_offset(ref)), &w->mesh_aim, mode);
    case RPB_STEP_SOLID:
        return step_solid(q, w, ref, mode);
    case RPB_STEP_MESH:
        return step_mesh(q, w, ref, mode);
    case RPB_STEP_LEAF:
        return step_leaf(q, w, ref, mode);
    case RPB_STEP_CROSS_LEAF:
        return step_cross_leaf(q, w, ref, mode);
    case RPB_STEP_CROSS_SOLID:
        rpb_search_solid(&w->search, q->options, rpb_store_read(&q->world->store, ref));
        return after_crossing(w, false, ref, mode);
    default: // RPB_NO_CHILD, which only a ray that overflows on every axis meets.
        return pop(w, mode);
    }
}

// Sets a walker on a ray, and returns its first ref: RPB_NO_REF if the ray is invalid.
RPB_INLINE rpb_ref start_walk(const query *q, walker *w, const rpb_ray *ray, size_t index)
{
    if (RPB_RARELY(!rpb_search_start(&w->search, ray, index))) return RPB_NO_REF;
    rpb_dvec unit = rpb_scale(w->search.line.direction, 1 / w->search.line.length);
    w->origin = rpb_f4_load(&ray->origin);
    w->direction = rpb_f4_set((float)unit.x, (float)unit.y, (float)unit.z, 1);

    rpb_ref still = q->world->trees[RPB_STILL].entry, moving = q->world->trees[RPB_MOVING].entry;
    if (rpb_ref_step(still) == RPB_STEP_BRANCH || rpb_ref_step(moving) == RPB_STEP_BRANCH)
        aim_at_boxes(&w->world_aim, rough_world_ray(w->origin, w->direction));
    w->refs[STACK_FLOOR] = moving;
    w->distances[STACK_FLOOR] = 0;
    w->top = STACK_FLOOR + (uint32_t)(still && moving);
    return still ? still : moving;
}

#endif
