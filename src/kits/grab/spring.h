// The carry spring: the velocity that takes a prop towards its hold point.
#pragma once

#include "rayprobe/grab.h"

#include "core/base/vector.h"

// All zeros is a prop at rest.
typedef struct rpb_spring {
    rpb_dvec command;  // The velocity that the last step should have ended with.
    bool is_blocked;   // Recent commands were not achieved.
    bool is_coasting;  // Something else pushed the prop towards the hold point.
    int clear_ticks;   // While blocked: the streak of commands that were achieved,
    double clear_time; // and how long it has lasted.
} rpb_spring;

// The velocity for the next step, with gravity left out. `error` leads to the hold point. The
// caller stores what it finally asks of the engine in `command`.
rpb_dvec rpb_spring_velocity(rpb_spring *spring, const rpb_prop *prop, rpb_dvec error,
                             double seconds);

// The angular velocity for the next step.
rpb_dvec rpb_spring_spin(const rpb_prop *prop, double seconds);
