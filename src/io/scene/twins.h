// Finds shapes that a file has spelled out more than once.
#pragma once

#include "rayprobe/trace.h"

// Gives colliders whose shapes have the same triangles one of those shapes, so that instanced
// packing stores it once. It changes no reference count.
rpb_status rpb_share_twin_shapes(rpb_occluder *occluders, size_t count,
                                 const rpb_allocator *allocator);
