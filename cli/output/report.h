// How the program talks to its user: messages on standard error, results on standard output.
// Only one thread at a time may use these functions, but for the last two.
#pragma once

#include "base/exit.h"
#include "base/memory.h"
#include "output/text.h"

// Each prints one line, with control characters escaped, since names and paths come from files.
PRINTF_LIKE(1, 2) void report_error(const char *format, ...);
PRINTF_LIKE(1, 2) void report_warning(const char *format, ...);

// Shows a passing line on the terminal, in place of the last. Any message erases it first.
PRINTF_LIKE(1, 2) void show_status(const char *format, ...);
void hide_status(void);

// Writes results to standard output at once, and empties `results`. If that fails it says why.
bool write_results(text *results);

// Writes results, frees them and returns the exit status.
int finish_with(text *results);
