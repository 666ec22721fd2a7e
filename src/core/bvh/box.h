// Axis-aligned boxes in vector registers. The fourth lanes are never looked at.
#pragma once

#include "rayprobe/transform.h"

#include "core/base/simd.h"

#include <float.h>
#include <math.h>
#include <stdbool.h>

typedef struct rpb_box {
    rpb_f4 min, max;
} rpb_box;

// A box test rounds about ten times, each by 2^-24 of the magnitudes of the box and of the ray's
// origin. Both are padded by this share of their own, so no test culls what a ray truly touches.
#define RPB_BOX_PADDING 0x1p-20f

RPB_INLINE rpb_box rpb_box_empty(void)
{
    return (rpb_box){rpb_f4_splat(INFINITY), rpb_f4_splat(-INFINITY)};
}

RPB_INLINE rpb_box rpb_box_join(rpb_box a, rpb_box b)
{
    return (rpb_box){rpb_f4_min(a.min, b.min), rpb_f4_max(a.max, b.max)};
}

RPB_INLINE bool rpb_box_overlaps(rpb_box a, rpb_box b)
{
    return (rpb_f4_at_most(rpb_f4_max(a.min, b.min), rpb_f4_min(a.max, b.max)) & 7) == 7;
}

// Half the surface area, to which the chance of a ray meeting the box is proportional.
RPB_INLINE float rpb_box_area(rpb_box box)
{
    rpb_f4 size = rpb_f4_sub(box.max, box.min), faces = rpb_f4_mul(size, rpb_f4_yzx(size));
    return rpb_f4_x(rpb_f4_add(rpb_f4_add(faces, rpb_f4_yzx(faces)), rpb_f4_zxy(faces)));
}

RPB_INLINE rpb_f4 rpb_box_centre(rpb_box box)
{
    rpb_f4 half = rpb_f4_splat(0.5f);
    return rpb_f4_add(rpb_f4_mul(box.min, half), rpb_f4_mul(box.max, half));
}

// The box as a tree must hold it: padded, and finite even if it was not.
RPB_INLINE rpb_box rpb_box_pad(rpb_box box)
{
    rpb_f4 size = rpb_f4_max3(rpb_f4_max(rpb_f4_abs(box.min), rpb_f4_abs(box.max)));
    rpb_f4 pad = rpb_f4_mul(size, rpb_f4_splat(RPB_BOX_PADDING));
    return (rpb_box){rpb_f4_max(rpb_f4_sub(box.min, pad), rpb_f4_splat(-FLT_MAX)),
                     rpb_f4_min(rpb_f4_add(box.max, pad), rpb_f4_splat(FLT_MAX))};
}

RPB_INLINE rpb_box rpb_box_grow(rpb_box box, float distance)
{
    return (rpb_box){rpb_f4_sub(box.min, rpb_f4_splat(distance)),
                     rpb_f4_add(box.max, rpb_f4_splat(distance))};
}

// Adding zero turns -0 into 0, or else the sign would follow the order in which boxes were joined.
RPB_INLINE rpb_bounds rpb_box_bounds(rpb_box box)
{
    float min[4], max[4];
    rpb_f4_store(min, rpb_f4_add(box.min, rpb_f4_splat(0)));
    rpb_f4_store(max, rpb_f4_add(box.max, rpb_f4_splat(0)));
    return (rpb_bounds){{min[0], min[1], min[2]}, {max[0], max[1], max[2]}};
}
