// Casts a batch with many rays in flight.
//
// A lone ray spends most of its time on mispredicted branches and cache misses. Here each pass
// groups the rays by their next step, and runs each group in a tight loop that has no branch on the
// data, while the memory for each ray's following step is fetched. The loops are short, so that the
// processor can overlap several rays.
#ifndef RPB_QUERY_BATCH_H
#define RPB_QUERY_BATCH_H

#include "query/walk.h"

// More would spread each loop's one misprediction thinner, but no longer fit a 32 KB cache.
enum { IN_FLIGHT = 24 };

// A set of walkers, with a bit for each.
typedef uint32_t squad;

// NOLINTBEGIN(bugprone-macro-parentheses): it declares `i`.
#define FOR_EACH_WALKER(i, set)                                                                    \
    for (uint32_t rest = (set), i; rest && (i = rpb_lowest_bit(rest), true); rest &= rest - 1)
// NOLINTEND(bugprone-macro-parentheses)

typedef struct flight {
    walker walkers[IN_FLIGHT];
    rpb_ref refs[IN_FLIGHT]; // Where each is.
    const rpb_ray *rays;
    size_t count, launched;
    rpb_hit *hits;
    bool *blocked;
    size_t hit_count;
} flight;

RPB_INLINE walker *walker_at(flight *f, uint32_t i)
{
    walker *w = &f->walkers[i];
    RPB_PIN(w);
    return w;
}

// The walkers whose refs have each of the three bits of a step.
typedef struct step_bits {
    squad with[3];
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

RPB_INLINE squad waiting_at(step_bits bits, rpb_step step)
{
    return (step & 1 ? bits.with[0] : ~bits.with[0]) & (step & 2 ? bits.with[1] : ~bits.with[1]) &
           (step & 4 ? bits.with[2] : ~bits.with[2]);
}

// Pops, and starts fetching what comes next. A ray in a mesh is taken to stay there.
RPB_INLINE void advance(const query *q, flight *f, squad set, bool in_world)
{
    FOR_EACH_WALKER (i, set) {
        walker *w = walker_at(f, i);
        f->refs[i] = pop(&w->top);
        fetch_item(q, w, f->refs[i], in_world);
    }
}

RPB_INLINE void run_nodes(const query *q, flight *f, squad set, bool in_world, bool any)
{
    FOR_EACH_WALKER (i, set) {
        walker *w = walker_at(f, i);
        group *above = w->top + 1;
        w->top =
            leave_waiting(above, open_node(w, item_at(q, w, f->refs[i], in_world), in_world, any));
    }
}

// These two return the walkers that have found a hit which ends their walk.
RPB_INLINE squad run_leaves(const query *q, flight *f, squad set, bool any)
{
    squad crossing = 0, ended = 0;
    FOR_EACH_WALKER (i, set) {
        walker *w = walker_at(f, i);
        ended |= (squad)screen_leaf(q, w, item_at(q, w, f->refs[i], false), any) << i;
        crossing |= (squad)(w->candidates != 0) << i;
    }
    FOR_EACH_WALKER (i, crossing & ~ended) {
        walker *w = walker_at(f, i);
        ended |= (squad)cross_leaf(q, w, item_at(q, w, f->refs[i], false), any) << i;
    }
    return ended;
}

RPB_INLINE squad run_solids(const query *q, flight *f, squad set, bool any)
{
    squad crossing = 0, ended = 0;
    FOR_EACH_WALKER (i, set) {
        walker *w = walker_at(f, i);
        crossing |= (squad)screen_solid(w, item_at(q, w, f->refs[i], true)) << i;
    }
    FOR_EACH_WALKER (i, crossing) {
        walker *w = walker_at(f, i);
        ended |= (squad)cross_solid(q, w, item_at(q, w, f->refs[i], true), any) << i;
    }
    return ended;
}

RPB_INLINE void run_meshes(const query *q, flight *f, squad set)
{
    FOR_EACH_WALKER (i, set) {
        walker *w = walker_at(f, i);
        f->refs[i] = enter_mesh(q, w, item_at(q, w, f->refs[i], true));
    }
}

// Gives the answers of the walkers at RPB_NO_REF, and of those that `ended` on a hit. Returns the
// walkers that this frees.
RPB_INLINE squad land(flight *f, squad set, squad ended, bool any)
{
    squad freed = set | ended;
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
        if (any) f->blocked[w->search.index] = hit;
        if (!any) rpb_search_report(&w->search, &f->hits[w->search.index]);
    }
    return freed;
}

// Sets free walkers on the next rays, and returns those that got one.
RPB_INLINE squad launch(const query *q, flight *f, squad set, bool any)
{
    squad started = 0;
    FOR_EACH_WALKER (i, set) {
        if (f->launched == f->count) break;
        size_t index = f->launched++;
        walker *w = walker_at(f, i);
        rpb_ref first = start_walk(q, w, &f->rays[index], index);

        // Where a tree is one mesh, entering it at once saves each ray a pass.
        if (rpb_ref_step(first) == RPB_STEP_MESH)
            first = enter_mesh(q, w, item_at(q, w, first, true));
        f->refs[i] = first;
        started |= 1u << i;

        // Hits are written out of order, which the processor's own prefetching does not follow.
        fetch_lines(f->rays, (index + IN_FLIGHT) * sizeof *f->rays, 1);
        if (!any) fetch_lines(f->hits, (index + 1) * sizeof *f->hits, 1);
    }
    return started;
}

RPB_INLINE size_t fly(const query *q, flight *f, bool any)
{
    memset(f->refs, 0, sizeof f->refs);
    f->launched = f->hit_count = 0;
    squad flying = launch(q, f, (squad)-1 >> (32 - IN_FLIGHT), any);
    while (flying) {
        step_bits bits = read_steps(f);
        squad branches = waiting_at(bits, RPB_STEP_BRANCH),
              solids = waiting_at(bits, RPB_STEP_SOLID);
        squad nodes = waiting_at(bits, RPB_STEP_NODE), leaves = waiting_at(bits, RPB_STEP_LEAF);

        run_nodes(q, f, branches, true, any);
        squad ended = run_solids(q, f, solids, any);
        advance(q, f, (branches | solids) & ~ended, true);
        run_nodes(q, f, nodes, false, any);
        ended |= run_leaves(q, f, leaves, any);
        advance(q, f, (nodes | leaves) & ~ended, false);

        run_meshes(q, f, waiting_at(bits, RPB_STEP_MESH));
        squad freed = land(f, waiting_at(bits, RPB_STEP_NONE) & flying, ended, any);
        squad started = launch(q, f, freed, any);
        flying = (flying & ~freed) | started;
    }
    return f->hit_count;
}

static size_t cast_closest_batch(const rpb_world *world, const rpb_ray *rays, size_t count,
                                 const rpb_cast_options *options, rpb_hit *hits)
{
    const query q = make_query(world, options);
    flight f;
    f.rays = rays;
    f.count = count;
    f.hits = hits;
    return fly(&q, &f, false);
}

static size_t cast_any_batch(const rpb_world *world, const rpb_ray *rays, size_t count,
                             const rpb_cast_options *options, bool *blocked)
{
    const query q = make_query(world, options);
    flight f;
    f.rays = rays;
    f.count = count;
    f.blocked = blocked;
    return fly(&q, &f, true);
}

#endif
