// Casts a batch with many rays in flight.
//
// A lone ray spends most of its time on mispredicted branches and cache misses. Here each pass
// groups the rays by their next step, and runs each group in a tight loop that has no branch on the
// data, while the memory for each ray's following step is fetched. The loops are short, so that the
// processor can overlap several rays.
#pragma once

#include "core/history/history.h"
#include "core/query/field_flight.h"
#include "core/query/lone.h"

enum { SMALL_WORLD_BLOCKS = 1024 };

// For walkers whose last step, which was not in the world, has not looked up their items.
RPB_INLINE void find_items(flight *f, lane_mask set)
{
    FOR_EACH_WALKER (i, set)
        f->items[i] = item_at(walker_at(f, i), f->refs[i], true);
}

// These two pop, and start fetching what comes next. Of a world that a near cache can hold, that is
// a record or half of a branch: asking for more at once would stall, so run_nodes gets the rest.
RPB_INLINE void advance_in_world(flight *f, lane_mask set)
{
    const rpb_blocks blocks = f->batch.world->store.blocks;
    bool is_small = f->is_small;
    FOR_EACH_WALKER (i, is_small ? set : 0) {
        f->refs[i] = pop(&walker_at(f, i)->top);
        rpb_fetch_lines(f->items[i] = rpb_blocks_read(blocks, f->refs[i]), 0, 2);
    }
    FOR_EACH_WALKER (i, is_small ? 0 : set) {
        walker *w = walker_at(f, i);
        f->refs[i] = pop(&w->top);
        fetch_in_world(w, f->items[i] = item_at(w, f->refs[i], true));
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
    lane_mask full = 0, ahead = set & (set - 1);
    FOR_EACH_WALKER (i, set) {
        walker *w = walker_at(f, i);
        ahead &= ahead - 1;
        if (in_world) {
            const void *later = f->items[rpb_lowest_bit(ahead | 1u << (IN_FLIGHT - 1))];
            rpb_fetch_lines(later, 128, 2);
            if (w->is_selective) rpb_fetch_lines(later, offsetof(rpb_branch, layers), 1);
        }
        if (RPB_RARELY(w->top == stack_of(w) + SHORT_STACK_GROUPS - 2)) full |= 1u << i;
        push_children(w, in_world ? f->items[i] : item_at(w, f->refs[i], false), in_world, any);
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

RPB_INLINE lane_mask cross_solids(flight *f, lane_mask set, bool any)
{
    lane_mask ended = 0;
    FOR_EACH_WALKER (i, set)
        ended |= (lane_mask)cross_solid(walker_at(f, i), f->items[i], any) << i;
    return ended;
}

// Returns the walkers that may touch their solids, and starts fetching the shapes.
RPB_INLINE lane_mask screen_solids(flight *f, lane_mask set)
{
    lane_mask touching = 0;
    FOR_EACH_WALKER (i, set) {
        const rpb_record *record = f->items[i];
        rpb_fetch_lines(record->shape, 0, 2);
        touching |= (lane_mask)screen_solid(walker_at(f, i), record) << i;
    }
    return touching;
}

// Most steps in a world are at branches, so a pass takes two. Returns the walkers that have found a
// hit which ends their walk.
RPB_INLINE lane_mask run_world(flight *f, lane_mask branches, lane_mask solids, bool any)
{
    lane_mask touching = screen_solids(f, solids);
    lane_mask ended = run_nodes(f, branches, true, any);
    ended |= cross_solids(f, touching, any);
    lane_mask going = (branches | solids) & ~ended;
    advance_in_world(f, going);
    going &= waiting_at(read_steps(f->refs), RPB_STEP_BRANCH);
    ended |= run_nodes(f, going, true, any);
    advance_in_world(f, going & ~ended);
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
    FOR_EACH_WALKER (i, set)
        rpb_fetch_passage(item_at(walker_at(f, i), f->refs[i], true));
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
        if (RPB_RARELY(w->next) && !(any && ended >> i & 1) &&
            (f->refs[i] = start_next_world(w, stack_of(w))) != RPB_NO_REF) {
            fetch_in_world(w, item_at(w, f->refs[i], true));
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
    if (history && !rpb_history_holds(history, ray->time)) {
        f->batch.has_bad_times = true;
        w->search.index = index;
        w->search.best = NULL;
        w->next = NULL;
        return RPB_NO_REF;
    }
    if (!take_ray(w, world, ray, index)) return RPB_NO_REF;
    if (history) w->next = rpb_history_find(history, ray->time, &w->search.moment);
    return start_walk(w, world, stack_of(w), any);
}

// Sets free walkers on the next rays, and returns those that got one.
RPB_LONG_INLINE lane_mask launch(flight *f, lane_mask set, bool any)
{
    lane_mask started = 0;
    FOR_EACH_WALKER (i, set) {
        if (f->launched == f->end) break;
        size_t index = f->launched++;
        walker *w = walker_at(f, i);
        rpb_ref first = start_at_its_time(f, w, index, any);

        // Taking the first step at once saves each ray a pass.
        if (rpb_ref_step(first) == RPB_STEP_BRANCH) {
            first = first_child(w, item_at(w, first, true), true, any);
        } else if (rpb_ref_step(first) == RPB_STEP_MESH) {
            first = enter_mesh(w, item_at(w, first, true));
        }
        f->refs[i] = first;
        started |= 1u << i;

        // Hits are written out of order, which the processor's own prefetching does not follow.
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
        f->items[i] = f; // Anything that may be fetched.
        f->walkers[i] = &f->seats[i].walker;
        f->seats[i].walker.options = batch->options;
        f->seats[i].walker.placed = placed ? placed[i] : NULL;
    }
    memset(f->refs, 0, sizeof f->refs);
    memset(f->stops, 0, sizeof f->stops);
    f->launched = first;
    f->end = end;
    f->hit_count = 0;
    f->in_fields = 0;
    f->is_small = !placed && batch->world->store.blocks.directory &&
                  batch->world->store.block_count <= SMALL_WORLD_BLOCKS;
    f->has_rounded_corners = batch->world->merge.tree && batch->world->merge.tree->is_rounded;
    lane_mask flying = launch(f, (lane_mask)-1 >> (32 - IN_FLIGHT), any);
    lane_mask found = 0; // The walkers whose items are known.
    while (flying) {
        step_bits bits = read_steps(f->refs);
        lane_mask branches = waiting_at(bits, RPB_STEP_BRANCH),
                  solids = waiting_at(bits, RPB_STEP_SOLID);
        lane_mask ended = 0;
        if (branches | solids) {
            find_items(f, (branches | solids) & ~found);
            ended = run_world(f, branches, solids, any);
            bits = read_steps(f->refs);
        }
        lane_mask fields = waiting_at(bits, RPB_STEP_UNSTORED);
        if (fields) {
            ended |= run_fields(f, fields, any);
            bits = read_steps(f->refs);
        }
        lane_mask nodes = waiting_at(bits, RPB_STEP_NODE), leaves = waiting_at(bits, RPB_STEP_LEAF);
        lane_mask crossing = screen_leaves(f, leaves, any);
        ended |= run_nodes(f, nodes, false, any);
        advance_in_mesh(f, (nodes | leaves) & ~(crossing | ended));
        ended |= cross_leaves(f, crossing, any);
        advance_in_mesh(f, crossing & ~ended);

        lane_mask meshes = waiting_at(bits, RPB_STEP_MESH),
                  passages = waiting_at(bits, RPB_STEP_PASSAGE);
        lane_mask landing = waiting_at(bits, RPB_STEP_NONE) & flying;
        run_meshes(f, meshes);
        ended |= run_passages(f, passages, any);
        lane_mask freed = land(f, landing, ended, any);
        found = (branches | solids) & ~(meshes | passages | fields | landing | ended);
        flying = (flying & ~freed) | launch(f, freed, any);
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
    return batch->history || batch->world->next;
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
