// The rays of a batch that are in flight together, and sets of them.
#pragma once

#include "core/query/kernel.h"
#include "core/query/walk.h"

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
enum { GROUPS_UNDER_FIELD = SHORT_STACK_GROUPS - 1 - sizeof(field_walk) / sizeof(group) };

typedef struct seat {
    walker walker;
    union {
        group stack[SHORT_STACK_GROUPS];
        struct { // A ray pushes no group in a height field, so its walk there takes their room.
            group under_field[GROUPS_UNDER_FIELD];
            field_walk field;
        };
    };
} seat;

typedef struct flight {
    seat seats[IN_FLIGHT];
    walker *walkers[IN_FLIGHT];   // Those of the seats, which is quicker to load than to work out.
    rpb_ref refs[IN_FLIGHT];      // Where each is.
    const void *items[IN_FLIGHT]; // What that names, if it is in the world's store.
    lane_mask in_fields;          // Those that are part way over a height field,
    uint32_t stops[IN_FLIGHT];    // and what they have come to there.
    rpb_ray_batch batch;
    size_t launched, end, hit_count;
    bool is_small; // Whether all its rays stay in one store, which a near cache can hold.
    bool has_rounded_corners; // Of the merged tree.
} flight;

RPB_INLINE walker *walker_at(flight *f, uint32_t i)
{
    return f->walkers[i];
}

RPB_INLINE group *stack_of(walker *w)
{
    return ((seat *)w)->stack;
}

// The walkers whose refs, or stops, have each of the three bits of a step.
typedef struct step_bits {
    lane_mask with[3];
} step_bits;

RPB_INLINE step_bits read_steps(const uint32_t refs[IN_FLIGHT])
{
    step_bits bits = {{0}};
    RPB_UNROLL
    for (uint32_t i = 0; i < IN_FLIGHT; i += 8) {
        rpb_f8 some = rpb_f8_load(refs + i);
        bits.with[0] |= rpb_f8_bit(some, 0) << i;
        bits.with[1] |= rpb_f8_bit(some, 1) << i;
        bits.with[2] |= rpb_f8_bit(some, 2) << i;
    }
    return bits;
}

RPB_INLINE lane_mask waiting_at(step_bits bits, uint32_t step)
{
    return (step & 1 ? bits.with[0] : ~bits.with[0]) & (step & 2 ? bits.with[1] : ~bits.with[1]) &
           (step & 4 ? bits.with[2] : ~bits.with[2]);
}
