// Follows the records' guesses, and mends those that are wrong.
#include "core/world/finder.h"

RPB_INLINE rpb_record *record_at(rpb_blocks blocks, rpb_ref ref)
{
    return (rpb_record *)rpb_blocks_read(blocks, ref);
}

RPB_INLINE rpb_key key_at(rpb_array ids, rpb_array parts, size_t index)
{
    rpb_key key = {.part = rpb_word_of(parts, index)};
    memcpy(&key.id, rpb_item_of(ids, index), sizeof key.id);
    return key;
}

// Looks up the rest of a run, from `start` on, once a guess has failed. The others then seldom
// hold, and the memory for all can be fetched together.
RPB_NOINLINE bool look_up(const rpb_world *world, const rpb_move_arrays *moves, size_t first,
                          size_t start, size_t count, rpb_finder *finder)
{
    const rpb_blocks blocks = world->store.blocks;
    for (size_t i = start + 1; i < count; i++)
        rpb_id_map_fetch(&world->ids, key_at(moves->ids, moves->parts, first + i));
    for (size_t i = start; i < count; i++) {
        finder->refs[i] = rpb_id_map_find(&world->ids, key_at(moves->ids, moves->parts, first + i));
        if (finder->refs[i] == RPB_NO_REF) return false;
        rpb_fetch_lines(finder->records[i] = record_at(blocks, finder->refs[i]), 0, 2);
    }
    for (size_t i = start; i < count; i++) {
        rpb_ref leader = i < RPB_CHAINS ? finder->before[i] : finder->refs[i - RPB_CHAINS];
        if (leader != RPB_NO_REF) record_at(blocks, leader)->follower = finder->refs[i];
        if (i + RPB_CHAINS >= count) finder->refs[i + RPB_CHAINS] = finder->records[i]->follower;
    }
    return true;
}

bool rpb_find_run(const rpb_world *world, const rpb_move_arrays *moves, size_t first, size_t count,
                  rpb_finder *finder)
{
    if (world->store.block_count == 0) return false;
    const rpb_blocks blocks = world->store.blocks;
    if (first > 0) {
        memcpy(finder->before, finder->refs + RPB_RUN - RPB_CHAINS, sizeof finder->before);
        memcpy(finder->refs, finder->refs + RPB_RUN, sizeof finder->before);
    }
    for (size_t i = 0; i < RPB_CHAINS && i < count; i++)
        finder->records[i] = record_at(blocks, finder->refs[i]);

    const rpb_array ids = moves->ids, parts = moves->parts;
    for (size_t i = 0; i < count; i++) {
        const rpb_record *record = finder->records[i];
        if (RPB_RARELY(!rpb_record_has_key(record, key_at(ids, parts, first + i))))
            return look_up(world, moves, first, i, count, finder);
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
