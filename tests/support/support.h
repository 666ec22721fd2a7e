// What every test needs: cmocka, float checks that NaN fails, seeded numbers and a test allocator.
#ifndef TESTS_SUPPORT_H
#define TESTS_SUPPORT_H

#include "rayprobe/rayprobe.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

// The exit status of a program that could run none of its tests.
enum { EXIT_SKIPPED = 77 };

#define assert_status(call, expected) check_status(call, expected, __FILE__, __LINE__)
#define assert_ok(call) assert_status(call, RPB_OK)

// cmocka's own float check lets NaN and infinity pass as equal to anything.
#define assert_near(value, expected, tolerance)                                                    \
    check_near(value, expected, tolerance, __FILE__, __LINE__)
#define assert_vec3_near(value, x, y, z, tolerance)                                                \
    check_vec3_near(value, (const double[]){x, y, z}, tolerance, __FILE__, __LINE__)

void check_status(rpb_status status, rpb_status expected, const char *file, int line);
void check_near(double value, double expected, double tolerance, const char *file, int line);
void check_vec3_near(rpb_vec3 value, const double expected[3], double tolerance, const char *file,
                     int line);

// A seeded stream of numbers, the same on every platform. Start it as {seed}.
typedef struct rng {
    uint64_t state;
} rng;

uint64_t rng_bits(rng *random);
uint32_t rng_below(rng *random, uint32_t limit);
float rng_float(rng *random, float low, float high);
rpb_vec3 rng_vec3(rng *random, float low, float high);
rpb_vec3 rng_direction(rng *random);
rpb_quat rng_rotation(rng *random);

// Counts what passes through it, checks the sizes that come back, and can fail on demand.
typedef struct test_allocator {
    rpb_allocator allocator;
    size_t calls;
    size_t live_bytes;
    size_t fail_from; // Calls with this number (from 1) and later ones fail; 0 for none.
} test_allocator;

void test_allocator_init(test_allocator *counter);

// Writes the path of `name` under RAYPROBE_DATA, and returns whether it exists.
bool find_data(const char *name, char *path, size_t size);

#endif
