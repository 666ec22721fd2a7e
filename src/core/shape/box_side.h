// Lands a side of the box around a probe on a triangle. A step asks this of every triangle under
// the foot, so it is written to be inlined, with no division and few branches.
#pragma once

#include "core/shape/landing.h"

// A triangle's corners from the box's centre, by the normals of its sides.
RPB_INLINE void corners_by_sides(const rpb_mover *box, const rpb_convex *triangle, double q[3][3])
{
    const rpb_side *sides = box->sides;
    RPB_UNROLL
    for (int i = 0; i < 3; i++) {
        rpb_dvec p = rpb_sub(triangle->points[i], box->centre);
        RPB_UNROLL
        for (int k = 0; k < 3; k++)
            q[k][i] = box->is_upright ? rpb_axis_of(p, k) * rpb_axis_of(sides[k].normal, k)
                                      : rpb_dot(p, sides[k].normal);
    }
}

// Whether a triangle in two dimensions holds the point (u, v).
RPB_INLINE bool holds(const double us[3], const double vs[3], double u, double v)
{
    double au = us[0] - u, bu = us[1] - u, cu = us[2] - u;
    double av = vs[0] - v, bv = vs[1] - v, cv = vs[2] - v;
    double first = au * bv - av * bu;
    return rpb_min(first * (bu * cv - bv * cu), first * (cu * av - cv * au)) > 0;
}

// With the side that is the last to come to the triangle, which need not be complete. The probe
// must have sides.
RPB_INLINE rpb_landing rpb_land_with_side(const rpb_mover *box, const rpb_convex *triangle,
                                          double limit, rpb_impact *impact)
{
    const rpb_side *sides = box->sides;
    double q[3][3], gaps[3], times[3];
    corners_by_sides(box, triangle, q);
    RPB_UNROLL
    for (int k = 0; k < 3; k++) {
        gaps[k] = -rpb_max(rpb_max(q[k][0], q[k][1]), q[k][2]) - sides[k].reach;
        times[k] = rpb_max((gaps[k] + box->skin) * sides[k].pace, -1);
    }
    double latest = rpb_max(rpb_max(times[0], times[1]), times[2]);
    if (latest < 0) return RPB_LANDS_UNKNOWN;
    int k = times[1] == latest ? 1 : times[0] == latest ? 0 : 2, u = k == 0, v = 2 - (k == 2);
    double tolerance = 0x1p-40 * sides[k].reach;
    double distance = gaps[k] > tolerance ? gaps[k] * sides[k].pace : 0;
    if (sides[k].slope <= RPB_WANDER || distance > limit) return RPB_LANDS_NOWHERE;
    impact->contact.distance = distance;
    impact->contact.normal = sides[k].normal;
    impact->depth = 0;
    impact->is_centred = holds(q[u], q[v], -sides[u].slope * distance, -sides[v].slope * distance);
    return RPB_LANDS_NO_SOONER;
}
