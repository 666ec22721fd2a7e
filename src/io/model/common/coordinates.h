// The coordinates of a text model, with decimal points or with decimal commas.
#pragma once

#include "io/text/text.h"

// What a file's coordinates have shown of their decimal mark. It starts as zeros.
typedef struct rpb_decimal_mark {
    char symbol;     // 0 until a number has one.
    bool is_certain; // Some comma, as in 1,5 or 0,250, cannot be grouping thousands.
    bool has_whole;  // Some number has no mark, as one below 1,000 would not if commas did group.
    rpb_span first;  // The first number with a mark, and its line.
    rpb_place place;
} rpb_decimal_mark;

// Takes the current line's next word as a number, which need not be finite.
rpb_status rpb_take_coordinate(rpb_text *text, rpb_decimal_mark *mark, double *value);

// Takes three of them.
rpb_status rpb_take_vertex(rpb_text *text, rpb_decimal_mark *mark, rpb_dvec *vertex);

// After the last coordinate, refuses a file whose commas could all be grouping thousands.
rpb_status rpb_decimal_mark_check(rpb_reader *reader, const rpb_decimal_mark *mark);
