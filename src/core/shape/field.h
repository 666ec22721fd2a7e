// How a height field is stored, and how its boxes and leaves are worked out from that.
//
// Its tree is implicit. A leaf is 2 by 2 cells, and each level above groups 8 by 8 of the one
// below: leaves into a patch, patches into a tile, and tiles into nodes. A box's sides follow from
// its place, so only its heights are stored. Versions of a field share the tiles that are alike.
#pragma once

#include "rayprobe/heightfield.h"

#include "core/bvh/box.h"
#include "core/shape/leaf.h"

enum {
    RPB_FIELD_FAN = 8, // Children along each side.
    RPB_LEAF_CELLS = 2,
    RPB_TILE_LEAVES = RPB_FIELD_FAN * RPB_FIELD_FAN,
    RPB_TILE_CELLS = RPB_TILE_LEAVES * RPB_LEAF_CELLS,
};

enum { RPB_PATCH_LEVEL, RPB_TILE_LEVEL, RPB_FIELD_LEVELS = 4 };

// The triangles that no hole has removed.
typedef struct rpb_field_summary {
    rpb_bounds bounds; // Tight.
    uint32_t triangle_count;
} rpb_field_summary;

// In a mask of children, bit 8 r + c is for the one in row r and column c.
typedef struct rpb_field_node {
    _Alignas(64) float heights[2][RPB_FIELD_FAN][RPB_FIELD_FAN]; // The low ones, then the high.
    uint64_t present; // The children that have triangles.
} rpb_field_node;

// A node in three cache lines, whose heights are `base + level * step`.
typedef struct rpb_field_patch {
    _Alignas(64) uint8_t levels[2][RPB_FIELD_FAN][RPB_FIELD_FAN];
    float base, step;
    uint64_t present;
    uint64_t holed; // The leaves that lack some triangle.
    rpb_field_summary summary;
} rpb_field_patch;

// A tile repeats the samples along its edges, so that it has all of each leaf's. Where the field
// ends within a leaf, the rest of that is holes.
typedef struct rpb_field_tile {
    rpb_field_node node;
    uint32_t columns, rows; // Of samples.
    uint32_t patch_columns;
    uint32_t samples_offset, holes_offset, size; // In bytes. The holes are a bit for each sample.
    rpb_field_summary summary;
    rpb_references references;
    rpb_field_patch patches[];
} rpb_field_tile;

typedef struct rpb_field_level {
    uint32_t columns, rows;
    rpb_field_node *nodes; // Above the tiles.
} rpb_field_level;

// A shape's data, which is followed by what it points to, apart from the tiles.
typedef struct rpb_field {
    // By x or z, and last by level. A child's low or high side is a whole number of sizes from the
    // first child's, which is padded.
    float child_sizes[2][RPB_FIELD_LEVELS], first_sides[2][2][RPB_FIELD_LEVELS];
    // For finding the patch under a point. Each has x twice, and then z twice.
    float corner[4], patch_density[4], last_patch[4];
    float padding, heights[2]; // The lowest and the highest, padded.
    float *coordinates[2];     // Of the columns and the rows, with two to spare.
    rpb_field_tile **tiles;
    uint32_t top; // The level of the root.
    uint32_t leaf_columns;
    uint32_t lane_triangles[RPB_LEAF_SIZE]; // Those of the first leaf.
    rpb_field_level levels[RPB_FIELD_LEVELS];
    rpb_heightfield_grid grid;
    rpb_vec3 anchor; // A point of the surface, for the leaves that have none.
    uint32_t removed_triangles;
} rpb_field;

// A leaf, patch, tile or node, among those of its level.
typedef struct rpb_field_place {
    uint32_t column, row;
} rpb_field_place;

RPB_INLINE rpb_field_place rpb_field_child(rpb_field_place parent, uint32_t child)
{
    return (rpb_field_place){parent.column * RPB_FIELD_FAN + child % RPB_FIELD_FAN,
                             parent.row * RPB_FIELD_FAN + child / RPB_FIELD_FAN};
}

