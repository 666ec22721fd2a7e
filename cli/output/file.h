// Writes a command's output files, whole or not at all.
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct output_file {
    const char *path;
    const void *bytes;
    size_t size;
} output_file;

enum { MOST_OUTPUT_FILES = 2 };

// Finds a mistake in a path before long work is done for it. It leaves nothing behind. This
// and write_output_files report a failure.
bool check_output_file(const char *path);

// Whether two paths lead to one file, which need not exist yet.
bool are_one_file(const char *first, const char *second);

// An ordinary file is replaced in one step, through a symbolic link too, and keeps its permissions.
// None is replaced until all have been written. A pipe or a device is written to.
// No other thread may be running, since it could take a signal that has to wait.
bool write_output_files(const output_file *files, size_t count);
