// Sweeps: which of the pieces along a probe's way stops it.
#include "core/base/shortlist.h"
#include "core/query/seams.h"
#include "core/shape/box_side.h"

typedef enum goal { CLOSEST, ANY, ALL } goal;

// A meeting, with what ranks it.
typedef struct contender {
    rpb_meeting meeting;
    float distance, slope;
    bool has_given_way;
    bool is_guess; // It has only the rank that it could have at best.
} contender;

typedef struct sweeper {
    rpb_probing probing;
    goal goal;
    rpb_shortlist hits;
    const rpb_way_out *skipped; // If the probe passes through what it starts sunk in.
    bool hears_rivals;          // Whether contenders give way before they are ranked.
    bool guesses;               // Whether a guess may stand as the best until the end.
    bool is_sunk;
    contender *best, *next; // The best is NULL until one is met.
    contender room[2];
} sweeper;

// Of surfaces that are met at one instant, the one that stands most against the motion stops it.
// That does not depend on how they are cut into pieces, or on their names.
RPB_INLINE bool beats(const contender *a, const contender *b)
{
    if (!b) return true;
    if (a->distance != b->distance) return a->distance < b->distance;
    if (a->has_given_way != b->has_given_way) return b->has_given_way;
    if (a->slope != b->slope) return a->slope > b->slope;
    const rpb_meeting *own = &a->meeting, *other = &b->meeting;
    if (own->impact.is_centred != other->impact.is_centred &&
        rpb_of_one_collider(&own->piece, &other->piece))
        return own->impact.is_centred;
    return rpb_piece_precedes(&own->piece, &other->piece);
}

RPB_INLINE float slope_of(const sweeper *s, const contender *c)
{
    return (float)-rpb_dot(c->meeting.impact.contact.normal, s->probing.mover.direction);
}

RPB_INLINE void rank(const sweeper *s, contender *c)
{
    const rpb_contact *contact = &c->meeting.impact.contact;
    c->distance = (float)(s->probing.visit.search.line.min + contact->distance) + 0.0f;
    c->slope = slope_of(s, c);
    c->has_given_way = c->is_guess = false;
}

// Whatever could round into the range.
static double limit_of(const sweeper *s)
{
    const rpb_line *line = &s->probing.visit.search.line;
    return line->max * (1 + 0x1p-22) - line->min;
}

RPB_INLINE void keep(sweeper *s)
{
    s->best = s->next;
    s->next = &s->room[s->best == s->room];
    s->probing.visit.search.line.max = s->best->distance;
}

// Keeps the next contender, which has been ranked, if it is the best.
static void consider(sweeper *s)
{
    contender *c = s->next;
    rpb_visit *visit = &s->probing.visit;
    if (c->meeting.impact.depth > 0) {
        s->is_sunk = !visit->options->skip_overlaps;
        if (s->is_sunk) rpb_visit_stop(visit);
        return;
    }
    if (!(c->distance <= visit->search.line.max)) return;
    if (s->hears_rivals && rpb_give_way(&s->probing, &c->meeting)) {
        c->slope = slope_of(s, c);
        c->has_given_way = true;
    }
    if (!beats(c, s->best)) return;
    if (s->skipped && rpb_is_more_of_the_same(&s->probing, s->skipped, &c->meeting)) return;
    keep(s);
    if (s->goal == ANY) rpb_visit_stop(visit);
}

static bool solve(const sweeper *s, contender *c)
{
    rpb_meeting *m = &c->meeting;
    if (!rpb_sweep_piece(&s->probing.mover, &m->piece.convex, limit_of(s), &m->impact))
        return false;
    rank(s, c);
    return true;
}

// A flat foot reaches many triangles at one instant. A plane between the two says how well each
// could rank at best, so that most lose unsolved. For that to change no answer, one that is solved
// is held to the same bound.
typedef struct bound {
    float distance, slope;
    rpb_dvec normal;
    bool is_centred;
} bound;

RPB_INLINE bound bound_of(const contender *c)
{
    const rpb_impact *impact = &c->meeting.impact;
    return (bound){c->distance, c->slope, impact->contact.normal, impact->is_centred};
}

