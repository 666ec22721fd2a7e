// Whether a mesh is closed, which says how to count a ray's crossings of it.
#pragma once

#include "core/shape/shape.h"

// Corners at one position are one vertex, whatever their indices.
typedef enum rpb_closure {
    RPB_CLOSURE_UNKNOWN,    // Only in a shape that has not been asked.
    RPB_CLOSURE_OPEN,       // None of the others.
    RPB_CLOSURE_TWO_SIDED,  // Each triangle is also there reversed.
    RPB_CLOSURE_ORIENTED,   // Each edge is run as often one way as the other.
    RPB_CLOSURE_UNORIENTED, // Not so, but each edge has an even number of triangles.
} rpb_closure;

// The first call for a mesh reads all its triangles, so that builds and refits pay nothing. Any
// thread may make it. A surface of another type counts as open.
rpb_closure rpb_shape_closure(const rpb_shape *shape);

// Whether every ray from a point gives the same count.
static inline bool rpb_shape_is_closed_mesh(const rpb_shape *shape)
{
    rpb_closure closure = rpb_shape_closure(shape);
    return closure == RPB_CLOSURE_ORIENTED || closure == RPB_CLOSURE_UNORIENTED;
}
