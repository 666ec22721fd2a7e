// How a sunk probe comes free of all that is around it, by one short move.
#pragma once

#include "core/query/barriers.h"
#include "core/query/probing.h"

// Looks at one collider, or with NULL at all. `deepest` gets the piece that the probe is sunk in
// most, with its point. Returns false if it is sunk in none.
bool rpb_find_way_out(const rpb_probing *probing, const rpb_record *collider, rpb_meeting *deepest,
                      rpb_way_out *way);

// The same as a hit at distance 0.
bool rpb_find_sunk_hit(const rpb_probing *probing, const rpb_record *collider, rpb_hit *hit);
