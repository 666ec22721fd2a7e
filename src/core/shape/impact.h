// What a sweep and an overlap make of one convex piece of the world: a solid or a triangle.
//
// Floats cannot place a shape exactly on a surface, so a probe has a skin. What reaches no deeper
// than the skin is only touched: a probe slides along it and over its seams. What reaches deeper is
// hit, at the distance where the true surfaces first meet.
#pragma once

#include "core/shape/gjk.h"

// A probe where it starts, in a space whose origin is there.
typedef struct rpb_mover {
    rpb_convex convex;
    rpb_dvec direction; // Unit, or zero for an overlap.
    double skin;
} rpb_mover;

typedef struct rpb_impact {
    rpb_contact contact; // Its distance is how far the probe travels.
    double depth;        // Above 0 if it starts deeper than its skin.
} rpb_impact;

// `start` is where the origin of the probe's space is in the world.
double rpb_skin_of(const rpb_convex *probe, rpb_dvec start);

// `front` is a triangle's unit normal, or zero.
bool rpb_sweep_piece(const rpb_mover *mover, const rpb_convex *piece, rpb_dvec front, double limit,
                     rpb_impact *impact);
bool rpb_overlap_piece(const rpb_mover *mover, const rpb_convex *piece, rpb_dvec front,
                       rpb_impact *impact);

// Makes an overlap's penetration normal that of the triangle's plane, on the nearer side.
void rpb_leave_by_face(const rpb_mover *mover, const rpb_convex *triangle, rpb_dvec front,
                       rpb_impact *impact);
