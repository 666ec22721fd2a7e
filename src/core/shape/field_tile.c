// Writes samples into a tile, and works out the boxes over them.
#include "core/shape/field_tile.h"

#include "core/base/memory.h"
#include "core/bvh/node.h"

enum { PATCH_CELLS = RPB_FIELD_FAN * RPB_LEAF_CELLS, TOP_LEVEL = UINT8_MAX };

// Samples along one axis, from `first` to `last`.
typedef struct span {
    uint32_t first, last;
} span;

// Those of a region's that are in a tile, counted from the tile's first. False if there are none.
static bool span_in_tile(uint32_t first, uint32_t count, uint32_t tile, span *within)
{
    uint32_t start = tile * RPB_TILE_CELLS, last = first + count - 1;
    if (count == 0 || last < start || first > start + RPB_TILE_CELLS) return false;
    *within = (span){first > start ? first - start : 0,
                     last - start < RPB_TILE_CELLS ? last - start : RPB_TILE_CELLS};
    return true;
}

bool rpb_region_touches_tile(const rpb_heightfield_region *region, rpb_field_place at)
{
    span unused;
    return span_in_tile(region->column, region->columns, at.column, &unused) &&
           span_in_tile(region->row, region->rows, at.row, &unused);
}

// Of a tile's samples along an axis that has `total`, filled out to whole leaves.
static uint32_t count_in_tile(uint32_t total, uint32_t tile)
{
    uint32_t cells = total - 1 - tile * RPB_TILE_CELLS;
    return (cells < RPB_TILE_CELLS ? cells + cells % RPB_LEAF_CELLS : RPB_TILE_CELLS) + 1;
}

static uint32_t patches_over(uint32_t samples)
{
    return (samples - 1 + PATCH_CELLS - 1) / PATCH_CELLS;
}

// A tile with nothing but holes.
static rpb_field_tile *make_empty(const rpb_field *field, const rpb_allocator *allocator,
                                  rpb_field_place at)
{
    uint32_t columns = count_in_tile(field->grid.columns, at.column);
    uint32_t rows = count_in_tile(field->grid.rows, at.row);
    size_t count = (size_t)columns * rows + 3; // Samples are read four at a time.
    size_t samples = sizeof(rpb_field_tile) +
                     sizeof(rpb_field_patch) * patches_over(columns) * patches_over(rows);
    size_t holes = samples + count * rpb_sample_size(field->grid.sample_type);
    size_t lines = (holes + count / 8 + RPB_CACHE_LINE) / RPB_CACHE_LINE;
    rpb_field_tile *tile = rpb_allocate(allocator, lines, RPB_CACHE_LINE);
    if (!tile) return NULL;
    memset(tile, 0, holes);
    memset((char *)tile + holes, 0xFF, lines * RPB_CACHE_LINE - holes);
    tile->columns = columns;
    tile->rows = rows;
    tile->patch_columns = patches_over(columns);
    tile->samples_offset = (uint32_t)samples;
    tile->holes_offset = (uint32_t)holes;
    tile->size = (uint32_t)(lines * RPB_CACHE_LINE);
    return tile;
}

// Another thread may be counting references to `old`, so that count is not read.
static rpb_field_tile *make_copy(const rpb_field_tile *old, const rpb_allocator *allocator)
{
    rpb_field_tile *tile = rpb_allocate(allocator, old->size / RPB_CACHE_LINE, RPB_CACHE_LINE);
    if (!tile) return NULL;
    memcpy(tile, old, offsetof(rpb_field_tile, references));
    memcpy(tile->patches, old->patches, old->size - sizeof *old);
    return tile;
}

void rpb_field_tile_release(rpb_field_tile *tile, const rpb_allocator *allocator)
{
    if (tile && rpb_references_drop(&tile->references))
        rpb_release(allocator, tile, tile->size / RPB_CACHE_LINE, RPB_CACHE_LINE);
}

