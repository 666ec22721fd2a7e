// One ray's search for its nearest hit: which colliders take part, and the best hit so far. This is
// the part of a query that decides its answer, and it is the same for every instruction set.
#pragma once

#include "core/shape/skin_query.h"
#include "core/shape/triangle.h"
#include "core/world/record.h"

typedef struct rpb_search {
    rpb_line line; // Its `max` falls to the distance of the best hit.
    const rpb_ray *ray;
    size_t index;           // Of the ray in its batch.
    const rpb_record *best; // NULL until something is hit.
    uint32_t triangle;
    rpb_moment moment;
    rpb_crossing crossing;
} rpb_search;

// Starts a search; false if the ray is invalid, which rpb_ray_check explains.
RPB_INLINE bool rpb_search_start(rpb_search *search, const rpb_ray *ray, size_t index)
{
    // A ray holds min_distance after its origin and max_distance after its direction, so two loads
    // of four floats take all four fields.
    rpb_f4 origin = rpb_f4_load(&ray->origin), direction = rpb_f4_load(&ray->direction);
    rpb_f4 huge = rpb_f4_splat(FLT_MAX), capped = rpb_f4_min(huge, direction);
    rpb_d3 wide = rpb_d3_widen(direction);
    double squared = rpb_d3_dot(wide, wide);
    rpb_f4_store(&search->line.origin, origin);
    rpb_f4_store(&search->line.direction, capped);
    search->line.length = sqrt(squared);
    search->ray = ray;
    search->index = index;
    search->best = NULL;
    search->moment = RPB_PRESENT;
    return squared > 0 && squared < INFINITY && rpb_f4_at_most(rpb_f4_abs(origin), huge) == 15 &&
           ray->min_distance >= 0 && ray->min_distance <= ray->max_distance &&
           (ray->flags & ~(uint32_t)RPB_RAY_IGNORE_ID) == 0;
}

// NULL if the options make no sense, and the defaults for NULL.
static inline const rpb_cast_options *rpb_usable_options(const rpb_cast_options *options)
{
    static const rpb_cast_options defaults = {0};
    if (!options) return &defaults;
    bool is_sound = (uint32_t)options->inside <= RPB_INSIDE_EXIT &&
                    (options->ignored_ids || options->ignored_count == 0);
    return is_sound ? options : NULL;
}

// Whether a collider whose layers match is also free of the ray's and the options' exclusions.
RPB_INLINE bool rpb_ray_admits(const rpb_ray *ray, size_t index, const rpb_cast_options *options,
                               const rpb_record *record)
{
    if (record->placement == RPB_PLACED_NOWHERE) return false;
    if ((ray->flags & RPB_RAY_IGNORE_ID) && ray->ignore_id == record->id) return false;
    for (size_t i = 0; i < options->ignored_count; i++)
        if (options->ignored_ids[i] == record->id) return false;
    return !options->predicate ||
           options->predicate(options->context, index, record->id, record->part);
}

RPB_INLINE bool rpb_search_admits(const rpb_search *search, const rpb_cast_options *options,
                                  const rpb_record *record)
{
    return record->changed_in < search->moment.generation &&
           rpb_ray_admits(search->ray, search->index, options, record);
}

// The crossing is within the line's range, so it is no farther than the best.
RPB_INLINE bool rpb_search_beats(const rpb_search *search, const rpb_record *record,
                                 uint32_t triangle, float distance)
{
    const rpb_record *best = search->best;
    if (distance < search->line.max || !best) return true;
    if (record->id != best->id) return record->id < best->id;
    if (record->part != best->part) return record->part < best->part;
    return triangle < search->triangle;
}

RPB_INLINE void rpb_search_consider(rpb_search *search, const rpb_record *record, uint32_t triangle,
                                    const rpb_crossing *crossing)
{
    if (!rpb_search_beats(search, record, triangle, crossing->distance)) return;
    search->best = record;
    search->triangle = triangle;
    rpb_d3_store(search->crossing.normal, rpb_d3_load(crossing->normal));
    search->crossing.t = crossing->t;
    search->crossing.u = crossing->u;
    search->crossing.v = crossing->v;
    search->crossing.weight = crossing->weight;
    search->crossing.flags = crossing->flags;
    search->line.max = crossing->distance;
}

