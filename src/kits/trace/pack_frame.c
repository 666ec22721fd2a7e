// Writes the frame array: the camera, the lighting and the lights, whole or in passes.
#include "rayprobe/gpu.h"

#include "kits/trace/frame.h"

enum { HEADER_FLOATS = 32, LIGHT_FLOATS = 16, MOST_LIGHTS = 1 << 22, MOST_PASS_RAYS = 128 };

// What one draw takes of a frame. With no samples, it is the whole frame with its gamma.
typedef struct share {
    size_t first_sample, sample_count, first_light, light_count;
} share;

// Each run of samples is drawn with each run of lights.
typedef struct pass_plan {
    size_t samples, samples_a_pass, lights_a_pass, light_runs, count;
} pass_plan;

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

static rpb_status put_frame(const rpb_frame *frame, share part, float *floats, size_t capacity,
                            const char **reason)
{
    const rpb_lighting *lighting = frame->lighting;
    if (!floats || lighting->light_count > MOST_LIGHTS ||
        capacity < HEADER_FLOATS + LIGHT_FLOATS * part.light_count) {
        if (reason) *reason = "the array is too short for the frame, or there are over 2^22 lights";
        return floats ? RPB_ERROR_LIMIT : RPB_ERROR_NULL;
    }
    rpb_frame_basis basis = rpb_frame_basis_of(frame);
    float *to = rpb_put_slot(floats, frame->eye, (float)basis.tangent);
    to = rpb_put_slot(to, rpb_narrow(basis.forward), (float)basis.aspect);
    to = rpb_put_slot(to, rpb_narrow(basis.right), (float)frame->width);
    to = rpb_put_slot(to, rpb_narrow(basis.up), (float)frame->height);
    to = rpb_put_slot(to, lighting->ambient, (float)part.light_count);
    to = rpb_put_slot(to, lighting->eye, (float)frame->max_bounces);
    to = rpb_put_slot(
        to, (rpb_vec3){frame->near_distance, frame->far_distance, (float)frame->samples_per_axis},
        (float)part.first_sample);
    to = rpb_put_slot(to, (rpb_vec3){lighting->bias, lighting->reach, (float)part.sample_count},
                      part.first_light > 0 ? 1 : 0);
    for (size_t i = 0; i < part.light_count; i++)
        to = put_light(to, &lighting->lights[part.first_light + i]);
    return RPB_OK;
}

rpb_status rpb_frame_pack(const rpb_frame *frame, float *floats, size_t capacity,
                          const char **reason)
{
    rpb_status status = rpb_frame_check(frame, reason);
    if (status != RPB_OK) return status;
    share whole = {.light_count = frame->lighting->light_count};
    return put_frame(frame, whole, floats, capacity, reason);
}

static size_t least(size_t a, size_t b)
{
    return a < b ? a : b;
}

// At each step of its path a sample casts one ray, and one more for each light.
static pass_plan plan_passes(const rpb_frame *frame)
{
    size_t rays_a_step = MOST_PASS_RAYS / (frame->max_bounces + 1);
    size_t lights = frame->lighting->light_count;
    pass_plan plan = {.samples = (size_t)frame->samples_per_axis * frame->samples_per_axis,
                      .lights_a_pass = least(lights, rays_a_step - 1)};
    plan.light_runs = plan.lights_a_pass ? (lights - 1) / plan.lights_a_pass + 1 : 1;
    plan.samples_a_pass = rays_a_step / (1 + plan.lights_a_pass);
    // NOLINTNEXTLINE(clang-analyzer-core.DivideZero): a step has room for at least seven rays.
    plan.count = plan.light_runs * ((plan.samples - 1) / plan.samples_a_pass + 1);
    return plan;
}

size_t rpb_frame_pass_count(const rpb_frame *frame)
{
    return rpb_frame_check(frame, NULL) == RPB_OK ? plan_passes(frame).count : 0;
}

rpb_status rpb_frame_pack_pass(const rpb_frame *frame, size_t pass, float *floats, size_t capacity,
                               const char **reason)
{
    rpb_status status = rpb_frame_check(frame, reason);
    if (status != RPB_OK) return status;
    pass_plan plan = plan_passes(frame);
    if (pass >= plan.count) {
        if (reason) *reason = "the frame has no such pass";
        return RPB_ERROR_ARGUMENT;
    }
    share part = {.first_sample = pass / plan.light_runs * plan.samples_a_pass,
                  .first_light = pass % plan.light_runs * plan.lights_a_pass};
    part.sample_count = least(plan.samples_a_pass, plan.samples - part.first_sample);
    part.light_count = least(plan.lights_a_pass, frame->lighting->light_count - part.first_light);
    return put_frame(frame, part, floats, capacity, reason);
}
