// Builds rotations from angles and directions, and interpolates them.
#include "kits/animation/turn.h"

enum { MOST_TERMS = 64 };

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

// Slerp weighs each end by sin(t a) / sin(a). That is a series in cos(a) - 1, which needs no libm
// (Eberly 2011, "A Fast and Accurate Algorithm for Computing SLERP"). Keys a few degrees apart take
// about five terms, and a half turn fifty.
rpb_dquat rpb_turn_between(rpb_dquat a, rpb_dquat b, double t)
{
    double cosine = (a.x * b.x + a.y * b.y) + (a.z * b.z + a.w * b.w);
    double x = rpb_min(fabs(cosine) - 1, 0), s = 1 - t;
    double of_a = s, of_b = t, term_a = s, term_b = t;
    for (int n = 1; fabs(term_a) + fabs(term_b) > 0x1p-44 && n < MOST_TERMS; n++) {
        double i = n, factor = x / (i * (2 * i + 1));
        of_a += term_a *= (s * s - i * i) * factor;
        of_b += term_b *= (t * t - i * i) * factor;
    }
    if (cosine < 0) of_b = -of_b;
    return (rpb_dquat){a.x * of_a + b.x * of_b, a.y * of_a + b.y * of_b, a.z * of_a + b.z * of_b,
                       a.w * of_a + b.w * of_b};
}
