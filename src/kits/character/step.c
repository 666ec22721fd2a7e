// A step counts by the height of what the body comes down on, so a round foot climbs no higher than
// a flat one.
#include "kits/character/step.h"

#include "kits/character/ground.h"

typedef struct climb {
    rpb_body *body;
    const rpb_stance *start;
    const rpb_hit *wall;
    rpb_dvec inward; // Unit and level, into the wall.
    double limit;    // The greatest height that it may stand on.
    bool *has_landed;
} climb;

// A ledge too narrow for a foot is no stair, or any wall with a few ledges could be climbed. So a
// step from one counts from the ground before it, and with none there it may only be a lip.
static double limit_from_ledge(const climb *c, double width)
{
    const rpb_body *body = c->body;
    double limit = rpb_step_limit(body, c->start), lacking = body->girth / 8 - width;
    if (c->start->is_scrambling || lacking <= 0) return limit;
    rpb_dvec before = rpb_along(rpb_widen(c->start->ground.position), c->inward, -lacking);
    double rise = lacking * body->most_gradient + 2 * rpb_slop(body, before);
    rpb_hit below;
    if (!rpb_body_cast(body, rpb_along(before, body->up, rise), rpb_scale(body->up, -1),
                       2 * (rise + body->step_height), &below))
        return limit - 0.75 * body->step_height;
    return limit - rpb_max(below.distance - 2 * rise, 0);
}

static rpb_dvec from_footing(const climb *c, const rpb_hit *hit)
{
    return rpb_sub(rpb_widen(hit->position), rpb_widen(c->start->ground.position));
}

static bool is_straight_ahead(const climb *c, rpb_dvec way)
{
    return rpb_dot(rpb_normalize_or_zero(rpb_level_part(c->body, way)), c->inward) > 0.99;
}

// A round foot on a ledge's edge meets no wall behind that, and comes down on the next edge.
static bool is_past_ledge(const climb *c, const rpb_hit *landing)
{
    const rpb_body *body = c->body;
    rpb_dvec way = from_footing(c, landing);
    double width = rpb_dot(way, c->inward), blur = 8 * rpb_slop(body, c->start->at);
    return width > -blur && rpb_height(body, way) > blur * body->most_gradient &&
           is_straight_ahead(c, rpb_sub(rpb_widen(c->start->ground.position), c->start->at)) &&
           is_straight_ahead(c, rpb_scale(rpb_widen(landing->normal), -1)) &&
           rpb_height(body, rpb_widen(landing->position)) > limit_from_ledge(c, width);
}

// The wall's point, moved up or down to the limit.
static rpb_dvec point_at_limit(const climb *c)
{
    rpb_dvec point = rpb_widen(c->wall->position);
    return rpb_along(point, c->body->up, c->limit - rpb_height(c->body, point));
}

// Most walls and steep slopes carry straight on past the limit, which one ray can tell.
static bool is_too_high(const climb *c)
{
    const rpb_body *body = c->body;
    rpb_dvec normal = rpb_widen(c->wall->normal), point = point_at_limit(c);
    double under = rpb_dot(rpb_sub(point, rpb_widen(c->wall->position)), normal);
    if (rpb_height(body, rpb_widen(c->wall->position)) > c->limit) return true;
    double to_plane = under / -rpb_dot(c->inward, normal), margin = 2 * body->gap;
    rpb_hit hit;
    return rpb_body_cast(body, rpb_along(point, c->inward, to_plane - margin), c->inward,
                         2 * margin, &hit) &&
           rpb_dot(rpb_widen(hit.normal), normal) > 0.999;
}

// Comes down from a raised place, no lower than it started. False if nothing is there.
static bool come_down(const climb *c, rpb_stance *raised, rpb_hit *hit)
{
    rpb_body *body = c->body;
    double left, height = rpb_height(body, rpb_sub(raised->at, c->start->at));
    return rpb_body_sweep(body, &raised->at, rpb_scale(body->up, -rpb_max(height, 0)), hit, &left);
}

