// A skin as a query sees it: the boxes of a node and the triangles of a leaf, posed when asked for.
#pragma once

#include "core/base/blend.h"
#include "core/shape/pose_blend.h"
#include "core/shape/skin_tree.h"

// All the way between two poses, as a history holds it.
typedef struct rpb_skin_way {
    rpb_shape *from, *to; // The skin in each.
    rpb_pose_pair poses;
    float stray;         // Of a vertex from the straight line between its ends.
    rpb_blend_plan plan; // For the transforms of the one passage that has this shape.
    float root_change[3][2][RPB_NODE_WIDTH];
} rpb_skin_way;

// The data of a skin's shape. It is followed by a matrix for each binding, or else by a way.
typedef struct rpb_skin {
    rpb_skin_tree *tree;
    rpb_pose *pose; // NULL as it was bound, and on a way.
    float margin;   // For the rounding of a box.
    bool has_way;
    float root[3][2][RPB_NODE_WIDTH]; // The boxes of the root's children; on a way, at its start.
} rpb_skin;

static inline rpb_rows *rpb_skin_matrices(const rpb_skin *skin)
{
    return (rpb_rows *)(skin + 1);
}

static inline rpb_skin_way *rpb_way_of(const rpb_skin *skin)
{
    return skin->has_way ? (rpb_skin_way *)(skin + 1) : NULL;
}

enum {
    RPB_SKIN_WAY_LINES = (RPB_SHAPE_HEADER_SIZE + sizeof(rpb_skin) + sizeof(rpb_skin_way) + 63) / 64
};

// The joints that a query has blended so far. This takes 6 KB, so only a way's view has it.
typedef struct rpb_skin_blend {
    rpb_pose_blender blender;
    rpb_kept_rows matrices; // By binding.
} rpb_skin_blend;

typedef struct rpb_skin_view {
    const rpb_skin *skin;
    const rpb_rows *matrices; // NULL between two poses, which need the rest.
    rpb_skin_blend *blend;
    float share;
} rpb_skin_view;

static inline const rpb_skin *rpb_skin_of(const rpb_shape *shape)
{
    return shape->data;
}

// Of a skin that is not between two poses.
RPB_INLINE rpb_skin_view rpb_view_pose(const rpb_skin *skin)
{
    return (rpb_skin_view){.skin = skin, .matrices = rpb_skin_matrices(skin)};
}

// Of any skin. `share` and `room` are used only between two poses.
RPB_INLINE rpb_skin_view rpb_view_skin(const rpb_skin *skin, double share, rpb_skin_blend *room)
{
    if (!skin->has_way) return rpb_view_pose(skin);
    rpb_blender_start(&room->blender, rpb_way_of(skin)->poses, share);
    rpb_kept_rows_clear(&room->matrices);
    return (rpb_skin_view){.skin = skin, .blend = room, .share = room->blender.share};
}

// The result lasts until the next call.
RPB_INLINE const rpb_rows *rpb_skin_matrix(rpb_skin_view *view, uint32_t binding)
{
    if (!view->blend) return &view->matrices[binding];
    rpb_kept_rows *kept = &view->blend->matrices;
    uint32_t place = binding % RPB_KEPT_JOINTS;
    if (kept->numbers[place] != binding) {
        const rpb_binding *bound = &rpb_skin_bindings(view->skin->tree)[binding];
        rpb_rows_multiply(rpb_blender_place(&view->blend->blender, bound->joint),
                          &bound->inverse_bind, &kept->rows[place]);
        kept->numbers[place] = (uint16_t)binding;
    }
    return &kept->rows[place];
}

// A vertex is a weighted mean of its joints' images of it, each of which lies in that joint's box.
// Every joint has at least its least weight, and at worst the rest goes to the one that is
// farthest.
RPB_LONG_INLINE void rpb_skin_boxes(rpb_skin_view *view, const rpb_skin_node *node,
                                    float planes[3][2][RPB_NODE_WIDTH])
{
    rpb_f8 lowest[3], highest[3], low_mean[3], high_mean[3];
    RPB_UNROLL
    for (int axis = 0; axis < 3; axis++) {
        lowest[axis] = rpb_f8_splat(-RPB_ABSENT);
        highest[axis] = rpb_f8_splat(RPB_ABSENT);
        low_mean[axis] = rpb_f8_splat(-view->skin->margin);
        high_mean[axis] = rpb_f8_splat(view->skin->margin);
    }
    for (const rpb_joint_boxes *j = node->joints; j < node->joints + node->joint_count; j++) {
        const rpb_rows *m = rpb_skin_matrix(view, j->binding);
        RPB_UNROLL
        for (int axis = 0; axis < 3; axis++) {
            rpb_f8 centre = rpb_f8_splat(m->at[axis][3]), half = rpb_f8_load(j->absence);
            RPB_UNROLL
            for (int k = 0; k < 3; k++) {
                rpb_f8 entry = rpb_f8_splat(m->at[axis][k]);
                centre = rpb_f8_mul_add(rpb_f8_load(j->centre[k]), entry, centre);
                half = rpb_f8_mul_add(rpb_f8_load(j->half[k]), rpb_f8_abs(entry), half);
            }
            rpb_f8 low = rpb_f8_sub(centre, half), high = rpb_f8_add(centre, half);
            rpb_f8 weight = rpb_f8_load(j->least_weight);
            lowest[axis] = rpb_f8_min(lowest[axis], low);
            highest[axis] = rpb_f8_max(highest[axis], high);
            low_mean[axis] = rpb_f8_mul_add(low, weight, low_mean[axis]);
            high_mean[axis] = rpb_f8_mul_add(high, weight, high_mean[axis]);
        }
    }
    rpb_f8 rest = rpb_f8_load(node->free_weight);
    RPB_UNROLL
    for (int axis = 0; axis < 3; axis++) {
        rpb_f8_store(planes[axis][0], rpb_f8_mul_add(lowest[axis], rest, low_mean[axis]));
        rpb_f8_store(planes[axis][1], rpb_f8_mul_add(highest[axis], rest, high_mean[axis]));
    }
}

