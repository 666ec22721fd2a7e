// The probe must get behind one plane of each piece, and the choice of those planes is a search.
// From where it has got to, it takes the piece that it is deepest in, adds one of that piece's
// planes, and solves for all its planes together. Each step is longer than the last, so a way is
// dropped once it is longer than one that has come free.
#include "core/query/way_out.h"

enum {
    MOST_NORMALS = 16,
    MOST_STEPS = 24, // Of one way.
    MOST_REFINEMENTS = 4,
    LOOK_COST = 16,   // In pieces measured,
    MOST_WORK = 3072, // as is this.
};

// A way is good enough within this share of the shortest that there could be.
static const double NEAR_ENOUGH = 1.001;

// Refining seldom shortens a way by more than this factor.
static const double RUNNER_UP = 2;

typedef struct search {
    const rpb_probing *probing;
    const rpb_record *collider;
    int work;
    double untried; // The shortest start of a way that was not followed.
    rpb_way_out best;
} search;

typedef struct sounding {
    rpb_mover mover, core; // What does not touch the core is surely not sunk in.
    const rpb_way_out *way;
    int count;
    rpb_meeting *deepest;
    double exit; // How far along `outward` it must go to clear all that it is sunk in.
    rpb_dvec outward;
} sounding;

static bool sound_piece(void *context, const rpb_piece *piece)
{
    sounding *s = context;
    const rpb_mover *mover = &s->mover;
    for (int i = 0; i < s->way->count; i++)
        if (rpb_reach_behind(mover, &piece->convex, s->way->barriers[i].normal) <= mover->skin)
            return true;
    if (!rpb_touches_piece(&s->core, &piece->convex)) return true;
    rpb_meeting found = {*piece, rpb_measure_piece(mover, &piece->convex)};
    if (!(found.impact.depth > 0)) return true;
    if (s->count++ == 0 || rpb_is_deeper(&found, s->deepest)) *s->deepest = found;
    if (rpb_largest(s->outward) > 0)
        s->exit = rpb_max(rpb_reach_behind(mover, &piece->convex, s->outward), s->exit);
    return true;
}

// Looks around the end of a way. The skin is thinner there, to leave room for the rounding of the
// caller's move.
static sounding sound(search *s, const rpb_way_out *way, rpb_dvec outward, rpb_meeting *deepest)
{
    sounding found = {.mover = rpb_mover_shifted(&s->probing->mover, way->move),
                      .way = way,
                      .deepest = deepest,
                      .outward = outward};
    if (way->length > 0) found.mover.skin *= 0.5;
    found.core = rpb_is_sharp_box(&found.mover)
                     ? found.mover
                     : rpb_mover_shrunk(&found.mover, 0.25 * found.mover.skin);
    rpb_find_pieces(s->probing, (rpb_vicinity){s->collider, way->move, 0}, sound_piece, &found);
    s->work += LOOK_COST + found.count;
    return found;
}

static bool is_sunk_after(search *s, const rpb_way_out *way, rpb_meeting *deepest)
{
    return sound(s, way, (rpb_dvec){0, 0, 0}, deepest).count > 0;
}

static int add_normal(rpb_dvec *normals, int count, rpb_dvec normal)
{
    if (!rpb_has_direction(normal)) return count;
    normal = rpb_normalize(rpb_rescale(normal));
    for (int i = 0; i < count; i++)
        if (rpb_dot(normals[i], normal) > 1 - 0x1p-40) return count;
    normals[count] = normal;
    return count + 1;
}

static int add_sides(rpb_dvec *normals, int count, const rpb_dmat *linear)
{
    rpb_dmat sides = rpb_cofactors(linear);
    for (int i = 0; i < 6; i++) {
        rpb_dvec side = i < 2 ? sides.y : i < 4 ? sides.x : sides.z;
        count = add_normal(normals, count, rpb_scale(side, i % 2 ? -1 : 1));
    }
    return count;
}

// The planes worth trying: that of the least depth, the piece's sides, and the probe's own.
static int list_normals(const rpb_mover *mover, const rpb_meeting *sunk, rpb_dvec *normals)
{
    const rpb_piece *piece = &sunk->piece;
    const rpb_dvec *p = piece->convex.points;
    int count = add_normal(normals, 0, sunk->impact.contact.normal);
    if (piece->triangle == RPB_NO_TRIANGLE) {
        count = add_sides(normals, count, &piece->convex.linear);
    } else {
        rpb_dvec wound = rpb_cross(rpb_sub(p[1], p[0]), rpb_sub(p[2], p[0]));
        count = add_normal(normals, count, piece->convex.front);
        count = add_normal(normals, count, rpb_scale(piece->convex.front, -1));
        for (int i = 0; i < 3; i++)
            count = add_normal(normals, count, rpb_cross(rpb_sub(p[(i + 1) % 3], p[i]), wound));
    }
    return add_sides(normals, count, &mover->convex.linear);
}

