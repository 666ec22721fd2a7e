// The helpers of support.h.
#include "support/support.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

void check_status(rpb_status status, rpb_status expected, const char *file, int line)
{
    if (status == expected) return;
    print_error("\"%s\", expected \"%s\"\n", rpb_status_text(status), rpb_status_text(expected));
    _fail(file, line);
}

void check_near(double value, double expected, double tolerance, const char *file, int line)
{
    if (value == expected || fabs(value - expected) <= tolerance) return;
    print_error("%.9g is not within %g of %.9g\n", value, tolerance, expected);
    _fail(file, line);
}

void check_vec3_near(rpb_vec3 value, const double expected[3], double tolerance, const char *file,
                     int line)
{
    check_near(value.x, expected[0], tolerance, file, line);
    check_near(value.y, expected[1], tolerance, file, line);
    check_near(value.z, expected[2], tolerance, file, line);
}

// SplitMix64 (Steele, Lea and Flood 2014).
uint64_t rng_bits(rng *random)
{
    uint64_t bits = random->state += 0x9E3779B97F4A7C15u;
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9u;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBu;
    return bits ^ bits >> 31;
}

uint32_t rng_below(rng *random, uint32_t limit)
{
    return (uint32_t)((rng_bits(random) >> 32) * limit >> 32);
}

float rng_float(rng *random, float low, float high)
{
    return low + (high - low) * ((float)(rng_bits(random) >> 40) * 0x1p-24f);
}

rpb_vec3 rng_vec3(rng *random, float low, float high)
{
    // C leaves the order of an initialiser's calls open, so they are made one by one.
    float x = rng_float(random, low, high);
    float y = rng_float(random, low, high);
    float z = rng_float(random, low, high);
    return (rpb_vec3){x, y, z};
}

rpb_vec3 rng_direction(rng *random)
{
    for (;;) {
        rpb_vec3 v = rng_vec3(random, -1, 1);
        float length = sqrtf(v.x * v.x + v.y * v.y + v.z * v.z);
        if (length > 0.1f && length <= 1)
            return (rpb_vec3){v.x / length, v.y / length, v.z / length};
    }
}

rpb_quat rng_rotation(rng *random)
{
    for (;;) {
        rpb_vec3 v = rng_vec3(random, -1, 1);
        float w = rng_float(random, -1, 1);
        float length = sqrtf(v.x * v.x + v.y * v.y + v.z * v.z + w * w);
        if (length > 0.1f && length <= 1)
            return (rpb_quat){v.x / length, v.y / length, v.z / length, w / length};
    }
}

// Each block is preceded by its size, a whole alignment earlier.
enum { HEADER = 64 };

static void *counted_allocate(void *context, size_t size, size_t alignment)
{
    test_allocator *counter = context;
    assert_true(size > 0 && alignment > 0 && HEADER % alignment == 0);
    counter->calls++;
    if (counter->fail_from && counter->calls >= counter->fail_from) return NULL;
    void *block;
    if (size > SIZE_MAX - HEADER || posix_memalign(&block, HEADER, HEADER + size)) return NULL;
    memcpy(block, &size, sizeof size);
    counter->live_bytes += size;
    return (char *)block + HEADER;
}

static void counted_release(void *context, void *block, size_t size)
{
    test_allocator *counter = context;
    char *start = (char *)block - HEADER;
    assert_memory_equal(start, &size, sizeof size);
    counter->live_bytes -= size;
    free(start);
}

void test_allocator_init(test_allocator *counter)
{
    *counter = (test_allocator){.allocator = {counted_allocate, counted_release, counter}};
}

bool find_data(const char *name, char *path, size_t size)
{
    const char *folder = getenv("RAYPROBE_DATA");
    if (!folder) return false;
    int length = snprintf(path, size, "%s/%s", folder, name);
    struct stat found;
    return length > 0 && (size_t)length < size && stat(path, &found) == 0;
}
