// The pieces that solids are cut from: half-spaces, slabs and balls.
#pragma once

#include "core/shape/shape.h"

#define RPB_TOUCHING 0x1p-49

// a - b, or zero if that is no more than their rounding. A scale such as 0.7 leaves more digits
// than a double holds, and touching must still count. Nothing farther than 2^-49 is taken to touch.
static inline double rpb_difference(double a, double b)
{
    return fabs(a - b) <= RPB_TOUCHING * fabs(a) ? 0 : a - b;
}

// Whether anything remains of a chord, if only a point.
static inline bool rpb_span_remains(rpb_chord *chord)
{
    if (chord->enter <= chord->leave) return true;
    if (rpb_difference(chord->enter, chord->leave) != 0) return false;
    chord->leave = chord->enter;
    return true;
}

static inline void rpb_chord_enter(rpb_chord *chord, double t, rpb_dvec normal)
{
    if (t <= chord->enter) return;
    chord->enter = t;
    chord->enter_normal = normal;
}

static inline void rpb_chord_leave(rpb_chord *chord, double t, rpb_dvec normal)
{
    if (t >= chord->leave) return;
    chord->leave = t;
    chord->leave_normal = normal;
}

// Narrows a chord to between `low` and `high` along a unit axis; false if nothing remains.
static inline bool rpb_clip_slab(double origin, double direction, double low, double high,
                                 rpb_dvec axis, rpb_chord *chord)
{
    if (direction == 0)
        return rpb_difference(origin, low) >= 0 && rpb_difference(origin, high) <= 0;
    double to_low = rpb_difference(low, origin) / direction;
    double to_high = rpb_difference(high, origin) / direction;
    rpb_chord_enter(chord, rpb_min(to_low, to_high), rpb_scale(axis, -direction));
    rpb_chord_leave(chord, rpb_max(to_low, to_high), rpb_scale(axis, direction));
    return rpb_span_remains(chord);
}

// The roots of a t^2 + 2 b t + c in rising order, for a non-zero `a` and b^2 - a c >= 0.
//
// The caller works out that discriminant from cross products, in which a far origin does not
// cancel. Neither root subtracts like from like, so an origin on the surface gives exactly 0.
static inline void rpb_solve_quadratic(double a, double b, double c, double discriminant,
                                       double roots[2])
{
    double q = -(b + copysign(sqrt(discriminant), b));
    double first = q / a, second = discriminant > 0 ? c / q : first;
    roots[0] = rpb_min(first, second);
    roots[1] = rpb_max(first, second);
}

// Sets `chord` to where a line lies within `radius` of the origin; false if nowhere.
static inline bool rpb_cross_ball(rpb_dvec origin, rpb_dvec direction, double radius,
                                  rpb_chord *chord)
{
    rpb_dvec moment = rpb_cross(origin, direction);
    double a = rpb_dot(direction, direction), squared = radius * radius;
    double discriminant = rpb_difference(a * squared, rpb_dot(moment, moment));
    if (!(discriminant >= 0)) return false;

    double roots[2];
    rpb_solve_quadratic(a, rpb_dot(origin, direction),
                        rpb_difference(rpb_dot(origin, origin), squared), discriminant, roots);

    // The normals are measured from the line's nearest point to the centre, which is known far
    // better than origin + t * direction when the origin is far.
    rpb_dvec nearest = rpb_cross(direction, moment);
    double half_chord = sqrt(discriminant);
    *chord = (rpb_chord){roots[0], roots[1], rpb_along(nearest, direction, -half_chord),
                         rpb_along(nearest, direction, half_chord)};
    return true;
}
