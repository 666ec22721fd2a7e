// Gets a body from the engine, and checks it.
#include "kits/grab/prop.h"

#include "core/base/vector.h"
#include "kits/grab/check.h"

bool rpb_prop_get(const rpb_grab_desc *desc, uint64_t id, rpb_prop *prop)
{
    *prop = (rpb_prop){.can_grab = true,
                       .follow_strength = 12,
                       .max_speed = 20,
                       .max_acceleration = 60,
                       .angular_damping = 1,
                       .max_hold_distance = 8,
                       .stuck_distance = 2,
                       .stuck_time = 1,
                       .rotation = {0, 0, 0, 1},
                       .wall_layers = 1};
    return desc->get_prop(desc->context, id, prop);
}

rpb_probe rpb_prop_probe(const rpb_prop *prop)
{
    rpb_probe probe = rpb_probe_from(prop->shape);
    probe.transform = rpb_transform_from((rpb_vec3){0, 0, 0}, prop->rotation, (rpb_vec3){1, 1, 1});
    return probe;
}

rpb_status rpb_prop_check(const rpb_prop *prop)
{
    if (!rpb_vec3_is_finite(prop->position) || !rpb_vec3_is_finite(prop->velocity) ||
        !rpb_vec3_is_finite(prop->angular_velocity) || !rpb_vec3_is_finite(prop->gravity))
        return RPB_ERROR_NOT_FINITE;
    float limits[] = {prop->max_speed, prop->max_acceleration, prop->max_hold_distance,
                      prop->stuck_distance, prop->stuck_time};
    for (size_t i = 0; i < sizeof limits / sizeof *limits; i++) {
        if (isnan(limits[i])) return RPB_ERROR_NOT_FINITE;
        if (limits[i] < 0) return RPB_ERROR_NEGATIVE_SIZE;
    }
    rpb_status status = rpb_sizes_check((float[]){prop->follow_strength, prop->angular_damping}, 2);
    if (status != RPB_OK || !prop->shape) return status;
    rpb_probe probe = rpb_prop_probe(prop);
    return rpb_probe_check(&probe);
}
