// Builds and combines affine transforms, rounding once from double precision.
#include "rayprobe/transform.h"

#include "core/base/rotation.h"
#include "core/base/simd.h"

rpb_transform rpb_identity(void)
{
    return rpb_translation(0, 0, 0);
}

rpb_transform rpb_translation(float x, float y, float z)
{
    return (rpb_transform){{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {x, y, z}};
}

// As rpb_narrow does.
static rpb_f4 narrow_four(double x, double y, double z, double w)
{
    return rpb_f4_add(rpb_f4_narrow(x, y, z, w), rpb_f4_splat(0));
}

// Games call this for every move. It divides once, which a float cannot tell from nine times, and
// stores whole vectors, which a copy of the result need not wait for.
rpb_transform rpb_transform_from(rpb_vec3 position, rpb_quat rotation, rpb_vec3 scale)
{
    double norm;
    rpb_dmat m = rpb_magnified_rotation(rpb_dquat_widen(rotation), &norm);
    rpb_dvec factors = rpb_scale(rpb_widen(scale), 1 / norm);
    m = (rpb_dmat){rpb_scale(m.x, factors.x), rpb_scale(m.y, factors.y), rpb_scale(m.z, factors.z)};
    rpb_transform made;
    rpb_f4_store(&made.x.x, narrow_four(m.x.x, m.x.y, m.x.z, m.y.x));
    rpb_f4_store(&made.y.y, narrow_four(m.y.y, m.y.z, m.z.x, m.z.y));
    rpb_f4_store(&made.z.z, rpb_f4_set((float)m.z.z + 0.0f, position.x, position.y, position.z));
    return made;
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
