// Keeps a branch's children, their links back to it and its ancestors in step.
#ifndef RPB_WORLD_BRANCH_H
#define RPB_WORLD_BRANCH_H

#include "world/tree.h"

static inline uint32_t rpb_slot_lane(uint32_t slot)
{
    return slot & 7;
}

static inline rpb_ref rpb_slot_branch(uint32_t slot)
{
    return rpb_ref_with(slot, RPB_STEP_BRANCH);
}

// A bit for each lane in use.
static inline uint32_t rpb_branch_lanes(const rpb_branch *branch)
{
    return rpb_f8_at_most(rpb_f8_load(branch->node.planes[0][0]),
                          rpb_f8_load(branch->node.planes[0][1]));
}

static inline rpb_twig rpb_branch_child(const rpb_branch *branch, uint32_t lane)
{
    return (rpb_twig){rpb_node_box(&branch->node, lane), branch->node.children[lane],
                      branch->heights[lane]};
}

// Takes a reserved branch with no children and no parent.
rpb_ref rpb_branch_create(rpb_store *store, rpb_tree *tree);

uint32_t rpb_branch_height(const rpb_branch *branch);

// A branch as its parent should hold it.
rpb_twig rpb_branch_twig(const rpb_store *store, rpb_ref branch);

// Puts a child in a slot, or at the root for RPB_NO_REF, and links it back.
void rpb_tree_attach(rpb_store *store, rpb_tree *tree, uint32_t slot, rpb_twig child);

// Ends an edit of a branch: brings its ancestors' boxes and heights and the tree's entry up to
// date.
void rpb_tree_settle(rpb_store *store, rpb_tree *tree, rpb_ref branch);

#endif
