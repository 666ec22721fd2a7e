// All of the core: shapes, worlds and queries. It needs only libc and libm.
#ifndef RAYPROBE_RAYPROBE_H
#define RAYPROBE_RAYPROBE_H

#include "base.h"
#include "cast.h"
#include "model.h"
#include "shape.h"
#include "sweep.h"
#include "transform.h"
#include "world.h"

#endif
