// Keeps a branch's children, their links back to it and its ancestors in step.
#ifndef RPB_CORE_WORLD_BRANCH_H
#define RPB_CORE_WORLD_BRANCH_H

#include "core/world/tree.h"

static inline rpb_ref rpb_slot_branch(uint32_t slot)
{
    return rpb_ref_with(slot, RPB_STEP_BRANCH);
}

// The link from a record or a branch back to its parent. Snapshots never read these, so the live
// world writes them even in blocks that it shares; otherwise moving a child would copy its block.
static inline uint32_t *rpb_slot_of(rpb_store *store, rpb_ref ref)
{
    void *item = (void *)rpb_store_read(store, ref);
    return rpb_ref_step(ref) == RPB_STEP_BRANCH ? &((rpb_branch *)item)->slot
                                                : &((rpb_record *)item)->slot;
}

// A bit for each lane in use.
static inline uint32_t rpb_branch_lanes(const rpb_branch *branch)
{
    return rpb_f8_at_most(rpb_f8_load(branch->node.planes[0][0]),
                          rpb_f8_load(branch->node.planes[0][1]));
}

// A bit for each lane that holds a branch.
static inline uint32_t rpb_branch_forks(const rpb_branch *branch)
{
    rpb_f8 refs = rpb_f8_load(branch->node.children);
    return rpb_f8_bit(refs, 0) & ~(rpb_f8_bit(refs, 1) | rpb_f8_bit(refs, 2));
}

static inline rpb_twig rpb_branch_child(const rpb_branch *branch, uint32_t lane)
{
    return (rpb_twig){rpb_node_box(&branch->node, lane), branch->node.children[lane],
                      branch->heights[lane], branch->layers[lane]};
}

// The union of the layers of all that is under a branch.
static inline uint32_t rpb_branch_layers(const rpb_branch *branch)
{
    uint32_t layers = 0;
    for (int lane = 0; lane < RPB_NODE_WIDTH; lane++)
        layers |= branch->layers[lane];
    return layers;
}

// A collider as a branch should hold it.
static inline rpb_twig rpb_record_twig(const rpb_store *store, rpb_ref ref)
{
    const rpb_record *record = rpb_store_read(store, ref);
    return (rpb_twig){rpb_record_box(record), ref, 0, record->layers};
}

// A collider's box as its tree has it now.
static inline rpb_box rpb_box_in_tree(const rpb_store *store, const rpb_record *record)
{
    return rpb_node_box(rpb_store_read(store, record->slot), rpb_slot_lane(record->slot));
}

// What a lane holds when it is not in use.
static inline rpb_twig rpb_no_twig(void)
{
    return (rpb_twig){rpb_box_empty(), RPB_NO_CHILD, 0, 0};
}

// Takes a reserved branch with no children and no parent.
rpb_ref rpb_branch_create(rpb_store *store, rpb_tree *tree);

uint32_t rpb_branch_height(const rpb_branch *branch);

// A branch as its parent should hold it.
rpb_twig rpb_branch_twig(const rpb_store *store, rpb_ref branch);

// Puts a child in a slot, or at the root for RPB_NO_REF, and links it back.
void rpb_tree_attach(rpb_store *store, rpb_tree *tree, uint32_t slot, rpb_twig child);

// Ends an edit of a branch: brings its ancestors' boxes, heights and layers, and the tree's entry,
// up to date.
void rpb_tree_settle(rpb_store *store, rpb_tree *tree, rpb_ref branch);

#endif
