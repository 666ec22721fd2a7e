// What is at a point, and what is nearest to it.
#include "rayprobe/sweep.h"

#include "core/base/shortlist.h"
#include "core/query/inside.h"
#include "core/query/piece.h"
#include "core/shape/simplex.h"

typedef struct containing_search {
    rpb_visit visit;
    rpb_shortlist keys;
} containing_search;

static void count_if_holding(rpb_visit *visit, const rpb_record *record)
{
    if (rpb_solid_holds(visit, record))
        rpb_shortlist_offer(&((containing_search *)visit)->keys,
                            &(rpb_key){record->id, record->part});
}

size_t rpb_find_containing(const rpb_world *world, rpb_vec3 point, uint32_t mask,
                           const rpb_cast_options *options, rpb_key *keys, size_t capacity)
{
    containing_search c = {{.collider = count_if_holding},
                           {keys, sizeof *keys, keys ? capacity : 0, rpb_key_precedes, 0}};
    rpb_ray here = rpb_ray_at(point, mask);
    if (!rpb_visit_start(&c.visit, world, &here, options)) return 0;
    rpb_visit_world(&c.visit);
    return rpb_shortlist_finish(&c.keys);
}

typedef struct closest_search {
    rpb_visit visit; // The end of its line's range is the distance to beat.
    rpb_dvec point;
    rpb_meeting *best, *next; // The best is NULL until one is in range.
    bool is_inside;           // The best.
    bool seeks_surface;       // Whether a solid that holds the point is as far as its surface is.
    rpb_meeting room[2];
} closest_search;

static void consider(closest_search *s, bool is_inside)
{
    rpb_meeting *m = s->next;
    float distance = is_inside ? 0 : (float)rpb_max(m->impact.contact.distance, 0);
    float *max = &s->visit.search.line.max;
    if (!(distance <= *max)) return;
    if (s->best && distance == *max && !rpb_piece_precedes(&m->piece, &s->best->piece)) return;
    s->best = m;
    s->next = &s->room[m == s->room];
    s->is_inside = is_inside;
    *max = distance;
}

static void measure_triangle(rpb_visit *visit, const rpb_facet *facet)
{
    closest_search *s = (closest_search *)visit;
    rpb_piece *piece = &s->next->piece;
    rpb_triangle_piece(facet, &s->point, piece);
    if (!rpb_convex_complete_triangle(&piece->convex)) return;
    rpb_dvec nearest = rpb_nearest_on_triangle(piece->convex.points);
    double distance = rpb_length(nearest);
    bool is_on_it = distance <= 0x1p-49 * (piece->convex.size + rpb_largest(piece->convex.inner));
    s->next->impact.contact =
        is_on_it ? (rpb_contact){0, piece->convex.front, {0, 0, 0}}
                 : (rpb_contact){distance, rpb_scale(nearest, -1 / distance), nearest};
    consider(s, false);
}

static void measure_collider(rpb_visit *visit, const rpb_record *record)
{
    closest_search *s = (closest_search *)visit;
    if (!rpb_shape_is_solid(record->shape)) {
        rpb_visit_triangles(visit, record);
        return;
    }
    rpb_meeting *m = s->next;
    rpb_convex point = rpb_convex_of_point((rpb_dvec){0, 0, 0});
    rpb_solid_piece(record, &s->point, &m->piece);
    rpb_pair pair = rpb_pair_of(&point, &m->piece.convex);
    m->impact.contact = rpb_measure_pair(&pair, m->piece.convex.front);
    if (s->seeks_surface) m->impact.contact.distance = fabs(m->impact.contact.distance);
    consider(s, !s->seeks_surface && rpb_solid_holds(visit, record));
}

// Returns whether anything is within the range of `here`.
static bool search_around(closest_search *s, const rpb_world *world, const rpb_ray *here,
                          size_t index, const rpb_cast_options *options)
{
    s->best = NULL;
    if (!rpb_visit_start(&s->visit, world, here, options)) return false;
    s->visit.search.index = index;
    s->visit.is_around_origin = true;
    s->visit.collider = measure_collider;
    s->visit.triangle = measure_triangle;
    s->point = rpb_widen(here->origin);
    s->next = s->room;
    rpb_visit_merged_world(&s->visit);
    return s->best;
}

static bool find_closest(const rpb_world *world, rpb_vec3 point, size_t index, float max_distance,
                         uint32_t mask, const rpb_cast_options *options, rpb_hit *hit)
{
    closest_search s;
    rpb_ray here = rpb_ray_at(point, mask);
    here.max_distance = max_distance;
    s.seeks_surface = false;
    if (!search_around(&s, world, &here, index, options) || !hit) return s.best;

    const rpb_contact *contact = &s.best->impact.contact;
    rpb_write_hit(&s.best->piece, contact, &s.point, hit);
    hit->distance = s.visit.search.line.max;
    if (s.is_inside) {
        hit->flags = RPB_HIT_INSIDE;
        hit->position = rpb_narrow(s.point);
        hit->depth = rpb_saturate(rpb_max(-contact->distance, 0));
    }
    return true;
}

bool rpb_find_closest(const rpb_world *world, rpb_vec3 point, float max_distance, uint32_t mask,
                      const rpb_cast_options *options, rpb_hit *hit)
{
    return find_closest(world, point, 0, max_distance, mask, options, hit);
}

size_t rpb_find_closest_batch(const rpb_world *world, const rpb_vec3 *points, size_t count,
                              float max_distance, uint32_t mask, const rpb_cast_options *options,
                              rpb_hit *hits)
{
    size_t hit_count = 0;
    for (size_t i = 0; points && hits && i < count; i++) {
        rpb_write_miss(&hits[i]);
        hit_count += find_closest(world, points[i], i, max_distance, mask, options, &hits[i]);
    }
    return hit_count;
}

static float signed_distance(const rpb_inside_query *query, size_t index, bool is_inside)
{
    closest_search s;
    rpb_ray here = rpb_ray_at(query->points[index], query->mask);
    here.max_distance = INFINITY;
    s.seeks_surface = true;
    if (!rpb_vec3_is_finite(here.origin)) return NAN;
    if (!search_around(&s, query->world, &here, index, query->options)) return INFINITY;
    float distance = s.visit.search.line.max;
    return is_inside ? 0 - distance : distance;
}

float rpb_signed_distance(const rpb_world *world, rpb_vec3 point, uint32_t mask,
                          const rpb_cast_options *options)
{
    float distance;
    rpb_signed_distance_batch(world, &point, 1, mask, options, &distance);
    return distance;
}

void rpb_signed_distance_batch(const rpb_world *world, const rpb_vec3 *points, size_t count,
                               uint32_t mask, const rpb_cast_options *options, float *distances)
{
    if (!points || !distances) return;
    rpb_inside_query query = rpb_inside_query_for(world, points, count, mask, options);
    uint32_t bits = 0;
    for (size_t i = 0; i < count; i++, bits >>= 1) {
        if (i % RPB_INSIDE_GROUP == 0) bits = rpb_find_inside(&query, i);
        distances[i] = signed_distance(&query, i, bits & 1);
    }
}
