// A body as the engine describes it.
#pragma once

#include "rayprobe/grab.h"
#include "rayprobe/sweep.h"

// Asks the engine for a body. Returns false if it is no prop; what it gives is not yet checked.
bool rpb_prop_get(const rpb_grab_desc *desc, uint64_t id, rpb_prop *prop);

rpb_status rpb_prop_check(const rpb_prop *prop);

// The prop's shape, turned but not moved.
rpb_probe rpb_prop_probe(const rpb_prop *prop);
