// Builds rotations from angles and directions, and interpolates them.
#include "kits/animation/turn.h"

rpb_dquat rpb_turn_by(rpb_dvec axis, double radians)
{
    rpb_dvec v = rpb_scale(axis, sin(radians / 2));
    return (rpb_dquat){v.x, v.y, v.z, cos(radians / 2)};
}

rpb_dquat rpb_turn_to_face(rpb_dvec ahead, rpb_dquat fallback)
{
    double level = sqrt(ahead.x * ahead.x + ahead.z * ahead.z);
    rpb_dvec heading = ahead;
    if (level == 0) {
        // Taken from +X, which pitching leaves alone, so that facing twice changes nothing.
        rpb_dvec right = rpb_rotation_matrix(fallback, (rpb_dvec){1, 1, 1}).x;
        heading = (rpb_dvec){-right.z, 0, right.x};
    }
    return rpb_dquat_multiply(rpb_turn_to_point((rpb_dvec){0, 1, 0}, heading.z, heading.x),
                              rpb_turn_to_point((rpb_dvec){1, 0, 0}, level, -ahead.y));
}

// Shoemake, "Animating rotation with quaternion curves" (1985), as a power of the turn from a to b.
rpb_dquat rpb_turn_between(rpb_dquat a, rpb_dquat b, double t)
{
    if (t == 1) return b;
    rpb_dquat whole = rpb_dquat_multiply(b, (rpb_dquat){-a.x, -a.y, -a.z, a.w});
    rpb_dvec axis = {whole.x, whole.y, whole.z};
    double sine = rpb_length(axis);
    if (sine == 0) return a;
    axis = rpb_divide(axis, whole.w < 0 ? -sine : sine);
    return rpb_dquat_multiply(rpb_turn_by(axis, 2 * t * atan2(sine, fabs(whole.w))), a);
}
