// Reads the data of a PLY file, as text or in either byte order, into one part.
#include "io/model/ply/ply.h"

#include "rayprobe/text.h"

#include "io/model/common/coordinates.h"
#include "io/model/common/faces.h"
#include "io/model/ply/header.h"
#include "io/text/binary.h"

#include <inttypes.h>
#include <math.h>

typedef struct ply {
    rpb_builder *builder;
    rpb_reader *reader;
    rpb_text text; // Binary data is taken from the front of its `rest`.
    const char *start;
    rpb_ply_header header;
    rpb_decimal_mark mark;
    rpb_faces faces;
    bool has_warned_of_extras;
} ply;

static bool is_text(const ply *file)
{
    return file->header.encoding == RPB_PLY_TEXT;
}

static rpb_status fail_short(const ply *file)
{
    return rpb_fail_format(file->reader, "the file ends before the data that its header claims");
}

static rpb_status take_bytes(ply *file, uint64_t count, size_t size, const char **at)
{
    rpb_span *rest = &file->text.rest;
    file->reader->place = (rpb_place){"byte", (uint64_t)(rest->begin - file->start)};
    if (count > UINT32_MAX || count * size > rpb_span_size(*rest)) return fail_short(file);
    *at = rest->begin;
    rest->begin += count * size;
    return RPB_OK;
}

static inline rpb_status take_bits(ply *file, rpb_ply_type type, uint64_t *bits)
{
    const char *at;
    RPB_TRY(take_bytes(file, 1, type.size, &at));
    *bits = rpb_load_bits(at, type.size, file->header.encoding == RPB_PLY_BIG_ENDIAN);
    return RPB_OK;
}

static rpb_status take_binary(ply *file, rpb_ply_type type, double *value)
{
    uint64_t bits;
    RPB_TRY(take_bits(file, type, &bits));
    if (type.is_float && type.size == 8)
        memcpy(value, &bits, sizeof *value);
    else if (type.is_float)
        *value = rpb_float_from_bits((uint32_t)bits);
    else
        *value = type.is_signed ? (double)rpb_signed_from_bits(bits, type.size) : (double)bits;
    return RPB_OK;
}

// An item of text is one line, so that a missing number cannot shift all that follow it.
static rpb_status find_value(ply *file)
{
    rpb_span_skip_spaces(&file->text.line);
    if (!rpb_span_is_empty(file->text.line)) return RPB_OK;
    return rpb_fail_format(file->reader, "the line has fewer values than the header says");
}

static rpb_status take_coordinate(ply *file, rpb_ply_type type, double *coordinate)
{
    if (!is_text(file)) return take_binary(file, type, coordinate);
    RPB_TRY(find_value(file));
    return rpb_take_coordinate(&file->text, &file->mark, coordinate);
}

static bool is_whole(double value)
{
    return fabs(value) <= 0x1p53 && value == floor(value);
}

static rpb_status take_text_integer(ply *file, int64_t *integer)
{
    RPB_TRY(find_value(file));
    rpb_span *line = &file->text.line;
    const char *stop = rpb_parse_integer(line->begin, line->end, integer);
    if (stop && (stop == line->end || rpb_is_space(*stop))) {
        line->begin = stop;
        return RPB_OK;
    }
    // Scripts that keep everything in one array of floats write 3.0 or 3.000e+00.
    rpb_span word = rpb_span_take_word(line);
    double value;
    char mark = file->mark.symbol == ',' ? ',' : '.';
    if (rpb_parse_real(word.begin, word.end, mark, &value) != word.end || !is_whole(value))
        return rpb_fail_format(file->reader, "\"%.*s\" is not a whole number", RPB_SHOW(word));
    *integer = (int64_t)value;
    return RPB_OK;
}

static rpb_status take_integer(ply *file, rpb_ply_type type, int64_t *integer)
{
    if (is_text(file)) return take_text_integer(file, integer);
    if (!type.is_float && type.size <= 4) {
        uint64_t bits;
        RPB_TRY(take_bits(file, type, &bits));
        *integer = type.is_signed ? rpb_signed_from_bits(bits, type.size) : (int64_t)bits;
        return RPB_OK;
    }
    double value;
    RPB_TRY(take_binary(file, type, &value));
    if (!is_whole(value))
        return rpb_fail_format(file->reader, "a count or index is not a whole number");
    *integer = (int64_t)value;
    return RPB_OK;
}

static rpb_status skip_values(ply *file, rpb_ply_type type, uint64_t count)
{
    const char *at;
    if (!is_text(file)) return take_bytes(file, count, type.size, &at);
    for (uint64_t i = 0; i < count; i++) {
        RPB_TRY(find_value(file));
        rpb_span_take_word(&file->text.line);
    }
    return RPB_OK;
}

static rpb_status check_index(const ply *file, int64_t index)
{
    if (index >= 0 && (uint64_t)index < file->header.vertex_count) return RPB_OK;
    return rpb_fail(file->reader, RPB_ERROR_INDEX,
                    "vertex index %" PRId64 ", but the file has only %" PRIu64 " vertices", index,
                    file->header.vertex_count);
}

