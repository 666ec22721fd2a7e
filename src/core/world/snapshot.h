// A snapshot is a world that shares another's blocks, copy-on-write.
#pragma once

#include "core/world/world.h"

// Makes a snapshot, or sets it to NULL. If `world` is itself one, it is only read.
rpb_status rpb_world_share(rpb_world *world, rpb_world **snapshot);
