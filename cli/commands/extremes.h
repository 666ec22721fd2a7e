// How far a set of points reaches in any direction, for a mesh that is placed many times.
#pragma once

#include "rayprobe/shape.h"

typedef struct extremes extremes;

// Takes the corners of a shape's triangles, of which it must have some.
// @param uses how many times the shape is placed, which tells how much preparing pays.
extremes *extremes_create(const rpb_shape *shape, size_t uses);

// NULL is allowed.
void extremes_destroy(extremes *self);

// The largest dot product of a corner with `along`, which is not zero.
double extremes_reach(extremes *self, rpb_dvec along);
