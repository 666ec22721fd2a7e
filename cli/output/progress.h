// A progress bar on standard error, shown only on a terminal and only once a run proves long.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct progress {
    const char *unit; // What is counted, in the plural.
    bool is_wanted;
    double start_time, next_time;
} progress;

// @param writes_results whether results go to standard output meanwhile. If that is the terminal
// too, they show the progress themselves and a bar would break them up.
progress progress_start(const char *unit, bool writes_results);

// Draws the bar as the status line of report.h, which the caller hides at the end.
// @param fraction of the work that is done, or a negative number if the total is unknown.
void progress_update(progress *bar, uint64_t count, double fraction);
