// The steps of one ray's walk through a world. A lone ray takes them in a loop of its own, and a
// batch takes each for many rays in turn.
//
// `any` is always a constant, so that each kind of cast is compiled apart. With it, a walk ends as
// soon as its search has a best hit.
#pragma once

#include "core/query/cull.h"
#include "core/query/field_walk.h"
#include "core/query/search_solid.h"
#include "core/query/stack.h"
#include "core/world/passage.h"
#include "core/world/world.h"

// Laid out so that a step at a node or a leaf reads few cache lines: the first, and one aim.
typedef struct walker {
    _Alignas(64) leaf_aim leaves;
    uint8_t candidates; // The lanes of the present leaf that the ray may hit,
    uint8_t certain;    // and those at which an any-hit walk can end with no more arithmetic.
    bool is_selective;  // If not, its mask sees every collider, and no branch's layers are read.
    float min, max;     // The search's range.
    const char *mesh;   // The data of the mesh that the ray is in.
    group *top;
    box_aim mesh_aim, world_aim;
    uint32_t mask;                 // The ray's.
    const rpb_record *record;      // Of that mesh.
    const rpb_merged_tree *merged; // If that mesh is the merged tree; or NULL.
    group *floor;                  // The highest group that is not to be pruned.
    rpb_blocks blocks;             // Of its world's store.
    const rpb_cast_options *options;
    rpb_search search;
    rpb_f4 origin, direction; // In the world; the direction is unit.
    const rpb_world *next;    // The next of its chain, to be walked when this one ends.
    rpb_record *placed; // Room for two passages at its moment: the present one, and the best hit's.
} walker;

// Most directions are unit already, and predicting that spares the wait for a square root.
RPB_INLINE rpb_f4 unit_direction(const rpb_search *search)
{
    // The fourth lane has the range's end, and one over FLT_MAX would be a slow denormal.
    rpb_f4 direction = rpb_f4_mul(rpb_f4_load(&search->line.direction), rpb_f4_set(1, 1, 1, 0));
    rpb_d3 wide = rpb_d3_widen(direction);
    if (!RPB_RARELY(fabs(rpb_d3_dot(wide, wide) - 1) > 0x1p-21)) return direction;
    return rpb_d3_narrow(rpb_d3_scale(wide, 1 / search->line.length));
}

// The item of a ref, in the world's store or in the walker's mesh.
RPB_INLINE const void *item_at(const walker *w, rpb_ref ref, bool in_world)
{
    return in_world ? rpb_blocks_read(w->blocks, ref) : w->mesh + rpb_ref_offset(ref);
}

// Starts fetching a branch or a record.
RPB_INLINE void fetch_in_world(const walker *w, const void *item)
{
    rpb_fetch_lines(item, 0, RPB_NODE_LINES);
    if (w->is_selective) rpb_fetch_lines(item, offsetof(rpb_branch, layers), 1);
}

// Starts fetching a node, or a leaf, whose step is odd and which has one line more.
// The ref may be one of the world's, which only wastes the fetch.
RPB_INLINE void fetch_in_mesh(const walker *w, rpb_ref ref)
{
    rpb_fetch_lines(w->mesh, rpb_ref_offset(ref), RPB_NODE_LINES);
    rpb_fetch_lines(w->mesh, rpb_ref_offset(ref) + (ref & 1) * sizeof(rpb_node), 1);
}

// Tests a node's boxes, and starts a group for them above the top. Returns what is to wait in it.
RPB_INLINE uint64_t open_node(walker *w, const rpb_node *node, bool in_world, bool any)
{
    const box_aim *aim = in_world ? &w->world_aim : &w->mesh_aim;
    box_spans spans = cross_boxes(node->planes, aim, w->min, w->max);
    uint32_t met = rpb_f8_at_most(spans.enter, spans.leave);
    if (in_world && w->is_selective) met &= rpb_branch_lanes_on((const rpb_branch *)node, w->mask);
    w->top[1].children = node->children;
    if (any) return met; // Going from near to far would find a hit no sooner.

    rpb_f8_store(w->top[1].distances, spans.enter);
    return order_for(node, &aim->facing) & in_every_byte(met);
}

RPB_INLINE void push_children(walker *w, const rpb_node *node, bool in_world, bool any)
{
    group *above = w->top + 1;
    w->top = leave_waiting(above, open_node(w, node, in_world, any));
}

RPB_INLINE bool takes_part(const walker *w, const rpb_record *record)
{
    return (record->layers & w->mask) && rpb_search_admits(&w->search, w->options, record);
}

// Takes the ray into a mesh and returns its root. The world's groups stay on the stack beneath the
// mesh's, so there is no step for leaving.
RPB_LONG_INLINE rpb_ref aim_at_mesh(walker *w, const rpb_record *record,
                                    const rpb_merged_tree *merged)
{
    rough_ray local;
    if (record->placement == RPB_PLACED_AS_IS) {
        local = rough_world_ray(w->origin, w->direction);
    } else if (merged && merged->is_only_moved) {
        local = rough_moved_ray(merged, w->origin, w->direction);
    } else {
        space own = mesh_space(record, merged);
        local = rough_local_ray(&own, w->origin, w->direction);
    }
    aim_at_boxes(&w->mesh_aim, local);
    aim_at_leaves(&w->leaves, local);
    w->record = record;
    w->merged = merged;
    w->mesh = record->shape->data;
    return record->shape->root;
}

// The same for a collider, or RPB_NO_CHILD if it takes no part.
RPB_INLINE rpb_ref enter_mesh(walker *w, const rpb_record *record)
{
    return takes_part(w, record) ? aim_at_mesh(w, record, NULL) : RPB_NO_CHILD;
}

