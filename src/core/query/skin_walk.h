// Takes a ray through a skin. Posing a node takes long enough to hide a misprediction, so a ray in
// a batch goes all the way at once, as a lone one does.
#pragma once

#include "core/query/walk.h"
#include "core/shape/skin_view.h"
#include "core/shape/surface.h"

// These return true if the walk has ended.
RPB_NOINLINE bool cross_skin_leaf(walker *w, rpb_skin_view *view, rpb_ref ref, bool any)
{
    rpb_leaf leaf;
    rpb_skin_triangles(view, rpb_skin_item(view->skin->tree, ref), &leaf);
    screen_leaf(w, &leaf, any);
    return w->candidates && cross_leaf(w, &leaf, any);
}

// It recurses no deeper than the tree is tall.
static bool cross_skin_node(walker *w, rpb_skin_view *view, rpb_ref ref, bool any)
{
    const rpb_skin_tree *tree = view->skin->tree;
    const rpb_skin_node *node = rpb_skin_item(tree, ref);
    float room[3][2][RPB_NODE_WIDTH];
    box_spans spans = cross_boxes(rpb_skin_planes(view, ref, room), &w->mesh_aim, w->min, w->max);
    rpb_near_boxes near = {.lanes = rpb_f8_at_most(spans.enter, spans.leave) & node->lanes};
    rpb_f8_store(near.distances, spans.enter);
    while (near.lanes) {
        uint32_t lane = rpb_lowest_bit(rpb_nearest_lanes(&near));
        if (near.distances[lane] > w->max) break;
        near.lanes ^= 1u << lane;
        rpb_ref child = node->children[lane];
        rpb_fetch_lines(tree, rpb_ref_offset(child), 8);
        if (rpb_ref_step(child) == RPB_STEP_LEAF ? cross_skin_leaf(w, view, child, any)
                                                 : cross_skin_node(w, view, child, any))
            return true;
    }
    return false;
}

// False if the ray passes a skin in the past by. If not, starts fetching the joints that it needs.
RPB_NOINLINE bool approach_skin(const walker *w)
{
    const rpb_skin *skin = (const rpb_skin *)w->mesh;
    if (!skin->has_way) return true;
    float room[3][2][RPB_NODE_WIDTH];
    box_spans spans = cross_boxes(rpb_skin_root_planes(skin, (float)w->record->share, room),
                                  &w->mesh_aim, w->min, w->max);
    uint32_t lanes = rpb_f8_at_most(spans.enter, spans.leave);
    if (lanes) rpb_fetch_joints(skin, lanes);
    return lanes != 0;
}

// Only a ray into the past pays for the stack that joints are blended on.
RPB_NOINLINE bool cross_skin_way(walker *w, const rpb_skin *skin, bool any)
{
    rpb_skin_blend blend;
    rpb_skin_view view = rpb_view_skin(skin, w->record->share, &blend);
    return cross_skin_node(w, &view, skin->tree->root, any);
}

RPB_NOINLINE bool cross_skin(walker *w, bool any)
{
    const rpb_skin *skin = (const rpb_skin *)w->mesh;
    if (skin->has_way) return cross_skin_way(w, skin, any);
    rpb_skin_view view = rpb_view_pose(skin);
    return cross_skin_node(w, &view, skin->tree->root, any);
}
