// The convex pieces of a world, and the hit that a contact with one makes.
#pragma once

#include "core/query/visit.h"
#include "core/shape/box_triangle.h"
#include "core/shape/faces.h"
#include "core/shape/impact.h"

// A solid or a triangle, in a space whose origin is the query's.
typedef struct rpb_piece {
    rpb_key key;
    uint32_t triangle;      // Or RPB_NO_TRIANGLE.
    const rpb_shape *shape; // Of its collider.
    rpb_convex convex;
} rpb_piece;

static inline void rpb_solid_piece(const rpb_record *record, const rpb_dvec *origin,
                                   rpb_piece *piece)
{
    piece->key = rpb_record_key(record);
    piece->triangle = RPB_NO_TRIANGLE;
    piece->shape = record->shape;
    rpb_convex_set_solid(&piece->convex, record->shape, &record->transform, origin);
}

// Leaves its convex to be completed. Mirroring a mesh does not swap its sides.
RPB_INLINE void rpb_triangle_piece(const rpb_facet *facet, const rpb_dvec *origin, rpb_piece *piece)
{
    const rpb_record *record = facet->record;
    rpb_convex *convex = &piece->convex;
    piece->key = rpb_record_key(record);
    piece->triangle = facet->triangle;
    piece->shape = record->shape;
    if (record->placement == RPB_PLACED_AS_IS) {
        rpb_convex_copy_triangle(convex, facet->leaf, facet->lane, origin);
        return;
    }
    rpb_convex_place_triangle(convex, facet->leaf, facet->lane, &record->transform, origin);
    if (record->placement == RPB_PLACED_MIRRORED) convex->front = rpb_scale(convex->front, -1);
}

static inline bool rpb_of_one_collider(const rpb_piece *a, const rpb_piece *b)
{
    return a->key.id == b->key.id && a->key.part == b->key.part;
}

static inline bool rpb_is_same_piece(const rpb_piece *a, const rpb_piece *b)
{
    return rpb_of_one_collider(a, b) && a->triangle == b->triangle;
}

// The order that settles ties: by id, part and triangle.
static inline bool rpb_piece_precedes(const rpb_piece *a, const rpb_piece *b)
{
    if (a->key.id != b->key.id) return a->key.id < b->key.id;
    return a->key.part != b->key.part ? a->key.part < b->key.part : a->triangle < b->triangle;
}

// A piece, and how a probe meets it or stands to it.
typedef struct rpb_meeting {
    rpb_piece piece;
    rpb_impact impact;
} rpb_meeting;

// Of two that were measured: the deeper or nearer, and then a face that is met square on, which
// says more about the surface than the edge of its neighbour does.
bool rpb_is_deeper(const rpb_meeting *a, const rpb_meeting *b);

// Gives a meeting its point, if it lacks one. The probe touches once it is shifted.
static inline void rpb_find_point(rpb_meeting *meeting, const rpb_mover *mover, rpb_dvec shift)
{
    if (meeting->impact.lacks_point)
        meeting->impact.contact.point = rpb_box_contact_point(mover, &meeting->piece.convex, shift);
}

// Leaves the distance and the depth at 0.
void rpb_write_hit(const rpb_piece *piece, const rpb_contact *contact, const rpb_dvec *origin,
                   rpb_hit *hit);
