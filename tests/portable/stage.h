// A seeded world of every shape under every kind of transform, and a history of it moving.
#ifndef TESTS_PORTABLE_STAGE_H
#define TESTS_PORTABLE_STAGE_H

#include "dice.h"

#include "rayprobe/rayprobe.h"

enum { SOLID_COUNT = 11, SHAPE_COUNT = 14, TRANSFORM_KINDS = 7, TICK_COUNT = 6 };
enum { COLLIDER_COUNT = SHAPE_COUNT * TRANSFORM_KINDS };

typedef struct stage_plan {
    float unit;      // About the size of a collider.
    rpb_vec3 centre; // Colliders lie within `reach` units of it.
    uint32_t reach;
    bool on_lattice; // Places and directions are whole, so that rays meet edges and tie.
} stage_plan;

typedef struct stage {
    stage_plan plan;
    dice dice;
    rpb_shape *shapes[SHAPE_COUNT]; // The solids come first.
    rpb_collider_desc colliders[COLLIDER_COUNT];
    rpb_world *world;
    rpb_history *history; // Its ticks are at times 0, 1, 2 and so on.
    bool failed;          // Whether the library refused any call.
} stage;

// Close a stage even if it has failed.
void stage_open(stage *s, stage_plan plan, uint64_t seed, rpb_isa isa);
void stage_close(stage *s);

// A point within `reach` units of another.
rpb_vec3 stage_point_near(stage *s, rpb_vec3 centre, uint32_t reach);

// A transform of one of the TRANSFORM_KINDS, on the stage's scale.
rpb_transform stage_transform(stage *s, uint32_t kind, rpb_vec3 position);

#endif
