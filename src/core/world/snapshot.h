// A snapshot is a world that shares another's blocks, copy-on-write.
#pragma once

#include "core/world/world.h"

// Lets a world be shared, and edited afterwards. False if memory runs out.
bool rpb_world_start_lineage(rpb_world *world);

// Makes a snapshot of a live world, or sets it to NULL. That starts another generation if the world
// has changed in this one.
rpb_status rpb_world_share(rpb_world *world, rpb_world **snapshot);

// Another snapshot of a world and of those that it is chained to, or NULL. It only reads them, so
// whoever edits one must first see to marking its stores shared.
rpb_world *rpb_snapshot_chain(const rpb_world *world);
