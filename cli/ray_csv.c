// Works out a table's separator and columns, and reads its rows.
#include "ray_csv.h"

#include "numbers.h"

#include "io/number.h"

#include <ctype.h>

// In the order in which they are tried: a comma beside any of the first three is a decimal one.
static const char separators[] = ";\t|, ";

typedef struct cell_reader {
    span rest;
    char separator;
    bool is_done;
    bool has_open_quote;
} cell_reader;

static const char *find(span bytes, char wanted)
{
    const char *found = memchr(bytes.begin, wanted, span_length(bytes));
    return found ? found : bytes.end;
}

// Takes the next cell, without its spaces and quotes; false after the last.
static bool take_cell(cell_reader *cells, span *cell)
{
    if (cells->is_done) return false;
    span *rest = &cells->rest;
    while (rest->begin < rest->end && *rest->begin == ' ')
        rest->begin++;

    const char *after_quotes = rest->begin;
    while (after_quotes < rest->end && *after_quotes == '"') { // Again for each doubled quote.
        after_quotes = find((span){after_quotes + 1, rest->end}, '"');
        cells->has_open_quote = after_quotes == rest->end;
        after_quotes += !cells->has_open_quote;
    }
    const char *end = find((span){after_quotes, rest->end}, cells->separator);
    *cell = span_trim((span){rest->begin, end});
    if (span_length(*cell) >= 2 && *cell->begin == '"' && cell->end[-1] == '"')
        *cell = span_trim((span){cell->begin + 1, cell->end - 1});
    cells->is_done = end == rest->end;
    rest->begin = end + !cells->is_done;
    return true;
}

bool is_empty_row(span line)
{
    while (line.begin < line.end &&
           (*line.begin == '"' || memchr(separators, *line.begin, sizeof separators - 1)))
        line.begin++;
    return line.begin == line.end;
}

// Letter case, punctuation and a unit in brackets make no difference: "Origin X (m)" is ox.
static ray_field field_named(span name)
{
    static const char *const spellings[FIELD_COUNT][3] = {
        {"ox", "originx"},
        {"oy", "originy"},
        {"oz", "originz"},
        {"dx", "directionx", "dirx"},
        {"dy", "directiony", "diry"},
        {"dz", "directionz", "dirz"},
        {"maxdistance"},
        {"mask"},
        {"mindistance"},
        {"ignoreid"},
    };
    char letters[32];
    size_t length = 0;
    for (const char *at = name.begin; at < name.end && *at != '(' && *at != '['; at++)
        if (isalnum((unsigned char)*at) && length < sizeof letters)
            letters[length++] = (char)tolower((unsigned char)*at);
    for (ray_field field = 0; field < FIELD_COUNT; field++)
        for (size_t i = 0; i < 3 && spellings[field][i]; i++)
            if (span_equals((span){letters, letters + length}, spellings[field][i])) return field;
    return FIELD_COUNT;
}

// Reads a line as a header, and returns how many of its columns are known.
static size_t read_header(span line, char separator, csv_layout *layout)
{
    *layout = (csv_layout){.separator = separator, .has_header = true};
    cell_reader cells = {.rest = line, .separator = separator};
    size_t known = 0;
    for (span cell; layout->column_count < MOST_CSV_COLUMNS && take_cell(&cells, &cell);) {
        ray_field field = field_named(cell);
        layout->fields[layout->column_count++] = (uint8_t)field;
        known += field != FIELD_COUNT;
    }
    return known;
}

static bool check_header(const csv_layout *layout, ray_fault *fault)
{
    size_t counts[FIELD_COUNT + 1] = {0};
    for (size_t i = 0; i < layout->column_count; i++)
        counts[layout->fields[i]]++;
    for (ray_field field = 0; field < FIELD_COUNT; field++) {
        const char *name = ray_field_names[field];
        if (counts[field] > 1) return refuse(fault, "the header has the column %s twice", name);
        if (counts[field] == 0 && field < FIELD_REQUIRED_COUNT)
            return refuse(fault, "the header has no column %s; it needs ox, oy, oz, dx, dy and dz",
                          name);
    }
    return true;
}

// Respells a number as C would write it, in `buffer`: a decimal comma, or a typographic minus.
static span respell_number(span cell, char buffer[64])
{
    if (span_length(cell) > 64) return cell;
    char *out = buffer;
    if (span_length(cell) > 3 && memcmp(cell.begin, "\xE2\x88\x92", 3) == 0) {
        *out++ = '-';
        cell.begin += 3;
    }
    for (const char *at = cell.begin; at < cell.end; at++)
        *out++ = (char)(*at == ',' ? '.' : *at);
    return (span){buffer, out};
}

// Whether a line has three numbers or more, and little else, so that it is no title.
static bool holds_numbers(span line, char separator)
{
    cell_reader cells = {.rest = line, .separator = separator};
    size_t numbers = 0, others = 0;
    for (span cell; take_cell(&cells, &cell);) {
        char buffer[64];
        float value;
        if (parse_float(respell_number(cell, buffer), &value))
            numbers++;
        else
            others += cell.begin < cell.end;
    }
    return numbers >= 3 && (others == 0 || numbers >= FIELD_REQUIRED_COUNT - 1);
}

