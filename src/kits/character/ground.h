// What counts as ground, and the part of a move that goes up or down.
#pragma once

#include "kits/character/body.h"

// The greatest height that a body may step up to.
double rpb_step_limit(const rpb_body *body, const rpb_stance *stance);

// Whether a body may walk up the plane of a hit. A round foot meets a step's edge as it would a
// ramp, which must not let it climb a higher step.
bool rpb_is_ramp(const rpb_body *body, const rpb_stance *stance, const rpb_hit *hit);

// Stands a body on what it has come down on, if that is ground. `heading` is where it means to go.
bool rpb_stand_on(const rpb_body *body, rpb_stance *stance, const rpb_hit *hit, rpb_dvec heading);

// How a body comes to the downward part of a move.
typedef struct rpb_descent {
    double fall;  // How far gravity takes it.
    double reach; // How far it may go to stay on the ground,
    double floor; // if that is no lower than this.
    rpb_dvec heading;
    bool is_blocked; // It pushes along its heading, and has not moved.
} rpb_descent;

// Returns whether it came down on something that is not ground, or would have within its reach.
bool rpb_descend(rpb_body *body, rpb_stance *stance, const rpb_descent *descent);

// Returns whether a ceiling stopped it.
bool rpb_ascend(rpb_body *body, rpb_stance *stance, double rise);