// The root has every joint, so a pose keeps its boxes, and a way blends those of its ends.
RPB_LONG_INLINE const void *rpb_skin_root_planes(const rpb_skin *skin, float share,
                                                 float room[3][2][RPB_NODE_WIDTH])
{
    const rpb_skin_way *way = rpb_way_of(skin);
    if (!way) return skin->root;
    RPB_UNROLL
    for (int axis = 0; axis < 3; axis++) {
        for (int side = 0; side < 2; side++) {
            rpb_f8 start = rpb_f8_add(rpb_f8_load(skin->root[axis][side]),
                                      rpb_f8_splat(side ? way->stray : -way->stray));
            rpb_f8_store(room[axis][side], rpb_f8_mul_add(rpb_f8_load(way->root_change[axis][side]),
                                                          rpb_f8_splat(share), start));
        }
    }
    return room;
}

// The boxes of any node's children.
RPB_INLINE const void *rpb_skin_planes(rpb_skin_view *view, rpb_ref ref,
                                       float room[3][2][RPB_NODE_WIDTH])
{
    const rpb_skin_tree *tree = view->skin->tree;
    if (ref == tree->root) return rpb_skin_root_planes(view->skin, view->share, room);
    rpb_skin_boxes(view, rpb_skin_item(tree, ref), room);
    return room;
}

// On a way, starts fetching the joints under those children of the root that have a bit in `lanes`.
RPB_INLINE void rpb_fetch_joints(const rpb_skin *skin, uint32_t lanes)
{
    const rpb_pose_pair *poses = &rpb_way_of(skin)->poses;
    rpb_fetch_trunk(poses);
    for (const rpb_binding *b = rpb_skin_bindings(skin->tree), *end = b + skin->tree->binding_count;
         b < end; b++)
        if (b->root_lanes & lanes) rpb_fetch_joint(poses, b->joint);
}

// The one formula for a vertex, which never fuses. A joint with no weight adds exactly nothing, so
// the leaves that share a vertex agree on it. Triangles with no area are not yet marked idle.
RPB_LONG_INLINE void rpb_skin_triangles(rpb_skin_view *view, const rpb_skin_leaf *leaf,
                                        rpb_leaf *posed)
{
    rpb_f8 sums[3][3];
    RPB_UNROLL
    for (int k = 0; k < 3; k++)
        sums[k][0] = sums[k][1] = sums[k][2] = rpb_f8_splat(0);
    for (const rpb_joint_weights *j = leaf->joints; j < leaf->joints + leaf->joint_count; j++) {
        const rpb_rows *m = rpb_skin_matrix(view, j->binding);
        RPB_UNROLL
        for (int axis = 0; axis < 3; axis++) {
            vectors row = vectors_from(m->at[axis]);
            RPB_UNROLL
            for (int k = 0; k < 3; k++) {
                vectors v = leaf_corners(&leaf->bound, (size_t)k);
                rpb_f8 xy = rpb_f8_add(rpb_f8_mul(row.x, v.x), rpb_f8_mul(row.y, v.y));
                rpb_f8 zw = rpb_f8_add(rpb_f8_mul(row.z, v.z), rpb_f8_splat(m->at[axis][3]));
                sums[k][axis] = rpb_f8_add(sums[k][axis],
                                           rpb_f8_mul(rpb_f8_add(xy, zw), rpb_f8_load(j->at[k])));
            }
        }
    }
    RPB_UNROLL
    for (int k = 0; k < 3; k++) {
        RPB_UNROLL
        for (int axis = 0; axis < 3; axis++)
            rpb_f8_store(posed->corners[k][axis], sums[k][axis]);
    }
    memcpy(posed->triangles, leaf->bound.triangles, sizeof posed->triangles);
}