RPB_INLINE void hold_to(const bound *b, bool takes_normal, contender *c)
{
    rpb_impact *impact = &c->meeting.impact;
    impact->depth = 0;
    if (c->distance > b->distance) return;
    c->distance = b->distance;
    impact->is_centred &= b->is_centred;
    if (!takes_normal && c->slope <= b->slope) return;
    impact->is_firm &= rpb_dot(impact->contact.normal, b->normal) > RPB_SAME_NORMAL;
    impact->contact.normal = b->normal;
    c->slope = b->slope;
}

// False if it does not stop the probe, or cannot beat `rival`.
static bool solve_from_face(const sweeper *s, contender *c, const contender *rival)
{
    rpb_meeting *m = &c->meeting;
    rpb_landing landing =
        rpb_land_on_face(&s->probing.mover, &m->piece.convex, limit_of(s), &m->impact);
    if (landing == RPB_LANDS_NOWHERE) return false;
    if (landing == RPB_LANDS_UNKNOWN) return solve(s, c);
    rank(s, c);
    if (landing == RPB_LANDS_INSIDE) return true;
    bound plane = bound_of(c);
    if (!beats(c, rival) || !solve(s, c)) return false;
    hold_to(&plane, true, c);
    return true;
}

static bool solve_triangle(const sweeper *s, contender *c, const contender *rival)
{
    return rpb_convex_complete_triangle(&c->meeting.piece.convex) && solve_from_face(s, c, rival);
}

// For a contender that has the rank of a box's side.
static bool solve_from_side(const sweeper *s, contender *c)
{
    bound side = bound_of(c);
    if (!solve_triangle(s, c, NULL)) return false;
    hold_to(&side, false, c);
    return true;
}

static void meet_triangle(rpb_visit *visit, const rpb_facet *facet)
{
    sweeper *s = (sweeper *)visit;
    const rpb_mover *mover = &s->probing.mover;
    contender *c = s->next;
    rpb_meeting *m = &c->meeting;
    if (!rpb_probing_piece(&s->probing, facet, &m->piece)) return;
    rpb_landing landing = mover->has_sides
                              ? rpb_land_with_side(mover, &m->piece.convex, limit_of(s), &m->impact)
                              : RPB_LANDS_UNKNOWN;
    if (landing == RPB_LANDS_NOWHERE) return;
    if (landing == RPB_LANDS_UNKNOWN) {
        if (solve_triangle(s, c, s->best)) consider(s);
        return;
    }
    // Where the screen found no later axis, the side is nearly always what touches.
    rank(s, c);
    c->is_guess = s->guesses && visit->nearest <= c->distance;
    if (!beats(c, s->best) || !(c->distance <= visit->search.line.max)) return;
    if (c->is_guess) {
        keep(s);
    } else if (solve_from_side(s, c)) {
        consider(s);
    }
}

static void meet_collider(rpb_visit *visit, const rpb_record *record)
{
    sweeper *s = (sweeper *)visit;
    if (!rpb_shape_is_solid(record->shape)) {
        rpb_visit_triangles(visit, record);
        return;
    }
    rpb_solid_piece(record, &s->probing.start, &s->next->meeting.piece);
    if (solve_from_face(s, s->next, s->best)) consider(s);
}

static void look(sweeper *s, const rpb_record *collider)
{
    s->best = NULL;
    s->is_sunk = false;
    if (collider) {
        meet_collider(&s->probing.visit, collider);
    } else {
        rpb_visit_merged_world(&s->probing.visit);
    }
}

// Solves the best, which is a guess, and says whether it ranks as was guessed.
static bool confirm(sweeper *s)
{
    contender *c = s->best;
    bound guess = bound_of(c);
    return solve_from_side(s, c) && c->distance == guess.distance && c->slope == guess.slope &&
           c->meeting.impact.is_centred == guess.is_centred;
}

