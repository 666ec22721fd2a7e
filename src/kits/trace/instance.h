// One occluder as a record of the top tree.
#pragma once

#include "kits/trace/subtree.h"

typedef enum rpb_record_kind {
    RPB_RECORD_PLAIN = 0, // A sphere, box or triangle occluder, or one that cannot be hit.
    RPB_RECORD_SUBTREE = 3,
    RPB_RECORD_BOX = 4,
    RPB_RECORD_CAPSULE = 5,
    RPB_RECORD_CYLINDER = 6,
} rpb_record_kind;

typedef struct rpb_instance {
    rpb_occluder occluder;
    uint32_t owner;       // The lowest index of a collider with the same id.
    rpb_subtree *subtree; // NULL if it needs none.
    rpb_record_kind kind;
    rpb_vec3 sizes;   // The record's first slot, but for a subtree's root.
    rpb_vec3 rows[3]; // Of the inverse of the linear part.
    rpb_bounds bounds;
} rpb_instance;

// Works out the kind, sizes and rows from the occluder. Returns whether it needs a subtree, and if
// so writes that one's key.
bool rpb_instance_classify(rpb_instance *instance, float tolerance, rpb_subtree_key *key);

// Works out the bounds, once it has its subtree; false if they are beyond the range of floats.
bool rpb_instance_bound(rpb_instance *instance);

// `root` is that of its subtree, if it has one.
void rpb_put_instance(float *to, const rpb_instance *instance, uint32_t index, uint32_t root);
