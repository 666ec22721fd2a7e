// Triangles in leaves of eight, and how they are read from a caller's mesh.
#pragma once

#include "core/base/simd.h"
#include "core/base/vectors.h"
#include "core/shape/shape.h"

enum { RPB_LEAF_SHIFT = 3, RPB_LEAF_SIZE = 1 << RPB_LEAF_SHIFT };

// Marks a lane that can never be hit: a triangle with no area, or none at all.
#define RPB_LANE_IDLE 0x80000000u

// A lane with no triangle. It repeats the corners of the first lane, which always has one.
#define RPB_LANE_EMPTY 0xFFFFFFFFu

// Eight triangles side by side: five cache lines.
struct rpb_leaf {
    float corners[3][3][RPB_LEAF_SIZE]; // By corner, then axis.
    uint32_t triangles[RPB_LEAF_SIZE];  // Their indices as given.
};

static inline rpb_vec3 rpb_leaf_corner(const rpb_leaf *leaf, size_t lane, int corner)
{
    return (rpb_vec3){leaf->corners[corner][0][lane], leaf->corners[corner][1][lane],
                      leaf->corners[corner][2][lane]};
}

// The boxes of a leaf's triangles, laid out as a node's. Returns a bit for each that can be hit.
static inline uint32_t rpb_leaf_boxes(const rpb_leaf *leaf, float planes[3][2][RPB_LEAF_SIZE])
{
    for (int axis = 0; axis < 3; axis++) {
        rpb_f8 a = rpb_f8_load(leaf->corners[0][axis]), b = rpb_f8_load(leaf->corners[1][axis]);
        rpb_f8 c = rpb_f8_load(leaf->corners[2][axis]);
        rpb_f8_store(planes[axis][0], rpb_f8_min3(a, b, c));
        rpb_f8_store(planes[axis][1], rpb_f8_max3(a, b, c));
    }
    return rpb_f8_bit(rpb_f8_load(leaf->triangles), 31) ^ 0xFF;
}

// Checks a description as far as its indices, and says how many triangles it has.
rpb_status rpb_mesh_check(const rpb_mesh_desc *desc, uint32_t *triangle_count);

static inline size_t rpb_mesh_index(const rpb_mesh_desc *desc, size_t corner)
{
    if (!desc->indices) return corner;
    uint16_t narrow;
    uint32_t wide;
    if (desc->index_type == RPB_INDEX_16) {
        memcpy(&narrow, (const char *)desc->indices + corner * sizeof narrow, sizeof narrow);
        return narrow;
    }
    memcpy(&wide, (const char *)desc->indices + corner * sizeof wide, sizeof wide);
    return wide;
}

static inline rpb_vec3 rpb_mesh_corner(const rpb_mesh_desc *desc, size_t triangle, size_t corner)
{
    return rpb_point_at(desc->vertices, desc->vertex_stride,
                        rpb_mesh_index(desc, 3 * triangle + corner));
}

// Stores these triangles in a leaf, judging afresh which are idle. False if one is not finite.
bool rpb_leaf_fill(rpb_leaf *restrict leaf, const rpb_mesh_desc *desc,
                   const uint32_t triangles[RPB_LEAF_SIZE]);

// Marks the lanes whose triangles have no area, in a leaf that is finite.
void rpb_leaf_mark_idle(rpb_leaf *leaf);

RPB_INLINE vectors leaf_corners(const rpb_leaf *leaf, size_t corner)
{
    return vectors_load(leaf->corners[corner][0], leaf->corners[corner][1],
                        leaf->corners[corner][2]);
}
