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

// Where there is no normal, as inside a solid or on a sphere of radius zero, it is against the ray.
static inline void finish(rpb_crossing *crossing, double t, float distance, uint32_t flags,
                          rpb_dvec normal, const rpb_line *line)
{
    normal =
        rpb_largest(normal) > 0 ? rpb_rescale(normal) : rpb_scale(rpb_widen(line->direction), -1);
    *crossing = (rpb_crossing){.normal = {normal.x, normal.y, normal.z},
                               .t = t,
                               .weight = 1,
                               .distance = distance + 0.0f,
                               .flags = flags};
}

bool rpb_cross_solid(const rpb_shape *shape, const rpb_transform *transform, const rpb_line *line,
                     rpb_inside_rule rule, rpb_crossing *crossing)
{
    rpb_local_ray ray;
    rpb_dmat rows = magnified_inverse(transform, &ray.scale);
    rpb_dvec offset = rpb_sub(rpb_widen(line->origin), rpb_widen(transform->position));
    ray.origin = rpb_apply_transposed(&rows, offset);
    ray.direction = rpb_apply_transposed(&rows, rpb_widen(line->direction));

    rpb_span span = {.enter = -INFINITY, .leave = INFINITY};
    if (!shape->kind->clip(shape, &ray, &span)) return false;
    float enter = (float)(span.enter * line->length), leave = (float)(span.leave * line->length);
    if (!(leave >= line->min)) return false;

    // A ray that only touches, just where its range starts, is on the surface heading out.
    bool grazing_away = span.leave <= span.enter && span.leave * line->length == line->min;
    if (enter >= line->min && !grazing_away) {
        finish(crossing, span.enter, enter, 0, rpb_apply(&rows, span.enter_normal), line);
    } else if (rule == RPB_INSIDE_START) {
        finish(crossing, line->min / line->length, line->min, RPB_HIT_INSIDE, (rpb_dvec){0}, line);
    } else if (rule == RPB_INSIDE_EXIT) {
        finish(crossing, span.leave, leave, RPB_HIT_INSIDE | RPB_HIT_EXIT,
               rpb_apply(&rows, span.leave_normal), line);
    } else {
        return false;
    }
    return crossing->distance <= line->max;
}
