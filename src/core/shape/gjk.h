// How two convex things stand to each other: how far apart, how deep in, or how far one can move.
// Each is bounded in steps, and uses only arithmetic that is the same on every processor.
#pragma once

#include "core/shape/convex.h"

// Moving `mover` by x makes the two meet just where x lies in fixed - mover, their Minkowski
// difference. Every question here is asked of a point and that set.
typedef struct rpb_pair {
    const rpb_convex *mover, *fixed;
    double radius;    // Of the two together.
    double tolerance; // A gap within this is closed.
} rpb_pair;

static inline rpb_pair rpb_pair_of(const rpb_convex *mover, const rpb_convex *fixed)
{
    double smaller = mover->size > 0 ? rpb_min(mover->size, fixed->size) : fixed->size;
    double magnitude =
        mover->size + fixed->size + rpb_largest(mover->inner) + rpb_largest(fixed->inner);
    return (rpb_pair){mover, fixed, mover->radius + fixed->radius,
                      0x1p-40 * smaller + 0x1p-49 * magnitude};
}

typedef struct rpb_contact {
    double distance; // Travelled, or between the two; negative for a depth.
    rpb_dvec normal; // Unit, from `fixed` to `mover`.
    rpb_dvec point;  // On `fixed`.
} rpb_contact;

typedef struct rpb_path {
    rpb_dvec direction; // Unit.
    double start, end;
    double least_slope; // Closing on a plane more slowly than this is sliding past it.
} rpb_path;

typedef enum rpb_approach {
    RPB_PASSES,
    RPB_ARRIVES,    // It meets `fixed` after the start, and the contact says where.
    RPB_IS_ALREADY, // They touch or overlap at the start.
} rpb_approach;

// The ray cast of van den Bergen 2004, "Ray Casting against General Convex Objects with Application
// to Continuous Collision Detection". The end of the path only stops it early, and changes no bit.
rpb_approach rpb_gjk_cast(const rpb_pair *pair, const rpb_path *path, rpb_contact *contact);

// The gap with the mover moved by `shift` (Gilbert, Johnson and Keerthi 1988). It is negative if
// only the radii overlap. Returns false, with just the point, if the cores touch too.
bool rpb_gjk_gap(const rpb_pair *pair, rpb_dvec shift, rpb_contact *contact);

// The gap or the depth, whichever there is. Where the penetration normal could be either side of
// something flat, it is the side that `hint` leans to.
rpb_contact rpb_measure_pair(const rpb_pair *pair, rpb_dvec hint);

// The weights of a long, thin simplex are poor. So a contact is found on the smaller of the two,
// where they cannot take it far.
static inline bool rpb_witness_is_mover(const rpb_pair *pair)
{
    return pair->mover->size < pair->fixed->size;
}

// `witness` gets the point of the smaller one that it came from.
static inline rpb_dvec rpb_pair_support(const rpb_pair *pair, rpb_dvec direction, rpb_dvec *witness)
{
    rpb_dvec on_fixed = rpb_convex_support(pair->fixed, direction);
    rpb_dvec on_mover = rpb_convex_support(pair->mover, rpb_scale(direction, -1));
    *witness = rpb_witness_is_mover(pair) ? on_mover : on_fixed;
    return rpb_sub(on_fixed, on_mover);
}
