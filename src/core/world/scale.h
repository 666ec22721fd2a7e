// Recovers the scale that a transform was made with.
#pragma once

#include "rayprobe/transform.h"

// False if the transform mirrors, shears or is too large, and so does not tell.
bool rpb_find_scale(const rpb_transform *transform, rpb_vec3 *scale);
