// Finds the main cluster of some points by their median, which a stray one cannot move.
#include "io/model/common/origin.h"

#include <stdlib.h>

void rpb_samples_add(rpb_samples *samples, rpb_dvec point)
{
    if (samples->count < RPB_MOST_SAMPLES && rpb_vec3_is_finite(rpb_nearest_floats(point)))
        samples->points[samples->count++] = point;
}

static int by_value(const void *left, const void *right)
{
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

static double median_along(const rpb_samples *samples, int axis)
{
    double values[RPB_MOST_SAMPLES];
    for (size_t i = 0; i < samples->count; i++)
        values[i] = rpb_axis_of(samples->points[i], axis);
    qsort(values, samples->count, sizeof *values, by_value);
    return values[samples->count / 2];
}

rpb_dvec rpb_round_origin(rpb_dvec point)
{
    rpb_dvec steps = {round(point.x / 256), round(point.y / 256), round(point.z / 256)};
    return rpb_widen(rpb_narrow(rpb_scale(steps, 256)));
}

rpb_dvec rpb_samples_origin(const rpb_samples *samples)
{
    const rpb_dvec zero = {0, 0, 0};
    bool has_far = false;
    for (size_t i = 0; i < samples->count; i++)
        has_far |= rpb_is_far(samples->points[i]);
    if (!has_far) return zero;
    rpb_dvec median = {median_along(samples, 0), median_along(samples, 1),
                       median_along(samples, 2)};
    if (!rpb_is_far(median)) return zero;

    rpb_bounds cluster = rpb_empty_bounds();
    size_t members = 0;
    for (size_t i = 0; i < samples->count; i++) {
        if (rpb_largest(rpb_sub(samples->points[i], median)) > rpb_largest(median) / 4) continue;
        rpb_bounds_include(&cluster, rpb_narrow(samples->points[i]));
        members++;
    }
    // Points that spread as wide as they are far would gain nothing.
    if (3 * members < 2 * samples->count) return zero;
    return rpb_round_origin(
        rpb_scale(rpb_add(rpb_widen(cluster.min), rpb_widen(cluster.max)), 0.5));
}
