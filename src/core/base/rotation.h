// Rotations in double precision.
#pragma once

#include "core/base/vector.h"

typedef struct rpb_dquat {
    double x, y, z, w;
} rpb_dquat;

static inline rpb_dquat rpb_dquat_widen(rpb_quat q)
{
    return (rpb_dquat){q.x, q.y, q.z, q.w};
}

static inline rpb_quat rpb_dquat_narrow(rpb_dquat q)
{
    return (rpb_quat){(float)q.x, (float)q.y, (float)q.z, (float)q.w};
}

// The same, with 0 for each -0, so that equal rotations have equal bytes.
static inline rpb_quat rpb_dquat_narrow_plainly(rpb_dquat q)
{
    return (rpb_quat){(float)q.x + 0.0f, (float)q.y + 0.0f, (float)q.z + 0.0f, (float)q.w + 0.0f};
}

// All zeros is taken as no rotation.
static inline rpb_dquat rpb_dquat_normalize(rpb_dquat q)
{
    double length = sqrt(q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w);
    if (length == 0) return (rpb_dquat){0, 0, 0, 1};
    return (rpb_dquat){q.x / length, q.y / length, q.z / length, q.w / length};
}

// About a unit axis, by the angle of the point (x, y). No turn for (0, 0).
static inline rpb_dquat rpb_turn_to_point(rpb_dvec axis, double x, double y)
{
    // The half angle's tangent is both y / (r + x) and (r - x) / y; one of them never cancels.
    double r = sqrt(x * x + y * y);
    rpb_dvec v = rpb_scale(axis, x >= 0 ? y : r - x);
    return rpb_dquat_normalize((rpb_dquat){v.x, v.y, v.z, x >= 0 ? r + x : y});
}

// The inverse of a unit quaternion.
static inline rpb_dquat rpb_dquat_conjugate(rpb_dquat q)
{
    return (rpb_dquat){-q.x, -q.y, -q.z, q.w};
}

// The rotation by `b` and then by `a`.
static inline rpb_dquat rpb_dquat_multiply(rpb_dquat a, rpb_dquat b)
{
    return (rpb_dquat){a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y,
                       a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x,
                       a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w,
                       a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z};
}

// The matrix of a quaternion of any non-zero length, times `*norm`, which is its squared length.
// Dividing by that last, with no square root, makes a quarter turn exact however its 0.7071 was
// rounded.
static inline rpb_dmat rpb_magnified_rotation(rpb_dquat q, double *norm)
{
    double x = q.x, y = q.y, z = q.z, w = q.w, xx = x * x, yy = y * y, zz = z * z, ww = w * w;
    *norm = (xx + yy) + (zz + ww);
    return (rpb_dmat){{(ww + xx) - (yy + zz), 2 * (x * y + z * w), 2 * (x * z - y * w)},
                      {2 * (x * y - z * w), (ww + yy) - (xx + zz), 2 * (y * z + x * w)},
                      {2 * (x * z + y * w), 2 * (y * z - x * w), (ww + zz) - (xx + yy)}};
}

// The matrix that scales and then rotates.
static inline rpb_dmat rpb_rotation_matrix(rpb_dquat q, rpb_dvec scale)
{
    double norm;
    rpb_dmat m = rpb_magnified_rotation(q, &norm);
    return (rpb_dmat){rpb_scale(rpb_divide(m.x, norm), scale.x),
                      rpb_scale(rpb_divide(m.y, norm), scale.y),
                      rpb_scale(rpb_divide(m.z, norm), scale.z)};
}
