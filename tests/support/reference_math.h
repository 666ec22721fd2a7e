// What the reference's files share: vectors of doubles, and a ray seen from a collider's position.
#ifndef TESTS_REFERENCE_MATH_H
#define TESTS_REFERENCE_MATH_H

#include "support/reference.h"

#include <float.h>

// A bound on the relative error of a few dozen operations on doubles.
#define NOISE (256 * DBL_EPSILON)

typedef struct vector {
    double x, y, z;
} vector;

typedef struct trial {
    const specimen *source;
    vector axes[3];   // The transform's columns.
    vector origin;    // Less the collider's position.
    vector direction; // Unit.
    double min_distance, max_distance;
    const rpb_cast_options *options;
    const rpb_hit *hit;
} trial;

verdict judge_solid(const trial *given);
verdict judge_mesh(const trial *given);

static inline vector widen(rpb_vec3 v)
{
    return (vector){v.x, v.y, v.z};
}

static inline vector scaled(vector v, double factor)
{
    return (vector){v.x * factor, v.y * factor, v.z * factor};
}

static inline vector along(vector start, vector step, double steps)
{
    return (vector){start.x + step.x * steps, start.y + step.y * steps, start.z + step.z * steps};
}

static inline vector minus(vector a, vector b)
{
    return along(a, b, -1);
}

static inline double dot(vector a, vector b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline vector cross(vector a, vector b)
{
    return (vector){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline double length(vector v)
{
    return sqrt(dot(v, v));
}

static inline vector unit(vector v)
{
    return scaled(v, 1 / length(v));
}

static inline vector combine(const vector columns[3], vector weights)
{
    return along(along(scaled(columns[0], weights.x), columns[1], weights.y), columns[2],
                 weights.z);
}

static inline double determinant(const vector columns[3])
{
    return dot(columns[0], cross(columns[1], columns[2]));
}

// Bounds on a distance. They are widened by an ulp of a float, which is what the library may lose.
typedef struct span {
    double low, high;
} span;

static inline span span_between(double low, double high)
{
    return (span){low - FLT_EPSILON * fabs(low), high + FLT_EPSILON * fabs(high)};
}

static inline bool span_holds(span bounds, double value)
{
    return bounds.low <= value && value <= bounds.high;
}

static inline verdict undecided(void)
{
    return (verdict){.decided = false};
}

static inline verdict fault_unless(bool sound, const char *fault)
{
    return (verdict){.decided = true, .fault = sound ? NULL : fault};
}

static inline verdict expect_miss(const trial *given)
{
    return fault_unless(is_miss(*given->hit), "a hit where there is none");
}

#endif
