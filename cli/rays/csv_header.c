// Knows a header by its names, and a first row by its numbers.
#include "rays/csv_header.h"

#include "rays/numbers.h"

#include <ctype.h>
#include <stdio.h>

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
    csv_cells cells;
    split_cells(line, separator, &cells);
    size_t known = 0;
    for (size_t i = 0; i < cells.count && i < MOST_CSV_COLUMNS; i++) {
        layout->fields[layout->column_count++] = (uint8_t)field_named(cells.items[i]);
        known += layout->fields[i] != FIELD_COUNT;
    }
    release_cells(&cells);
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

// Whether a line has three numbers or more, and little else, so that it is no title.
static bool holds_numbers(const csv_cells *cells)
{
    size_t numbers = 0, others = 0;
    for (size_t i = 0; i < cells->count; i++) {
        double value;
        if (parse_cell(cells->items[i], &value))
            numbers++;
        else
            others += span_length(cells->items[i]) > 0;
    }
    return numbers >= 3 && (others == 0 || numbers >= FIELD_REQUIRED_COUNT - 1);
}

// Whether the cells count up from 0 or 1, as pandas heads columns that have no names. An empty cell
// or a word may head its index.
static bool numbers_the_columns(const csv_cells *cells)
{
    double value;
    size_t first = !parse_cell(cells->items[0], &value);
    if (cells->count - first < FIELD_REQUIRED_COUNT) return false;
    size_t start = span_equals(cells->items[first], "1");
    for (size_t i = first; i < cells->count; i++) {
        char digits[24];
        snprintf(digits, sizeof digits, "%zu", start + i - first);
        if (!span_equals(cells->items[i], digits)) return false;
    }
    return true;
}

static csv_line read_numbers(span line, char separator, csv_layout *layout, ray_fault *fault)
{
    csv_cells cells;
    split_cells(line, separator, &cells);
    csv_line kind = !holds_numbers(&cells)        ? CSV_OTHER
                    : numbers_the_columns(&cells) ? CSV_BAD_HEADER
                                                  : CSV_NUMBERS;
    release_cells(&cells);
    if (kind == CSV_BAD_HEADER)
        refuse(fault, "this could number the columns or be a ray; put the header ox,oy,oz,dx,dy,dz "
                      "in its place, or above it");
    *layout = (csv_layout){.separator = separator, .column_count = FIELD_MASK + 1};
    for (size_t i = 0; i < layout->column_count; i++)
        layout->fields[i] = (uint8_t)i;
    return kind;
}

static csv_line find_header(span line, csv_layout *layout, ray_fault *fault)
{
    size_t most_known = 1;
    for (const char *separator = CSV_SEPARATORS; *separator; separator++) {
        csv_layout tried;
        size_t known = read_header(line, *separator, &tried);
        if (known <= most_known) continue;
        most_known = known;
        *layout = tried;
    }
    return most_known == 1 ? CSV_OTHER : check_header(layout, fault) ? CSV_HEADER : CSV_BAD_HEADER;
}

csv_line find_csv_layout(span line, csv_layout *layout, ray_fault *fault)
{
    csv_line kind = find_header(line, layout, fault);
    for (const char *separator = CSV_SEPARATORS; *separator && kind == CSV_OTHER; separator++)
        kind = read_numbers(line, *separator, layout, fault);
    return kind;
}

static size_t count_cells(span row, char separator)
{
    csv_cells cells;
    split_cells(row, separator, &cells);
    release_cells(&cells);
    return cells.count;
}

// Whether reading the row as if it had no header would put a named column in the wrong field.
static bool moves_a_column(const csv_layout *header)
{
    for (size_t i = 0; i < header->column_count; i++)
        if (header->fields[i] != FIELD_COUNT && header->fields[i] != i) return true;
    return false;
}

csv_line judge_comment(span comment, span row, csv_layout *layout, ray_fault *fault,
                       column_visitor *unknown, void *context)
{
    csv_layout header;
    csv_line kind = find_header(comment, &header, fault);
    if (kind == CSV_OTHER) return CSV_OTHER;
    size_t count = count_cells(row, layout->separator), skipped = 0;
    bool fits = header.column_count == count && header.separator == layout->separator;
    if (kind == CSV_BAD_HEADER) return fits && moves_a_column(&header) ? CSV_BAD_HEADER : CSV_OTHER;

    // Words before the first name that have no cells in the row are prose: "# columns: ox oy oz".
    size_t lead = 0, needed = 0;
    while (header.fields[lead] == FIELD_COUNT)
        lead++;
    for (size_t i = 0; i < header.column_count; i++)
        if (header.fields[i] < FIELD_REQUIRED_COUNT) needed = i + 1;
    bool may_be_prose = header.separator == ' ' || header.separator == '\t';
    if (count < header.column_count && (may_be_prose || count < needed)) skipped = lead;
    if (skipped && count != header.column_count - lead && count != needed - lead) {
        refuse(fault, "this comment names columns, but not as many as the first row has");
        return CSV_BAD_HEADER;
    }
    layout->has_header = true;
    layout->column_count = header.column_count - skipped;
    memcpy(layout->fields, header.fields + skipped, layout->column_count);
    memset(header.fields, FIELD_OX, skipped); // So that the prose gets no warning.
    visit_unknown_columns(comment, &header, unknown, context);
    return CSV_HEADER;
}

void visit_unknown_columns(span header, const csv_layout *layout, column_visitor *unknown,
                           void *context)
{
    csv_cells cells;
    split_cells(header, layout->separator, &cells);
    for (size_t i = 0; i < layout->column_count && i < cells.count; i++) {
        span name = cells.items[i];
        // An index column is headed by nothing, or by a number sign.
        bool is_index = name.begin == name.end || span_equals(name, "#");
        if (layout->fields[i] == FIELD_COUNT && !is_index) unknown(context, name);
    }
    release_cells(&cells);
}
