// Overlaps: the colliders that a probe touches or is sunk in, each judged alone.
#include "core/base/shortlist.h"
#include "core/query/way_out.h"

typedef struct overlapper {
    rpb_probing probing;
    rpb_shortlist hits;
    bool touches;        // The collider that is being looked at.
    rpb_meeting closest; // Of its pieces, if a hit is wanted.
} overlapper;

// One piece settles whether a collider counts, and whether it is sunk in.
static bool touch_piece(void *context, const rpb_piece *piece)
{
    overlapper *o = context;
    const rpb_mover *mover = &o->probing.mover;
    if (!rpb_touches_piece(mover, &piece->convex)) return true;
    bool is_first = !o->touches;
    o->touches = true;
    if (o->hits.capacity == 0) return false;
    rpb_meeting found = {*piece, rpb_measure_piece(mover, &piece->convex)};
    if (is_first || found.impact.depth > 0 || rpb_is_deeper(&found, &o->closest))
        o->closest = found;
    return found.impact.depth == 0;
}

// A solid is one piece, whose own way out has been measured.
static rpb_hit hit_on(overlapper *o, const rpb_record *record)
{
    rpb_meeting *m = &o->closest;
    rpb_hit hit;
    if (m->impact.depth > 0 && !rpb_shape_is_solid(record->shape) &&
        rpb_find_sunk_hit(&o->probing, record, &hit))
        return hit;
    rpb_find_point(m, &o->probing.mover, (rpb_dvec){0, 0, 0});
    rpb_write_hit(&m->piece, &m->impact.contact, &o->probing.start, &hit);
    hit.depth = rpb_saturate(m->impact.depth);
    if (m->impact.depth > 0) hit.flags |= RPB_HIT_OVERLAP;
    return hit;
}

static void list_collider(rpb_visit *visit, const rpb_record *record)
{
    overlapper *o = (overlapper *)visit;
    o->touches = false;
    rpb_find_pieces(&o->probing, (rpb_vicinity){.collider = record}, touch_piece, o);
    if (!o->touches) return;
    rpb_hit hit = o->hits.capacity > 0 ? hit_on(o, record) : (rpb_hit){0};
    rpb_shortlist_offer(&o->hits, &hit);
}

size_t rpb_overlap(const rpb_world *world, const rpb_probe *probe, uint32_t mask,
                   const rpb_cast_options *options, rpb_hit *hits, size_t capacity)
{
    overlapper o;
    rpb_ray here;
    if (!rpb_probing_at(&o.probing, world, probe, mask, options, &here)) return 0;
    o.hits = (rpb_shortlist){hits, sizeof *hits, hits ? capacity : 0, rpb_hit_precedes, 0};
    o.probing.visit.collider = list_collider;
    rpb_visit_world(&o.probing.visit);
    return rpb_shortlist_finish(&o.hits);
}

bool rpb_overlap_any(const rpb_world *world, const rpb_probe *probe, uint32_t mask,
                     const rpb_cast_options *options)
{
    overlapper o;
    rpb_ray here;
    if (!rpb_probing_at(&o.probing, world, probe, mask, options, &here)) return false;
    o.hits.capacity = 0;
    o.touches = false;
    rpb_find_pieces(&o.probing, (rpb_vicinity){0}, touch_piece, &o);
    return o.touches;
}
