// The rules of contact, over GJK.
#include "shape/impact.h"

// A direction in floats wanders from the one meant by less than this for each unit travelled.
static const double WANDER = 0x1p-20;

double rpb_skin_of(const rpb_convex *probe, rpb_dvec start)
{
    return 0x1p-15 * probe->size + 0x1p-23 * (rpb_largest(start) + rpb_largest(probe->inner));
}

// For two that touch or overlap at the start.
static rpb_impact measure(const rpb_mover *mover, const rpb_convex *piece, rpb_dvec front)
{
    rpb_pair pair = rpb_pair_of(&mover->convex, piece);
    rpb_contact contact =
        rpb_measure_pair(&pair, rpb_sub(rpb_scale(front, 0x1p-10), mover->direction));
    double depth = -contact.distance > mover->skin + pair.tolerance ? -contact.distance : 0;
    contact.distance = 0;
    return (rpb_impact){contact, depth};
}

// Whether the probe would go on to reach deeper than its skin, from a distance at which it touches.
static rpb_approach press_on(const rpb_mover *mover, const rpb_convex *piece, double distance,
                             rpb_contact *deeper)
{
    rpb_convex shrunk = rpb_convex_shrunk(&mover->convex, mover->skin + WANDER * distance);
    rpb_pair pair = rpb_pair_of(&shrunk, piece);
    return rpb_gjk_cast(&pair, &(rpb_path){mover->direction, distance, INFINITY, WANDER}, deeper);
}

// Where two edges meet, any of several normals would do. The one by which the probe would go in is
// then the one that stops it.
static void prefer_normal(rpb_contact *touch, const rpb_contact *deeper)
{
    if (rpb_dot(touch->normal, deeper->normal) < 0.999) touch->normal = deeper->normal;
}

static bool start_in_contact(const rpb_mover *mover, const rpb_convex *piece, rpb_dvec front,
                             rpb_impact *impact)
{
    rpb_contact deeper;
    rpb_approach approach = press_on(mover, piece, 0, &deeper);
    if (approach == RPB_PASSES) return false;
    *impact = measure(mover, piece, front);
    if (impact->depth > 0) return true;
    double slope = -rpb_dot(impact->contact.normal, mover->direction);
    if (approach == RPB_ARRIVES && slope <= WANDER) impact->contact.normal = deeper.normal;
    return approach == RPB_ARRIVES || slope > WANDER;
}

bool rpb_sweep_piece(const rpb_mover *mover, const rpb_convex *piece, rpb_dvec front, double limit,
                     rpb_impact *impact)
{
    rpb_pair pair = rpb_pair_of(&mover->convex, piece);
    rpb_contact *touch = &impact->contact, deeper;
    rpb_approach approach = rpb_gjk_cast(&pair, &(rpb_path){mover->direction, 0, limit, 0}, touch);
    if (approach == RPB_PASSES) return false;
    if (approach == RPB_IS_ALREADY) return start_in_contact(mover, piece, front, impact);
    impact->depth = 0;

    // A radius that comes in at this slope is bound to sink by radius * slope^2 / 2.
    double slope = -rpb_dot(touch->normal, mover->direction);
    if (pair.radius * slope * slope > 4 * (mover->skin + WANDER * touch->distance)) return true;
    approach = press_on(mover, piece, touch->distance, &deeper);
    if (approach == RPB_ARRIVES && pair.radius == 0) prefer_normal(touch, &deeper);
    return approach != RPB_PASSES;
}

bool rpb_overlap_piece(const rpb_mover *mover, const rpb_convex *piece, rpb_dvec front,
                       rpb_impact *impact)
{
    // A path of no length, on which the first plane that parts the two ends the search.
    rpb_pair pair = rpb_pair_of(&mover->convex, piece);
    rpb_path nowhere = {{0, 0, 0}, 0, 0, 0};
    if (rpb_gjk_cast(&pair, &nowhere, &impact->contact) == RPB_PASSES) return false;
    *impact = measure(mover, piece, front);
    return true;
}
