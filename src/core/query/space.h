// Takes a ray into a collider's space, in floats that bound their own rounding. A tick moves far
// more colliders than its rays meet, so each space is worked out here from the transform.
#pragma once

#include "core/bvh/slab.h"
#include "core/world/axes.h"
#include "core/world/merged_tree.h"

// Below this, products of three coordinates could underflow.
#define LEAST_SLACK 0x1p-38f

RPB_INLINE rough_ray rough_world_ray(rpb_f4 origin, rpb_f4 direction)
{
    rpb_f4 drift = rpb_f4_mul(rpb_f4_max3(rpb_f4_abs(origin)), rpb_f4_splat(RPB_DRIFT));
    return (rough_ray){origin, direction, rpb_f4_add(drift, rpb_f4_splat(LEAST_SLACK))};
}

// A linear map about a collider's position, as rpb_inverse describes.
typedef struct space {
    rpb_f4 columns[3], position, margin;
} space;

// How much each axis of a map can magnify a vector's largest component.
RPB_INLINE rpb_f4 gain_of(const rpb_f4 columns[3])
{
    return rpb_f4_add(rpb_f4_add(rpb_f4_abs(columns[0]), rpb_f4_abs(columns[1])),
                      rpb_f4_abs(columns[2]));
}

RPB_INLINE space load_space(const rpb_inverse *inverse, const rpb_record *record)
{
    return (space){{rpb_f4_load(inverse->columns[0]), rpb_f4_load(inverse->columns[1]),
                    rpb_f4_load(inverse->columns[2])},
                   rpb_position_of(&record->transform),
                   rpb_f4_load(inverse->margin)};
}

// The space of a mesh's own vertices. Without shear, the inverse is the transpose over the columns'
// squares. Their slight skew makes that err by up to three times the transform's padding, at the
// size of the shape.
RPB_INLINE space mesh_space(const rpb_record *record, const rpb_merged_tree *merged)
{
    if (merged) return load_space(&merged->inverse, record);
    rpb_axes axes = rpb_axes_of(&record->transform);
    rpb_f4 size = rpb_f4_max3(rpb_carry_extent(axes.columns, rpb_f4_load(record->extent)));
    if (RPB_RARELY(!rpb_axes_are_square(&axes) ||
                   !(record->extent[0] + record->extent[1] + record->extent[2] < INFINITY))) {
        rpb_inverse inverse;
        rpb_invert_placement(record, &inverse);
        return load_space(&inverse, record);
    }
    rpb_f4 shrink = rpb_f4_div(rpb_f4_splat(1), axes.squares);
    space s = {{rpb_f4_mul(axes.rows[0], shrink), rpb_f4_mul(axes.rows[1], shrink),
                rpb_f4_mul(axes.rows[2], shrink)},
               .position = axes.position};
    s.margin = rpb_f4_mul(rpb_f4_scale(gain_of(s.columns), 4 * RPB_TRANSFORM_PADDING), size);
    return s;
}

RPB_INLINE rough_ray rough_local_ray(const space *s, rpb_f4 origin, rpb_f4 direction)
{
    rpb_f4 offset = rpb_f4_sub(origin, s->position);
    rpb_f4 rate = rpb_f4_add(rpb_f4_scale(gain_of(s->columns), RPB_TRANSFORM_PADDING),
                             rpb_f4_splat(RPB_DRIFT));
    rpb_f4 margin = rpb_f4_add(s->margin, rpb_f4_splat(LEAST_SLACK));
    return (rough_ray){rpb_f4_combine(s->columns, offset), rpb_f4_combine(s->columns, direction),
                       rpb_f4_add(rpb_f4_mul(rate, rpb_f4_max3(rpb_f4_abs(offset))), margin)};
}

// The same for a merged tree's space that is only moved, where one subtraction is all that rounds.
RPB_INLINE rough_ray rough_moved_ray(const rpb_merged_tree *merged, rpb_f4 origin, rpb_f4 direction)
{
    rpb_f4 offset = rpb_f4_sub(origin, rpb_position_of(&merged->placed.transform));
    rpb_f4 rounding = rpb_f4_scale(rpb_f4_max3(rpb_f4_abs(offset)), 0x1p-23f);
    return (rough_ray){offset, direction,
                       rpb_f4_add(rounding, rpb_f4_splat(merged->inverse.margin[0] + LEAST_SLACK))};
}

// A solid needs no inverse. Its axes' dot products with a ray will do, under any transform: the
// solid then lies in a box about the origin, by their dot products with each other. The slack is
// that box, and overflows whenever the ray does.
RPB_INLINE rough_ray rough_ray_at_solid(const rpb_record *solid, const rpb_axes *axes,
                                        rpb_f4 origin, rpb_f4 direction)
{
    rpb_f4 extent = rpb_f4_load(solid->extent), skew = rpb_f4_abs(rpb_axes_skew(axes));
    rpb_f4 box = rpb_f4_mul_add(axes->squares, extent, rpb_f4_splat(LEAST_SLACK));
    box = rpb_f4_mul_add(skew, rpb_f4_yzx(extent),
                         rpb_f4_add(box, rpb_f4_zxy(rpb_f4_mul(skew, extent))));

    rpb_f4 offset = rpb_f4_sub(origin, axes->position);
    rpb_f4 gain = rpb_f4_add(gain_of(axes->rows), rpb_f4_splat(RPB_DRIFT));
    rpb_f4 reach = rpb_f4_sum3(rpb_f4_mul_add(gain, extent, rpb_f4_abs(offset)));
    return (rough_ray){
        rpb_f4_combine(axes->rows, offset), rpb_f4_combine(axes->rows, direction),
        rpb_f4_mul_add(rpb_f4_mul(gain, reach), rpb_f4_splat(RPB_TRANSFORM_PADDING), box)};
}

// Whether a ray from rough_ray_at_solid may come within its slack of the origin.
RPB_INLINE bool may_touch_solid(rough_ray ray, float min, float max)
{
    rpb_f4 inverse = rpb_f4_div(rpb_f4_splat(1), ray.direction);
    rpb_f4 ahead = rpb_f4_with_sign(ray.slack, ray.direction);
    rpb_f4 enter = rpb_f4_mul(rpb_f4_sub(rpb_f4_sub(rpb_f4_splat(0), ahead), ray.origin), inverse);
    rpb_f4 leave = rpb_f4_mul(rpb_f4_sub(ahead, ray.origin), inverse);
    return rpb_f4_x(rpb_f4_max3(rpb_f4_max(enter, rpb_f4_splat(min)))) <=
           rpb_f4_x(rpb_f4_min3(rpb_f4_min(leave, rpb_f4_splat(max))));
}
