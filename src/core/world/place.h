// Works out what queries need from a collider's transform: its box, and the inverse that takes a
// ray into its space. Nearly every collider is only turned and scaled. That case is most of the
// work of a move, so it is inline here, in float vectors.
#pragma once

#include "core/world/axes.h"
#include "core/world/record.h"

// Sets the transform, which must be finite, and all that follows from it.
void rpb_record_place(rpb_record *record, const rpb_transform *transform);

// The collider's padded box in world space.
rpb_box rpb_record_box(const rpb_record *record);

// The padded box: the lesser of the shape's box, turned, and the capsule that holds it, turned.
RPB_INLINE rpb_box rpb_square_box(const rpb_shape *shape, const rpb_axes *axes)
{
    rpb_box own = {rpb_f4_load(&shape->bounds.min), rpb_f4_load(&shape->bounds.max)};
    rpb_f4 middle = rpb_box_centre(own);
    rpb_f4 by_box = rpb_carry_extent(axes->columns, rpb_f4_abs(rpb_f4_sub(own.max, middle)));
    rpb_f4 stretch = rpb_f4_sqrt(rpb_f4_dots(axes->columns, axes->columns));
    rpb_f4 by_capsule =
        rpb_f4_add(rpb_f4_scale(rpb_f4_abs(axes->columns[1]), shape->core_half_height),
                   rpb_f4_scale(stretch, shape->reach));

    // The padding grows by what these sums round: up to 14 times at the size of the shape, and 3 at
    // that of the position. Denormals round by more than any share of themselves.
    rpb_f4 size = rpb_carry_extent(axes->columns, rpb_shape_extent(shape));
    size = rpb_f4_add(rpb_f4_scale(size, 2 * RPB_BOX_PADDING),
                      rpb_f4_scale(rpb_f4_abs(axes->position), 1.25f * RPB_BOX_PADDING));
    rpb_f4 padding = rpb_f4_add(rpb_f4_max3(size), rpb_f4_splat(FLT_MIN));
    rpb_f4 half = rpb_f4_add(rpb_f4_min(by_capsule, by_box), padding);
    rpb_f4 centre = rpb_f4_add(rpb_f4_combine(axes->columns, middle), axes->position);
    return (rpb_box){rpb_f4_sub(centre, half), rpb_f4_add(centre, half)};
}

// The inverse is the transpose over the columns' squares. Their slight skew makes it err by up to
// three times the transform's padding, at the size of the shape.
RPB_INLINE void rpb_set_square_inverse(rpb_record *record, const rpb_axes *axes, rpb_f4 extent,
                                       rpb_step step)
{
    rpb_f4 shrink = rpb_f4_div(rpb_f4_splat(1), axes->squares), gain = rpb_f4_splat(0);
    RPB_UNROLL
    for (size_t k = 0; k < 3; k++) {
        rpb_f4 column = rpb_f4_mul(axes->rows[k], shrink);
        rpb_f4_store(record->inverse + 3 * k, column); // The next store mends the fourth lane.
        gain = rpb_f4_add(gain, rpb_f4_abs(column));
    }
    static const float own_box[2] = {0, 1 + RPB_TRANSFORM_PADDING};
    rpb_f4 size = rpb_f4_max3(rpb_carry_extent(axes->columns, extent));
    rpb_f4 slack = rpb_f4_mul(rpb_f4_scale(gain, 4 * RPB_TRANSFORM_PADDING), size);
    rpb_f4 margin = rpb_f4_add(rpb_f4_scale(extent, own_box[step == RPB_STEP_SOLID]), slack);
    memcpy(record->margin, &margin, sizeof record->margin);
}

// Does what rpb_record_place does, given the transform's axes, and the step of the record's shape.
// Returns false, with nothing changed, for shear, extreme sizes or what may be the identity.
RPB_INLINE bool rpb_place_square(rpb_record *record, const rpb_transform *transform,
                                 const rpb_axes *axes, rpb_step step)
{
    const rpb_shape *shape = record->shape;
    rpb_f4 extent = rpb_shape_extent(shape), far = rpb_f4_max3(rpb_f4_abs(axes->position));
    bool is_moderate = (rpb_f4_less(rpb_f4_add(extent, far), rpb_f4_splat(0x1p60f)) & 7) == 7;
    if (RPB_RARELY(!rpb_axes_are_square(axes) || !is_moderate || rpb_f4_x(far) == 0 ||
                   shape->is_empty))
        return false;

    const rpb_f4 *c = axes->columns;
    rpb_f4 normal =
        rpb_f4_sub(rpb_f4_mul(c[0], rpb_f4_yzx(c[1])), rpb_f4_mul(rpb_f4_yzx(c[0]), c[1]));
    bool mirrors = rpb_f4_x(rpb_f4_sum3(rpb_f4_mul(normal, rpb_f4_zxy(c[2])))) < 0;
    record->placement = mirrors ? RPB_PLACED_MIRRORED : RPB_PLACED_PLAIN;
    record->is_square = true;
    record->transform = *transform;
    rpb_set_square_inverse(record, axes, extent, step);
    return true;
}
