// A mesh's convex hull as a probe, which is never built: its tree finds each support point.
#pragma once

#include "core/shape/shape.h"

// The mesh may be any surface. It is not empty, and must outlive the result. That is no counted
// shape, and serves only as a probe.
rpb_shape rpb_hull_of_mesh(const rpb_shape *mesh);
