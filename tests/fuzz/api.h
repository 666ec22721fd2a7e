// The objects that a sequence of API calls works on, and the steps that only query them.
#ifndef TESTS_FUZZ_API_H
#define TESTS_FUZZ_API_H

#include "draw.h"

#include "rayprobe/history.h"

enum { SHAPE_COUNT = 4, ID_COUNT = 32, PART_COUNT = 2, KEY_COUNT = ID_COUNT * PART_COUNT };

typedef struct playground {
    source from;
    rpb_allocator allocator;
    size_t live_bytes;
    uint32_t calls_to_failure; // The allocation that brings it from 1 to 0 fails.

    rpb_shape *shapes[SHAPE_COUNT]; // NULL where the last one was refused.
    rpb_world *world;
    const rpb_world *snapshot;
    uint64_t snapshot_digest;
    rpb_history *history;
    double time; // Of the last tick.
} playground;

typedef void step(playground *self);

step cast_rays, cast_packet, compare_with_fresh_world, sweep_shape, query_point, cast_into_past,
    pick_on_screen;

#endif
