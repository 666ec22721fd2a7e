// What a world keeps about one collider.
#pragma once

#include "rayprobe/world.h"

#include "core/shape/leaf.h"
#include "core/world/store.h"

typedef enum rpb_placement {
    RPB_PLACED_AS_IS,    // The identity.
    RPB_PLACED_PLAIN,    // A positive determinant.
    RPB_PLACED_MIRRORED, // A negative one.
    RPB_PLACED_FLAT,     // Zero, which still leaves a mesh to be hit.
    RPB_PLACED_NOWHERE,  // Nothing of the shape can be hit.
} rpb_placement;

// How a collider fares in a history. Any record that is not fixed is a passage.
typedef enum rpb_course {
    RPB_COURSE_FIXED,
    RPB_COURSE_BLENDED,    // Over one interval, it goes from `before` to `transform`.
    RPB_COURSE_SUPERSEDED, // As blended, but at the end one that is arriving takes its place.
    RPB_COURSE_ARRIVING,   // It is there only at the end of the interval.
    RPB_COURSE_LEAVING,    // It is there only at the start.
    RPB_COURSE_RESTING,    // It is there throughout the intervals that `rest` spans.
} rpb_course;

// The trees of a world.
typedef enum rpb_tree_kind {
    RPB_MAIN,
    RPB_MERGED, // The meshes whose triangles are also in its merged tree.
    RPB_MOVING, // While it has snapshots, the colliders that keep moving. See movers.h.
    RPB_TREE_COUNT,
} rpb_tree_kind;

// Two cache lines. A ray that passes a solid by reads only the second, from `extent` on.
typedef struct rpb_record {
    _Alignas(64) uint64_t id;
    rpb_shape *shape; // Its block holds a reference. NULL if the record is free.
    uint32_t part;
    uint32_t slot; // Where its tree holds it: the branch's ref, with the lane in the low bits.
    uint32_t layers;
    union {
        struct {
            uint8_t placement; // rpb_placement
            uint8_t tree;      // rpb_tree_kind; never RPB_MERGED once it is free.
            uint8_t course;    // rpb_course
            union {
                uint8_t streak;              // 0 if it has never moved, or else see movers.h.
                struct {                     // Of a passage.
                    bool gives_up_shape : 1; // Whether the collider lacks it at the end.
                    bool has_way : 1;        // Whether its shape is a skin between two poses.
                    bool is_tied : 1; // Whether it follows a joint, with `carrier` for `before`.
                };
            };
        };
        uint32_t state; // Those four, to compare at once.
    };

    union {
        struct {
            uint64_t changed_in; // The generation of its last change.
            union {
                uint64_t jumped_in; // That in which it was added or teleported.
                double share;       // Of one made from a passage: its moment's.
            };
            // Snapshots never read these two, so they are written even in shared blocks.
            rpb_vec3 scale;   // What a move by a rotation keeps; x is NaN until that is known.
            rpb_ref follower; // A guess at which record a batch will move eight places later.
            float extent[4];  // How far the shape reaches from its origin; infinite if very far.
        };
        rpb_transform before; // Of a passage that is blended or superseded.
        const struct rpb_record
            *carrier; // Of one that is tied: the passage of its figure's first skin.
        struct {
            uint64_t after, until; // The generations between which its intervals start.
            uint32_t part;         // The collider's. The record's own tells its rests apart.
        } rest;
    };
    rpb_transform transform;
} rpb_record;

_Static_assert(sizeof(rpb_record) == 128, "a record is two cache lines");

// The time at which a query sees a world. A world's generation rises when it is shared, and each
// change to a collider is stamped with it.
typedef struct rpb_moment {
    uint64_t generation; // At the start of an interval. What has changed in or since it is hidden.
    double share;        // How much of the interval has passed, from 0 to 1.
} rpb_moment;

#define RPB_PRESENT ((rpb_moment){UINT64_MAX, 1})

enum { RPB_BLOCK_RECORDS = RPB_BLOCK_SIZE / sizeof(rpb_record) };

extern const rpb_block_class rpb_record_blocks;

// The ref of a record in a block of them, with a step that only keeps it from being RPB_NO_REF.
static inline rpb_ref rpb_record_ref(uint32_t block, size_t index)
{
    return rpb_ref_make((uint64_t)block * RPB_BLOCK_SIZE + index * sizeof(rpb_record),
                        RPB_STEP_PASSAGE);
}

static inline rpb_step rpb_record_step(const rpb_record *record)
{
    if (record->course != RPB_COURSE_FIXED) return RPB_STEP_PASSAGE;
    return rpb_shape_is_solid(record->shape) ? RPB_STEP_SOLID : RPB_STEP_MESH;
}

static inline rpb_key rpb_record_key(const rpb_record *record)
{
    return (rpb_key){record->id, record->part};
}

static inline bool rpb_record_has_key(const rpb_record *record, rpb_key key)
{
    return record->shape && record->id == key.id && record->part == key.part;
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
    return memcmp(&record->transform, transform, sizeof record->transform) == 0;
}
