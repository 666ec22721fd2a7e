// Copies a tree depth first, so that its branches and records fill the fewest blocks.
#include "core/world/copy.h"

typedef struct copying {
    const rpb_store *source;
    rpb_store *store;
    rpb_tree *tree;
    rpb_record_copier *copy_record;
    void *context;
} copying;

// Replaces the collider in a lane of a copied branch by its copy.
static bool copy_collider(const copying *c, rpb_branch *branch, uint32_t slot)
{
    uint32_t lane = rpb_slot_lane(slot);
    if (c->tree->records.free_count == 0 &&
        rpb_pool_reserve(c->store, &c->tree->records, 1) != RPB_OK)
        return false;
    rpb_ref ref = rpb_pool_take(c->store, &c->tree->records, RPB_STEP_NONE);
    if (!c->copy_record(c->context, branch->node.children[lane], ref)) return false;
    rpb_record *record = rpb_store_edit(c->store, ref);
    record->slot = slot;
    branch->node.children[lane] = rpb_ref_with(ref, rpb_record_step(record));
    return true;
}

// Returns the copy, or RPB_NO_REF if memory runs out.
static rpb_ref copy_branch(const copying *c, rpb_ref original, uint32_t slot)
{
    if (rpb_pool_reserve(c->store, &c->tree->branches, 1) != RPB_OK) return RPB_NO_REF;
    rpb_ref ref = rpb_pool_take(c->store, &c->tree->branches, RPB_STEP_BRANCH);
    rpb_branch *branch = rpb_store_edit(c->store, ref);
    *branch = *(const rpb_branch *)rpb_store_read(c->source, original);
    branch->slot = slot;
    branch->writable_in = 0;
    branch->settled_area = 0;
    uint32_t inner = rpb_branch_inner_lanes(branch);
    for (uint32_t lanes = rpb_branch_lanes(branch) & ~inner; lanes; lanes &= lanes - 1)
        if (!copy_collider(c, branch, rpb_ref_with(ref, rpb_lowest_bit(lanes)))) return RPB_NO_REF;
    for (; inner; inner &= inner - 1) {
        uint32_t lane = rpb_lowest_bit(inner);
        rpb_ref child = copy_branch(c, branch->node.children[lane], rpb_ref_with(ref, lane));
        if (child == RPB_NO_REF) return RPB_NO_REF;
        branch->node.children[lane] = child;
    }
    return ref;
}

bool rpb_tree_copy(const rpb_store *source, const rpb_tree *from, rpb_store *store, rpb_tree *to,
                   rpb_record_copier *copy_record, void *context)
{
    if (from->count == 0) return true;
    to->root =
        copy_branch(&(copying){source, store, to, copy_record, context}, from->root, RPB_NO_REF);
    if (to->root == RPB_NO_REF) return false;
    to->count = from->count;
    to->wear = from->wear;
    rpb_tree_settle(store, to, to->root);
    return true;
}
