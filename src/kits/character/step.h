// Climbs a step: up, on, and down again.
#pragma once

#include "kits/character/stride.h"

// Tries to go on over the wall that has stopped a stride. On failure nothing has changed.
// `*has_landed` tells whether it came down on something, and not beyond it.
bool rpb_climb_step(rpb_body *body, rpb_stance *stance, rpb_stride *stride, const rpb_hit *wall,
                    bool *has_landed);
