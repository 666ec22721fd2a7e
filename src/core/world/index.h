// Finds records by their keys in a world that is complete and will not be edited: an interval of a
// history. It takes a sixth of an id map's memory, and lets keys repeat.
#pragma once

#include "core/world/id_map.h"
#include "core/world/tree.h"

// An index is kept where the id map would be, which is then marked `is_index`.
rpb_status rpb_index_build(const rpb_store *records, size_t count, rpb_id_map *index);

// Calls `visit` for each record with a key, until it returns false; returns whether none did.
bool rpb_index_visit(const rpb_store *records, const rpb_id_map *index, rpb_key key,
                     rpb_record_visitor *visit, void *context);
