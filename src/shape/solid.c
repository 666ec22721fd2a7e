// Takes a ray into a solid's own space, and applies the rules for starting inside.
#include "shape/crossing.h"

// The cofactors of a transform, scaled by a power of two so that `*scale` lies in [1, 2).
static rpb_dmat magnified_inverse(const rpb_transform *transform, double *scale)
{
    rpb_dmat linear = rpb_linear_part(transform), cofactors = rpb_cofactors(&linear);
    double determinant = rpb_dot(linear.x, cofactors.x);
    double factor = copysign(rpb_power_of_two(-rpb_exponent_of(determinant)), determinant);
    *scale = determinant * factor;
    return (rpb_dmat){rpb_scale(cofactors.x, factor), rpb_scale(cofactors.y, factor),
                      rpb_scale(cofactors.z, factor)};
}

bool rpb_cross_solid(const rpb_shape *shape, const rpb_transform *transform, const rpb_line *line,
                     rpb_inside_rule rule, rpb_crossing *crossing)
{
    rpb_local_ray ray;
    rpb_dmat rows = magnified_inverse(transform, &ray.scale);
    ray.origin = rpb_apply_transposed(&rows, rpb_sub(line->origin, rpb_widen(transform->position)));
    ray.direction = rpb_apply_transposed(&rows, line->direction);

    rpb_span span = {.enter = -INFINITY, .leave = INFINITY};
    if (!shape->kind->clip(shape, &ray, &span)) return false;
    float enter = (float)(span.enter * line->length), leave = (float)(span.leave * line->length);
    if (!(leave >= line->min)) return false;

    rpb_dvec normal = {0, 0, 0};
    if (enter >= line->min && leave > line->min) {
        *crossing = (rpb_crossing){.t = span.enter, .distance = enter + 0.0f};
        normal = span.enter_normal;
    } else if (rule == RPB_INSIDE_START) {
        *crossing = (rpb_crossing){
            .t = line->min / line->length, .distance = line->min, .flags = RPB_HIT_INSIDE};
    } else if (rule == RPB_INSIDE_EXIT) {
        *crossing = (rpb_crossing){
            .t = span.leave, .distance = leave + 0.0f, .flags = RPB_HIT_INSIDE | RPB_HIT_EXIT};
        normal = span.leave_normal;
    } else {
        return false;
    }

    // Where the surface gives no normal, as on a sphere of radius zero, it is against the ray.
    normal = rpb_apply(&rows, normal);
    double size = rpb_largest(normal);
    crossing->normal = size > 0 ? rpb_scale(normal, rpb_power_of_two(-rpb_exponent_of(size)))
                                : rpb_scale(line->direction, -1);
    return crossing->distance <= line->max;
}
