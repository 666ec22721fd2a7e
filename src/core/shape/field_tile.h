// Makes a height field's tiles from a caller's samples.
#pragma once

#include "core/shape/field.h"

// A caller's samples for a region. Floats may be given for a field of either type.
typedef struct rpb_field_source {
    rpb_heightfield_region region;
    rpb_sample_type type;
    const char *samples;
    size_t row_stride;
    const uint8_t *holes; // Or NULL.
} rpb_field_source;

// Whether a region has any sample of the tile at a place.
bool rpb_region_touches_tile(const rpb_heightfield_region *region, rpb_field_place at);

// Makes the tile at a place: like `old`, but for the source's samples. With no `old`, the source
// has them all. The field's grid and coordinates must be set.
rpb_status rpb_field_tile_make(const rpb_field *field, const rpb_allocator *allocator,
                               rpb_field_place at, const rpb_field_tile *old,
                               const rpb_field_source *source, rpb_field_tile **tile);

// Drops a reference. NULL is allowed.
void rpb_field_tile_release(rpb_field_tile *tile, const rpb_allocator *allocator);

// Takes a child into its node's heights, and into a summary. Either may be NULL.
void rpb_field_include(const rpb_field_summary *child, uint32_t index, rpb_field_node *node,
                       rpb_field_summary *summary);
