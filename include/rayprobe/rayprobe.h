// All of the core: shapes, worlds and queries. It needs only libc and libm, as do pick.h,
// animation.h, character.h, grab.h, trace.h and dcl.h, which are built on it and included apart.
#ifndef RAYPROBE_RAYPROBE_H
#define RAYPROBE_RAYPROBE_H

#include "base.h"
#include "cast.h"
#include "heightfield.h"
#include "history.h"
#include "model.h"
#include "shape.h"
#include "skin.h"
#include "sweep.h"
#include "transform.h"
#include "world.h"

#endif
