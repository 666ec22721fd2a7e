// The rules of contact, over GJK.
#include "core/shape/impact.h"

// A direction in floats wanders from the one meant by less than this for each unit travelled.
static const double WANDER = 0x1p-20;

// Normals whose cosine is above this are of one smooth surface, as far as the skin can tell.
static const double SAME_NORMAL = 0.999;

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

// How far the probe, once it has travelled, reaches behind the piece's plane that faces `normal`.
static double reach_behind(const rpb_mover *mover, const rpb_convex *piece, double distance,
                           rpb_dvec normal)
{
    rpb_pair pair = rpb_pair_of(&mover->convex, piece);
    rpb_dvec witness, farthest = rpb_pair_support(&pair, normal, &witness);
    return rpb_dot(normal, rpb_along(farthest, mover->direction, -distance)) + pair.radius;
}

// A corner that comes down on a seam may meet an edge with one of its own slopes. If the flat face
// beside that edge would have stopped it too, that is the surface it has met.
static void prefer_face(const rpb_mover *mover, const rpb_convex *piece, rpb_dvec front,
                        rpb_contact *touch)
{
    bool is_box = piece->shape && piece->shape->kind->type == RPB_SHAPE_BOX;
    rpb_dmat sides = is_box ? rpb_cofactors(&piece->linear) : (rpb_dmat){.x = front};
    const rpb_dvec faces[3] = {sides.x, sides.y, sides.z};
    rpb_dvec best = touch->normal;
    double steepest = WANDER;
    for (int i = 0; i < 3 && rpb_largest(faces[i]) > 0; i++) {
        rpb_dvec face = rpb_normalize(faces[i]);
        double slope = rpb_dot(face, mover->direction);
        face = rpb_scale(face, -copysign(1, slope));
        if (rpb_dot(face, touch->normal) > SAME_NORMAL) return;
        if (fabs(slope) > steepest &&
            reach_behind(mover, piece, touch->distance, face) <= mover->skin)
            steepest = fabs(slope), best = face;
    }
    touch->normal = best;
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
    prefer_face(mover, piece, front, &impact->contact);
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
    if (approach == RPB_PASSES || pair.radius > 0) return approach != RPB_PASSES;

    // Where two edges meet, any of several normals would do. The one by which the probe would go in
    // is then the one that stops it.
    if (approach == RPB_ARRIVES && rpb_dot(touch->normal, deeper.normal) < SAME_NORMAL &&
        reach_behind(mover, piece, touch->distance, deeper.normal) <= mover->skin)
        touch->normal = deeper.normal;
    prefer_face(mover, piece, front, touch);
    return true;
}

void rpb_leave_by_face(const rpb_mover *mover, const rpb_convex *triangle, rpb_dvec front,
                       rpb_impact *impact)
{
    double by_front = reach_behind(mover, triangle, 0, front);
    double by_back = reach_behind(mover, triangle, 0, rpb_scale(front, -1));
    impact->depth = rpb_min(by_front, by_back);
    impact->contact.normal = rpb_scale(front, by_front <= by_back ? 1 : -1);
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
