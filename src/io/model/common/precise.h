// Transforms in double precision, which keep the millimetres of a model on a map.
#pragma once

#include "core/base/rotation.h"

static inline rpb_dtransform rpb_dtranslation(rpb_dvec position)
{
    return (rpb_dtransform){{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, position};
}

static inline rpb_dtransform rpb_dtransform_from(rpb_dvec position, rpb_dquat rotation,
                                                 rpb_dvec scale)
{
    rpb_dmat m = rpb_rotation_matrix(rotation, scale);
    return (rpb_dtransform){m.x, m.y, m.z, position};
}

static inline rpb_dtransform rpb_dtransform_widen(const rpb_transform *t)
{
    return (rpb_dtransform){rpb_widen(t->x), rpb_widen(t->y), rpb_widen(t->z),
                            rpb_widen(t->position)};
}

// Unlike rpb_narrow, this keeps the sign of a zero.
static inline rpb_vec3 rpb_nearest_floats(rpb_dvec v)
{
    return (rpb_vec3){(float)v.x, (float)v.y, (float)v.z};
}

static inline rpb_transform rpb_dtransform_narrow(const rpb_dtransform *t)
{
    return (rpb_transform){rpb_nearest_floats(t->x), rpb_nearest_floats(t->y),
                           rpb_nearest_floats(t->z), rpb_nearest_floats(t->position)};
}

static inline rpb_dmat rpb_dtransform_linear(const rpb_dtransform *t)
{
    return (rpb_dmat){t->x, t->y, t->z};
}

static inline rpb_dvec rpb_dtransform_point(const rpb_dtransform *t, rpb_dvec point)
{
    rpb_dmat linear = rpb_dtransform_linear(t);
    return rpb_add(rpb_apply(&linear, point), t->position);
}

static inline double rpb_dtransform_determinant(const rpb_dtransform *t)
{
    return rpb_dot(t->x, rpb_cross(t->y, t->z));
}

// The transform that applies `child` and then `parent`.
static inline rpb_dtransform rpb_dtransform_multiply(const rpb_dtransform *parent,
                                                     const rpb_dtransform *child)
{
    rpb_dmat linear = rpb_dtransform_linear(parent);
    return (rpb_dtransform){rpb_apply(&linear, child->x), rpb_apply(&linear, child->y),
                            rpb_apply(&linear, child->z),
                            rpb_dtransform_point(parent, child->position)};
}
