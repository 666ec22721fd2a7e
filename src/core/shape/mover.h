// A probe in the forms that the tests of one piece need, and in the one that picks candidates.
//
// Floats cannot place a shape exactly on a surface, so a probe has a skin. What reaches no deeper
// than the skin is only touched: a probe slides along it and over its seams. What reaches deeper is
// hit, at the distance where the true surfaces first meet.
#pragma once

#include "core/shape/convex.h"

// A direction in floats wanders from the one meant by less than this for each unit travelled.
#define RPB_WANDER 0x1p-20

// Normals whose cosine is above this are of one smooth surface, as far as the skin can tell.
#define RPB_SAME_NORMAL 0.999

// The cores that have closed forms against a triangle. Any other is left to GJK.
typedef enum rpb_form { RPB_FORM_SEGMENT, RPB_FORM_BOX, RPB_FORM_OTHER } rpb_form;

// One of the three sides with which a box leads.
typedef struct rpb_side {
    rpb_dvec normal; // Unit, into the box.
    double reach;    // From the box's centre, with the radius.
    double slope;    // How far it advances for each unit that the box goes,
    double pace;     // and one over that.
} rpb_side;

typedef struct rpb_mover {
    rpb_convex convex;
    rpb_dvec direction; // Unit, or zero for a probe that stands still.
    double skin;
    rpb_form form;
    // The box around its core. Arms run to the middles of three faces; a segment has only y.
    rpb_dvec centre;
    rpb_dmat arms;
    bool is_upright; // Each arm lies along the world's axis of its name.
    bool has_sides;  // The box is thick enough for the rest.
    rpb_side sides[3];
    rpb_dmat rows; // Of the arms' inverse, which takes the box to the cube from -1 to 1.
    rpb_dvec row_lengths;
} rpb_mover;

// A box, grown by a radius, that holds a probe.
typedef struct rpb_volume {
    rpb_dvec centre, half;
    rpb_dvec direction; // In which it moves, as the mover's.
    rpb_dmat axes; // Unit, and at right angles. Only if it is turned; else they are the world's.
    double radius;
    bool is_round; // It is a segment along its y axis, with the radius.
    bool is_turned;
} rpb_volume;

// Completes a mover whose convex and direction are set. `start` is where the origin of their space
// is in the world.
void rpb_mover_complete(rpb_mover *mover, const rpb_dvec *start);

rpb_mover rpb_mover_shifted(const rpb_mover *mover, rpb_dvec shift);

// With its surface drawn in, as by rpb_convex_shrunk, and only for measuring.
rpb_mover rpb_mover_shrunk(const rpb_mover *mover, double depth);

void rpb_volume_around(const rpb_mover *mover, rpb_volume *volume);

static inline bool rpb_is_sharp_box(const rpb_mover *mover)
{
    return mover->form == RPB_FORM_BOX && mover->convex.radius == 0;
}

// The skin, once the probe has travelled.
static inline double rpb_skin_at(const rpb_mover *mover, double distance)
{
    return mover->skin + RPB_WANDER * distance;
}

// How far the probe reaches behind the piece's plane that faces `normal`: moving that far along the
// normal leaves it just clear. It is negative if the probe is clear already.
static inline double rpb_reach_behind(const rpb_mover *mover, const rpb_convex *piece,
                                      rpb_dvec normal)
{
    rpb_dvec top = rpb_convex_support(piece, normal);
    rpb_dvec foot = rpb_convex_support(&mover->convex, rpb_scale(normal, -1));
    return rpb_dot(normal, rpb_sub(top, foot)) + (mover->convex.radius + piece->radius);
}
