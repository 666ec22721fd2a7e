// The test allocator, with a running total of bytes and a failure that passes.
#ifndef TESTS_HISTORY_METER_H
#define TESTS_HISTORY_METER_H

#include "support/support.h"

typedef struct meter {
    rpb_allocator allocator;
    test_allocator counter;
    size_t total_bytes; // Ever handed out.
    size_t refusals;
    bool fail_once;
} meter;

void meter_init(meter *memory);

// Fails the allocation with this number, from 1, counted from now; and unless `once`, all later.
void meter_starve(meter *memory, size_t number, bool once);

// Ends that, and returns whether anything was refused.
bool meter_relent(meter *memory);

#endif
