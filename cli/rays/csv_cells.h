// The cells of one line of a table.
#pragma once

#include "output/text.h"

enum { MOST_CSV_COLUMNS = 256 };

// In the order in which they are tried: a comma beside any of the first three is a decimal one.
// A space stands for any run of spaces.
#define CSV_SEPARATORS ";\t|, "

typedef struct csv_cells {
    // Without their spaces and quotes. Of those past the last column, one that is not empty is
    // kept.
    span items[MOST_CSV_COLUMNS + 1];
    size_t count;
    bool has_open_quote;
    text unquoted;
} csv_cells;

// The cells last until release_cells, or as long as the line if that is sooner.
void split_cells(span line, char separator, csv_cells *cells);
void release_cells(csv_cells *cells);

// Whether a line has only empty cells.
bool is_empty_row(span line);

enum { NUMBER_CELL_SIZE = 64 };

// Respells a number as C would write it, in `buffer`: a decimal comma, or a typographic minus.
span respell_number(span cell, char buffer[NUMBER_CELL_SIZE]);

// Reads a number in either spelling.
bool parse_cell(span cell, double *value);
