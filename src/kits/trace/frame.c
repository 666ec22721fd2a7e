// Checks a frame, and fits its ranges to a scene.
#include "kits/trace/frame.h"

#include "kits/trace/shade.h"

#include <float.h>

rpb_frame_basis rpb_frame_basis_of(const rpb_frame *frame)
{
    rpb_dvec forward = rpb_normalize(rpb_widen(frame->forward));
    rpb_dvec right = rpb_normalize(rpb_cross(forward, rpb_widen(frame->up)));
    return (rpb_frame_basis){forward, right, rpb_cross(right, forward),
                             tan(0.5 * frame->fov_degrees * RPB_RADIANS_A_DEGREE),
                             (double)frame->width / frame->height};
}

static const char *fault_of(const rpb_frame *frame)
{
    enum { MOST_SIDE = 1 << 24 };
    rpb_dvec forward = rpb_widen(frame->forward), up = rpb_widen(frame->up);
    if (!(rpb_length(rpb_cross(forward, up)) > 1e-6 * rpb_length(forward) * rpb_length(up)))
        return "the camera's forward and up directions are zero or parallel";
    if (!(frame->fov_degrees > 0 && frame->fov_degrees < 180))
        return "the field of view must be between 0 and 180 degrees";
    if (frame->width == 0 || frame->height == 0 || frame->width > MOST_SIDE ||
        frame->height > MOST_SIDE)
        return "the width and the height must be from 1 to 2^24";
    if (!(frame->near_distance >= 0 && frame->near_distance < frame->far_distance))
        return "the range must have 0 <= near < far";
    if (frame->samples_per_axis < 1 || frame->samples_per_axis > 4)
        return "the samples along each axis must be from 1 to 4";
    if (frame->max_bounces > 16) return "the bounces must be at most 16";
    return (uint32_t)frame->view > RPB_VIEW_LAYERS ? "the view is of no known kind" : NULL;
}

rpb_status rpb_frame_check(const rpb_frame *frame, const char **reason)
{
    const char *unwanted;
    if (!reason) reason = &unwanted;
    *reason = "the frame is NULL";
    if (!frame) return RPB_ERROR_NULL;
    if (!rpb_vec3_is_finite(frame->eye) || !rpb_vec3_is_finite(frame->forward) ||
        !rpb_vec3_is_finite(frame->up) ||
        !rpb_vec3_is_finite(
            (rpb_vec3){frame->fov_degrees, frame->near_distance, frame->far_distance})) {
        *reason = "a number of the camera is NaN or infinite";
        return RPB_ERROR_NOT_FINITE;
    }
    *reason = fault_of(frame);
    return *reason ? RPB_ERROR_ARGUMENT : rpb_lighting_check(frame->lighting, reason);
}

void rpb_tracer_range(const rpb_tracer *tracer, rpb_vec3 from, double *nearest, double *farthest)
{
    rpb_dvec below = rpb_sub(rpb_widen(tracer->bounds.min), rpb_widen(from));
    rpb_dvec above = rpb_sub(rpb_widen(from), rpb_widen(tracer->bounds.max));
    *nearest = *farthest = 0;
    for (int axis = 0; axis < 3 && tracer->bounds.min.x <= tracer->bounds.max.x; axis++) {
        double a = rpb_axis_of(below, axis), b = rpb_axis_of(above, axis);
        *nearest = hypot(*nearest, rpb_max(rpb_max(a, b), 0));
        *farthest = hypot(*farthest, rpb_min(a, b));
    }
}

rpb_status rpb_frame_fit(rpb_frame *frame, rpb_lighting *lighting, const rpb_tracer *tracer)
{
    if (!frame || !lighting || !tracer) return RPB_ERROR_NULL;
    if (!rpb_vec3_is_finite(frame->eye)) return RPB_ERROR_NOT_FINITE;
    lighting->eye = frame->eye;
    double nearest, farthest;
    rpb_tracer_range(tracer, frame->eye, &nearest, &farthest);
    if (farthest == 0) return RPB_OK;

    // A shader finds a point to within a few roundings of the largest length on the way to it.
    // This is some thirty of them.
    double magnitude = rpb_min(rpb_largest(rpb_widen(frame->eye)) + farthest, FLT_MAX / 4);
    frame->near_distance = lighting->bias = (float)rpb_max(0x1p-19 * magnitude, FLT_MIN);
    frame->far_distance = lighting->reach = (float)(3 * magnitude);
    return RPB_OK;
}
