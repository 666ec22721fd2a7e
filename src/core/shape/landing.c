// Lands a probe on a triangle's plane.
#include "core/shape/landing.h"

// Goes to the lower end of an arm, unless the arm is level.
RPB_INLINE rpb_dvec down_arm(rpb_dvec from, rpb_dvec arm, double rise, double tolerance)
{
    return fabs(rise) > tolerance ? rpb_along(from, arm, -copysign(1, rise)) : from;
}

// The middle of the core's lowest side, where its form tells that, or else a lowest point.
RPB_INLINE rpb_dvec foot_of(const rpb_mover *mover, rpb_dvec up, double tolerance)
{
    const rpb_convex *core = &mover->convex;
    const rpb_dmat *arms = &mover->arms;
    if (mover->form == RPB_FORM_OTHER) return rpb_convex_support(core, rpb_scale(up, -1));
    rpb_dvec foot = down_arm(core->position, arms->y, rpb_dot(arms->y, up), tolerance);
    if (mover->form == RPB_FORM_SEGMENT) return foot;
    foot = down_arm(foot, arms->x, rpb_dot(arms->x, up), tolerance);
    return down_arm(foot, arms->z, rpb_dot(arms->z, up), tolerance);
}

typedef struct heights {
    double low, high;
} heights;

// Of the core, over a plane through `base`.
RPB_INLINE heights heights_of(const rpb_mover *mover, rpb_dvec base, rpb_dvec up)
{
    const rpb_convex *core = &mover->convex;
    if (mover->form == RPB_FORM_OTHER)
        return (heights){rpb_dot(up, rpb_sub(rpb_convex_support(core, rpb_scale(up, -1)), base)),
                         rpb_dot(up, rpb_sub(rpb_convex_support(core, up), base))};
    double middle = rpb_dot(up, rpb_sub(core->position, base));
    double half = fabs(rpb_dot(mover->arms.y, up));
    if (mover->form == RPB_FORM_BOX)
        half += fabs(rpb_dot(mover->arms.x, up)) + fabs(rpb_dot(mover->arms.z, up));
    return (heights){middle - half, middle + half};
}

// Whether a point lies over a triangle, and more than `margin` from each edge.
RPB_INLINE bool is_well_within(const rpb_convex *triangle, rpb_dvec point, double margin)
{
    const rpb_dvec *p = triangle->points;
    double least = INFINITY, most = -INFINITY;
    RPB_UNROLL
    for (int i = 0; i < 3; i++) {
        rpb_dvec edge = rpb_sub(p[(i + 1) % 3], p[i]);
        double inward = rpb_dot(rpb_cross(triangle->front, edge), rpb_sub(point, p[i]));
        double needed = margin * (fabs(edge.x) + fabs(edge.y) + fabs(edge.z));
        least = rpb_min(inward - needed, least);
        most = rpb_max(inward + needed, most);
    }
    return rpb_max(least, -most) > 0; // A mirrored triangle winds against its front.
}

rpb_landing rpb_land_on_plane(const rpb_mover *mover, const rpb_convex *triangle, double limit,
                              rpb_impact *impact)
{
    double closing = -rpb_dot(triangle->front, mover->direction), slope = fabs(closing);
    double tolerance = rpb_pair_of(&mover->convex, triangle).tolerance, skin = mover->skin;
    rpb_dvec up = rpb_scale(triangle->front, copysign(1, closing));
    heights core = heights_of(mover, triangle->points[0], up);
    double gap = core.low - mover->convex.radius, height = core.high + mover->convex.radius;
    if (!(height - gap > 4 * skin)) return RPB_LANDS_UNKNOWN;
    if (height <= skin) return RPB_LANDS_NOWHERE;
    if (gap < -skin) return RPB_LANDS_UNKNOWN;

    double distance = gap > tolerance ? gap / slope : 0;
    if (slope <= RPB_WANDER || distance > limit) return RPB_LANDS_NOWHERE;
    rpb_dvec foot = rpb_along(foot_of(mover, up, tolerance), mover->direction, distance);
    impact->contact.distance = distance;
    impact->contact.normal = up;
    impact->contact.point = rpb_along(foot, up, distance * slope - core.low);
    impact->depth = 0;
    impact->lacks_point = false;
    // It must stay over the triangle for as long as it takes to sink through its skin.
    impact->is_firm = impact->is_centred =
        is_well_within(triangle, foot, 2 * rpb_skin_at(mover, distance) / slope);
    return impact->is_centred ? RPB_LANDS_INSIDE : RPB_LANDS_NO_SOONER;
}