RPB_INLINE rpb_field_place rpb_field_parent(rpb_field_place child)
{
    return (rpb_field_place){child.column / RPB_FIELD_FAN, child.row / RPB_FIELD_FAN};
}

RPB_INLINE uint32_t rpb_field_child_index(rpb_field_place child)
{
    return child.row % RPB_FIELD_FAN * RPB_FIELD_FAN + child.column % RPB_FIELD_FAN;
}

RPB_INLINE size_t rpb_field_index(const rpb_field *field, uint32_t level, rpb_field_place at)
{
    return (size_t)at.row * field->levels[level].columns + at.column;
}

RPB_INLINE const rpb_field_tile *rpb_field_tile_at(const rpb_field *field, rpb_field_place at)
{
    return field->tiles[rpb_field_index(field, RPB_TILE_LEVEL, at)];
}

RPB_INLINE const rpb_field_node *rpb_field_node_at(const rpb_field *field, uint32_t level,
                                                   rpb_field_place at)
{
    if (level == RPB_TILE_LEVEL) return &rpb_field_tile_at(field, at)->node;
    return &field->levels[level].nodes[rpb_field_index(field, level, at)];
}

RPB_INLINE size_t rpb_patch_index(const rpb_field_tile *tile, rpb_field_place at)
{
    return at.row % RPB_FIELD_FAN * tile->patch_columns + at.column % RPB_FIELD_FAN;
}

// The numbers of the columns, or the rows, of the children of a parent that has this one.
RPB_INLINE rpb_f8 rpb_field_strips(uint32_t parent)
{
    static const float steps[RPB_FIELD_FAN] = {0, 1, 2, 3, 4, 5, 6, 7};
    return rpb_f8_add(rpb_f8_load(steps), rpb_f8_splat((float)(int32_t)(parent * RPB_FIELD_FAN)));
}

static inline size_t rpb_sample_size(rpb_sample_type type)
{
    return sizeof(float) >> type;
}

// The index in its tile of a leaf's first sample.
RPB_INLINE size_t rpb_leaf_sample(const rpb_field_tile *tile, rpb_field_place at)
{
    return RPB_LEAF_CELLS *
           (size_t)(at.row % RPB_TILE_LEAVES * tile->columns + at.column % RPB_TILE_LEAVES);
}

// Finds a sample's tile, and its index there. One on the edge between two tiles is in the first,
// since the second may not exist.
static inline const rpb_field_tile *rpb_field_find_sample(const rpb_field *field, uint32_t column,
                                                          uint32_t row, size_t *index)
{
    rpb_field_place at = {(column - (column > 0)) / RPB_TILE_CELLS,
                          (row - (row > 0)) / RPB_TILE_CELLS};
    const rpb_field_tile *tile = rpb_field_tile_at(field, at);
    *index = (row - at.row * RPB_TILE_CELLS) * tile->columns + column - at.column * RPB_TILE_CELLS;
    return tile;
}

// The heights of three samples in a row.
RPB_INLINE rpb_f4 rpb_tile_heights(const rpb_field *field, const rpb_field_tile *tile, size_t index)
{
    const char *samples = (const char *)tile + tile->samples_offset;
    if (field->grid.sample_type == RPB_SAMPLE_FLOAT)
        return rpb_f4_load(samples + index * sizeof(float));
    rpb_d3 whole = rpb_d3_widen(rpb_f4_from_shorts(samples + index * sizeof(uint16_t)));
    return rpb_d3_narrow(rpb_d3_add(rpb_d3_scale(whole, field->grid.height_step),
                                    rpb_d3_splat(field->grid.height_offset)));
}

static inline bool rpb_tile_has_hole(const rpb_field_tile *tile, size_t index)
{
    return ((const uint8_t *)tile + tile->holes_offset)[index / 8] >> index % 8 & 1;
}

