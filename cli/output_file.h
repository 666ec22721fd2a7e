// Writes a command's output file, whole or not at all. Both functions report a failure.
#ifndef CLI_OUTPUT_FILE_H
#define CLI_OUTPUT_FILE_H

#include <stdbool.h>
#include <stddef.h>

// Finds a mistake in a path before long work is done for it. It leaves nothing behind.
bool check_output_file(const char *path);

// An ordinary file is replaced in one step, through a symbolic link too, and keeps its permissions.
// A pipe or a device is written to.
bool write_output_file(const char *path, const void *bytes, size_t size);

#endif
