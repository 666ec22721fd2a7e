// Lands a probe on the plane of a triangle, or of a box's face.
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

// A face's plane, and how a probe comes to it.
typedef struct runway {
    rpb_dvec up;
    double slope, gap;
} runway;

// Completes an impact but for whether it is centred, and returns how far from the face's edges its
// point must be for that: it must stay over the face while it sinks through its skin.
RPB_INLINE double touch_down(const rpb_mover *mover, const runway *face, double distance,
                             double tolerance, rpb_impact *impact)
{
    rpb_dvec foot = rpb_along(foot_of(mover, face->up, tolerance), mover->direction, distance);
    double height = face->gap + mover->convex.radius - distance * face->slope;
    impact->contact.distance = distance;
    impact->contact.normal = face->up;
    impact->contact.point = rpb_along(foot, face->up, -height);
    impact->depth = 0;
    impact->lacks_point = false;
    return 2 * rpb_skin_at(mover, distance) / face->slope;
}

static rpb_landing land_on_triangle(const rpb_mover *mover, const rpb_convex *triangle,
                                    double limit, rpb_impact *impact)
{
    double closing = -rpb_dot(triangle->front, mover->direction), skin = mover->skin;
    rpb_dvec up = rpb_scale(triangle->front, copysign(1, closing));
    heights core = heights_of(mover, triangle->points[0], up);
    runway face = {up, fabs(closing), core.low - mover->convex.radius};
    double height = core.high + mover->convex.radius;
    if (!(height - face.gap > 4 * skin)) return RPB_LANDS_UNKNOWN;
    if (height <= skin) return RPB_LANDS_NOWHERE;
    if (face.gap < -skin) return RPB_LANDS_UNKNOWN;

    double tolerance = rpb_pair_of(&mover->convex, triangle).tolerance;
    double distance = face.gap > tolerance ? face.gap / face.slope : 0;
    if (face.slope <= RPB_WANDER || distance > limit) return RPB_LANDS_NOWHERE;
    double margin = touch_down(mover, &face, distance, tolerance, impact);
    impact->is_firm = impact->is_centred = is_well_within(triangle, impact->contact.point, margin);
    return impact->is_centred ? RPB_LANDS_INSIDE : RPB_LANDS_NO_SOONER;
}

// On the face whose plane is the last that the probe comes to with its skin.
RPB_NOINLINE rpb_landing land_on_box(const rpb_mover *mover, const rpb_convex *box, double limit,
                                     rpb_impact *impact)
{
    rpb_dmat sides = rpb_cofactors(&box->linear);
    const rpb_dvec normals[3] = {rpb_divide(sides.x, rpb_length(sides.x)),
                                 rpb_divide(sides.y, rpb_length(sides.y)),
                                 rpb_divide(sides.z, rpb_length(sides.z))};
    const rpb_dvec axes[3] = {box->linear.x, box->linear.y, box->linear.z};
    double halves[3], skin = mover->skin, radius = mover->convex.radius, latest = -1;
    runway face = {{0, 0, 0}, 0, 0};
    int last = 0;
    for (int k = 0; k < 3; k++) {
        double closing = -rpb_dot(normals[k], mover->direction), slope = fabs(closing);
        rpb_dvec up = rpb_scale(normals[k], copysign(1, closing));
        heights core = heights_of(mover, box->position, up);
        halves[k] = rpb_axis_of(rpb_widen(box->shape->bounds.max), k) * fabs(rpb_dot(up, axes[k]));
        double gap = core.low - radius - halves[k];
        if (!(core.high - core.low + 2 * radius > 4 * skin)) return RPB_LANDS_UNKNOWN;
        if (core.high + radius + halves[k] <= skin || (gap >= -skin && slope <= RPB_WANDER))
            return RPB_LANDS_NOWHERE;
        if (gap >= -skin && (gap + skin) / slope > latest)
            latest = (gap + skin) / slope, last = k, face = (runway){up, slope, gap};
    }
    if (latest < 0) return RPB_LANDS_UNKNOWN;

    double tolerance = rpb_pair_of(&mover->convex, box).tolerance;
    double distance = face.gap > tolerance ? face.gap / face.slope : 0;
    if (distance > limit) return RPB_LANDS_NOWHERE;
    double margin = touch_down(mover, &face, distance, tolerance, impact);
    rpb_dvec offset = rpb_sub(impact->contact.point, box->position);
    bool is_inside = true;
    for (int k = 0; k < 3; k++)
        is_inside &= k == last || fabs(rpb_dot(offset, normals[k])) + margin < halves[k];
    impact->is_firm = impact->is_centred = is_inside;
    return is_inside ? RPB_LANDS_INSIDE : RPB_LANDS_NO_SOONER;
}

rpb_landing rpb_land_on_face(const rpb_mover *mover, const rpb_convex *piece, double limit,
                             rpb_impact *impact)
{
    if (rpb_is_triangle(piece)) return land_on_triangle(mover, piece, limit, impact);
    bool is_box = piece->shape && piece->shape->kind == &rpb_box_class;
    return is_box ? land_on_box(mover, piece, limit, impact) : RPB_LANDS_UNKNOWN;
}
