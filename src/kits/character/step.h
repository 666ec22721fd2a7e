// Climbs a step: up, on, and down again.
#pragma once

#include "kits/character/stride.h"

// Tries to go on over the wall that has stopped a stride. On failure nothing has changed.
// `*has_landed` tells whether it came down on something, and not beyond it.
bool rpb_climb_step(rpb_body *body, rpb_stance *stance, rpb_stride *stride, const rpb_hit *wall,
                    bool *has_landed);

// Tries to go straight on, for a stride that slopes have stopped dead. Where two of them make a
// notch, there may be a way over that leads into neither.
bool rpb_climb_ahead(rpb_body *body, rpb_stance *stance, rpb_dvec level, bool *has_landed);
