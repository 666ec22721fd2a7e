// Makes the attached colliders of an interval follow their joints through it.
#pragma once

#include "core/world/world.h"

// Each attached part that was on its joint at both ticks is tied to its figure's first skin, and
// gets a box around its way. The trees are left to be refitted. False if memory runs out.
bool rpb_tie_attachments(rpb_world *changes, const rpb_world *later);
