// Brings an instanced packing up to date with a tracer, a world or some moves.
//
// Each of these changes nothing if it fails, and may then set `*reason`.
#pragma once

#include "kits/trace/instanced.h"

rpb_status rpb_revise_from_tracer(rpb_packed *packed, const rpb_tracer *tracer, float tolerance,
                                  const char **reason);
rpb_status rpb_revise_from_world(rpb_packed *packed, const rpb_world *world, float tolerance,
                                 const char **reason);
rpb_status rpb_revise_from_moves(rpb_packed *packed, const rpb_occluder_move *moves, size_t count,
                                 const char **reason);
