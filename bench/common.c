// Giving up, memory and seeded numbers.
#include "common.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

_Noreturn void fail(const char *what, const char *why)
{
    fprintf(stderr, "rayprobe-bench: %s: %s\n", what, why);
    exit(1);
}

void require(rpb_status status, const char *what)
{
    if (status != RPB_OK) fail(what, rpb_status_text(status));
}

void *allocate(size_t count, size_t size)
{
    size_t bytes = (count * size / 64 + 1) * 64;
    void *block = aligned_alloc(64, bytes);
    if (!block) fail("making a workload", "out of memory");
    return memset(block, 0, bytes);
}

// SplitMix64 (Steele, Lea and Flood 2014).
static uint64_t rng_bits(rng *random)
{
    uint64_t bits = random->state += 0x9E3779B97F4A7C15u;
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9u;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBu;
    return bits ^ bits >> 31;
}

uint32_t rng_below(rng *random, size_t limit)
{
    return (uint32_t)((rng_bits(random) >> 32) * limit >> 32);
}

float rng_float(rng *random, float low, float high)
{
    return low + (high - low) * ((float)(rng_bits(random) >> 40) * 0x1p-24f);
}

rpb_vec3 rng_point(rng *random, rpb_vec3 low, rpb_vec3 high)
{
    // C leaves the order of an initialiser's calls open, so they are made one by one.
    float x = rng_float(random, low.x, high.x);
    float y = rng_float(random, low.y, high.y);
    float z = rng_float(random, low.z, high.z);
    return (rpb_vec3){x, y, z};
}

rpb_vec3 rng_direction(rng *random)
{
    for (;;) {
        rpb_vec3 v = rng_point(random, (rpb_vec3){-1, -1, -1}, (rpb_vec3){1, 1, 1});
        if (dot(v, v) > 0.01f && dot(v, v) <= 1) return normalize(v);
    }
}

rpb_quat rng_rotation(rng *random)
{
    for (;;) {
        rpb_vec3 v = rng_point(random, (rpb_vec3){-1, -1, -1}, (rpb_vec3){1, 1, 1});
        float w = rng_float(random, -1, 1);
        float size = sqrtf(dot(v, v) + w * w);
        if (size > 0.1f && size <= 1)
            return (rpb_quat){v.x / size, v.y / size, v.z / size, w / size};
    }
}
