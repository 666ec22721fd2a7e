// Keeps one step of a carried prop out of the world's walls, by sweeping its shape.
#pragma once

#include "rayprobe/grab.h"

#include "core/base/vector.h"

// Where a body's position lies in the space of one of its colliders. It lets the engine's position
// correct a world that is a substep behind.
typedef struct rpb_anchor {
    bool is_set;
    uint32_t part;
    rpb_dvec point;
} rpb_anchor;

rpb_anchor rpb_anchor_of(const rpb_world *world, uint64_t id, rpb_vec3 position);

// One step of a held prop.
typedef struct rpb_carriage {
    const rpb_grab_desc *desc; // With a world.
    const rpb_holder *holder;
    uint64_t id;
    const rpb_prop *prop;
    const rpb_anchor *anchor;
} rpb_carriage;

// The straight move nearest to `move` that takes the prop no deeper into any wall.
rpb_dvec rpb_slide_on_walls(const rpb_carriage *carriage, rpb_dvec move);
