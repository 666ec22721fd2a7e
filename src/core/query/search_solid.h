// Tries a solid in a ray's search. Each kernel has one copy, in its own instruction set.
#pragma once

#include "core/query/search.h"
#include "core/shape/solid.h"

// Returns whether the ray meets it within range.
RPB_NOINLINE bool search_solid(rpb_search *search, const rpb_cast_options *options,
                               const rpb_record *record)
{
    rpb_piercing p;
    if (!rpb_search_admits(search, options, record) ||
        !rpb_pierce_solid(record->shape, &record->transform, &search->line, &p))
        return false;
    if (RPB_RARELY(p.starts_inside)) {
        rpb_crossing inside;
        if (!rpb_cross_solid(record->shape, &record->transform, &search->line, options->inside,
                             &inside))
            return false;
        rpb_search_consider(search, record, RPB_NO_TRIANGLE, &inside);
    } else {
        rpb_crossing entry = rpb_entry_of(&p, &search->line);
        rpb_search_consider(search, record, RPB_NO_TRIANGLE, &entry);
    }
    return true;
}
