// The rules of contact: over closed forms where a pair has them, and else over GJK.
#include "core/shape/impact.h"

#include "core/shape/box_triangle.h"
#include "core/shape/faces.h"
#include "core/shape/round_triangle.h"

static bool is_box_and_triangle(const rpb_mover *mover, const rpb_convex *piece)
{
    return rpb_is_sharp_box(mover) && rpb_is_triangle(piece);
}

rpb_impact rpb_measure_piece(const rpb_mover *mover, const rpb_convex *piece)
{
    rpb_pair pair = rpb_pair_of(&mover->convex, piece);
    rpb_dvec hint = rpb_sub(rpb_scale(piece->front, 0x1p-10), mover->direction);
    rpb_impact impact = {0};
    impact.lacks_point = is_box_and_triangle(mover, piece) &&
                         rpb_box_depth_in_triangle(mover, piece, hint, &impact.contact);
    if (!impact.lacks_point) impact.contact = rpb_measure_pair(&pair, hint);
    double depth = -impact.contact.distance;
    impact.depth = depth > mover->skin + pair.tolerance ? depth : 0;
    return impact;
}

bool rpb_touches_piece(const rpb_mover *mover, const rpb_convex *piece)
{
    if (is_box_and_triangle(mover, piece)) return rpb_box_touches_triangle(mover, piece);

    // A path of no length, on which the first plane that parts the two ends the search.
    rpb_pair pair = rpb_pair_of(&mover->convex, piece);
    rpb_contact unused;
    return rpb_gjk_cast(&pair, &(rpb_path){{0, 0, 0}, 0, 0, 0}, &unused) != RPB_PASSES;
}

// Whether the probe, once it has travelled, is within its skin of being clear along `normal`.
static bool only_grazes(const rpb_mover *mover, const rpb_convex *piece, double distance,
                        rpb_dvec normal)
{
    double reach = rpb_reach_behind(mover, piece, normal);
    return reach - distance * rpb_dot(normal, mover->direction) <= mover->skin;
}

// The gap once the probe is shifted and drawn in by its skin, in a way that tilts none of its
// sides.
static bool find_inner_gap(const rpb_mover *mover, const rpb_convex *piece, double skin,
                           rpb_dvec shift, rpb_contact *gap)
{
    const rpb_convex *whole = &mover->convex;
    rpb_convex inner =
        mover->has_sides && whole->radius == 0
            ? rpb_convex_scaled(whole, rpb_max(1 - skin * rpb_largest(mover->row_lengths), 0.5))
            : rpb_convex_shrunk(whole, skin);
    rpb_pair pair = rpb_pair_of(&inner, piece);
    return rpb_gjk_gap(&pair, shift, gap);
}

// Shrinking draws a slanted side in by less than the skin, and tilts it, so the shrunk probe can
// arrive at a corner that the true one only slides past. That side is then the nearest: at once, or
// if it arrived by an edge, a little farther on.
static bool slides_past(const rpb_mover *mover, const rpb_convex *piece, double distance,
                        const rpb_contact *arrival)
{
    double skin = rpb_skin_at(mover, distance), slope = -rpb_dot(arrival->normal, mover->direction);
    double on = arrival->distance + (slope > 0x1p-10 ? 8 * skin / slope : 0);
    rpb_contact gap;
    return find_inner_gap(mover, piece, 2 * skin, rpb_scale(mover->direction, on), &gap) &&
           -rpb_dot(gap.normal, mover->direction) <= RPB_WANDER &&
           only_grazes(mover, piece, distance, gap.normal);
}

// Whether the probe would go on to reach deeper than its skin, from a distance at which it touches.
static rpb_approach press_on(const rpb_mover *mover, const rpb_convex *piece, double distance,
                             rpb_contact *deeper)
{
    rpb_convex shrunk = rpb_convex_shrunk(&mover->convex, rpb_skin_at(mover, distance));
    rpb_pair pair = rpb_pair_of(&shrunk, piece);
    rpb_path on = {mover->direction, distance, INFINITY, RPB_WANDER};
    rpb_approach approach = rpb_gjk_cast(&pair, &on, deeper);
    bool is_doubtful = approach == RPB_ARRIVES && mover->form == RPB_FORM_OTHER &&
                       mover->convex.radius == 0 && !rpb_is_face_normal(piece, deeper->normal);
    return is_doubtful && slides_past(mover, piece, distance, deeper) ? RPB_PASSES : approach;
}