csv_line find_csv_layout(span line, csv_layout *layout, ray_fault *fault)
{
    size_t most_known = 1;
    for (const char *separator = separators; *separator; separator++) {
        csv_layout tried;
        size_t known = read_header(line, *separator, &tried);
        if (known <= most_known) continue;
        most_known = known;
        *layout = tried;
    }
    if (most_known > 1) return check_header(layout, fault) ? CSV_HEADER : CSV_BAD_HEADER;

    for (const char *separator = separators; *separator; separator++) {
        if (!holds_numbers(line, *separator)) continue;
        *layout = (csv_layout){.separator = *separator, .column_count = FIELD_MASK + 1};
        for (size_t i = 0; i < layout->column_count; i++)
            layout->fields[i] = (uint8_t)i;
        return CSV_NUMBERS;
    }
    return CSV_OTHER;
}

void visit_unknown_columns(span header, const csv_layout *layout,
                           void (*visit)(void *context, span name), void *context)
{
    cell_reader cells = {.rest = header, .separator = layout->separator};
    span cell;
    for (size_t i = 0; i < layout->column_count && take_cell(&cells, &cell); i++)
        if (layout->fields[i] == FIELD_COUNT && cell.begin < cell.end) visit(context, cell);
}

// What a row has shown of its decimal commas.
typedef struct commas {
    span doubtful;    // A number such as 1,250, whose comma could be grouping thousands.
    bool has_certain; // One such as 1,5 or 0,250, whose comma could not.
} commas;

static bool could_group_thousands(span number, const char *mark)
{
    const char *first = mark;
    while (first > number.begin && isdigit((unsigned char)first[-1]))
        first--;
    return number.end - mark == 4 && mark > first && mark - first <= 3 && *first != '0';
}

static void note_comma(commas *seen, span number)
{
    const char *comma = find(number, ',');
    if (comma == number.end) return;
    if (could_group_thousands(number, comma))
        seen->doubtful = number;
    else
        seen->has_certain = true;
}

static decimal_mark find_mark(span line, const csv_layout *layout, char symbol)
{
    decimal_mark found = {0};
    // A cell can hold the separator only in quotes.
    if (find(line, symbol == layout->separator ? '"' : symbol) == line.end) return found;
    cell_reader cells = {.rest = line, .separator = layout->separator};
    span cell;
    for (size_t i = 0; i < layout->column_count && take_cell(&cells, &cell); i++) {
        const char *mark = find(cell, symbol);
        if (layout->fields[i] == FIELD_COUNT || mark == cell.end) continue;
        char buffer[64];
        float value;
        if (!parse_float(respell_number(cell, buffer), &value)) continue;
        found = (decimal_mark){symbol, found.is_certain || !could_group_thousands(cell, mark)};
    }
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

static bool read_cell(span cell, ray_field field, rpb_ray *ray, commas *seen, ray_fault *fault)
{
    if (set_ray_field(ray, field, cell)) return true;
    char buffer[64];
    note_comma(seen, cell);
    return set_ray_field(ray, field, respell_number(cell, buffer)) ||
           refuse_value(fault, ray_field_names[field], field, cell);
}

// Takes the next cell if it is a coordinate or a distance, and nothing but a plain number. Such a
// number shows its own end, which saves the search for separators, quotes and spaces.
static bool take_plain_cell(cell_reader *cells, ray_field field, rpb_ray *ray)
{
    if (field == FIELD_MASK || field >= FIELD_IGNORE_ID) return false;
    span *rest = &cells->rest;
    double value = 0;
    const char *end = rpb_parse_real(rest->begin, rest->end, '.', &value);
    if (!end || (end < rest->end && *end != cells->separator)) return false;
    *ray_float(ray, field) = (float)value;
    cells->is_done = end == rest->end;
    rest->begin = end + !cells->is_done;
    return true;
}

bool parse_csv_ray(span line, const csv_layout *layout, rpb_ray *ray, ray_fault *fault)
{
    cell_reader cells = {.rest = line, .separator = layout->separator};
    commas seen = {0};
    unsigned given = 0;
    for (size_t i = 0; !cells.is_done; i++) {
        if (i < layout->column_count && take_plain_cell(&cells, layout->fields[i], ray)) {
            given |= 1u << layout->fields[i];
            continue;
        }
        span cell;
        take_cell(&cells, &cell);
        if (cells.has_open_quote) return refuse(fault, "a quote is not closed on this line");
        if (cell.begin == cell.end) continue;
        if (i >= layout->column_count)
            return refuse(fault, "more values than the %zu columns of %s", layout->column_count,
                          layout->has_header ? "the header" : "a file with no header");
        if (layout->fields[i] == FIELD_COUNT) continue;
        if (!read_cell(cell, layout->fields[i], ray, &seen, fault)) return false;
        given |= 1u << layout->fields[i];
    }
    for (ray_field field = 0; field < FIELD_REQUIRED_COUNT; field++)
        if (!(given >> field & 1)) return refuse(fault, "%s is missing", ray_field_names[field]);
    return check_commas(&seen, line, layout, fault);
}