static rpb_status store_height(const rpb_heightfield_grid *grid, float height, char *sample)
{
    if (!(fabsf(height) <= RPB_MAX_HEIGHTFIELD_EXTENT))
        return isinf(height) ? RPB_ERROR_NOT_FINITE : RPB_ERROR_LIMIT;
    if (grid->sample_type == RPB_SAMPLE_FLOAT) {
        memcpy(sample, &height, sizeof height);
        return RPB_OK;
    }
    // The heights at the ends of the range have been rounded, perhaps by more than a step.
    double steps = floor((height - grid->height_offset) / grid->height_step + 0.5);
    uint16_t nearest = (uint16_t)rpb_max(rpb_min(steps, UINT16_MAX), 0);
    if (nearest != steps && (float)(nearest * grid->height_step + grid->height_offset) != height)
        return RPB_ERROR_LIMIT;
    memcpy(sample, &nearest, sizeof nearest);
    return RPB_OK;
}

// Copies the source's sample at a column and a row of its region.
static rpb_status store_sample(const rpb_heightfield_grid *grid, const rpb_field_source *source,
                               size_t column, size_t row, rpb_field_tile *tile, size_t index)
{
    const char *from = source->samples + row * source->row_stride;
    char *to = (char *)tile + tile->samples_offset + index * rpb_sample_size(grid->sample_type);
    float height = 0;
    if (source->type == RPB_SAMPLE_FLOAT)
        memcpy(&height, from + column * sizeof height, sizeof height);
    bool is_hole =
        isnan(height) || (source->holes && source->holes[row * source->region.columns + column]);
    uint8_t *holes = (uint8_t *)tile + tile->holes_offset + index / 8;
    *holes = (uint8_t)((*holes & ~(1u << index % 8)) | (uint32_t)is_hole << index % 8);
    if (is_hole) return RPB_OK;
    if (source->type == RPB_SAMPLE_FLOAT) return store_height(grid, height, to);
    memcpy(to, from + column * sizeof(uint16_t), sizeof(uint16_t));
    return RPB_OK;
}

void rpb_field_include(const rpb_field_summary *child, uint32_t index, rpb_field_node *node,
                       rpb_field_summary *summary)
{
    if (child->triangle_count == 0) return;
    if (summary) {
        if (summary->triangle_count == 0) summary->bounds = child->bounds;
        rpb_bounds_include(&summary->bounds, child->bounds.min);
        rpb_bounds_include(&summary->bounds, child->bounds.max);
        summary->triangle_count += child->triangle_count;
    }
    if (!node) return;
    float pad = (float)rpb_largest(rpb_bounds_extent(&child->bounds)) * RPB_BOX_PADDING;
    float *low = &node->heights[0][index / RPB_FIELD_FAN][index % RPB_FIELD_FAN];
    float *high = &node->heights[1][index / RPB_FIELD_FAN][index % RPB_FIELD_FAN];
    bool is_first = !(node->present >> index & 1);
    if (is_first || child->bounds.min.y - pad < *low) *low = child->bounds.min.y - pad;
    if (is_first || child->bounds.max.y + pad > *high) *high = child->bounds.max.y + pad;
    node->present |= (uint64_t)1 << index;
}

static rpb_field_summary summarise_leaf(const rpb_field *field, const rpb_field_tile *tile,
                                        rpb_field_place at)
{
    rpb_leaf leaf;
    float planes[3][2][RPB_LEAF_SIZE], min[4], max[4];
    rpb_field_fill_leaf(field, tile, at, &leaf);
    uint32_t count = rpb_field_cut_holes(field, tile, at, &leaf);
    rpb_leaf_boxes(&leaf, planes);
    rpb_box box = rpb_planes_bounds(planes);
    rpb_f4_store(min, box.min);
    rpb_f4_store(max, box.max);
    return (rpb_field_summary){{{min[0], min[1], min[2]}, {max[0], max[1], max[2]}}, count};
}

