// Measures a transform's axes, and undoes what rounding their components did to a typed scale.
#include "core/world/scale.h"

#include "core/base/vector.h"

// Each component was rounded by up to 2^-24 of itself, and so was the length. Where that allows a
// decimal of five digits or fewer, such as 1 or 0.35, the scale is taken to have been that.
static float scale_of(double length)
{
    static const double shifts[] = {1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10};
    if (!(length > 1e-6 && length < 1e6)) return (float)length;
    size_t digits = 0;
    for (size_t i = 0; i < 10; i++)
        digits += length * shifts[i] < 1e4;
    float typed = (float)((double)(int32_t)(length * shifts[digits] + 0.5) / shifts[digits]);
    return fabs(typed - length) <= 0x1.01p-24 * length ? typed : (float)length;
}

bool rpb_find_scale(const rpb_transform *transform, rpb_vec3 *scale)
{
    rpb_dmat m = rpb_linear_part(transform);
    double x = rpb_length(m.x), y = rpb_length(m.y), z = rpb_length(m.z);
    rpb_vec3 found = {scale_of(x), scale_of(y), scale_of(z)};

    // The axes are to be square to within the rounding of a few transforms multiplied together.
    if (fabs(rpb_dot(m.x, m.y)) > 0x1p-16 * x * y || fabs(rpb_dot(m.y, m.z)) > 0x1p-16 * y * z ||
        fabs(rpb_dot(m.z, m.x)) > 0x1p-16 * z * x || rpb_dot(m.x, rpb_cross(m.y, m.z)) < 0 ||
        !rpb_vec3_is_finite(found))
        return false;
    *scale = found;
    return true;
}
