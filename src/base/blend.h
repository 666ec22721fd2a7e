// What a history needs to know about rpb_transform_blend.
#ifndef RPB_BASE_BLEND_H
#define RPB_BASE_BLEND_H

#include "base/vector.h"

// Whether rpb_transform_blend goes between two finite transforms, and does not stay at the first.
bool rpb_transforms_blend(const rpb_transform *from, const rpb_transform *to);

#endif