// Finds what stops the probe: of one collider, or with NULL of all.
static bool find_hit(sweeper *s, const rpb_record *collider, rpb_hit *hit)
{
    const rpb_probing *probing = &s->probing;
    float max = probing->visit.search.line.max;
    s->hears_rivals = false;
    s->guesses = hit && !s->skipped && rpb_is_sharp_box(&probing->mover);
    look(s, collider);
    s->guesses = false;
    if (!s->is_sunk && s->best && s->best->is_guess && !confirm(s)) {
        s->probing.visit.search.line.max = max;
        look(s, collider);
    }
    if (!hit) return s->is_sunk || s->best;
    if (s->is_sunk) {
        bool has_hit = rpb_find_sunk_hit(probing, collider, hit);
        if (has_hit) hit->distance = probing->visit.search.line.min + 0.0f;
        return has_hit;
    }
    if (!s->best) return false;

    // Few hits are on a buried side, so only then are all that tie with it heard.
    if (!s->best->meeting.impact.is_firm && rpb_give_way(probing, &s->best->meeting)) {
        s->hears_rivals = true;
        look(s, collider);
        if (!s->best) return false; // Only under a predicate that is not pure.
    }
    rpb_meeting *m = &s->best->meeting;
    rpb_find_point(m, &probing->mover,
                   rpb_scale(probing->mover.direction, m->impact.contact.distance));
    rpb_write_hit(&m->piece, &m->impact.contact, &probing->start, hit);
    hit->distance = s->best->distance;
    return true;
}

static void list_collider(rpb_visit *visit, const rpb_record *record)
{
    sweeper *s = (sweeper *)visit;
    float max = visit->search.line.max;
    rpb_hit hit;
    if (find_hit(s, record, s->hits.capacity > 0 ? &hit : NULL))
        rpb_shortlist_offer(&s->hits, &hit);
    visit->search.line.max = max;
}

static size_t run(sweeper *s, rpb_hit *hits, size_t capacity)
{
    if (s->goal != ALL) return find_hit(s, NULL, hits);
    s->hits = (rpb_shortlist){hits, sizeof *hits, hits ? capacity : 0, rpb_hit_precedes, 0};
    rpb_visit_world(&s->probing.visit);
    return rpb_shortlist_finish(&s->hits);
}

RPB_NOINLINE size_t run_skipping_overlaps(sweeper *s, rpb_hit *hits, size_t capacity)
{
    rpb_meeting deepest;
    rpb_way_out way;
    if (rpb_find_way_out(&s->probing, NULL, &deepest, &way)) s->skipped = &way;
    size_t count = run(s, hits, capacity);
    s->skipped = NULL;
    return count;
}

static size_t sweep(goal wanted, const rpb_world *world, const rpb_probe *probe, const rpb_ray *ray,
                    size_t index, const rpb_cast_options *options, rpb_hit *hits, size_t capacity)
{
    sweeper s; // Most of it is room, which is not worth clearing.
    rpb_visit *visit = &s.probing.visit;
    if (!rpb_probing_along(&s.probing, world, probe, ray, options)) return 0;
    visit->search.index = index;
    visit->collider = wanted == ALL ? list_collider : meet_collider;
    visit->triangle = meet_triangle;
    s.goal = wanted;
    s.skipped = NULL;
    s.next = s.room;
    return visit->options->skip_overlaps ? run_skipping_overlaps(&s, hits, capacity)
                                         : run(&s, hits, capacity);
}

bool rpb_sweep(const rpb_world *world, const rpb_probe *probe, const rpb_ray *ray,
               const rpb_cast_options *options, rpb_hit *hit)
{
    return sweep(hit ? CLOSEST : ANY, world, probe, ray, 0, options, hit, 1) > 0;
}

bool rpb_sweep_any(const rpb_world *world, const rpb_probe *probe, const rpb_ray *ray,
                   const rpb_cast_options *options)
{
    return rpb_sweep(world, probe, ray, options, NULL);
}

size_t rpb_sweep_all(const rpb_world *world, const rpb_probe *probe, const rpb_ray *ray,
                     const rpb_cast_options *options, rpb_hit *hits, size_t capacity)
{
    return sweep(ALL, world, probe, ray, 0, options, hits, capacity);
}

size_t rpb_sweep_batch(const rpb_world *world, const rpb_probe *probe, const rpb_ray *rays,
                       size_t count, const rpb_cast_options *options, rpb_hit *hits)
{
    size_t hit_count = 0;
    for (size_t i = 0; rays && hits && i < count; i++) {
        rpb_write_miss(&hits[i]);
        hit_count += sweep(CLOSEST, world, probe, &rays[i], i, options, &hits[i], 1);
    }
    return hit_count;
}
