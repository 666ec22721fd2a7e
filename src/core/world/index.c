// A hash table of refs alone, with linear probing. The keys are in the records.
#include "core/world/index.h"

enum { BLOCK_REFS = RPB_BLOCK_SIZE / sizeof(rpb_ref) };

static rpb_ref *place_at(const rpb_id_map *index, uint32_t place)
{
    place &= index->capacity - 1;
    return (rpb_ref *)rpb_store_block(&index->store, place / BLOCK_REFS) + place % BLOCK_REFS;
}

static void insert(rpb_id_map *index, rpb_key key, rpb_ref ref)
{
    uint32_t place = rpb_key_hash(key);
    while (*place_at(index, place) != RPB_NO_REF)
        place++;
    *place_at(index, place) = ref;
}

rpb_status rpb_index_build(const rpb_store *records, size_t count, rpb_id_map *index)
{
    index->is_index = true;
    while (index->capacity < 3 * count || (index->capacity & (index->capacity - 1)) != 0) {
        rpb_status status = rpb_store_grow(&index->store, NULL);
        if (status != RPB_OK) return status;
        index->capacity += BLOCK_REFS;
    }
    for (uint32_t block = 0; block < records->block_count; block++) {
        const rpb_record *each = rpb_store_block_of(records, block, &rpb_record_blocks);
        for (size_t i = 0; each && i < RPB_BLOCK_RECORDS; i++)
            if (each[i].shape) insert(index, rpb_record_key(&each[i]), rpb_record_ref(block, i));
    }
    return RPB_OK;
}

bool rpb_index_visit(const rpb_store *records, const rpb_id_map *index, rpb_key key,
                     rpb_record_visitor *visit, void *context)
{
    if (index->capacity == 0) return true;
    rpb_ref ref;
    for (uint32_t place = rpb_key_hash(key); (ref = *place_at(index, place)) != RPB_NO_REF;
         place++) {
        const rpb_record *record = rpb_store_read(records, ref);
        if (rpb_record_has_key(record, key) && !visit(context, ref, record)) return false;
    }
    return true;
}
