// Keeps one step of a carried prop out of the world's walls, by sweeping its shape.
#pragma once

#include "rayprobe/grab.h"

#include "core/base/vector.h"

// The straight move nearest to `move` that takes the prop no deeper into any wall.
rpb_dvec rpb_slide_on_walls(const rpb_world *world, const rpb_holder *holder, uint64_t id,
                            const rpb_prop *prop, rpb_dvec move);