// The turns from a way's end that could still beat the best, shortest first.
static int list_turns(const search *s, const rpb_way_out *way, const rpb_meeting *sunk,
                      rpb_turn *turns)
{
    rpb_dvec normals[MOST_NORMALS];
    int count = 0;
    for (int i = 0, end = list_normals(&s->probing->mover, sunk, normals); i < end; i++) {
        rpb_turn next = rpb_plan_turn(&s->probing->mover, way, &sunk->piece, normals[i]);
        if (!(next.length * NEAR_ENOUGH < s->best.length)) continue;
        int place = count++;
        for (; place > 0 && turns[place - 1].length > next.length * (1 + 0x1p-30); place--)
            turns[place] = turns[place - 1];
        turns[place] = next;
    }
    return count;
}

// Takes the shortest turn each time, until the probe is free.
static void follow(search *s, rpb_way_out *way)
{
    rpb_meeting sunk;
    rpb_turn turns[MOST_NORMALS];
    for (int step = 0; is_sunk_after(s, way, &sunk); step++) {
        int count = step < MOST_STEPS ? list_turns(s, way, &sunk, turns) : 0;
        if (count == 0 || s->work > MOST_WORK) return;
        if (count > 1) s->untried = rpb_min(turns[1].length, s->untried);
        rpb_take_turn(way, &sunk.piece, &turns[0]);
    }
    s->best = *way;
}

// Tries every turn from the end of a way, and of the next `forks` too.
static void explore(search *s, const rpb_way_out *from, const rpb_meeting *sunk, int forks)
{
    rpb_turn turns[MOST_NORMALS];
    int count = list_turns(s, from, sunk, turns);
    for (int i = 0; i < count && turns[i].length * NEAR_ENOUGH < s->best.length; i++) {
        if (s->work > MOST_WORK) return;
        rpb_way_out way = *from;
        rpb_meeting next;
        rpb_take_turn(&way, &sunk->piece, &turns[i]);
        if (forks == 0) {
            follow(s, &way);
        } else if (is_sunk_after(s, &way, &next)) {
            explore(s, &way, &next, forks - 1);
        } else {
            s->best = way;
        }
    }
}

typedef struct cover_search {
    const rpb_mover *there; // At the end of the way.
    const rpb_piece *covered;
    rpb_dvec normal;
    double likeness; // Of the best face to that normal.
    rpb_barrier best;
} cover_search;

static bool offer_faces(void *context, const rpb_piece *piece)
{
    cover_search *c = context;
    const rpb_mover *there = c->there;
    rpb_contact touch = rpb_measure_piece(there, &piece->convex).contact;
    rpb_dvec faces[RPB_MOST_FACES];
    if (touch.distance > there->skin) return true;
    for (int i = rpb_faces_near(&piece->convex, &touch, faces); i-- > 0;) {
        double along = rpb_dot(faces[i], c->normal), likeness = fabs(along);
        rpb_dvec face = rpb_scale(faces[i], copysign(1, along));
        bool is_better = likeness > c->likeness ||
                         (likeness == c->likeness && rpb_piece_precedes(piece, &c->best.piece));
        if (is_better && rpb_reach_behind(there, &piece->convex, face) <= there->skin &&
            rpb_reach_behind(there, &c->covered->convex, face) <= there->skin) {
            c->best = (rpb_barrier){*piece, face, 0};
            c->likeness = likeness;
        }
    }
    return true;
}

// The plane between a barrier's piece and the probe at the end of the best way. Where the two touch
// it is a face, of that piece or another, if one is as good.
static rpb_barrier barrier_at_end(const search *s, const rpb_mover *there, const rpb_barrier *old)
{
    rpb_contact touch = rpb_measure_piece(there, &old->piece.convex).contact;
    if (touch.distance > there->skin) return (rpb_barrier){old->piece, touch.normal, 0};
    if (rpb_is_face_normal(&old->piece.convex, old->normal)) return *old;
    cover_search c = {there, &old->piece, old->normal, 0x1p-10, {old->piece, touch.normal, 0}};
    rpb_find_pieces(s->probing, (rpb_vicinity){s->collider, s->best.move, 0}, offer_faces, &c);
    return c.best;
}

