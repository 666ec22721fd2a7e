// Keeps a pool's list of free items.
#include "core/world/pool.h"

#include <string.h>

static rpb_ref next_free(const rpb_store *store, rpb_ref item)
{
    rpb_ref next;
    memcpy(&next, rpb_store_read(store, item), sizeof next);
    return next;
}

rpb_status rpb_pool_reserve(rpb_store *store, rpb_pool *pool, size_t count)
{
    while (pool->free_count < count) {
        uint64_t start = (uint64_t)store->block_count * RPB_BLOCK_SIZE;
        rpb_status status = rpb_store_grow(store, pool->kind);
        if (status != RPB_OK) return status;

        // A store's first item is never used: RPB_NO_REF and RPB_NO_CHILD fall within it.
        uint32_t first = start == 0 ? 1 : 0;
        for (uint32_t i = RPB_BLOCK_SIZE / pool->item_size; i > first; i--) {
            uint64_t offset = start + (uint64_t)(i - 1) * pool->item_size;
            rpb_pool_give_back(store, pool, rpb_ref_make(offset, RPB_STEP_NONE));
        }
    }
    for (rpb_ref item = pool->first_free; store->is_shared && count > 0; count--) {
        if (!rpb_store_make_writable(store, item)) return RPB_ERROR_OUT_OF_MEMORY;
        item = next_free(store, item);
    }
    return RPB_OK;
}

rpb_ref rpb_pool_take(rpb_store *store, rpb_pool *pool, rpb_step step)
{
    assert(pool->free_count > 0);
    rpb_ref item = pool->first_free;
    pool->first_free = next_free(store, item);
    pool->free_count--;
    return rpb_ref_with(item, step);
}

void rpb_pool_give_back(rpb_store *store, rpb_pool *pool, rpb_ref item)
{
    memcpy(rpb_store_edit(store, item), &pool->first_free, sizeof item);
    pool->first_free = item;
    pool->free_count++;
}
