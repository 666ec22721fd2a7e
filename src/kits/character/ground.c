// Finds the ground under a body, and slides it down what is too steep.
#include "kits/character/ground.h"

#include "kits/character/slide.h"

double rpb_step_limit(const rpb_body *body, const rpb_stance *stance)
{
    return stance->base + body->step_height + 2 * rpb_slop(body, stance->at);
}

static double height_of_hit(const rpb_body *body, const rpb_hit *hit)
{
    return rpb_height(body, rpb_widen(hit->position));
}

// Finds walkable ground that runs on from a contact: a little towards the body for a `side` of 1,
// or away from it for -1.
static bool find_ground_beside(const rpb_body *body, const rpb_hit *hit, double side,
                               rpb_hit *found)
{
    rpb_dvec point = rpb_widen(hit->position);
    rpb_dvec outward = rpb_normalize_or_zero(rpb_level_part(body, rpb_widen(hit->normal)));
    double slop = rpb_slop(body, point), aside = 4 * slop,
           rise = aside * body->most_gradient + 2 * slop;
    point = rpb_along(rpb_along(point, outward, side * aside), body->up, rise);
    return rpb_body_cast(body, point, rpb_scale(body->up, -1), 2 * rise, found) &&
           rpb_is_walkable(body, found->normal);
}

bool rpb_is_ramp(const rpb_body *body, const rpb_stance *stance, const rpb_hit *hit)
{
    if (!rpb_is_walkable(body, hit->normal)) return false;
    rpb_hit approach;
    return height_of_hit(body, hit) <= rpb_step_limit(body, stance) ||
           rpb_height(body, rpb_widen(hit->normal)) > 1 - 0x1p-20 ||
           find_ground_beside(body, hit, 1, &approach);
}

static bool heads_into(rpb_dvec heading, const rpb_hit *hit)
{
    return rpb_dot(heading, rpb_widen(hit->normal)) < 0;
}

// A round foot on an edge has a steep contact, however level the top is. It stands there if it is
// climbing on, or is on a stair; over a long drop it slips off.
static bool find_perch(const rpb_body *body, const rpb_stance *stance, const rpb_hit *hit,
                       rpb_dvec heading, rpb_hit *top)
{
    if (height_of_hit(body, hit) > rpb_step_limit(body, stance) ||
        !find_ground_beside(body, hit, -1, top))
        return false;
    if (heads_into(heading, hit)) return true;
    rpb_dvec down = rpb_scale(body->up, -1), sole = rpb_along(stance->at, down, body->foot);
    double overhang = rpb_length(rpb_level_part(body, rpb_sub(sole, rpb_widen(hit->position))));
    rpb_hit below;
    return rpb_body_cast(body, sole, down, 2 * body->snap_distance + overhang, &below);
}

static void take_ground(rpb_stance *stance, const rpb_hit *ground, double base)
{
    stance->is_grounded = true;
    stance->is_scrambling = false;
    stance->ground = *ground;
    stance->base = base;
}

bool rpb_stand_on(const rpb_body *body, rpb_stance *stance, const rpb_hit *hit, rpb_dvec heading)
{
    if (hit->flags & RPB_HIT_OVERLAP) return false;
    rpb_hit ground = *hit;
    if (rpb_is_walkable(body, hit->normal) ? !rpb_is_ramp(body, stance, hit)
                                           : !find_perch(body, stance, hit, heading, &ground))
        return false;
    take_ground(stance, &ground, height_of_hit(body, &ground));
    return true;
}

// Steep faces that meet hold a body up, unless their crease is steep too. `way` is what they leave
// of a move straight down.
static bool stand_in_crease(const rpb_body *body, rpb_stance *stance, const rpb_hit *hit,
                            rpb_dvec way)
{
    way = rpb_normalize_or_zero(way);
    rpb_vec3 normal =
        rpb_narrow(rpb_normalize_or_zero(rpb_along(body->up, way, -rpb_height(body, way))));
    if (!rpb_is_walkable(body, normal) || (hit->flags & RPB_HIT_OVERLAP)) return false;
    take_ground(stance, hit, rpb_feet(body, stance->at));
    stance->ground.normal = normal;
    return true;
}

// Goes on from a hit that is not ground, with `fall` still to go. Returns whether it finds some.
static bool slide_down(rpb_body *body, rpb_stance *stance, rpb_hit hit, double fall,
                       rpb_dvec heading)
{
    rpb_planes planes = {.count = 0};
    for (rpb_dvec way = rpb_scale(body->up, -fall); planes.count < RPB_MOST_PLANES && fall > 0;) {
        rpb_body_touch(body, &hit, way);
        rpb_add_plane(&planes, &hit, way);
        way = rpb_clip_move(&planes, rpb_scale(body->up, -fall));
        if (planes.count > 1 && stand_in_crease(body, stance, &hit, way)) return true;
        double left, height = rpb_height(body, stance->at);
        if (!rpb_body_sweep(body, &stance->at, way, &hit, &left)) return false;
        stance->base += rpb_height(body, stance->at) - height;
        if (rpb_stand_on(body, stance, &hit, heading)) return true;
        fall *= left;
    }
    return false;
}

// Ground that it all but touches counts, even with no gravity.
static void slip_off(rpb_body *body, rpb_stance *stance, rpb_stance touching, const rpb_hit *hit,
                     double fall, rpb_dvec heading)
{
    double near = body->gap;
    if (slide_down(body, &touching, *hit, rpb_max(fall, near), heading) || fall >= near) {
        *stance = touching;
    } else if (fall > 0) {
        rpb_planes none = {.count = 0};
        rpb_slide(body, &stance->at, rpb_scale(body->up, -fall), &none);
    }
}

bool rpb_descend(rpb_body *body, rpb_stance *stance, const rpb_descent *descent)
{
    double fall = descent->fall, near = rpb_max(fall, body->gap), left;
    double length = rpb_max(near, descent->reach);
    rpb_stance below = *stance;
    rpb_hit hit;
    bool has_hit = rpb_body_sweep(body, &below.at, rpb_scale(body->up, -length), &hit, &left);
    double drop = length * (1 - left);
    bool is_reached = has_hit && drop <= near;
    if (!stance->is_grounded) below.base = rpb_feet(body, below.at);
    if ((is_reached || (has_hit && height_of_hit(body, &hit) >= descent->floor)) &&
        rpb_stand_on(body, &below, &hit, descent->heading)) {
        *stance = below;
        return false;
    }
    if (is_reached && stance->is_scrambling && descent->is_blocked) return true;

    stance->is_grounded = stance->is_scrambling = below.is_grounded = below.is_scrambling = false;
    stance->at = rpb_along(below.at, body->up, rpb_max(drop - fall, 0));
    if (is_reached) slip_off(body, stance, below, &hit, fall - drop, descent->heading);
    return has_hit;
}

bool rpb_ascend(rpb_body *body, rpb_stance *stance, double rise)
{
    stance->is_grounded = stance->is_scrambling = false;
    for (rpb_planes planes = {.count = 0}; planes.count < RPB_MOST_PLANES;) {
        rpb_dvec way = rpb_clip_move(&planes, rpb_scale(body->up, rise));
        rpb_hit hit;
        double left;
        if (rpb_largest(way) == 0) return true;
        if (!rpb_body_sweep(body, &stance->at, way, &hit, &left)) return false;
        rise *= left;
        rpb_body_touch(body, &hit, rpb_scale(way, left));
        if (-rpb_height(body, rpb_widen(hit.normal)) >= body->least_cosine) return true;
        rpb_add_plane(&planes, &hit, way);
    }
    return true;
}
