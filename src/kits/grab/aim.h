// What the player sees.
#pragma once

#include "rayprobe/grab.h"

// Whether something other than the holder lies between a point and the held prop.
bool rpb_grab_is_hidden(const rpb_grab *grab, const rpb_holder *holder, rpb_vec3 from,
                        rpb_vec3 position);