// Makes a leaf as if it had no holes. Each half is a row of two cells, from two rows of samples.
RPB_INLINE void rpb_field_fill_leaf(const rpb_field *field, const rpb_field_tile *tile,
                                    rpb_field_place at, rpb_leaf *restrict leaf)
{
    static const uint32_t columns[3][4] = {{0, 0, 1, 1}, {0, 1, 1, 2}, {1, 1, 2, 2}};
    static const uint32_t both_rows[2][4] = {{0, 1, 0, 1}, {1, 2, 1, 2}};
    size_t column = RPB_LEAF_CELLS * (size_t)at.column, row = RPB_LEAF_CELLS * (size_t)at.row;
    const float *z = field->coordinates[1] + row;
    rpb_f4 x = rpb_f4_load(field->coordinates[0] + column), y[3];
    RPB_UNROLL
    for (size_t k = 0; k < 3; k++) {
        y[k] = rpb_tile_heights(field, tile, rpb_leaf_sample(tile, at) + k * tile->columns);
        rpb_f4 half = rpb_f4_pick(x, columns[k]);
        rpb_f8_store(leaf->corners[k][0], rpb_f8_join(half, half));
    }
    rpb_f8_store(leaf->corners[0][1],
                 rpb_f8_join(rpb_f4_interleave(y[0], y[1]), rpb_f4_interleave(y[1], y[2])));
    rpb_f8_store(leaf->corners[0][2], rpb_f8_join(rpb_f4_pick(rpb_f4_load(z), both_rows[0]),
                                                  rpb_f4_pick(rpb_f4_load(z), both_rows[1])));
    RPB_UNROLL
    for (size_t k = 1; k < 3; k++) {
        size_t i = 2 - k; // The second corners are in the far row, and the third in the near.
        rpb_f8_store(leaf->corners[k][1],
                     rpb_f8_join(rpb_f4_pick(y[i], columns[k]), rpb_f4_pick(y[i + 1], columns[k])));
        rpb_f8_store(leaf->corners[k][2], rpb_f8_join(rpb_f4_splat(z[i]), rpb_f4_splat(z[i + 1])));
    }
    uint32_t first = 2 * (uint32_t)(row * (field->grid.columns - 1) + column);
    rpb_f8_store(leaf->triangles, rpb_f8_add_word(rpb_f8_load(field->lane_triangles), first));
}

// Starts fetching what a leaf is made from.
RPB_INLINE void rpb_field_fetch_leaf(const rpb_field *field, const rpb_field_tile *tile,
                                     rpb_field_place at)
{
    size_t size = rpb_sample_size(field->grid.sample_type), first = rpb_leaf_sample(tile, at);
    RPB_UNROLL
    for (size_t k = 0; k < 3; k++)
        rpb_fetch_lines(tile, tile->samples_offset + (first + k * tile->columns) * size, 1);
}

// Shrinks each triangle that touches a hole to a point of the others, and marks its lane. Returns
// how many are left.
uint32_t rpb_field_cut_holes(const rpb_field *field, const rpb_field_tile *tile, rpb_field_place at,
                             rpb_leaf *leaf);

RPB_INLINE void rpb_field_make_leaf(const rpb_field *field, const rpb_field_tile *tile,
                                    const rpb_field_patch *patch, rpb_field_place at,
                                    rpb_leaf *leaf)
{
    rpb_field_fill_leaf(field, tile, at, leaf);
    if (RPB_RARELY(patch->holed >> rpb_field_child_index(at) & 1))
        rpb_field_cut_holes(field, tile, at, leaf);
}

// The contract for surfaces.
void rpb_field_find_near(const rpb_shape *shape, rpb_surface_query *query);
const rpb_leaf *rpb_field_get_leaf(const rpb_shape *shape, double share, uint32_t number,
                                   rpb_leaf *room);
