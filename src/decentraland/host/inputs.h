// What the embedder supplies to a host.
#pragma once

#include "rayprobe/dcl.h"

// Frees the avatars that the embedder supplied.
void rpb_host_drop_avatars(rpb_dcl_host *host);
