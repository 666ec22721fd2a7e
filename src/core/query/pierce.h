// Lists a ray's crossings of one surface.
#pragma once

#include "core/base/shortlist.h"
#include "core/query/visit.h"

// Offers each crossing within the range of a visit's line to `hits`. It may overwrite the room that
// the list has not yet filled.
void rpb_pierce_surface(const rpb_visit *visit, const rpb_record *surface, rpb_shortlist *hits);
