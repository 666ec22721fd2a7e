// What all of the benchmark uses: rays and answers, vectors, seeded numbers and giving up.
#ifndef BENCH_COMMON_H
#define BENCH_COMMON_H

#include "rayprobe/rayprobe.h"

#include <math.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

// A ray as a workload makes it, and as the peer holds it.
typedef struct plain_ray {
    rpb_vec3 origin;
    float reach;
    rpb_vec3 direction; // Unit.
    float padding;
} plain_ray;

// What both sides find for a ray. A line of sight has only a distance, 0 if it is blocked.
typedef struct answer {
    float distance;  // Negative for a miss.
    uint32_t id;     // By triangle_id in a level; the collider in a world.
    rpb_vec3 normal; // Of any length and either sign.
} answer;

// Tells apart nearly all the triangles of a level. In part 0 it is the triangle's index.
static inline uint32_t triangle_id(uint32_t part, uint32_t triangle)
{
    return triangle + part * 0x9E3779B9u;
}

// Prints a line to standard error and exits with status 1.
_Noreturn void fail(const char *what, const char *why);

// Fails unless `status` is RPB_OK.
void require(rpb_status status, const char *what);

// Zeroed memory on a cache line, for free().
void *allocate(size_t count, size_t size);

// A seeded stream of numbers, the same on every platform. Start it as {seed}.
typedef struct rng {
    uint64_t state;
} rng;

uint32_t rng_below(rng *random, size_t limit);
float rng_float(rng *random, float low, float high);
rpb_vec3 rng_point(rng *random, rpb_vec3 low, rpb_vec3 high);
rpb_vec3 rng_direction(rng *random);
rpb_quat rng_rotation(rng *random);

static inline rpb_vec3 add(rpb_vec3 a, rpb_vec3 b)
{
    return (rpb_vec3){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline rpb_vec3 subtract(rpb_vec3 a, rpb_vec3 b)
{
    return (rpb_vec3){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline rpb_vec3 multiply(rpb_vec3 a, rpb_vec3 b)
{
    return (rpb_vec3){a.x * b.x, a.y * b.y, a.z * b.z};
}

static inline rpb_vec3 scale(rpb_vec3 v, float factor)
{
    return (rpb_vec3){v.x * factor, v.y * factor, v.z * factor};
}

static inline rpb_vec3 along(rpb_vec3 start, rpb_vec3 step, float steps)
{
    return add(start, scale(step, steps));
}

static inline float dot(rpb_vec3 a, rpb_vec3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline rpb_vec3 cross(rpb_vec3 a, rpb_vec3 b)
{
    return (rpb_vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline float length(rpb_vec3 v)
{
    return sqrtf(dot(v, v));
}

static inline rpb_vec3 normalize(rpb_vec3 v)
{
    return scale(v, 1 / length(v));
}

// Where a unit quaternion takes the three axes.
static inline void rotation_axes(rpb_quat q, rpb_vec3 axes[3])
{
    float x = q.x, y = q.y, z = q.z, w = q.w;
    axes[0] = (rpb_vec3){1 - 2 * (y * y + z * z), 2 * (x * y + z * w), 2 * (x * z - y * w)};
    axes[1] = (rpb_vec3){2 * (x * y - z * w), 1 - 2 * (x * x + z * z), 2 * (y * z + x * w)};
    axes[2] = (rpb_vec3){2 * (x * z + y * w), 2 * (y * z - x * w), 1 - 2 * (x * x + y * y)};
}

static inline rpb_vec3 onto_axes(const rpb_vec3 axes[3], rpb_vec3 v)
{
    return (rpb_vec3){dot(axes[0], v), dot(axes[1], v), dot(axes[2], v)};
}

#endif
