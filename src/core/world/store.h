// Copy-on-write storage in blocks of 4 KB, addressed by index through a two-level table.
//
// Nothing in a store points at anything else in it, so stores can share their table, pages and
// blocks. An edit first makes writable each block that it will write, which copies a shared one and
// so may fail. Only then does it change anything. A copy invalidates pointers into its block.
#pragma once

#include "rayprobe/base.h"

#include "core/base/atomic.h"
#include "core/bvh/ref.h"

#include <assert.h>

enum { RPB_BLOCK_SIZE = 4096, RPB_PAGE_BLOCKS = 128 };

// For blocks that hold references of their own.
typedef struct rpb_block_class {
    void (*copied)(const void *block);
    void (*freed)(const void *block);
} rpb_block_class;

typedef struct rpb_page {
    char *blocks[RPB_PAGE_BLOCKS]; // NULL past the last.
    rpb_references references;
} rpb_page;

typedef struct rpb_table {
    rpb_references references;
    size_t capacity;
    rpb_page *pages[]; // NULL past the last.
} rpb_table;

// What it takes to read a store. It is good until the store grows or a block is copied.
typedef struct rpb_blocks {
    rpb_table *table;
    // Every block, in one look-up rather than two. Sharing that would cost an edit as much as the
    // store is large, so a store that was made by sharing starts with NULL.
    char **directory;
} rpb_blocks;

typedef struct rpb_store {
    rpb_blocks blocks;
    size_t directory_capacity;
    uint32_t block_count;
    bool is_shared;    // If not, every block is known to be writable.
    uint64_t sharings; // How often it has been shared. Blocks stay writable until the next time.
    rpb_allocator allocator;
} rpb_store;

RPB_INLINE const char *rpb_block_at(rpb_blocks blocks, uint32_t block)
{
    if (blocks.directory) return blocks.directory[block];
    return blocks.table->pages[block / RPB_PAGE_BLOCKS]->blocks[block % RPB_PAGE_BLOCKS];
}

static inline uint32_t rpb_ref_block(rpb_ref ref)
{
    return ref / (RPB_BLOCK_SIZE / 4);
}

RPB_INLINE const void *rpb_blocks_read(rpb_blocks blocks, rpb_ref ref)
{
    return rpb_block_at(blocks, rpb_ref_block(ref)) + rpb_ref_offset(ref % (RPB_BLOCK_SIZE / 4));
}

static inline const char *rpb_store_block(const rpb_store *store, uint32_t block)
{
    return rpb_block_at(store->blocks, block);
}

static inline const void *rpb_store_read(const rpb_store *store, rpb_ref ref)
{
    return rpb_blocks_read(store->blocks, ref);
}

bool rpb_store_is_writable(const rpb_store *store, uint32_t block);
bool rpb_store_copy_block(rpb_store *store, uint32_t block);

// Makes a block writable until the store is next shared; false if memory runs out.
static inline bool rpb_store_make_block_writable(rpb_store *store, uint32_t block)
{
    return !store->is_shared || rpb_store_is_writable(store, block) ||
           rpb_store_copy_block(store, block);
}

static inline bool rpb_store_make_writable(rpb_store *store, rpb_ref ref)
{
    return rpb_store_make_block_writable(store, rpb_ref_block(ref));
}

static inline char *rpb_store_edit_block(rpb_store *store, uint32_t block)
{
    assert(rpb_store_is_writable(store, block));
    return (char *)rpb_store_block(store, block);
}

static inline void *rpb_store_edit(rpb_store *store, rpb_ref ref)
{
    assert(rpb_store_is_writable(store, rpb_ref_block(ref)));
    return (void *)rpb_store_read(store, ref);
}

// Appends a zeroed block, which is writable. `kind` may be NULL.
rpb_status rpb_store_grow(rpb_store *store, const rpb_block_class *kind);

// Call before sharing a store that will be edited again: its blocks are then no longer writable.
static inline void rpb_store_mark_shared(rpb_store *store)
{
    store->is_shared = true;
    store->sharings++;
}

// Returns another store with the same contents, which is not to be edited. It only reads this one.
rpb_store rpb_store_share(const rpb_store *store);

// Gives a directory to a store that was made by sharing, unless memory runs out. It takes over an
// earlier one's if it can, and then its time follows the blocks that the two do not share.
void rpb_store_inherit_directory(rpb_store *store, rpb_store *earlier);

// Lets go of every block, which leaves the store empty.
void rpb_store_clear(rpb_store *store);

// A block if the store has it and it is of this class, or else NULL.
const void *rpb_store_block_of(const rpb_store *store, uint32_t block, const rpb_block_class *kind);

// The first of a store's blocks, from `block` on, that `other` does not share; or `block_count`.
uint32_t rpb_store_next_apart(const rpb_store *store, const rpb_store *other, uint32_t block);

// The bytes that a store holds.
size_t rpb_store_bytes(const rpb_store *store);
