// The approximate inverse that takes a ray into a mesh's space, under any transform.
#pragma once

#include "core/world/record.h"

// Taking a ray into a collider's space in floats rounds about twenty times, each by 2^-24 of the
// magnitudes involved. This share of them covers it.
#define RPB_TRANSFORM_PADDING 0x1p-19f

// The least that the ray's slack grows with distance, even where the inverse is zero.
#define RPB_DRIFT 0x1p-50f

// For the quick tests, which may err only towards a hit. What a ray truly hits is within `margin`
// of where the columns take it, plus a share of the ray's own distance.
typedef struct rpb_inverse {
    float columns[3][4];
    float margin[4];
} rpb_inverse;

void rpb_invert_placement(const rpb_record *mesh, rpb_inverse *inverse);
