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

// How far to move a distant origin up to a shape, or 0. It has few enough digits that the move is
// exact, so the shape is then tested as closely as from nearby.
static double head_start(const rpb_shape *shape, const rpb_local_ray *ray)
{
    double size = ((double)shape->reach + shape->core_half_height) * ray->scale;
    rpb_dvec way = rpb_sub(rpb_scale(rpb_bounds_centre(&shape->bounds), ray->scale), ray->origin);
    if (!(rpb_largest(way) > 0x1p10 * size)) return 0;
    double t = rpb_dot(way, ray->direction) / rpb_dot(ray->direction, ray->direction);
    double split = t * (0x1p25 + 1); // Veltkamp's splitting, to 28 bits.
    return split - (split - t);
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
    double skipped = head_start(shape, &ray);
    if (skipped != 0)
        ray.origin =
            rpb_apply_transposed(&rows, rpb_along(offset, rpb_widen(line->direction), skipped));

    rpb_span span = {.enter = -INFINITY, .leave = INFINITY};
    if (!shape->kind->clip(shape, &ray, &span)) return false;
    bool only_touches = span.leave <= span.enter;
    span.enter += skipped;
    span.leave += skipped;
    float enter = (float)(span.enter * line->length), leave = (float)(span.leave * line->length);
    if (!(leave >= line->min)) return false;

    // A ray that only touches, just where its range starts, is on the surface heading out.
    bool grazing_away = only_touches && span.leave * line->length == line->min;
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
