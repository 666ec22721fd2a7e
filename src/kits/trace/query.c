// The tracer's closest hit and occlusion, as casts of the core.
#include "kits/trace/frame.h"

#include <float.h>

// The core's range cannot start behind its origin, so such a ray starts that much earlier; but no
// earlier than it must, since moving the origin rounds it.
static double set_back(const rpb_tracer *tracer, const rpb_trace_ray *ray)
{
    if (ray->t_min >= 0) return 0;
    double nearest, farthest;
    rpb_tracer_range(tracer, ray->origin, &nearest, &farthest);
    return rpb_max(-1.125 * farthest / rpb_length(rpb_widen(ray->direction)), ray->t_min);
}

rpb_ray rpb_core_ray(const rpb_tracer *tracer, const rpb_trace_ray *ray)
{
    if (!isfinite(ray->t_min) || !isfinite(ray->t_max) || ray->t_min > ray->t_max)
        return (rpb_ray){0};
    rpb_dvec direction = rpb_widen(ray->direction);
    double length = rpb_length(direction), back = set_back(tracer, ray);
    return (rpb_ray){.origin = back < 0
                                   ? rpb_narrow(rpb_along(rpb_widen(ray->origin), direction, back))
                                   : ray->origin,
                     .min_distance = (float)(rpb_max(ray->t_min, 0) * length),
                     .direction = ray->direction,
                     .max_distance = (float)rpb_min((ray->t_max - back) * length, FLT_MAX),
                     .mask = RPB_ALL_LAYERS};
}

rpb_trace_hit rpb_trace_hit_of(const rpb_tracer *tracer, const rpb_hit *hit)
{
    const rpb_occluder *occluder = &tracer->occluders[hit->id];
    bool is_in_run = occluder->type == RPB_OCCLUDER_TRIANGLE;
    if (is_in_run) occluder += hit->triangle;
    return (rpb_trace_hit){.position = hit->position,
                           .normal = hit->normal,
                           .occluder = (uint32_t)(occluder - tracer->occluders),
                           .triangle = is_in_run ? RPB_NO_TRIANGLE : hit->triangle,
                           .material = rpb_occluder_material(occluder, hit->triangle)};
}

bool rpb_trace_closest(const rpb_tracer *tracer, const rpb_trace_ray *ray, rpb_trace_hit *hit)
{
    if (!tracer || !ray || !hit) return rpb_trace_occluded(tracer, ray);
    const rpb_cast_options options = rpb_trace_options();
    rpb_ray cast = rpb_core_ray(tracer, ray);
    rpb_hit found;
    if (!rpb_cast(tracer->world, &cast, &options, &found)) return false;
    *hit = rpb_trace_hit_of(tracer, &found);
    double t = found.distance / rpb_length(rpb_widen(ray->direction)) + set_back(tracer, ray);
    hit->t = (float)rpb_min(rpb_max(t, ray->t_min), ray->t_max);
    return true;
}

bool rpb_trace_occluded(const rpb_tracer *tracer, const rpb_trace_ray *ray)
{
    if (!tracer || !ray) return false;
    const rpb_cast_options options = rpb_trace_options();
    rpb_ray cast = rpb_core_ray(tracer, ray);
    return rpb_cast_any(tracer->world, &cast, &options);
}
