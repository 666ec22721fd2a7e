// The two GJK iterations. Both close in on a set from inside with a simplex, and from outside with
// the planes of its support points.
#include "core/shape/gjk.h"

#include "core/shape/simplex.h"

// Flat-sided shapes take a handful of steps, and two curved ones a few dozen.
enum { MOST_STEPS = 128 };

// Starts from the support point on the side of the target.
static rpb_dvec begin(const rpb_pair *pair, rpb_dvec target, rpb_simplex *simplex)
{
    rpb_dvec towards = rpb_sub(target, rpb_sub(pair->fixed->inner, pair->mover->inner));
    if (rpb_largest(towards) == 0) towards.y = 1;
    simplex->points[0] = rpb_pair_support(pair, towards, &simplex->witnesses[0]);
    simplex->weights[0] = 1;
    simplex->count = 1;
    return rpb_sub(target, simplex->points[0]);
}

// Adds the support point along a direction, unless it is there already, and returns it.
static rpb_dvec extend(const rpb_pair *pair, rpb_dvec direction, rpb_simplex *simplex)
{
    int last = simplex->count;
    rpb_dvec point = rpb_pair_support(pair, direction, &simplex->witnesses[last]);
    simplex->points[last] = point;
    simplex->weights[last] = 0;
    for (int i = 0; i < last; i++) {
        rpb_dvec old = simplex->points[i];
        if (old.x == point.x && old.y == point.y && old.z == point.z) return point;
    }
    simplex->count++;
    return point;
}

// `nearest` is the simplex's nearest point to the mover's place.
static rpb_contact contact_at(const rpb_pair *pair, const rpb_simplex *simplex, rpb_dvec nearest,
                              double distance, rpb_dvec normal)
{
    rpb_dvec on_core = rpb_simplex_witness(simplex);
    if (rpb_witness_is_mover(pair)) on_core = rpb_add(on_core, nearest);
    return (rpb_contact){distance, normal, rpb_along(on_core, normal, pair->fixed->radius)};
}

rpb_approach rpb_gjk_cast(const rpb_pair *pair, const rpb_path *path, rpb_contact *contact)
{
    rpb_simplex simplex;
    double t = path->start;
    rpb_dvec at = rpb_scale(path->direction, t), way = begin(pair, at, &simplex),
             normal = {0, 0, 0};
    double length = rpb_length(way);
    int stalls = 0;
    for (int step = 0; step < MOST_STEPS && length - pair->radius > pair->tolerance && stalls < 3;
         step++) {
        // If the plane that faces the mover is clear of it, it can go as far as that plane.
        rpb_dvec facing = rpb_scale(way, 1 / length);
        double gap = rpb_dot(facing, rpb_sub(at, extend(pair, facing, &simplex))) - pair->radius;
        bool advances = gap > 0.5 * pair->tolerance;
        if (advances) {
            double slope = -rpb_dot(facing, path->direction);
            if (slope <= path->least_slope) return RPB_PASSES;
            t += gap / slope;
            if (t > path->end) return RPB_PASSES;
            at = rpb_scale(path->direction, t);
            normal = facing;
        }
        double before = length;
        way = rpb_simplex_reduce(&simplex, at);
        length = rpb_length(way);
        stalls = advances ? 0 : stalls + !(length < before);
    }
    if (!(length < INFINITY)) return RPB_PASSES;
    if (rpb_largest(normal) == 0) return RPB_IS_ALREADY;

    // With a radius the way between the cores is long, and so the better normal.
    if (pair->radius > 0x1p10 * pair->tolerance && length > 0.5 * pair->radius)
        normal = rpb_scale(way, 1 / length);
    *contact = contact_at(pair, &simplex, rpb_sub(at, way), t, normal);
    return RPB_ARRIVES;
}

bool rpb_gjk_gap(const rpb_pair *pair, rpb_dvec shift, rpb_contact *contact)
{
    rpb_simplex simplex;
    rpb_dvec way = begin(pair, shift, &simplex);
    double length = rpb_length(way);
    int stalls = 0;
    for (int step = 0; step < MOST_STEPS && length > pair->tolerance && stalls < 3; step++) {
        rpb_dvec facing = rpb_scale(way, 1 / length);
        double at_least = rpb_dot(facing, rpb_sub(shift, extend(pair, facing, &simplex)));
        if (length - at_least <= pair->tolerance) break;
        double before = length;
        way = rpb_simplex_reduce(&simplex, shift);
        length = rpb_length(way);
        stalls += !(length < before);
    }
    bool is_apart = length > pair->tolerance;
    *contact = contact_at(pair, &simplex, rpb_sub(shift, way), length - pair->radius,
                          rpb_scale(way, is_apart ? 1 / length : 0));
    return is_apart;
}
