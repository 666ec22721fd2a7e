// Judges an occluder's geometry, and finds its materials.
#include "kits/trace/occluder.h"

#include "core/base/vector.h"

bool rpb_occluder_is_finite(const rpb_occluder *occluder)
{
    const rpb_vec3 *p = occluder->points;
    if (occluder->type == RPB_OCCLUDER_COLLIDER)
        return rpb_transform_is_finite(&occluder->transform);
    if (occluder->type == RPB_OCCLUDER_SPHERE)
        return rpb_vec3_is_finite(p[0]) && isfinite(occluder->radius);
    return rpb_vec3_is_finite(p[0]) && rpb_vec3_is_finite(p[1]) &&
           (occluder->type == RPB_OCCLUDER_BOX || rpb_vec3_is_finite(p[2]));
}

bool rpb_occluder_can_be_hit(const rpb_occluder *occluder)
{
    const rpb_vec3 *p = occluder->points;
    if (!rpb_occluder_is_finite(occluder)) return false;
    if (occluder->type == RPB_OCCLUDER_SPHERE) return occluder->radius > 0;
    if (occluder->type == RPB_OCCLUDER_BOX)
        return p[0].x != p[1].x && p[0].y != p[1].y && p[0].z != p[1].z;
    return occluder->type == RPB_OCCLUDER_TRIANGLE ||
           rpb_transform_check(&occluder->transform) == RPB_OK;
}

const rpb_model_surface *rpb_find_surface(const rpb_model_surface *surfaces, size_t count,
                                          uint32_t triangle)
{
    for (size_t low = 0, high = count; low < high;) {
        size_t middle = low + (high - low) / 2;
        const rpb_model_surface *surface = &surfaces[middle];
        if (triangle < surface->first_triangle) {
            high = middle;
        } else if (triangle - surface->first_triangle >= surface->triangle_count) {
            low = middle + 1;
        } else {
            return surface;
        }
    }
    return NULL;
}

rpb_material rpb_occluder_material(const rpb_occluder *occluder, uint32_t triangle)
{
    rpb_material material = occluder->material;
    const rpb_model_surface *surface =
        rpb_find_surface(occluder->surfaces, occluder->surface_count, triangle);
    if (surface)
        material.albedo = (rpb_vec3){surface->color[0], surface->color[1], surface->color[2]};
    return material;
}
