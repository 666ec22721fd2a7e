// A character's own move: through the air, or in strides over the ground.
#pragma once

#include "kits/character/body.h"

// Returns whether a ceiling stopped it rising.
bool rpb_walk(rpb_body *body, rpb_stance *stance, rpb_dvec move);