// Mirroring reverses the winding, and must not swap the sides.
RPB_INLINE bool rpb_cross_facet(rpb_facet facet, const rpb_line *line, rpb_crossing *crossing)
{
    if (!rpb_cross_triangle(facet.leaf, facet.lane, rpb_record_transform(facet.record), line,
                            crossing))
        return false;
    if (facet.record->placement == RPB_PLACED_MIRRORED) crossing->flags ^= RPB_HIT_BACK_FACE;
    return true;
}

RPB_INLINE void rpb_search_triangle(rpb_search *search, const rpb_cast_options *options,
                                    rpb_facet facet)
{
    rpb_crossing crossing;
    if (!rpb_cross_facet(facet, &search->line, &crossing)) return;
    if (options->cull_back_faces && (crossing.flags & RPB_HIT_BACK_FACE)) return;
    rpb_search_consider(search, facet.record, facet.triangle, &crossing);
}

RPB_INLINE rpb_f4 rpb_unit_normal(rpb_d3 normal)
{
    return rpb_d3_narrow(rpb_d3_scale(normal, 1 / sqrt(rpb_d3_dot(normal, normal))));
}

// Writes the first half of a hit. Here and in the next function a vector is stored with a fourth
// lane, which the next field then overwrites.
RPB_INLINE void rpb_report_point(rpb_d3 origin, rpb_d3 direction, const rpb_crossing *crossing,
                                 float distance, rpb_hit *hit)
{
    // Where origin + t * direction cancels to zero it leaves rounding noise, which a float would
    // show as 1e-17. Passing through a number 256 times the origin rounds that away.
    rpb_d3 coarse = rpb_d3_scale(origin, 256);
    rpb_d3 point = rpb_d3_add(origin, rpb_d3_scale(direction, crossing->t));
    rpb_f4 position = rpb_d3_narrow(rpb_d3_sub(rpb_d3_add(point, coarse), coarse));
    rpb_f4 huge = rpb_f4_splat(FLT_MAX); // A shape can reach beyond it.
    double share = 1 / crossing->weight;
    rpb_f4_store(&hit->position, rpb_f4_max(rpb_f4_min(position, huge), rpb_f4_splat(-FLT_MAX)));
    hit->distance = distance;
    hit->u = (float)(crossing->u * share) + 0.0f;
    hit->v = (float)(crossing->v * share) + 0.0f;
    hit->depth = 0;
    hit->joint = RPB_NO_JOINT;
}

RPB_INLINE void rpb_report_face(rpb_key key, uint32_t triangle, uint32_t flags, rpb_f4 normal,
                                rpb_hit *hit)
{
    rpb_f4_store(&hit->normal, normal);
    hit->triangle = triangle;
    hit->id = key.id;
    hit->part = key.part;
    hit->flags = flags;
}

RPB_LONG_INLINE void rpb_report_crossing(const rpb_line *line, const rpb_crossing *crossing,
                                         float distance, rpb_key key, uint32_t triangle,
                                         rpb_hit *hit)
{
    rpb_f4 normal = rpb_unit_normal(rpb_d3_load(crossing->normal));
    rpb_report_point(rpb_d3_read(&line->origin), rpb_d3_read(&line->direction), crossing, distance,
                     hit);
    rpb_report_face(key, triangle, crossing->flags, normal, hit);
}

// In place, since a copy of one made on the stack would wait for its own stores.
RPB_INLINE void rpb_write_miss(rpb_hit *hit)
{
    memset(hit, 0, sizeof *hit);
    hit->flags = RPB_HIT_MISS;
    hit->distance = INFINITY;
    hit->triangle = RPB_NO_TRIANGLE;
    hit->joint = RPB_NO_JOINT;
}

// Writes the best hit, or a miss.
RPB_LONG_INLINE void rpb_search_report(const rpb_search *search, rpb_hit *hit)
{
    if (!search->best) {
        rpb_write_miss(hit);
        return;
    }
    rpb_report_crossing(&search->line, &search->crossing, search->line.max,
                        (rpb_key){search->best->id, search->best->part}, search->triangle, hit);
    rpb_name_joint(search->best->shape, hit);
}
