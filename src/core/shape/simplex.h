// The simplex of GJK: up to four points, and the nearest point to a target of all that they span.
#pragma once

#include "core/base/vector.h"

typedef struct rpb_simplex {
    rpb_dvec points[4];
    rpb_dvec witnesses[4]; // Carried along: the point of one shape that each came from.
    double weights[4];     // Of the nearest point.
    int count;
} rpb_simplex;

// Returns the way from the nearest point to the target, which is zero if the simplex holds it, and
// drops the points that the nearest does not need. Repeated or flat points are fine.
rpb_dvec rpb_simplex_reduce(rpb_simplex *simplex, rpb_dvec target);

static inline rpb_dvec rpb_simplex_witness(const rpb_simplex *simplex)
{
    // From the first, so that a coordinate which all share comes out exactly.
    rpb_dvec first = simplex->witnesses[0], sum = first;
    for (int i = 1; i < simplex->count; i++)
        sum = rpb_along(sum, rpb_sub(simplex->witnesses[i], first), simplex->weights[i]);
    return sum;
}

// The point of a triangle that is nearest to the origin.
rpb_dvec rpb_nearest_on_triangle(const rpb_dvec corners[3]);
