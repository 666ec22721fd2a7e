// Moves a world into a new store and id map, and lets go of the old ones.
#include "core/world/shrink.h"

#include "core/world/copy.h"

// A world of fewer blocks keeps them.
enum { LEAST_BLOCKS = 32 };

typedef struct relocation {
    const rpb_world *from;
    rpb_world to;
} relocation;

static bool copy_record(void *context, rpb_ref original, rpb_ref copy)
{
    relocation *r = context;
    rpb_record *record = rpb_store_edit(&r->to.store, copy);
    *record = *(const rpb_record *)rpb_store_read(&r->from->store, original);
    if (record->course == RPB_COURSE_FIXED) record->follower = RPB_NO_REF;
    rpb_shape_retain(record->shape);
    rpb_id_map_set(&r->to.ids, rpb_record_key(record), rpb_ref_with(copy, rpb_ref_step(original)));
    return true;
}

// A merged tree is shared and names records, so the world needs one with other names.
static bool relocate_merged_tree(relocation *r)
{
    if (!r->from->merge.tree) return true;
    rpb_merged_tree *tree = r->to.merge.tree = rpb_merged_tree_copy(r->from->merge.tree);
    for (size_t i = 0; tree && i < tree->run_count; i++) {
        const rpb_record *named = rpb_store_read(&r->from->store, tree->runs[i].record);
        tree->runs[i].record = named->tree == RPB_MERGED
                                   ? rpb_id_map_find(&r->to.ids, rpb_record_key(named))
                                   : RPB_NO_REF;
    }
    return tree != NULL;
}

static bool relocate(relocation *r)
{
    bool is_done = rpb_id_map_copy(&r->from->ids, 0, &r->to.ids) == RPB_OK;
    for (int i = 0; i < RPB_TREE_COUNT && is_done; i++)
        is_done = rpb_tree_copy(&r->from->store, &r->from->trees[i], &r->to.store, &r->to.trees[i],
                                copy_record, r);
    return is_done && relocate_merged_tree(r);
}

static uint64_t spare_bytes(const rpb_pool *pool)
{
    return (uint64_t)pool->free_count * pool->item_size;
}

void rpb_world_shrink(rpb_world *world, uint32_t ratio)
{
    uint64_t held = (uint64_t)world->store.block_count * RPB_BLOCK_SIZE, used = held;
    for (int i = 0; i < RPB_TREE_COUNT; i++)
        used -= spare_bytes(&world->trees[i].branches) + spare_bytes(&world->trees[i].records);
    if (world->store.block_count < LEAST_BLOCKS || used * ratio >= held) return;
    if (world->shrink_patience > 0) {
        world->shrink_patience--;
        return;
    }

    relocation r = {.from = world};
    rpb_world_init(&r.to, &world->store.allocator, world->isa);
    if (relocate(&r)) {
        rpb_world old = r.to;
        r.to.store = world->store;
        r.to.ids = world->ids;
        r.to.merge.tree = world->merge.tree;
        world->store = old.store;
        world->ids = old.ids;
        world->merge.tree = old.merge.tree;
        memcpy(world->trees, old.trees, sizeof world->trees);
        if (r.to.store.is_shared) rpb_store_mark_shared(&world->store);
        world->shrink_count++;
        world->peak_count = world->trees[RPB_MAIN].count;
    } else {
        world->shrink_patience = rpb_world_count(world) / 16;
    }
    rpb_world_let_go(&r.to);
}
