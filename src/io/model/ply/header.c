// Reads a PLY header, and finds the properties that hold geometry.
#include "io/model/ply/header.h"

#include "rayprobe/text.h"

#include <inttypes.h>

static rpb_status parse_type(const rpb_reader *reader, rpb_span word, rpb_ply_type *type)
{
    static const struct {
        const char *name, *sized_name;
        rpb_ply_type type;
    } types[] = {
        {"char", "int8", {1, true, false}},    {"uchar", "uint8", {1, false, false}},
        {"short", "int16", {2, true, false}},  {"ushort", "uint16", {2, false, false}},
        {"int", "int32", {4, true, false}},    {"uint", "uint32", {4, false, false}},
        {"int64", "int64", {8, true, false}},  {"uint64", "uint64", {8, false, false}},
        {"float", "float32", {4, true, true}}, {"double", "float64", {8, true, true}},
    };
    for (size_t i = 0; i < sizeof types / sizeof *types; i++) {
        *type = types[i].type;
        if (rpb_span_is(word, types[i].name) || rpb_span_is(word, types[i].sized_name))
            return RPB_OK;
    }
    return rpb_fail_format(reader, "unknown property type \"%.*s\"", RPB_SHOW(word));
}

static rpb_status read_format(rpb_text *text, rpb_ply_header *header)
{
    rpb_span word = rpb_span_take_word(&text->line);
    if (rpb_span_is(word, "ascii"))
        header->encoding = RPB_PLY_TEXT;
    else if (rpb_span_is(word, "binary_little_endian"))
        header->encoding = RPB_PLY_LITTLE_ENDIAN;
    else if (rpb_span_is(word, "binary_big_endian"))
        header->encoding = RPB_PLY_BIG_ENDIAN;
    else
        return rpb_fail_format(text->reader, "unknown format \"%.*s\"", RPB_SHOW(word));
    return RPB_OK;
}

static rpb_status read_element(rpb_text *text, rpb_ply_header *header)
{
    rpb_ply_element element = {.name = rpb_span_take_word(&text->line),
                               .first_property = header->properties.count,
                               .place = text->reader->place};
    rpb_span word = rpb_span_take_word(&text->line);
    int64_t count = 0;
    if (rpb_parse_integer(word.begin, word.end, &count) != word.end || count < 0)
        return rpb_fail_format(text->reader, "an element needs a name and a count");
    element.count = (uint64_t)count;
    RPB_APPEND(text->reader, header->elements, element);
    return RPB_OK;
}

static rpb_ply_role role_of(rpb_span element, rpb_span name, bool is_list)
{
    if (!is_list && rpb_span_is(element, "vertex")) {
        if (rpb_span_is(name, "x")) return RPB_PLY_X;
        if (rpb_span_is(name, "y")) return RPB_PLY_Y;
        if (rpb_span_is(name, "z")) return RPB_PLY_Z;
    }
    if (is_list && (rpb_span_is(name, "vertex_indices") || rpb_span_is(name, "vertex_index"))) {
        if (rpb_span_is(element, "face")) return RPB_PLY_POLYGON;
        if (rpb_span_is(element, "tristrips")) return RPB_PLY_STRIPS;
    }
    return RPB_PLY_IGNORED;
}

static rpb_status read_property(rpb_text *text, rpb_ply_header *header)
{
    rpb_reader *reader = text->reader;
    if (header->elements.count == 0)
        return rpb_fail_format(reader, "a property comes before any element");
    rpb_ply_element *element = &header->elements.items[header->elements.count - 1];
    rpb_ply_property property = {0};
    rpb_span word = rpb_span_take_word(&text->line);
    bool is_list = rpb_span_is(word, "list");
    if (is_list) {
        RPB_TRY(parse_type(reader, rpb_span_take_word(&text->line), &property.count_type));
        word = rpb_span_take_word(&text->line);
    }
    RPB_TRY(parse_type(reader, word, &property.type));

    rpb_span name = rpb_span_take_word(&text->line);
    property.role = role_of(element->name, name, is_list);
    if (property.role != RPB_PLY_IGNORED && element->roles >> property.role & 1)
        return rpb_fail_format(reader, "the property \"%.*s\" is given twice", RPB_SHOW(name));
    element->roles |= 1u << property.role;
    element->property_count++;
    RPB_APPEND(reader, header->properties, property);
    return RPB_OK;
}

