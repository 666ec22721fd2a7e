// A ref names an item of a world's store or of a mesh's data, and says what a ray does there.
// It is the item's offset in units of four bytes, which leaves three low bits for the step.
#pragma once

#include "core/bvh/node.h"

#include <stddef.h>

typedef uint32_t rpb_ref;

typedef enum rpb_step {
    RPB_STEP_NONE,     // RPB_NO_REF or RPB_NO_CHILD.
    RPB_STEP_BRANCH,   // A node of a world's tree.
    RPB_STEP_SOLID,    // A solid's record: test its own box.
    RPB_STEP_MESH,     // A surface's record: take the ray into its space.
    RPB_STEP_NODE,     // A node of a mesh's tree.
    RPB_STEP_LEAF,     // A leaf of it: pick out the triangles that may be hit.
    RPB_STEP_PASSAGE,  // A record in a history: place it at the ray's time.
    RPB_STEP_UNSTORED, // The root of a surface that makes its leaves: a height field or a skin.
} rpb_step;

#define RPB_NO_REF 0u

// The most bytes that refs can reach.
#define RPB_REF_RANGE ((uint64_t)1 << 34)

// `offset` must be a multiple of 32.
static inline rpb_ref rpb_ref_make(uint64_t offset, rpb_step step)
{
    return (rpb_ref)(offset / 4) | step;
}

static inline rpb_step rpb_ref_step(rpb_ref ref)
{
    return (rpb_step)(ref & 7);
}

static inline rpb_ref rpb_ref_with(rpb_ref ref, uint32_t low_bits)
{
    return (ref & ~7u) | low_bits;
}

static inline size_t rpb_ref_offset(rpb_ref ref)
{
    return (size_t)(ref & ~7u) * 4;
}
