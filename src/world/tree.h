// A tree of colliders that stays valid through every edit, and good through a little upkeep.
#ifndef RPB_WORLD_TREE_H
#define RPB_WORLD_TREE_H

#include "world/record.h"
#include "world/store.h"

// The most branches on a path from the root to a collider, whatever the edits.
enum { RPB_TREE_MAX_HEIGHT = 14 };

// A node, with what only edits read: five cache lines.
typedef struct rpb_branch {
    _Alignas(64) rpb_node node;
    uint32_t slot;                   // As a record's; RPB_NO_REF for the root.
    uint8_t stale;                   // A bit for each lane whose branch awaits rpb_tree_refit.
    uint8_t heights[RPB_NODE_WIDTH]; // Of the children; a collider's is 0.
} rpb_branch;

typedef struct rpb_tree {
    rpb_ref root;  // A branch, or RPB_NO_REF if the tree is empty.
    rpb_ref entry; // Where queries start: the root, or its child if that is the only collider.
    uint32_t count;
    uint32_t wear; // Grows with edits, and is paid off by upkeep.
    uint32_t seed; // Picks where upkeep is done.
    rpb_pool branches, records;
} rpb_tree;

// A child, apart from any branch.
typedef struct rpb_twig {
    rpb_box box;
    rpb_ref ref;
    uint32_t height;
} rpb_twig;

rpb_tree rpb_tree_empty(void);

// Makes sure that one collider can be inserted. This may rebuild the tree.
rpb_status rpb_tree_reserve(rpb_store *store, rpb_tree *tree);
void rpb_tree_insert(rpb_store *store, rpb_tree *tree, rpb_ref record);
void rpb_tree_remove(rpb_store *store, rpb_tree *tree, rpb_ref record);

// Changes a collider's box. Only more updates may come before rpb_tree_refit.
void rpb_tree_update(rpb_store *store, uint32_t slot, rpb_box box);
void rpb_tree_refit(rpb_store *store, rpb_tree *tree);

// Builds the whole tree afresh, with some more colliders that are in no tree yet.
rpb_status rpb_tree_rebuild(rpb_store *store, rpb_tree *tree, const rpb_ref *newcomers,
                            size_t newcomer_count);

// Pays off the wear by rebuilding small patches. It is skipped if memory runs short.
void rpb_tree_upkeep(rpb_store *store, rpb_tree *tree);

#endif
