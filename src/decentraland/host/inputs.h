// What the embedder supplies to a host.
#ifndef RPB_DECENTRALAND_HOST_INPUTS_H
#define RPB_DECENTRALAND_HOST_INPUTS_H

#include "rayprobe/dcl.h"

// Frees the avatars that the embedder supplied.
void rpb_host_drop_avatars(rpb_dcl_host *host);

#endif
