// Saves a height field as its description: the grid, the samples, and the holes if it has any.
#include "core/shape/field.h"
#include "core/shape/saved_types.h"

// A grid's padding differs between builds. Its fields are in two runs that have none.
enum {
    PLACES_SIZE = offsetof(rpb_heightfield_grid, sample_type),
    HEIGHTS_START = offsetof(rpb_heightfield_grid, height_step),
    HEIGHTS_SIZE = sizeof(rpb_heightfield_grid) - HEIGHTS_START,
};

_Static_assert(PLACES_SIZE == 32 && HEIGHTS_SIZE == 16, "another grid needs another version");

// Writes each sample, with 0 for a hole; or else a byte for each that says whether it is one.
static void save_samples(const rpb_field *field, bool are_holes, rpb_writer *writer)
{
    size_t size = are_holes ? 1 : rpb_sample_size(field->grid.sample_type);
    if (!writer->bytes) writer->size += (uint64_t)field->grid.rows * field->grid.columns * size;
    for (uint32_t row = 0; writer->bytes && row < field->grid.rows; row++) {
        for (uint32_t column = 0; column < field->grid.columns; column++) {
            size_t index;
            const rpb_field_tile *tile = rpb_field_find_sample(field, column, row, &index);
            const char *sample = (const char *)tile + tile->samples_offset + index * size;
            bool is_hole = rpb_tile_has_hole(tile, index);
            const char plain[sizeof(float)] = {(char)(are_holes && is_hole)};
            rpb_write_bytes(writer, are_holes || is_hole ? plain : sample, size);
        }
    }
}

void rpb_save_field(const rpb_shape *shape, rpb_writer *writer)
{
    const rpb_field *field = shape->data;
    rpb_write_bytes(writer, &field->grid, PLACES_SIZE);
    rpb_write_bytes(writer, (const char *)&field->grid + HEIGHTS_START, HEIGHTS_SIZE);
    rpb_write_word(writer, field->grid.sample_type);
    rpb_write_word(writer, field->removed_triangles > 0);
    save_samples(field, false, writer);
    if (field->removed_triangles > 0) save_samples(field, true, writer);
}

rpb_status rpb_load_field(rpb_reader *reader, const rpb_allocator *allocator, rpb_shape **shape)
{
    rpb_heightfield_desc desc = {.allocator = allocator};
    rpb_read_bytes(reader, &desc.grid, PLACES_SIZE);
    rpb_read_bytes(reader, (char *)&desc.grid + HEIGHTS_START, HEIGHTS_SIZE);
    uint32_t type = rpb_read_word(reader), has_holes = rpb_read_word(reader);
    if (type > RPB_SAMPLE_16) return RPB_ERROR_FORMAT;
    uint64_t count = (uint64_t)desc.grid.columns * desc.grid.rows;
    desc.grid.sample_type = (rpb_sample_type)type;
    desc.samples = rpb_read_items(reader, count, rpb_sample_size(desc.grid.sample_type));
    if (has_holes) desc.holes = rpb_read_items(reader, count, 1);
    return reader->has_failed ? RPB_ERROR_FORMAT : rpb_shape_heightfield(&desc, shape);
}
