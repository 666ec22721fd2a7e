// Makes the tracer's plain values, with their defaults.
#include "trace/tracer.h"

_Static_assert(sizeof(rpb_material) == 48 && sizeof(rpb_light) == 64, "these sizes are promised");

rpb_material rpb_material_of(rpb_vec3 albedo)
{
    return (rpb_material){.albedo = albedo, .shininess = 32};
}

rpb_occluder rpb_sphere_occluder(rpb_vec3 centre, float radius, rpb_material material)
{
    return (rpb_occluder){.kind = RPB_OCCLUDER_SPHERE,
                          .material = material,
                          .points = {centre},
                          .radius = radius,
                          .layers = 1};
}

rpb_occluder rpb_box_occluder(rpb_vec3 corner, rpb_vec3 opposite, rpb_material material)
{
    return (rpb_occluder){
        .kind = RPB_OCCLUDER_BOX, .material = material, .points = {corner, opposite}, .layers = 1};
}

rpb_occluder rpb_triangle_occluder(rpb_vec3 a, rpb_vec3 b, rpb_vec3 c, rpb_material material)
{
    return (rpb_occluder){
        .kind = RPB_OCCLUDER_TRIANGLE, .material = material, .points = {a, b, c}, .layers = 1};
}

rpb_occluder rpb_collider_occluder(const rpb_collider_desc *collider, rpb_material material)
{
    if (!collider) return (rpb_occluder){.kind = RPB_OCCLUDER_COLLIDER};
    return (rpb_occluder){.kind = RPB_OCCLUDER_COLLIDER,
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

rpb_light rpb_directional_light(rpb_vec3 towards_light, rpb_vec3 color)
{
    return (rpb_light){.kind = RPB_DIRECTIONAL_LIGHT,
                       .direction = towards_light,
                       .color = color,
                       .intensity = 1,
                       .falloff = 1};
}

rpb_light rpb_point_light(rpb_vec3 position, rpb_vec3 color, float intensity)
{
    return (rpb_light){.kind = RPB_POINT_LIGHT,
                       .position = position,
                       .color = color,
                       .intensity = intensity,
                       .falloff = 1};
}

rpb_light rpb_spot_light(rpb_vec3 position, rpb_vec3 direction, rpb_vec3 color, float intensity,
                         float half_angle_degrees)
{
    rpb_light light = rpb_point_light(position, color, intensity);
    light.kind = RPB_SPOT_LIGHT;
    light.direction = direction;
    light.spot_cosine = (float)cos(half_angle_degrees * RPB_RADIANS_A_DEGREE);
    return light;
}

rpb_lighting rpb_lighting_of(const rpb_light *lights, size_t count, rpb_vec3 eye)
{
    return (rpb_lighting){
        .lights = lights, .light_count = count, .ambient = {0.1f, 0.1f, 0.1f}, .eye = eye};
}

rpb_frame rpb_frame_of(rpb_vec3 eye, rpb_vec3 target, uint32_t width, uint32_t height,
                       const rpb_lighting *lighting)
{
    return (rpb_frame){.eye = eye,
                       .forward = rpb_narrow(rpb_sub(rpb_widen(target), rpb_widen(eye))),
                       .up = {0, 1, 0},
                       .fov_degrees = 60,
                       .width = width,
                       .height = height,
                       .near_distance = 0.1f,
                       .far_distance = 1000,
                       .samples_per_axis = 1,
                       .max_bounces = RPB_DEFAULT_BOUNCES,
                       .lighting = lighting};
}
