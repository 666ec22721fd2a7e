// Each feature is a ray against a capsule. The formulas lose digits where lines are nearly
// parallel, which the proof at the end catches.
#include "core/shape/round_triangle.h"

typedef struct round_cast {
    rpb_dvec direction;
    double radius;
    double distance; // The least so far,
    rpb_dvec core,
        point; // with the points that meet there: of the core at its start, and of an edge.
} round_cast;

static void offer(round_cast *cast, double distance, rpb_dvec core, rpb_dvec point)
{
    if (!(distance < cast->distance)) return;
    cast->distance = distance;
    cast->core = core;
    cast->point = point;
}

// How far a ball at the origin goes before it touches the segment from `start` along `edge`, and at
// what share of it. That is the point nearest to where the ball enters the segment's endless tube.
static double reach_segment(const round_cast *cast, rpb_dvec start, rpb_dvec edge, double *share)
{
    rpb_dvec d = cast->direction, side = rpb_cross(d, edge);
    double squared = rpb_dot(edge, edge), across = rpb_dot(side, side), skew = rpb_dot(side, start);
    double room = across * cast->radius * cast->radius - skew * skew;
    if (room < 0) return INFINITY;
    double entry = (rpb_dot(side, rpb_cross(start, edge)) - sqrt(squared * room)) / across;
    double along = rpb_dot(edge, d);
    *share = (entry * along - rpb_dot(edge, start)) / squared;
    *share = across > 0 ? rpb_min(rpb_max(*share, 0), 1) : along < 0;

    rpb_dvec point = rpb_along(start, edge, *share);
    double ahead = rpb_dot(point, d);
    rpb_dvec aside = rpb_along(point, d, -ahead);
    room = cast->radius * cast->radius - rpb_dot(aside, aside);
    return room < 0 ? INFINITY : ahead - sqrt(room);
}

static void cast_end(round_cast *cast, rpb_dvec end, rpb_dvec start, rpb_dvec edge)
{
    double share = 0, distance = reach_segment(cast, rpb_sub(start, end), edge, &share);
    offer(cast, distance, end, rpb_along(start, edge, share));
}

// Seen from the corner, the core comes the other way.
static void cast_at_corner(round_cast *cast, rpb_dvec end, rpb_dvec core, rpb_dvec corner)
{
    double share = 0;
    double distance = reach_segment(cast, rpb_sub(corner, end), rpb_scale(core, -1), &share);
    offer(cast, distance, rpb_along(end, core, share), corner);
}

// The two lines come a radius apart at one point of each. Where either lies beyond an end, it is
// that end which may touch.
static void cast_core(round_cast *cast, rpb_dvec end, rpb_dvec core, rpb_dvec start, rpb_dvec edge)
{
    rpb_dvec normal = rpb_cross(core, edge), offset = rpb_sub(start, end);
    double squared = rpb_dot(normal, normal), speed = rpb_dot(normal, cast->direction);
    double gap = rpb_dot(normal, offset), reach = copysign(cast->radius * sqrt(squared), speed);
    double distance = (gap - reach) / speed;
    rpb_dvec lever = rpb_cross(rpb_along(offset, cast->direction, -distance), normal);
    double on_core = -rpb_dot(lever, edge) / squared, on_edge = -rpb_dot(lever, core) / squared;
    if (on_core >= 0 && on_core <= 1 && on_edge >= 0 && on_edge <= 1) {
        offer(cast, distance, rpb_along(end, core, on_core), rpb_along(start, edge, on_edge));
        return;
    }
    bool is_parallel = !(fabs(on_core) + fabs(on_edge) < 0x1p20);
    if (is_parallel || on_core < 0) cast_end(cast, end, start, edge);
    if (is_parallel || on_core > 1) cast_end(cast, rpb_add(end, core), start, edge);
    if (is_parallel || on_edge < 0) cast_at_corner(cast, end, core, start);
    if (is_parallel || on_edge > 1) cast_at_corner(cast, end, core, rpb_add(start, edge));
}

bool rpb_cast_round_at_edges(const rpb_pair *pair, rpb_dvec direction, rpb_contact *contact)
{
    const rpb_dvec *p = pair->fixed->points, *ends = pair->mover->points;
    round_cast cast = {.direction = direction, .radius = pair->radius, .distance = INFINITY};
    for (int i = 0; i < 3; i++) {
        rpb_dvec edge = rpb_sub(p[i == 2 ? 0 : i + 1], p[i]);
        if (pair->mover->point_count == 1) {
            cast_end(&cast, ends[0], p[i], edge);
        } else {
            cast_core(&cast, ends[0], rpb_sub(ends[1], ends[0]), p[i], edge);
        }
    }
    if (!(cast.distance > 0 && cast.distance < INFINITY)) return false;

    // The two points are a radius apart, and the plane between them parts the shapes.
    rpb_dvec way = rpb_sub(rpb_along(cast.core, direction, cast.distance), cast.point), witness;
    double length = rpb_length(way);
    rpb_dvec normal = rpb_scale(way, 1 / length);
    double cleared = -rpb_dot(normal, direction) * cast.distance;
    double reach = rpb_dot(normal, rpb_pair_support(pair, normal, &witness)) + pair->radius;
    *contact = (rpb_contact){cast.distance, normal, cast.point};
    return fabs(length - pair->radius) <= pair->tolerance && reach + cleared <= pair->tolerance &&
           cleared > 2 * pair->tolerance && pair->radius > 0x1p10 * pair->tolerance;
}
