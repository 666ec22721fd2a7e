// Prints results as they come, as a table or as JSON.
#ifndef BENCH_REPORT_H
#define BENCH_REPORT_H

#include "rows.h"

typedef struct report {
    bool json;
    int row_count;
} report;

void report_begin(const report *out, const settings *chosen);
void report_row(report *out, const row *measured, const result *figures);
void report_end(const report *out);

#endif
