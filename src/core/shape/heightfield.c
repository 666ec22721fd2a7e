// Makes height fields and new versions of them, and reads them back.
#include "core/bvh/ref.h"
#include "core/shape/field_tile.h"

static size_t count_at(const rpb_field *field, uint32_t level)
{
    return (size_t)field->levels[level].columns * field->levels[level].rows;
}

static void release_tiles(rpb_shape *shape)
{
    const rpb_field *field = shape->data;
    for (size_t i = 0; i < count_at(field, RPB_TILE_LEVEL); i++)
        rpb_field_tile_release(field->tiles[i], &shape->allocator);
}

static void visit_tiles(const rpb_shape *shape, const rpb_shape *except, rpb_block_visitor *visit,
                        void *context)
{
    const rpb_field *field = shape->data;
    const rpb_field *other = except && except->kind == shape->kind ? except->data : NULL;
    size_t other_count = other ? count_at(other, RPB_TILE_LEVEL) : 0;
    for (size_t i = 0; i < count_at(field, RPB_TILE_LEVEL); i++)
        if (i >= other_count || other->tiles[i] != field->tiles[i])
            visit(context, field->tiles[i], field->tiles[i]->size);
}

static const rpb_shape_class heightfield_class = {
    RPB_SHAPE_HEIGHTFIELD, RPB_FAMILY_SURFACE,
    .surface = {rpb_field_find_near, rpb_field_get_leaf, NULL}, .finish = release_tiles,
    .visit_shared = visit_tiles};

static uint32_t groups_of(uint32_t count, uint32_t size)
{
    return (count + size - 1) / size;
}

static void plan_levels(rpb_field *field)
{
    const rpb_heightfield_grid *grid = &field->grid;
    uint32_t cells = RPB_LEAF_CELLS; // Along a child's side.
    for (uint32_t i = 0; i <= RPB_TILE_LEVEL || count_at(field, field->top) > 1; i++) {
        field->child_sizes[0][i] = (float)(cells * grid->spacing[0]);
        field->child_sizes[1][i] = (float)(cells * grid->spacing[1]);
        field->levels[i].columns = groups_of(grid->columns - 1, cells * RPB_FIELD_FAN);
        field->levels[i].rows = groups_of(grid->rows - 1, cells * RPB_FIELD_FAN);
        field->top = i;
        cells *= RPB_FIELD_FAN;
    }
    field->leaf_columns = groups_of(grid->columns - 1, RPB_LEAF_CELLS);
    for (uint32_t lane = 0; lane < RPB_LEAF_SIZE; lane++)
        field->lane_triangles[lane] = lane % 4 + lane / 4 * 2 * (grid->columns - 1);
}

static size_t coordinate_count(const rpb_heightfield_grid *grid)
{
    return (size_t)grid->columns + 2 + grid->rows + 2;
}

// Makes a field with no coordinates or tiles as yet.
static rpb_status create(const rpb_heightfield_grid *grid, const rpb_allocator *allocator,
                         const rpb_shape *original, rpb_shape **shape)
{
    rpb_field plan = {.grid = *grid};
    plan_levels(&plan);
    size_t header = groups_of(sizeof plan, _Alignof(rpb_field_node)) * _Alignof(rpb_field_node);
    size_t tile_count = count_at(&plan, RPB_TILE_LEVEL), node_count = 0;
    for (uint32_t level = RPB_TILE_LEVEL + 1; level <= plan.top; level++)
        node_count += count_at(&plan, level);
    size_t size = header + node_count * sizeof(rpb_field_node) + tile_count * sizeof(void *) +
                  coordinate_count(grid) * sizeof(float);
    rpb_status status =
        rpb_shape_create_version(&heightfield_class, allocator, size, original, shape);
    if (status != RPB_OK) return status;

    rpb_field *field = memset((*shape)->data, 0, size);
    rpb_field_node *nodes = (rpb_field_node *)((char *)field + header);
    *field = plan;
    for (uint32_t level = RPB_TILE_LEVEL + 1; level <= plan.top; level++) {
        field->levels[level].nodes = nodes;
        nodes += count_at(field, level);
    }
    field->tiles = (rpb_field_tile **)nodes;
    field->coordinates[0] = (float *)(field->tiles + tile_count);
    field->coordinates[1] = field->coordinates[0] + grid->columns + 2;
    (*shape)->root = rpb_ref_make(0, RPB_STEP_UNSTORED);
    (*shape)->triangle_count = 2 * (grid->columns - 1) * (grid->rows - 1);
    return RPB_OK;
}

// Samples that fell together would give triangles with no area.
static rpb_status place_samples(double spacing, int32_t first, uint32_t count, float *coordinates)
{
    for (uint32_t i = 0; i < count; i++) {
        double coordinate = ((double)first + i) * spacing;
        if (fabs(coordinate) > RPB_MAX_HEIGHTFIELD_EXTENT) return RPB_ERROR_LIMIT;
        coordinates[i] = (float)coordinate + 0.0f;
        if (i > 0 && coordinates[i] == coordinates[i - 1]) return RPB_ERROR_ARGUMENT;
    }
    return RPB_OK;
}

