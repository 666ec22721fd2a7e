// Grows and frees a store, and keeps its pools' lists of free items.
#include "world/store.h"

#include "base/memory.h"

#include <assert.h>

static rpb_status add_page(rpb_store *store, size_t index)
{
    rpb_page **pages = rpb_grow(&store->allocator, store->pages, &store->page_capacity, index + 1,
                                sizeof(rpb_page *));
    if (!pages) return RPB_ERROR_OUT_OF_MEMORY;
    store->pages = pages;
    pages[index] = rpb_allocate(&store->allocator, 1, sizeof(rpb_page));
    return pages[index] ? RPB_OK : RPB_ERROR_OUT_OF_MEMORY;
}

rpb_status rpb_store_grow(rpb_store *store)
{
    if (store->block_count == RPB_REF_RANGE / RPB_BLOCK_SIZE) return RPB_ERROR_LIMIT;
    char *block = rpb_allocate(&store->allocator, 1, RPB_BLOCK_SIZE);
    if (!block) return RPB_ERROR_OUT_OF_MEMORY;

    size_t page = store->block_count / RPB_PAGE_BLOCKS;
    size_t place = store->block_count % RPB_PAGE_BLOCKS;
    rpb_status status = place == 0 ? add_page(store, page) : RPB_OK;
    if (status != RPB_OK) {
        rpb_release(&store->allocator, block, 1, RPB_BLOCK_SIZE);
        return status;
    }
    store->pages[page]->blocks[place] = memset(block, 0, RPB_BLOCK_SIZE);
    store->block_count++;
    return RPB_OK;
}

void rpb_store_clear(rpb_store *store)
{
    const rpb_allocator *allocator = &store->allocator;
    for (uint32_t block = 0; block < store->block_count; block++)
        rpb_release(allocator, rpb_store_block(store, block), 1, RPB_BLOCK_SIZE);
    for (uint32_t block = 0; block < store->block_count; block += RPB_PAGE_BLOCKS)
        rpb_release(allocator, store->pages[block / RPB_PAGE_BLOCKS], 1, sizeof(rpb_page));
    rpb_release(allocator, store->pages, store->page_capacity, sizeof(rpb_page *));
    *store = (rpb_store){.allocator = *allocator};
}

rpb_status rpb_pool_reserve(rpb_store *store, rpb_pool *pool, size_t count)
{
    while (pool->free_count < count) {
        uint64_t start = (uint64_t)store->block_count * RPB_BLOCK_SIZE;
        rpb_status status = rpb_store_grow(store);
        if (status != RPB_OK) return status;

        // A store's first item is never used: RPB_NO_REF and RPB_NO_CHILD fall within it.
        uint32_t first = start == 0 ? 1 : 0;
        for (uint32_t i = RPB_BLOCK_SIZE / pool->item_size; i > first; i--) {
            uint64_t offset = start + (uint64_t)(i - 1) * pool->item_size;
            rpb_pool_give_back(store, pool, rpb_ref_make(offset, RPB_STEP_NONE));
        }
    }
    return RPB_OK;
}

rpb_ref rpb_pool_take(rpb_store *store, rpb_pool *pool, rpb_step step)
{
    assert(pool->free_count > 0);
    rpb_ref item = pool->first_free;
    memcpy(&pool->first_free, rpb_store_read(store, item), sizeof item);
    pool->free_count--;
    return rpb_ref_with(item, step);
}

void rpb_pool_give_back(rpb_store *store, rpb_pool *pool, rpb_ref item)
{
    memcpy(rpb_store_edit(store, item), &pool->first_free, sizeof item);
    pool->first_free = item;
    pool->free_count++;
}
