// Finds the move that a few planes allow, by trying each plane and each pair.
#include "kits/character/slide.h"

// A share of a move: 0.06 degrees. A body that pushes so squarely at a wall does not creep along
// it.
static const double NEXT_TO_NOTHING = 0x1p-10;

rpb_dvec rpb_next_normal(rpb_dvec old, const rpb_hit *hit, rpb_dvec move)
{
    rpb_dvec normal = rpb_normalize(rpb_widen(hit->normal));
    if (rpb_dot(normal, old) < 1 - 0x1p-22) return normal;
    return rpb_normalize(rpb_along(old, rpb_normalize(move), -0x1p-11));
}

void rpb_add_plane(rpb_planes *planes, const rpb_hit *hit, rpb_dvec move)
{
    rpb_dvec nearest = {0, 0, 0}, normal = rpb_widen(hit->normal);
    for (size_t i = 0; i < planes->count; i++)
        if (rpb_dot(planes->normals[i], normal) > rpb_dot(nearest, normal))
            nearest = planes->normals[i];
    if (planes->count < RPB_MOST_PLANES)
        planes->normals[planes->count++] = rpb_next_normal(nearest, hit, move);
}

static bool is_allowed(const rpb_planes *planes, rpb_dvec move)
{
    double tolerance = 0x1p-26 * rpb_largest(move);
    for (size_t i = 0; i < planes->count; i++)
        if (rpb_dot(planes->normals[i], move) < -tolerance) return false;
    return true;
}

// Each candidate is a projection, so the longest is the nearest.
static void offer(const rpb_planes *planes, rpb_dvec candidate, rpb_dvec *best)
{
    if (rpb_dot(candidate, candidate) > rpb_dot(*best, *best) && is_allowed(planes, candidate))
        *best = candidate;
}

rpb_dvec rpb_clip_move(const rpb_planes *planes, rpb_dvec move)
{
    if (is_allowed(planes, move)) return move;
    const rpb_dvec none = {0, 0, 0}, *normals = planes->normals;
    rpb_dvec best = none;
    for (size_t i = 0; i < planes->count; i++) {
        offer(planes, rpb_along(move, normals[i], -rpb_dot(move, normals[i])), &best);
        for (size_t k = 0; k < i; k++) {
            rpb_dvec crease = rpb_normalize_or_zero(rpb_cross(normals[i], normals[k]));
            offer(planes, rpb_scale(crease, rpb_dot(move, crease)), &best);
        }
    }
    return rpb_length(best) > NEXT_TO_NOTHING * rpb_length(move) ? best : none;
}

void rpb_slide(rpb_body *body, rpb_dvec *at, rpb_dvec move, rpb_planes *planes)
{
    while (planes->count < RPB_MOST_PLANES) {
        rpb_dvec allowed = rpb_clip_move(planes, move);
        rpb_hit hit;
        double left;
        if (!rpb_body_sweep(body, at, allowed, &hit, &left)) return;
        move = rpb_scale(move, left);
        rpb_body_touch(body, &hit, rpb_scale(allowed, left));
        rpb_add_plane(planes, &hit, allowed);
    }
}
