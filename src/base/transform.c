// Builds and combines affine transforms, rounding once from double precision.
#include "rayprobe/transform.h"

#include "base/rotation.h"

rpb_transform rpb_identity(void)
{
    return rpb_translation(0, 0, 0);
}

rpb_transform rpb_translation(float x, float y, float z)
{
    return (rpb_transform){{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {x, y, z}};
}

rpb_transform rpb_transform_from(rpb_vec3 position, rpb_quat rotation, rpb_vec3 scale)
{
    rpb_dmat m = rpb_rotation_matrix(rpb_dquat_widen(rotation), rpb_widen(scale));
    return (rpb_transform){rpb_narrow(m.x), rpb_narrow(m.y), rpb_narrow(m.z), position};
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
