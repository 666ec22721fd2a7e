// A holder, a prop and a controller, over an engine that only stores what it is told.
#ifndef TESTS_GRAB_STAGE_H
#define TESTS_GRAB_STAGE_H

#include "rayprobe/grab.h"
#include "support/fixtures.h"

enum { HOLDER = 1, PROP = 2, WALL = 3 };
enum { WALL_LAYER = 1, PROP_LAYER = 2 };

#define PROP_SIZE V(0.41f, 0.23f, 0.49f)
#define TICK (1.0f / 60)

// Change any field at any time, but `desc` only before stage_start.
typedef struct stage {
    rpb_world *world;
    rpb_holder holder;
    rpb_grab_view view;
    rpb_grab_desc desc;
    rpb_grab *grab;
    rpb_prop prop; // Its limits hold the library's defaults from stage_start on.
    bool has_limits, is_gone, is_ignored;
    uint64_t ignoring; // The holder that ignores the prop.
} stage;

// Z is up. The holder has radius 0.4 and height 1, and its eye is at its centre, the origin,
// looking along +Y. The world is empty.
void stage_init(stage *s);

// Puts the prop there and makes the controller.
void stage_start(stage *s, rpb_vec3 position);

// The same, then picks the prop up.
void stage_hold(stage *s, rpb_vec3 position);

// Also checks that no pair is left ignored.
void stage_free(stage *s);

void stage_add_wall(stage *s, rpb_vec3 center, rpb_vec3 size);
void stage_move_prop(stage *s, rpb_vec3 position);

// Returns whether the prop is held afterwards.
bool press(stage *s, rpb_grab_button button);
bool tick(stage *s, float seconds);

double distance_between(rpb_vec3 a, rpb_vec3 b);

#endif