static rpb_vec3 find_anchor(const rpb_shape *shape)
{
    const rpb_field *field = shape->data;
    rpb_field_place at = {0, 0};
    for (uint32_t level = field->top; level >= RPB_TILE_LEVEL; level--)
        at = rpb_field_child(at, rpb_lowest_bit(rpb_field_node_at(field, level, at)->present));
    const rpb_field_tile *tile = rpb_field_tile_at(field, rpb_field_parent(at));
    at = rpb_field_child(at, rpb_lowest_bit(tile->patches[rpb_patch_index(tile, at)].present));
    rpb_leaf leaf;
    rpb_field_get_leaf(shape, 0, at.row * field->leaf_columns + at.column, &leaf);
    return rpb_leaf_corner(&leaf, 0, 0);
}

// The sides of boxes are worked out in floats. Twice a box's padding also covers that.
static void set_bounds(rpb_shape *shape, const rpb_field_summary *whole)
{
    rpb_field *field = shape->data;
    field->removed_triangles = shape->triangle_count - whole->triangle_count;
    shape->is_empty = whole->triangle_count == 0;
    shape->bounds = rpb_empty_bounds();
    if (shape->is_empty) return;
    rpb_dvec min = rpb_widen(whole->bounds.min), max = rpb_widen(whole->bounds.max);
    shape->bounds = (rpb_bounds){rpb_narrow(min), rpb_narrow(max)};
    shape->reach = rpb_round_towards(rpb_length(rpb_sub(max, min)) / 2, INFINITY);
    field->anchor = find_anchor(shape);

    rpb_dvec first = {field->coordinates[0][0], 0, field->coordinates[1][0]};
    double size = rpb_max(rpb_largest(first), rpb_largest(rpb_bounds_extent(&shape->bounds)));
    double pad = size * 2 * RPB_BOX_PADDING + 0x1p-100;
    field->padding = (float)pad;
    field->heights[0] = (float)(min.y - pad);
    field->heights[1] = (float)(max.y + pad);
    for (size_t i = 0; i < 4; i++) {
        const rpb_field_level *patches = &field->levels[RPB_PATCH_LEVEL];
        field->corner[i] = field->coordinates[i / 2][0];
        field->patch_density[i] = 1 / field->child_sizes[i / 2][RPB_TILE_LEVEL];
        field->last_patch[i] = (float)((i / 2 ? patches->rows : patches->columns) - 1);
    }
    for (size_t axis = 0; axis < 2; axis++) {
        double first_low = field->coordinates[axis][0];
        for (size_t level = 0; level <= field->top; level++) {
            field->first_sides[axis][0][level] = (float)(first_low - pad);
            field->first_sides[axis][1][level] =
                (float)(first_low + field->child_sizes[axis][level] + pad);
        }
    }
}

static void fit_nodes(rpb_shape *shape)
{
    const rpb_field *field = shape->data;
    uint32_t columns = field->levels[RPB_TILE_LEVEL].columns;
    rpb_field_summary whole = {0};
    for (uint32_t i = 0; i < count_at(field, RPB_TILE_LEVEL); i++) {
        const rpb_field_summary *tile = &field->tiles[i]->summary;
        rpb_field_place at = {i % columns, i / columns};
        rpb_field_include(tile, 0, NULL, &whole);
        for (uint32_t level = RPB_TILE_LEVEL + 1; level <= field->top; level++) {
            size_t parent = rpb_field_index(field, level, rpb_field_parent(at));
            rpb_field_include(tile, rpb_field_child_index(at), &field->levels[level].nodes[parent],
                              NULL);
            at = rpb_field_parent(at);
        }
    }
    set_bounds(shape, &whole);
}

// Gives a field its tiles: those of `old`, if there is one, but for the source's samples.
static rpb_status fill(rpb_shape *shape, const rpb_field *old, const rpb_field_source *source)
{
    rpb_field *field = shape->data;
    uint32_t columns = field->levels[RPB_TILE_LEVEL].columns;
    for (uint32_t i = 0; i < count_at(field, RPB_TILE_LEVEL); i++) {
        rpb_field_place at = {i % columns, i / columns};
        if (old && !rpb_region_touches_tile(&source->region, at)) {
            field->tiles[i] = old->tiles[i];
            rpb_references_add(&field->tiles[i]->references);
            continue;
        }
        rpb_status status = rpb_field_tile_make(
            field, &shape->allocator, at, old ? old->tiles[i] : NULL, source, &field->tiles[i]);
        if (status != RPB_OK) return status;
    }
    fit_nodes(shape);
    return RPB_OK;
}

static rpb_status hand_over(rpb_status status, rpb_shape *made, rpb_shape **shape)
{
    if (status == RPB_OK) *shape = made;
    if (status != RPB_OK) rpb_shape_release(made);
    return status;
}

