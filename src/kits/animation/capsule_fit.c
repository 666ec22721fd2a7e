// Finds the capsule of least volume along a few axes.
#include "kits/animation/capsule_fit.h"

#include <stdlib.h>

enum { SQUARINGS = 8 };

// The shares of the points that may lie beyond the radius, and beyond each side in centring. Hardly
// any lie beyond an end, which would leave a gap at an elbow.
static const double BEYOND_RADIUS = 0.2, BEYOND_SIDE = 0.1, BEYOND_END = 0.015;

typedef struct cloud {
    const rpb_vec3 *points;
    size_t count;
    double *values; // One for each point.
} cloud;

// By raising the points' covariance to a high power. Zero if they are all one point.
static rpb_dvec longest_direction(const rpb_vec3 *points, size_t count)
{
    rpb_dvec mean = {0, 0, 0};
    for (size_t i = 0; i < count; i++)
        mean = rpb_along(mean, rpb_widen(points[i]), 1 / (double)count);
    rpb_dmat m = {0};
    for (size_t i = 0; i < count; i++) {
        rpb_dvec d = rpb_sub(rpb_widen(points[i]), mean);
        m = (rpb_dmat){rpb_along(m.x, d, d.x), rpb_along(m.y, d, d.y), rpb_along(m.z, d, d.z)};
    }
    for (int i = 0; i < SQUARINGS && m.x.x + m.y.y + m.z.z > 0; i++) {
        double trace = m.x.x + m.y.y + m.z.z;
        m = (rpb_dmat){rpb_divide(m.x, trace), rpb_divide(m.y, trace), rpb_divide(m.z, trace)};
        m = (rpb_dmat){rpb_apply(&m, m.x), rpb_apply(&m, m.y), rpb_apply(&m, m.z)};
    }
    return m.x.x >= m.y.y && m.x.x >= m.z.z ? m.x : m.y.y >= m.z.z ? m.y : m.z;
}

static int compare_values(const void *first, const void *second)
{
    double a = *(const double *)first, b = *(const double *)second;
    return (a > b) - (a < b);
}

// The value that this share of them lie below.
static double quantile(const cloud *c, double share)
{
    qsort(c->values, c->count, sizeof *c->values, compare_values);
    return c->values[(size_t)(share * (double)(c->count - 1) + 0.5)] + 0.0;
}

// Returns how far a point is from a capsule's axis, and writes how far along it.
static double measure(const rpb_fitted_capsule *capsule, rpb_vec3 point, double *along)
{
    rpb_dvec offset = rpb_sub(rpb_widen(point), capsule->centre);
    *along = rpb_dot(offset, capsule->axis);
    return rpb_length(rpb_along(offset, capsule->axis, -*along));
}

// How far the centre of a cap must go, one way along the axis, to take the points in.
static double find_end(const cloud *c, const rpb_fitted_capsule *capsule, double way)
{
    for (size_t i = 0; i < c->count; i++) {
        double along, across = measure(capsule, c->points[i], &along);
        c->values[i] =
            way * along - sqrt(rpb_max(capsule->radius * capsule->radius - across * across, 0));
    }
    return way * quantile(c, 1 - BEYOND_END);
}

static rpb_fitted_capsule fit_along(const cloud *c, rpb_dvec axis)
{
    rpb_fitted_capsule capsule = {.axis = axis};
    const rpb_dvec sides[2] = {rpb_any_across(axis), rpb_cross(axis, rpb_any_across(axis))};
    for (int k = 0; k < 2; k++) {
        for (size_t i = 0; i < c->count; i++)
            c->values[i] = rpb_dot(rpb_widen(c->points[i]), sides[k]);
        double middle = (quantile(c, BEYOND_SIDE) + quantile(c, 1 - BEYOND_SIDE)) / 2;
        capsule.centre = rpb_along(capsule.centre, sides[k], middle);
    }
    double along;
    for (size_t i = 0; i < c->count; i++)
        c->values[i] = measure(&capsule, c->points[i], &along);
    capsule.radius = quantile(c, 1 - BEYOND_RADIUS);
    double bottom = find_end(c, &capsule, -1), top = find_end(c, &capsule, 1);
    capsule.centre = rpb_along(capsule.centre, axis, (bottom + top) / 2);
    capsule.height = rpb_max(top - bottom, 0);
    return capsule;
}

rpb_fitted_capsule rpb_fit_capsule(const rpb_vec3 *points, size_t count, const rpb_dmat *hints,
                                   double *scratch)
{
    const rpb_dvec axes[] = {hints->y, hints->x, hints->z, longest_direction(points, count)};
    rpb_fitted_capsule best = {.centre = rpb_widen(points[0]), .axis = {0, 1, 0}};
    double least = INFINITY;
    for (size_t a = 0; a < sizeof axes / sizeof *axes; a++) {
        if (!rpb_has_direction(axes[a])) continue;
        rpb_fitted_capsule c =
            fit_along(&(cloud){points, count, scratch}, rpb_normalize(rpb_rescale(axes[a])));
        double volume = c.radius * c.radius * (c.height + c.radius * 4 / 3);
        if (volume < least) least = volume, best = c;
    }
    return best;
}
