// Walks a character at random over a level, and judges each move without the controller's help.
#ifndef TESTS_CHARACTER_ROAMER_H
#define TESTS_CHARACTER_ROAMER_H

#include "yard.h"

typedef struct faults {
    size_t sunk;     // It ended in something.
    size_t through;  // Its centre crossed a surface.
    size_t stuck;    // It made no headway where sweeps of a larger shape find a way.
    size_t restless; // It kept moving and got nowhere, or crept with nothing to move it.
    size_t climbed;  // It rose by more than a step and a ramp allow.
} faults;

typedef struct course {
    const rpb_world *world;
    rpb_bounds bounds; // It starts within these, and afresh when it falls out of them.
} course;

// Walks, sprints and jumps for this many metres, and fails at the end if there was any fault.
void roam(const course *where, figure kind, double metres, uint64_t seed);

#endif
