// Keeps a command from writing over a file that it reads.
#pragma once

#include "output/file.h"

// Standard output is guarded against too.
typedef struct output_guard {
    const char *outputs[MOST_OUTPUT_FILES]; // Or NULL.
    bool has_refused;
} output_guard;

// A `note_file` callback for the readers, whose context is a guard. It reports the first input that
// is also an output, under whatever name or link.
void guard_input(void *context, const char *path);

// Whether a file of rays, or standard input for "-", is none of the outputs. Reports it if not.
bool spares_rays(output_guard guard, const char *path);
