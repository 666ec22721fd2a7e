// The box.
#include "core/shape/clip.h"

static bool clip_box(const rpb_shape *shape, const rpb_local_ray *ray, rpb_chord *chord)
{
    rpb_dvec o = ray->origin, d = ray->direction;
    rpb_dvec low = rpb_scale(rpb_widen(shape->bounds.min), ray->scale);
    rpb_dvec high = rpb_scale(rpb_widen(shape->bounds.max), ray->scale);
    return rpb_clip_slab(o.x, d.x, low.x, high.x, (rpb_dvec){1, 0, 0}, chord) &&
           rpb_clip_slab(o.y, d.y, low.y, high.y, (rpb_dvec){0, 1, 0}, chord) &&
           rpb_clip_slab(o.z, d.z, low.z, high.z, (rpb_dvec){0, 0, 1}, chord);
}

static rpb_dvec support_box(const rpb_shape *shape, rpb_dvec d)
{
    rpb_dvec half = rpb_widen(shape->bounds.max);
    return (rpb_dvec){copysign(half.x, d.x), copysign(half.y, d.y), copysign(half.z, d.z)};
}

const rpb_shape_class rpb_box_class = {RPB_SHAPE_BOX, RPB_FAMILY_SOLID,
                                       .solid = {.clip = clip_box, .support = support_box}};

rpb_status rpb_shape_box(const rpb_box_desc *desc, rpb_shape **shape)
{
    rpb_status status = rpb_shape_check_desc(desc, shape);
    if (status != RPB_OK) return status;
    rpb_vec3 half = rpb_narrow(rpb_scale(rpb_widen(desc->size), 0.5));
    return rpb_shape_create_centred(&rpb_box_class, desc->allocator, desc->size, half, shape);
}
