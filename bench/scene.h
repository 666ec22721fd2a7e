// A game's own state for the world rows: things of four kinds that move, come and go.
#ifndef BENCH_SCENE_H
#define BENCH_SCENE_H

#include "mesh.h"

// How far, in metres, the two sides' distances in a scene may differ.
#define SCENE_TOLERANCE 0.01f

typedef enum thing_kind {
    THING_BOX,
    THING_SPHERE,
    THING_CAPSULE,
    THING_ROCK,
    THING_KINDS
} thing_kind;

typedef struct thing {
    uint64_t id;
    thing_kind kind;
    rpb_vec3 position;
    rpb_quat rotation; // Unit.
    rpb_vec3 size;     // Half extents. A capsule has its radius in x and z, and half its axis in y.
    rpb_vec3 step;     // How far it goes in a tick, if it is a mover.
} thing;

// A thing that has gone, and the place in `things` of the one that came instead.
typedef struct replacement {
    uint64_t old_id;
    uint32_t slot;
} replacement;

typedef struct scene_plan {
    size_t count;
    size_t mover_count;    // The first things, which move every tick.
    size_t replaced_count; // How many go, and how many come, every tick.
    bool has_poses;        // Our side reads the movers where they lie, and makes no transforms.
} scene_plan;

typedef struct scene {
    scene_plan plan;
    thing *things;
    replacement *replaced; // In the latest tick.
    mesh rock;             // 300 triangles inside the unit ball.
    rpb_vec3 extent;       // 250 x 20 x 250 m for 10,000 things, and as dense for any other count.
    uint32_t tick;
    uint32_t next_id;
    rng random;
} scene;

// Scenes of one plan are alike, and stay alike tick after tick.
scene scene_create(scene_plan plan);
void scene_free(scene *state);

// Plays a sixtieth of a second.
void scene_advance(scene *state);

// Mostly level rays of 50 m. They start outside every thing, where the peer's callbacks are valid.
void scene_rays(const scene *state, rng *random, plain_ray *rays, size_t count);

#endif
