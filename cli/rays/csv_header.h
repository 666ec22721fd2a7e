// Works out a table's separator and columns from its first lines.
#pragma once

#include "rays/csv_cells.h"
#include "rays/fields.h"

typedef struct csv_layout {
    char separator;
    bool has_header;
    size_t column_count;
    uint8_t fields[MOST_CSV_COLUMNS]; // For each column a ray_field, or FIELD_COUNT if unknown.
} csv_layout;

// What one of a file's first lines is.
typedef enum csv_line { CSV_OTHER, CSV_HEADER, CSV_BAD_HEADER, CSV_NUMBERS } csv_line;

// Hears the name of a column that is no field of a ray.
typedef void column_visitor(void *context, span name);

// Tells what a line is and, from a header or a row of numbers, how the file is laid out.
// For CSV_BAD_HEADER, `fault` says why it is not fit for use.
csv_line find_csv_layout(span line, csv_layout *layout, ray_fault *fault);

// NumPy writes its header as a comment, but a comment may only mention columns. This tells which by
// the first `row`, whose own layout `layout` holds. It changes that for CSV_HEADER;
// CSV_OTHER is a mere comment.
csv_line judge_comment(span comment, span row, csv_layout *layout, ray_fault *fault,
                       column_visitor *unknown, void *context);

void visit_unknown_columns(span header, const csv_layout *layout, column_visitor *unknown,
                           void *context);
