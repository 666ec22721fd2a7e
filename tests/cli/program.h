// Runs the rayprobe program in the scratch folder. Arguments are one string, split at its spaces.
#ifndef TESTS_PROGRAM_H
#define TESTS_PROGRAM_H

#include "io/scene_scratch.h"

#include <jansson.h>
#include <sys/types.h>

// Its text lasts until the next run.
typedef struct outcome {
    int status;
    const char *out, *err;
} outcome;

// @param input for standard input, as write_text takes it; or NULL.
outcome run(const char *arguments, const char *input);

// Returns the output of a run that must succeed with no message.
const char *run_quietly(const char *arguments, const char *input);

// Starts the program on these descriptors, and closes them. For -1 it uses the files of run().
pid_t start_program(const char *arguments, int in, int out, int err);

// Waits for the program, which must not die of a signal or trouble a sanitizer.
outcome finish_program(pid_t child);

// Parses one line of JSON, for the caller to release, and steps past it.
json_t *take_json_line(const char **text);

rpb_vec3 vec3_from_json(const json_t *list);

size_t count_lines(const char *text);

// Fails unless `text` is with_quotes(expected).
#define assert_text(text, expected) check_text(text, expected, __FILE__, __LINE__)
void check_text(const char *text, const char *expected, const char *file, int line);

#endif
