// The steps that a tree's edits and rebuilds are made of.
#include "core/world/branch.h"

rpb_ref rpb_branch_create(rpb_store *store, rpb_tree *tree)
{
    rpb_ref ref = rpb_pool_take(store, &tree->branches, RPB_STEP_BRANCH);
    rpb_branch *branch = rpb_store_edit(store, ref);
    *branch = (rpb_branch){.slot = RPB_NO_REF};
    rpb_node_clear(&branch->node);
    return ref;
}

uint32_t rpb_branch_height(const rpb_branch *branch)
{
    uint8_t tallest = 0;
    for (int lane = 0; lane < RPB_NODE_WIDTH; lane++)
        tallest = branch->heights[lane] > tallest ? branch->heights[lane] : tallest;
    return tallest + 1u;
}

rpb_twig rpb_branch_twig(const rpb_store *store, rpb_ref branch)
{
    const rpb_branch *read = rpb_store_read(store, branch);
    return (rpb_twig){rpb_node_bounds(&read->node), branch, rpb_branch_height(read),
                      rpb_branch_layers(read)};
}

void rpb_tree_attach(rpb_store *store, rpb_tree *tree, uint32_t slot, rpb_twig child)
{
    if (child.ref != RPB_NO_CHILD) *rpb_slot_of(store, child.ref) = slot;
    if (slot == RPB_NO_REF) {
        tree->root = child.ref;
        return;
    }
    rpb_branch *parent = rpb_store_edit(store, slot);
    uint32_t lane = rpb_slot_lane(slot);
    rpb_node_set_box(&parent->node, lane, child.box);
    parent->node.children[lane] = child.ref;
    parent->heights[lane] = (uint8_t)child.height;
    parent->layers[lane] = child.layers;
}

void rpb_tree_settle(rpb_store *store, rpb_tree *tree, rpb_ref branch)
{
    const rpb_branch *at = rpb_store_read(store, branch);
    while (at->slot != RPB_NO_REF) {
        rpb_branch *parent = rpb_store_edit(store, at->slot);
        rpb_node_set_box(&parent->node, rpb_slot_lane(at->slot), rpb_node_bounds(&at->node));
        parent->heights[rpb_slot_lane(at->slot)] = (uint8_t)rpb_branch_height(at);
        parent->layers[rpb_slot_lane(at->slot)] = rpb_branch_layers(at);
        at = parent;
    }
    bool lone = tree->count == 1;
    tree->entry = lone ? at->node.children[rpb_lowest_bit(rpb_branch_lanes(at))] : tree->root;
}