// A plane only touches a curved piece or an edge, and those at the way's end may allow a shorter
// way. Returns whether they did.
static bool refine(search *s)
{
    const rpb_mover *mover = &s->probing->mover;
    rpb_mover there = rpb_mover_shifted(mover, s->best.move);
    rpb_way_out way = {.count = 0};
    bool is_changed = false;
    for (int i = 0; i < s->best.count; i++) {
        rpb_barrier b = barrier_at_end(s, &there, &s->best.barriers[i]);
        const rpb_barrier *old = &s->best.barriers[i];
        is_changed |= rpb_dot(b.normal, old->normal) < 1 - 0x1p-40 ||
                      !rpb_is_same_piece(&b.piece, &old->piece);
        double depth = rpb_reach_behind(mover, &b.piece.convex, b.normal);
        if (depth <= rpb_dot(way.move, b.normal) + 0.25 * mover->skin) continue;
        rpb_turn next = rpb_plan_turn(mover, &way, &b.piece, b.normal);
        if (!(next.length < INFINITY)) return false;
        rpb_take_turn(&way, &b.piece, &next);
    }
    double before = s->best.length;
    if (is_changed && way.count > 0 && way.length <= before + mover->skin) follow(s, &way);
    return s->best.length * NEAR_ENOUGH < before;
}

static void polish(search *s)
{
    int work = s->work;
    s->work = MOST_WORK / 2; // Also a search that has run out of work gets some for this.
    for (int i = 0; i < MOST_REFINEMENTS; i++)
        if (!refine(s)) break;
    s->work += work - MOST_WORK / 2;
}

// A way that starts out longer than the best may be shorter once it is refined.
static void try_runners_up(search *s, const rpb_meeting *deepest)
{
    const rpb_way_out start = {.count = 0};
    search other = *s;
    rpb_turn turns[MOST_NORMALS];
    other.best.length = RUNNER_UP * s->best.length;
    for (int i = 0, count = list_turns(&other, &start, deepest, turns); i < count; i++) {
        rpb_way_out way = start;
        rpb_take_turn(&way, &deepest->piece, &turns[i]);
        other.best.length = RUNNER_UP * s->best.length;
        other.best.count = 0;
        if (other.work <= MOST_WORK) follow(&other, &way);
        if (other.best.count == 0) continue;
        polish(&other);
        if (other.best.length * NEAR_ENOUGH < s->best.length) s->best = other.best;
    }
}

// The last resort: straight on, past one thing after another, in ever longer strides.
static void go_straight(search *s, const rpb_meeting *deepest)
{
    rpb_dvec outward = deepest->impact.contact.normal;
    rpb_way_out *way = &s->best;
    rpb_meeting last = *deepest;
    double stride = deepest->impact.depth;
    way->count = 0;
    way->length = 0;
    for (int step = 0; step < 256 && stride > 0 && way->length < FLT_MAX; step++) {
        way->length += step < MOST_STEPS ? stride : rpb_max(stride, 0.25 * way->length);
        way->move = rpb_scale(outward, way->length);
        stride = sound(s, way, outward, &last).exit;
    }
    way->barriers[way->count++] = (rpb_barrier){last.piece, outward, way->length};
}

bool rpb_find_way_out(const rpb_probing *probing, const rpb_record *collider, rpb_meeting *deepest,
                      rpb_way_out *way)
{
    search s = {probing, collider, .untried = INFINITY, .best.length = INFINITY};
    *way = (rpb_way_out){.count = 0};
    if (!is_sunk_after(&s, way, deepest)) return false;
    double least = deepest->impact.depth;
    rpb_find_point(deepest, &probing->mover, rpb_scale(deepest->impact.contact.normal, least));

    for (int forks = 0; forks < 3; forks++) {
        s.untried = INFINITY;
        explore(&s, way, deepest, forks);
        if (!(s.untried * NEAR_ENOUGH < s.best.length)) break;
    }
    if (s.best.length == INFINITY) go_straight(&s, deepest);
    const rpb_barrier *first = s.best.barriers;
    bool is_least = s.best.length <= least * NEAR_ENOUGH;
    if (!is_least || s.best.count > 1 || !rpb_is_face_normal(&first->piece.convex, first->normal))
        polish(&s);
    if (!is_least && s.work <= MOST_WORK) try_runners_up(&s, deepest);
    *way = s.best;
    return true;
}

bool rpb_find_sunk_hit(const rpb_probing *probing, const rpb_record *collider, rpb_hit *hit)
{
    rpb_meeting deepest;
    rpb_way_out way;
    if (!rpb_find_way_out(probing, collider, &deepest, &way)) return false;
    rpb_contact contact = deepest.impact.contact;
    contact.normal = way.count == 1 ? way.barriers[0].normal : rpb_divide(way.move, way.length);
    rpb_write_hit(&deepest.piece, &contact, &probing->start, hit);
    hit->depth = fmaxf(rpb_saturate(way.length), FLT_TRUE_MIN);
    hit->flags |= RPB_HIT_OVERLAP;
    return true;
}
