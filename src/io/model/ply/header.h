// What a PLY header says of the data that follows it.
#pragma once

#include "io/text/list.h"
#include "io/text/text.h"

typedef enum rpb_ply_encoding {
    RPB_PLY_UNSTATED,
    RPB_PLY_TEXT,
    RPB_PLY_LITTLE_ENDIAN,
    RPB_PLY_BIG_ENDIAN,
} rpb_ply_encoding;

typedef struct rpb_ply_type {
    uint8_t size; // In bytes.
    bool is_signed, is_float;
} rpb_ply_type;

typedef enum rpb_ply_role {
    RPB_PLY_X,
    RPB_PLY_Y,
    RPB_PLY_Z,
    RPB_PLY_POLYGON,
    RPB_PLY_STRIPS,
    RPB_PLY_IGNORED,
} rpb_ply_role;

typedef struct rpb_ply_property {
    rpb_ply_role role;
    rpb_ply_type type;
    rpb_ply_type count_type; // Of size 0 unless the property is a list.
} rpb_ply_property;

typedef struct rpb_ply_element {
    rpb_span name;
    uint64_t count;
    size_t first_property, property_count;
    unsigned roles; // A bit for the role of each property.
    rpb_place place;
} rpb_ply_element;

typedef struct rpb_ply_header {
    rpb_ply_encoding encoding;
    RPB_LIST(rpb_ply_element) elements;
    RPB_LIST(rpb_ply_property) properties;
    uint64_t vertex_count;
} rpb_ply_header;

// Fills a zeroed header, leaving the data in `text->rest`, and checks that the data is long enough
// for the counts. The caller releases the lists, after a failure too.
rpb_status rpb_ply_read_header(rpb_text *text, rpb_ply_header *header);
