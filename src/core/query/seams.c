// Judges a contact by the other pieces around the probe at that instant.
#include "core/query/seams.h"

// The most normals that can meet at the corner of a block, less the one that is left.
enum { MOST_YIELDS = 3 };

static double slope_of(const rpb_mover *mover, const rpb_meeting *meeting)
{
    return -rpb_dot(meeting->impact.contact.normal, mover->direction);
}

typedef struct hearing {
    rpb_mover mover; // At the instant of the meeting.
    rpb_mover grown; // The same, with all that is near enough to count.
    const rpb_piece *first;
    rpb_meeting claim; // The normal that stands so far, and the piece that it is of.
    bool is_claim_a_face, has_rival;
    rpb_meeting rival;
} hearing;

static bool clears(const rpb_mover *mover, rpb_dvec normal, const rpb_piece *piece)
{
    return rpb_reach_behind(mover, &piece->convex, normal) <= 2 * mover->skin;
}

// A rival's normal stops the probe, and accounts for the claim's piece as well. Where each accounts
// for the other's, only a face outranks an edge.
static bool hear_rival(void *context, const rpb_piece *piece)
{
    hearing *h = context;
    const rpb_mover *mover = &h->mover;
    rpb_dvec claimed = h->claim.impact.contact.normal;
    if (rpb_is_same_piece(piece, &h->claim.piece)) return true;
    bool is_cleared = clears(mover, claimed, piece);
    if (is_cleared && h->is_claim_a_face) return true;

    rpb_meeting m = {.piece = *piece};
    if (!rpb_touches_piece(&h->grown, &piece->convex)) return true;
    if (!rpb_sweep_piece(mover, &piece->convex, INFINITY, &m.impact)) return true;
    rpb_dvec normal = m.impact.contact.normal;
    double slope = slope_of(mover, &m);
    if (m.impact.depth > 0 || m.impact.contact.distance * slope > 2 * mover->skin ||
        rpb_dot(normal, claimed) > 1 - 0x1p-40 || !clears(mover, normal, &h->claim.piece) ||
        !clears(mover, normal, h->first) ||
        (is_cleared && !rpb_is_face_normal(&piece->convex, normal)))
        return true;

    double best = h->has_rival ? slope_of(mover, &h->rival) : -INFINITY;
    if (slope > best || (slope == best && rpb_piece_precedes(piece, &h->rival.piece))) h->rival = m;
    h->has_rival = true;
    return true;
}

bool rpb_give_way(const rpb_probing *probing, rpb_meeting *meeting)
{
    double distance = meeting->impact.contact.distance;
    rpb_dvec shift = rpb_scale(probing->mover.direction, distance);
    hearing h;
    h.mover = rpb_mover_shifted(&probing->mover, shift);
    h.mover.skin += 0x1p-23 * distance; // As if it had started here.
    h.grown = h.mover;
    h.grown.convex.radius += h.mover.skin;
    h.first = &meeting->piece;
    h.claim = *meeting;
    int yields = 0;
    for (; yields < MOST_YIELDS && !h.claim.impact.is_firm; yields++) {
        h.is_claim_a_face =
            rpb_is_face_normal(&h.claim.piece.convex, h.claim.impact.contact.normal);
        h.has_rival = false;
        rpb_find_pieces(probing, (rpb_vicinity){NULL, shift, h.mover.skin}, hear_rival, &h);
        if (!h.has_rival) break;
        h.claim = h.rival;
    }
    meeting->impact.contact.normal = h.claim.impact.contact.normal;
    return yields > 0;
}

typedef struct flush_search {
    const rpb_mover *start;
    rpb_mover mover; // At the instant of the meeting.
    const rpb_barrier *surface;
    double tolerance;
    bool is_still_sunk;
} flush_search;

static bool is_flush(const flush_search *s, const rpb_piece *piece)
{
    double depth = rpb_reach_behind(s->start, &piece->convex, s->surface->normal);
    return fabs(depth - s->surface->depth) <= s->tolerance;
}

// Only a face can be part of a larger surface.
static bool is_flat(const rpb_mover *start, const rpb_barrier *barrier)
{
    const rpb_convex *piece = &barrier->piece.convex;
    if (rpb_is_face_normal(piece, barrier->normal)) return true;
    rpb_mover out = rpb_mover_shifted(start, rpb_scale(barrier->normal, barrier->depth));
    rpb_contact touch = rpb_measure_piece(&out, piece).contact;
    rpb_dvec faces[RPB_MOST_FACES];
    for (int i = rpb_is_triangle(piece) ? 0 : rpb_faces_near(piece, &touch, faces); i-- > 0;)
        if (rpb_dot(faces[i], barrier->normal) > 1 - 0x1p-24) return true;
    return false;
}

static bool look_for_sunk(void *context, const rpb_piece *piece)
{
    flush_search *s = context;
    s->is_still_sunk = is_flush(s, piece) && rpb_touches_piece(&s->mover, &piece->convex) &&
                       rpb_measure_piece(&s->mover, &piece->convex).depth > 0;
    return !s->is_still_sunk;
}

bool rpb_is_more_of_the_same(const rpb_probing *probing, const rpb_way_out *way,
                             const rpb_meeting *meeting)
{
    const rpb_mover *start = &probing->mover;
    double distance = meeting->impact.contact.distance;
    rpb_dvec shift = rpb_scale(start->direction, distance);
    flush_search s = {.start = start, .mover = rpb_mover_shifted(start, shift)};
    for (int i = 0; i < way->count && !s.is_still_sunk; i++) {
        // A face whose corners are rounded to floats leans by about their error.
        s.surface = &way->barriers[i];
        double lean = 0x1p-22 * rpb_largest(probing->start) / s.surface->piece.convex.size;
        s.tolerance = 2 * rpb_skin_at(start, distance) + lean * (distance + start->convex.size);
        if (is_flush(&s, &meeting->piece) && is_flat(start, s.surface))
            rpb_find_pieces(probing, (rpb_vicinity){NULL, shift, 0}, look_for_sunk, &s);
    }
    return s.is_still_sunk;
}
