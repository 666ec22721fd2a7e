// Places a collider under any transform, in doubles where floats would not do.
#include "core/world/place.h"

#include "core/base/exact.h"

static bool is_identity(const rpb_transform *t)
{
    return rpb_vec3_equal(t->position, (rpb_vec3){0, 0, 0}) && rpb_is_translation(t);
}

// Whether a matrix is far enough from flat that its inverse is good to a float's precision.
static bool is_well_conditioned(const rpb_dmat *m, double determinant)
{
    double x = rpb_largest(m->x), y = rpb_largest(m->y), z = rpb_largest(m->z);
    double least = rpb_min(rpb_min(x, y), z), most = rpb_max(rpb_max(x, y), z);
    return fabs(determinant) > 0x1p-20 * x * y * z && least > 0x1p-24 * most && least > 0x1p-40 &&
           most < 0x1p60;
}

// The inverse of a flat matrix given a little thickness, so that a flattened mesh's tree still
// guides the ray. If that fails it is zero, and every triangle is tried.
static rpb_dmat thickened_inverse_rows(rpb_dmat m)
{
    rpb_dmat cofactors = rpb_cofactors(&m);
    rpb_dvec areas = {rpb_largest(cofactors.x), rpb_largest(cofactors.y), rpb_largest(cofactors.z)};
    double area = rpb_largest(areas);
    double size = rpb_largest((rpb_dvec){rpb_largest(m.x), rpb_largest(m.y), rpb_largest(m.z)});
    if (area == 0) return (rpb_dmat){0};
    double thickness = 0x1p-12 * size / area;
    if (area == areas.x) {
        m.x = rpb_along(m.x, cofactors.x, thickness);
    } else if (area == areas.y) {
        m.y = rpb_along(m.y, cofactors.y, thickness);
    } else {
        m.z = rpb_along(m.z, cofactors.z, thickness);
    }
    cofactors = rpb_cofactors(&m);
    double determinant = rpb_dot(m.x, cofactors.x);
    return is_well_conditioned(&m, determinant) ? rpb_inverse_rows(&cofactors, determinant)
                                                : (rpb_dmat){0};
}

// How far, along each axis, going out by `m` and back by `rows` moves a point within `extent`.
static rpb_dvec round_trip_error(const rpb_dmat *m, const rpb_dmat *rows, rpb_dvec extent)
{
    rpb_dmat error = {rpb_apply_transposed(rows, m->x), rpb_apply_transposed(rows, m->y),
                      rpb_apply_transposed(rows, m->z)};
    error.x.x -= 1;
    error.y.y -= 1;
    error.z.z -= 1;
    error = rpb_abs_matrix(&error);
    return rpb_apply(&error, extent);
}

static rpb_placement classify(const rpb_record *record, int handedness)
{
    bool flat_solid = handedness == 0 && rpb_shape_is_solid(record->shape);
    if (flat_solid || record->shape->is_empty) return RPB_PLACED_NOWHERE;
    if (is_identity(&record->transform)) return RPB_PLACED_AS_IS;
    return handedness < 0 ? RPB_PLACED_MIRRORED : RPB_PLACED_PLAIN;
}

static void store_quick_test(rpb_record *record, const rpb_dmat *rows, rpb_dvec margin,
                             double world_size)
{
    const rpb_dvec each[3] = {rows->x, rows->y, rows->z};
    RPB_UNROLL
    for (int k = 0; k < 3; k++) {
        record->inverse[k] = (float)each[k].x;
        record->inverse[3 + k] = (float)each[k].y;
        record->inverse[6 + k] = (float)each[k].z;
        double gain = fabs(each[k].x) + fabs(each[k].y) + fabs(each[k].z);
        double slack = (gain * RPB_TRANSFORM_PADDING + RPB_DRIFT) * world_size;
        record->margin[k] = (float)(rpb_axis_of(margin, k) * (1 + RPB_TRANSFORM_PADDING) + slack);
    }
}

static void place_in_doubles(rpb_record *record, const rpb_transform *transform)
{
    const rpb_shape *shape = record->shape;
    rpb_dvec extent = rpb_bounds_extent(&shape->bounds);
    rpb_dmat m = rpb_linear_part(transform), cofactors = rpb_cofactors(&m), rows;
    double determinant = rpb_dot(m.x, cofactors.x);
    int handedness = determinant < 0 ? -1 : 1;
    rpb_dvec margin = rpb_scale(extent, rpb_shape_is_solid(shape));

    record->transform = *transform;
    if (is_well_conditioned(&m, determinant)) {
        rows = rpb_inverse_rows(&cofactors, determinant);
    } else {
        handedness = rpb_orientation((rpb_vec3){0, 0, 0}, transform->x, transform->y, transform->z);
        rows = thickened_inverse_rows(m);
        margin = rpb_add(margin, round_trip_error(&m, &rows, extent));
    }
    rpb_dmat sizes = rpb_abs_matrix(&m);
    store_quick_test(record, &rows, margin, rpb_largest(rpb_apply(&sizes, extent)));
    record->placement = classify(record, handedness) & 3;
    record->is_square = false;
}

void rpb_record_place(rpb_record *record, const rpb_transform *transform)
{
    rpb_axes axes = rpb_axes_of(transform);
    if (!rpb_place_square(record, transform, &axes, rpb_shape_step(record->shape)))
        place_in_doubles(record, transform);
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
    if (record->is_square) {
        rpb_axes axes = rpb_axes_of(&record->transform);
        return rpb_square_box(shape, &axes);
    }
    rpb_dvec position = rpb_widen(record->transform.position);
    if (record->placement == RPB_PLACED_NOWHERE) return (rpb_box){to_f4(position), to_f4(position)};

    // The lesser of two bounds: the shape's box, turned, and the capsule that holds it, turned.
    rpb_dmat m = rpb_linear_part(&record->transform), sizes = rpb_abs_matrix(&m);
    rpb_dvec middle = rpb_bounds_centre(&shape->bounds);
    rpb_dvec by_box = rpb_apply(&sizes, rpb_sub(rpb_widen(shape->bounds.max), middle));
    rpb_dvec stretch = {rpb_length((rpb_dvec){m.x.x, m.y.x, m.z.x}),
                        rpb_length((rpb_dvec){m.x.y, m.y.y, m.z.y}),
                        rpb_length((rpb_dvec){m.x.z, m.y.z, m.z.z})};
    rpb_dvec by_capsule =
        rpb_along(rpb_scale(sizes.y, shape->core_half_height), stretch, shape->reach);
    rpb_dvec half = {rpb_min(by_capsule.x, by_box.x), rpb_min(by_capsule.y, by_box.y),
                     rpb_min(by_capsule.z, by_box.z)};

    // Rounding the shape's own sizes, and these sums, must not eat into the padding.
    rpb_dvec centre = rpb_add(rpb_apply(&m, middle), position);
    half = rpb_along(rpb_scale(half, 1 + 0x1p-22), rpb_abs(position), 0x1p-48);
    return box_around(rpb_sub(centre, half), rpb_add(centre, half));
}
