// A tree of colliders that stays valid through every edit, and good through a little upkeep.
#pragma once

#include "core/world/branch.h"
#include "core/world/pool.h"

// The most branches on a path from the root to a collider, whatever the edits.
enum { RPB_TREE_MAX_HEIGHT = 14 };

// The most children that upkeep rebuilds at once. Larger patches make better trees for the same
// work, but longer pauses.
enum { RPB_PATCH_SUBTREES = 1536 };

typedef struct rpb_tree {
    rpb_ref root;  // A branch, or RPB_NO_REF if the tree is empty.
    rpb_ref entry; // Where queries start: the root, or its child if that is the only collider.
    uint32_t count;
    uint32_t wear; // An estimate of how much edits have spoiled it. Upkeep rebuilds in proportion.
    uint8_t round; // Upkeep goes over the whole tree once in each.
    rpb_pool branches, records;
} rpb_tree;

rpb_tree rpb_tree_empty(void);

// Copies whatever a snapshot shares of a record or a branch, and of every branch above it; false if
// memory runs out. Removing or updating the item then needs no memory, even after other edits.
bool rpb_tree_make_writable(rpb_store *store, rpb_ref ref);

// Makes sure that one collider can be inserted. This may rebuild the tree.
rpb_status rpb_tree_reserve(rpb_store *store, rpb_tree *tree);
void rpb_tree_insert(rpb_store *store, rpb_tree *tree, rpb_ref record);
void rpb_tree_remove(rpb_store *store, rpb_tree *tree, rpb_ref record);

// Gives a collider other layers, and brings the unions above it up to date.
void rpb_tree_set_layers(rpb_store *store, rpb_ref record, uint32_t layers);

// Builds the whole tree afresh, with some more colliders that are in no tree yet.
rpb_status rpb_tree_rebuild(rpb_store *store, rpb_tree *tree, const rpb_ref *newcomers,
                            size_t newcomer_count);

// Pays off the wear by rebuilding small patches. It is skipped if memory runs short.
void rpb_tree_upkeep(rpb_store *store, rpb_tree *tree);

// Calls `visit` for each collider under a ref, until it returns false; returns whether none did.
typedef bool rpb_record_visitor(void *context, rpb_ref ref, const rpb_record *record);
bool rpb_tree_visit(const rpb_store *store, rpb_ref top, rpb_record_visitor *visit, void *context);

// The steps that insertions and rebuilds are made of.

// Takes a reserved branch with no children and no parent.
rpb_ref rpb_branch_create(rpb_store *store, rpb_tree *tree);

// Puts a child in a slot, or at the root for RPB_NO_REF, and links it back.
void rpb_tree_attach(rpb_store *store, rpb_tree *tree, uint32_t slot, rpb_subtree child);

// Ends an edit of a branch: brings its ancestors' boxes, heights and layers, and the tree's entry,
// up to date.
void rpb_tree_settle(rpb_store *store, rpb_tree *tree, rpb_ref branch);
