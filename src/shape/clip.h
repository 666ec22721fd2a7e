// The pieces that solids are cut from: half-spaces, slabs and balls.
#ifndef RPB_SHAPE_CLIP_H
#define RPB_SHAPE_CLIP_H

#include "shape/shape.h"

static inline void rpb_span_enter(rpb_span *span, double t, rpb_dvec normal)
{
    if (t <= span->enter) return;
    span->enter = t;
    span->enter_normal = normal;
}

static inline void rpb_span_leave(rpb_span *span, double t, rpb_dvec normal)
{
    if (t >= span->leave) return;
    span->leave = t;
    span->leave_normal = normal;
}

// Narrows a span to within `half` of the origin along a unit axis; false if nothing remains.
static inline bool rpb_clip_slab(double origin, double direction, double half, rpb_dvec axis,
                                 rpb_span *span)
{
    if (direction == 0) return fabs(origin) <= half;
    double face = copysign(half, direction);
    rpb_span_enter(span, (-face - origin) / direction, rpb_scale(axis, -direction));
    rpb_span_leave(span, (face - origin) / direction, rpb_scale(axis, direction));
    return span->enter <= span->leave;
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

// Sets `span` to where a line lies within `radius` of the origin; false if nowhere.
static inline bool rpb_cross_ball(rpb_dvec origin, rpb_dvec direction, double radius,
                                  rpb_span *span)
{
    rpb_dvec moment = rpb_cross(origin, direction);
    double a = rpb_dot(direction, direction), squared = radius * radius;
    double discriminant = a * squared - rpb_dot(moment, moment);
    if (!(discriminant >= 0)) return false;

    double roots[2];
    rpb_solve_quadratic(a, rpb_dot(origin, direction), rpb_dot(origin, origin) - squared,
                        discriminant, roots);

    // The normals are measured from the line's nearest point to the centre, which is known far
    // better than origin + t * direction when the origin is far.
    rpb_dvec nearest = rpb_cross(direction, moment);
    double half_chord = sqrt(discriminant);
    *span = (rpb_span){roots[0], roots[1], rpb_along(nearest, direction, -half_chord),
                       rpb_along(nearest, direction, half_chord)};
    return true;
}

#endif
