// Embree's side of the animation rows: every vertex skinned, and every figure refitted, each tick.
#ifndef BENCH_PEER_SKINS_H
#define BENCH_PEER_SKINS_H

#include "peer.h"

typedef struct peer_skins peer_skins;

// Figures of a model whose first node has its one skinned mesh, with four weights a vertex.
peer_skins *peer_skins_create(const rpb_model *model, size_t count);
void peer_skins_free(peer_skins *skins);

// Skins one figure straight into the world's space.
void peer_skins_pose(peer_skins *skins, size_t figure, const rpb_joint *joints,
                     const rpb_transform *place);

// Refits them all, and returns what to cast at.
const peer *peer_skins_commit(peer_skins *skins);

#endif
