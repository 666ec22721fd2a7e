// Builds and combines affine transforms, rounding once from double precision.
#include "rayprobe/transform.h"

#include "core/base/simd2.h"

rpb_transform rpb_identity(void)
{
    return rpb_translation(0, 0, 0);
}

rpb_transform rpb_translation(float x, float y, float z)
{
    return (rpb_transform){{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {x, y, z}};
}

// The entries of rpb_magnified_rotation, two at a time. Each is named by its column and then its
// row, and those off the diagonal are halved.
typedef struct rotation_pairs {
    rpb_d2 xx_yy, zz_, xy_yx, zx_yz, xz_zy;
    rpb_d2 norm; // In both lanes.
} rotation_pairs;

RPB_INLINE rotation_pairs pair_rotation(const rpb_quat *q)
{
    rpb_d2 x_y = rpb_d2_widen(q), z_w = rpb_d2_widen((const char *)q + offsetof(rpb_quat, z));
    rpb_d2 x2_y2 = rpb_d2_mul(x_y, x_y), z2_w2 = rpb_d2_mul(z_w, z_w);
    rpb_d2 sums = rpb_d2_add(rpb_d2_firsts(x2_y2, z2_w2), rpb_d2_seconds(x2_y2, z2_w2));
    rpb_d2 by_z = rpb_d2_mul(x_y, rpb_d2_firsts(z_w, z_w));
    rpb_d2 by_w = rpb_d2_mul(rpb_d2_swap(x_y), rpb_d2_seconds(z_w, z_w));
    rpb_d2 within = rpb_d2_mul(rpb_d2_firsts(x_y, z_w), rpb_d2_seconds(x_y, z_w));
    return (rotation_pairs){
        .xx_yy = rpb_d2_sub(rpb_d2_add(rpb_d2_seconds(z2_w2, z2_w2), x2_y2),
                            rpb_d2_add(rpb_d2_swap(x2_y2), rpb_d2_firsts(z2_w2, z2_w2))),
        .zz_ = rpb_d2_sub(rpb_d2_swap(sums), sums),
        .xy_yx = rpb_d2_firsts(rpb_d2_add(within, rpb_d2_swap(within)),
                               rpb_d2_sub(within, rpb_d2_swap(within))),
        .zx_yz = rpb_d2_add(by_z, by_w),
        .xz_zy = rpb_d2_sub(by_z, by_w),
        .norm = rpb_d2_add(sums, rpb_d2_swap(sums))};
}

// Games call this for every move. It divides once, which a float cannot tell from nine times, and
// stores whole vectors, which a copy of the result need not wait for. Adding zero turns -0 into 0.
rpb_transform rpb_transform_from(rpb_vec3 position, rpb_quat rotation, rpb_vec3 scale)
{
    rotation_pairs m = pair_rotation(&rotation);
    rpb_d2 shrink = rpb_d2_div(rpb_d2_splat(1), m.norm);
    rpb_d2 x_y = rpb_d2_mul(rpb_d2_widen(&scale), shrink);
    rpb_d2 z_z = rpb_d2_mul(rpb_d2_splat(scale.z), shrink);
    rpb_d2 twice_x_y = rpb_d2_add(x_y, x_y), twice_z = rpb_d2_add(z_z, z_z);
    rpb_d2 xx_yy = rpb_d2_mul(m.xx_yy, x_y), xy_yx = rpb_d2_mul(m.xy_yx, twice_x_y);
    rpb_d2 xz_yz = rpb_d2_mul(rpb_d2_firsts(m.xz_zy, rpb_d2_swap(m.zx_yz)), twice_x_y);
    rpb_d2 zx_zy = rpb_d2_mul(rpb_d2_firsts(m.zx_yz, rpb_d2_swap(m.xz_zy)), twice_z);
    rpb_d2 zz_ = rpb_d2_mul(m.zz_, z_z);

    rpb_f4 zero = rpb_f4_splat(0);
    rpb_f4 first =
        rpb_d2_narrow(rpb_d2_firsts(xx_yy, xy_yx), rpb_d2_firsts(xz_yz, rpb_d2_swap(xy_yx)));
    rpb_f4 second = rpb_d2_narrow(rpb_d2_seconds(xx_yy, xz_yz), zx_zy);
    float last = rpb_f4_x(rpb_d2_narrow(zz_, zz_)) + 0.0f;
    rpb_transform made;
    rpb_f4_store(&made.x.x, rpb_f4_add(first, zero));
    rpb_f4_store(&made.y.y, rpb_f4_add(second, zero));
    rpb_f4_store(&made.z.z, rpb_f4_set(last, position.x, position.y, position.z));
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
