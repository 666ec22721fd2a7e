// What is asked next about the place of a hit: a ray that leaves it, and the face that is there.
#include "rayprobe/sweep.h"

#include "core/base/vector.h"

// Rounding to floats has moved each coordinate by up to 2^-24 of itself, and moves it as much again
// here. The rest is for the doubles in which the hit was found, whose error grows with its
// distance.
static double clearance_of(const rpb_hit *hit)
{
    rpb_dvec position = rpb_widen(hit->position), normal = rpb_widen(hit->normal);
    return 0x1p-22 * rpb_dot(rpb_abs(position), rpb_abs(normal)) +
           0x1p-26 * (rpb_largest(position) + hit->distance) + 0x1p-100;
}

rpb_ray rpb_ray_leaving(const rpb_hit *hit, rpb_vec3 direction)
{
    if (!hit || (hit->flags & RPB_HIT_MISS)) return (rpb_ray){0};
    rpb_dvec normal = rpb_widen(hit->normal);
    double side = rpb_dot(normal, rpb_widen(direction)) < 0 ? -1 : 1;
    rpb_dvec origin = rpb_along(rpb_widen(hit->position), normal, side * clearance_of(hit));
    return rpb_ray_from(rpb_narrow(origin), direction);
}

// How steeply a face may rise from the contact, or fall away from it, and still be found.
static const double RISE = 16, FALL = 256;

// Two short rays come down along the contact's normal, a little before its point and a little
// behind. At an edge they meet the faces on either side, whichever colliders those belong to.
rpb_vec3 rpb_surface_normal(const rpb_world *world, const rpb_ray *ray,
                            const rpb_cast_options *options, const rpb_hit *hit)
{
    if (!hit) return (rpb_vec3){0, 0, 0};
    if (rpb_ray_check(ray) != RPB_OK || (hit->flags & RPB_HIT_MISS)) return hit->normal;
    rpb_dvec point = rpb_widen(hit->position), normal = rpb_widen(hit->normal);
    rpb_dvec ahead = rpb_normalize(rpb_widen(ray->direction));
    rpb_dvec aside = rpb_along(ahead, normal, -rpb_dot(ahead, normal));
    if (rpb_largest(aside) < 0x1p-16) aside = rpb_cross(normal, (rpb_dvec){0.36, 0.48, 0.8});
    aside = rpb_normalize_or_zero(aside);
    aside = rpb_along(aside, rpb_cross(normal, aside), 0.37); // Off any seam that it moves along.
    double step =
        0x1p-20 * rpb_largest(point) + 0x1p-16 * rpb_length(rpb_sub(point, rpb_widen(ray->origin)));

    rpb_cast_options skipping = options ? *options : (rpb_cast_options){0};
    skipping.inside = RPB_INSIDE_SKIP;
    rpb_vec3 best = hit->normal;
    double most = -INFINITY;
    for (int side = -1; side <= 1; side += 2) {
        rpb_ray down = *ray;
        rpb_hit face;
        down.origin =
            rpb_narrow(rpb_along(rpb_along(point, aside, side * step), normal, RISE * step));
        down.direction = rpb_narrow(rpb_scale(normal, -1));
        down.min_distance = 0;
        down.max_distance = (float)((RISE + FALL) * step);
        if (!rpb_cast(world, &down, &skipping, &face)) continue;
        double against = -rpb_dot(rpb_widen(face.normal), ahead);
        if (against > most) most = against, best = face.normal;
    }
    return best;
}
