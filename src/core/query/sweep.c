// Sweeps and overlaps: one hit for each collider, from the pieces of it that the probe meets.
#include "rayprobe/sweep.h"

#include "core/base/shortlist.h"
#include "core/query/piece.h"
#include "core/shape/impact.h"
#include "core/world/passage.h"

typedef enum goal { CLOSEST, ANY, ALL, OVERLAPS } goal;

// A piece that was met, with what ranks it among the triangles of one mesh.
typedef struct meeting {
    rpb_piece piece;
    rpb_impact impact;
    float distance, depth;
    bool is_face_on;
} meeting;

typedef struct sweeper {
    rpb_visit visit;
    goal goal;
    rpb_dvec start; // Where the probe's space has its origin, at the start of the range.
    rpb_mover mover;
    rpb_shortlist hits;
    bool has_met; // Anything, since the last report.
    meeting best;
} sweeper;

rpb_probe rpb_probe_from(const rpb_shape *shape)
{
    return (rpb_probe){.shape = shape, .transform = rpb_identity()};
}

rpb_status rpb_probe_check(const rpb_probe *probe)
{
    if (!probe || !probe->shape) return RPB_ERROR_NULL;
    if (!rpb_shape_is_solid(probe->shape) || probe->shape->is_empty) return RPB_ERROR_ARGUMENT;
    return rpb_transform_check(&probe->transform);
}

// Equal distances go to the lower key, and within a mesh to the deeper. After that, a face that is
// met square on says more about the surface than the edge of its neighbour does.
static bool beats(const meeting *a, const meeting *b)
{
    if (a->distance != b->distance) return a->distance < b->distance;
    const rpb_record *own = a->piece.record, *other = b->piece.record;
    if (own != other)
        return rpb_key_precedes(&(rpb_key){own->id, own->part}, &(rpb_key){other->id, other->part});
    if (a->depth != b->depth) return a->depth > b->depth;
    return a->is_face_on != b->is_face_on ? a->is_face_on : a->piece.triangle < b->piece.triangle;
}

// Completes a meeting of which only the piece is set, and keeps it if it is the best.
static void meet_piece(sweeper *s, meeting *m)
{
    rpb_line *line = &s->visit.search.line;
    const rpb_piece *piece = &m->piece;
    double limit = line->max * (1 + 0x1p-22) - line->min; // Whatever could round into the range.
    if (s->goal == OVERLAPS
            ? !rpb_overlap_piece(&s->mover, &piece->convex, piece->front, &m->impact)
            : !rpb_sweep_piece(&s->mover, &piece->convex, piece->front, limit, &m->impact))
        return;
    if (m->impact.depth > 0 && s->goal != OVERLAPS && s->visit.options->skip_overlaps) return;

    m->distance = (float)(line->min + m->impact.contact.distance) + 0.0f;
    m->depth = rpb_saturate(m->impact.depth);
    m->is_face_on = fabs(rpb_dot(m->impact.contact.normal, piece->front)) > 1 - 0x1p-24;
    if (!(m->distance <= line->max) || (s->has_met && !beats(m, &s->best))) return;
    s->best = *m;
    s->has_met = true;
    line->max = m->distance;
    if (s->goal == ANY) rpb_visit_stop(&s->visit);
}

static void meet_triangle(rpb_visit *visit, const rpb_facet *facet)
{
    sweeper *s = (sweeper *)visit;
    meeting m;
    if (!rpb_triangle_piece(facet, s->start, &m.piece)) return;
    if (visit->options->cull_back_faces && rpb_dot(m.piece.front, s->mover.direction) > 0) return;
    meet_piece(s, &m);
}

// One triangle's penetration normal may lead over its edge, and straight into the next triangle.
// If so, the probe is sent out through the triangle's plane instead.
static void check_penetration_normal(sweeper *s)
{
    meeting *best = &s->best;
    sweeper after = *s;
    after.goal = OVERLAPS;
    after.has_met = false;
    after.start = rpb_along(s->start, best->impact.contact.normal, best->impact.depth);
    after.visit.padding += best->impact.depth;

    // A member of the merged tree may be a passage, which has no way into its space until placed.
    rpb_record placed;
    const rpb_record *mesh = best->piece.record;
    if (mesh->course != RPB_COURSE_FIXED && rpb_passage_at(mesh, s->visit.world->share, &placed))
        mesh = &placed;
    rpb_visit_triangles(&after.visit, mesh);
    if (after.has_met && after.best.depth > 0)
        rpb_leave_by_face(&s->mover, &best->piece.convex, best->piece.front, &best->impact);
}

