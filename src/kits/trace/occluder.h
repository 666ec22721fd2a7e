// What follows from one occluder.
#pragma once

#include "rayprobe/trace.h"

// Whether an occluder's geometry is finite.
bool rpb_occluder_is_finite(const rpb_occluder *occluder);

// Whether it is also not a sphere with no radius or a flat box.
bool rpb_occluder_can_be_hit(const rpb_occluder *occluder);

// The material of one triangle of a mesh, or of any other occluder.
rpb_material rpb_occluder_material(const rpb_occluder *occluder, uint32_t triangle);
