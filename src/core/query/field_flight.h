// Takes the rays in flight that are in height fields down to a leaf each, in loops like batch.h's.
// Those in skins come to the same step, and go all the way through.
#pragma once

#include "core/query/flight.h"
#include "core/query/lone.h"

RPB_INLINE field_walk *field_of(flight *f, uint32_t i)
{
    return &((seat *)walker_at(f, i))->field;
}

RPB_INLINE lane_mask stopped_at(const flight *f, lane_mask set, uint32_t stop)
{
    return set & waiting_at(read_steps(f->stops), stop);
}

RPB_INLINE void open_parents(flight *f, lane_mask set, bool is_patch)
{
    field_strips strips[IN_FLIGHT];
    uint64_t children[IN_FLIGHT];
    FOR_EACH_WALKER (i, set)
        start_opening(field_of(f, i), is_patch ? 0 : f->stops[i] - 1, is_patch, &strips[i], false);
    FOR_EACH_WALKER (i, set)
        children[i] = cross_children(field_of(f, i), &strips[i], is_patch, false);
    FOR_EACH_WALKER (i, set)
        f->stops[i] = finish_opening(field_of(f, i), is_patch ? 0 : f->stops[i] - 1, children[i]);
}

RPB_INLINE lane_mask stopped_at_nodes(const flight *f, lane_mask set)
{
    step_bits bits = read_steps(f->stops);
    return set & (bits.with[1] | bits.with[2]) & ~waiting_at(bits, AT_END);
}

RPB_NOINLINE void descend_fields(flight *f, lane_mask set)
{
    FOR_EACH_WALKER (i, set & ~f->in_fields)
        f->stops[i] = start_in_field(walker_at(f, i), field_of(f, i));
    for (int round = 0; round < 2; round++)
        open_parents(f, stopped_at_nodes(f, set), false);
    open_parents(f, stopped_at(f, set, AT_PATCH), true);
}

// A fibre has no room for a leaf for each walker.
enum { LEAVES_AT_ONCE = 8 };

// These three return the walkers that have found a hit which ends their walk.
RPB_INLINE lane_mask cross_some_leaves(flight *f, lane_mask *set, bool any)
{
    rpb_leaf leaves[LEAVES_AT_ONCE];
    uint32_t owners[LEAVES_AT_ONCE], count = 0, crossing = 0;
    for (; *set && count < LEAVES_AT_ONCE; *set &= *set - 1, count++) {
        owners[count] = rpb_lowest_bit(*set);
        make_field_leaf(field_of(f, owners[count]), &leaves[count]);
    }
    for (uint32_t k = 0; k < count; k++) {
        walker *w = walker_at(f, owners[k]);
        screen_leaf(w, &leaves[k], any);
        crossing |= (uint32_t)(w->candidates != 0) << k;
    }
    lane_mask ended = 0;
    for (; crossing; crossing &= crossing - 1) {
        uint32_t k = rpb_lowest_bit(crossing), i = owners[k];
        ended |= (lane_mask)cross_field_leaf(walker_at(f, i), field_of(f, i), &leaves[k], any) << i;
    }
    return ended;
}

RPB_NOINLINE lane_mask run_field_leaves(flight *f, lane_mask set, bool any)
{
    lane_mask ended = 0;
    FOR_EACH_WALKER (i, set)
        rpb_field_fetch_leaf(field_of(f, i)->field, field_of(f, i)->tile, field_of(f, i)->at);
    for (lane_mask left = set; left;)
        ended |= cross_some_leaves(f, &left, any);
    FOR_EACH_WALKER (i, set)
        f->stops[i] = advance_in_field(field_of(f, i));
    return ended;
}

RPB_INLINE lane_mask run_fields(flight *f, lane_mask set, bool any)
{
    lane_mask in_skins = 0, alone = 0,
              ended = 0; // Those whose stacks leave no room go all the way at once.
    FOR_EACH_WALKER (i, set & ~f->in_fields) {
        walker *w = walker_at(f, i);
        if (RPB_RARELY(rpb_shape_is_skin(w->record->shape))) {
            alone |= 1u << i;
            in_skins |= (lane_mask)approach_skin(w) << i;
        } else if (RPB_RARELY(w->top >= stack_of(w) + GROUPS_UNDER_FIELD)) {
            alone |= 1u << i;
            ended |= (lane_mask)cross_field(w, any) << i;
        }
    }
    FOR_EACH_WALKER (i, in_skins)
        ended |= (lane_mask)cross_skin(walker_at(f, i), any) << i;
    set &= ~alone;
    descend_fields(f, set);
    ended |= run_field_leaves(f, stopped_at(f, set, AT_LEAF), any);
    lane_mask leaving = (alone | stopped_at(f, set, AT_END)) & ~ended;
    FOR_EACH_WALKER (i, leaving)
        f->refs[i] = pop(&walker_at(f, i)->top);
    f->in_fields = set & ~(leaving | ended);
    return ended;
}
