// The reference's checks that hold for every shape.
#include "support/reference_math.h"

static const char *general_fault(const rpb_ray *ray, vector direction, const rpb_hit *hit)
{
    if (!(fabs(length(widen(hit->normal)) - 1) <= 2 * FLT_EPSILON))
        return "a normal that is not unit";
    vector expected = along(widen(ray->origin), direction, hit->distance);
    double tolerance = 2 * FLT_EPSILON * (hit->distance + length(expected));
    if (!(length(minus(widen(hit->position), expected)) <= tolerance))
        return "a position off the ray";
    return NULL;
}

static bool passes_far_away(const trial *given)
{
    double stretch = length(given->axes[0]) + length(given->axes[1]) + length(given->axes[2]);
    return length(cross(given->origin, given->direction)) > stretch * given->source->reach;
}

verdict reference_judge(const scene_member *member, const rpb_ray *ray,
                        const rpb_cast_options *options, const rpb_hit *hit)
{
    const rpb_transform *place = &member->collider.transform;
    trial given = {.source = member->source,
                   .axes = {widen(place->x), widen(place->y), widen(place->z)},
                   .origin = minus(widen(ray->origin), widen(place->position)),
                   .direction = unit(widen(ray->direction)),
                   .min_distance = ray->min_distance,
                   .max_distance = ray->max_distance,
                   .options = options,
                   .hit = hit};
    const char *fault = is_miss(*hit) ? NULL : general_fault(ray, given.direction, hit);
    if (fault) return fault_unless(false, fault);
    if (passes_far_away(&given)) return expect_miss(&given);
    return given.source->type == RPB_SHAPE_MESH ? judge_mesh(&given) : judge_solid(&given);
}
