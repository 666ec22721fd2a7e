// Edits a tree in place: removes a collider or changes its layers, first copying any block that a
// snapshot shares.
#include "core/world/tree.h"

rpb_tree rpb_tree_empty(void)
{
    return (rpb_tree){.branches.item_size = sizeof(rpb_branch),
                      .records = {.kind = &rpb_record_blocks, .item_size = sizeof(rpb_record)}};
}

rpb_ref rpb_branch_create(rpb_store *store, rpb_tree *tree)
{
    rpb_ref ref = rpb_pool_take(store, &tree->branches, RPB_STEP_BRANCH);
    rpb_branch *branch = rpb_store_edit(store, ref);
    *branch = (rpb_branch){.slot = RPB_NO_REF, .renewed_in = tree->round, .is_worn = true};
    rpb_node_clear(&branch->node);
    return ref;
}

void rpb_tree_attach(rpb_store *store, rpb_tree *tree, uint32_t slot, rpb_subtree child)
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
    parent->settled_area = 0;
}

void rpb_tree_settle(rpb_store *store, rpb_tree *tree, rpb_ref branch)
{
    rpb_branch *at = rpb_store_edit(store, branch);
    at->is_worn = true;
    while (at->slot != RPB_NO_REF) {
        rpb_branch *parent = rpb_store_edit(store, at->slot);
        parent->is_worn = true;
        rpb_node_set_box(&parent->node, rpb_slot_lane(at->slot), rpb_node_bounds(&at->node));
        parent->heights[rpb_slot_lane(at->slot)] = (uint8_t)rpb_branch_height(at);
        parent->layers[rpb_slot_lane(at->slot)] = rpb_branch_layers(at);
        at = parent;
    }
    bool lone = tree->count == 1;
    tree->entry = lone ? at->node.children[rpb_lowest_bit(rpb_branch_lanes(at))] : tree->root;
}

static bool make_branch_writable(rpb_store *store, rpb_ref ref)
{
    const rpb_branch *branch = rpb_store_read(store, ref);
    if (branch->writable_in == store->sharings) return true;
    if (branch->slot != RPB_NO_REF && !make_branch_writable(store, branch->slot)) return false;
    if (!rpb_store_make_writable(store, ref)) return false;
    ((rpb_branch *)rpb_store_edit(store, ref))->writable_in = store->sharings;
    return true;
}

bool rpb_tree_make_writable(rpb_store *store, rpb_ref ref)
{
    if (!store->is_shared || ref == RPB_NO_REF) return true;
    if (rpb_ref_step(ref) == RPB_STEP_BRANCH) return make_branch_writable(store, ref);
    if (!rpb_store_make_writable(store, ref)) return false;
    uint32_t slot = *rpb_slot_of(store, ref);
    return slot == RPB_NO_REF || make_branch_writable(store, slot);
}

void rpb_tree_remove(rpb_store *store, rpb_tree *tree, rpb_ref record)
{
    uint32_t slot = ((const rpb_record *)rpb_store_read(store, record))->slot;
    rpb_ref at = rpb_slot_branch(slot);
    rpb_tree_attach(store, tree, slot, rpb_no_subtree());
    if (--tree->count == 0) {
        rpb_pool_give_back(store, &tree->branches, at);
        tree->root = tree->entry = RPB_NO_REF;
        return;
    }

    // A last child takes its branch's place, unless that would make a collider the root.
    const rpb_branch *branch = rpb_store_read(store, at);
    uint32_t used = rpb_branch_lanes(branch), above = branch->slot;
    rpb_subtree first = rpb_branch_child(branch, rpb_lowest_bit(used));
    if ((used & (used - 1)) == 0 && (above != RPB_NO_REF || first.height > 0)) {
        rpb_pool_give_back(store, &tree->branches, at);
        rpb_tree_attach(store, tree, above, first);
        if (above == RPB_NO_REF) { // The new root is as it was, and a snapshot may share it.
            tree->entry = tree->root;
            return;
        }
        at = rpb_slot_branch(above);
    }
    rpb_tree_settle(store, tree, at);
}

void rpb_tree_set_layers(rpb_store *store, rpb_ref record, uint32_t layers)
{
    rpb_record *changed = rpb_store_edit(store, record);
    changed->layers = layers;
    for (uint32_t slot = changed->slot; slot != RPB_NO_REF;) {
        rpb_branch *branch = rpb_store_edit(store, slot);
        if (branch->layers[rpb_slot_lane(slot)] == layers) return;
        branch->layers[rpb_slot_lane(slot)] = layers;
        layers = rpb_branch_layers(branch);
        slot = branch->slot;
    }
}

bool rpb_tree_visit(const rpb_store *store, rpb_ref top, rpb_record_visitor *visit, void *context)
{
    if (top == RPB_NO_REF) return true;
    if (rpb_ref_step(top) != RPB_STEP_BRANCH)
        return visit(context, top, rpb_store_read(store, top));
    const rpb_branch *branch = rpb_store_read(store, top);
    for (uint32_t lanes = rpb_branch_lanes(branch); lanes; lanes &= lanes - 1)
        if (!rpb_tree_visit(store, branch->node.children[rpb_lowest_bit(lanes)], visit, context))
            return false;
    return true;
}
