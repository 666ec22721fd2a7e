// Decodes a PNG's values as they are stored. libpng's simplified API would correct their gamma.
#include "io/scene/height_image.h"

#include "rayprobe/heightfield.h"

#include "core/base/memory.h"

#include <inttypes.h>
#include <png.h>

typedef struct decoder {
    rpb_reader *reader;
    const char *name;
    rpb_bytes rest; // Of the file.
    png_structp png;
    png_infop info;
    rpb_bytes pixels; // With two bytes a channel, the high one first.
} decoder;

rpb_status rpb_check_height_grid(const rpb_reader *reader, uint64_t columns, uint64_t rows)
{
    bool is_too_large = columns > RPB_MAX_HEIGHTFIELD_SIDE || rows > RPB_MAX_HEIGHTFIELD_SIDE;
    if (is_too_large || columns < 2 || rows < 2)
        return rpb_fail(reader, is_too_large ? RPB_ERROR_LIMIT : RPB_ERROR_FORMAT,
                        "a height field needs from 2 to %u samples each way, and this has %" PRIu64
                        " by %" PRIu64,
                        RPB_MAX_HEIGHTFIELD_SIDE, columns, rows);
    return rpb_reader_check_triangles(reader, 2 * (columns - 1) * (rows - 1));
}

static void on_error(png_structp png, png_const_charp cause)
{
    const decoder *d = png_get_error_ptr(png);
    rpb_report(d->reader, "%.300s cannot be read as a PNG: %s", d->name, cause);
    png_longjmp(png, 1);
}

static void on_warning(png_structp png, png_const_charp cause)
{
    (void)png, (void)cause;
}

static void take_bytes(png_structp png, png_bytep to, size_t size)
{
    rpb_bytes *rest = png_get_io_ptr(png);
    if (size > rest->size) png_error(png, "it is cut short");
    memcpy(to, rest->data, size);
    rest->data += size;
    rest->size -= size;
}

static rpb_status read_pixels(decoder *d, rpb_height_image *image)
{
    png_set_read_fn(d->png, &d->rest, take_bytes);
    png_set_keep_unknown_chunks(d->png, PNG_HANDLE_CHUNK_NEVER, NULL, -1);
    png_read_info(d->png, d->info);
    image->columns = png_get_image_width(d->png, d->info);
    image->rows = png_get_image_height(d->png, d->info);
    RPB_TRY(rpb_check_height_grid(d->reader, image->columns, image->rows));

    png_set_expand_16(d->png);
    int passes = png_set_interlace_handling(d->png);
    png_read_update_info(d->png, d->info);
    size_t row_size = png_get_rowbytes(d->png, d->info);
    RPB_TRY(rpb_reader_count_cost(d->reader, (uint64_t)row_size * image->rows));
    RPB_TRY(rpb_bytes_allocate(d->reader, row_size * image->rows, &d->pixels));
    for (int pass = 0; pass < passes; pass++)
        for (size_t row = 0; row < image->rows; row++)
            png_read_row(d->png, (png_bytep)d->pixels.block + row * row_size, NULL);
    return RPB_OK;
}

static uint16_t channel_of(const uint8_t *pixel, size_t channel)
{
    return (uint16_t)(pixel[2 * channel] << 8 | pixel[2 * channel + 1]);
}

// Editors often save a grey picture with three equal channels.
static rpb_status take_heights(const decoder *d, rpb_height_image *image)
{
    size_t channels = png_get_channels(d->png, d->info),
           count = (size_t)image->columns * image->rows;
    image->samples = rpb_allocate(&d->reader->allocator, count, sizeof *image->samples);
    image->holes = rpb_allocate(&d->reader->allocator, count, sizeof *image->holes);
    if (!image->samples || !image->holes) return rpb_fail_memory(d->reader);
    for (size_t i = 0; i < count; i++) {
        const uint8_t *pixel = (const uint8_t *)d->pixels.data + 2 * channels * i;
        uint16_t grey = image->samples[i] = channel_of(pixel, 0);
        image->holes[i] = channels % 2 == 0 && channel_of(pixel, channels - 1) == 0;
        if (channels >= 3 && !image->holes[i] &&
            (channel_of(pixel, 1) != grey || channel_of(pixel, 2) != grey))
            return rpb_fail_format(d->reader,
                                   "%.300s must be greyscale, and has a colour in column %" PRIu64
                                   " of row %" PRIu64 ", counted from 0",
                                   d->name, (uint64_t)(i % image->columns),
                                   (uint64_t)(i / image->columns));
    }
    return RPB_OK;
}

static rpb_status decode(decoder *d, rpb_height_image *image)
{
    if (setjmp(png_jmpbuf(d->png)) != 0) return RPB_ERROR_FORMAT;
    RPB_TRY(read_pixels(d, image));
    return take_heights(d, image);
}

rpb_status rpb_height_image_parse(rpb_reader *reader, const char *name, rpb_bytes file,
                                  rpb_height_image *image)
{
    *image = (rpb_height_image){0};
    decoder d = {.reader = reader, .name = name, .rest = file};
    d.png = png_create_read_struct(PNG_LIBPNG_VER_STRING, &d, on_error, on_warning);
    d.info = d.png ? png_create_info_struct(d.png) : NULL;
    if (!d.info) rpb_report(reader, "out of memory");
    rpb_status status = d.info ? decode(&d, image) : RPB_ERROR_OUT_OF_MEMORY;
    png_destroy_read_struct(&d.png, &d.info, NULL);
    rpb_bytes_release(reader, &d.pixels);
    return status;
}

void rpb_height_image_release(const rpb_reader *reader, const rpb_height_image *image)
{
    size_t count = (size_t)image->columns * image->rows;
    rpb_release(&reader->allocator, image->samples, count, sizeof *image->samples);
    rpb_release(&reader->allocator, image->holes, count, sizeof *image->holes);
}
