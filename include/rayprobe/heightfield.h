// Height fields: terrain as a grid of heights. One is a surface, and answers every query just as a
// mesh of the same triangles does, in a twentieth of the memory.
//
// The sample in row r and column c is at (c * spacing[0], height, r * spacing[1]), rounded once to
// floats. Its cell has two triangles, which face +Y. With n = r * (columns - 1) + c, they are
//
//   2 n      (r, c)      (r + 1, c)      (r, c + 1)
//   2 n + 1  (r + 1, c)  (r + 1, c + 1)  (r, c + 1)
//
// A hole removes the triangles that touch it, and the others keep their numbers.
#ifndef RAYPROBE_HEIGHTFIELD_H
#define RAYPROBE_HEIGHTFIELD_H

#include "shape.h"

/// The most samples along one side.
#define RPB_MAX_HEIGHTFIELD_SIDE 8193u

/// The largest magnitude of any coordinate of a sample.
#define RPB_MAX_HEIGHTFIELD_EXTENT 1e18f

typedef enum rpb_sample_type {
    RPB_SAMPLE_FLOAT = 0, ///< The height itself, or NaN for a hole.
    RPB_SAMPLE_16 = 1,    ///< uint16_t: the height is `height_offset + sample * height_step`.
} rpb_sample_type;

/// Where a height field's samples lie, and what they mean.
typedef struct rpb_heightfield_grid {
    uint32_t columns, rows; ///< Of samples, along X and along Z; 2 or more.
    double spacing[2];      ///< Between columns and between rows; above 0.
    /// Added to c and r in placing a sample. The tiles of a terrain that are placed by these, under
    /// one transform, share their edges exactly at any spacing.
    int32_t first_column, first_row;
    rpb_sample_type sample_type;
    double height_step, height_offset; ///< Only for RPB_SAMPLE_16, whose step must not be 0.
} rpb_heightfield_grid;

typedef struct rpb_heightfield_desc {
    const rpb_allocator *allocator; ///< NULL for the C library's.
    rpb_heightfield_grid grid;
    const void *samples;  ///< Row after row.
    size_t row_stride;    ///< Bytes from one row to the next; 0 if they are tightly packed.
    const uint8_t *holes; ///< NULL, or a tightly packed byte for each sample: not 0 for a hole.
} rpb_heightfield_desc;

/// Copies the samples, as the makers of shape.h do.
/// @return RPB_ERROR_ARGUMENT also for a spacing so fine that floats cannot tell samples apart.
RPB_API rpb_status rpb_shape_heightfield(const rpb_heightfield_desc *desc, rpb_shape **shape);

/// A rectangle of samples, counted from the field's own first. It must lie within the field.
typedef struct rpb_heightfield_region {
    uint32_t column, row;
    uint32_t columns, rows;
} rpb_heightfield_region;

/// Makes a new version of a height field with other heights in one region, for rpb_world_set_shape.
/// The two share all but the blocks of 128 by 128 cells that the region touches. `field` is only
/// read, and may then be released.
/// @param heights the region's, row after row, with NaN for a hole. A field of 16-bit samples
/// takes the nearest that it can hold, and refuses one beyond its range with RPB_ERROR_LIMIT.
RPB_API rpb_status rpb_heightfield_edit(const rpb_shape *field,
                                        const rpb_heightfield_region *region, const float *heights,
                                        rpb_shape **shape);

/// Copies out a region's heights, in the form that rpb_heightfield_edit takes.
RPB_API rpb_status rpb_heightfield_read(const rpb_shape *field,
                                        const rpb_heightfield_region *region, float *heights);

typedef struct rpb_heightfield_info {
    rpb_heightfield_grid grid;
    /// How many triangles the holes remove. They still count in rpb_shape_info, and
    /// rpb_shape_get_triangles gives each as three copies of one point of the surface.
    size_t removed_triangles;
} rpb_heightfield_info;

/// @return RPB_ERROR_ARGUMENT for another type of shape, as the two calls above do.
RPB_API rpb_status rpb_heightfield_get_info(const rpb_shape *field, rpb_heightfield_info *info);

#endif
