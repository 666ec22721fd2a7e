// Walks a skin's tree for a surface query, posing what it reaches.
#include "core/shape/skin_query.h"

#include "core/shape/skin_view.h"
#include "core/shape/surface.h"

static const rpb_leaf *make_leaf(rpb_skin_view *view, rpb_ref ref, rpb_leaf *room)
{
    rpb_skin_triangles(view, rpb_skin_item(view->skin->tree, ref), room);
    rpb_leaf_mark_idle(room);
    return room;
}

RPB_NOINLINE void take_leaf(rpb_skin_view *view, rpb_ref ref, rpb_surface_query *query)
{
    rpb_leaf room;
    const rpb_skin_leaf *leaf = rpb_skin_item(view->skin->tree, ref);
    query->take(query, make_leaf(view, ref, &room), leaf->number);
}

// These two recurse no deeper than the tree is tall.
static void find_under(rpb_skin_view *view, rpb_ref ref, rpb_surface_query *query)
{
    if (rpb_ref_step(ref) == RPB_STEP_LEAF) take_leaf(view, ref, query);
    if (rpb_ref_step(ref) != RPB_STEP_NODE) return;
    const rpb_skin_node *node = rpb_skin_item(view->skin->tree, ref);
    float room[3][2][RPB_NODE_WIDTH];
    rpb_near_boxes boxes;
    rpb_find_near_boxes(&query->reach, rpb_skin_planes(view, ref, room), node->lanes, &boxes);
    for (uint32_t lane; rpb_take_nearest_box(&query->reach, &boxes, &lane);)
        find_under(view, node->children[lane], query);
}

static void bound_under(rpb_skin_view *view, rpb_ref ref, rpb_box *bounds)
{
    float room[3][2][RPB_NODE_WIDTH];
    if (rpb_ref_step(ref) == RPB_STEP_LEAF) {
        rpb_leaf leaf;
        rpb_leaf_boxes(make_leaf(view, ref, &leaf), room);
        *bounds = rpb_box_join(*bounds, rpb_planes_bounds(room));
    }
    if (rpb_ref_step(ref) != RPB_STEP_NODE) return;
    const rpb_skin_node *node = rpb_skin_item(view->skin->tree, ref);
    rpb_node posed;
    memcpy(posed.planes, rpb_skin_planes(view, ref, room), sizeof posed.planes);
    for (uint32_t lane = 0; lane < RPB_NODE_WIDTH; lane++) {
        rpb_box box = rpb_node_box(&posed, lane);
        if ((rpb_f4_less(box.min, bounds->min) | rpb_f4_less(bounds->max, box.max)) & 7)
            bound_under(view, node->children[lane], bounds);
    }
}

void rpb_skin_find_near(const rpb_shape *shape, rpb_surface_query *query)
{
    rpb_skin_blend blend;
    rpb_skin_view view = rpb_view_skin(shape->data, query->share, &blend);
    find_under(&view, view.skin->tree->root, query);
}

const rpb_leaf *rpb_skin_get_leaf(const rpb_shape *shape, double share, uint32_t number,
                                  rpb_leaf *room)
{
    rpb_skin_blend blend;
    rpb_skin_view view = rpb_view_skin(shape->data, share, &blend);
    return make_leaf(&view, rpb_skin_leaf_refs(view.skin->tree)[number], room);
}

rpb_bounds rpb_skin_find_bounds(const rpb_shape *shape)
{
    rpb_box box = rpb_box_empty();
    rpb_skin_view view = rpb_view_pose(shape->data);
    bound_under(&view, view.skin->tree->root, &box);
    return rpb_box_bounds(box);
}

void rpb_skin_complete_hit(const rpb_shape *shape, rpb_hit *hit)
{
    const rpb_skin_tree *tree = rpb_skin_of(shape)->tree;
    uint32_t place = rpb_skin_places(tree)[hit->triangle], lane = place % RPB_LEAF_SIZE;
    const rpb_skin_leaf *leaf =
        rpb_skin_item(tree, rpb_skin_leaf_refs(tree)[place / RPB_LEAF_SIZE]);
    double u = hit->u, v = hit->v, most = 0;
    for (const rpb_joint_weights *j = leaf->joints; j < leaf->joints + leaf->joint_count; j++) {
        double weight = (1 - u - v) * j->at[0][lane] + u * j->at[1][lane] + v * j->at[2][lane];
        if (weight <= most) continue;
        most = weight;
        hit->joint = rpb_skin_bindings(tree)[j->binding].joint;
    }
    if (!tree->is_mirrored) return;
    hit->u = (float)v;
    hit->v = (float)u;
}
