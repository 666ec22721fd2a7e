// Builds and combines affine transforms, rounding once from double precision.
#include "rayprobe/transform.h"

#include "base/vector.h"

rpb_transform rpb_identity(void)
{
    return rpb_translation(0, 0, 0);
}

rpb_transform rpb_translation(float x, float y, float z)
{
    return (rpb_transform){{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {x, y, z}};
}

static rpb_vec3 scaled_axis(rpb_dvec axis, double norm, double scale)
{
    return rpb_narrow(rpb_scale((rpb_dvec){axis.x / norm, axis.y / norm, axis.z / norm}, scale));
}

rpb_transform rpb_transform_from(rpb_vec3 position, rpb_quat rotation, rpb_vec3 scale)
{
    // Dividing by the squared length last, with no square root, makes a quarter turn exact
    // however its 0.7071 was rounded.
    double x = rotation.x, y = rotation.y, z = rotation.z, w = rotation.w;
    double xx = x * x, yy = y * y, zz = z * z, ww = w * w;
    double norm = (xx + yy) + (zz + ww);
    rpb_dvec right = {(ww + xx) - (yy + zz), 2 * (x * y + z * w), 2 * (x * z - y * w)};
    rpb_dvec up = {2 * (x * y - z * w), (ww + yy) - (xx + zz), 2 * (y * z + x * w)};
    rpb_dvec back = {2 * (x * z + y * w), 2 * (y * z - x * w), (ww + zz) - (xx + yy)};
    return (rpb_transform){scaled_axis(right, norm, scale.x), scaled_axis(up, norm, scale.y),
                           scaled_axis(back, norm, scale.z), position};
}

rpb_transform rpb_transform_multiply(const rpb_transform *parent, const rpb_transform *child)
{
    rpb_dmat linear = rpb_linear_part(parent);
    return (rpb_transform){rpb_narrow(rpb_apply(&linear, rpb_widen(child->x))),
                           rpb_narrow(rpb_apply(&linear, rpb_widen(child->y))),
                           rpb_narrow(rpb_apply(&linear, rpb_widen(child->z))),
                           rpb_transform_point(parent, child->position)};
}

rpb_vec3 rpb_transform_point(const rpb_transform *transform, rpb_vec3 point)
{
    rpb_dmat linear = rpb_linear_part(transform);
    rpb_dvec turned = rpb_apply(&linear, rpb_widen(point));
    return rpb_narrow(rpb_add(turned, rpb_widen(transform->position)));
}
