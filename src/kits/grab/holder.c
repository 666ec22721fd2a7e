// The geometry of the holder's capsule.
#include "kits/grab/holder.h"

#include "kits/grab/check.h"

// A lean below this is rounding, as a share of the length that it is measured against.
static const double LEAST_LEAN = 1e-6;

static rpb_dvec without(rpb_dvec v, rpb_dvec axis)
{
    return rpb_along(v, axis, -rpb_dot(v, axis));
}

rpb_dvec rpb_sideways(rpb_dvec up, const rpb_dvec *hints, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        rpb_dvec lean = without(hints[i], up);
        if (rpb_length(lean) > LEAST_LEAN * rpb_length(hints[i])) return rpb_normalize(lean);
    }
    rpb_dvec any = fabs(up.x) < 0.5 ? (rpb_dvec){1, 0, 0} : (rpb_dvec){0, 1, 0};
    return rpb_normalize(without(any, up));
}

rpb_dvec rpb_clamp_from_holder(const rpb_grab_view *view, double margin, rpb_dvec point)
{
    const rpb_holder *holder = view->holder;
    rpb_dvec up = rpb_normalize(rpb_widen(holder->up));
    rpb_dvec offset = rpb_sub(point, rpb_widen(holder->center)), side = without(offset, up);
    double radius = holder->radius + margin, clearance = radius + holder->height / 2.0;
    double distance = rpb_length(side);
    if (fabs(rpb_dot(offset, up)) > clearance || distance >= radius) return point;

    rpb_dvec hints[] = {rpb_widen(view->forward), rpb_widen(view->right)};
    rpb_dvec out =
        distance > LEAST_LEAN * clearance ? rpb_divide(side, distance) : rpb_sideways(up, hints, 2);
    return rpb_along(rpb_sub(point, side), out, radius);
}

rpb_ray rpb_ray_past(const rpb_holder *holder, rpb_dvec origin, rpb_dvec direction, double length,
                     uint32_t mask)
{
    rpb_ray ray = rpb_ray_from(rpb_narrow(origin), rpb_narrow(direction));
    ray.max_distance = (float)length;
    ray.mask = mask;
    if (holder) {
        ray.flags = RPB_RAY_IGNORE_ID;
        ray.ignore_id = holder->id;
    }
    return ray;
}

// The last t >= 0 at which `from + t * way` is `radius` long, or 0 if there is none.
static double leave_round(rpb_dvec from, rpb_dvec way, double radius)
{
    double rate = rpb_dot(way, way);
    if (rate == 0) return 0;
    double middle = -rpb_dot(from, way) / rate;
    rpb_dvec nearest = rpb_along(from, way, middle);
    double slack = radius * radius - rpb_dot(nearest, nearest);
    return slack < 0 ? 0 : rpb_max(middle + sqrt(slack / rate), 0);
}

double rpb_gap_to_holder(const rpb_holder *holder, rpb_dvec point)
{
    rpb_dvec up = rpb_normalize(rpb_widen(holder->up));
    rpb_dvec from = rpb_sub(point, rpb_widen(holder->center));
    double half = holder->height / 2.0, level = rpb_max(-half, rpb_min(rpb_dot(from, up), half));
    return rpb_length(rpb_along(from, up, -level)) - holder->radius;
}

// A capsule is convex, so a ray leaves it where it leaves the last of its two balls and its side.
double rpb_leave_holder(const rpb_holder *holder, double margin, rpb_dvec origin, rpb_dvec way)
{
    rpb_dvec up = rpb_normalize(rpb_widen(holder->up));
    rpb_dvec from = rpb_sub(origin, rpb_widen(holder->center));
    double radius = holder->radius + margin, half = holder->height / 2.0;
    double side = leave_round(without(from, up), without(way, up), radius);
    if (fabs(rpb_dot(rpb_along(from, way, side), up)) > half) side = 0;
    return rpb_max(side, rpb_max(leave_round(rpb_along(from, up, half), way, radius),
                                 leave_round(rpb_along(from, up, -half), way, radius)));
}

rpb_status rpb_holder_exit(const rpb_holder *holder, rpb_vec3 origin, rpb_vec3 direction,
                           float reach, float *distance)
{
    rpb_ray ray = rpb_ray_from(origin, direction);
    ray.max_distance = reach;
    rpb_status status = distance ? rpb_holder_check(holder) : RPB_ERROR_NULL;
    if (status == RPB_OK) status = rpb_ray_check(&ray);
    if (status != RPB_OK) return status;

    // A point meant to be on the surface may have been rounded to just outside it.
    rpb_dvec from = rpb_widen(origin), way = rpb_normalize(rpb_widen(direction));
    double rounding = 0x1p-22 * (holder->radius + holder->height / 2.0 + rpb_largest(from));
    double length =
        rpb_gap_to_holder(holder, from) > rounding ? 0 : rpb_leave_holder(holder, 0, from, way);
    *distance = (float)rpb_min(length, 0.9 * reach);
    return RPB_OK;
}
