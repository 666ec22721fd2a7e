// Reads the heights in a greyscale PNG.
#pragma once

#include "io/text/file.h"

// As rpb_heightfield_desc takes them. Black is 0 and white is 65535, at any bit depth.
typedef struct rpb_height_image {
    uint32_t columns, rows;
    uint16_t *samples;
    uint8_t *holes; // Where a pixel is wholly transparent.
} rpb_height_image;

// Refuses a grid of this size if it is past a limit, or has no cell.
rpb_status rpb_check_height_grid(const rpb_reader *reader, uint64_t columns, uint64_t rows);

// `name` is for messages. The caller releases the image, on failure too.
rpb_status rpb_height_image_parse(rpb_reader *reader, const char *name, rpb_bytes file,
                                  rpb_height_image *image);
void rpb_height_image_release(const rpb_reader *reader, const rpb_height_image *image);
