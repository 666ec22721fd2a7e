// Hands out items of one size from blocks of its own, so that items which change together lie
// together. A store may hold several pools.
#pragma once

#include "core/world/store.h"

typedef struct rpb_pool {
    const rpb_block_class *kind; // May be NULL.
    uint32_t item_size;          // A whole number of cache lines.
    uint32_t free_count;
    rpb_ref first_free; // Each free item opens with the ref of the next.
} rpb_pool;

// Makes sure that `count` items can be taken, and makes them writable.
rpb_status rpb_pool_reserve(rpb_store *store, rpb_pool *pool, size_t count);

// Returns a reserved item, whose contents are arbitrary.
rpb_ref rpb_pool_take(rpb_store *store, rpb_pool *pool, rpb_step step);

// The item must be writable.
void rpb_pool_give_back(rpb_store *store, rpb_pool *pool, rpb_ref item);
