// Index-addressed storage in blocks of 4 KB, found through a two-level table.
//
// Nothing in a store points at anything else in it, and every write goes through rpb_store_edit.
// So two stores could share their pages and blocks, and copy one only when it is first written.
#ifndef RPB_WORLD_STORE_H
#define RPB_WORLD_STORE_H

#include "rayprobe/base.h"

#include "world/ref.h"

enum { RPB_BLOCK_SIZE = 4096, RPB_PAGE_BLOCKS = 128 };

typedef struct rpb_page {
    char *blocks[RPB_PAGE_BLOCKS];
} rpb_page;

typedef struct rpb_store {
    rpb_page **pages;
    size_t page_capacity;
    uint32_t block_count;
    rpb_allocator allocator;
} rpb_store;

static inline const char *rpb_store_block(const rpb_store *store, uint32_t block)
{
    return store->pages[block / RPB_PAGE_BLOCKS]->blocks[block % RPB_PAGE_BLOCKS];
}

static inline char *rpb_store_edit_block(rpb_store *store, uint32_t block)
{
    return (char *)rpb_store_block(store, block);
}

static inline const void *rpb_store_read(const rpb_store *store, rpb_ref ref)
{
    size_t offset = rpb_ref_offset(ref);
    return rpb_store_block(store, (uint32_t)(offset / RPB_BLOCK_SIZE)) + offset % RPB_BLOCK_SIZE;
}

static inline void *rpb_store_edit(rpb_store *store, rpb_ref ref)
{
    size_t offset = rpb_ref_offset(ref);
    return rpb_store_edit_block(store, (uint32_t)(offset / RPB_BLOCK_SIZE)) +
           offset % RPB_BLOCK_SIZE;
}

// Appends a zeroed block.
rpb_status rpb_store_grow(rpb_store *store);

// Frees every block, which leaves the store empty.
void rpb_store_clear(rpb_store *store);

// Hands out items of one size from blocks of its own, so that items which change together lie
// together. A store may hold several pools.
typedef struct rpb_pool {
    uint32_t item_size; // A whole number of cache lines.
    uint32_t free_count;
    rpb_ref first_free;
} rpb_pool;

// Makes sure that `count` items can be taken.
rpb_status rpb_pool_reserve(rpb_store *store, rpb_pool *pool, size_t count);

// Returns a reserved item, whose contents are arbitrary.
rpb_ref rpb_pool_take(rpb_store *store, rpb_pool *pool, rpb_step step);
void rpb_pool_give_back(rpb_store *store, rpb_pool *pool, rpb_ref item);

#endif
