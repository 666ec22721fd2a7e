// The default packing, in which every collider becomes primitives in world space.
#pragma once

#include "rayprobe/gpu.h"

// Fills in a packed scene that has only its allocator. The caller destroys it after a failure,
// which may set `*reason`.
rpb_status rpb_pack_flattened(const rpb_tracer *tracer, double tolerance, rpb_packed *packed,
                              const char **reason);
