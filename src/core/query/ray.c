// Makes and checks rays.
#include "rayprobe/cast.h"

#include "core/base/vector.h"

_Static_assert(sizeof(rpb_ray) == 64 && sizeof(rpb_hit) == 64, "each is a cache line");

rpb_ray rpb_ray_from(rpb_vec3 origin, rpb_vec3 direction)
{
    return (rpb_ray){
        .origin = origin, .direction = direction, .max_distance = INFINITY, .mask = RPB_ALL_LAYERS};
}

rpb_ray rpb_ray_between(rpb_vec3 from, rpb_vec3 to)
{
    rpb_dvec way = rpb_sub(rpb_widen(to), rpb_widen(from));
    rpb_ray ray = rpb_ray_from(from, rpb_narrow(way));

    // Rounded up, so that a surface through `to` is in range however its own distance rounds.
    ray.max_distance = rpb_round_towards(rpb_length(way), INFINITY);
    return ray;
}

rpb_status rpb_ray_check(const rpb_ray *ray)
{
    if (!ray) return RPB_ERROR_NULL;
    if (!rpb_vec3_is_finite(ray->origin) || !rpb_vec3_is_finite(ray->direction) ||
        !isfinite(ray->min_distance) || isnan(ray->max_distance))
        return RPB_ERROR_NOT_FINITE;
    if (rpb_largest(rpb_widen(ray->direction)) == 0) return RPB_ERROR_ZERO_DIRECTION;
    if (ray->min_distance < 0 || ray->min_distance > ray->max_distance) return RPB_ERROR_RANGE;
    return ray->flags & ~(uint32_t)RPB_RAY_IGNORE_ID ? RPB_ERROR_ARGUMENT : RPB_OK;
}
