// Whether open meshes and skins surround a point.
#pragma once

#include "core/query/visit.h"

// Whether a shape is one of those.
bool rpb_takes_part_in_votes(const rpb_shape *shape);

// The point is the origin of the visit's ray.
bool rpb_is_surrounded(const rpb_visit *visit);
