// Answers a range of a query's items, a block at a time.
#pragma once

#include "request.h"

// These fill `hits`. Rays may take their turns in another order than the grid's, so only ranges
// that together cover the grid fill it.
RPB_API rpb_status rpb_py_cast(const rpb_py_query *query, size_t first, size_t count);
RPB_API rpb_status rpb_py_closest(const rpb_py_query *query, size_t first, size_t count);

// These fill `answers`.
RPB_API rpb_status rpb_py_occluded(const rpb_py_query *query, size_t first, size_t count);
RPB_API rpb_status rpb_py_contains(const rpb_py_query *query, size_t first, size_t count);

// This fills `distances`.
RPB_API rpb_status rpb_py_signed_distance(const rpb_py_query *query, size_t first, size_t count);

typedef enum rpb_py_listing {
    RPB_PY_ALL = 0,     // rpb_cast_all, or with a probe rpb_sweep_all.
    RPB_PY_THROUGH = 1, // rpb_cast_through.
    RPB_PY_OVERLAP = 2, // rpb_overlap, with the probe moved to each origin.
} rpb_py_listing;

// Lists items' hits one after another, and gives each item's count in `counts[item]`. It stops at
// the first whose hits do not fit, whose count is still given.
// Returns how many items it has listed.
RPB_API size_t rpb_py_list(const rpb_py_query *query, rpb_py_listing listing, size_t first,
                           size_t count, rpb_hit *hits, size_t capacity, int64_t *counts);
