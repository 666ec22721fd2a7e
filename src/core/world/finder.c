// Follows the records' guesses, and mends those that are wrong.
#include "core/world/finder.h"

RPB_INLINE rpb_record *record_at(rpb_blocks blocks, rpb_ref ref)
{
    return (rpb_record *)rpb_blocks_read(blocks, ref);
}

RPB_NOINLINE rpb_record *look_up(const rpb_world *world, rpb_key key, size_t i, rpb_finder *finder)
{
    rpb_ref ref = rpb_id_map_find(&world->ids, key);
    if (ref == RPB_NO_REF) return NULL;
    rpb_ref leader = i < RPB_CHAINS ? finder->before[i] : finder->refs[i - RPB_CHAINS];
    if (leader != RPB_NO_REF) record_at(world->store.blocks, leader)->follower = ref;
    finder->refs[i] = ref;
    return finder->records[i] = record_at(world->store.blocks, ref);
}

bool rpb_find_run(const rpb_world *world, const rpb_move_arrays *moves, size_t first, size_t count,
                  rpb_finder *finder)
{
    rpb_blocks blocks = world->store.blocks;
    if (world->store.block_count == 0) return false;
    if (first > 0) {
        memcpy(finder->before, finder->refs + RPB_RUN - RPB_CHAINS, sizeof finder->before);
        memcpy(finder->refs, finder->refs + RPB_RUN, sizeof finder->before);
    }
    for (size_t i = 0; i < RPB_CHAINS && i < count; i++)
        finder->records[i] = record_at(blocks, finder->refs[i]);

    const rpb_array ids = moves->ids, parts = moves->parts;
    for (size_t i = 0; i < count; i++) {
        rpb_key key = {.part = rpb_word_of(parts, first + i)};
        memcpy(&key.id, rpb_item_of(ids, first + i), sizeof key.id);
        const rpb_record *record = finder->records[i];
        if (RPB_RARELY(!rpb_record_has_key(record, key)) &&
            !(record = look_up(world, key, i, finder)))
            return false;
        rpb_ref guess = finder->refs[i + RPB_CHAINS] = record->follower;
        rpb_fetch_lines(finder->records[i + RPB_CHAINS] = record_at(blocks, guess), 0, 1);
    }
    return true;
}

void rpb_expect_order(rpb_world *world, const rpb_ref *refs, size_t count)
{
    for (size_t i = RPB_CHAINS; i < count && rpb_ref_step(refs[i]) != RPB_STEP_PASSAGE; i++)
        record_at(world->store.blocks, refs[i - RPB_CHAINS])->follower = refs[i];
}
