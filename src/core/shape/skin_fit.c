// Fits a skin's tree to its vertices, from the leaves up.
#include "core/shape/skin_fit.h"

// Boxes side by side, some of which count.
typedef struct eight_boxes {
    rpb_f8 min[3], max[3];
} eight_boxes;

static void store_box(const eight_boxes *boxes, rpb_joint_boxes *joint, uint32_t lane)
{
    float planes[3][2][RPB_NODE_WIDTH], centre[4], half[4];
    for (int axis = 0; axis < 3; axis++) {
        rpb_f8_store(planes[axis][0], boxes->min[axis]);
        rpb_f8_store(planes[axis][1], boxes->max[axis]);
    }
    rpb_box box = rpb_planes_bounds(planes);
    rpb_f4_store(centre, rpb_box_centre(box));
    rpb_f4_store(half, rpb_f4_sub(box.max, rpb_box_centre(box)));
    for (int axis = 0; axis < 3; axis++) {
        joint->centre[axis][lane] = centre[axis];
        joint->half[axis][lane] = half[axis];
    }
}

// The boxes of the corners that a joint moves, in each lane.
static eight_boxes bound_corners(const rpb_leaf *leaf, const rpb_joint_weights *joint)
{
    eight_boxes boxes;
    rpb_f8 zero = rpb_f8_splat(0), above = rpb_f8_splat(INFINITY), below = rpb_f8_splat(-INFINITY);
    for (int axis = 0; axis < 3; axis++) {
        rpb_f8 min = above, max = below;
        for (int k = 0; k < 3; k++) {
            rpb_f8 weight = rpb_f8_load(joint->at[k]), at = rpb_f8_load(leaf->corners[k][axis]);
            min = rpb_f8_min(min, rpb_f8_if_less(zero, weight, at, above));
            max = rpb_f8_max(max, rpb_f8_if_less(zero, weight, at, below));
        }
        boxes.min[axis] = min;
        boxes.max[axis] = max;
    }
    return boxes;
}

static eight_boxes open_boxes(const rpb_joint_boxes *joint)
{
    eight_boxes boxes;
    for (int axis = 0; axis < 3; axis++) {
        rpb_f8 centre = rpb_f8_load(joint->centre[axis]);
        rpb_f8 half = rpb_f8_add(rpb_f8_load(joint->half[axis]), rpb_f8_load(joint->absence));
        boxes.min[axis] = rpb_f8_sub(centre, half);
        boxes.max[axis] = rpb_f8_add(centre, half);
    }
    return boxes;
}

static bool fit_leaf(const rpb_skin_tree *tree, const rpb_mesh_desc *mesh, rpb_skin_leaf *leaf)
{
    rpb_leaf filled;
    bool is_finite = rpb_leaf_fill(&filled, mesh, leaf->bound.triangles);
    for (int k = 0; k < 3; k++)
        memcpy(leaf->bound.corners[k], filled.corners[tree->is_mirrored ? (3 - k) % 3 : k],
               sizeof filled.corners[k]);
    return is_finite;
}

// Each of a child's joints is among its parent's, in the same order.
static bool fit_node(const rpb_skin_tree *tree, const rpb_mesh_desc *mesh, rpb_skin_node *node)
{
    for (uint32_t lanes = node->lanes; lanes; lanes &= lanes - 1) {
        uint32_t lane = rpb_lowest_bit(lanes);
        bool is_leaf = rpb_ref_step(node->children[lane]) == RPB_STEP_LEAF;
        rpb_skin_leaf *leaf = rpb_skin_item(tree, node->children[lane]);
        rpb_skin_node *child = rpb_skin_item(tree, node->children[lane]);
        if (!(is_leaf ? fit_leaf(tree, mesh, leaf) : fit_node(tree, mesh, child))) return false;
        for (uint32_t i = 0, own = 0; i < node->joint_count; i++) {
            if (node->joints[i].absence[lane] != 0) continue;
            eight_boxes boxes = is_leaf ? bound_corners(&leaf->bound, &leaf->joints[own])
                                        : open_boxes(&child->joints[own]);
            store_box(&boxes, &node->joints[i], lane);
            own++;
        }
    }
    return true;
}

static rpb_dvec lane_of(const float values[3][RPB_NODE_WIDTH], uint32_t lane)
{
    return (rpb_dvec){values[0][lane], values[1][lane], values[2][lane]};
}

static void measure_binding(rpb_skin_tree *tree, const rpb_joint_boxes *joint)
{
    rpb_binding *binding = &rpb_skin_bindings(tree)[joint->binding];
    rpb_transform bind = rpb_rows_transform(&binding->inverse_bind);
    rpb_dmat m = rpb_linear_part(&bind), sizes = rpb_abs_matrix(&m);
    rpb_dvec position = rpb_widen(bind.position);
    double radius = 0;
    for (uint32_t lane = 0; lane < RPB_NODE_WIDTH; lane++) {
        if (joint->absence[lane] != 0) continue;
        binding->root_lanes |= 1u << lane;
        rpb_dvec centre = lane_of(joint->centre, lane), half = lane_of(joint->half, lane);
        rpb_dvec middle = rpb_add(rpb_apply(&m, centre), position);
        radius = rpb_max(radius, rpb_length(rpb_add(rpb_abs(middle), rpb_apply(&sizes, half))));
    }
    binding->radius = rpb_saturate(radius);
    binding->size = rpb_saturate(
        rpb_length(rpb_add(rpb_apply(&sizes, rpb_widen(tree->extent)), rpb_abs(position))));
}

rpb_status rpb_skin_tree_fit(rpb_skin_tree *tree, const rpb_mesh_desc *mesh)
{
    if (tree->root == RPB_NO_REF) return RPB_OK;
    const rpb_skin_node *root = rpb_skin_item(tree, tree->root);
    if (!fit_node(tree, mesh, rpb_skin_item(tree, tree->root))) return RPB_ERROR_NOT_FINITE;
    rpb_dvec extent = {0, 0, 0};
    for (uint32_t i = 0; i < root->joint_count; i++) {
        for (uint32_t lane = 0; lane < RPB_NODE_WIDTH; lane++) {
            rpb_dvec far = rpb_add(rpb_abs(lane_of(root->joints[i].centre, lane)),
                                   lane_of(root->joints[i].half, lane));
            if (!(rpb_largest(far) <= RPB_SKIN_RANGE)) return RPB_ERROR_LIMIT;
            extent = (rpb_dvec){rpb_max(extent.x, far.x), rpb_max(extent.y, far.y),
                                rpb_max(extent.z, far.z)};
        }
    }
    tree->extent = rpb_narrow(extent);
    for (uint32_t i = 0; i < root->joint_count; i++)
        measure_binding(tree, &root->joints[i]);
    return RPB_OK;
}
