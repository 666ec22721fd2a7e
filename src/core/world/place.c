// Places and bounds a collider in doubles.
#include "core/world/place.h"

#include "core/base/exact.h"
#include "core/world/axes.h"

static rpb_placement classify(const rpb_shape *shape, const rpb_transform *t)
{
    const rpb_vec3 origin = {0, 0, 0};
    int handedness = rpb_orientation(origin, t->x, t->y, t->z);
    if (shape->is_empty || (handedness == 0 && rpb_shape_is_solid(shape)))
        return RPB_PLACED_NOWHERE;
    if (rpb_vec3_equal(t->position, origin) && rpb_is_translation(t)) return RPB_PLACED_AS_IS;
    return handedness < 0   ? RPB_PLACED_MIRRORED
           : handedness > 0 ? RPB_PLACED_PLAIN
                            : RPB_PLACED_FLAT;
}

void rpb_record_place(rpb_record *record, const rpb_transform *transform)
{
    // Beyond this, an extent could magnify what the quick tests lose to underflow.
    rpb_f4 extent = rpb_shape_extent(record->shape), far = rpb_f4_splat(0x1p40f);
    rpb_f4_store(record->extent, rpb_f4_if_less(extent, far, extent, rpb_f4_splat(INFINITY)));
    record->extent[3] = 0;
    record->placement = (uint8_t)classify(record->shape, transform);
    record->transform = *transform;
}

static rpb_f4 to_f4(rpb_dvec v)
{
    return rpb_f4_set((float)v.x, (float)v.y, (float)v.z, 0);
}

// The padded box between two corners of any size.
static rpb_box box_around(rpb_dvec min, rpb_dvec max)
{
    return rpb_box_pad((rpb_box){rpb_f4_min(to_f4(min), rpb_f4_splat(FLT_MAX)),
                                 rpb_f4_max(to_f4(max), rpb_f4_splat(-FLT_MAX))});
}

rpb_box rpb_record_box(const rpb_record *record)
{
    const rpb_shape *shape = record->shape;
    rpb_dvec position = rpb_widen(record->transform.position);
    if (record->placement == RPB_PLACED_NOWHERE) return (rpb_box){to_f4(position), to_f4(position)};

    // The lesser of two bounds: the shape's box, turned, and the capsule that holds it, turned.
    rpb_dmat m = rpb_linear_part(&record->transform), sizes = rpb_abs_matrix(&m);
    rpb_dvec middle = rpb_bounds_centre(&shape->bounds);
    rpb_dvec by_box = rpb_apply(&sizes, rpb_sub(rpb_widen(shape->bounds.max), middle));
    rpb_dvec stretch = rpb_row_lengths(&m);
    rpb_dvec by_capsule =
        rpb_along(rpb_scale(sizes.y, shape->core_half_height), stretch, shape->reach);
    rpb_dvec half = {rpb_min(by_capsule.x, by_box.x), rpb_min(by_capsule.y, by_box.y),
                     rpb_min(by_capsule.z, by_box.z)};

    // Rounding the shape's own sizes, and these sums, must not eat into the padding.
    rpb_dvec centre = rpb_add(rpb_apply(&m, middle), position);
    half = rpb_along(rpb_scale(half, 1 + 0x1p-22), rpb_abs(position), 0x1p-48);
    return box_around(rpb_sub(centre, half), rpb_add(centre, half));
}
