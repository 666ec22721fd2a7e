// A hash table with linear probing. The parts of an id form a ring through part 0, which is
// present as a placeholder if the id has only other parts.
#include "core/world/id_map.h"

#define PLACEHOLDER RPB_NO_CHILD

typedef struct entry {
    uint64_t id;
    uint32_t part;
    rpb_ref record; // RPB_NO_REF if the entry is free.
    uint32_t next_part, previous_part;
} entry;

enum { BLOCK_ENTRIES = RPB_BLOCK_SIZE / sizeof(entry), FIRST_CAPACITY = 128 };

static const entry *read_entry(const rpb_id_map *map, uint32_t index)
{
    return (const entry *)rpb_store_block(&map->store, index / BLOCK_ENTRIES) +
           index % BLOCK_ENTRIES;
}

static entry *edit_entry(rpb_id_map *map, uint32_t index)
{
    return (entry *)rpb_store_edit_block(&map->store, index / BLOCK_ENTRIES) +
           index % BLOCK_ENTRIES;
}

static uint32_t home_of(const rpb_id_map *map, uint64_t id, uint32_t part)
{
    return rpb_key_hash((rpb_key){id, part}) & (map->capacity - 1);
}

// Where a key is, or else the free entry where it belongs.
static uint32_t locate(const rpb_id_map *map, uint64_t id, uint32_t part)
{
    for (uint32_t index = home_of(map, id, part);; index = (index + 1) & (map->capacity - 1)) {
        const entry *at = read_entry(map, index);
        if ((at->id == id && at->part == part) || at->record == RPB_NO_REF) return index;
    }
}

static entry *edit_key(rpb_id_map *map, uint64_t id, uint32_t part)
{
    return edit_entry(map, locate(map, id, part));
}

rpb_ref rpb_id_map_find(const rpb_id_map *map, rpb_key key)
{
    if (map->used == 0) return RPB_NO_REF;
    rpb_ref record = read_entry(map, locate(map, key.id, key.part))->record;
    return record == PLACEHOLDER ? RPB_NO_REF : record;
}

void rpb_id_map_fetch(const rpb_id_map *map, rpb_key key)
{
    if (map->used > 0) rpb_fetch_lines(read_entry(map, home_of(map, key.id, key.part)), 0, 1);
}

rpb_ref rpb_id_map_find_any(const rpb_id_map *map, uint64_t id)
{
    if (map->used == 0) return RPB_NO_REF;
    const entry *head = read_entry(map, locate(map, id, 0));
    if (head->record != PLACEHOLDER) return head->record;
    return rpb_id_map_find(map, (rpb_key){id, head->next_part});
}

uint32_t rpb_id_map_next_part(const rpb_id_map *map, rpb_key key)
{
    return read_entry(map, locate(map, key.id, key.part))->next_part;
}

// A key may bring a placeholder with it. The table is kept at most half full.
static size_t capacity_needed(const rpb_id_map *map, size_t count)
{
    return 2 * (map->used + 2 * count);
}

rpb_status rpb_id_map_copy(const rpb_id_map *map, size_t count, rpb_id_map *copy)
{
    *copy = (rpb_id_map){
        .store.allocator = map->store.allocator, .capacity = FIRST_CAPACITY, .used = map->used};
    while (copy->capacity < capacity_needed(map, count))
        copy->capacity *= 2;
    rpb_status status;
    do
        status = rpb_store_grow(&copy->store, NULL);
    while (status == RPB_OK && copy->store.block_count * BLOCK_ENTRIES < copy->capacity);
    if (status != RPB_OK) {
        rpb_store_clear(&copy->store);
        return status;
    }
    for (uint32_t index = 0; index < map->capacity; index++) {
        const entry *old = read_entry(map, index);
        if (old->record != RPB_NO_REF) *edit_key(copy, old->id, old->part) = *old;
    }
    return RPB_OK;
}

rpb_status rpb_id_map_reserve(rpb_id_map *map, size_t count)
{
    if (capacity_needed(map, count) <= map->capacity) return RPB_OK;
    rpb_id_map larger;
    rpb_status status = rpb_id_map_copy(map, count, &larger);
    if (status != RPB_OK) return status;
    rpb_store_clear(&map->store);
    *map = larger;
    return RPB_OK;
}

// Makes the entries writable from where a key is, or would go, through the next two that are free.
// That is room for the key and a placeholder, and all that erasing the key could move.
static bool make_run_writable(rpb_id_map *map, uint64_t id, uint32_t part)
{
    uint32_t index = locate(map, id, part);
    for (int free_count = 0; free_count < 2; index = (index + 1) & (map->capacity - 1)) {
        if (!rpb_store_make_block_writable(&map->store, index / BLOCK_ENTRIES)) return false;
        free_count += read_entry(map, index)->record == RPB_NO_REF;
    }
    return true;
}

bool rpb_id_map_make_writable(rpb_id_map *map, rpb_key key)
{
    if (!map->store.is_shared) return true;
    if (!make_run_writable(map, key.id, key.part)) return false;
    if (key.part == 0) return true;

    // A new part goes in after the head.
    entry found = *read_entry(map, locate(map, key.id, key.part));
    if (found.record == RPB_NO_REF)
        found.next_part = read_entry(map, locate(map, key.id, 0))->next_part;
    return make_run_writable(map, key.id, 0) && make_run_writable(map, key.id, found.next_part) &&
           make_run_writable(map, key.id, found.previous_part);
}

// The entry of a key, made as a ring of one placeholder if there was none.
static entry *claim(rpb_id_map *map, uint64_t id, uint32_t part)
{
    entry *found = edit_key(map, id, part);
    if (found->record == RPB_NO_REF) {
        *found = (entry){id, part, PLACEHOLDER, part, part};
        map->used++;
    }
    return found;
}

void rpb_id_map_set(rpb_id_map *map, rpb_key key, rpb_ref record)
{
    entry *found = claim(map, key.id, key.part);
    bool joins_ring = key.part != 0 && found->record == PLACEHOLDER;
    found->record = record;
    if (!joins_ring) return;

    entry *head = claim(map, key.id, 0);
    found->previous_part = 0;
    found->next_part = head->next_part;
    edit_key(map, key.id, found->next_part)->previous_part = key.part;
    head->next_part = key.part;
}

// Frees an entry, moving back any later ones that probing would no longer reach.
static void erase(rpb_id_map *map, uint32_t hole)
{
    uint32_t mask = map->capacity - 1;
    for (uint32_t index = (hole + 1) & mask;; index = (index + 1) & mask) {
        const entry *later = read_entry(map, index);
        if (later->record == RPB_NO_REF) break;
        uint32_t probes = (index - home_of(map, later->id, later->part)) & mask;
        if (probes < ((index - hole) & mask)) continue;
        *edit_entry(map, hole) = *later;
        hole = index;
    }
    *edit_entry(map, hole) = (entry){0};
    map->used--;
}

void rpb_id_map_remove(rpb_id_map *map, rpb_key key)
{
    uint32_t index = locate(map, key.id, key.part);
    entry *found = edit_entry(map, index);
    found->record = PLACEHOLDER;
    if (key.part != 0) {
        edit_key(map, key.id, found->previous_part)->next_part = found->next_part;
        edit_key(map, key.id, found->next_part)->previous_part = found->previous_part;
        erase(map, index);
        index = locate(map, key.id, 0);
    }
    const entry *head = read_entry(map, index);
    if (head->record == PLACEHOLDER && head->next_part == 0) erase(map, index);
}
