// A branch is a node of a world's tree. Its children are other branches, or colliders' records.
#pragma once

#include "core/world/place.h"

// A node of a world's tree: five cache lines. Only edits read what follows the layers.
typedef struct rpb_branch {
    _Alignas(64) rpb_node node;
    uint32_t layers[RPB_NODE_WIDTH]; // For each lane, the union of those of the colliders under it.
    uint32_t slot;                   // As a record's; RPB_NO_REF for the root.
    rpb_ref next_stale;              // In the queue of refit.h.
    float settled_area;              // When its children were last chosen; 0 until the next refit.
    uint8_t stale;                   // A bit for each lane that has changed since the last refit.
    uint8_t renewed_in; // The last round of its tree's upkeep that saw to it, and all under it.
    bool is_worn;       // Whether anything under it has been edited or stretched since.
    uint8_t heights[RPB_NODE_WIDTH]; // Of the children; a collider's is 0.
    // The store's sharings when this branch was last made writable. While they are equal, neither
    // it nor any branch above it needs copying.
    uint64_t writable_in;
} rpb_branch;

enum { RPB_BRANCH_LINES = sizeof(rpb_branch) / 64 };

// What one lane of a branch holds: a collider, or a branch with all that is under it.
typedef struct rpb_subtree {
    rpb_box box;
    rpb_ref ref;
    uint32_t height;
    uint32_t layers;
} rpb_subtree;

// A bit for each of a branch's lanes that holds something on one of these layers.
RPB_INLINE uint32_t rpb_branch_lanes_on(const rpb_branch *branch, uint32_t mask)
{
    return rpb_f8_has_any(rpb_f8_load(branch->layers), mask);
}

static inline uint32_t rpb_slot_lane(uint32_t slot)
{
    return slot & 7;
}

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
static inline uint32_t rpb_branch_inner_lanes(const rpb_branch *branch)
{
    rpb_f8 refs = rpb_f8_load(branch->node.children);
    return rpb_f8_bit(refs, 0) & ~(rpb_f8_bit(refs, 1) | rpb_f8_bit(refs, 2));
}

static inline rpb_subtree rpb_branch_child(const rpb_branch *branch, uint32_t lane)
{
    return (rpb_subtree){rpb_node_box(&branch->node, lane), branch->node.children[lane],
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
static inline rpb_subtree rpb_record_subtree(const rpb_store *store, rpb_ref ref)
{
    const rpb_record *record = rpb_store_read(store, ref);
    return (rpb_subtree){rpb_record_box(record), ref, 0, record->layers};
}

// A collider's box as its tree has it now.
static inline rpb_box rpb_box_in_tree(const rpb_store *store, const rpb_record *record)
{
    return rpb_node_box(rpb_store_read(store, record->slot), rpb_slot_lane(record->slot));
}

// What a lane holds when it is not in use.
static inline rpb_subtree rpb_no_subtree(void)
{
    return (rpb_subtree){rpb_box_empty(), RPB_NO_CHILD, 0, 0};
}

static inline uint32_t rpb_branch_height(const rpb_branch *branch)
{
    uint8_t tallest = 0;
    for (int lane = 0; lane < RPB_NODE_WIDTH; lane++)
        tallest = branch->heights[lane] > tallest ? branch->heights[lane] : tallest;
    return tallest + 1u;
}

// A branch as its parent should hold it.
static inline rpb_subtree rpb_branch_subtree(const rpb_store *store, rpb_ref branch)
{
    const rpb_branch *read = rpb_store_read(store, branch);
    return (rpb_subtree){rpb_node_bounds(&read->node), branch, rpb_branch_height(read),
                         rpb_branch_layers(read)};
}
