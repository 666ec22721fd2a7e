// Encodes pictures through libpng's simplified API.
#include "rayprobe/image.h"

#include <png.h>

enum { MOST_SIDE = 1000000, MOST_PIXELS = 1 << 28 };

rpb_status rpb_png_encode(const uint8_t *rgb, uint32_t width, uint32_t height, void *png,
                          size_t *size)
{
    if (!size || (png && !rgb)) return RPB_ERROR_NULL;
    if (width == 0 || height == 0) return RPB_ERROR_ARGUMENT;
    if (width > MOST_SIDE || height > MOST_SIDE || (uint64_t)width * height > MOST_PIXELS)
        return RPB_ERROR_LIMIT;
    png_image image = {
        .version = PNG_IMAGE_VERSION, .width = width, .height = height, .format = PNG_FORMAT_RGB};
    if (!png) {
        *size = PNG_IMAGE_PNG_SIZE_MAX(image);
        return RPB_OK;
    }
    png_alloc_size_t needed = *size;
    if (!png_image_write_to_memory(&image, png, &needed, 0, rgb, 0, NULL))
        return needed > *size ? RPB_ERROR_LIMIT : RPB_ERROR_OUT_OF_MEMORY;
    *size = needed;
    return RPB_OK;
}
