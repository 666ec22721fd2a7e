// Each stride goes level first and then up or down. So pushing at a steep slope neither climbs it
// nor holds the body on it, and gravity does not drag the body down a gentle one.
#include "kits/character/walk.h"

#include "kits/character/ground.h"
#include "kits/character/step.h"

enum { MOST_STRIDES = 32, MOST_STEPS = 6 };

static const double SAME_HEADING = 0.99; // A cosine.

typedef struct going {
    bool is_hindered;  // By a wall or a step.
    bool is_on_slopes; // Those that it could not climb were all slopes.
    bool has_landed;   // It ends by standing on a step, and so need not look for the ground.
} going;

static going go_level(rpb_body *body, rpb_stance *stance, rpb_dvec level, bool is_jumping)
{
    rpb_stride stride;
    stride.wish = level;
    stride.walls.count = 0;
    rpb_dvec from = stance->at, ground = rpb_widen(stance->ground.normal);
    bool follows = stance->is_grounded && (!is_jumping || rpb_dot(ground, level) < 0);
    stride.plane = follows ? rpb_normalize(ground) : body->up;
    if (is_jumping) stance->is_grounded = false;

    bool has_landed = false, is_hindered = false;
    int steps = stance->is_grounded ? 0 : MOST_STEPS;
    for (rpb_hit wall; !has_landed && rpb_stride_to_wall(body, stance, &stride, &wall);) {
        is_hindered = true;
        if (steps++ < MOST_STEPS && rpb_climb_step(body, stance, &stride, &wall, &has_landed)) {
            has_landed &= rpb_largest(stride.wish) == 0;
        } else if (!rpb_stride_along(body, &stride, &wall)) {
            break;
        }
    }
    bool is_on_slopes = stride.walls.count > 0;
    for (size_t i = 0; i < stride.walls.count; i++) {
        rpb_body_touch(body, &stride.hits[i], stride.stopped[i]);
        is_on_slopes &= rpb_height(body, stride.walls.normals[i]) > 0.25;
    }
    double headway = rpb_dot(rpb_sub(stance->at, from), level);
    if (stance->is_grounded && is_on_slopes && headway < 0x1p-6 * rpb_dot(level, level))
        has_landed = rpb_climb_ahead(body, stance, level, &has_landed) && has_landed;
    return (going){is_hindered, is_on_slopes, has_landed};
}

// The longest move in which it keeps to stairs and humps.
static double stride_length(const rpb_body *body)
{
    return rpb_max(body->girth, body->step_height);
}

// Brings a body down after it has gone level from `start`, and returns what rpb_descend does.
static bool go_down(rpb_body *body, rpb_stance *stance, const rpb_stance *start, rpb_dvec level,
                    double fall)
{
    rpb_dvec moved = rpb_sub(stance->at, start->at);
    double distance = rpb_length(rpb_level_part(body, moved)), slop = rpb_slop(body, stance->at);
    rpb_descent descent = {fall, 0, INFINITY, level,
                           distance <= 2 * slop && rpb_largest(level) > 0};
    if (stance->is_grounded) {
        // It stays on a ramp at any speed, and stairs are a ramp and one step.
        double ramp = rpb_min(distance, 4 * stride_length(body)) * rpb_min(body->most_gradient, 2);
        double drop = body->snap_distance + ramp + 4 * slop;
        descent.reach = drop + rpb_max(rpb_height(body, moved), 0);
        descent.floor = start->base - drop;
    }
    return rpb_descend(body, stance, &descent);
}

// Whether a stride from the ground, which met something steep, would only begin a round of climbing
// and sliding back: it has made no headway, or slips no farther on than it did last time.
static bool is_futile(const rpb_body *body, const rpb_stance *start, const rpb_stance *end,
                      rpb_dvec level)
{
    double length = rpb_length(level), least = rpb_min(rpb_slop(body, start->at), length / 16);
    if (end->is_grounded)
        return rpb_dot(rpb_sub(rpb_widen(rpb_narrow(end->at)), start->at), level) < least * length;
    rpb_dvec since = rpb_sub(start->at, start->slip);
    return rpb_largest(start->slip_heading) > 0 && rpb_length(since) < 2 * stride_length(body) &&
           rpb_dot(since, start->slip_heading) < length / 16;
}

// Returns whether a ceiling stopped it.
static bool take_stride(rpb_body *body, rpb_stance *stance, rpb_dvec level, double rise)
{
    if (!stance->is_grounded) stance->base = rpb_feet(body, stance->at);
    const rpb_stance start = *stance;
    going way = go_level(body, stance, level, rise > 0);
    if (rise > 0) return rpb_ascend(body, stance, rise);
    if (way.has_landed) return false;

    bool is_over_steep = go_down(body, stance, &start, level, -rise);
    if (!start.is_grounded || rpb_largest(level) == 0) return false;
    if ((is_over_steep || way.is_on_slopes || (way.is_hindered && !stance->is_grounded)) &&
        is_futile(body, &start, stance, level)) {
        *stance = start;
        go_down(body, stance, &start, level, -rise);
    } else if (!stance->is_grounded) {
        stance->slip = start.at;
        stance->slip_heading = rpb_normalize(level);
    }
    return false;
}

// In the air a move is straight until it meets something. Returns the share that remains.
static double fly(rpb_body *body, rpb_stance *stance, rpb_dvec move)
{
    rpb_hit hit;
    double left;
    rpb_body_sweep(body, &stance->at, move, &hit, &left);
    return left;
}

bool rpb_walk(rpb_body *body, rpb_stance *stance, rpb_dvec move)
{
    double rise = rpb_height(body, move);
    // What a caller's floats leave of a level move, about a slanted axis, is no jump.
    if (fabs(rise) <= 0x1p-20 * rpb_largest(move)) rise = 0;
    rpb_dvec level = rpb_level_part(body, move);
    if (rpb_largest(level) <= 0x1p-20 * rpb_largest(move)) level = (rpb_dvec){0, 0, 0};
    if (rise > 0 || rpb_dot(level, stance->slip_heading) <= SAME_HEADING * rpb_length(level))
        stance->slip = stance->slip_heading = (rpb_dvec){0, 0, 0};
    double share = 1;
    if (!stance->is_grounded && (rise > 0 || rise < -body->gap)) share = fly(body, stance, move);
    if (share == 0) return false;

    double strides = rpb_min(ceil(share * rpb_length(level) / stride_length(body)), MOST_STRIDES);
    strides = rpb_max(strides, 1);
    bool is_at_ceiling = false;
    for (int i = 0; i < strides; i++) {
        rpb_dvec from = stance->at;
        is_at_ceiling |=
            take_stride(body, stance, rpb_scale(level, share / strides), rise * share / strides);
        if (body->is_sunk || rpb_largest(rpb_sub(stance->at, from)) == 0) break;
    }
    return is_at_ceiling;
}