static rpb_status read_lines(rpb_text *text, rpb_ply_header *header)
{
    rpb_reader *reader = text->reader;
    if (!rpb_text_find_word(text) || !rpb_span_is(rpb_span_take_word(&text->line), "ply"))
        return rpb_fail_format(reader, "not a PLY model: it does not open with \"ply\"");
    const char *first_line_end = text->line.end;
    bool lines_end_in_cr = text->rest.begin == first_line_end + 1 && *first_line_end == '\r';

    while (rpb_text_next_line(text)) {
        rpb_span word = rpb_span_take_word(&text->line);
        if (rpb_span_is(word, "end_header")) {
            // After a bare CR, an LF is the first byte of the data.
            if (lines_end_in_cr && text->rest.begin > text->line.end)
                text->rest.begin = text->line.end + 1;
            text->line.begin = text->line.end;
            return RPB_OK;
        }
        if (rpb_span_is(word, "format"))
            RPB_TRY(read_format(text, header));
        else if (rpb_span_is(word, "element"))
            RPB_TRY(read_element(text, header));
        else if (rpb_span_is(word, "property"))
            RPB_TRY(read_property(text, header));
        else if (!rpb_span_is_empty(word) && !rpb_span_is(word, "comment") &&
                 !rpb_span_is(word, "obj_info"))
            rpb_warn(reader, "skipped the unknown header line \"%.*s\"", RPB_SHOW(word));
    }
    return rpb_fail_format(reader, "the file ends before \"end_header\"");
}

static rpb_status check_roles(const rpb_reader *reader, rpb_ply_header *header,
                              const rpb_ply_element *element)
{
    const unsigned xyz = 1u << RPB_PLY_X | 1u << RPB_PLY_Y | 1u << RPB_PLY_Z;
    if (rpb_span_is(element->name, "face") && !(element->roles >> RPB_PLY_POLYGON & 1))
        return rpb_fail_format(reader, "the faces have no list called \"vertex_indices\"");
    if (!rpb_span_is(element->name, "vertex")) return RPB_OK;
    if ((element->roles & xyz) != xyz)
        return rpb_fail_format(reader, "the vertices need properties x, y and z");
    if (header->vertex_count) return rpb_fail_format(reader, "vertices are declared twice");
    header->vertex_count = element->count;
    return RPB_OK;
}

// The fewest bytes that an item can take: with empty lists and, as text, one digit a number.
static uint64_t least_size(const rpb_ply_header *header, const rpb_ply_element *element)
{
    uint64_t size = 0;
    for (size_t i = 0; i < element->property_count; i++) {
        const rpb_ply_property *property = &header->properties.items[element->first_property + i];
        rpb_ply_type first = property->count_type.size ? property->count_type : property->type;
        size += header->encoding == RPB_PLY_TEXT ? 2 : first.size;
    }
    return size;
}

rpb_status rpb_ply_read_header(rpb_text *text, rpb_ply_header *header)
{
    rpb_reader *reader = text->reader;
    RPB_TRY(read_lines(text, header));
    if (header->encoding == RPB_PLY_UNSTATED)
        return rpb_fail_format(reader, "the header has no \"format\" line");

    rpb_place end = reader->place;
    uint64_t room = rpb_span_size(text->rest) + (header->encoding == RPB_PLY_TEXT);
    for (size_t i = 0; i < header->elements.count; i++) {
        const rpb_ply_element *element = &header->elements.items[i];
        if (element->count == 0) continue;
        reader->place = element->place;
        RPB_TRY(check_roles(reader, header, element));
        uint64_t size = least_size(header, element);
        if (size && element->count > room / size)
            return rpb_fail_format(
                reader, "the header claims %" PRIu64 " of \"%.*s\", more than the file holds",
                element->count, RPB_SHOW(element->name));
        room -= element->count * size;
    }
    reader->place = end;
    return RPB_OK;
}
