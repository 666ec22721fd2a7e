// The Billboard component: the rotation that faces a target.
#pragma once

#include "core/base/rotation.h"

// The world rotation of a billboard with those `mode` bits (X 1, Y 2, Z 4). `own` is the world
// rotation that it would have had, and `target_rotation` that of what it faces. All are unit.
// It turns its -Z side to the target. X | Y is the one valid pair, and others mean all axes.
rpb_dquat rpb_billboard_rotation(uint32_t mode, rpb_dvec position, rpb_dquat own, rpb_dvec target,
                                 rpb_dquat target_rotation);
