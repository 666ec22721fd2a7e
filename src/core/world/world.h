// What a world is made of. A snapshot is one too, and shares its storage.
#pragma once

#include "rayprobe/world.h"

#include "core/world/id_map.h"
#include "core/world/merge_weights.h"
#include "core/world/tree.h"

// Counts a world and its snapshots, and by its address tells them from those of other worlds.
typedef struct rpb_lineage {
    rpb_references references;
} rpb_lineage;

struct rpb_world {
    rpb_store store; // The branches and records of every tree.
    rpb_isa isa;
    rpb_ref entries[RPB_TREE_COUNT + 1];  // Of the trees that have colliders, then RPB_NO_REF.
    rpb_ref roots_beside[RPB_TREE_COUNT]; // Likewise the roots of those other than RPB_MERGED.
    bool has_branches;
    bool has_passages, is_snapshot;
    uint64_t layers_used; // Every layer that a collider has had, and bit 32 if one has had none.
    double share;         // The time that passages are seen at, from 0 to 1.
    rpb_merge merge;
    rpb_tree trees[RPB_TREE_COUNT];
    rpb_id_map ids;
    uint32_t jump_count;
    uint32_t peak_count;  // The most that insertions have brought the still tree to.
    rpb_lineage *lineage; // NULL until the first snapshot.
};

static inline uint32_t rpb_world_count(const rpb_world *world)
{
    return world->trees[RPB_MERGED].count + world->trees[RPB_STILL].count +
           world->trees[RPB_MOVING].count;
}

static inline void rpb_world_note_layers(rpb_world *world, uint32_t layers)
{
    world->layers_used |= layers ? layers : (uint64_t)1 << 32;
}

// Whether a collider's triangles are in the world's merged tree.
static inline bool rpb_world_has_member(const rpb_world *world, const rpb_record *record)
{
    return record->tree == RPB_MERGED && world->merge.tree;
}

// Frees a record that is in no tree, and whose reference to its shape has been dealt with.
void rpb_world_free_record(rpb_world *world, rpb_ref ref);

// Whether a world may be edited or recorded: a snapshot whose const was cast away may not.
static inline rpb_status rpb_world_check_live(const rpb_world *world)
{
    return !world ? RPB_ERROR_NULL : world->is_snapshot ? RPB_ERROR_ARGUMENT : RPB_OK;
}

// Marks a collider as not having come smoothly to where it is.
static inline void rpb_world_mark_jump(rpb_world *world, rpb_record *record)
{
    world->jump_count += record->jump == ((world->jump_count + 1) & RPB_JUMP_MASK) ? 2 : 1;
    record->jump = world->jump_count & RPB_JUMP_MASK;
}

// Brings `entries` and `roots_beside` up to date.
void rpb_world_find_entries(rpb_world *world);

// Drops a world's or a snapshot's hold on all that it shares.
void rpb_world_let_go(rpb_world *world);
