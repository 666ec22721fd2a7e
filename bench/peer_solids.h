// The ray tests that the peer's callbacks use. They are as cheap as we could make them: in floats,
// in the solid's rigid frame, and only for a unit direction from outside.
//
// Each returns the distance and sets a normal of any length, or returns a negative number.
#ifndef BENCH_PEER_SOLIDS_H
#define BENCH_PEER_SOLIDS_H

#include "common.h"

// Unlike fminf and fmaxf, these are one instruction.
static inline float lesser(float a, float b)
{
    return a < b ? a : b;
}

static inline float greater(float a, float b)
{
    return a > b ? a : b;
}

static inline rpb_vec3 absolute(rpb_vec3 v)
{
    return (rpb_vec3){fabsf(v.x), fabsf(v.y), fabsf(v.z)};
}

static inline rpb_vec3 reciprocal(rpb_vec3 v)
{
    return (rpb_vec3){1 / v.x, 1 / v.y, 1 / v.z};
}

static inline float hit_box(rpb_vec3 half, rpb_vec3 origin, rpb_vec3 direction, rpb_vec3 *normal)
{
    rpb_vec3 slopes = reciprocal(direction);
    rpb_vec3 middle = scale(multiply(origin, slopes), -1),
             spread = multiply(half, absolute(slopes));
    rpb_vec3 enter = subtract(middle, spread), leave = add(middle, spread);
    float distance = greater(enter.x, greater(enter.y, enter.z));
    if (!(distance <= lesser(leave.x, lesser(leave.y, leave.z)))) return -1;
    *normal =
        (rpb_vec3){enter.x == distance ? -direction.x : 0, enter.y == distance ? -direction.y : 0,
                   enter.z == distance ? -direction.z : 0};
    return distance;
}

static inline float hit_sphere(float radius, rpb_vec3 origin, rpb_vec3 direction, rpb_vec3 *normal)
{
    float middle = -dot(origin, direction);
    rpb_vec3 nearest = along(origin, direction, middle);
    float half_chord_squared = radius * radius - dot(nearest, nearest);
    if (half_chord_squared < 0) return -1;
    float distance = middle - sqrtf(half_chord_squared);
    *normal = along(origin, direction, distance);
    return distance;
}

static inline float hit_capsule(float radius, float half_axis, rpb_vec3 origin, rpb_vec3 direction,
                                rpb_vec3 *normal)
{
    float sideways = greater(direction.x * direction.x + direction.z * direction.z, 1e-20f);
    float moment = origin.x * direction.z - origin.z * direction.x;
    float discriminant = sideways * radius * radius - moment * moment;
    if (discriminant < 0) return -1;
    float approach = origin.x * direction.x + origin.z * direction.z;
    float distance = (-approach - sqrtf(discriminant)) / sideways;
    rpb_vec3 point = along(origin, direction, distance);
    if (fabsf(point.y) <= half_axis) {
        *normal = (rpb_vec3){point.x, 0, point.z};
        return distance;
    }
    origin.y -= copysignf(half_axis, point.y);
    return hit_sphere(radius, origin, direction, normal);
}

#endif
