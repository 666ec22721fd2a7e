// Both ends of a ray's way through things: every crossing in a world, or one box alone.
#include "base/exact.h"
#include "base/shortlist.h"
#include "query/visit.h"

// The triangles of one mesh that the ray passes at one distance, by side: front, then back.
typedef struct cluster {
    uint32_t counts[2];
    rpb_hit first[2]; // That of the lowest triangle.
    bool has_face;    // One is passed away from its edges.
} cluster;

typedef struct piercer {
    rpb_visit visit;
    rpb_shortlist hits;
    cluster nearest; // So far; its distance is the end of the line's range.
} piercer;

// On one collider at one distance, going in comes before coming out.
static bool crossing_precedes(const void *first, const void *second)
{
    const rpb_hit *a = first, *b = second;
    if (rpb_hit_precedes(a, b) || rpb_hit_precedes(b, a)) return rpb_hit_precedes(a, b);
    const uint32_t leaving = RPB_HIT_EXIT | RPB_HIT_BACK_FACE;
    return (a->flags & leaving) < (b->flags & leaving);
}

static void pierce_solid(piercer *p, const rpb_record *record)
{
    const rpb_line *line = &p->visit.search.line;
    rpb_inside_rule rule = p->visit.options->inside;
    rpb_crossing ends[2];
    if (!rpb_clip_to_solid(record->shape, &record->transform, line, ends)) return;
    uint32_t inside = ends[0].flags & RPB_HIT_INSIDE;
    if (inside && rule == RPB_INSIDE_SKIP) return;

    const bool wanted[2] = {!inside || rule == RPB_INSIDE_START, ends[1].flags & RPB_HIT_EXIT};
    for (int i = 0; i < 2; i++) {
        if (!wanted[i]) continue;
        rpb_hit hit;
        rpb_report_crossing(line, &ends[i], ends[i].distance, (rpb_key){record->id, record->part},
                            RPB_NO_TRIANGLE, &hit);
        hit.flags |= inside;
        rpb_shortlist_offer(&p->hits, &hit);
    }
}

static bool is_near_an_edge(const rpb_crossing *c)
{
    double u = c->u / c->weight, v = c->v / c->weight;
    return rpb_min(rpb_min(u, v), 1 - u - v) < 0x1p-40;
}

static void pierce_triangle(rpb_visit *visit, const rpb_record *record, const rpb_leaf *leaf,
                            size_t lane)
{
    cluster *nearest = &((piercer *)visit)->nearest;
    rpb_line *line = &visit->search.line;
    rpb_crossing crossing;
    if (!rpb_cross_placed_triangle(record, leaf, lane, line, &crossing)) return;
    bool is_on_edge = is_near_an_edge(&crossing);
    if (is_on_edge && !rpb_triangle_keeps_ray(leaf, lane, rpb_record_transform(record), line))
        return;

    if (crossing.distance < line->max) *nearest = (cluster){0};
    line->max = crossing.distance;
    nearest->has_face |= !is_on_edge;
    size_t side = crossing.flags == RPB_HIT_BACK_FACE;
    if (nearest->counts[side]++ == 0 || leaf->triangles[lane] < nearest->first[side].triangle)
        rpb_report_crossing(line, &crossing, crossing.distance, (rpb_key){record->id, record->part},
                            leaf->triangles[lane], &nearest->first[side]);
}

// Finds the clusters in turn, each beyond the last, which needs no memory of earlier ones. A
// cluster is one crossing of the side that it has more of. With as many of each, it is a wall too
// thin to measure or a ridge that is grazed, and gives both; but a ridge grazed from within is no
// crossing.
static void pierce_mesh(piercer *p, const rpb_record *record)
{
    rpb_line *line = &p->visit.search.line;
    const rpb_line whole = *line;
    const uint32_t *counts = p->nearest.counts;
    for (bool is_within = false; line->min <= whole.max;) {
        p->nearest = (cluster){0};
        line->max = whole.max;
        rpb_visit_triangles(&p->visit, record);
        if (counts[0] + counts[1] == 0) break;
        line->min = nextafterf(fmaxf(line->max, FLT_MIN), INFINITY);
        if (counts[0] == counts[1] && is_within && !p->nearest.has_face) continue;
        if (counts[0] >= counts[1]) rpb_shortlist_offer(&p->hits, &p->nearest.first[0]);
        if (counts[1] >= counts[0] && !p->visit.options->cull_back_faces)
            rpb_shortlist_offer(&p->hits, &p->nearest.first[1]);
        is_within = counts[0] > counts[1];
    }
    *line = whole;
}

static void pierce_collider(rpb_visit *visit, const rpb_record *record)
{
    if (record->shape->kind->clip) {
        pierce_solid((piercer *)visit, record);
    } else {
        pierce_mesh((piercer *)visit, record);
    }
}

size_t rpb_cast_through(const rpb_world *world, const rpb_ray *ray, const rpb_cast_options *options,
                        rpb_hit *hits, size_t capacity)
{
    piercer p = {.visit = {.collider = pierce_collider, .triangle = pierce_triangle},
                 .hits = {hits, sizeof *hits, hits ? capacity : 0, crossing_precedes, 0}};
    if (!rpb_visit_start(&p.visit, world, ray, options)) return 0;
    rpb_visit_world(&p.visit);
    return rpb_shortlist_finish(&p.hits);
}

static bool clip_to(const rpb_ray *ray, rpb_bounds bounds, const rpb_transform *transform,
                    rpb_hit *enter, rpb_hit *leave)
{
    rpb_search search;
    rpb_vec3 min = bounds.min, max = bounds.max;
    if (!ray || !rpb_search_start(&search, ray, 0) || !rpb_vec3_is_finite(min) ||
        !rpb_vec3_is_finite(max) || min.x > max.x || min.y > max.y || min.z > max.z)
        return false;

    const rpb_shape box = {
        .kind = &rpb_box_class,
        .bounds = bounds,
        .reach = (float)rpb_length(rpb_sub(rpb_widen(max), rpb_bounds_centre(&bounds)))};
    rpb_crossing ends[2];
    if (!rpb_clip_to_solid(&box, transform, &search.line, ends)) return false;
    if (enter)
        rpb_report_crossing(&search.line, &ends[0], ends[0].distance, (rpb_key){0}, RPB_NO_TRIANGLE,
                            enter);
    if (leave)
        rpb_report_crossing(&search.line, &ends[1], ends[1].distance, (rpb_key){0}, RPB_NO_TRIANGLE,
                            leave);
    return true;
}

bool rpb_clip_to_bounds(const rpb_ray *ray, const rpb_bounds *bounds, rpb_hit *enter,
                        rpb_hit *leave)
{
    const rpb_transform identity = rpb_identity();
    return bounds && clip_to(ray, *bounds, &identity, enter, leave);
}

bool rpb_clip_to_box(const rpb_ray *ray, rpb_vec3 size, const rpb_transform *transform,
                     rpb_hit *enter, rpb_hit *leave)
{
    if (!transform || !rpb_transform_is_finite(transform) ||
        rpb_orientation((rpb_vec3){0, 0, 0}, transform->x, transform->y, transform->z) == 0)
        return false;
    rpb_dvec half = rpb_scale(rpb_widen(size), 0.5);
    return clip_to(ray, (rpb_bounds){rpb_narrow(rpb_scale(half, -1)), rpb_narrow(half)}, transform,
                   enter, leave);
}
