// What a world keeps about one collider.
#pragma once

#include "core/shape/leaf.h"
#include "core/world/store.h"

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

// How a collider fares from one end of a history's interval to the other.
typedef enum rpb_course {
    RPB_COURSE_FIXED,      // It does not change. Any other record is a passage.
    RPB_COURSE_BLENDED,    // It goes from `before` to `transform`.
    RPB_COURSE_ARRIVING,   // It is there only at the end.
    RPB_COURSE_SUPERSEDED, // As blended, but at the end one that is arriving takes its place.
    RPB_COURSE_LEAVING,    // It is there only at the start.
} rpb_course;

// The trees of a world.
typedef enum rpb_tree_kind {
    RPB_MERGED, // The meshes whose triangles are also in its merged tree.
    RPB_STILL,  // The other colliders that have never moved.
    // Movers have blocks of their own too. A tick then writes to few blocks, and does not spoil the
    // boxes of the level.
    RPB_MOVING,
    RPB_GONE, // In an interval of a history, what does not last to its end.
    RPB_TREE_COUNT,
} rpb_tree_kind;

enum { RPB_TREE_MASK = 3, RPB_COURSE_MASK = 7, RPB_JUMP_MASK = (1 << 24) - 1 };

// Two cache lines. A ray that passes a solid by reads only the second, from `transform.position`.
typedef struct rpb_record {
    _Alignas(64) uint64_t id;
    rpb_shape *shape; // Its block holds a reference. NULL if the record is free.
    uint32_t part;
    uint32_t slot; // Where its tree holds it: the branch's ref, with the lane in the low bits.
    unsigned placement : 2; // rpb_placement
    unsigned tree : 2;      // rpb_tree_kind; never RPB_MERGED once it is free.
    unsigned course : 3;    // rpb_course
    unsigned is_square : 1; // Whether rpb_place_square would take it.
    unsigned jump : 24;     // Changes when it is added or teleported.
    rpb_transform transform;

    union {
        // For the quick tests, which may err only towards a hit. `inverse` is by columns, and
        // approximate; what the ray truly hits is within `margin` of where it takes the ray, plus a
        // share of the ray's own distance. For a solid, `margin` also takes in the shape's own box.
        struct {
            float inverse[9];
            float margin[3];
        };
        rpb_transform before; // Of a passage that is there at the start.
        rpb_ref superseded;   // Of one that is arriving: what it replaces, or RPB_NO_REF.
    };
    uint32_t layers;
} rpb_record;

_Static_assert(sizeof(rpb_record) == 128, "a record is two cache lines");

enum { RPB_BLOCK_RECORDS = RPB_BLOCK_SIZE / sizeof(rpb_record) };

extern const rpb_block_class rpb_record_blocks;

static inline rpb_step rpb_shape_step(const rpb_shape *shape)
{
    return rpb_shape_is_solid(shape) ? RPB_STEP_SOLID : RPB_STEP_MESH;
}

// One triangle of a mesh collider.
typedef struct rpb_facet {
    const rpb_record *record;
    const rpb_leaf *leaf; // With `lane`, where its corners are, in the shape's own space.
    uint32_t lane;
    uint32_t triangle; // Its index as the mesh was given.
} rpb_facet;

// The triangle in a lane of a collider's own mesh.
RPB_INLINE rpb_facet rpb_facet_at(const rpb_record *record, const rpb_leaf *leaf, uint32_t lane)
{
    return (rpb_facet){record, leaf, lane, leaf->triangles[lane]};
}

// NULL for the identity, which the triangle tests have a quicker way for.
static inline const rpb_transform *rpb_record_transform(const rpb_record *record)
{
    return record->placement == RPB_PLACED_AS_IS ? NULL : &record->transform;
}

// Whether a collider has just this transform, bit for bit.
static inline bool rpb_same_transform(const rpb_record *record, const rpb_transform *transform)
{
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): only the same bits are no change.
    return memcmp(&record->transform, transform, sizeof *transform) == 0;
}
