// A temporary working folder, for tests that write scene files and ray files.
#ifndef TESTS_SCENE_SCRATCH_H
#define TESTS_SCENE_SCRATCH_H

#include "support/support.h"

// The setup and teardown of a group: the first makes a folder and enters it.
int enter_scratch(void **state);
int leave_scratch(void **state);

// A copy, for the caller to free, with ' turned into ", which keeps JSON in C readable.
char *with_quotes(const char *text);

void write_bytes(const char *path, const void *bytes, size_t size);

// Writes with_quotes(text).
void write_text(const char *path, const char *text);

// The same as UTF-16, from ASCII.
void write_utf16(const char *path, const char *text, bool big_endian, bool with_mark);

// Fails unless `text` holds with_quotes(part).
#define assert_contains(text, part) check_contains(text, part, __FILE__, __LINE__)
void check_contains(const char *text, const char *part, const char *file, int line);

#endif
