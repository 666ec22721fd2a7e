// The box or sphere that an area takes up, as a probe of the scene's world.
#pragma once

#include "rayprobe/sweep.h"

#include "decentraland/scene/scene.h"

// Returns false if it has no volume, or is beyond the range of floats. It then holds nothing.
static inline bool rpb_area_probe(const rpb_dcl_scene *scene, rpb_mesh_collider_type primitive,
                                  const rpb_dmat *linear, rpb_dvec centre, rpb_probe *probe)
{
    *probe = rpb_probe_from(scene->host->primitives[primitive - RPB_PRIMITIVE_BOX]);
    probe->transform = (rpb_transform){rpb_narrow(linear->x), rpb_narrow(linear->y),
                                       rpb_narrow(linear->z), rpb_narrow(centre)};
    return rpb_transform_is_finite(&probe->transform) &&
           rpb_dot(linear->x, rpb_cross(linear->y, linear->z)) != 0;
}