// Whether going on from a raised place comes to ground, or past a crest. A short stride ends on
// the side of a bevelled kerb or a thin rail.
static bool has_top(const climb *c, rpb_stance raised)
{
    enum { LOOKS = 3 };
    rpb_body *body = c->body;
    double reach = body->step_height / rpb_max(body->most_gradient, 0.5) + body->girth, left;
    rpb_dvec from = raised.at;
    rpb_hit hit;
    rpb_body_sweep(body, &raised.at, rpb_scale(c->inward, reach), &hit, &left);
    for (int i = 1; i <= LOOKS; i++) {
        rpb_stance ahead = raised;
        ahead.at = rpb_along(from, rpb_sub(raised.at, from), (double)i / LOOKS);
        if (!come_down(c, &ahead, &hit)) return true;
        if (rpb_height(body, rpb_widen(hit.position)) > c->limit) return false;
        if (rpb_dot(rpb_widen(hit.normal), c->inward) >= 0 ||
            rpb_stand_on(body, &ahead, &hit, c->inward))
            return true;
    }
    return false;
}

// Goes on while raised, up to the first wall after it has passed this one. False if it does not.
static bool pass_over(const climb *c, rpb_stance *raised, rpb_stride *stride)
{
    rpb_body *body = c->body;
    rpb_dvec from = c->start->at;
    double wanted = rpb_dot(rpb_stride_way(body, stride), c->inward);
    double least = rpb_min(wanted / 2, 2 * rpb_slop(body, from));
    stride->plane = body->up;
    for (rpb_hit wall;;) {
        bool is_stopped = rpb_stride_to_wall(body, raised, stride, &wall);
        if (rpb_dot(rpb_sub(raised->at, from), c->inward) > rpb_max(least, 0)) return true;
        if (!is_stopped || !rpb_stride_along(body, stride, &wall) ||
            rpb_dot(rpb_stride_way(body, stride), c->inward) <= wanted / 64)
            return false;
    }
}

// Brings a raised body down. False if what it meets is too high, or is steep and has no top.
static bool land(const climb *c, rpb_stance *stance)
{
    rpb_body *body = c->body;
    stance->base = c->start->base + c->limit - rpb_step_limit(body, c->start);
    const rpb_stance raised = *stance;
    rpb_hit hit;
    *c->has_landed = come_down(c, stance, &hit);
    if (!*c->has_landed) return true;
    double height = rpb_height(body, rpb_widen(hit.position));
    if (rpb_stand_on(body, stance, &hit, c->inward))
        return *c->has_landed = !is_past_ledge(c, &hit);
    *c->has_landed = !(hit.flags & RPB_HIT_OVERLAP) && height <= c->limit &&
                     (rpb_dot(rpb_widen(hit.normal), c->inward) >= 0 || has_top(c, raised));
    stance->is_scrambling = true;
    stance->ground = hit;
    stance->ground.normal = rpb_narrow(body->up);
    return *c->has_landed;
}

// Rises as far as it can. A body that tapers upwards must back out from under a step's nose.
static void go_up(rpb_body *body, rpb_stance *stance, double rise)
{
    rpb_hit hit;
    double left;
    if (!rpb_body_sweep(body, &stance->at, rpb_scale(body->up, rise), &hit, &left)) return;
    rpb_dvec normal = rpb_widen(hit.normal), outward = rpb_level_part(body, normal);
    if (-rpb_height(body, normal) >= 0.5) return;
    rpb_dvec way =
        rpb_along(body->up, outward, -rpb_height(body, normal) / rpb_dot(outward, outward));
    rpb_body_sweep(body, &stance->at, rpb_scale(way, rise * left), &hit, &left);
}

