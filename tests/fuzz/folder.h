// A temporary folder for the targets that need files, and commands that run in it.
#ifndef TESTS_FUZZ_FOLDER_H
#define TESTS_FUZZ_FOLDER_H

#include "fuzz.h"

typedef struct path {
    char text[1024];
} path;

// The folder is made on first use with a few small models in it, and removed at exit.
path path_in_folder(const char *name);
path write_in_folder(const char *name, const void *data, size_t size);

// What a command wrote, with a zero byte after it.
typedef struct output {
    char *bytes;
    size_t size;
} output;

typedef struct outcome {
    int status;
    output results, messages;
} outcome;

// Runs a command in this process, on `data` as its standard input. It must exit with 0, or with 1
// and a message, and every message must be a clean line. Free both outputs' bytes.
outcome run_on_input(int (*run)(char **arguments), char **arguments, const void *data, size_t size);

#endif
