// The planes that a sunk probe must get past, and the shortest move that does.
#pragma once

#include "core/query/piece.h"

// A plane that a piece lies behind. The probe is clear of it once its move, along the normal, is at
// least the depth.
typedef struct rpb_barrier {
    rpb_piece piece;
    rpb_dvec normal;
    double depth;
} rpb_barrier;

// The shortest move that clears some barriers, with the few that it ends up against.
typedef struct rpb_way_out {
    rpb_dvec move;
    double length;
    int count;
    rpb_barrier barriers[3];
} rpb_way_out;

// A way with one more plane, which its end lies on.
typedef struct rpb_turn {
    rpb_dvec normal, move;
    double depth, length; // The length is INFINITY if no move clears them all.
    int kept[2];          // The barriers that it still lies on, or -1.
} rpb_turn;

rpb_turn rpb_plan_turn(const rpb_mover *mover, const rpb_way_out *way, const rpb_piece *piece,
                       rpb_dvec normal);
void rpb_take_turn(rpb_way_out *way, const rpb_piece *piece, const rpb_turn *next);
