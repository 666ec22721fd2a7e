// Writes the frame array: the camera, the lighting and the lights.
#include "rayprobe/gpu.h"

#include "kits/trace/frame.h"

enum { HEADER_FLOATS = 32, LIGHT_FLOATS = 16 };

size_t rpb_frame_float_count(const rpb_frame *frame)
{
    return HEADER_FLOATS +
           LIGHT_FLOATS * (frame && frame->lighting ? frame->lighting->light_count : 0);
}

static float *put_light(float *to, const rpb_light *light)
{
    rpb_dvec direction = rpb_normalize_or_zero(rpb_widen(light->direction));
    to = rpb_put_slot(to, light->position, (float)light->type);
    to = rpb_put_slot(to, rpb_narrow(direction), light->intensity);
    to = rpb_put_slot(to, light->color, light->falloff);
    return rpb_put_slot(to, (rpb_vec3){light->spot_cosine, 0, 0}, 0);
}

rpb_status rpb_frame_pack(const rpb_frame *frame, float *floats, size_t capacity,
                          const char **reason)
{
    rpb_status status = rpb_frame_check(frame, reason);
    if (status != RPB_OK) return status;
    const rpb_lighting *lighting = frame->lighting;
    if (!floats || capacity < rpb_frame_float_count(frame) || lighting->light_count > 1 << 22) {
        if (reason) *reason = "the array is too short for the frame, or there are over 2^22 lights";
        return floats ? RPB_ERROR_LIMIT : RPB_ERROR_NULL;
    }
    rpb_frame_basis basis = rpb_frame_basis_of(frame);
    float *to = rpb_put_slot(floats, frame->eye, (float)basis.tangent);
    to = rpb_put_slot(to, rpb_narrow(basis.forward), (float)basis.aspect);
    to = rpb_put_slot(to, rpb_narrow(basis.right), (float)frame->width);
    to = rpb_put_slot(to, rpb_narrow(basis.up), (float)frame->height);
    to = rpb_put_slot(to, lighting->ambient, (float)lighting->light_count);
    to = rpb_put_slot(to, lighting->eye, (float)frame->max_bounces);
    to = rpb_put_slot(
        to, (rpb_vec3){frame->near_distance, frame->far_distance, (float)frame->samples_per_axis},
        0);
    to = rpb_put_slot(to, (rpb_vec3){lighting->bias, lighting->reach, 0}, 0);
    for (size_t i = 0; i < lighting->light_count; i++)
        to = put_light(to, &lighting->lights[i]);
    return RPB_OK;
}
