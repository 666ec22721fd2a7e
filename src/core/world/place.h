// Places and bounds one collider, under any transform. placer.h does it for eight at a time.
#pragma once

#include "core/world/record.h"

// Sets the transform, which must be finite, and what follows from it and the shape.
void rpb_record_place(rpb_record *record, const rpb_transform *transform);

// The collider's padded box in world space.
rpb_box rpb_record_box(const rpb_record *record);