static rpb_status check_grid(const rpb_heightfield_grid *grid)
{
    if (grid->columns < 2 || grid->rows < 2 || (uint32_t)grid->sample_type > RPB_SAMPLE_16)
        return RPB_ERROR_ARGUMENT;
    if (grid->columns > RPB_MAX_HEIGHTFIELD_SIDE || grid->rows > RPB_MAX_HEIGHTFIELD_SIDE)
        return RPB_ERROR_LIMIT;
    for (size_t axis = 0; axis < 2; axis++) {
        if (!isfinite(grid->spacing[axis])) return RPB_ERROR_NOT_FINITE;
        if (grid->spacing[axis] < 0) return RPB_ERROR_NEGATIVE_SIZE;
        if (grid->spacing[axis] > RPB_MAX_HEIGHTFIELD_EXTENT) return RPB_ERROR_LIMIT;
    }
    if (grid->sample_type == RPB_SAMPLE_FLOAT) return RPB_OK;
    if (!isfinite(grid->height_step) || !isfinite(grid->height_offset)) return RPB_ERROR_NOT_FINITE;
    double top = grid->height_offset + UINT16_MAX * grid->height_step;
    if (rpb_max(fabs(grid->height_offset), fabs(top)) > RPB_MAX_HEIGHTFIELD_EXTENT)
        return RPB_ERROR_LIMIT;
    return grid->height_step != 0 ? RPB_OK : RPB_ERROR_ARGUMENT;
}

rpb_status rpb_shape_heightfield(const rpb_heightfield_desc *desc, rpb_shape **shape)
{
    rpb_status status = rpb_shape_check_desc(desc, shape);
    if (status == RPB_OK) status = desc->samples ? check_grid(&desc->grid) : RPB_ERROR_NULL;
    if (status != RPB_OK) return status;
    const rpb_heightfield_grid *grid = &desc->grid;
    size_t row_size = grid->columns * rpb_sample_size(grid->sample_type);
    rpb_field_source source = {{0, 0, grid->columns, grid->rows},
                               grid->sample_type,
                               desc->samples,
                               desc->row_stride ? desc->row_stride : row_size,
                               desc->holes};
    if (source.row_stride < row_size) return RPB_ERROR_ARGUMENT;

    rpb_shape *made;
    status = create(grid, desc->allocator, NULL, &made);
    if (status != RPB_OK) return status;
    float **coordinates = ((rpb_field *)made->data)->coordinates;
    status = place_samples(grid->spacing[0], grid->first_column, grid->columns, coordinates[0]);
    if (status == RPB_OK)
        status = place_samples(grid->spacing[1], grid->first_row, grid->rows, coordinates[1]);
    if (status == RPB_OK) status = fill(made, NULL, &source);
    return hand_over(status, made, shape);
}

static rpb_status check_region(const rpb_shape *shape, const rpb_heightfield_region *region,
                               const float *heights)
{
    if (!shape || !region) return RPB_ERROR_NULL;
    if (shape->kind != &heightfield_class) return RPB_ERROR_ARGUMENT;
    const rpb_heightfield_grid *grid = &((const rpb_field *)shape->data)->grid;
    if ((uint64_t)region->column + region->columns > grid->columns ||
        (uint64_t)region->row + region->rows > grid->rows)
        return RPB_ERROR_ARGUMENT;
    return heights || region->columns == 0 || region->rows == 0 ? RPB_OK : RPB_ERROR_NULL;
}

rpb_status rpb_heightfield_edit(const rpb_shape *field, const rpb_heightfield_region *region,
                                const float *heights, rpb_shape **shape)
{
    rpb_status status = rpb_shape_check_desc(region, shape);
    if (status == RPB_OK) status = check_region(field, region, heights);
    if (status != RPB_OK) return status;
    const rpb_field *old = field->data;
    rpb_field_source source = {*region, RPB_SAMPLE_FLOAT, (const char *)heights,
                               region->columns * sizeof *heights, NULL};
    rpb_shape *made;
    status = create(&old->grid, &field->allocator, field, &made);
    if (status != RPB_OK) return status;
    memcpy(((rpb_field *)made->data)->coordinates[0], old->coordinates[0],
           coordinate_count(&old->grid) * sizeof(float));
    return hand_over(fill(made, old, &source), made, shape);
}

static float height_at(const rpb_field *field, uint32_t column, uint32_t row)
{
    size_t index;
    const rpb_field_tile *tile = rpb_field_find_sample(field, column, row, &index);
    return rpb_tile_has_hole(tile, index) ? NAN : rpb_f4_x(rpb_tile_heights(field, tile, index));
}

rpb_status rpb_heightfield_read(const rpb_shape *field, const rpb_heightfield_region *region,
                                float *heights)
{
    rpb_status status = check_region(field, region, heights);
    if (status != RPB_OK) return status;
    for (uint32_t row = 0; row < region->rows; row++)
        for (uint32_t column = 0; column < region->columns; column++)
            *heights++ = height_at(field->data, region->column + column, region->row + row);
    return RPB_OK;
}

rpb_status rpb_heightfield_get_info(const rpb_shape *field, rpb_heightfield_info *info)
{
    if (!field || !info) return RPB_ERROR_NULL;
    if (field->kind != &heightfield_class) return RPB_ERROR_ARGUMENT;
    const rpb_field *data = field->data;
    *info = (rpb_heightfield_info){data->grid, data->removed_triangles};
    return RPB_OK;
}
