// The tree over one shape's triangles, which its instances share.
#pragma once

#include "rayprobe/trace.h"

#include "kits/trace/packed_tree.h"

// Room for subtrees is counted in blocks, each of this many nodes and records.
enum { RPB_NODES_A_BLOCK = 3, RPB_RECORDS_A_BLOCK = 4 };

// All that decides a subtree's floats.
typedef struct rpb_subtree_key {
    rpb_shape *shape;
    const rpb_model_surface *surfaces;
    size_t surface_count;
    rpb_transform applied; // To its corners: the identity, or a linear part that has no inverse.
    float tolerance;       // 0 unless it is tessellated.
} rpb_subtree_key;

typedef struct rpb_subtree {
    rpb_subtree_key key; // With a reference to the shape, and its own copy of the surfaces.
    struct rpb_subtree *next, *next_in_bucket;
    rpb_bounds bounds;
    uint32_t node_count, record_count; // Both 0 if nothing of it can be hit.
    uint32_t first_block, block_count;
    // Its nodes, numbered from 0, and then its records; NULL once a packed scene holds them.
    float *draft;
    bool is_used;
} rpb_subtree;

uint32_t rpb_subtree_key_hash(const rpb_subtree_key *key);
bool rpb_subtree_keys_equal(const rpb_subtree_key *a, const rpb_subtree_key *b);

// Sets `*subtree` to one with a draft, or to NULL. Gives RPB_ERROR_LIMIT for more triangles than
// `most_records`.
rpb_status rpb_subtree_create(const rpb_subtree_key *key, size_t most_records,
                              const rpb_allocator *allocator, rpb_subtree **subtree);

void rpb_subtree_drop_draft(rpb_subtree *subtree, const rpb_allocator *allocator);
void rpb_subtree_destroy(rpb_subtree *subtree, const rpb_allocator *allocator);
