// A tree of colliders that stays valid through every edit, and good through a little upkeep.
#pragma once

#include "core/world/branch.h"
#include "core/world/pool.h"

// The most branches on a path from the root to a collider, whatever the edits.
enum { RPB_TREE_MAX_HEIGHT = 14 };

// The most children that upkeep rebuilds at once. Larger patches make better trees for the same
// work, but longer pauses.
enum { RPB_PATCH_SUBTREES = 1024 };

typedef struct rpb_tree {
    rpb_ref root;  // A branch, or RPB_NO_REF if the tree is empty.
    rpb_ref entry; // Where queries start: the root, or its child if that is the only collider.
    uint32_t count;
    uint32_t wear; // An estimate of how much edits have spoiled it. Upkeep rebuilds in proportion.
    uint32_t seed; // Picks where upkeep is done.
    rpb_pool branches, records;
} rpb_tree;

rpb_tree rpb_tree_empty(void);

// A number below `sides`, from the tree's own sequence.
static inline uint32_t rpb_tree_roll(rpb_tree *tree, uint32_t sides)
{
    tree->seed = tree->seed * 1664525 + 1013904223;
    return (uint32_t)((uint64_t)tree->seed * sides >> 32);
}

// Copies whatever a snapshot shares of a record or a branch, and of every branch above it; false if
// memory runs out. Removing or updating the item then needs no memory, even after other edits.
bool rpb_tree_make_writable(rpb_store *store, rpb_ref ref);

// Makes sure that one collider can be inserted. This may rebuild the tree.
rpb_status rpb_tree_reserve(rpb_store *store, rpb_tree *tree);
void rpb_tree_insert(rpb_store *store, rpb_tree *tree, rpb_ref record);
void rpb_tree_remove(rpb_store *store, rpb_tree *tree, rpb_ref record);

// Gives a collider other layers, and brings the unions above it up to date.
void rpb_tree_set_layers(rpb_store *store, rpb_ref record, uint32_t layers);

// Marks the way down to a branch that has just become stale.
void rpb_tree_mark_above(rpb_store *store, const rpb_branch *branch);

// Changes a collider's box. Only more updates may come before rpb_tree_refit.
RPB_INLINE void rpb_tree_update(rpb_store *store, uint32_t slot, rpb_box box)
{
    rpb_branch *branch = rpb_store_edit(store, slot);
    rpb_node_set_box(&branch->node, rpb_slot_lane(slot), box);
    if (!branch->stale) rpb_tree_mark_above(store, branch);
    branch->stale |= (uint8_t)(1u << rpb_slot_lane(slot));
}

void rpb_tree_refit(rpb_store *store, rpb_tree *tree);

// Builds the whole tree afresh, with some more colliders that are in no tree yet.
rpb_status rpb_tree_rebuild(rpb_store *store, rpb_tree *tree, const rpb_ref *newcomers,
                            size_t newcomer_count);

// Pays off the wear by rebuilding small patches. It is skipped if memory runs short.
void rpb_tree_upkeep(rpb_store *store, rpb_tree *tree);

// The steps that insertions and rebuilds are made of.

// Takes a reserved branch with no children and no parent.
rpb_ref rpb_branch_create(rpb_store *store, rpb_tree *tree);

// Puts a child in a slot, or at the root for RPB_NO_REF, and links it back.
void rpb_tree_attach(rpb_store *store, rpb_tree *tree, uint32_t slot, rpb_subtree child);

// Ends an edit of a branch: brings its ancestors' boxes, heights and layers, and the tree's entry,
// up to date.
void rpb_tree_settle(rpb_store *store, rpb_tree *tree, rpb_ref branch);
