// The capsule: an endless tube, with a ball taking over beyond each end of its core.
#include "core/shape/clip.h"

static bool cross_cap(const rpb_local_ray *ray, double centre_y, double radius, rpb_chord *chord)
{
    rpb_dvec origin = {ray->origin.x, ray->origin.y - centre_y, ray->origin.z};
    return rpb_cross_ball(origin, ray->direction, radius, chord);
}

static bool clip_capsule(const rpb_shape *shape, const rpb_local_ray *ray, rpb_chord *chord)
{
    rpb_dvec o = ray->origin, d = ray->direction;
    double radius = shape->radius_top * ray->scale, half = 0.5 * shape->height * ray->scale;

    // A line along the axis keeps its endless chord, and so meets both caps.
    bool upright = d.x == 0 && d.z == 0;
    if (!upright &&
        !rpb_cross_ball((rpb_dvec){o.x, 0, o.z}, (rpb_dvec){d.x, 0, d.z}, radius, chord))
        return false;

    rpb_chord cap;
    double enter_y = o.y + chord->enter * d.y, leave_y = o.y + chord->leave * d.y;
    if (fabs(enter_y) > half) {
        if (!cross_cap(ray, copysign(half, enter_y), radius, &cap)) return false;
        chord->enter = cap.enter;
        chord->enter_normal = cap.enter_normal;
    }
    if (fabs(leave_y) > half) {
        if (!cross_cap(ray, copysign(half, leave_y), radius, &cap)) return false;
        chord->leave = cap.leave;
        chord->leave_normal = cap.leave_normal;
    }
    return true;
}

static rpb_dvec support_capsule(const rpb_shape *shape, rpb_dvec direction)
{
    rpb_dvec cap = {0, copysign(0.5 * shape->height, direction.y), 0};
    return rpb_along(cap, direction, shape->radius_top / rpb_length(direction));
}

static const rpb_shape_class capsule_class = {
    RPB_SHAPE_CAPSULE, RPB_FAMILY_SOLID,
    .solid = {.clip = clip_capsule, .support = support_capsule}};

rpb_status rpb_shape_capsule(const rpb_capsule_desc *desc, rpb_shape **shape)
{
    rpb_status status = rpb_shape_check_desc(desc, shape);
    if (status != RPB_OK) return status;
    rpb_vec3 sizes = {desc->radius, desc->height, 0};
    rpb_vec3 half = {desc->radius, desc->height / 2 + desc->radius, desc->radius};
    status = rpb_shape_create_centred(&capsule_class, desc->allocator, sizes, half, shape);
    if (status != RPB_OK) return status;
    (*shape)->radius_top = (*shape)->radius_bottom = (*shape)->reach = desc->radius;
    (*shape)->height = desc->height;
    (*shape)->core_half_height = desc->height / 2;
    return RPB_OK;
}
