// The planes around a probe. Each round takes the nearest piece that no plane so far accounts for,
// so a surface gives one contact however it is cut up, and its buried sides give none.
#include "core/base/shortlist.h"
#include "core/query/way_out.h"

typedef struct plane {
    rpb_dvec normal;
    double reach; // Of the probe behind it.
    rpb_piece piece;
    rpb_hit hit;
} plane;

typedef struct gatherer {
    rpb_probing probing;
    // Pieces are measured from within the skin. Where the probe touches an edge any of several
    // normals would do, but from there only one is the nearest, and a buried side is farther.
    rpb_mover core;
    double margin;
    plane planes[RPB_MAX_CONTACTS];
    size_t count;
    bool has_nearest;
    rpb_meeting nearest;
} gatherer;

static bool lies_behind(const rpb_mover *mover, const rpb_piece *piece, const plane *face)
{
    return rpb_reach_behind(mover, &piece->convex, face->normal) <= face->reach + 2 * mover->skin;
}

static bool is_accounted_for(const gatherer *g, const rpb_piece *piece)
{
    for (size_t i = 0; i < g->count; i++)
        if (lies_behind(&g->probing.mover, piece, &g->planes[i])) return true;
    return false;
}

// In skins: how much the core is drawn in, and the most that this can add to a distance.
enum { CORE_DEPTH = 2, CORE_ROOM = 16 };

static bool measure_piece(void *context, const rpb_piece *piece)
{
    gatherer *g = context;
    const rpb_mover *mover = &g->probing.mover;
    if (is_accounted_for(g, piece)) return true;
    rpb_meeting found = {*piece, rpb_measure_piece(&g->core, &piece->convex)};
    const rpb_contact *contact = &found.impact.contact;
    if (!(contact->distance <= g->margin + CORE_ROOM * mover->skin) ||
        -rpb_reach_behind(mover, &piece->convex, contact->normal) > g->margin + mover->skin)
        return true;
    if (!g->has_nearest || rpb_is_deeper(&found, &g->nearest)) g->nearest = found;
    g->has_nearest = true;
    return true;
}

// Whether a point lies in the plane of a contact that has been found.
static bool is_in_a_plane(const gatherer *g, rpb_dvec point)
{
    for (const plane *p = g->planes; p < g->planes + g->count; p++) {
        rpb_dvec top = rpb_convex_support(&p->piece.convex, p->normal);
        double height = rpb_dot(p->normal, rpb_sub(point, top)) - p->piece.convex.radius;
        if (fabs(height) <= 2 * g->probing.mover.skin) return true;
    }
    return false;
}

// The normal of a face beside a contact, if that is as good as its own. An edge in a crease, such
// as the foot of a ramp, is no surface of its own: there any face will do that the probe is clear
// of.
static rpb_dvec plainest_normal(const gatherer *g, const rpb_meeting *m)
{
    const rpb_mover *mover = &g->probing.mover;
    const rpb_convex *piece = &m->piece.convex;
    rpb_dvec faces[RPB_MOST_FACES], normal = m->impact.contact.normal, best = normal;
    bool is_in_crease = is_in_a_plane(g, m->impact.contact.point);
    double reach = rpb_reach_behind(mover, piece, normal);
    double most = is_in_crease ? rpb_max(reach, 0) : reach;
    double likeness = is_in_crease ? 0x1p-10 : RPB_SAME_NORMAL;
    for (int i = rpb_faces_near(piece, &m->impact.contact, faces); i-- > 0;) {
        double along = rpb_dot(faces[i], normal);
        rpb_dvec face = rpb_scale(faces[i], copysign(1, along));
        if (fabs(along) > likeness && rpb_reach_behind(mover, piece, face) <= most + mover->skin)
            likeness = fabs(along), best = face;
    }
    return best;
}

// A buried side can tie with the face that covers it, and come first. It then gives way here.
static void add_plane(gatherer *g, rpb_meeting *m, rpb_dvec normal)
{
    const rpb_mover *mover = &g->probing.mover;
    rpb_find_point(m, mover, rpb_scale(m->impact.contact.normal, -m->impact.contact.distance));
    m->impact.contact.normal = normal;
    plane added = {normal, rpb_reach_behind(mover, &m->piece.convex, normal), m->piece, {0}};
    rpb_write_hit(&m->piece, &m->impact.contact, &g->probing.start, &added.hit);
    if (added.reach < -mover->skin) added.hit.distance = rpb_saturate(-added.reach);
    if (added.reach > mover->skin) added.hit.depth = rpb_saturate(added.reach);
    if (added.hit.depth > 0) added.hit.flags |= RPB_HIT_OVERLAP;

    size_t kept = 0;
    for (size_t i = 0; i < g->count; i++)
        if (!lies_behind(mover, &g->planes[i].piece, &added)) g->planes[kept++] = g->planes[i];
    g->planes[kept] = added;
    g->count = kept + 1;
}

// A probe that is sunk deep may be nearest to a piece's inner edge, so its way out is asked first.
static void start_from_way_out(gatherer *g)
{
    rpb_meeting m;
    rpb_way_out way;
    if (!rpb_find_way_out(&g->probing, NULL, &m, &way)) return;
    for (int i = 0; i < way.count; i++) {
        m.piece = way.barriers[i].piece;
        m.impact = rpb_measure_piece(&g->probing.mover, &m.piece.convex);
        double skin = g->probing.mover.skin;
        if (way.barriers[i].depth > skin && m.impact.contact.distance <= skin)
            add_plane(g, &m, way.barriers[i].normal);
    }
}

static bool contact_precedes(const void *first, const void *second)
{
    const rpb_hit *a = first, *b = second;
    if (a->depth != b->depth) return a->depth > b->depth;
    if (rpb_hit_precedes(a, b) || rpb_hit_precedes(b, a)) return rpb_hit_precedes(a, b);
    return a->triangle < b->triangle;
}

size_t rpb_find_contacts(const rpb_world *world, const rpb_probe *probe, float margin,
                         uint32_t mask, const rpb_cast_options *options, rpb_hit *hits,
                         size_t capacity)
{
    gatherer g;
    rpb_ray here;
    if (!(margin >= 0) || !rpb_probing_at(&g.probing, world, probe, mask, options, &here)) return 0;
    g.margin = rpb_min(margin, FLT_MAX / 4);
    g.count = 0;
    g.core = rpb_mover_shrunk(&g.probing.mover, CORE_DEPTH * g.probing.mover.skin);
    rpb_vicinity around = {.margin = g.margin + CORE_ROOM * g.probing.mover.skin};
    start_from_way_out(&g);
    for (int round = 0; round < 2 * RPB_MAX_CONTACTS && g.count < RPB_MAX_CONTACTS; round++) {
        g.has_nearest = false;
        rpb_find_pieces(&g.probing, around, measure_piece, &g);
        if (!g.has_nearest) break;
        add_plane(&g, &g.nearest, plainest_normal(&g, &g.nearest));
    }
    rpb_shortlist list = {hits, sizeof *hits, hits ? capacity : 0, contact_precedes, 0};
    for (size_t i = 0; i < g.count; i++)
        rpb_shortlist_offer(&list, &g.planes[i].hit);
    return rpb_shortlist_finish(&list);
}
