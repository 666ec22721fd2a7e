// Copies a tree, as it is arranged, into another store.
#pragma once

#include "core/world/tree.h"

// Fills in the copy of one collider, which it must give a reference to its shape. Returns false
// if memory runs out.
typedef bool rpb_record_copier(void *context, rpb_ref original, rpb_ref copy);

// `to` must be an empty tree of a store that is not shared. On failure, that is fit only to be
// cleared.
bool rpb_tree_copy(const rpb_store *source, const rpb_tree *from, rpb_store *store, rpb_tree *to,
                   rpb_record_copier *copy_record, void *context);
