// Reads NumPy's arrays where they lie, and writes hits into a result's arrays.
#pragma once

#include "rayprobe/cast.h"

#include <string.h>

#define RPB_PY_MAX_AXES 32

// The shape that a query's inputs are broadcast to. Its items are numbered in C's order.
typedef struct rpb_py_grid {
    size_t axis_count; // 1 or more.
    size_t lengths[RPB_PY_MAX_AXES];
} rpb_py_grid;

// A number or a vector for each item of a grid. Strides are in bytes, and may be 0 or negative.
typedef struct rpb_py_input {
    const char *data; // NULL if it was not given. It need not be aligned.
    bool is_float32;  // Or else its numbers are doubles or 64-bit integers.
    ptrdiff_t component_stride;
    ptrdiff_t strides[RPB_PY_MAX_AXES];
} rpb_py_input;

// An input along the grid's last axis, from one item on.
typedef struct rpb_py_run {
    const char *data;
    ptrdiff_t stride, component_stride;
    bool is_float32;
} rpb_py_run;

// Packed arrays, with a row for each hit.
typedef struct rpb_py_columns {
    float *distance;
    int64_t *id;
    int32_t *part;
    int32_t *triangle;
    double (*position)[3];
    float (*normal)[3];
    float (*uv)[2];
    uint8_t *flags;
    float *penetration; // May be NULL.
} rpb_py_columns;

// The place of an item along each axis.
typedef struct rpb_py_place {
    size_t axis_count;
    size_t along[RPB_PY_MAX_AXES];
} rpb_py_place;

void rpb_py_locate(const rpb_py_grid *grid, size_t item, rpb_py_place *place);

rpb_py_run rpb_py_run_at(const rpb_py_input *input, const rpb_py_place *place);

static inline int64_t rpb_py_integer(rpb_py_run run, size_t i)
{
    int64_t number;
    memcpy(&number, run.data + (ptrdiff_t)i * run.stride, sizeof number);
    return number;
}

static inline double rpb_py_component(rpb_py_run run, size_t i, ptrdiff_t component)
{
    const char *at = run.data + (ptrdiff_t)i * run.stride + component * run.component_stride;
    if (run.is_float32) {
        float narrow;
        memcpy(&narrow, at, sizeof narrow);
        return narrow;
    }
    double wide;
    memcpy(&wide, at, sizeof wide);
    return wide;
}

static inline double rpb_py_real(rpb_py_run run, size_t i)
{
    return rpb_py_component(run, i, 0);
}

static inline rpb_dvec rpb_py_vector(rpb_py_run run, size_t i)
{
    return (rpb_dvec){rpb_py_component(run, i, 0), rpb_py_component(run, i, 1),
                      rpb_py_component(run, i, 2)};
}

// Writes `count` hits, each `step` after the last, as the rows from `first` on. It adds `origin` to
// their positions.
RPB_API void rpb_py_scatter(const rpb_hit *hits, size_t step, size_t count, const rpb_dvec *origin,
                            const rpb_py_columns *columns, size_t first);
