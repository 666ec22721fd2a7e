// What every fuzz target shares: its entry point, and the checks that end a run with a finding.
#ifndef TESTS_FUZZ_FUZZ_H
#define TESTS_FUZZ_FUZZ_H

#include "rayprobe/rayprobe.h"

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

// Tries one input and returns 0. Each target defines it, for libFuzzer or replay.c to call.
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#define REQUIRE(condition) ((condition) ? (void)0 : fail_at(__FILE__, __LINE__, #condition))

_Noreturn void fail_at(const char *file, int line, const char *condition);

bool is_finite_vec3(rpb_vec3 vector);
bool is_same_bits(const void *first, const void *second, size_t size);

// Whether the promise of one answer covers a coordinate, a size or a scale.
bool is_in_promised_range(float value);

// Whether text is UTF-8 whose only control characters are among `allowed`. NULL allows all.
bool is_text(const char *text, size_t size, const char *allowed);

// A message must be one line that is safe to show. This fits the `warn` of any options.
void check_message(void *unused, const char *message);

void check_hit(const rpb_hit *hit);

enum { MOST_RAYS = 40, MOST_HITS = 8 };

// Casts up to MOST_RAYS in every way. Hits must be sound, and with `must_agree` each way must give
// the lone ray's answer.
void check_casts(const rpb_world *world, const rpb_ray *rays, size_t count,
                 const rpb_cast_options *options, bool must_agree);

// check_casts, with rays aimed at the world's first few colliders.
void check_world(const rpb_world *world);

#endif
