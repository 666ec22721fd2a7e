// The parts that others need of rpb_transform_blend.
#pragma once

#include "core/base/rotation.h"

// A matrix as a rotation applied after a stretch, which also holds any mirroring.
typedef struct rpb_polar {
    rpb_dquat rotation;
    rpb_dmat stretch;
} rpb_polar;

// The half of a blend between two finite transforms that is the same for every share.
typedef struct rpb_blend_plan {
    bool blends, turns;
    rpb_polar ends[2]; // Only if it turns.
} rpb_blend_plan;

void rpb_blend_plan_make(const rpb_transform *from, const rpb_transform *to, rpb_blend_plan *plan);

// The other half, for a share between 0 and 1.
rpb_transform rpb_blend_by_plan(const rpb_blend_plan *plan, const rpb_transform *from,
                                const rpb_transform *to, double share);

// Whether rpb_transform_blend goes between two finite transforms, and does not stay at the first.
bool rpb_transforms_blend(const rpb_transform *from, const rpb_transform *to);

// Splits a finite transform into the rotation that it returns, and `rest`: the stretch that comes
// before that, and the same position. A singular one is all stretch.
rpb_quat rpb_transform_split(const rpb_transform *transform, rpb_transform *rest);