// Turns the best meeting, if there is one, into a hit.
static void report(sweeper *s)
{
    const meeting *best = &s->best;
    if (!s->has_met) return;
    s->has_met = false;
    if (best->depth > 0 && best->piece.triangle != RPB_NO_TRIANGLE && !best->is_face_on &&
        s->goal != ANY)
        check_penetration_normal(s);
    rpb_hit hit = rpb_contact_hit(&best->piece, &best->impact.contact, s->start);
    hit.distance = best->distance;
    hit.depth = rpb_saturate(best->impact.depth);
    if (best->impact.depth > 0) hit.flags |= RPB_HIT_OVERLAP;
    rpb_shortlist_offer(&s->hits, &hit);
}

static void meet_collider(rpb_visit *visit, const rpb_record *record)
{
    sweeper *s = (sweeper *)visit;
    float max = visit->search.line.max;
    if (rpb_shape_is_solid(record->shape)) {
        meeting m;
        m.piece = rpb_solid_piece(record, s->start);
        meet_piece(s, &m);
    } else {
        rpb_visit_triangles(visit, record);
    }
    report(s);
    if (s->goal == ALL || s->goal == OVERLAPS) visit->search.line.max = max;
}

// `anchor` is the point of the probe's space that the ray carries.
static size_t run(goal wanted, const rpb_world *world, const rpb_probe *probe, rpb_dvec anchor,
                  const rpb_ray *ray, const rpb_cast_options *options, rpb_hit *hits,
                  size_t capacity)
{
    sweeper s = {.visit = {.collider = meet_collider, .triangle = meet_triangle},
                 .goal = wanted,
                 .hits = {hits, sizeof *hits, hits ? capacity : 0, rpb_hit_precedes, 0}};
    if (!rpb_visit_start(&s.visit, world, ray, options)) return 0;
    const rpb_line *line = &s.visit.search.line;
    if (wanted != OVERLAPS)
        s.mover.direction = rpb_divide(rpb_widen(line->direction), line->length);
    s.start = rpb_along(rpb_widen(line->origin), s.mover.direction, line->min);
    s.mover.convex = rpb_convex_of_solid(probe->shape, &probe->transform, anchor);
    s.mover.skin = s.visit.padding = rpb_skin_of(&s.mover.convex, s.start);
    s.visit.probe = &s.mover.convex;
    if (wanted == CLOSEST || wanted == ANY) {
        rpb_visit_merged_world(&s.visit);
        report(&s);
    } else {
        rpb_visit_world(&s.visit);
    }
    return rpb_shortlist_finish(&s.hits);
}

static size_t sweep(goal wanted, const rpb_world *world, const rpb_probe *probe, const rpb_ray *ray,
                    const rpb_cast_options *options, rpb_hit *hits, size_t capacity)
{
    if (rpb_probe_check(probe) != RPB_OK) return 0;
    return run(wanted, world, probe, (rpb_dvec){0, 0, 0}, ray, options, hits, capacity);
}

bool rpb_sweep(const rpb_world *world, const rpb_probe *probe, const rpb_ray *ray,
               const rpb_cast_options *options, rpb_hit *hit)
{
    return sweep(CLOSEST, world, probe, ray, options, hit, 1) > 0;
}

bool rpb_sweep_any(const rpb_world *world, const rpb_probe *probe, const rpb_ray *ray,
                   const rpb_cast_options *options)
{
    return sweep(ANY, world, probe, ray, options, NULL, 0) > 0;
}

size_t rpb_sweep_all(const rpb_world *world, const rpb_probe *probe, const rpb_ray *ray,
                     const rpb_cast_options *options, rpb_hit *hits, size_t capacity)
{
    return sweep(ALL, world, probe, ray, options, hits, capacity);
}

size_t rpb_overlap(const rpb_world *world, const rpb_probe *probe, uint32_t mask,
                   const rpb_cast_options *options, rpb_hit *hits, size_t capacity)
{
    if (rpb_probe_check(probe) != RPB_OK) return 0;
    rpb_ray here = rpb_ray_at(probe->transform.position, mask);
    return run(OVERLAPS, world, probe, rpb_widen(here.origin), &here, options, hits, capacity);
}
