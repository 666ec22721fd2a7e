// A capsule that follows some points on a surface.
#pragma once

#include "core/base/vector.h"

typedef struct rpb_fitted_capsule {
    rpb_dvec centre, axis; // The axis is unit.
    double radius, height;
} rpb_fitted_capsule;

// It holds most of them, since one that held them all would be as wide as the farthest strap or
// spike. It lies along their own longest direction or a column of `hints`. There is at least one
// point, and `scratch` has room for as many.
rpb_fitted_capsule rpb_fit_capsule(const rpb_vec3 *points, size_t count, const rpb_dmat *hints,
                                   double *scratch);

// A unit vector at right angles to another.
static inline rpb_dvec rpb_any_across(rpb_dvec axis)
{
    return rpb_normalize(
        rpb_cross(axis, fabs(axis.z) < 0.8 ? (rpb_dvec){0, 0, 1} : (rpb_dvec){1, 0, 0}));
}
