// Finds a collider's record from its id and part, and an id's parts from the id.
#pragma once

#include "rayprobe/world.h"

#include "core/world/store.h"

typedef struct rpb_id_map {
    rpb_store store;
    uint32_t capacity; // A power of two, or 0.
    uint32_t used;
} rpb_id_map;

// RPB_NO_REF if there is none.
rpb_ref rpb_id_map_find(const rpb_id_map *map, rpb_key key);

// The record of some part of an id, or RPB_NO_REF.
rpb_ref rpb_id_map_find_any(const rpb_id_map *map, uint64_t id);

// The part after a key's in its id's ring, which starts and ends at part 0. The id must be present.
uint32_t rpb_id_map_next_part(const rpb_id_map *map, rpb_key key);

// The record in place `index`, below the capacity, or RPB_NO_REF: a way to visit them all.
rpb_ref rpb_id_map_at(const rpb_id_map *map, uint32_t index);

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
