// Takes a read's options, and words its errors and warnings.
#include "io/text/reader.h"

#include "core/base/memory.h"
#include "io/text/utf8.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

enum { MAX_WARNINGS = 20, MAX_PATH_SHOWN = 500 };

rpb_status rpb_reader_start(rpb_reader *reader, const char *path, const rpb_read_options *options,
                            rpb_error *error)
{
    *reader = (rpb_reader){.path = path ? path : "(no name)", .error = error};
    if (error) error->message[0] = '\0';

    if (options) reader->options = *options;
    rpb_status status = rpb_allocator_choose(reader->options.allocator, &reader->allocator);
    if (status != RPB_OK) return rpb_fail(reader, status, "options: %s", rpb_status_text(status));

    const char *encoding = reader->options.encoding;
    if (encoding && !rpb_encoding_is_known(encoding))
        return rpb_fail(reader, RPB_ERROR_ARGUMENT, "unknown encoding \"%.100s\"", encoding);

    rpb_read_options *limits = &reader->options;
    if (!limits->max_bytes) limits->max_bytes = UINT64_C(2) << 30;
    if (!limits->max_triangles) limits->max_triangles = 50000000;
    if (!limits->max_nodes) limits->max_nodes = 4000000;
    if (!limits->max_placed_triangles) limits->max_placed_triangles = UINT64_C(10000000000);
    if (!limits->max_line_bytes) limits->max_line_bytes = 64 << 20;
    if (!limits->max_json_depth) limits->max_json_depth = 128;
    if (!limits->max_node_depth) limits->max_node_depth = 1000000;
    // So that sums of sizes cannot overflow.
    if (limits->max_bytes > SIZE_MAX / 4) limits->max_bytes = SIZE_MAX / 4;
    return RPB_OK;
}

// Replaces control characters, C1's too, and whatever is not UTF-8.
static void make_printable(char *text)
{
    const char *end = text + strlen(text);
    while (text < end) {
        size_t length = rpb_utf8_length(text, end);
        uint8_t first = (uint8_t)text[0];
        bool is_c1 = length == 2 && first == 0xC2 && (uint8_t)text[1] < 0xA0;
        if (length == 0 || first < ' ' || first == 0x7F || is_c1)
            *text++ = '?';
        else
            text += length;
    }
}

RPB_PRINTF(3, 0)
static void compose(const rpb_reader *reader, rpb_error *out, const char *format, va_list values)
{
    // A long path loses its start, so that there is room for the cause.
    size_t length = strlen(reader->path);
    size_t cut = length > MAX_PATH_SHOWN ? length - MAX_PATH_SHOWN : 0;
    char *text = out->message;
    size_t size = sizeof out->message;
    size_t used = (size_t)snprintf(text, size, "%s%s: ", cut ? "..." : "", reader->path + cut);
    if (reader->place.unit)
        used += (size_t)snprintf(text + used, size - used, "%.40s %" PRIu64 ": ",
                                 reader->place.unit, reader->place.number);
    (void)vsnprintf(text + used, size - used, format, values);
    make_printable(text);
}

void rpb_report(const rpb_reader *reader, const char *format, ...)
{
    if (!reader->error) return;
    va_list values;
    va_start(values, format);
    compose(reader, reader->error, format, values);
    va_end(values);
}

void rpb_warn(rpb_reader *reader, const char *format, ...)
{
    if (!reader->options.warn || reader->warnings == MAX_WARNINGS) return;
    rpb_error warning;
    va_list values;
    va_start(values, format);
    if (++reader->warnings == MAX_WARNINGS) format = "more warnings follow, and are left out";
    compose(reader, &warning, format, values);
    va_end(values);
    reader->options.warn(reader->options.context, warning.message);
}

uint64_t rpb_reader_bytes_left(const rpb_reader *reader)
{
    return reader->options.max_bytes - reader->bytes;
}

rpb_status rpb_reader_check_bytes(const rpb_reader *reader, uint64_t size)
{
    if (size <= rpb_reader_bytes_left(reader)) return RPB_OK;
    return rpb_fail(reader, RPB_ERROR_LIMIT, "more data than the limit of %" PRIu64 " bytes%s",
                    reader->options.max_bytes, reader->bytes ? ", once read and unpacked" : "");
}

rpb_status rpb_reader_count_cost(rpb_reader *reader, uint64_t size)
{
    RPB_TRY(rpb_reader_check_bytes(reader, size));
    reader->bytes += size;
    return RPB_OK;
}

rpb_status rpb_reader_count_bytes(rpb_reader *reader, uint64_t size)
{
    RPB_TRY(rpb_reader_count_cost(reader, size));
    reader->data_bytes += size;
    return RPB_OK;
}

rpb_status rpb_reader_check_triangles(const rpb_reader *reader, uint64_t count)
{
    uint32_t limit = reader->options.max_triangles;
    if (count <= limit - reader->earlier_triangles) return RPB_OK;
    return rpb_fail(reader, RPB_ERROR_LIMIT, "more triangles than the limit of %" PRIu32, limit);
}

rpb_status rpb_reader_place_triangles(const rpb_reader *reader, uint64_t count, uint64_t copies,
                                      uint64_t *placed)
{
    uint64_t limit = reader->options.max_placed_triangles;
    if (copies && count > (limit - *placed) / copies)
        return rpb_fail(reader, RPB_ERROR_LIMIT, "more placed triangles than the limit of %" PRIu64,
                        limit);
    *placed += count * copies;
    return RPB_OK;
}

// An error's message without the start that a warning from here will have too.
static const char *cause_of(const rpb_reader *reader, const rpb_error *error)
{
    rpb_error start;
    rpb_reader probe = *reader;
    probe.error = &start;
    rpb_report(&probe, "%s", "");
    if (strncmp(error->message, start.message, strlen(start.message)) != 0) {
        probe.place = (rpb_place){0};
        rpb_report(&probe, "%s", "");
    }
    return error->message + strlen(start.message);
}

void rpb_attempt_start(rpb_reader *reader, rpb_attempt *attempt)
{
    attempt->place = reader->place;
    attempt->callers = reader->error;
    attempt->error.message[0] = '\0';
    reader->error = &attempt->error;
}

rpb_status rpb_attempt_finish(rpb_reader *reader, const rpb_attempt *attempt, rpb_status status,
                              const char *what, size_t index)
{
    reader->error = attempt->callers;
    if (status == RPB_ERROR_LIMIT || status == RPB_ERROR_OUT_OF_MEMORY) {
        if (reader->error) *reader->error = attempt->error;
        return status;
    }
    reader->place = attempt->place;
    if (status != RPB_OK)
        rpb_warn(reader, "%s %zu is left out: %s", what, index, cause_of(reader, &attempt->error));
    return RPB_OK;
}
