// Inverts a transform in doubles, and gives a flat one some thickness first.
#include "core/world/inverse.h"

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

void rpb_invert_placement(const rpb_record *mesh, rpb_inverse *inverse)
{
    rpb_dvec extent = rpb_bounds_extent(&mesh->shape->bounds), error = {0, 0, 0};
    rpb_dmat m = rpb_linear_part(&mesh->transform), cofactors = rpb_cofactors(&m), rows;
    double determinant = rpb_dot(m.x, cofactors.x);
    if (is_well_conditioned(&m, determinant)) {
        rows = rpb_inverse_rows(&cofactors, determinant);
    } else {
        rows = thickened_inverse_rows(m);
        error = round_trip_error(&m, &rows, extent);
    }
    rpb_dmat sizes = rpb_abs_matrix(&m);
    double size = rpb_largest(rpb_apply(&sizes, extent));
    const rpb_dvec each[3] = {rows.x, rows.y, rows.z};
    *inverse = (rpb_inverse){0};
    RPB_UNROLL
    for (int k = 0; k < 3; k++) {
        inverse->columns[0][k] = (float)each[k].x;
        inverse->columns[1][k] = (float)each[k].y;
        inverse->columns[2][k] = (float)each[k].z;
        double gain = fabs(each[k].x) + fabs(each[k].y) + fabs(each[k].z);
        double slack = (gain * RPB_TRANSFORM_PADDING + RPB_DRIFT) * size;
        inverse->margin[k] = (float)(rpb_axis_of(error, k) * (1 + RPB_TRANSFORM_PADDING) + slack);
    }
}
