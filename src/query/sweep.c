// Sweeps and overlaps: one hit for each collider, from the pieces of it that the probe meets.
#include "rayprobe/sweep.h"

#include "base/shortlist.h"
#include "base/struct_size.h"
#include "query/piece.h"
#include "shape/impact.h"

typedef enum goal { CLOSEST, ANY, ALL, OVERLAPS } goal;

typedef struct sweeper {
    rpb_visit visit;
    goal goal;
    rpb_dvec start; // Where the probe's space has its origin, at the start of the range.
    rpb_mover mover;
    rpb_shortlist hits;
    bool has_hit, is_face_on; // Of the best hit on the present collider.
    rpb_hit hit;
} sweeper;

rpb_probe rpb_probe_of(const rpb_shape *shape)
{
    return (rpb_probe){.shape = shape, .transform = rpb_identity()};
}

rpb_status rpb_probe_check(const rpb_probe *probe)
{
    rpb_status status = rpb_struct_check(probe, sizeof *probe);
    if (status != RPB_OK) return status;
    if (!probe->shape) return RPB_ERROR_NULL;
    if (!probe->shape->kind->support || rpb_shape_is_empty(probe->shape)) return RPB_ERROR_ARGUMENT;
    return rpb_transform_check(&probe->transform);
}

// Among the triangles of one mesh. A face that is met square on says more about the surface than
// the edge of its neighbour does.
static bool beats_hit(const sweeper *s, const rpb_hit *hit, bool is_face_on)
{
    if (!s->has_hit) return true;
    if (hit->distance != s->hit.distance) return hit->distance < s->hit.distance;
    if (hit->depth != s->hit.depth) return hit->depth > s->hit.depth;
    return is_face_on != s->is_face_on ? is_face_on : hit->triangle < s->hit.triangle;
}

static void meet_piece(sweeper *s, const rpb_piece *piece)
{
    rpb_line *line = &s->visit.search.line;
    rpb_impact impact;
    double limit = line->max * (1 + 0x1p-22) - line->min; // Whatever could round into the range.
    if (s->goal == OVERLAPS
            ? !rpb_overlap_piece(&s->mover, &piece->convex, piece->front, &impact)
            : !rpb_sweep_piece(&s->mover, &piece->convex, piece->front, limit, &impact))
        return;
    if (impact.depth > 0 && s->goal != OVERLAPS && s->visit.options->skip_overlaps) return;

    rpb_hit hit = rpb_contact_hit(piece, &impact.contact, s->start);
    hit.distance = (float)(line->min + impact.contact.distance) + 0.0f;
    hit.depth = (float)impact.depth;
    if (impact.depth > 0) hit.flags |= RPB_HIT_OVERLAP;
    bool is_face_on = fabs(rpb_dot(impact.contact.normal, piece->front)) > 1 - 0x1p-40;
    if (!(hit.distance <= line->max) || !beats_hit(s, &hit, is_face_on)) return;
    s->hit = hit;
    s->has_hit = true;
    s->is_face_on = is_face_on;
    s->visit.is_done = s->goal == ANY;
    line->max = hit.distance;
}

static void meet_triangle(rpb_visit *visit, const rpb_record *record, const rpb_leaf *leaf,
                          size_t lane)
{
    sweeper *s = (sweeper *)visit;
    rpb_piece piece;
    if (!rpb_triangle_piece(record, leaf, lane, s->start, &piece)) return;
    if (visit->options->cull_back_faces && rpb_dot(piece.front, s->mover.direction) > 0) return;
    meet_piece(s, &piece);
}

static void meet_collider(rpb_visit *visit, const rpb_record *record)
{
    sweeper *s = (sweeper *)visit;
    float max = visit->search.line.max;
    s->has_hit = false;
    if (record->shape->kind->support) {
        rpb_piece piece = rpb_solid_piece(record, s->start);
        meet_piece(s, &piece);
    } else {
        rpb_visit_triangles(visit, record);
    }
    if (s->has_hit) rpb_shortlist_offer(&s->hits, &s->hit);
    if (s->goal != CLOSEST) visit->search.line.max = max;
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
    rpb_visit_world(&s.visit);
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
