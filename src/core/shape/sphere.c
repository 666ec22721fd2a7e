// The sphere.
#include "core/shape/clip.h"

static bool clip_sphere(const rpb_shape *shape, const rpb_local_ray *ray, rpb_chord *chord)
{
    return rpb_cross_ball(ray->origin, ray->direction, shape->radius_top * ray->scale, chord);
}

static rpb_dvec support_sphere(const rpb_shape *shape, rpb_dvec direction)
{
    return rpb_scale(direction, shape->radius_top / rpb_length(direction));
}

const rpb_shape_class rpb_sphere_class = {
    RPB_SHAPE_SPHERE, RPB_FAMILY_SOLID, .solid = {.clip = clip_sphere, .support = support_sphere}};

rpb_status rpb_shape_sphere(const rpb_sphere_desc *desc, rpb_shape **shape)
{
    rpb_status status = rpb_shape_check_desc(desc, shape);
    if (status != RPB_OK) return status;
    rpb_vec3 half = {desc->radius, desc->radius, desc->radius};
    status = rpb_shape_create_centred(&rpb_sphere_class, desc->allocator, half, half, shape);
    if (status != RPB_OK) return status;
    (*shape)->radius_top = (*shape)->radius_bottom = (*shape)->reach = desc->radius;
    return RPB_OK;
}