// Sets a walker on a ray; false if that is invalid.
RPB_LONG_INLINE bool take_ray(walker *w, const rpb_world *world, const rpb_ray *ray, size_t index)
{
    bool is_valid = rpb_search_start(&w->search, ray, index);
    w->min = w->search.line.min;
    w->max = w->search.line.max;
    w->next = NULL;
    if (RPB_RARELY(!is_valid)) return false;
    w->mask = ray->mask;
    w->is_selective = (world->layers_used & ~(uint64_t)ray->mask) != 0;
    w->origin = rpb_f4_load(&w->search.line.origin);
    w->direction = unit_direction(&w->search);
    w->blocks = world->store.blocks;
    w->search.moment = world->moment;
    w->next = world->next;
    return true;
}

// These two start a walk on an empty stack, and return its first ref. This one meets each collider.
RPB_INLINE rpb_ref start_at_colliders(walker *w, const rpb_world *world, group *stack)
{
    w->top = w->floor = push_refs(stack, world->entries + 1, RPB_TREE_COUNT);
    if (world->has_branches || w->next)
        aim_at_boxes(&w->world_aim, rough_world_ray(w->origin, w->direction));
    return world->entries[0];
}

// This one starts in the merged tree where that pays. It opens the other trees' roots at once, so
// that a ray which passes a lone door by, or hits the level first, takes no step for it.
RPB_LONG_INLINE rpb_ref start_walk(walker *w, const rpb_world *world, group *stack, bool any)
{
    const rpb_merged_tree *merged = rpb_merged_tree_for(&world->merge, w->mask);
    if (!merged) return start_at_colliders(w, world, stack);
    w->top = w->floor = push_end(stack);
    const rpb_ref *root = world->roots_beside;
    if (*root || w->next) aim_at_boxes(&w->world_aim, rough_world_ray(w->origin, w->direction));
    for (; *root; root++)
        push_children(w, item_at(w, *root, true), true, any);
    return aim_at_mesh(w, &merged->placed, merged);
}

// Once a walk has ended, starts it in the next world of its chain that has anything in it. Returns
// the first ref, or RPB_NO_REF if there is none.
RPB_INLINE rpb_ref start_next_world(walker *w, group *stack)
{
    for (const rpb_world *world; (world = w->next) != NULL;) {
        w->next = world->next;
        w->blocks = world->store.blocks;
        if (world->entries[0] == RPB_NO_REF) continue;
        w->top = w->floor = push_refs(stack, world->entries + 1, RPB_TREE_COUNT);
        return world->entries[0];
    }
    return RPB_NO_REF;
}

// Whether a solid is worth crossing.
RPB_INLINE bool screen_solid(const walker *w, const rpb_record *record)
{
    rpb_axes axes = rpb_axes_of(&record->transform);
    return may_touch_solid(rough_ray_at_solid(record, &axes, w->origin, w->direction), w->min,
                           w->max);
}

RPB_INLINE void screen_leaf(walker *w, const rpb_leaf *leaf, bool any)
{
    leaf_verdict verdict = judge_leaf(leaf, &w->leaves, w->min, w->max);
    w->candidates = (uint8_t)verdict.possible;
    if (any) w->certain = w->options->cull_back_faces ? 0 : (uint8_t)verdict.certain;
}

// Follows a crossing. Returns true if the walk has ended.
RPB_INLINE bool narrow_walk(walker *w, bool any)
{
    if (any) return w->search.best != NULL;
    w->max = w->search.line.max;
    w->top = prune(w->floor, w->top, w->max);
    return false;
}

RPB_INLINE bool cross_solid(walker *w, const rpb_record *record, bool any)
{
    return (record->layers & w->mask) && search_solid(&w->search, w->options, record) &&
           narrow_walk(w, any);
}

// Crosses the candidates of a leaf. Returns true if the walk has ended.
RPB_LONG_INLINE bool cross_leaf(walker *w, const rpb_leaf *leaf, bool any)
{
    if (any && w->certain && !w->merged) return true;
    uint32_t lanes = w->candidates;
    do {
        uint32_t lane = rpb_lowest_bit(lanes);
        rpb_facet facet = rpb_facet_at(w->record, leaf, lane);
        if (w->merged) {
            if (!rpb_merged_facet(w->merged, w->blocks, leaf, lane, &facet) ||
                !takes_part(w, facet.record))
                continue;
            if (any && (w->certain >> lane & 1)) return true;
        }
        rpb_search_triangle(&w->search, w->options, facet);
    } while ((lanes &= lanes - 1) != 0);
    return narrow_walk(w, any);
}

// Starts on the height field that the ray has been taken into.
RPB_INLINE uint32_t start_in_field(const walker *w, field_walk *f)
{
    return enter_field_with_ray(f, (const rpb_field *)w->mesh, &w->mesh_aim, w->min, w->max);
}

RPB_INLINE bool cross_field_leaf(walker *w, field_walk *f, const rpb_leaf *leaf, bool any)
{
    if (cross_leaf(w, leaf, any)) return true;
    if (!any) shorten_field_ray(f, w->max);
    return false;
}

// Places a passage at the ray's time, and returns the next ref: a mesh's root, or RPB_NO_CHILD to
// go on, or RPB_NO_REF if the walk has ended.
RPB_LONG_INLINE rpb_ref meet_passage(walker *w, const rpb_record *passage, bool any)
{
    rpb_record *record = &w->placed[w->search.best == w->placed];
    if (!(passage->layers & w->mask) || !rpb_passage_at(passage, w->search.moment, record))
        return RPB_NO_CHILD;
    if (rpb_record_step(record) == RPB_STEP_MESH) return enter_mesh(w, record);
    return screen_solid(w, record) && cross_solid(w, record, any) ? RPB_NO_REF : RPB_NO_CHILD;
}
