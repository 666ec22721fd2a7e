// Answers a range of a query's items, a block at a time. Any threads may share one query.
#pragma once

#include "rayprobe/history.h"
#include "rayprobe/rayprobe.h"

#include "arrays.h"

typedef struct rpb_py_query {
    const rpb_world *world;
    const rpb_history *history; // In place of `world`, for rays with `times`.
    const rpb_probe *probe;     // Makes rays into sweeps.
    rpb_dvec origin;            // The world's zero, in the caller's coordinates.
    rpb_dvec origin_of_inputs;  // The same, less the centre of a probe that lies far out.
    rpb_cast_options options;
    rpb_py_grid grid;

    rpb_py_input origins; // Or the points of a query that has no rays.
    // With `gains` and `offsets` a ray goes along direction * gain + offset, so that a camera or a
    // lidar needs only a vector for each column and one for each row.
    rpb_py_input directions, gains, offsets;
    rpb_py_input min_distances, max_distances, masks;
    rpb_py_input ignore_ids; // -1 for none.
    rpb_py_input times;

    rpb_py_columns hits;
    bool *answers;
    float *distances; // Signed; or for rays, NULL or the depths, in lengths of their directions.
} rpb_py_query;

// These fill `hits`.
RPB_API void rpb_py_cast(const rpb_py_query *query, size_t first, size_t count);
RPB_API void rpb_py_closest(const rpb_py_query *query, size_t first, size_t count);

// These fill `answers`.
RPB_API void rpb_py_occluded(const rpb_py_query *query, size_t first, size_t count);
RPB_API void rpb_py_contains(const rpb_py_query *query, size_t first, size_t count);

// This fills `distances`.
RPB_API void rpb_py_signed_distance(const rpb_py_query *query, size_t first, size_t count);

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
