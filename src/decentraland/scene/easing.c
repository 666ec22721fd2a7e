// Robert Penner's easing curves, with the constants of easings.net, which the protocol names.
#include "decentraland/scene/easing.h"

#include "kits/animation/turn.h"

// After linear, the protocol numbers these families in order, each with the three forms.
typedef enum family { QUAD, SINE, EXPO, ELASTIC, BOUNCE, CUBIC, QUART, QUINT, CIRC, BACK } family;
enum { IN, OUT, IN_OUT, FORMS };

// A fall and three rebounds, each a quarter as high as the last.
static double bounce_out(double time)
{
    double t = 2.75 * time;
    if (t < 1) return t * t;
    double peak = t < 2 ? 1.5 : t < 2.5 ? 2.25 : 2.625;
    double half_width = t < 2 ? 0.5 : t < 2.5 ? 0.25 : 0.125;
    return 1 + (t - peak) * (t - peak) - half_width * half_width;
}

// Two families swing wider when they are half of an in-out curve.
static double ease_in(family curve, double t, bool is_half)
{
    double tenths = 10 * t - 10;
    switch (curve) {
    case QUAD:
        return t * t;
    case SINE:
        return 1 - cos(t * RPB_HALF_TURN / 2);
    case EXPO:
        return exp2(tenths);
    case ELASTIC:
        return exp2(tenths) * cos(2 * RPB_HALF_TURN * tenths / (is_half ? 4.5 : 3));
    case BOUNCE:
        return 1 - bounce_out(1 - t);
    case CUBIC:
        return t * t * t;
    case QUART:
        return t * t * t * t;
    case QUINT:
        return t * t * t * t * t;
    case CIRC:
        return 1 - sqrt(1 - t * t);
    case BACK:
        return t * t * (t + (t - 1) * 1.70158 * (is_half ? 1.525 : 1));
    }
    return t;
}

double rpb_ease(uint32_t easing, double time)
{
    if (easing == 0 || (easing - 1) / FORMS > BACK || time == 0 || time == 1) return time;
    family curve = (family)((easing - 1) / FORMS);
    uint32_t form = (easing - 1) % FORMS;
    if (form == IN) return ease_in(curve, time, false);
    if (form == OUT) return 1 - ease_in(curve, 1 - time, false);
    if (time < 0.5) return ease_in(curve, 2 * time, true) / 2;
    return 1 - ease_in(curve, 2 - 2 * time, true) / 2;
}