// Tries with its feet raised to a height. A long stride may end on the edge of a second step, and
// is then tried in part.
static bool climb_at(const climb *c, double height, rpb_stance *stance, rpb_stride *stride)
{
    rpb_body *body = c->body;
    rpb_stance raised = *c->start;
    double rise = height - rpb_feet(body, raised.at), length = rpb_length(stride->wish);
    if (rise <= 0) return false;
    go_up(body, &raised, rise);
    rpb_dvec back = rpb_level_part(body, rpb_sub(c->start->at, raised.at));
    for (double share = 1;;) {
        rpb_stance on = raised;
        rpb_stride rest = *stride;
        rest.wish = rpb_along(back, stride->wish, share);
        if (!pass_over(c, &on, &rest)) return false;
        double done = rpb_max(share - rpb_length(rest.wish) / length, 0);
        if (land(c, &on)) {
            rest.wish = rpb_scale(stride->wish, 1 - done);
            rest.plane = rpb_normalize(rpb_widen(on.ground.normal));
            *stance = on;
            *stride = rest;
            return true;
        }
        share = done / 2;
        if (!(share * length > body->girth / 16 + body->gap)) return false;
    }
}

// How much higher a ramp is at the foot of its wall than under a round foot.
static double rise_to_wall(const rpb_body *body, const rpb_stance *stance, const rpb_stride *stride,
                           const rpb_hit *wall, rpb_dvec inward)
{
    double gradient = -rpb_dot(stride->plane, inward) / rpb_height(body, stride->plane);
    if (gradient <= 0x1p-8 || stance->is_scrambling) return 0;
    double tread = body->girth / 8,
           ahead = rpb_dot(rpb_sub(rpb_widen(wall->position), stance->at), inward);
    double most = gradient * ahead, slop = rpb_slop(body, stance->at);
    rpb_dvec before = rpb_along(rpb_widen(wall->position), inward, -tread);
    before = rpb_along(before, body->up, stance->base + most + slop - rpb_height(body, before));
    rpb_hit ramp;
    if (!rpb_body_cast(body, before, rpb_scale(body->up, -1), most + tread * gradient, &ramp) ||
        rpb_dot(rpb_widen(ramp.normal), stride->plane) < 0.999)
        return 0;
    return rpb_max(most + slop - ramp.distance + tread * gradient, 0);
}

bool rpb_climb_step(rpb_body *body, rpb_stance *stance, rpb_stride *stride, const rpb_hit *wall,
                    bool *has_landed)
{
    rpb_stance start = *stance;
    rpb_dvec level = rpb_level_part(body, rpb_widen(wall->normal));
    if (rpb_length(level) < 0x1p-10 || (wall->flags & RPB_HIT_OVERLAP)) return false;
    rpb_dvec inward = rpb_scale(rpb_normalize(level), -1);
    start.base += rise_to_wall(body, stance, stride, wall, inward);
    climb c = {body, &start, wall, inward, rpb_step_limit(body, &start), has_landed};
    if (is_too_high(&c)) return false;
    double width = rpb_dot(from_footing(&c, wall), c.inward);
    if (width > 0) c.limit = limit_from_ledge(&c, width);
    if (climb_at(&c, c.limit, stance, stride)) return true;

    // Under a lintel there may be room only for the step's own height.
    rpb_hit top;
    rpb_dvec over = rpb_along(point_at_limit(&c), c.inward, 2 * body->gap);
    if (!rpb_body_cast(body, over, rpb_scale(body->up, -1), c.limit - rpb_feet(body, start.at),
                       &top) ||
        !rpb_is_walkable(body, top.normal))
        return false;
    return climb_at(&c, c.limit - top.distance + 2 * rpb_slop(body, over), stance, stride);
}

bool rpb_climb_ahead(rpb_body *body, rpb_stance *stance, rpb_dvec level, bool *has_landed)
{
    const rpb_stance start = *stance;
    rpb_stride stride = {.wish = level, .plane = body->up};
    climb c = {body, &start, NULL, rpb_normalize(level), rpb_step_limit(body, stance), has_landed};
    return climb_at(&c, c.limit, stance, &stride);
}
