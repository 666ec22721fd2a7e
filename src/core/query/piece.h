// The convex pieces of a world, and the hit that a contact with one makes.
#pragma once

#include "core/query/visit.h"
#include "core/shape/gjk.h"

// A solid or a triangle, in a space whose origin is the query's.
typedef struct rpb_piece {
    const rpb_record *record;
    uint32_t triangle; // Or RPB_NO_TRIANGLE.
    rpb_dvec front;    // A triangle's unit normal, or zero.
    rpb_convex convex;
} rpb_piece;

static inline rpb_piece rpb_solid_piece(const rpb_record *record, rpb_dvec origin)
{
    return (rpb_piece){record,
                       RPB_NO_TRIANGLE,
                       {0, 0, 0},
                       rpb_convex_of_solid(record->shape, &record->transform, origin)};
}

// False if the triangle has no area where it is placed.
static inline bool rpb_triangle_piece(const rpb_facet *facet, rpb_dvec origin, rpb_piece *piece)
{
    const rpb_record *record = piece->record = facet->record;
    piece->triangle = facet->triangle;
    if (!rpb_convex_of_triangle(facet->leaf, facet->lane, rpb_record_transform(record), origin,
                                &piece->convex, &piece->front))
        return false;
    if (record->placement == RPB_PLACED_MIRRORED) piece->front = rpb_scale(piece->front, -1);
    return true;
}

// All but the distance and the depth.
rpb_hit rpb_contact_hit(const rpb_piece *piece, const rpb_contact *contact, rpb_dvec origin);