static rpb_status read_polygon(ply *file, rpb_ply_type type, int64_t count)
{
    RPB_TRY(rpb_faces_begin(&file->faces));
    for (int64_t i = 0, index; i < count; i++) {
        RPB_TRY(take_integer(file, type, &index));
        RPB_TRY(check_index(file, index));
        RPB_TRY(rpb_faces_add_corner(&file->faces, (uint32_t)index));
    }
    return rpb_faces_end(&file->faces);
}

static rpb_status add_triangle(ply *file, const uint32_t corners[3])
{
    RPB_TRY(rpb_faces_begin(&file->faces));
    for (int i = 0; i < 3; i++)
        RPB_TRY(rpb_faces_add_corner(&file->faces, corners[i]));
    return rpb_faces_end(&file->faces);
}

// An index of -1 starts another strip.
static rpb_status read_strips(ply *file, rpb_ply_type type, int64_t count)
{
    // Overwriting the first two in turn keeps every triangle wound the same way.
    uint32_t corners[3] = {0};
    for (int64_t i = 0, length = 0, index; i < count; i++) {
        RPB_TRY(take_integer(file, type, &index));
        if (index == -1) {
            length = 0;
            continue;
        }
        RPB_TRY(check_index(file, index));
        corners[2] = (uint32_t)index;
        if (length >= 2) RPB_TRY(add_triangle(file, corners));
        corners[length++ % 2] = corners[2];
    }
    return RPB_OK;
}

static rpb_status read_property(ply *file, const rpb_ply_property *property, double xyz[3])
{
    if (property->role <= RPB_PLY_Z)
        return take_coordinate(file, property->type, &xyz[property->role]);
    int64_t count = 1;
    if (property->count_type.size) RPB_TRY(take_integer(file, property->count_type, &count));
    if (count < 0) return rpb_fail_format(file->reader, "a list has a negative length");
    if (property->role == RPB_PLY_POLYGON) return read_polygon(file, property->type, count);
    if (property->role == RPB_PLY_STRIPS) return read_strips(file, property->type, count);
    return skip_values(file, property->type, (uint64_t)count);
}

// Some programs put a colour after a face, and do not declare it. But more values after anything
// else, or after a face of too few corners, mean that the header's counts are wrong.
static rpb_status check_line_end(ply *file, bool is_face)
{
    rpb_span_skip_spaces(&file->text.line);
    if (rpb_span_is_empty(file->text.line)) return RPB_OK;
    if (!is_face)
        return rpb_fail_format(file->reader, "the line has more values than the header says");
    if (!file->has_warned_of_extras)
        rpb_warn(file->reader, "skipped values after a face that the header does not declare");
    file->has_warned_of_extras = true;
    file->text.line.begin = file->text.line.end;
    return RPB_OK;
}

static rpb_status read_item(ply *file, const rpb_ply_element *element)
{
    if (is_text(file) && !rpb_text_find_word(&file->text)) return fail_short(file);
    double xyz[3] = {0};
    uint64_t triangles_before = file->faces.triangle_count;
    const rpb_ply_property *properties = file->header.properties.items + element->first_property;
    for (size_t i = 0; i < element->property_count; i++)
        RPB_TRY(read_property(file, &properties[i], xyz));
    if (element->roles >> RPB_PLY_X & 1)
        RPB_TRY(rpb_faces_add_vertex(&file->faces, (rpb_dvec){xyz[0], xyz[1], xyz[2]}));
    return check_line_end(file, file->faces.triangle_count > triangles_before);
}

static rpb_status read_file(ply *file)
{
    rpb_builder *builder = file->builder;
    rpb_span lines = file->text.rest;
    RPB_TRY(rpb_ply_read_header(&file->text, &file->header));
    if (!is_text(file)) lines.end = file->text.rest.begin;
    RPB_TRY(rpb_text_check_lines(file->reader, lines));
    RPB_TRY(rpb_builder_reserve_vertices(builder, file->header.vertex_count));
    RPB_RESERVE(file->reader, file->faces.vertices, (size_t)file->header.vertex_count);
    for (size_t i = 0; i < file->header.elements.count; i++) {
        const rpb_ply_element *element = &file->header.elements.items[i];
        for (uint64_t item = 0; item < element->count && element->property_count; item++)
            RPB_TRY(read_item(file, element));
    }
    file->reader->place = (rpb_place){0};
    if (!rpb_span_is_empty(rpb_span_trim(file->text.rest)))
        rpb_warn(file->reader, "skipped data after the last that the header declares");

    RPB_TRY(rpb_decimal_mark_check(file->reader, &file->mark));
    RPB_TRY(rpb_faces_end_run(&file->faces, rpb_span_of(""), "", 0));
    return rpb_faces_build(&file->faces);
}

rpb_status rpb_ply_read(rpb_builder *builder, rpb_bytes bytes)
{
    rpb_reader *reader = builder->reader;
    ply file = {.builder = builder,
                .reader = reader,
                .text = rpb_text_start(reader, bytes),
                .start = bytes.data,
                .faces = {.triangulator.builder = builder, .keeps_all_vertices = true}};
    rpb_status status = read_file(&file);
    RPB_RELEASE(&reader->allocator, file.header.elements);
    RPB_RELEASE(&reader->allocator, file.header.properties);
    rpb_faces_release(&file.faces);
    return status;
}
