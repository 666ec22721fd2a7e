// A probe in a world: what every query with one starts from.
#pragma once

#include "rayprobe/sweep.h"

#include "core/query/piece.h"

typedef struct rpb_probing {
    rpb_visit visit;
    rpb_dvec start; // Where the probe's space has its origin, at the start of the range.
    rpb_mover mover;
    rpb_volume volume;
} rpb_probing;

// These return false if an argument is invalid. A probe that stands still keeps `here`.
bool rpb_probing_along(rpb_probing *probing, const rpb_world *world, const rpb_probe *probe,
                       const rpb_ray *ray, const rpb_cast_options *options);
bool rpb_probing_at(rpb_probing *probing, const rpb_world *world, const rpb_probe *probe,
                    uint32_t mask, const rpb_cast_options *options, rpb_ray *here);

// As rpb_triangle_piece, but false for a triangle that is culled.
RPB_INLINE bool rpb_probing_piece(const rpb_probing *probing, const rpb_facet *facet,
                                  rpb_piece *piece)
{
    rpb_triangle_piece(facet, &probing->start, piece);
    return !probing->visit.options->cull_back_faces ||
           !(rpb_dot(rpb_rough_front(&piece->convex), probing->mover.direction) > 0);
}

// A second look, from within a query, at what is around the probe in one place.
typedef struct rpb_vicinity {
    const rpb_record *collider; // The only one to look at, or NULL for all.
    rpb_dvec shift;             // Of the probe from its start.
    double margin;              // Around its skin.
} rpb_vicinity;

// Returns whether to go on.
typedef bool rpb_piece_taker(void *context, const rpb_piece *piece);

// Gives each piece in the vicinity to `take`, among a few that are not, in no set order.
void rpb_find_pieces(const rpb_probing *probing, rpb_vicinity vicinity, rpb_piece_taker *take,
                     void *context);
