// The tracer's closest hit and occlusion, as casts of the core.
//
// A hit's t follows from its distance from the ray's own origin, whatever the range. So a range of
// t is exactly a range of distances ahead of the origin, and another behind it.
#include "kits/trace/tracer.h"

#include <float.h>

// Distances that are not negative are in the order of their bits.
static uint32_t bits_of(float distance)
{
    uint32_t bits;
    memcpy(&bits, &distance, sizeof bits);
    return bits;
}

static float distance_of(uint32_t bits)
{
    float distance;
    memcpy(&distance, &bits, sizeof distance);
    return distance;
}

static float t_at(float distance, double length)
{
    return (float)(distance / length);
}

// The greatest distance whose t is at most `t`, which is not negative. The float nearest to where
// rounding turns upward is that one or the next.
static float last_distance(float t, double length)
{
    double half_step = rpb_power_of_two(rpb_exponent_of(rpb_max(t, FLT_MIN)) - FLT_MANT_DIG);
    float distance = (float)rpb_min((t + half_step) * length, FLT_MAX);
    return t_at(distance, length) > t ? distance_of(bits_of(distance) - 1) : distance;
}

// The core's ray for the part of a range that is ahead, or with a `sign` of -1 behind. It is
// invalid, and so misses, if there is no such part or the tracer's ray is invalid.
static rpb_ray core_ray(const rpb_trace_ray *ray, float sign)
{
    float low = sign > 0 ? ray->t_min : -ray->t_max, high = sign > 0 ? ray->t_max : -ray->t_min;
    if (!isfinite(low) || !isfinite(high) || low > high || high < 0) return (rpb_ray){0};
    rpb_vec3 way = ray->direction;
    double length = rpb_length(rpb_widen(way));
    uint32_t first = sign > 0 ? 0 : 1; // The origin itself is ahead.
    if (low > 0) first = bits_of(last_distance(distance_of(bits_of(low) - 1), length)) + 1;
    return (rpb_ray){.origin = ray->origin,
                     .min_distance = distance_of(first),
                     .direction = {sign * way.x, sign * way.y, sign * way.z},
                     .max_distance = last_distance(high, length),
                     .mask = RPB_ALL_LAYERS};
}

// Finds the farthest hit. Each round casts from just past the best, which most often ends it, and
// then over the far half of what remains, so that there are at most 31 rounds.
static bool cast_farthest(const rpb_tracer *tracer, rpb_ray ray, rpb_hit *hit)
{
    const rpb_cast_options options = rpb_trace_options();
    if (!rpb_cast(tracer->world, &ray, &options, hit)) return false;
    for (bool halves = false; hit->distance < ray.max_distance; halves = !halves) {
        uint32_t first = bits_of(hit->distance) + 1;
        if (halves) first += (bits_of(ray.max_distance) - first) / 2;
        ray.min_distance = distance_of(first);
        if (!rpb_cast(tracer->world, &ray, &options, hit))
            ray.max_distance = distance_of(first - 1);
    }
    return true;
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

bool rpb_trace_find(const rpb_tracer *tracer, const rpb_trace_ray *ray, rpb_hit *hit)
{
    if (ray->t_min < 0 && cast_farthest(tracer, core_ray(ray, -1), hit)) {
        hit->distance = -hit->distance;
        if (hit->triangle != RPB_NO_TRIANGLE)
            hit->normal = rpb_narrow(rpb_scale(rpb_widen(hit->normal), -1));
        return true;
    }
    const rpb_cast_options options = rpb_trace_options();
    rpb_ray ahead = core_ray(ray, 1);
    return rpb_cast(tracer->world, &ahead, &options, hit);
}

bool rpb_trace_closest(const rpb_tracer *tracer, const rpb_trace_ray *ray, rpb_trace_hit *hit)
{
    if (!tracer || !ray || !hit) return rpb_trace_occluded(tracer, ray);
    rpb_hit found;
    if (!rpb_trace_find(tracer, ray, &found)) return false;
    *hit = rpb_trace_hit_of(tracer, &found);
    hit->t = t_at(found.distance, rpb_length(rpb_widen(ray->direction))) + 0.0f;
    return true;
}

static bool is_blocked(const rpb_tracer *tracer, const rpb_trace_ray *ray, float sign)
{
    const rpb_cast_options options = rpb_trace_options();
    rpb_ray cast = core_ray(ray, sign);
    return rpb_cast_any(tracer->world, &cast, &options);
}

bool rpb_trace_occluded(const rpb_tracer *tracer, const rpb_trace_ray *ray)
{
    if (!tracer || !ray) return false;
    return is_blocked(tracer, ray, 1) || (ray->t_min < 0 && is_blocked(tracer, ray, -1));
}
