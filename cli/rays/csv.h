// A ray as a row of a table, in the dialects that spreadsheets and scripts write.
#pragma once

#include "rays/csv_header.h"

// Reads a row over `ray`, which holds the defaults for empty cells.
bool parse_csv_ray(span line, const csv_layout *layout, given_ray *ray, ray_fault *fault);

// The point or the comma in a row's numbers.
typedef struct decimal_mark {
    char symbol;     // 0 for none.
    bool is_certain; // A number such as 1.5 or 0.250 shows that it is not grouping thousands.
} decimal_mark;

decimal_mark find_decimal_mark(span line, const csv_layout *layout);

// Refuses a row with the other mark than an earlier row's, if either could be grouping thousands.
bool check_decimal_mark(span line, const csv_layout *layout, decimal_mark earlier,
                        ray_fault *fault);
