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
    bool has_branches, is_snapshot;
    uint64_t layers_used; // Every layer that a collider has had, and bit 32 if one has had none.

    // A time in a history is a chain of worlds, which a query walks in turn at the first's moment.
    rpb_moment moment;
    const rpb_world *next;

    rpb_merge merge;
    rpb_tree trees[RPB_TREE_COUNT];
    rpb_id_map ids;
    uint64_t generation;
    uint64_t swept_in;        // The last in which movers that have stopped were looked for.
    bool has_changed;         // In this generation.
    bool has_posed_skins;     // In an interval: whether any of its movers may give up a shape.
    uint32_t peak_count;      // The most that insertions have brought the main tree to.
    uint64_t shrink_count;    // How often it has moved to a smaller store, which changes every ref.
    uint32_t shrink_patience; // The edits to wait, once shrinking has run out of memory.
    rpb_lineage *lineage;     // NULL until the first snapshot.
};

// Makes an empty world in place.
void rpb_world_init(rpb_world *world, const rpb_allocator *allocator, rpb_isa isa);

static inline uint32_t rpb_world_count(const rpb_world *world)
{
    return world->trees[RPB_MERGED].count + world->trees[RPB_MAIN].count +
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

// Marks a collider as not what any snapshot has.
static inline void rpb_world_stamp(rpb_world *world, rpb_record *record)
{
    record->changed_in = world->generation;
    world->has_changed = true;
}

// Brings `entries` and `roots_beside` up to date.
void rpb_world_find_entries(rpb_world *world);

// Drops a world's or a snapshot's hold on all that it shares.
void rpb_world_let_go(rpb_world *world);
