// Splits a line with libcsv.
#include "rays/csv_cells.h"

#include "output/report.h"
#include "rays/numbers.h"

#include <csv.h>
#include <stdlib.h>

typedef struct splitter {
    csv_cells *cells;
    char separator;
} splitter;

static inline void add_cell(csv_cells *cells, span cell)
{
    // Most cells open and close with a digit or a sign, and need no trimming.
    if (cell.begin < cell.end && ((int8_t)*cell.begin <= ' ' || (int8_t)cell.end[-1] <= ' '))
        cell = span_trim(cell);
    bool is_past_columns = cells->count >= MOST_CSV_COLUMNS;
    if (is_past_columns && (cells->count > MOST_CSV_COLUMNS || cell.begin == cell.end)) return;
    cells->items[cells->count++] = cell;
}

// `bytes` is NULL for an empty cell that had no quotes.
static void keep_cell(void *bytes, size_t length, void *context)
{
    const splitter *self = context;
    text *copies = &self->cells->unquoted;
    if (!bytes && self->separator == ' ') return;
    if (bytes) text_add_bytes(copies, bytes, length);
    const char *end = copies->bytes + copies->length;
    add_cell(self->cells, (span){end - length, end});
}

static void end_row(int terminator, void *context)
{
    (void)terminator;
    ((splitter *)context)->cells->has_open_quote = false;
}

static void *grow_cell(void *block, size_t size)
{
    return resize(block, size, 1);
}

static void split_with_library(span line, char separator, csv_cells *cells)
{
    // The cells point into this, so it must not move.
    text_room(&cells->unquoted, span_length(line) + 1);
    cells->has_open_quote = true;
    splitter self = {cells, separator};
    struct csv_parser parser;
    csv_init(&parser, CSV_EMPTY_IS_NULL | CSV_REPALL_NL);
    csv_set_delim(&parser, (unsigned char)separator);
    csv_set_realloc_func(&parser, grow_cell);
    csv_set_blk_size(&parser, span_length(line) + 2);
    csv_parse(&parser, line.begin, span_length(line), keep_cell, end_row, &self);
    csv_parse(&parser, "\n", 1, keep_cell, end_row, &self);
    csv_free(&parser);
}

// Through libcsv, a file of plain numbers would make `cast` take 1.9 to 2.5 times as long.
static void split_without_quotes(span line, char separator, csv_cells *cells)
{
    for (const char *end = line.begin; end < line.end; line.begin = end + 1) {
        end = memchr(line.begin, separator, span_length(line));
        if (!end) end = line.end;
        if (separator != ' ' || end > line.begin) add_cell(cells, (span){line.begin, end});
    }
}

void split_cells(span line, char separator, csv_cells *cells)
{
    cells->count = 0;
    cells->has_open_quote = false;
    cells->unquoted = (text){0};
    if (memchr(line.begin, '"', span_length(line)))
        split_with_library(line, separator, cells);
    else
        split_without_quotes(line, separator, cells);
}

void release_cells(csv_cells *cells)
{
    text_free(&cells->unquoted);
}

bool is_empty_row(span line)
{
    while (line.begin < line.end && *line.begin && strchr("\"" CSV_SEPARATORS, *line.begin))
        line.begin++;
    return line.begin == line.end;
}

span respell_number(span cell, char buffer[NUMBER_CELL_SIZE])
{
    if (span_length(cell) > NUMBER_CELL_SIZE) return cell;
    char *out = buffer;
    if (span_length(cell) > 3 && memcmp(cell.begin, "\xE2\x88\x92", 3) == 0) {
        *out++ = '-';
        cell.begin += 3;
    }
    for (const char *at = cell.begin; at < cell.end; at++)
        *out++ = (char)(*at == ',' ? '.' : *at);
    return (span){buffer, out};
}

bool parse_cell(span cell, double *value)
{
    char buffer[NUMBER_CELL_SIZE];
    return parse_real(respell_number(cell, buffer), value);
}
