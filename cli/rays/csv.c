// Reads a table's rows, and holds them to one decimal mark.
#include "rays/csv.h"

static const char *find(span bytes, char wanted)
{
    return memchr(bytes.begin, wanted, span_length(bytes));
}

// What a row has shown of its decimal commas.
typedef struct commas {
    span doubtful;    // A number such as 1,250, whose comma could be grouping thousands.
    bool has_certain; // One such as 1,5 or 0,250, whose comma could not.
} commas;

static void note_comma(commas *seen, span number)
{
    const char *comma = find(number, ',');
    if (!comma) return;
    if (rpb_could_group_thousands(number.begin, comma, number.end))
        seen->doubtful = number;
    else
        seen->has_certain = true;
}

static decimal_mark find_mark(span line, const csv_layout *layout, char symbol)
{
    decimal_mark found = {0};
    // A cell can hold the separator only in quotes.
    if (!find(line, symbol == layout->separator ? '"' : symbol)) return found;
    csv_cells cells;
    split_cells(line, layout->separator, &cells);
    for (size_t i = 0; i < layout->column_count && i < cells.count; i++) {
        span cell = cells.items[i];
        const char *mark = find(cell, symbol);
        double value;
        if (layout->fields[i] == FIELD_COUNT || !mark || !parse_cell(cell, &value)) continue;
        found.symbol = symbol;
        found.is_certain |= !rpb_could_group_thousands(cell.begin, mark, cell.end);
    }
    release_cells(&cells);
    return found;
}

decimal_mark find_decimal_mark(span line, const csv_layout *layout)
{
    decimal_mark point = find_mark(line, layout, '.');
    return point.symbol ? point : find_mark(line, layout, ',');
}

bool check_decimal_mark(span line, const csv_layout *layout, decimal_mark earlier, ray_fault *fault)
{
    if (!earlier.symbol) return true;
    bool had_points = earlier.symbol == '.';
    decimal_mark other = find_mark(line, layout, had_points ? ',' : '.');
    if (!other.symbol || (other.is_certain && earlier.is_certain)) return true;
    return refuse(fault,
                  "the numbers have %s, and an earlier row's have %s; use one decimal mark, and "
                  "none for thousands",
                  had_points ? "commas" : "points", had_points ? "points" : "commas");
}

static bool check_commas(const commas *seen, span line, const csv_layout *layout, ray_fault *fault)
{
    if (!seen->doubtful.begin && !seen->has_certain) return true;
    // A row that has both marks is using one of them for thousands.
    if (find_mark(line, layout, '.').symbol)
        return refuse(fault, "the numbers have both points and commas; use one decimal mark, and "
                             "none for thousands");
    if (seen->has_certain || layout->separator == ';') return true;
    return refuse(fault,
                  "the comma in '%.*s' could mark decimals or thousands; use a decimal point, "
                  "or semicolons between the columns",
                  SPAN_EXCERPT(seen->doubtful));
}

static bool read_cell(span cell, ray_field field, given_ray *ray, commas *seen, ray_fault *fault)
{
    if (set_ray_field(ray, field, cell)) return true;
    char buffer[NUMBER_CELL_SIZE];
    note_comma(seen, cell);
    return set_ray_field(ray, field, respell_number(cell, buffer)) ||
           refuse_value(fault, ray_field_names[field], field, cell);
}

static bool read_cells(const csv_cells *cells, const csv_layout *layout, given_ray *ray,
                       commas *seen, ray_fault *fault)
{
    if (cells->has_open_quote) return refuse(fault, "a quote is not closed on this line");
    unsigned given = 0;
    for (size_t i = 0; i < cells->count; i++) {
        span cell = cells->items[i];
        if (cell.begin == cell.end) continue;
        if (i >= layout->column_count)
            return refuse(fault, "more values than the %zu columns of %s", layout->column_count,
                          layout->has_header ? "the header" : "a file with no header");
        if (layout->fields[i] == FIELD_COUNT) continue;
        if (!read_cell(cell, layout->fields[i], ray, seen, fault)) return false;
        given |= 1u << layout->fields[i];
    }
    for (ray_field field = 0; field < FIELD_REQUIRED_COUNT; field++)
        if (!(given >> field & 1)) return refuse(fault, "%s is missing", ray_field_names[field]);
    return true;
}

bool parse_csv_ray(span line, const csv_layout *layout, given_ray *ray, ray_fault *fault)
{
    csv_cells cells;
    commas seen = {0};
    split_cells(line, layout->separator, &cells);
    bool is_read =
        read_cells(&cells, layout, ray, &seen, fault) && check_commas(&seen, line, layout, fault);
    release_cells(&cells);
    return is_read;
}
