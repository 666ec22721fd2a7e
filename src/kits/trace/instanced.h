// What an instanced packing keeps, so that it can be brought up to date.
#pragma once

#include "kits/trace/top_tree.h"

struct rpb_instanced {
    rpb_allocator allocator;
    bool is_of_world;
    float tolerance;
    rpb_instance *instances; // With references to their shapes. Surfaces are their subtrees'.
    size_t count, capacity;
    rpb_subtree *subtrees; // A list of those that instances use.
    rpb_canvas canvas;
    rpb_tree_cost built;
    rpb_packed_range changes[RPB_MOST_CHANGES];
};

// A new occluder and owner for one index. It starts as a copy of the instance that is there, or of
// zeros.
typedef struct rpb_instance_edit {
    size_t index;
    rpb_instance instance;
} rpb_instance_edit;

typedef struct rpb_revision {
    rpb_instance_edit *edits; // The last for an index wins. Revising spoils them.
    size_t edit_count;
    size_t count; // Of instances afterwards.
    bool is_anew; // Whether the keys change. There is then an edit for each index, in order.
    float tolerance;
} rpb_revision;

// Applies a revision to `packed->instanced` and brings `packed` up to date, or changes neither.
// May set `*reason`.
rpb_status rpb_instanced_revise(rpb_packed *packed, const rpb_revision *revision,
                                const char **reason);

void rpb_instanced_destroy(rpb_instanced *scene);
