// A passage is the record of a collider that changes within an interval of a history. It holds both
// ends' transforms, and a query makes a plain record of it for its own time.
#pragma once

#include "core/world/record.h"

// Writes the collider as it is `share` of the way through the interval; false if it is absent.
bool rpb_passage_at(const rpb_record *passage, double share, rpb_record *record);

// At least how far the rotation of a blend carries a point at unit distance from either end's. If
// that is under 1 the two do blend. It is infinite where there is no quick bound.
float rpb_swing_between(const rpb_transform *from, const rpb_transform *to);

// A padded box around all the way from `before` to `transform`, given the box at the end.
rpb_box rpb_passage_box(const rpb_record *passage, float swing, rpb_box end);
