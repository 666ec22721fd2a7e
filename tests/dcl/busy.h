// A script that uses every component, for tests that compare or damage whole runs.
#ifndef TESTS_DCL_BUSY_H
#define TESTS_DCL_BUSY_H

#include "client.h"

enum { BUSY_TICKS = 4 };

// Writes the batch of one tick, counted from 0.
void busy_write(client *c, int step);

// Moves the player, camera and pointer for that tick. Any part that fails is tried once more,
// after the client's allocator has stopped failing.
void busy_surround(client *c, int step);

// If `status` says that memory ran out, lets allocations succeed again and returns true.
bool recovers(client *c, rpb_status status);

#define RETRY(c, call)                                                                             \
    do {                                                                                           \
        if (recovers(c, call)) assert_ok(call);                                                    \
    } while (0)

#endif
