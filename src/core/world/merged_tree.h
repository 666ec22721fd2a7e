// One tree over the triangles of many mesh colliders, its members. A level's parts overlap, so a
// ray would otherwise enter dozens of their trees.
//
// It is a mesh like any other, except that each lane's number names a member's triangle. Its
// corners may be rounded, and only pick candidates: answers come from the member's vertices and
// transform. It never changes, so snapshots share it, and a member that has left is passed over.
#pragma once

#include "core/world/inverse.h"

// The numbers that the tree's lanes hold are dealt to members in runs of this many.
enum { RPB_RUN_LENGTH = 256 };

// A member whose space is the tree's has its corners copied as they are, and a run of its numbers
// counts triangles. For any other it counts the lanes of the member's own mesh.
typedef struct rpb_number_run {
    const rpb_leaf *leaves; // That mesh's, which may be gone once the member has left; or NULL.
    uint32_t first;         // The member's first number.
    rpb_ref record;         // Or RPB_NO_REF, which reads as a free one.
} rpb_number_run;

typedef struct rpb_merged_tree {
    rpb_record placed;   // The mesh and its space.
    rpb_inverse inverse; // Its margin takes in the corners' rounding.
    rpb_references references;
    bool is_only_moved; // Whether that space has the world's axes.
    bool is_rounded;    // Whether any member has another space than the tree.
    size_t run_count;
    rpb_number_run runs[];
} rpb_merged_tree;

// Finds the triangle that a lane of the tree stands for. Returns false if its collider has left.
RPB_INLINE bool rpb_merged_facet(const rpb_merged_tree *tree, rpb_blocks blocks,
                                 const rpb_leaf *leaf, uint32_t lane, rpb_facet *facet)
{
    const rpb_number_run *run = &tree->runs[leaf->triangles[lane] / RPB_RUN_LENGTH];
    const rpb_record *record = rpb_blocks_read(blocks, run->record);
    if (record->tree != RPB_MERGED) return false;
    uint32_t count = leaf->triangles[lane] - run->first;
    *facet = run->leaves
                 ? rpb_facet_at(record, &run->leaves[count / RPB_LEAF_SIZE], count % RPB_LEAF_SIZE)
                 : (rpb_facet){record, leaf, lane, count};
    return true;
}

// Starts fetching the corners that rpb_merged_facet would give for a lane.
RPB_INLINE void rpb_fetch_merged_facet(const rpb_merged_tree *tree, const rpb_leaf *leaf,
                                       uint32_t lane)
{
    const rpb_number_run *run = &tree->runs[leaf->triangles[lane] / RPB_RUN_LENGTH];
    size_t index = (leaf->triangles[lane] - run->first) / RPB_LEAF_SIZE;
    if (run->leaves) rpb_fetch_lines(run->leaves, index * sizeof *leaf, sizeof *leaf / 64);
}

// Builds a tree in `space`, which must be far from singular. It has one reference, the caller's.
// Returns NULL if memory runs out, or the triangles with any area are none or too many.
rpb_merged_tree *rpb_merged_tree_build(const rpb_store *store, const rpb_ref *members, size_t count,
                                       const rpb_transform *space);

// Another tree over the same mesh, whose runs the caller may change; or NULL.
rpb_merged_tree *rpb_merged_tree_copy(const rpb_merged_tree *tree);

// These two allow NULL.
void rpb_merged_tree_retain(rpb_merged_tree *tree);
void rpb_merged_tree_release(rpb_merged_tree *tree);
