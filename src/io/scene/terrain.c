// Makes a height field from a list of rows, or from the picture that "file" names.
#include "io/scene/terrain.h"

#include "rayprobe/heightfield.h"

#include "core/base/memory.h"
#include "io/scene/height_image.h"

#include <inttypes.h>
#include <math.h>

// Leaves `pair` as it is if the key is absent. False if it is not two numbers.
static bool read_pair(const json_t *object, const char *key, double pair[2])
{
    const json_t *list = json_object_get(object, key);
    for (size_t i = 0; list && i < 2; i++) {
        if (json_array_size(list) != 2 || !json_is_number(json_array_get(list, i))) return false;
        pair[i] = json_number_value(json_array_get(list, i));
    }
    return true;
}

static bool is_index(double value)
{
    return fabs(value) <= INT32_MAX && value == floor(value);
}

// Gives the grid the "height_scale" for its step.
static rpb_status read_grid(const rpb_reader *reader, const json_t *object,
                            rpb_heightfield_grid *grid)
{
    *grid = (rpb_heightfield_grid){.spacing = {1, 1}, .height_step = 1};
    if (!read_pair(object, "spacing", grid->spacing) || grid->spacing[0] <= 0 ||
        grid->spacing[1] <= 0)
        return rpb_fail_format(reader, "\"spacing\" must be a list of two numbers above 0");
    double first[2] = {0, 0};
    if (!read_pair(object, "first", first) || !is_index(first[0]) || !is_index(first[1]))
        return rpb_fail_format(reader, "\"first\" must be a list of two whole numbers");
    grid->first_column = (int32_t)first[0];
    grid->first_row = (int32_t)first[1];

    const json_t *scale = json_object_get(object, "height_scale");
    if (scale) grid->height_step = json_number_value(scale);
    if (grid->height_step != 0) return RPB_OK;
    return rpb_fail_format(reader, "\"height_scale\" must be a number other than 0");
}

// All else that the core could refuse has been checked.
static rpb_status make(const rpb_reader *reader, const rpb_heightfield_desc *desc,
                       rpb_shape **shape)
{
    rpb_status status = rpb_shape_heightfield(desc, shape);
    if (status == RPB_OK) return RPB_OK;
    if (status == RPB_ERROR_OUT_OF_MEMORY) return rpb_fail_memory(reader);
    if (status == RPB_ERROR_ARGUMENT)
        return rpb_fail_format(reader, "\"spacing\" is too fine for 32-bit floats to tell the "
                                       "samples apart; place a far field by \"position\"");
    return rpb_fail(reader, RPB_ERROR_LIMIT, "a height field's coordinates may be at most 1e18");
}

static rpb_status read_row(const rpb_reader *reader, const json_t *row, uint64_t number,
                           const rpb_heightfield_grid *grid, float *heights)
{
    if (json_array_size(row) != grid->columns)
        return rpb_fail_format(reader,
                               "\"heights\"[%" PRIu64 "] must be a list of %" PRIu32
                               " heights, as the first row is",
                               number, grid->columns);
    for (uint32_t column = 0; column < grid->columns; column++) {
        const json_t *sample = json_array_get(row, column);
        double height = json_number_value(sample) * grid->height_step;
        if (!json_is_null(sample) &&
            !(json_is_number(sample) && fabs(height) <= RPB_MAX_HEIGHTFIELD_EXTENT))
            return rpb_fail_format(reader,
                                   "\"heights\"[%" PRIu64 "][%" PRIu32
                                   "] must be a number from -1e18 to 1e18, or null for a hole",
                                   number, column);
        heights[column] = json_is_null(sample) ? NAN : (float)height;
    }
    return RPB_OK;
}

static rpb_status read_rows(const rpb_reader *reader, const json_t *rows,
                            rpb_heightfield_desc *desc, rpb_shape **shape)
{
    if (!json_is_array(json_array_get(rows, 0)))
        return rpb_fail_format(reader, "\"heights\" must be a list of rows, each a list");
    size_t columns = json_array_size(json_array_get(rows, 0)), count = json_array_size(rows);
    RPB_TRY(rpb_check_height_grid(reader, columns, count));
    desc->grid.columns = (uint32_t)columns;
    desc->grid.rows = (uint32_t)count;
    float *heights = rpb_allocate(&reader->allocator, columns * count, sizeof *heights);
    if (!heights) return rpb_fail_memory(reader);
    desc->samples = heights;
    rpb_status status = RPB_OK;
    for (size_t i = 0; i < count && status == RPB_OK; i++)
        status = read_row(reader, json_array_get(rows, i), i, &desc->grid, heights + i * columns);
    if (status == RPB_OK) status = make(reader, desc, shape);
    rpb_release(&reader->allocator, heights, columns * count, sizeof *heights);
    return status;
}

static rpb_status read_image(rpb_reader *reader, const char *name, rpb_heightfield_desc *desc,
                             rpb_shape **shape)
{
    if (!*name) return rpb_fail_format(reader, "\"file\" is empty");
    char path[RPB_PATH_SIZE];
    rpb_bytes file;
    RPB_TRY(rpb_path_confine(reader, name, path));
    RPB_TRY(rpb_file_read(reader, path, &file));
    rpb_height_image image;
    rpb_status status = rpb_height_image_parse(reader, name, file, &image);
    rpb_bytes_release(reader, &file);
    desc->grid.columns = image.columns;
    desc->grid.rows = image.rows;
    desc->grid.sample_type = RPB_SAMPLE_16;
    desc->grid.height_step /= UINT16_MAX;
    desc->samples = image.samples;
    desc->holes = image.holes;
    if (status == RPB_OK) status = make(reader, desc, shape);
    rpb_height_image_release(reader, &image);
    return status;
}

rpb_status rpb_scene_read_heightfield(rpb_reader *reader, const json_t *object, rpb_shape **shape)
{
    rpb_heightfield_desc desc = {.allocator = &reader->allocator};
    const json_t *rows = json_object_get(object, "heights");
    const char *name = NULL;
    RPB_TRY(read_grid(reader, object, &desc.grid));
    RPB_TRY(rpb_field_string(reader, object, "file", &name));
    if (!rows == !name)
        return rpb_fail_format(reader, "a height field needs either \"heights\" or \"file\"");
    return name ? read_image(reader, name, &desc, shape) : read_rows(reader, rows, &desc, shape);
}
