// Makes the tracer's plain values, with their defaults.
#include "kits/trace/tracer.h"

rpb_material rpb_material_from(rpb_vec3 albedo)
{
    return (rpb_material){.albedo = albedo, .shininess = 32};
}

rpb_occluder rpb_occluder_sphere(rpb_vec3 center, float radius, rpb_material material)
{
    return (rpb_occluder){.type = RPB_OCCLUDER_SPHERE,
                          .material = material,
                          .points = {center},
                          .radius = radius,
                          .layers = 1};
}

rpb_occluder rpb_occluder_box(rpb_vec3 corner, rpb_vec3 opposite, rpb_material material)
{
    return (rpb_occluder){
        .type = RPB_OCCLUDER_BOX, .material = material, .points = {corner, opposite}, .layers = 1};
}

rpb_occluder rpb_occluder_triangle(rpb_vec3 a, rpb_vec3 b, rpb_vec3 c, rpb_material material)
{
    return (rpb_occluder){
        .type = RPB_OCCLUDER_TRIANGLE, .material = material, .points = {a, b, c}, .layers = 1};
}

rpb_occluder rpb_occluder_collider(const rpb_collider_desc *collider, rpb_material material)
{
    if (!collider) return (rpb_occluder){.type = RPB_OCCLUDER_COLLIDER};
    return (rpb_occluder){.type = RPB_OCCLUDER_COLLIDER,
                          .material = material,
                          .shape = collider->shape,
                          .transform = collider->transform,
                          .id = collider->id,
                          .part = collider->part,
                          .layers = collider->layers};
}

rpb_trace_ray rpb_trace_ray_from(rpb_vec3 origin, rpb_vec3 direction)
{
    return (rpb_trace_ray){
        .origin = origin, .t_min = 0.001f, .direction = direction, .t_max = 1000};
}

rpb_light rpb_light_directional(rpb_vec3 towards_light, rpb_vec3 color)
{
    return (rpb_light){.type = RPB_LIGHT_DIRECTIONAL,
                       .direction = towards_light,
                       .color = color,
                       .intensity = 1,
                       .falloff = 1};
}

rpb_light rpb_light_point(rpb_vec3 position, rpb_vec3 color, float intensity)
{
    return (rpb_light){.type = RPB_LIGHT_POINT,
                       .position = position,
                       .color = color,
                       .intensity = intensity,
                       .falloff = 1};
}

rpb_light rpb_light_spot(rpb_vec3 position, rpb_vec3 direction, rpb_vec3 color, float intensity,
                         float half_angle_degrees)
{
    rpb_light light = rpb_light_point(position, color, intensity);
    light.type = RPB_LIGHT_SPOT;
    light.direction = direction;
    light.spot_cosine = (float)cos(half_angle_degrees * RPB_RADIANS_A_DEGREE);
    return light;
}

rpb_lighting rpb_lighting_from(const rpb_light *lights, size_t count, rpb_vec3 eye)
{
    return (rpb_lighting){
        .lights = lights, .light_count = count, .ambient = {0.1f, 0.1f, 0.1f}, .eye = eye};
}

rpb_frame rpb_frame_from(rpb_vec3 eye, rpb_vec3 target, uint32_t width, uint32_t height,
                         const rpb_lighting *lighting)
{
    rpb_vec3 forward = rpb_narrow(rpb_sub(rpb_widen(target), rpb_widen(eye)));
    bool is_vertical = hypotf(forward.x, forward.z) < 1e-5f * fabsf(forward.y);
    return (rpb_frame){.eye = eye,
                       .forward = forward,
                       .up = is_vertical ? (rpb_vec3){0, 0, copysignf(1, forward.y)}
                                         : (rpb_vec3){0, 1, 0},
                       .fov_degrees = 60,
                       .width = width,
                       .height = height,
                       .near_distance = 0.1f,
                       .far_distance = 1000,
                       .samples_per_axis = 1,
                       .max_bounces = RPB_DEFAULT_BOUNCES,
                       .lighting = lighting};
}
