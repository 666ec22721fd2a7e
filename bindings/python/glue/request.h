// All that Python says of one query. Any threads may share it.
#pragma once

#include "rayprobe/history.h"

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
