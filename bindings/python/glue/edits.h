// Makes transforms in bulk, with the core's own arithmetic.
#pragma once

#include "rayprobe/transform.h"

// rpb_transform_from for each rotation and scale, with a position of zero.
RPB_API void rpb_py_compose(const rpb_quat *rotations, const rpb_vec3 *scales, size_t count,
                            rpb_transform *transforms);
