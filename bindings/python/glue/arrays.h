// Reads NumPy's arrays where they lie, and writes hits into a result's arrays.
#pragma once

#include "rayprobe/cast.h"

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

typedef union rpb_py_number {
    double real;
    int64_t integer;
} rpb_py_number;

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

// Whether every item has the same value.
bool rpb_py_is_uniform(const rpb_py_grid *grid, const rpb_py_input *input);

// Copies out `width` numbers, 1 or 3, for each of `count` items.
void rpb_py_gather(const rpb_py_grid *grid, const rpb_py_input *input, size_t width, size_t first,
                   size_t count, rpb_py_number *numbers);

// Writes hits as the rows from `first` on, with `origin` added to their positions.
RPB_API void rpb_py_scatter(const rpb_hit *hits, size_t count, const rpb_dvec *origin,
                            const rpb_py_columns *columns, size_t first);
