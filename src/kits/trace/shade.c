// Materials, lights and the shadows of spheres.
#include "kits/trace/shade.h"

static const double EPSILON = 1e-6;

static rpb_dvec times(rpb_dvec a, rpb_dvec b)
{
    return (rpb_dvec){a.x * b.x, a.y * b.y, a.z * b.z};
}

static rpb_dvec reflectance(const rpb_material *material, rpb_dvec normal, rpb_dvec to_light,
                            rpb_dvec to_eye)
{
    double facing = rpb_dot(normal, to_light);
    rpb_dvec lambert = rpb_scale(rpb_widen(material->albedo), facing);
    if (material->kind == RPB_MATERIAL_PHONG) {
        double alignment = rpb_dot(rpb_sub(rpb_scale(normal, 2 * facing), to_light), to_eye);
        double highlight =
            alignment > 0 ? material->specular * pow(alignment, material->shininess) : 0;
        return rpb_add(lambert, (rpb_dvec){highlight, highlight, highlight});
    }
    if (material->kind == RPB_MATERIAL_PBR) {
        double slant = 1 - fabs(rpb_dot(normal, rpb_normalize_or_zero(rpb_add(to_light, to_eye))));
        double fresnel = 0.04 + 0.96 * slant * slant * slant * slant * slant;
        return rpb_scale(lambert, 0.04 + 0.96 * fresnel);
    }
    return lambert;
}

bool rpb_shine_on(const rpb_light *light, rpb_vec3 eye, const rpb_trace_hit *at, rpb_lit *lit)
{
    rpb_dvec position = rpb_widen(at->position), normal = rpb_widen(at->normal);
    rpb_dvec axis = rpb_normalize_or_zero(rpb_widen(light->direction));
    double intensity = light->intensity;
    *lit = (rpb_lit){.towards = axis, .distance = INFINITY};
    if (light->type != RPB_LIGHT_DIRECTIONAL) {
        rpb_dvec way = rpb_sub(rpb_widen(light->position), position);
        *lit = (rpb_lit){.towards = rpb_normalize_or_zero(way), .distance = rpb_length(way)};
        double distance = rpb_max(lit->distance, 0.001);
        intensity /= 1 + light->falloff * distance * distance;
    }
    if (light->intensity <= 0 || rpb_dot(normal, lit->towards) <= 0) return false;
    if (light->type == RPB_LIGHT_SPOT && rpb_dot(lit->towards, axis) > -light->spot_cosine)
        return false;

    rpb_dvec term = reflectance(&at->material, normal, lit->towards,
                                rpb_normalize_or_zero(rpb_sub(rpb_widen(eye), position)));
    lit->color = rpb_scale(times(rpb_widen(light->color), term), intensity);
    return true;
}

bool rpb_spheres_block(rpb_dvec point, rpb_dvec towards, double distance,
                       const rpb_shadow_sphere *spheres, size_t count, bool spare_holders)
{
    for (size_t i = 0; i < count; i++) {
        rpb_dvec offset = rpb_sub(rpb_widen(spheres[i].center), point),
                 aside = rpb_cross(offset, towards);
        double radius = spheres[i].radius,
               half_chord_squared = radius * radius - rpb_dot(aside, aside);
        if (!(radius > 0 && half_chord_squared >= 0)) continue;
        if (spare_holders && rpb_length(offset) <= radius * (1 + EPSILON)) continue;
        double middle = rpb_dot(offset, towards), half_chord = sqrt(half_chord_squared);
        const double roots[2] = {middle - half_chord, middle + half_chord};
        for (int k = 0; k < 2; k++)
            if (roots[k] > EPSILON && roots[k] < distance - EPSILON) return true;
    }
    return false;
}

float rpb_soft_shadow_factor(rpb_vec3 point, rpb_vec3 light, const rpb_shadow_sphere *spheres,
                             size_t count)
{
    rpb_dvec way = rpb_sub(rpb_widen(light), rpb_widen(point));
    return spheres && rpb_spheres_block(rpb_widen(point), rpb_normalize_or_zero(way),
                                        rpb_length(way), spheres, count, false)
               ? 0
               : 1;
}

static const char *fault_of(const rpb_light *light)
{
    if ((uint32_t)light->type > RPB_LIGHT_SPOT) return "a light is of no known type";
    return light->falloff < 0 ? "a light's falloff is negative" : NULL;
}

static bool is_finite(const rpb_light *light)
{
    return rpb_vec3_is_finite(light->position) && rpb_vec3_is_finite(light->direction) &&
           rpb_vec3_is_finite(light->color) &&
           rpb_vec3_is_finite((rpb_vec3){light->intensity, light->falloff, light->spot_cosine});
}

rpb_status rpb_lighting_check(const rpb_lighting *lighting, const char **reason)
{
    *reason = "the lighting or its lights are NULL";
    if (!lighting || (!lighting->lights && lighting->light_count > 0)) return RPB_ERROR_NULL;

    bool all_finite = rpb_vec3_is_finite(lighting->ambient) && rpb_vec3_is_finite(lighting->eye) &&
                      isfinite(lighting->bias) && isfinite(lighting->reach);
    *reason =
        lighting->bias < 0 || lighting->reach < 0 ? "the bias or the reach is negative" : NULL;
    if ((uint32_t)lighting->shadows > RPB_SHADOWS_SPHERES)
        *reason = "the shadows are of no known kind";
    for (size_t i = 0; i < lighting->light_count; i++) {
        all_finite &= is_finite(&lighting->lights[i]);
        if (!*reason) *reason = fault_of(&lighting->lights[i]);
    }
    if (all_finite) return *reason ? RPB_ERROR_ARGUMENT : RPB_OK;
    *reason = "a number of the lighting is NaN or infinite";
    return RPB_ERROR_NOT_FINITE;
}

rpb_vec3 rpb_shade(const rpb_lighting *lighting, rpb_vec3 position, rpb_vec3 normal,
                   const rpb_material *material, const rpb_shadow_sphere *spheres, size_t count)
{
    const char *reason;
    if (!material || rpb_lighting_check(lighting, &reason) != RPB_OK) return (rpb_vec3){0, 0, 0};
    rpb_trace_hit at = {.position = position,
                        .normal = rpb_narrow(rpb_normalize_or_zero(rpb_widen(normal))),
                        .material = *material};
    rpb_dvec color = rpb_add(rpb_widen(lighting->ambient), rpb_widen(material->emissive));
    for (size_t i = 0; i < lighting->light_count; i++) {
        const rpb_light *light = &lighting->lights[i];
        rpb_lit lit;
        if (!rpb_shine_on(light, lighting->eye, &at, &lit)) continue;
        if (light->type == RPB_LIGHT_DIRECTIONAL ||
            rpb_soft_shadow_factor(position, light->position, spheres, count) > 0)
            color = rpb_add(color, lit.color);
    }
    return rpb_narrow(color);
}