// A corner that comes down on a seam may meet an edge with one of its own slopes. If the flat face
// beside that edge would have stopped it too, that is the surface it has met.
static void prefer_face(const rpb_mover *mover, const rpb_convex *piece, rpb_contact *touch)
{
    rpb_dvec faces[RPB_MOST_FACES], best = touch->normal;
    double steepest = RPB_WANDER;
    for (int i = 0, count = rpb_faces_near(piece, touch, faces); i < count; i++) {
        double slope = rpb_dot(faces[i], mover->direction);
        rpb_dvec face = rpb_scale(faces[i], -copysign(1, slope));
        if (rpb_dot(face, touch->normal) > RPB_SAME_NORMAL) return;
        if (fabs(slope) > steepest && only_grazes(mover, piece, touch->distance, face))
            steepest = fabs(slope), best = face;
    }
    touch->normal = best;
}

// Two that only touch are measured with the skin off, where there is a gap: a depth of nothing
// between curved shapes is the slowest thing to find.
static bool start_in_contact(const rpb_mover *mover, const rpb_convex *piece, rpb_impact *impact)
{
    rpb_contact deeper;
    rpb_approach approach = press_on(mover, piece, 0, &deeper);
    if (approach == RPB_PASSES) return false;
    if (approach != RPB_ARRIVES ||
        !find_inner_gap(mover, piece, mover->skin, (rpb_dvec){0, 0, 0}, &impact->contact))
        *impact = rpb_measure_piece(mover, piece);
    impact->contact.distance = 0;
    if (impact->depth > 0) return true;
    double slope = -rpb_dot(impact->contact.normal, mover->direction);
    if (approach == RPB_ARRIVES && slope <= RPB_WANDER) impact->contact.normal = deeper.normal;
    prefer_face(mover, piece, &impact->contact);
    return approach == RPB_ARRIVES || slope > RPB_WANDER;
}

// For a probe that comes to touch a piece after its start: whether that stops it.
static bool arrive(const rpb_mover *mover, const rpb_convex *piece, rpb_impact *impact)
{
    // A radius that comes in at this slope is bound to sink by radius * slope^2 / 2.
    rpb_contact *touch = &impact->contact, deeper;
    double slope = -rpb_dot(touch->normal, mover->direction);
    double radius = mover->convex.radius + piece->radius;
    impact->is_firm = radius * slope * slope > 4 * rpb_skin_at(mover, touch->distance);
    if (impact->is_firm) return true;
    rpb_approach approach = press_on(mover, piece, touch->distance, &deeper);
    if (approach == RPB_PASSES || radius > mover->skin) return approach != RPB_PASSES;

    // Where two edges meet, any of several normals would do. The one by which the probe would go in
    // is then the one that stops it.
    if (approach == RPB_ARRIVES && rpb_dot(touch->normal, deeper.normal) < RPB_SAME_NORMAL &&
        only_grazes(mover, piece, touch->distance, deeper.normal))
        touch->normal = deeper.normal;
    prefer_face(mover, piece, touch);
    return true;
}

bool rpb_sweep_piece(const rpb_mover *mover, const rpb_convex *piece, double limit,
                     rpb_impact *impact)
{
    impact->depth = 0;
    impact->is_firm = impact->is_centred = impact->lacks_point = false;
    if (is_box_and_triangle(mover, piece)) {
        rpb_approach approach =
            rpb_sweep_box_at_triangle(mover, piece, limit, &impact->contact, &impact->is_firm);
        impact->lacks_point = true;
        if (approach == RPB_IS_ALREADY) {
            *impact = rpb_measure_piece(mover, piece);
            impact->contact.distance = 0;
        }
        return approach != RPB_PASSES;
    }
    rpb_pair pair = rpb_pair_of(&mover->convex, piece);
    if (mover->form == RPB_FORM_SEGMENT && rpb_is_triangle(piece) &&
        rpb_cast_round_at_edges(&pair, mover->direction, &impact->contact))
        return impact->contact.distance <= limit && arrive(mover, piece, impact);

    rpb_path path = {mover->direction, 0, limit, 0};
    rpb_approach approach = rpb_gjk_cast(&pair, &path, &impact->contact);
    if (approach == RPB_IS_ALREADY) return start_in_contact(mover, piece, impact);
    return approach == RPB_ARRIVES && arrive(mover, piece, impact);
}
