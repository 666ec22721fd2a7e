// Compares rotations, for the tests of tweens and billboards.
#ifndef TESTS_UNIT_ROTATIONS_H
#define TESTS_UNIT_ROTATIONS_H

#include "core/base/rotation.h"
#include "support/support.h"

#define assert_rotation(rotation, ...)                                                             \
    assert_near(rotation_error(rotation, (rpb_dquat){__VA_ARGS__}), 0, 1e-6)

// A quaternion and its negative are the same rotation.
static inline double rotation_error(rpb_dquat a, rpb_dquat b)
{
    double sign = a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w < 0 ? -1 : 1;
    return fabs(a.x - sign * b.x) + fabs(a.y - sign * b.y) + fabs(a.z - sign * b.z) +
           fabs(a.w - sign * b.w);
}

#endif
