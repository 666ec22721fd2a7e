// Walks a character at random over a level, and judges each move without the controller's help.
#ifndef TESTS_CHARACTER_ROAMER_H
#define TESTS_CHARACTER_ROAMER_H

#include "yard.h"

typedef struct course {
    const rpb_world *world;
    rpb_bounds bounds; // It starts within these, and afresh when it falls out of them.
} course;

// Walks, sprints and jumps for this many metres, and fails at the end if it was ever
//   sunk     in something;
//   through  a surface, by its centre;
//   stuck    or hung in the air, where sweeps of a larger shape find a way;
//   jittery  or creeping: moving, and getting nowhere;
//   higher   than a step and a ramp allow.
void roam(const course *where, figure kind, double metres, uint64_t seed);

#endif
