// A scene's tick.
#pragma once

#include "rayprobe/dcl.h"

// Works on a scene's tick until it is answered or the scene's allowance is spent.
rpb_status rpb_tick_run(rpb_dcl_scene *scene);
