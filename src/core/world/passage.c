// Places and bounds a collider between two ticks.
#include "core/world/passage.h"

#include "core/world/axes.h"
#include "core/world/place.h"

static bool is_present(const rpb_record *passage, rpb_moment moment)
{
    if (passage->course == RPB_COURSE_RESTING)
        return passage->rest.after < moment.generation && moment.generation < passage->rest.until;
    if (passage->course == RPB_COURSE_ARRIVING) return moment.share == 1;
    if (passage->course == RPB_COURSE_SUPERSEDED) return moment.share < 1;
    return passage->course != RPB_COURSE_LEAVING || moment.share == 0;
}

bool rpb_passage_at(const rpb_record *passage, rpb_moment moment, rpb_record *record)
{
    if (!is_present(passage, moment)) return false;
    rpb_transform transform =
        rpb_passage_blends(passage)
            ? rpb_transform_blend(&passage->before, &passage->transform, moment.share)
            : passage->transform;
    record->id = passage->id;
    record->part = rpb_collider_part(passage);
    record->shape = passage->shape;
    record->layers = passage->layers;
    record->course = RPB_COURSE_FIXED;
    record->changed_in = 0;
    rpb_record_place(record, &transform);
    return true;
}

// At least how far the rotation of a blend carries a point at unit distance from either end's. It
// is infinite where there is no quick bound.
//
// Two rotations that are a swing s apart differ by 2 s^2 in the sum of their entries' squares, and
// a rotation and a mirroring by at least 4. Without shear their columns are the matrices' own, made
// unit, and those differ by no more than the columns do over the shorter's length.
RPB_INLINE float swing_between(const rpb_axes *a, const rpb_axes *b)
{
    if (!rpb_axes_are_square(a) || !rpb_axes_are_square(b)) return INFINITY;
    const rpb_f4 change[3] = {rpb_f4_sub(a->rows[0], b->rows[0]),
                              rpb_f4_sub(a->rows[1], b->rows[1]),
                              rpb_f4_sub(a->rows[2], b->rows[2])};
    rpb_f4 gaps = rpb_f4_div(rpb_f4_dots(change, change), rpb_f4_min(a->squares, b->squares));
    return sqrtf(0.5f * rpb_f4_x(rpb_f4_sum3(gaps))) + 0x1p-14f;
}

// How far a point of the shape can be from where the end's matrix takes it.
RPB_INLINE rpb_f4 stray_of(const rpb_axes *a, const rpb_axes *b, rpb_f4 extent, rpb_f4 reach,
                           float swing)
{
    const rpb_f4 change[3] = {rpb_f4_sub(a->columns[0], b->columns[0]),
                              rpb_f4_sub(a->columns[1], b->columns[1]),
                              rpb_f4_sub(a->columns[2], b->columns[2])};
    if (swing < 1) return rpb_f4_add(rpb_carry_extent(change, extent), rpb_f4_scale(reach, swing));
    rpb_f4 zero = rpb_f4_splat(0), any_change = rpb_carry_extent(change, rpb_f4_splat(1));
    return (rpb_f4_at_most(any_change, zero) & 7) == 7 ? zero : rpb_f4_splat(INFINITY);
}

// A blend takes no point farther from the collider's origin than one of the ends does, which is
// `reach`. And it strays from the straight line between its ends by at most the swing times that.
rpb_box rpb_passage_box(const rpb_record *passage, rpb_box end)
{
    if (passage->shape->is_empty) return end;
    rpb_axes a = rpb_axes_of(&passage->before), b = rpb_axes_of(&passage->transform);
    float swing = swing_between(&a, &b);
    rpb_f4 extent = rpb_shape_extent(passage->shape);
    rpb_f4 corner =
        rpb_f4_max(rpb_carry_extent(a.columns, extent), rpb_carry_extent(b.columns, extent));
    rpb_f4 reach = rpb_f4_sqrt(rpb_f4_sum3(rpb_f4_mul(corner, corner)));
    rpb_f4 stray = stray_of(&a, &b, extent, reach, swing);
    rpb_f4 min = rpb_f4_max(rpb_f4_sub(end.min, stray), rpb_f4_sub(b.position, reach));
    rpb_f4 max = rpb_f4_min(rpb_f4_add(end.max, stray), rpb_f4_add(b.position, reach));

    rpb_f4 far = rpb_f4_max3(rpb_f4_add(rpb_f4_abs(a.position), rpb_f4_abs(b.position)));
    rpb_f4 rounding = rpb_f4_scale(rpb_f4_add(rpb_f4_scale(reach, 2), far), RPB_BOX_PADDING);
    rpb_f4 back = rpb_f4_sub(a.position, b.position), zero = rpb_f4_splat(0);
    return rpb_box_pad((rpb_box){rpb_f4_sub(rpb_f4_add(min, rpb_f4_min(back, zero)), rounding),
                                 rpb_f4_add(rpb_f4_add(max, rpb_f4_max(back, zero)), rounding)});
}
