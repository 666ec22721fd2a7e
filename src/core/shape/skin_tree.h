// What all the poses of a skin share: a tree over its triangles as they were bound. In place of
// boxes, a node holds what it takes to work them out for any pose, after Kavan and Žára 2005, "Fast
// Collision Detection for Skeletally Deformable Models".
#pragma once

#include "core/bvh/ref.h"
#include "core/shape/leaf.h"
#include "core/shape/pose.h"

// A joint of the poses, as the skin is bound to it.
typedef struct rpb_binding {
    rpb_rows inverse_bind;
    uint32_t joint;
    uint32_t root_lanes; // A bit for each child of the root that it moves.
    float radius;        // From the joint, of the farthest vertex that it moves.
    float size; // The same of the largest term in working that out, on which rounding depends.
} rpb_binding;

// No term in a vertex may be larger, so that nothing overflows.
#define RPB_SKIN_RANGE 1e18f

// Added to a box's half size, this turns it inside out.
#define RPB_ABSENT (-0x1p100f)

// For each child of a node, the box around the vertices that one joint moves.
typedef struct rpb_joint_boxes {
    uint32_t binding;
    float centre[3][RPB_NODE_WIDTH], half[3][RPB_NODE_WIDTH];
    float absence[RPB_NODE_WIDTH];      // RPB_ABSENT if it moves none, or else 0.
    float least_weight[RPB_NODE_WIDTH]; // That it has on any vertex of the child.
} rpb_joint_boxes;

// Nodes and leaves list their joints in the order of the bindings.
typedef struct rpb_skin_node {
    rpb_ref children[RPB_NODE_WIDTH];
    float free_weight[RPB_NODE_WIDTH]; // What the least weights leave of 1.
    uint32_t lanes;                    // A bit for each child that it has.
    uint32_t joint_count;
    rpb_joint_boxes joints[];
} rpb_skin_node;

typedef struct rpb_joint_weights {
    uint32_t binding;
    float at[3][RPB_LEAF_SIZE]; // By corner.
} rpb_joint_weights;

typedef struct rpb_skin_leaf {
    uint32_t number;
    uint32_t joint_count;
    rpb_leaf bound; // Only its empty lanes are idle.
    rpb_joint_weights joints[];
} rpb_skin_leaf;

// One allocation. The header is followed by the bindings, each leaf's ref, each triangle's place
// among the leaves' lanes, and then the nodes and leaves. Refs count from the header's start.
typedef struct rpb_skin_tree {
    rpb_ref root; // A node, or RPB_NO_REF if there are no triangles.
    uint32_t binding_count, leaf_count, triangle_count;
    uint32_t joints_needed;
    bool is_mirrored; // Its leaves have each triangle's second and third corners swapped.
    float rounding;   // The share of the largest term by which a vertex or a box can be off.
    rpb_vec3 extent;  // Of the vertices, from the origin.
    rpb_references references;
    rpb_allocator allocator;
    size_t memory;
} rpb_skin_tree;

static inline rpb_binding *rpb_skin_bindings(const rpb_skin_tree *tree)
{
    return (rpb_binding *)(tree + 1);
}

static inline rpb_ref *rpb_skin_leaf_refs(const rpb_skin_tree *tree)
{
    return (rpb_ref *)(rpb_skin_bindings(tree) + tree->binding_count);
}

static inline uint32_t *rpb_skin_places(const rpb_skin_tree *tree)
{
    return rpb_skin_leaf_refs(tree) + tree->leaf_count;
}

static inline void *rpb_skin_item(const rpb_skin_tree *tree, rpb_ref ref)
{
    return (char *)tree + rpb_ref_offset(ref);
}
