// Casts a batch with 32 rays in flight.
//
// A lone ray spends most of its time on mispredicted branches and cache misses. Here each pass
// groups the rays by their next step and runs each group in a tight loop that has no branch on the
// data, while the memory for each ray's following step is fetched.
#ifndef RPB_QUERY_BATCH_H
#define RPB_QUERY_BATCH_H

#include "query/walk.h"

enum { IN_FLIGHT = 32 };

typedef struct flight {
    rpb_ref next[IN_FLIGHT];
    walker walkers[IN_FLIGHT];
} flight;

// One mask of walkers for each of the three bits of their next steps.
typedef struct step_bits {
    uint32_t planes[3];
} step_bits;

RPB_INLINE step_bits read_steps(const flight *f)
{
    step_bits bits = {{0}};
    RPB_UNROLL
    for (uint32_t i = 0; i < IN_FLIGHT; i += 8) {
        rpb_f8 refs = rpb_f8_load(f->next + i);
        bits.planes[0] |= rpb_f8_bit(refs, 0) << i;
        bits.planes[1] |= rpb_f8_bit(refs, 1) << i;
        bits.planes[2] |= rpb_f8_bit(refs, 2) << i;
    }
    return bits;
}

RPB_INLINE uint32_t walkers_at(step_bits bits, rpb_step step)
{
    return (step & 1 ? bits.planes[0] : ~bits.planes[0]) &
           (step & 2 ? bits.planes[1] : ~bits.planes[1]) &
           (step & 4 ? bits.planes[2] : ~bits.planes[2]);
}

// Starts fetching what a walker needs next, guessing that it stays in the world or in its mesh.
RPB_INLINE void fetch_ahead(const query *q, const walker *w, rpb_step done, rpb_ref next)
{
    bool in_world = done == RPB_STEP_BRANCH || done == RPB_STEP_SOLID;
    if (!in_world && done != RPB_STEP_NODE && done != RPB_STEP_LEAF) return;
    uintptr_t start = in_world ? (uintptr_t)rpb_store_read(&q->world->store, next)
                               : (uintptr_t)w->mesh + rpb_ref_offset(next);
    uintptr_t lines = in_world ? 4 : 5;
    RPB_UNROLL
    for (uintptr_t line = 0; line < lines; line++)
        RPB_PREFETCH((const void *)(start + 64 * line)); // NOLINT(performance-no-int-to-ptr)
}

RPB_INLINE void run_step(const query *q, flight *f, step_bits bits, rpb_step step, bool any)
{
    for (uint32_t group = walkers_at(bits, step); group; group &= group - 1) {
        uint32_t i = rpb_lowest_bit(group);
        walker *w = &f->walkers[i];
        f->next[i] = take_step(q, w, step, f->next[i], (walk_mode){.any = any});
        fetch_ahead(q, w, step, f->next[i]);
    }
}

// Entering a lone mesh at once saves each ray a pass.
RPB_INLINE rpb_ref launch(const query *q, walker *w, const rpb_ray *rays, size_t index, bool any)
{
    rpb_ref first = start_walk(q, w, &rays[index], index);
    if (rpb_ref_step(first) != RPB_STEP_MESH) return first;
    return step_mesh(q, w, first, (walk_mode){.any = any});
}

// Fills `blocked` if `any`, and else `hits`. Returns how many rays hit.
RPB_INLINE size_t fly(const query *q, const rpb_ray *rays, size_t count, bool any, rpb_hit *hits,
                      bool *blocked)
{
    flight f;
    uint32_t flying = 0;
    size_t launched = 0, hit_count = 0;
    memset(f.next, 0, sizeof f.next);
    for (; launched < IN_FLIGHT && launched < count; launched++) {
        prepare_walker(&f.walkers[launched]);
        f.next[launched] = launch(q, &f.walkers[launched], rays, launched, any);
        flying |= 1u << launched;
    }
    while (flying) {
        step_bits bits = read_steps(&f);
        run_step(q, &f, bits, RPB_STEP_BRANCH, any);
        run_step(q, &f, bits, RPB_STEP_NODE, any);
        run_step(q, &f, bits, RPB_STEP_LEAF, any);
        run_step(q, &f, bits, RPB_STEP_SOLID, any);
        run_step(q, &f, bits, RPB_STEP_MESH, any);
        run_step(q, &f, bits, RPB_STEP_CROSS_LEAF, any);
        run_step(q, &f, bits, RPB_STEP_CROSS_SOLID, any);
        for (uint32_t done = walkers_at(bits, RPB_STEP_NONE) & flying; done; done &= done - 1) {
            uint32_t i = rpb_lowest_bit(done);
            walker *w = &f.walkers[i];
            if (RPB_RARELY(f.next[i] == RPB_NO_CHILD)) {
                f.next[i] = pop(w, (walk_mode){.any = any});
                continue;
            }
            hit_count += w->search.best != NULL;
            if (any) blocked[w->search.index] = w->search.best != NULL;
            if (!any) rpb_search_report(&w->search, &hits[w->search.index]);
            if (launched < count) {
                f.next[i] = launch(q, w, rays, launched++, any);
            } else {
                flying ^= 1u << i;
            }
        }
    }
    return hit_count;
}

static size_t cast_closest_batch(const rpb_world *world, const rpb_ray *rays, size_t count,
                                 const rpb_cast_options *options, rpb_hit *hits)
{
    return fly(&(query){world, options}, rays, count, false, hits, NULL);
}

static size_t cast_any_batch(const rpb_world *world, const rpb_ray *rays, size_t count,
                             const rpb_cast_options *options, bool *blocked)
{
    return fly(&(query){world, options}, rays, count, true, NULL, blocked);
}

#endif
