// The steps of one ray's walk through a world. A lone ray takes them in a loop of its own, and a
// batch takes each for many rays in turn.
//
// `any` is always a constant, so that each kind of cast is compiled apart. With it, a walk ends as
// soon as its search has a best hit.
#ifndef RPB_QUERY_WALK_H
#define RPB_QUERY_WALK_H

#include "query/cull.h"
#include "query/search.h"
#include "query/stack.h"
#include "world/world.h"

// What the rays of one call share.
typedef struct query {
    const rpb_store *store;
    const rpb_cast_options *options;
    rpb_ref entries[RPB_TREE_COUNT + 1]; // Of the trees that have colliders, then RPB_NO_REF.
    bool has_branches;
} query;

// Laid out so that a step at a node or a leaf reads few cache lines: the first, and one aim.
typedef struct walker {
    _Alignas(64) leaf_aim leaves;
    uint32_t candidates; // The lanes of the present leaf that the ray may hit.
    float min, max;      // The search's range.
    const char *mesh;    // The data of the mesh that the ray is in.
    group *top;
    box_aim mesh_aim, world_aim;
    const rpb_record *record; // Of that mesh.
    group *floor;             // The highest group that is not to be pruned.
    rpb_search search;
    rpb_f4 origin, direction; // In the world; the direction is unit.
    group stack[STACK_GROUPS];
} walker;

RPB_INLINE query make_query(const rpb_world *world, const rpb_cast_options *options)
{
    rpb_ref still = world->trees[RPB_STILL].entry, moving = world->trees[RPB_MOVING].entry;
    return (query){&world->store,
                   options,
                   {still ? still : moving, still ? moving : RPB_NO_REF},
                   rpb_ref_step(still) == RPB_STEP_BRANCH ||
                       rpb_ref_step(moving) == RPB_STEP_BRANCH};
}

// Sets a walker on a ray, and returns its first ref: RPB_NO_REF if the ray is invalid.
RPB_INLINE rpb_ref start_walk(const query *q, walker *w, const rpb_ray *ray, size_t index)
{
    if (RPB_RARELY(!rpb_search_start(&w->search, ray, index))) return RPB_NO_REF;
    w->origin = rpb_f4_load(&ray->origin);
    w->direction = rpb_f4_load(&ray->direction);
    w->min = w->search.line.min;
    w->max = w->search.line.max;
    w->top = w->floor = push_refs(w->stack, q->entries + 1, RPB_TREE_COUNT);

    // Most directions are unit already, and predicting that spares the wait for a square root.
    rpb_d3 direction = rpb_d3_widen(w->direction);
    if (RPB_RARELY(fabs(rpb_d3_dot(direction, direction) - 1) > 0x1p-21))
        w->direction = rpb_d3_narrow(rpb_d3_scale(direction, 1 / w->search.line.length));
    if (q->has_branches) aim_at_boxes(&w->world_aim, rough_world_ray(w->origin, w->direction));
    return q->entries[0];
}

// The item of a ref, in the world's store or in the walker's mesh.
RPB_INLINE const void *item_at(const query *q, const walker *w, rpb_ref ref, bool in_world)
{
    return in_world ? rpb_store_read(q->store, ref) : w->mesh + rpb_ref_offset(ref);
}

// Prefetching cannot fault, so the address need not be in any object.
RPB_INLINE void fetch_lines(const void *base, size_t offset, size_t count)
{
    RPB_UNROLL
    for (size_t line = 0; line < count; line++) // NOLINTNEXTLINE(performance-no-int-to-ptr)
        RPB_PREFETCH((const void *)((uintptr_t)base + offset + 64 * line));
}

// Starts fetching a node or a leaf. Without `in_world` the ref may still be one of the world's,
// which only wastes the fetch.
RPB_INLINE void fetch_item(const query *q, const walker *w, rpb_ref ref, bool in_world)
{
    if (in_world) fetch_lines(rpb_store_read(q->store, ref), 0, 5);
    if (!in_world) fetch_lines(w->mesh, rpb_ref_offset(ref), 5);
}

// Tests a node's boxes, and starts a group for them above the top. Returns what is to wait in it.
RPB_INLINE uint64_t open_node(walker *w, const rpb_node *node, bool in_world, bool any)
{
    const box_aim *aim = in_world ? &w->world_aim : &w->mesh_aim;
    box_spans spans = cross_boxes(node->planes, aim, w->min, w->max);
    uint32_t met = rpb_f8_at_most(spans.enter, spans.leave);
    w->top[1].children = node->children;
    if (any) return met; // Going from near to far would find a hit no sooner.

    rpb_f8_store(w->top[1].distances, spans.enter);
    return order_for(node, aim) & in_every_byte(met);
}

// Takes the ray into a mesh and returns its root, or RPB_NO_CHILD if it takes no part. The world's
// groups stay on the stack beneath the mesh's, so there is no step for leaving.
RPB_INLINE rpb_ref enter_mesh(const query *q, walker *w, const rpb_record *record)
{
    if (!(record->layers & w->search.ray->mask) ||
        !rpb_search_admits(&w->search, q->options, record))
        return RPB_NO_CHILD;
    rough_ray local = record->placement == RPB_PLACED_AS_IS
                          ? rough_world_ray(w->origin, w->direction)
                          : rough_local_ray(record, w->origin, w->direction);
    aim_at_boxes(&w->mesh_aim, local);
    aim_at_leaves(&w->leaves, local);
    w->record = record;
    w->mesh = record->shape->data;
    return record->shape->root;
}

// Whether a solid is worth crossing.
RPB_INLINE bool screen_solid(const walker *w, const rpb_record *record)
{
    bool seen = (record->layers & w->search.ray->mask) != 0;
    bool touched =
        may_touch_solid(rough_local_ray(record, w->origin, w->direction), w->min, w->max);
    return seen & touched;
}

// Picks the leaf's candidates. Returns true if it finds a hit that ends the walk as it stands.
RPB_INLINE bool screen_leaf(const query *q, walker *w, const rpb_leaf *leaf, bool any)
{
    leaf_verdict verdict = judge_leaf(leaf, &w->leaves, w->min, w->max);
    w->candidates = verdict.possible;
    return any && !q->options->cull_back_faces && verdict.certain != 0;
}

// Follows a crossing. Returns true if the walk has ended.
RPB_INLINE bool narrow_walk(walker *w, bool any)
{
    if (any) return w->search.best != NULL;
    w->max = w->search.line.max;
    w->top = prune(w->floor, w->top, w->max);
    return false;
}

RPB_INLINE bool cross_solid(const query *q, walker *w, const rpb_record *record, bool any)
{
    rpb_search_solid(&w->search, q->options, record);
    return narrow_walk(w, any);
}

RPB_INLINE bool cross_leaf(const query *q, walker *w, const rpb_leaf *leaf, bool any)
{
    uint32_t lanes = w->candidates;
    do
        rpb_search_triangle(&w->search, q->options, w->record, leaf, rpb_lowest_bit(lanes));
    while ((lanes &= lanes - 1) != 0);
    return narrow_walk(w, any);
}

#endif
