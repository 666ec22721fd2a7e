// A mock loader, whose models are made of unit squares in XY that face -Z.
//
//   wall.glb, a/wall.glb, slow.glb   "wall_collider" at (2, 0, 0) in the file's axes
//   mirrored.glb                     the same, with its X scaled by -1
//   names.glb                        a square at z = 1, 2... for each kind of name
//   folded.glb                       one node, with squares at z = 0 and 1
//   skinned.glb                      "body_collider", which is skinned
//   lift.glb                         its clips "away" and "aside" go 8 m along Z and X in 2 s
//   unsound.glb                      a node whose mesh does not exist
//   broken.glb                       fails to load
#ifndef TESTS_DCL_SHELF_H
#define TESTS_DCL_SHELF_H

#include "rayprobe/dcl.h"

typedef struct shelf {
    size_t requests, on_loan;
    bool is_slow_ready; // Until then, slow.glb is loading.
    char last_path[256];
} shelf;

rpb_dcl_loader shelf_loader(shelf *models);

#endif
