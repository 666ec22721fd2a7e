// What a world keeps about one collider.
#ifndef RPB_WORLD_RECORD_H
#define RPB_WORLD_RECORD_H

#include "shape/shape.h"
#include "world/ref.h"

// Taking a ray into a collider's space in floats rounds about twenty times, each by 2^-24 of the
// magnitudes involved. This share of them covers it.
#define RPB_TRANSFORM_PADDING 0x1p-19f

// The least that the ray's slack grows with distance, even where the inverse is zero.
#define RPB_DRIFT 0x1p-50f

typedef enum rpb_placement {
    RPB_PLACED_AS_IS,    // The identity.
    RPB_PLACED_PLAIN,    // A determinant of zero or more.
    RPB_PLACED_MIRRORED, // A negative one.
    RPB_PLACED_NOWHERE,  // Nothing of the shape can be hit.
} rpb_placement;

// Two cache lines. A ray that passes a solid by reads only the second, from `transform.position`.
typedef struct rpb_record {
    _Alignas(64) uint64_t id;
    rpb_shape *shape;
    uint32_t part;
    uint32_t slot;     // Where its tree holds it: the node's ref, with the lane in the low bits.
    uint8_t placement; // rpb_placement
    uint8_t tree;      // Which of the world's.
    uint8_t moves;     // Counts its moves, from a start that differs between neighbours.
    rpb_transform transform;

    // For the quick tests, which may err only towards a hit. `inverse` is by columns, and
    // approximate; what the ray truly hits is within `margin` of where it takes the ray, plus a
    // share of the ray's own distance. For a solid, `margin` also takes in the shape's own box.
    float inverse[9];
    float margin[3];
    uint32_t layers;
} rpb_record;

_Static_assert(sizeof(rpb_record) == 128, "a record is two cache lines");

// Sets the transform, which must be finite, and all that follows from it.
void rpb_record_place(rpb_record *record, const rpb_transform *transform);

// NULL for the identity, which the triangle tests have a quicker way for.
static inline const rpb_transform *rpb_record_transform(const rpb_record *record)
{
    return record->placement == RPB_PLACED_AS_IS ? NULL : &record->transform;
}

// The collider's padded box in world space.
rpb_box rpb_record_box(const rpb_record *record);

#endif