// Rounds each leaf's heights outwards to levels. Twice a box's padding also covers the way back.
static void quantise(const rpb_field_summary leaves[], rpb_field_patch *patch)
{
    const rpb_bounds *whole = &patch->summary.bounds;
    double pad = rpb_largest(rpb_bounds_extent(whole)) * 2 * RPB_BOX_PADDING + 0x1p-100;
    patch->base = rpb_round_towards(whole->min.y - pad, -INFINITY);
    patch->step = rpb_round_towards((whole->max.y + pad - patch->base) / TOP_LEVEL, INFINITY);
    double per_step = 1.0 / patch->step;
    for (uint64_t rest = patch->present; rest; rest &= rest - 1) {
        uint32_t i = rpb_lowest_bit(rest), row = i / RPB_FIELD_FAN, column = i % RPB_FIELD_FAN;
        double low = (leaves[i].bounds.min.y - pad - patch->base) * per_step;
        double high = (leaves[i].bounds.max.y + pad - patch->base) * per_step;
        patch->levels[0][row][column] = (uint8_t)low;
        patch->levels[1][row][column] = (uint8_t)rpb_min(high + 1, TOP_LEVEL);
    }
}

static void fit_patch(const rpb_field *field, rpb_field_tile *tile, rpb_field_place at)
{
    rpb_field_summary leaves[RPB_FIELD_FAN * RPB_FIELD_FAN];
    rpb_field_patch patch = {0};
    for (uint32_t i = 0; i < RPB_FIELD_FAN * RPB_FIELD_FAN; i++) {
        rpb_field_place leaf = rpb_field_child(at, i);
        if (RPB_LEAF_CELLS * leaf.column + 1 >= field->grid.columns ||
            RPB_LEAF_CELLS * leaf.row + 1 >= field->grid.rows)
            continue;
        leaves[i] = summarise_leaf(field, tile, leaf);
        patch.present |= (uint64_t)(leaves[i].triangle_count > 0) << i;
        patch.holed |= (uint64_t)(leaves[i].triangle_count < RPB_LEAF_SIZE) << i;
        rpb_field_include(&leaves[i], i, NULL, &patch.summary);
    }
    if (patch.present) quantise(leaves, &patch);
    tile->patches[rpb_patch_index(tile, at)] = patch;
}

static bool touches_patch(span samples, uint32_t patch)
{
    return samples.last >= patch * PATCH_CELLS && samples.first <= (patch + 1) * PATCH_CELLS;
}

// Fits the patches whose samples have changed, and then the tile's node.
static void fit_tile(const rpb_field *field, rpb_field_tile *tile, rpb_field_place at, span columns,
                     span rows)
{
    tile->node.present = 0;
    tile->summary = (rpb_field_summary){0};
    for (uint32_t row = 0; row < patches_over(tile->rows); row++) {
        for (uint32_t column = 0; column < tile->patch_columns; column++) {
            uint32_t index = row * RPB_FIELD_FAN + column;
            rpb_field_place patch = rpb_field_child(at, index);
            if (touches_patch(columns, column) && touches_patch(rows, row))
                fit_patch(field, tile, patch);
            rpb_field_include(&tile->patches[rpb_patch_index(tile, patch)].summary, index,
                              &tile->node, &tile->summary);
        }
    }
}

rpb_status rpb_field_tile_make(const rpb_field *field, const rpb_allocator *allocator,
                               rpb_field_place at, const rpb_field_tile *old,
                               const rpb_field_source *source, rpb_field_tile **tile)
{
    rpb_field_tile *made = old ? make_copy(old, allocator) : make_empty(field, allocator, at);
    if (!made) return RPB_ERROR_OUT_OF_MEMORY;
    rpb_references_init(&made->references);

    const rpb_heightfield_region *region = &source->region;
    span columns = {0, 0}, rows = {0, 0};
    span_in_tile(region->column, region->columns, at.column, &columns);
    span_in_tile(region->row, region->rows, at.row, &rows);
    rpb_status status = RPB_OK;
    for (uint32_t row = rows.first; row <= rows.last; row++)
        for (uint32_t column = columns.first; column <= columns.last && status == RPB_OK; column++)
            status = store_sample(
                &field->grid, source, at.column * RPB_TILE_CELLS + column - region->column,
                at.row * RPB_TILE_CELLS + row - region->row, made, row * made->columns + column);
    if (status != RPB_OK) {
        rpb_field_tile_release(made, allocator);
        return status;
    }
    fit_tile(field, made, at, columns, rows);
    *tile = made;
    return RPB_OK;
}
