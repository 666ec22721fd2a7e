// A ray as a row of a table, in the dialects that spreadsheets and scripts write.
#ifndef CLI_RAY_CSV_H
#define CLI_RAY_CSV_H

#include "ray_fields.h"

enum { MOST_CSV_COLUMNS = 256 };

typedef struct csv_layout {
    char separator; // A space stands for any run of spaces.
    bool has_header;
    size_t column_count;
    uint8_t
        fields[MOST_CSV_COLUMNS]; // A ray_field for each column; FIELD_COUNT for an unknown one.
} csv_layout;

// What one of a file's first lines is.
typedef enum csv_line { CSV_OTHER, CSV_HEADER, CSV_BAD_HEADER, CSV_NUMBERS } csv_line;

// Tells what a line is and, from a header or a row of numbers, how the file is laid out.
// CSV_BAD_HEADER names some columns but is not fit for use, and `fault` says why.
csv_line find_csv_layout(span line, csv_layout *layout, ray_fault *fault);

// Calls `visit` with the name of each column of a header that is no field of a ray.
void visit_unknown_columns(span header, const csv_layout *layout,
                           void (*visit)(void *context, span name), void *context);

// Whether a line has only empty cells.
bool is_empty_row(span line);

// Reads a row over `ray`, which holds the defaults for empty cells.
bool parse_csv_ray(span line, const csv_layout *layout, rpb_ray *ray, ray_fault *fault);

// The point or the comma in a row's numbers.
typedef struct decimal_mark {
    char symbol;     // 0 for none.
    bool is_certain; // A number such as 1.5 or 0.250 shows that it is not grouping thousands.
} decimal_mark;

decimal_mark find_decimal_mark(span line, const csv_layout *layout);

// Refuses a row with the other mark than an earlier row's, if either could be grouping thousands.
bool check_decimal_mark(span line, const csv_layout *layout, decimal_mark earlier,
                        ray_fault *fault);

#endif
