// What is at a point, and what is nearest to it.
#include "rayprobe/sweep.h"

#include "core/base/shortlist.h"
#include "core/query/piece.h"

// A ray of no length is inside a solid, or enters it at once, just if the solid holds its origin.
static bool holds_point(const rpb_visit *visit, const rpb_record *record)
{
    rpb_line line = visit->search.line;
    rpb_crossing crossing;
    line.max = 0;
    return rpb_shape_is_solid(record->shape) &&
           rpb_cross_solid(record->shape, &record->transform, &line, RPB_INSIDE_START, &crossing);
}

typedef struct containing_search {
    rpb_visit visit;
    rpb_shortlist keys;
} containing_search;

static void count_if_holding(rpb_visit *visit, const rpb_record *record)
{
    if (holds_point(visit, record))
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
    bool has_hit;
    rpb_hit hit;
} closest_search;

static void measure_piece(closest_search *s, const rpb_piece *piece, bool is_inside)
{
    rpb_convex point = rpb_convex_of_point((rpb_dvec){0, 0, 0});
    rpb_pair pair = rpb_pair_of(&point, &piece->convex);
    rpb_contact contact = rpb_measure_pair(&pair, piece->front);
    float distance = is_inside ? 0 : (float)rpb_max(contact.distance, 0);
    if (!(distance <= s->visit.search.line.max)) return;

    rpb_hit hit = rpb_contact_hit(piece, &contact, s->point);
    hit.distance = distance;
    if (is_inside) {
        hit.flags = RPB_HIT_INSIDE;
        hit.position = rpb_narrow(s->point);
        hit.depth = rpb_saturate(rpb_max(-contact.distance, 0));
    }
    bool is_behind = rpb_hit_precedes(&s->hit, &hit) ||
                     (!rpb_hit_precedes(&hit, &s->hit) && s->hit.triangle < hit.triangle);
    if (s->has_hit && is_behind) return;
    s->hit = hit;
    s->has_hit = true;
    s->visit.search.line.max = distance;
}

static void measure_triangle(rpb_visit *visit, const rpb_facet *facet)
{
    closest_search *s = (closest_search *)visit;
    rpb_piece piece;
    if (rpb_triangle_piece(facet, s->point, &piece)) measure_piece(s, &piece, false);
}

static void measure_collider(rpb_visit *visit, const rpb_record *record)
{
    closest_search *s = (closest_search *)visit;
    if (rpb_shape_is_solid(record->shape)) {
        rpb_piece piece = rpb_solid_piece(record, s->point);
        measure_piece(s, &piece, holds_point(visit, record));
    } else {
        rpb_visit_triangles(visit, record);
    }
}

bool rpb_find_closest(const rpb_world *world, rpb_vec3 point, float max_distance, uint32_t mask,
                      const rpb_cast_options *options, rpb_hit *hit)
{
    closest_search s = {.visit = {.is_around_origin = true,
                                  .collider = measure_collider,
                                  .triangle = measure_triangle},
                        .point = rpb_widen(point)};
    rpb_ray here = rpb_ray_at(point, mask);
    here.max_distance = max_distance;
    if (!rpb_visit_start(&s.visit, world, &here, options)) return false;
    rpb_visit_merged_world(&s.visit);
    if (s.has_hit && hit) *hit = s.hit;
    return s.has_hit;
}
