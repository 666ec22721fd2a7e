// Places and bounds a collider between two ticks.
#include "core/world/passage.h"

#include "core/shape/skin.h"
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

// A passage that is tied goes by its joint.
static rpb_transform place_at(const rpb_record *passage, double share)
{
    if (!rpb_passage_blends(passage) || share == 1) return passage->transform;
    if (RPB_RARELY(passage->is_tied)) {
        const rpb_attachment *attachment = rpb_attachment_of(passage->shape);
        rpb_fetch_lines(passage->carrier->shape, 0, RPB_SKIN_WAY_LINES);
        rpb_transform figure = place_at(passage->carrier, share), joint = rpb_identity();
        rpb_skin_get_joint(passage->carrier->shape, share, attachment->joint, &joint);
        rpb_transform placed = rpb_attachment_place(attachment, &figure, &joint);
        return rpb_transform_is_finite(&placed) ? placed : passage->transform;
    }
    if (passage->has_way && share > 0)
        return rpb_blend_by_plan(&rpb_way_of(passage->shape->data)->plan, &passage->before,
                                 &passage->transform, share);
    return rpb_transform_blend(&passage->before, &passage->transform, share);
}

static rpb_shape *shape_at(const rpb_record *passage, double share)
{
    if (!passage->has_way) return passage->shape;
    const rpb_skin_way *way = rpb_way_of(passage->shape->data);
    return share == 0 ? way->from : share == 1 ? way->to : passage->shape;
}

bool rpb_passage_at(const rpb_record *passage, rpb_moment moment, rpb_record *record)
{
    if (!is_present(passage, moment)) return false;
    rpb_fetch_passage(passage);
    rpb_transform transform = place_at(passage, moment.share);
    record->id = passage->id;
    record->part = rpb_collider_part(passage);
    record->shape = shape_at(passage, moment.share);
    record->layers = passage->layers;
    record->course = RPB_COURSE_FIXED;
    record->changed_in = 0;
    record->share = moment.share;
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
