// Casts a batch with many rays in flight.
//
// A lone ray spends most of its time on mispredicted branches and cache misses. Here each pass
// groups the rays by their next step, and runs each group in a tight loop that has no branch on the
// data, while the memory for each ray's following step is fetched. The loops are short, so that the
// processor can overlap several rays.
#pragma once

#include "core/history/history.h"
#include "core/query/kernel.h"
#include "core/query/lone.h"

// More would spread each loop's one misprediction thinner, but no longer fit a 32 KB cache.
enum { IN_FLIGHT = 24 };

// A set of the rays in flight, with a bit for each.
typedef uint32_t lane_mask;

// NOLINTBEGIN(bugprone-macro-parentheses): it declares `i`.
#define FOR_EACH_WALKER(i, set)                                                                    \
    for (uint32_t rest = (set), i; rest && (i = rpb_lowest_bit(rest), true); rest &= rest - 1)
// NOLINTEND(bugprone-macro-parentheses)

// Stacks for the tallest trees would take more than a fibre has. Few rays need half of this.
enum { SHORT_STACK_GROUPS = 13 };

typedef struct seat {
    walker walker;
    group stack[SHORT_STACK_GROUPS];
} seat;

typedef struct flight {
    seat seats[IN_FLIGHT];
    rpb_ref refs[IN_FLIGHT];      // Where each is.
    const void *items[IN_FLIGHT]; // What that names, if it is in the world's store.
    rpb_ray_batch batch;
    size_t launched, end, hit_count;
    bool has_rounded_corners; // Of the merged tree; for a history, as it is at first.
} flight;

RPB_INLINE walker *walker_at(flight *f, uint32_t i)
{
    walker *w = &f->seats[i].walker;
    RPB_PIN(w);
    return w;
}

RPB_INLINE group *stack_of(walker *w)
{
    return ((seat *)w)->stack;
}

// The walkers whose refs have each of the three bits of a step.
typedef struct step_bits {
    lane_mask with[3];
} step_bits;

RPB_INLINE step_bits read_steps(const flight *f)
{
    step_bits bits = {{0}};
    RPB_UNROLL
    for (uint32_t i = 0; i < IN_FLIGHT; i += 8) {
        rpb_f8 refs = rpb_f8_load(f->refs + i);
        bits.with[0] |= rpb_f8_bit(refs, 0) << i;
        bits.with[1] |= rpb_f8_bit(refs, 1) << i;
        bits.with[2] |= rpb_f8_bit(refs, 2) << i;
    }
    return bits;
}

RPB_INLINE lane_mask waiting_at(step_bits bits, rpb_step step)
{
    return (step & 1 ? bits.with[0] : ~bits.with[0]) & (step & 2 ? bits.with[1] : ~bits.with[1]) &
           (step & 4 ? bits.with[2] : ~bits.with[2]);
}

// For walkers whose last step, which was not in the world, has not looked up their items.
RPB_INLINE void find_items(flight *f, lane_mask set)
{
    FOR_EACH_WALKER (i, set)
        f->items[i] = item_at(walker_at(f, i), f->refs[i], true);
}

// These two pop, and start fetching what comes next.
RPB_INLINE void advance_in_world(flight *f, lane_mask set)
{
    FOR_EACH_WALKER (i, set) {
        walker *w = walker_at(f, i);
        f->refs[i] = pop(&w->top);
        f->items[i] = item_at(w, f->refs[i], true);
        fetch_in_world(w, f->items[i]);
    }
}

// A ray in a mesh is taken to stay there.
RPB_INLINE void advance_in_mesh(flight *f, lane_mask set)
{
    FOR_EACH_WALKER (i, set) {
        walker *w = walker_at(f, i);
        f->refs[i] = pop(&w->top);
        fetch_in_mesh(w, f->refs[i]);
    }
}

// Finishes the walks of rays whose short stacks are full, one at a time on a long one, and leaves
// each with nothing more to visit. Returns those that hit.
RPB_NOINLINE lane_mask finish_alone(flight *f, lane_mask set, bool any)
{
    lane_mask hitting = 0;
    FOR_EACH_WALKER (i, set) {
        walker *w = walker_at(f, i);
        group stack[SHORT_STACK_GROUPS + STACK_GROUPS], *short_stack = stack_of(w);
        memcpy(stack, short_stack, SHORT_STACK_GROUPS * sizeof *short_stack);
        w->floor = stack + (w->floor - short_stack);
        w->top = stack + (w->top - short_stack);
        rpb_ref next = pop(&w->top);
        hitting |= (lane_mask)(any ? walk_to_any(w, next) : walk_to_closest(w, next)) << i;
        w->top = w->floor = push_end(short_stack);
    }
    return hitting;
}

