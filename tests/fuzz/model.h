// What the targets for the model formats share.
#ifndef TESTS_FUZZ_MODEL_H
#define TESTS_FUZZ_MODEL_H

#include "fuzz.h"

#include "rayprobe/io.h"

// Limits low enough that no input takes long.
extern const rpb_read_options small_files;

// A refusal must name `file` and have a status that a file can cause. A success has no message.
void check_outcome(rpb_status status, const rpb_error *error, const char *file);

// Reads a model from memory, holds it to the contract of model.h and casts at it. An input that is
// detected as another format than `name` has is left to that format's target.
void try_model(const uint8_t *data, size_t size, const char *name);

#endif
