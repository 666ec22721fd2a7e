// What follows from one occluder.
#pragma once

#include "rayprobe/trace.h"

// Whether an occluder's geometry is finite.
bool rpb_occluder_is_finite(const rpb_occluder *occluder);

// Whether it is also not a sphere with no radius or a flat box.
bool rpb_occluder_can_be_hit(const rpb_occluder *occluder);

// The run that holds a triangle, or NULL.
const rpb_model_surface *rpb_find_surface(const rpb_model_surface *surfaces, size_t count,
                                          uint32_t triangle);

// The material of one triangle of a mesh, or of any other occluder.
rpb_material rpb_occluder_material(const rpb_occluder *occluder, uint32_t triangle);