// Returns the walkers that have candidates, and starts fetching those that are in other meshes.
RPB_INLINE lane_mask screen_leaves(flight *f, lane_mask set, bool any)
{
    lane_mask crossing = 0;
    FOR_EACH_WALKER (i, set) {
        walker *w = walker_at(f, i);
        screen_leaf(w, item_at(w, f->refs[i], false), any);
        crossing |= (lane_mask)(w->candidates != 0) << i;
    }
    FOR_EACH_WALKER (i, !any && f->has_rounded_corners ? crossing : 0) {
        walker *w = walker_at(f, i);
        if (w->merged)
            rpb_fetch_merged_facet(w->merged, item_at(w, f->refs[i], false),
                                   rpb_lowest_bit(w->candidates));
    }
    return crossing;
}

// These three return the walkers that have found a hit which ends their walk.
RPB_INLINE lane_mask run_nodes(flight *f, lane_mask set, bool in_world, bool any)
{
    lane_mask full = 0;
    FOR_EACH_WALKER (i, set) {
        walker *w = walker_at(f, i);
        push_children(w, in_world ? f->items[i] : item_at(w, f->refs[i], false), in_world, any);
        if (RPB_RARELY(w->top == stack_of(w) + SHORT_STACK_GROUPS - 1)) full |= 1u << i;
    }
    lane_mask hitting = RPB_RARELY(full) ? finish_alone(f, full, any) : 0;
    return any ? hitting : 0;
}

RPB_INLINE lane_mask cross_leaves(flight *f, lane_mask set, bool any)
{
    lane_mask ended = 0;
    FOR_EACH_WALKER (i, set) {
        walker *w = walker_at(f, i);
        ended |= (lane_mask)cross_leaf(w, item_at(w, f->refs[i], false), any) << i;
    }
    return ended;
}

RPB_INLINE lane_mask run_solids(flight *f, lane_mask set, bool any)
{
    lane_mask crossing = 0, ended = 0;
    FOR_EACH_WALKER (i, set) {
        walker *w = walker_at(f, i);
        crossing |= (lane_mask)screen_solid(w, f->items[i]) << i;
    }
    FOR_EACH_WALKER (i, crossing) {
        walker *w = walker_at(f, i);
        ended |= (lane_mask)cross_solid(w, f->items[i], any) << i;
    }
    return ended;
}

RPB_INLINE void run_meshes(flight *f, lane_mask set)
{
    FOR_EACH_WALKER (i, set) {
        walker *w = walker_at(f, i);
        f->refs[i] = enter_mesh(w, item_at(w, f->refs[i], true));
    }
}

// Returns the walkers that have found a hit which ends their walk.
RPB_INLINE lane_mask run_passages(flight *f, lane_mask set, bool any)
{
    lane_mask ended = 0;
    FOR_EACH_WALKER (i, set) {
        walker *w = walker_at(f, i);
        f->refs[i] = meet_passage(w, item_at(w, f->refs[i], true), any);
        ended |= (lane_mask)(f->refs[i] == RPB_NO_REF) << i;
    }
    return ended;
}

// Gives the answers of the walkers at RPB_NO_REF, and of those that `ended` on a hit. Returns the
// walkers that this frees.
RPB_INLINE lane_mask land(flight *f, lane_mask set, lane_mask ended, bool any)
{
    lane_mask freed = set | ended;
    FOR_EACH_WALKER (i, set | ended) {
        walker *w = walker_at(f, i);
        if (RPB_RARELY(f->refs[i] == RPB_NO_CHILD)) {
            f->refs[i] = pop(&w->top);
            freed ^= 1u << i;
            continue;
        }
        bool hit = any ? ended >> i & 1 : w->search.best != NULL;
        f->hit_count += hit;
        f->refs[i] = RPB_NO_REF;
        if (any) f->batch.blocked[w->search.index] = hit;
        if (!any) rpb_search_report(&w->search, &f->batch.hits[w->search.index]);
    }
    return freed;
}

RPB_INLINE rpb_ref start_at_its_time(flight *f, walker *w, size_t index, bool any)
{
    const rpb_ray *ray = &f->batch.rays[index];
    const rpb_history *history = f->batch.history;
    const rpb_world *world = f->batch.world;
    double share = world->share;
    if (history && !rpb_history_holds(history, ray->time)) {
        f->batch.has_bad_times = true;
        w->search.index = index;
        w->search.best = NULL;
        return RPB_NO_REF;
    }
    if (history) world = rpb_history_find(history, ray->time, &share);
    if (!take_ray(w, world, ray, index)) return RPB_NO_REF;
    w->share = share;
    return start_walk(w, world, stack_of(w), any);
}

