// A scene's tick.
#ifndef RPB_DECENTRALAND_HOST_TICK_H
#define RPB_DECENTRALAND_HOST_TICK_H

#include "rayprobe/dcl.h"

// Works on a scene's tick until it is answered or the scene's allowance is spent.
rpb_status rpb_tick_run(rpb_dcl_scene *scene);

#endif
