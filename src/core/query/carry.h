// Carries a volume through a mesh or a height field, screening each leaf. A step is so short that
// the tree is a third of its time, so it gets the kernel's instructions, and an order with no sort.
#pragma once

#include "core/query/field_walk.h"
#include "core/query/kernel.h"
#include "core/query/screen.h"
#include "core/query/stack.h"

RPB_INLINE void carry_through_mesh(const rpb_shape *mesh, rpb_surface_query *query,
                                   rpb_lane_taker *take)
{
    const rpb_reach *reach = &query->reach;
    const rpb_line *line = reach->line;
    group groups[RPB_MESH_MAX_HEIGHT + 2], *top = push_refs(groups, &mesh->root, 1);
    while (top > groups) {
        rpb_ref ref = pop(&top);
        const void *item = (const char *)mesh->data + rpb_ref_offset(ref);
        rpb_fetch_lines(item, 0, RPB_NODE_LINES);
        if (top > groups)
            rpb_fetch_lines(mesh->data, rpb_ref_offset(peek(top)), sizeof(rpb_leaf) / 64);
        if (rpb_ref_step(ref) == RPB_STEP_NODE) {
            const rpb_node *node = item;
            box_spans spans = cross_boxes(node->planes, &reach->ray, line->min, line->max);
            uint32_t lanes = rpb_f8_at_most(spans.enter, spans.leave);
            top[1].children = node->children;
            rpb_f8_store(top[1].distances, spans.enter);
            top =
                leave_waiting(top + 1, order_for(node, &reach->ray.facing) & in_every_byte(lanes));
        } else if (rpb_ref_step(ref) == RPB_STEP_LEAF) {
            rpb_near_boxes near;
            float max = line->max;
            screen_volume(item, reach, &near);
            if (near.lanes) take(query, item, &near);
            if (line->max < max) top = prune(groups, top, line->max);
        }
    }
}

RPB_NOINLINE void carry_over_field(const rpb_field *field, rpb_surface_query *query,
                                   rpb_lane_taker *take)
{
    const rpb_reach *reach = &query->reach;
    field_walk f;
    const rpb_line *line = reach->line;
    for (uint32_t stop = enter_field_with_ray(&f, field, &reach->ray, line->min, line->max);
         descend_field(&f, stop, false); stop = advance_in_field(&f)) {
        rpb_leaf leaf;
        rpb_near_boxes near;
        make_field_leaf(&f, &leaf);
        screen_volume(&leaf, reach, &near);
        if (near.lanes) take(query, &leaf, &near);
        prune_field(&f, line->max, false);
    }
}

static bool carry(const rpb_shape *surface, rpb_surface_query *query, rpb_lane_taker *take)
{
    rpb_step step = rpb_ref_step(surface->root);
    if (step == RPB_STEP_UNSTORED && rpb_shape_is_skin(surface)) return false;
    if (step == RPB_STEP_NODE) carry_through_mesh(surface, query, take);
    if (step == RPB_STEP_UNSTORED) carry_over_field(surface->data, query, take);
    return step != RPB_STEP_NONE;
}
