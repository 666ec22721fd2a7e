// Encodes a picture as PNG. This is in librayprobe-io.
#ifndef RAYPROBE_IMAGE_H
#define RAYPROBE_IMAGE_H

#include "base.h"

/// Encodes 8-bit RGB pixels, in rows from the top with no gaps. libpng's working memory comes from
/// the C library.
/// @param png Gets the file's bytes. NULL only asks for a size that is sure to be enough.
/// @param size Holds the room at `png`, and gets the file's size.
/// @return RPB_ERROR_LIMIT for too little room, a side above 1,000,000 or more than 2^28 pixels.
RPB_API rpb_status rpb_png_encode(const uint8_t *rgb, uint32_t width, uint32_t height, void *png,
                                  size_t *size);

#endif
