// Finds a collider's record from its id and part, and an id's parts from the id.
#pragma once

#include "rayprobe/world.h"

#include "core/world/store.h"

typedef struct rpb_id_map {
    rpb_store store;
    uint32_t capacity; // A power of two, or 0.
    uint32_t used;
    bool is_index; // If so, only index.h can read it.
} rpb_id_map;

static inline uint32_t rpb_key_hash(rpb_key key)
{
    uint64_t hash = (key.id + key.part * 0xD6E8FEB86659FD93u) * 0x9E3779B97F4A7C15u;
    return (uint32_t)((hash ^ hash >> 32) * 0xBF58476D1CE4E5B9u >> 32);
}

// RPB_NO_REF if there is none.
rpb_ref rpb_id_map_find(const rpb_id_map *map, rpb_key key);

// Starts fetching where a key would be found.
void rpb_id_map_fetch(const rpb_id_map *map, rpb_key key);

// The record of some part of an id, or RPB_NO_REF.
rpb_ref rpb_id_map_find_any(const rpb_id_map *map, uint64_t id);

// The part after a key's in its id's ring, which starts and ends at part 0. The id must be present.
uint32_t rpb_id_map_next_part(const rpb_id_map *map, rpb_key key);

// Makes a map of the same keys, with room for `count` more. On failure it holds no memory.
rpb_status rpb_id_map_copy(const rpb_id_map *map, size_t count, rpb_id_map *copy);

// Makes room for `count` more keys.
rpb_status rpb_id_map_reserve(rpb_id_map *map, size_t count);

// Copies each shared block that setting or removing a key could write; false if memory runs out.
// That holds while other keys that were made writable are removed. A key that has just been added
// can be removed again with no further call.
bool rpb_id_map_make_writable(rpb_id_map *map, rpb_key key);

// Adds a key, or gives an existing one another record.
void rpb_id_map_set(rpb_id_map *map, rpb_key key, rpb_ref record);

// The key must be present.
void rpb_id_map_remove(rpb_id_map *map, rpb_key key);