// Sets free walkers on the next rays, and returns those that got one.
RPB_INLINE lane_mask launch(flight *f, lane_mask set, bool any)
{
    lane_mask started = 0;
    FOR_EACH_WALKER (i, set) {
        if (f->launched == f->end) break;
        size_t index = f->launched++;
        walker *w = walker_at(f, i);
        rpb_ref first = start_at_its_time(f, w, index, any);

        // Where a tree is one mesh, entering it at once saves each ray a pass.
        if (rpb_ref_step(first) == RPB_STEP_MESH) first = enter_mesh(w, item_at(w, first, true));
        f->refs[i] = first;
        started |= 1u << i;

        // Hits are written out of order, which the processor's short_stack prefetching does not
        // follow.
        rpb_fetch_lines(f->batch.rays, (index + IN_FLIGHT) * sizeof *f->batch.rays, 1);
        if (!any) rpb_fetch_lines(f->batch.hits, (index + 1) * sizeof *f->batch.hits, 1);
    }
    return started;
}

// Casts the rays from `first` up to `end`. `placed` may be NULL if they can meet no passage.
RPB_INLINE size_t fly(flight *f, rpb_ray_batch *batch, size_t first, size_t end,
                      rpb_record (*placed)[2], bool any)
{
    f->batch = *batch;
    for (size_t i = 0; i < IN_FLIGHT; i++) {
        f->seats[i].walker.options = batch->options;
        f->seats[i].walker.placed = placed ? placed[i] : NULL;
    }
    memset(f->refs, 0, sizeof f->refs);
    f->launched = first;
    f->end = end;
    f->hit_count = 0;
    f->has_rounded_corners = batch->world->merge.tree && batch->world->merge.tree->is_rounded;
    lane_mask flying = launch(f, (lane_mask)-1 >> (32 - IN_FLIGHT), any);
    lane_mask found = 0; // The walkers whose items are known.
    while (flying) {
        step_bits bits = read_steps(f);
        lane_mask branches = waiting_at(bits, RPB_STEP_BRANCH),
                  solids = waiting_at(bits, RPB_STEP_SOLID);
        lane_mask nodes = waiting_at(bits, RPB_STEP_NODE), leaves = waiting_at(bits, RPB_STEP_LEAF);

        find_items(f, (branches | solids) & ~found);
        lane_mask ended = run_nodes(f, branches, true, any);
        ended |= run_solids(f, solids, any);
        advance_in_world(f, (branches | solids) & ~ended);
        lane_mask crossing = screen_leaves(f, leaves, any);
        ended |= run_nodes(f, nodes, false, any);
        advance_in_mesh(f, (nodes | leaves) & ~(crossing | ended));
        ended |= cross_leaves(f, crossing, any);
        advance_in_mesh(f, crossing & ~ended);

        run_meshes(f, waiting_at(bits, RPB_STEP_MESH));
        ended |= run_passages(f, waiting_at(bits, RPB_STEP_PASSAGE), any);
        lane_mask freed = land(f, waiting_at(bits, RPB_STEP_NONE) & flying, ended, any);
        lane_mask started = launch(f, freed, any);
        found = (branches | solids) & ~freed;
        flying = (flying & ~freed) | started;
    }
    batch->has_bad_times = f->batch.has_bad_times;
    return f->hit_count;
}

RPB_NOINLINE size_t fly_closest(rpb_ray_batch *batch, size_t first, size_t end,
                                rpb_record (*placed)[2])
{
    flight f;
    return fly(&f, batch, first, end, placed, false);
}

RPB_NOINLINE size_t fly_any(rpb_ray_batch *batch, rpb_record (*placed)[2])
{
    flight f;
    return fly(&f, batch, 0, batch->count, placed, true);
}

RPB_INLINE bool meets_passages(const rpb_ray_batch *batch)
{
    return batch->history || batch->world->has_passages;
}

// Only these batches pay for the stack that passages are placed on.
RPB_NOINLINE size_t fly_among_passages(rpb_ray_batch *batch, bool any)
{
    rpb_record placed[IN_FLIGHT][2];
    return any ? fly_any(batch, placed) : fly_closest(batch, 0, batch->count, placed);
}

static size_t cast_any_batch(rpb_ray_batch *batch)
{
    return meets_passages(batch) ? fly_among_passages(batch, true) : fly_any(batch, NULL);
}
