// What a history needs to know about rpb_transform_blend.
#pragma once

#include "core/base/vector.h"

// Whether rpb_transform_blend goes between two finite transforms, and does not stay at the first.
bool rpb_transforms_blend(const rpb_transform *from, const rpb_transform *to);
