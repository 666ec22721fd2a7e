// One ray's search for its nearest hit: which colliders take part, and the best hit so far. This is
// the part of a query that decides its answer, and it is the same for every instruction set.
#ifndef RPB_QUERY_SEARCH_H
#define RPB_QUERY_SEARCH_H

#include "shape/crossing.h"
#include "world/record.h"

typedef struct rpb_search {
    rpb_line line; // Its `max` falls to the distance of the best hit.
    const rpb_ray *ray;
    size_t index;           // Of the ray in its batch.
    const rpb_record *best; // NULL until something is hit.
    uint32_t triangle;
    rpb_crossing crossing;
} rpb_search;

// Starts a search; false if the ray is invalid, which rpb_ray_check explains.
RPB_INLINE bool rpb_search_start(rpb_search *search, const rpb_ray *ray, size_t index)
{
    rpb_dvec origin = rpb_widen(ray->origin), direction = rpb_widen(ray->direction);
    double length = rpb_length(direction);
    search->line = (rpb_line){origin, direction, length, ray->min_distance + 0.0f,
                              FLT_MAX < ray->max_distance ? FLT_MAX : ray->max_distance};
    search->ray = ray;
    search->index = index;
    search->best = NULL;
    return length > 0 && isfinite(origin.x + origin.y + origin.z + length) &&
           search->line.min >= 0 && search->line.min <= search->line.max &&
           (ray->flags & ~(uint32_t)RPB_RAY_IGNORE_ID) == 0;
}

// Whether a collider whose layers match is also free of the ray's and the options' exclusions.
RPB_INLINE bool rpb_search_admits(const rpb_search *search, const rpb_cast_options *options,
                                  const rpb_record *record)
{
    if (record->placement == RPB_PLACED_NOWHERE) return false;
    if ((search->ray->flags & RPB_RAY_IGNORE_ID) && search->ray->ignore_id == record->id)
        return false;
    for (size_t i = 0; i < options->ignored_count; i++)
        if (options->ignored_ids[i] == record->id) return false;
    return !options->predicate ||
           options->predicate(options->context, search->index, record->id, record->part);
}

// Each tests one thing, and keeps it if it is the best so far.
void rpb_search_solid(rpb_search *search, const rpb_cast_options *options,
                      const rpb_record *record);
void rpb_search_triangle(rpb_search *search, const rpb_cast_options *options,
                         const rpb_record *record, const rpb_leaf *leaf, uint32_t lane);

// Writes the best hit, or a miss.
void rpb_search_report(const rpb_search *search, rpb_hit *hit);

#endif
